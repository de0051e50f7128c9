package graph

// What each card says, and so how large it is.

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Sizes in pixels, for text of 12 px.
const (
	narrowCard  = 190
	usualCard   = 216
	wideCard    = 272
	textInset   = 7
	signWidth   = 14 // of the + or − before a title
	lineHeight  = 15
	cardPadding = 8
	badgeHeight = 18
	slimHeight  = 18
	portSize    = 44
	boxPadding  = 6
	boxHeader   = 23
)

// shape is how a picture is proportioned. Wide cards need fewer lines, so they suit a plan that is deep.
type shape struct {
	sideways  bool
	cardWidth float64
}

func (sh shape) textRoom() float64 { return sh.cardWidth - 2*textInset }

// face is a card's text.
type face struct {
	title string
	lines []string
	named bool // the first line names CTEs
	slim  bool // what only passes rows on gets a small card with just a title
}

func (s *Scene) word(c *card) {
	switch {
	case c.port:
		c.w, c.h = portSize, 1
		return
	case c.box.missing:
		c.face = face{title: c.box.name(), lines: []string{"Not in the paste"}}
	case c.op != nil:
		c.face = s.faceOf(c.op)
	default:
		s.summarise(c)
		s.nameSteps(c)
	}
	c.w = s.cardWidth
	c.h = float64(cardPadding + (1+len(c.lines))*lineHeight + len(c.badges)*badgeHeight)
	if c.tag.Text != "" {
		c.h, c.slim = c.h+lineHeight, false
	}
	if c.slim {
		c.w, c.h = min(math.Ceil(textWidth(c.title))+2*textInset+2, s.cardWidth), slimHeight
		if c.key != "" {
			c.w += signWidth
		}
	}
}

func (b *box) name() string {
	if b.stages > 1 {
		return wording.Plural(b.stages, "stage")
	}
	return b.stage.Name
}

// slim reports whether op only passes rows on, and cheaply.
func (s *Scene) slim(op *plan.Operator) bool {
	const mostShare = 0.05
	passes := op.Relays() && op.Variant != plan.Shared || op.Kind == plan.Receive && op.Where == nil
	return passes && op.Share.Value < mostShare && s.badges[op] == nil
}

func (s *Scene) faceOf(op *plan.Operator) face {
	f, known := s.faces[op]
	if !known {
		f = s.describe(op)
		s.faces[op] = f
	}
	return f
}

func (s *Scene) describe(op *plan.Operator) face {
	f := face{title: op.Name, slim: s.slim(op)}
	if f.slim {
		// The exchange's own label can be a long way down its lane.
		if in := op.Feed(); op.Kind == plan.Hash && in.Sent != nil && in.Table != "" {
			f.title += " of " + in.Table
		}
		return f
	}
	if step := wording.Step(op); step != "" && s.startsStep(op) {
		f.lines, f.named = []string{step}, true
	}
	if op.Subject != "" && op.Kind != plan.Receive {
		f.lines = append(f.lines, s.subjectOf(op))
	}
	const hotShare = 0.15
	if e := dearest(op); e != "" && op.Share.Value >= hotShare {
		if strings.HasSuffix(op.Subject, e) {
			e, f.lines = op.Subject, f.lines[:max(len(f.lines)-1, 0)]
		}
		lines, _ := wrap(e, s.textRoom(), 2)
		f.lines = append(f.lines, lines...)
	}
	f.lines = append(f.lines, s.figureLines(op)...)
	if remarks := wording.Notable(op); op.Reads != nil && remarks != nil {
		f.lines = append(f.lines, joinInLines(remarks, s.textRoom())[0]) // the inspector has the rest
	}
	return f
}

func (s *Scene) subjectOf(op *plan.Operator) string {
	if before, isTable := strings.CutSuffix(op.Subject, op.Table); isTable && op.Table != "" {
		return before + s.shorten(op.Table, s.textRoom()-textWidth(before))
	}
	return op.Subject
}

// dearest words the expression that most likely costs op its time: the one with the most calls, or its condition.
func dearest(op *plan.Operator) string {
	var residual *plan.Expr
	if op.Joins != nil {
		residual = op.Joins.Residual
	}
	best, most := cmp.Or(residual, op.Where), 0
	for _, e := range slices.Concat(op.Where.Conjuncts(), residual.Conjuncts(), op.Computes) {
		calls := 0
		for node := range e.Nodes() {
			if node.Kind == plan.Call {
				calls++
			}
		}
		if calls > most && len(e.Columns()) > 0 {
			best, most = e, calls
		}
	}
	if best == nil {
		return ""
	}
	return wording.Expression(asWritten(op, best))
}

// asWritten gives avg(x) for the avg(avg(x)) with which the second step of an aggregate combines the first's results.
func asWritten(op *plan.Operator, e *plan.Expr) *plan.Expr {
	if op.Kind != plan.Aggregate || !e.Is(plan.Call) || len(e.Args) != 1 {
		return e
	}
	below := op.Feed()
	for below != nil && below.Kind != plan.Aggregate {
		below = below.Feed()
	}
	inner := e.Args[0].Meaning()
	if below != nil && below.Partial && inner.Is(plan.Call) && inner.Name == e.Name {
		return inner
	}
	return e
}

// figureLines gives an operator's time, its rows in and out, and its estimate if that was far off or there is room.
func (s *Scene) figureLines(op *plan.Operator) []string {
	if op.Idle() {
		return []string{"never ran"}
	}
	if op.NeverRan {
		return []string{"picks the partitions"}
	}
	var parts []string
	if time := plan.ByTime.Of(op); time.Known() {
		parts = append(parts, time.Duration())
	}
	if rows := rowsInAndOut(op); rows != "" {
		parts = append(parts, rows)
	}
	const farOff = 10
	if off := plan.ByError.Of(op); off.Known() {
		estimate := "est. " + op.EstimatedRows.Count()
		if off.Value >= farOff || textWidth(strings.Join(parts, " · ")+" · "+estimate) <= s.textRoom() {
			parts = append(parts, estimate)
		}
	}
	return joinInLines(parts, s.textRoom())
}

// rowsInAndOut takes as coming in what a scan read, a join's probe side, or the only input.
func rowsInAndOut(op *plan.Operator) string {
	out, measured := op.Output(), op.Rows.Known()
	if !out.Known() {
		return ""
	}
	from := op.Feed()
	if op.Kind == plan.Join {
		from = op.Input(plan.Probe)
	}
	var in plan.Figure
	switch {
	case op.Reads != nil && measured:
		in = op.Reads.Rows
	case op.Reads != nil:
		in = op.Reads.EstimatedRows
	case from != nil && !op.Relays() && from.Rows.Known() == measured:
		in = from.Output()
	}
	text := out.Rows()
	if in.Known() && in.As(plan.Exact).Count() != out.As(plan.Exact).Count() {
		text = in.Count() + " → " + text
	}
	if !measured {
		return "est. " + text
	}
	return text
}

// summarise words a card that stands for a stage, a group of stages or some of a stage's operators.
func (s *Scene) summarise(c *card) {
	first, lines := c.hidden[0], 2
	c.key, c.title = "m"+first.ID, c.box.name()
	switch {
	case c.box.open && c.roots > 1 && s.readsPartitions(first.Consumer):
		c.title = wording.Plural(c.roots, "partition")
	case c.box.open && c.roots > 1:
		c.title = wording.Plural(c.roots, "input")
	case c.box.open:
		c.title = wording.Plural(c.total, "operator")
	case !c.box.group:
		c.key = "s" + first.Stage.ID
	}
	if !c.box.open && s.cardWidth < wideCard {
		lines = 3
	}
	if c.total > largeSummary {
		c.lines = make([]string, lines)
		if len(c.hidden) == c.total {
			copy(c.lines, append(s.sentence(c.hidden, lines), s.aside(c)))
		}
		return
	}
	c.lines = s.knownSentence(c.hidden, lines)
	works := func(op *plan.Operator) bool { return !s.slim(op) }
	c.slim = c.box.open && len(c.lines) == 0 && !slices.ContainsFunc(c.hidden, works)
}

// readsPartitions reports whether all of op's inputs are partitions of one table.
func (s *survey) readsPartitions(op *plan.Operator) bool {
	scan := s.source[op.Index]
	return op.Kind == plan.Union && scan != nil && scan.Reads.PartitionOf != ""
}

// aside fills a spare line: with the scan that has the most work among many siblings, or with a count.
func (s *Scene) aside(c *card) string {
	top := plan.Largest(c.hidden, 1, func(op *plan.Operator) float64 { return op.Share.Value })[0]
	if c.roots == 1 || top.Table == "" || top.Share.Value == 0 {
		if c.box.open && (c.roots == 1 || c.roots == c.total) {
			return "" // the title counts them
		}
		return wording.Plural(c.total, "operator")
	}
	name := top.Table
	if _, suffix, partition := plan.PartitionParent(name); partition {
		name = suffix[strings.LastIndex(suffix, "prt_"):]
	}
	start := "most: " + s.plan.Work.Format(s.plan.Work.Of(top)) + " in "
	return start + s.shorten(name, s.textRoom()-textWidth(start))
}
