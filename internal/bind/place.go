package bind

// Placing each operator, from the scans upwards. Those that have no clause of their own then follow their neighbours.

import (
	"slices"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// place is somewhere in the SQL.
type place struct {
	block  *block
	view   *sql.Source // if the work is behind one
	spans  []sql.Span
	unsure bool // between equal terms of that block
}

func (b *binder) placeOperators() {
	producers := map[*plan.Operator]*plan.Operator{}
	for _, link := range b.plan.Links {
		if link.Kind == plan.SharedLink {
			producers[link.To] = link.From
		}
	}
	b.findMasters()
	upwards := inOrderOfRunning(b.plan, producers)
	for _, op := range upwards {
		b.of(op).producer = b.of(producers[op])
		b.lookBelow(b.of(op))
		if b.of(op).master == nil {
			b.place(b.of(op))
		}
	}
	b.claimPushedFilters()
	b.placeUnprintedWrite()
	for _, op := range b.plan.Flow {
		b.followMaster(b.of(op))
	}
	for _, op := range upwards {
		b.followInput(b.of(op))
	}
	for _, op := range b.plan.Flow {
		b.followConsumer(b.of(op))
	}
}

// inOrderOfRunning lists each operator after its inputs, and a shared result's readers after what makes it.
func inOrderOfRunning(p *plan.Plan, producers map[*plan.Operator]*plan.Operator) (order []*plan.Operator) {
	const unseen, entered, done = 0, 1, 2
	states := make([]uint8, len(p.Operators))
	for _, root := range p.Flow {
		for stack := []*plan.Operator{root}; len(stack) > 0; {
			op := stack[len(stack)-1]
			if states[op.Index] != unseen {
				stack = stack[:len(stack)-1]
				if states[op.Index] == entered {
					states[op.Index], order = done, append(order, op)
				}
				continue
			}
			states[op.Index] = entered
			for _, first := range append(slices.Clip(op.Inputs), producers[op]) {
				if first != nil && states[first.Index] == unseen {
					stack = append(stack, first)
				}
			}
		}
	}
	return order
}

// feeds lists the inputs that give op its rows.
func (b *binder) feeds(op *operator) (inputs []*operator) {
	if op.producer != nil {
		return []*operator{op.producer}
	}
	for _, in := range op.Inputs {
		if !in.Aside() && (in.Variant != plan.SelectsPartitions || len(in.Inputs) > 0) {
			inputs = append(inputs, b.of(in))
		}
	}
	// The first inputs of a Sequence only prepare what its last one reads.
	if op.Variant == plan.OverPartitions && len(inputs) > 1 {
		return inputs[len(inputs)-1:]
	}
	return inputs
}

// lookBelow works out from op's inputs where it can be.
func (b *binder) lookBelow(op *operator) {
	for i, in := range b.feeds(op) {
		op.reach, op.floor = op.reach.and(in.reach), max(op.floor, in.floor)
		keepsRows := in.Relays() || in.Kind == plan.Sort
		op.followsStep = in.Kind == plan.Aggregate && in.Where == nil || in.followsStep && keepsRows
		if i == 0 {
			op.view = in.view
		} else if op.view != in.view {
			op.view = nil
		}
	}
	if len(op.sources) == 0 || len(op.sources) > mostSpans {
		return
	}
	var owners []*block
	for _, source := range op.sources {
		owners = append(owners, b.blocks[source.Owner])
	}
	op.reach = b.readersOfAny(owners)
	if op.behindView && len(op.sources) == 1 {
		op.view = op.sources[0]
	}
}

func (b *binder) place(op *operator) {
	inputs := b.feeds(op)
	switch {
	case len(op.sources) > mostSpans:
		return
	case len(op.sources) > 0:
		for _, source := range op.sources {
			op.places = append(op.places, b.atSource(source, op.behindView))
		}
	case op.Kind == plan.Write:
		b.placeWrite(op)
	case op.Kind == plan.Join && op.view != nil:
		op.places = []place{b.atSource(op.view, true)}
		return
	case op.Kind == plan.Join:
		b.placeJoin(op)
		return
	case len(inputs) > 1:
		b.placeUnion(op, inputs)
	case op.Variant == plan.Unnests:
		b.placeFunction(op)
	default:
		b.placeStep(op)
	}
	b.addTerms(op)
}

func (b *binder) atSource(source *sql.Source, isView bool) place {
	at := place{block: b.blocks[source.Owner], spans: []sql.Span{b.sourceSpan(source)}}
	if isView {
		at.view = source
	}
	return at
}

func (b *binder) placeWrite(op *operator) {
	for in := range b.members(op.reach) {
		if spans := b.writeSpans(in); spans != nil {
			op.places = []place{{block: in, spans: spans}}
			return
		}
	}
}

// placeUnprintedWrite gives the top operator the CREATE TABLE AS, for which Greenplum prints none.
func (b *binder) placeUnprintedWrite() {
	spans := b.writeSpans(b.blocks[b.Root])
	isWrite := func(op *plan.Operator) bool { return op.Kind == plan.Write }
	if spans == nil || len(b.plan.Flow) == 0 || slices.ContainsFunc(b.plan.Operators, isWrite) {
		return
	}
	top := b.of(b.plan.Flow[0])
	if top.places == nil {
		top.places = []place{{block: b.blocks[b.Root]}}
	}
	top.places[0].spans = slices.Concat(top.places[0].spans, spans)
}

// placeFunction finds the UNNEST, or another function that makes rows, in the lowest block that has one.
func (b *binder) placeFunction(op *operator) {
	for in := range b.members(op.reach) {
		for _, source := range in.Sources {
			if source.Node.Kind == sql.TableFunction {
				op.places = append(op.places, b.atSource(source, false))
			}
		}
		if op.places != nil {
			return
		}
	}
}

// placeUnion finds the lowest set operation that has op's inputs in different branches. An Append of partitions or
// of grouping sets has none.
func (b *binder) placeUnion(op *operator, inputs []*operator) {
	if b.readsOneSource(inputs) {
		return
	}
	for in := range b.members(op.reach) {
		if in.Branches != nil && in.steps != nil && b.combinedBy(in, inputs[0], inputs[len(inputs)-1]) {
			op.places = []place{{block: in, spans: in.steps[0].spans}}
			op.reach = op.reach.and(in.readers)
			return
		}
	}
}

// combinedBy reports whether two operators lie in different branches, or one has already combined some of them.
func (b *binder) combinedBy(operation *block, first, last *operator) bool {
	for _, input := range []*operator{first, last} {
		if input.floor > 0 && b.stepAt(input.floor).block == operation {
			return true
		}
	}
	from := slices.IndexFunc(operation.Branches, func(branch *sql.Block) bool { return first.reach.has(b.blocks[branch]) })
	for i, branch := range operation.Branches {
		if from >= 0 && i != from && last.reach.has(b.blocks[branch]) {
			return true
		}
	}
	return false
}

// readsOneSource reports whether the operators are the partitions of one table.
func (b *binder) readsOneSource(inputs []*operator) bool {
	first, last := inputs[0], inputs[len(inputs)-1]
	return first.Reads != nil && last.Reads != nil && first.Table != last.Table && slices.Equal(first.sources, last.sources)
}

// placeJoin goes by the join's conditions. With none that is found, it marks what the join brings in.
func (b *binder) placeJoin(op *operator) {
	b.addTerms(op)
	build := b.of(op.Input(plan.Build))
	if op.places != nil || build == nil || op.reach == nil {
		return
	}
	// Greenplum works out each DISTINCT aggregate apart, and joins them.
	probe := b.of(op.Input(plan.Probe))
	if build.floor > 0 && build.floor == probe.floor && b.stepAt(build.floor).block.copies == 1 {
		step := b.stepAt(build.floor)
		op.places = []place{{block: step.block, spans: b.stepSpans(op, &vote{step: step})}}
		return
	}
	for in := range b.members(op.reach) {
		if spans := b.entrances(in, build); spans != nil {
			op.places = []place{{block: in, spans: spans}}
			return
		}
	}
}

// entrances marks where an input's rows come into a block that has several sources of them.
func (b *binder) entrances(in *block, input *operator) (spans []sql.Span) {
	if len(in.Branches) > 0 && in.steps != nil && in.Node.Name != "union all" {
		return in.steps[0].spans
	}
	if len(in.Sources)+len(in.Subqueries) < 2 {
		return nil
	}
	for input.Feed() != nil && len(input.sources) == 0 {
		input = b.of(input.Feed())
	}
	givesInput := func(inner *sql.Block) bool {
		return inner != nil && input.reach != nil && input.reach.has(b.blocks[inner])
	}
	for _, source := range in.Sources {
		if slices.Contains(input.sources, source) || givesInput(source.Block) {
			spans = append(spans, b.sourceSpan(source))
		}
	}
	for _, subquery := range in.Subqueries {
		if givesInput(subquery) {
			spans = append(spans, b.firstLine(subquery.Query.Span))
		}
	}
	if from := in.Clause(sql.From); spans == nil && from != nil && input.reach.has(in) { // it joins several of them
		spans = append(spans, b.firstLine(from.Span))
	}
	return spans
}
