package rewrite

// Windows that sort every row, where an aggregate would do.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// firstOnly is the order of a block of whose rows only the first of each partition is of any use.
type firstOnly struct {
	partition []*sql.Node
	order     []*sql.Node // sort keys
}

// firstOnly finds DISTINCT ON, or a sole window that numbers the rows for readers who keep number 1.
func (q *query) firstOnly(b *sql.Block) *firstOnly {
	windows := nodesOf(b, sql.Over)
	if b.Grouped || !q.isPlain(b) || !isSteady(b) || q.refuses("another window needs all the rows", len(windows) > 1) {
		return nil
	}
	if isDistinctOn(b) && windows == nil {
		first := &firstOnly{}
		for _, key := range b.Node.Child(sql.Distinct).Args {
			first.partition = append(first.partition, q.meaning(key))
		}
		first.order = slices.DeleteFunc(slices.Clone(b.Clause(sql.OrderBy).Arguments()), func(key *sql.Node) bool {
			return q.among(q.meaning(key.First()), first.partition)
		})
		return first
	}
	if windows == nil || !oneOf(windows[0].First().Name, "row_number rank dense_rank") || isLimited(b) || q.readers[b] == nil {
		return nil
	}
	for _, reader := range q.readers[b] {
		if q.refuses("a reader wants more than the first", !q.keepsFirst(reader, windows[0])) {
			return nil
		}
	}
	window := windows[0].Child(sql.Window)
	return &firstOnly{window.Child(sql.PartitionBy).Arguments(), window.Child(sql.OrderBy).Arguments()}
}

// keepsFirst reports whether a reader filters for the rows to which a window gives the number 1.
func (q *query) keepsFirst(reader *sql.Source, window *sql.Node) bool {
	testsForFirst := func(n *sql.Node) bool {
		if n.Kind != sql.Comparison || !oneOf(n.Name, "= <=") || q.in(n.Args[1]) != "1" {
			return false
		}
		place := q.References[n.First()].Result
		return place != nil && place.Value == window
	}
	return q.isPlain(reader.Owner) && slices.ContainsFunc(q.filtersOn(reader), testsForFirst)
}

// sorting lists the operators that a block's windows take.
func (q *query) sorting(b *sql.Block) []*plan.Operator {
	nodes := append(nodesOf(b, sql.Over), b.Node.Child(sql.Distinct))
	if nodes[0].Is(sql.Distinct) {
		nodes = append(nodes, b.Clause(sql.OrderBy))
	}
	return apartFromKind(apartFromScans(q.at(nodes...)), plan.Join)
}

const withSummaryJoined = 0.35 // of a window's work, once an aggregate and a join stand in for most of its sorting

// byPartition starts a summary of a block's own rows, which costs a second reading of them.
func (q *query) byPartition(b *sql.Block, partition []*sql.Node, remains float64) (*summary, []string) {
	worth := saving{operators: q.sorting(b), remains: remains}
	worth.costs = q.share(q.within(b)) - q.share(worth.operators)
	if b.Outer != nil || !q.isPlain(b) || q.refuses("its rows may differ when read again", !canBeReread(b)) {
		return nil, nil
	}
	c := q.begin(worth)
	if c == nil {
		return nil, nil
	}
	c.Ordinary = true
	s := c.summary(c.name(q.wishFor("per", slices.Concat(partition, []*sql.Node{nil})[0])))
	var on []string
	for _, key := range partition {
		if !q.isConstant(key) {
			on = append(on, s.key(q.in(key), q.wishFor("key", key))+" = "+q.operand(key))
		}
	}
	return s, on
}

// latestRowsOnly finds the highest or lowest value of each partition by hashing, and sorts only the rows that have it.
func latestRowsOnly(q *query, b *sql.Block) {
	first := q.firstOnly(b)
	if first == nil || len(first.order) == 0 || first.partition == nil {
		return
	}
	remains := withSummaryJoined
	keepsTop := func(op *plan.Operator) bool { return op.Variant == plan.KeepsTop || strings.HasPrefix(op.Name, "TopN") }
	if slices.ContainsFunc(q.sorting(b), keepsTop) { // the engine already spares itself the full sort
		remains = 1
	}
	value := q.meaning(first.order[0].First())
	isTimeOrNumber := slices.Contains([]family{dates, timestamps, zoned, integers}, q.likelyFamily(value))
	if !isTimeOrNumber && !endsWith(value, "id seq version no") && !q.exhaustive {
		return // other keys tie too often, or have no max
	}
	s, on := q.byPartition(b, first.partition, remains)
	if s == nil {
		return
	}
	function := extremeFirstIn[first.order[0].Name]
	on = append(on, s.column(function+"("+q.in(value)+")", q.wishFor(function, value))+" = "+q.operand(value))
	s.neverNull(b, append(slices.Clip(first.partition), value), nil)
	s.joinTo(b, joining("JOIN", s.named(q.joined(b, nil)), on))
	keys := q.listed(first.partition)
	s.offer("every row is sorted, to keep one for each "+keys,
		"Find the "+function+" of "+q.brief(value)+" for each "+keys+" with an aggregate, and sort only the rows that have it.")
}

// windowsAsGroups replaces windows that aggregate whole partitions.
func windowsAsGroups(q *query, b *sql.Block) {
	windows := nodesOf(b, sql.Over)
	if windows == nil || b.Grouped || !q.isPlain(b) || b.Node.Child(sql.Qualify) != nil {
		return
	}
	partition := windows[0].Child(sql.Window).Child(sql.PartitionBy).Arguments()
	for _, n := range windows {
		window := n.Child(sql.Window)
		keys := window.Child(sql.PartitionBy).Arguments()
		isWhole := window.Name == "" && window.Child(sql.OrderBy) == nil && window.Child(sql.Frame) == nil
		if q.refuses("a window goes by order", !isWhole || !q.aggregate(n.First()).simple) ||
			q.refuses("the windows have different partitions", !slices.EqualFunc(keys, partition, q.same)) {
			return
		}
	}
	if q.groupInstead(b, windows, partition) {
		return
	}
	s, on := q.byPartition(b, partition, withSummaryJoined)
	if s == nil {
		return
	}
	for _, n := range windows {
		a := q.aggregate(n.First())
		s.replaceValue(n, s.column(q.in(a.Node), q.wishFor(a.function, a.value)))
	}
	s.neverNull(b, partition, nil)
	s.joinTo(b, joining("JOIN", s.named(q.joined(b, nil)), on))
	s.offer("every row is sorted or buffered only to be given its group's total",
		"Work the totals out with GROUP BY, and join them to the rows.")
}

// groupInstead is for a SELECT DISTINCT of nothing but the partition's keys and its totals.
func (q *query) groupInstead(b *sql.Block, windows, partition []*sql.Node) bool {
	if !isDistinct(b) || partition == nil || stars(b) != nil || !isSteady(b) || slices.ContainsFunc(partition, q.isConstant) {
		return false
	}
	isOpen := func(n *sql.Node) bool { return n.Kind != sql.Over && !q.among(n, partition) }
	for _, clause := range q.afterGrouping(b) {
		for n := range clause.NodesWhile(isOpen) {
			isUngrouped := n.Kind == sql.Column && q.References[n].Source != nil && isOpen(n)
			if q.refuses("a column differs within a partition", isUngrouped) {
				return false
			}
		}
	}
	const forGrouping = 0.2
	c := q.begin(saving{operators: q.sorting(b), remains: forGrouping})
	if c == nil {
		return true
	}
	for _, n := range windows {
		c.replace(sql.Span{From: n.First().To, To: n.To}, "")
	}
	c.insert(sourcesOf(b).To, clause("GROUP BY", q.each(partition), ", "))
	c.offer("a window gives every row its group's total, and DISTINCT then drops all but one",
		"Use GROUP BY, which makes one row for each group at once.")
	return true
}
