package listing

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// Selection is what is lit up in a listing.
type Selection struct {
	Operators []*plan.Operator
	Target    int   // a row that was asked for; one past the last stands for the work that is not placed
	Matches   []int // the rows that a search has found
}

// placeholders end a page, for Marks to replace.
const placeholders = `<p class="end" data-row="end"></p><p class="remark" data-row="remark"></p>`

// Marks writes the elements of a page that a selection changes. Each takes the place of the one with its data-row, and
// the one to bring into sight has the class "lead".
func (l *Listing) Marks(options Options, selection Selection) markup.Raw {
	w, spans := l.writer(options), plan.SpansOf(selection.Operators)
	classes, firstSpan := map[int]markup.Raw{}, map[int]int{}
	selected := " selected" + markup.If(Unsure(selection.Operators), " unsure")
	for i, span := range spans {
		for at := max(l.rowAt(span.From), w.first); at <= min(l.rowAt(span.To-1), w.last); at++ {
			if classes[at] == "" {
				classes[at], firstSpan[at] = selected, i
			}
		}
	}
	for _, at := range slices.Compact(slices.Sorted(slices.Values(selection.Matches))) {
		classes[at] += " match"
	}
	if selection.Target > 0 {
		classes[selection.Target] += " target lead"
	} else {
		classes[l.RowOf(selection.Operators)] += " lead"
	}
	for _, at := range slices.Sorted(maps.Keys(classes)) {
		if at >= w.first && at <= w.last {
			w.row(at, classes[at], spans[firstSpan[at]:])
		}
	}
	remark := strings.TrimSpace(Remark(l.plan, selection.Operators) + " " + l.company(selection.Operators))
	if remark != "" {
		w.Add(`<p class="remark" data-row="remark">{}</p>`, remark)
	}
	w.Add(markup.If(selection.Target > len(l.rows), `<p class="end lead" data-row="end"></p>`))
	return w.Raw()
}

// company says that a row's figures are not those of the selected operator alone.
func (l *Listing) company(selected []*plan.Operator) string {
	if len(selected) != 1 || isUnplaced(selected[0]) {
		return ""
	}
	at := l.home(selected[0])
	all := len(l.margins[at].operators)
	if all == 1 {
		return ""
	}
	return fmt.Sprintf("%s is one of %s on line %d. Click the line for the next.",
		wording.Title(selected[0]), wording.Plural(all, "operator"), l.rows[at-1].line)
}

// Unsure reports whether any mark of the operators is one of several that the plan cannot tell apart.
func Unsure(operators []*plan.Operator) bool {
	return slices.ContainsFunc(operators, func(op *plan.Operator) bool { return op.Unsure && !isUnplaced(op) })
}

// Remark says what the marks of some operators cannot: that they are unsure, or missing.
func Remark(p *plan.Plan, operators []*plan.Operator) string {
	if len(operators) == 0 || !p.Bound() {
		return ""
	}
	op := operators[0]
	switch placed := slices.ContainsFunc(operators, func(op *plan.Operator) bool { return !isUnplaced(op) }); {
	case !placed && op.Part != nil:
		return wording.Title(op) + " is " + somewhere(op) + ". The plan does not tell where."
	case !placed:
		return wording.Title(op) + " could not be placed in the SQL."
	case Unsure(operators):
		return "Unsure: the plan fits more than one place in the SQL."
	}
	return ""
}
