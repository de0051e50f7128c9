// Package listing shows a plan's work on the user's own SQL, as a profiler shows time on source code. The page and the
// static report share it.
//
// The unit is the row, which is a line, or a piece of a very long one: tools write whole statements on one line, and a
// single margin would say nothing about those. A page of rows is written without the selection. Marks gives the few
// rows that a selection changes, so that a click costs the same in a long statement as in a short one.
package listing

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/planscope/planscope/plan"
)

const (
	longestRow = 500 // bytes
	// A page has at most so many rows and bytes, which a browser lays out in a moment.
	pageRows, pageBytes = 5000, 200_000
)

// Listing is a plan's SQL, cut into rows. They count from 1.
type Listing struct {
	plan    *plan.Plan
	rows    []row
	pages   []int // the first row of each
	margins map[int]*margin
	placed  []*plan.Operator // in the order of their first spans
	hottest int              // the row with the most work, or 0
	colours []colour         // once a row has been written
	names   []name           // once one has been looked for
}

type row struct {
	plan.Excerpt // without its line break
	line         int
}

// margin is what stands beside and below a row.
type margin struct {
	operators []*plan.Operator // whose first span starts here, the hottest first
	share     plan.Figure      // theirs
	rows      plan.Figure      // that leave them
	unsure    bool             // an operator may be here, or elsewhere
	parts     []*plan.Part     // that start here
	findings  []*plan.Finding
}

// New lists the plan's SQL, of which there may be none.
func New(p *plan.Plan) *Listing {
	l := &Listing{plan: p, margins: map[int]*margin{}}
	l.cutRows()
	l.cutPages()
	l.placeOperators()
	l.countRows()
	for _, part := range p.Parts {
		if len(part.Operators) > 0 && len(p.Parts) > 1 {
			m := l.marginOf(l.rowAt(part.Span.From))
			m.parts = append(m.parts, part)
		}
	}
	for _, f := range p.Findings {
		if at := l.RowOf(f.Operators); at > 0 {
			m := l.marginOf(at)
			m.findings = append(m.findings, f)
		}
	}
	return l
}

func (l *Listing) cutRows() {
	offset, number := 0, 0
	for line := range strings.Lines(l.plan.SQL) {
		number++
		from, rest := offset, strings.TrimRight(line, "\r\n")
		for len(rest) > longestRow {
			size := breakIn(rest)
			l.rows = append(l.rows, row{plan.Excerpt{From: from, To: from + size}, number})
			from, rest = from+size, rest[size:]
		}
		l.rows = append(l.rows, row{plan.Excerpt{From: from, To: from + len(rest)}, number})
		offset += len(line)
	}
}

// breakIn finds where a line that is too long for a row goes on in the next.
func breakIn(line string) int {
	if at := strings.LastIndexAny(line[:longestRow], " ,"); at > longestRow/2 {
		return at + 1
	}
	at := longestRow
	for at > longestRow-utf8.UTFMax && !utf8.RuneStart(line[at]) {
		at--
	}
	return at
}

func (l *Listing) cutPages() {
	l.pages = []int{1}
	for i, r := range l.rows {
		first := l.pages[len(l.pages)-1]
		if i+1-first == pageRows || r.To-l.rows[first-1].From > pageBytes {
			l.pages = append(l.pages, i+1)
		}
	}
}

func (l *Listing) placeOperators() {
	l.placed = slices.DeleteFunc(slices.Clone(l.plan.Operators), isUnplaced)
	for _, op := range hottestFirst(l.placed) {
		m := l.marginOf(l.home(op))
		m.operators = append(m.operators, op)
		for _, span := range op.Spans {
			if op.Unsure {
				l.marginOf(l.rowAt(span.From)).unsure = true
			}
		}
	}
	sort.SliceStable(l.placed, func(i, j int) bool { return l.placed[i].Spans[0].From < l.placed[j].Spans[0].From })
	for at, m := range l.margins {
		m.share = shareOf(m.operators)
		most := l.mostShare()
		if m.share.Value > most || m.share.Value == most && at < l.hottest {
			l.hottest = at
		}
	}
}

// mostShare is that of the hottest row.
func (l *Listing) mostShare() float64 {
	if l.hottest == 0 {
		return 0
	}
	return l.margins[l.hottest].share.Value
}

// countRows adds up the rows that leave each row of the listing. Those that one of its operators hands on to another,
// at whatever distance, are left out, or a join would count its inputs too.
func (l *Listing) countRows() {
	// An operator that only passes rows on may copy them to every worker.
	countedAt := func(op *plan.Operator) int {
		if op.Relays() || !op.Output().Known() {
			return 0
		}
		return l.home(op)
	}
	var path []*plan.Operator // from the top of the plan down to the operator at hand
	onPath := map[int]int{}   // how many of those each row has
	for _, op := range l.plan.Flow {
		for len(path) > 0 && path[len(path)-1] != op.Consumer {
			onPath[countedAt(path[len(path)-1])]--
			path = path[:len(path)-1]
		}
		at := countedAt(op)
		if at > 0 && onPath[at] == 0 {
			l.margins[at].rows = l.margins[at].rows.Plus(op.Output())
		}
		onPath[at]++
		path = append(path, op)
	}
}

func (l *Listing) marginOf(number int) *margin {
	if l.margins[number] == nil {
		l.margins[number] = &margin{}
	}
	return l.margins[number]
}

// rowAt returns the row that an offset of the SQL is in.
func (l *Listing) rowAt(offset int) int {
	return sort.Search(len(l.rows), func(i int) bool { return l.rows[i].From > offset })
}

// home returns the row that shows an operator's time, or 0.
func (l *Listing) home(op *plan.Operator) int {
	if isUnplaced(op) {
		return 0
	}
	return l.rowAt(op.Spans[0].From)
}

// RowOf returns the row of the first of the operators that has one, or 0.
func (l *Listing) RowOf(operators []*plan.Operator) int {
	for _, op := range operators {
		if !isUnplaced(op) {
			return l.home(op)
		}
	}
	return 0
}

// Hottest returns the row with the most work, or 0.
func (l *Listing) Hottest() int { return l.hottest }

// Paged reports whether the listing has more than one page.
func (l *Listing) Paged() bool { return len(l.pages) > 1 }

// At lists the operators that a row is about: those whose time it shows, those that carry out some of it, and those
// of a part that starts there.
func (l *Listing) At(number int) []*plan.Operator {
	if number < 1 || number > len(l.rows) {
		return nil
	}
	r := l.rows[number-1]
	touches := func(span plan.Excerpt) bool { return span.From < r.To && r.From < span.To }
	var own, touching, headed []*plan.Operator
	for _, op := range l.plan.Operators {
		switch {
		case l.home(op) == number:
			own = append(own, op)
		case slices.ContainsFunc(op.Spans, touches):
			touching = append(touching, op)
		case op.Part != nil && l.rowAt(op.Part.Span.From) == number:
			headed = append(headed, op)
		}
	}
	return slices.Concat(hottestFirst(own), hottestFirst(touching), hottestFirst(headed))
}

// Beside returns the nearest row that shows work, below a row or above it, or 0.
func (l *Listing) Beside(number int, below bool) (nearest int) {
	for _, op := range l.placed {
		switch at := l.home(op); {
		case below && at > number:
			return at
		case !below && at < number:
			nearest = at
		}
	}
	return nearest
}

func isUnplaced(op *plan.Operator) bool { return len(op.Spans) == 0 }

func hottestFirst(operators []*plan.Operator) []*plan.Operator {
	sorted := slices.Clone(operators)
	sort.SliceStable(sorted, func(i, j int) bool { return sorted[i].Share.Value > sorted[j].Share.Value })
	return sorted
}

func shareOf(operators []*plan.Operator) (share plan.Figure) {
	for _, op := range operators {
		share = share.Plus(op.Share)
	}
	return share
}

func timeOf(operators []*plan.Operator) (time plan.Figure) {
	for _, op := range operators {
		time = time.Plus(plan.ByTime.Of(op))
	}
	return time
}
