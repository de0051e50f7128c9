package bind

// Writing what was found into the plan.

import (
	"cmp"
	"slices"
	"sort"
	"strconv"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

const (
	mostEquals = 4   // with more equal places than this, marking them all would point at nothing
	mostSpans  = 100 // of one operator
)

type partList struct {
	lines   plan.LineStarts
	byBlock map[*sql.Block]*plan.Part
	byView  map[*sql.Source]*plan.Part
	main    *plan.Part
	all     []*plan.Part
}

func (b *binder) writeBindings() {
	parts := b.listParts()
	for i := range b.operators {
		op := &b.operators[i]
		op.Binding = parts.bindingAt(op.places)
		if op.Part != nil {
			op.Part.Operators = append(op.Part.Operators, op.Operator)
		}
	}
	sort.SliceStable(parts.all, func(i, j int) bool { return parts.all[i].Lines[1] < parts.all[j].Lines[1] })
	b.plan.Parts = parts.all
}

// listParts goes from the outside in, since a subquery within a CTE or another subquery belongs to that.
func (b *binder) listParts() *partList {
	parts := &partList{
		lines: plan.NewLineStarts(b.plan.SQL), byBlock: map[*sql.Block]*plan.Part{}, byView: map[*sql.Source]*plan.Part{},
	}
	for _, in := range slices.Backward(b.Blocks) {
		outer := parts.byBlock[in.Parent]
		switch {
		case in.Parent == nil:
			parts.main = parts.add("main query", plan.MainPart, b.mainSpan())
			parts.byBlock[in] = parts.main
		case in.CTE != nil:
			parts.byBlock[in] = parts.add(in.Name, plan.CTEPart, in.CTE.Span)
		case outer.Kind == plan.MainPart && isSubquery(in):
			unnamed := "subquery at line " + strconv.Itoa(parts.lines.Of(in.Query.Span)[0])
			parts.byBlock[in] = parts.add(cmp.Or(in.Name, unnamed), plan.SubqueryPart, in.Query.Span)
		default:
			parts.byBlock[in] = outer
		}
	}
	slices.Reverse(parts.all)
	return parts
}

// isSubquery leaves out the blocks that are only a piece of their parent: a branch, or the rows of an INSERT.
func isSubquery(in *sql.Block) bool {
	kind := in.Parent.Node.Kind
	return in.Query != nil && kind != sql.SetOperation && kind != sql.Query && kind != sql.Insert
}

// mainSpan is the statement after its CTEs.
func (b *binder) mainSpan() sql.Span {
	if b.Root.Query.Child(sql.With) != nil {
		return sql.Span{From: b.Root.Node.From, To: b.Root.Query.To}
	}
	return b.statement.Explained().Span
}

func (parts *partList) add(name string, kind plan.PartKind, span sql.Span) *plan.Part {
	part := &plan.Part{Name: name, Kind: kind, Span: span, Lines: parts.lines.Of(span)}
	parts.all = append(parts.all, part)
	return part
}

func (parts *partList) at(p place) *plan.Part {
	if p.view == nil {
		return parts.byBlock[p.block.Block]
	}
	if parts.byView[p.view] == nil {
		parts.byView[p.view] = parts.add(p.view.Table.Name, plan.ViewPart, p.spans[0])
	}
	return parts.byView[p.view]
}

// holding returns the part that both lie in, or nil.
func (parts *partList) holding(a, b *plan.Part) *plan.Part {
	switch {
	case a == b:
		return a
	case a != nil && parts.main.Span.Holds(a.Span) && parts.main.Span.Holds(b.Span):
		return parts.main
	}
	return nil
}

func (parts *partList) bindingAt(places []place) (binding plan.Binding) {
	for i, each := range places {
		if i == 0 {
			binding.Part = parts.at(each)
		}
		binding.Part = parts.holding(binding.Part, parts.at(each))
		binding.Unsure = binding.Unsure || each.unsure || i > 0
		if len(places) <= mostEquals {
			binding.Spans = addAll(binding.Spans, mostSpans, each.spans...)
		}
	}
	var lines []plan.Lines
	for _, span := range binding.Spans {
		lines = append(lines, parts.lines.Of(span))
	}
	binding.SQLLines = plan.MergeLines(lines)
	return binding
}
