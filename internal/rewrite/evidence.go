package rewrite

// What the plan says of each part of the statement: how much work is there, and how many rows. It decides which
// rewrites are worth making, and never whether one is valid.

import (
	"slices"
	"sort"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// place is a part of the text that an operator carries out.
type place struct {
	*plan.Operator
	sql.Span
	share float64 // of the plan's work, less what earlier steps have saved
}

// placesOf lists each operator's places together, the main one first.
func placesOf(p *plan.Plan) (places []place) {
	for _, op := range p.Operators {
		for _, span := range op.Spans {
			places = append(places, place{op, span, op.Share.Value})
		}
	}
	return places
}

func spanOf(b *sql.Block) sql.Span {
	if b.Query != nil {
		return b.Query.Span
	}
	return b.Node.Span
}

// placeWork gives each operator to the innermost block around its main place.
func (q *query) placeWork() {
	blocks := slices.Clone(q.Blocks)
	slices.Reverse(blocks) // so that of two with one start, the inner comes last
	sort.SliceStable(blocks, func(i, j int) bool { return spanOf(blocks[i]).From < spanOf(blocks[j]).From })
	q.work, q.shares = map[*sql.Block][]*plan.Operator{}, map[*plan.Operator]float64{}
	for _, p := range q.places {
		if _, placed := q.shares[p.Operator]; placed {
			continue
		}
		b := q.Root
		if next := sort.Search(len(blocks), func(i int) bool { return spanOf(blocks[i]).From > p.From }); next > 0 {
			b = blocks[next-1]
		}
		for b.Parent != nil && spanOf(b).To <= p.From {
			b = b.Parent
		}
		q.work[b], q.shares[p.Operator] = append(q.work[b], p.Operator), p.share
	}
}

// busyBlocks lists the blocks that have work worth saving in them, or in one that they read. Those of a recursive CTE
// are left out, since it allows few changes to its shape.
func (q *query) busyBlocks() (busy []*sql.Block) {
	below := map[*sql.Block]float64{}
	for _, b := range q.Blocks {
		own := q.share(q.work[b])
		below[b] = own
		for _, input := range b.Inputs() {
			own += q.share(q.work[input])
			below[b] = max(below[b], below[input])
		}
		recursive := false
		for outer := b; outer != nil; outer = outer.Parent {
			recursive = recursive || outer.Recursive
		}
		if (max(own, below[b]) >= q.least() || q.exhaustive) && !q.refuses("it is part of a recursion", recursive) {
			busy = append(busy, b)
		}
	}
	return busy
}

// least is the smallest gain that is worth a step.
func (q *query) least() float64 { return LeastGain * (1 - q.saved) }

func (q *query) share(operators []*plan.Operator) (share float64) {
	for _, op := range operators {
		share += q.shares[op]
	}
	return share
}

// at lists the operators that carry out some part of the nodes.
func (q *query) at(nodes ...*sql.Node) (operators []*plan.Operator) {
	for _, p := range q.places {
		if len(operators) > 0 && operators[len(operators)-1] == p.Operator {
			continue
		}
		if slices.ContainsFunc(nodes, func(n *sql.Node) bool { return n != nil && p.From < n.To && n.From < p.To }) {
			operators = append(operators, p.Operator)
		}
	}
	return operators
}

// within lists the operators of some blocks, and of all that only they read.
func (q *query) within(blocks ...*sql.Block) (operators []*plan.Operator) {
	for _, b := range blocks {
		operators = append(operators, q.work[b]...)
		for _, input := range b.Inputs() {
			if len(q.readers[input]) <= 1 && !input.Recursive {
				operators = append(operators, q.within(input)...)
			}
		}
	}
	return operators
}

// reading lists the operators that provide a source's rows.
func (q *query) reading(source *sql.Source) []*plan.Operator {
	if source.Block != nil {
		return q.within(source.Block)
	}
	return ofKind(q.at(source.Node), plan.Scan)
}

func ofKind(operators []*plan.Operator, kinds ...plan.Kind) []*plan.Operator {
	return such(operators, func(op *plan.Operator) bool { return slices.Contains(kinds, op.Kind) })
}

func apartFromKind(operators []*plan.Operator, kinds ...plan.Kind) []*plan.Operator {
	return such(operators, func(op *plan.Operator) bool { return !slices.Contains(kinds, op.Kind) })
}

// apartFrom leaves out the operators that are already counted, since q.share would add their work twice.
func apartFrom(operators, counted []*plan.Operator) []*plan.Operator {
	return such(operators, func(op *plan.Operator) bool { return !slices.Contains(counted, op) })
}

func apartFromScans(operators []*plan.Operator) []*plan.Operator {
	return such(operators, func(op *plan.Operator) bool { return op.Reads == nil })
}

func such(operators []*plan.Operator, test func(*plan.Operator) bool) (kept []*plan.Operator) {
	for _, op := range operators {
		if test(op) {
			kept = append(kept, op)
		}
	}
	return kept
}

// rowsOf is how many rows a source gives after its filters. Like the other counts here it is 0 if that is not known,
// which makes no rewrite worth its cost.
func (q *query) rowsOf(source *sql.Source) (rows float64) {
	if source.Block != nil {
		return q.rowsFrom(source.Block)
	}
	for _, scan := range q.reading(source) {
		rows += scan.Output().Value
	}
	return rows
}

// rowsFrom is how many rows a block returns.
func (q *query) rowsFrom(b *sql.Block) (rows float64) {
	if own := q.work[b]; own != nil && b.Branches == nil {
		return topmost(own).Output().Value
	}
	for _, input := range b.Inputs() {
		if !input.Recursive {
			rows += q.rowsFrom(input)
		}
	}
	return rows
}

// topmost picks the operator that is nearest to the plan's result.
func topmost(operators []*plan.Operator) (top *plan.Operator) {
	least := 0
	for _, op := range operators {
		depth := 0
		for above := op.Consumer; above != nil; above = above.Consumer {
			depth++
		}
		if top == nil || depth < least {
			top, least = op, depth
		}
	}
	return top
}

// rowsInto is how many rows an operator takes from its largest input.
func rowsInto(op *plan.Operator) (rows float64) {
	for _, input := range op.Inputs {
		rows = max(rows, input.Output().Value)
	}
	return rows
}

// handling keeps the operators that take in or put out about that many rows, or more.
func handling(operators []*plan.Operator, rows float64) []*plan.Operator {
	return such(operators, func(op *plan.Operator) bool { return max(rowsInto(op), op.Output().Value) >= rows/2 })
}

// rowsJoined is how many rows come out of a block's last join.
func (q *query) rowsJoined(b *sql.Block) float64 {
	joins := ofKind(q.work[b], plan.Join)
	aggregates := ofKind(q.work[b], plan.Aggregate)
	feedsAggregate := func(op *plan.Operator) bool {
		for op != nil && !slices.Contains(aggregates, op) {
			op = op.Consumer
		}
		return op != nil
	}
	if first := such(joins, feedsAggregate); first != nil { // ORCA also joins the results of several DISTINCTs
		joins = first
	}
	if joins != nil {
		return topmost(joins).Output().Value
	}
	return q.rowsOf(b.Sources[0])
}

// loops reports whether one of the operators compares every row with every other.
func loops(operators []*plan.Operator) bool {
	return slices.ContainsFunc(operators, func(op *plan.Operator) bool {
		isJoin := op.Joins != nil && op.Joins.Method == plan.NestedLoop
		return isJoin || op.Kind == plan.Filter && op.Feed() != nil && op.Feed().Joins != nil && op.Feed().Joins.On == nil
	})
}

// repeated reports whether one of the operators runs again for each row of another.
func repeated(operators []*plan.Operator) bool {
	const manyLoops = 20 // more than there are partitions or workers in most plans
	return slices.ContainsFunc(operators, func(op *plan.Operator) bool {
		isUnmeasured := op.Role == plan.SubPlan && !op.Loops.Known()
		return op.Loops.Value > manyLoops || isUnmeasured
	})
}

// costOf is the share of the plan's work that one more pass over some rows would take. It goes by the pace of the
// operators, of which a pass over a few narrow columns needs about half.
func (q *query) costOf(rows float64, like []*plan.Operator) float64 {
	handled := 1.0
	for _, op := range like {
		handled += max(rowsInto(op), op.Output().Value)
	}
	return 0.5 * rows * q.share(like) / handled
}

// savedAtUsualPace is what the operators would save if they took no longer for a row than their kind does.
func (q *query) savedAtUsualPace(operators []*plan.Operator) saving {
	usual := 0.0
	for _, op := range operators {
		usual += q.shares[op] / max(q.dearness(op), 1)
	}
	return saving{operators: operators, remains: part(usual, q.share(operators))}
}

// arriving follows a source's rows up to the first join, and counts those that reach it.
func (q *query) arriving(source *sql.Source) (join *plan.Operator, rows float64) {
	for op := topmost(q.reading(source)); op != nil && op.Consumer != nil; op = op.Consumer {
		if op.Sent == nil && op.Kind != plan.Receive && !op.Relays() || rows == 0 { // a broadcast counts each copy
			rows = op.Output().Value
		}
		if op.Consumer.Kind == plan.Join {
			return op.Consumer, rows
		}
	}
	return nil, 0
}

// keepsEveryRow reports whether an operator puts out as many rows as one of its inputs gives it.
func keepsEveryRow(op *plan.Operator) bool {
	return slices.ContainsFunc(op.Inputs, func(input *plan.Operator) bool {
		return op.Rows.Known() && aboutEqual(op.Rows.Value, input.Rows.Value)
	})
}

// rowsTolerance allows for Greenplum's rows, which are known only of the busiest segment.
const rowsTolerance = 1.02

func aboutEqual(a, b float64) bool { return a > 0 && a <= rowsTolerance*b && b <= rowsTolerance*a }

// part is a ratio of rows, and 1 where that is not known.
func part(some, all float64) float64 {
	if all == 0 {
		return 1
	}
	return min(some/all, 1)
}

// inlinesCTEs reports whether the plan runs a CTE again for each of its readers, instead of storing its rows.
func (q *query) inlinesCTEs() bool {
	return !slices.ContainsFunc(q.plan.Operators, func(op *plan.Operator) bool { return op.Variant == plan.Shared })
}
