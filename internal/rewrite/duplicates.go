package rewrite

// De-duplication that removes no row, and a recursion that lacks one which would remove many.

import (
	"slices"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

func dropDeduplication(q *query, b *sql.Block) {
	switch {
	case b.Node.Kind == sql.SetOperation && b.Node.Name == "union":
		q.unionAll(b)
	case b.Node.Kind == sql.Select && isDistinct(b):
		q.dropDistinct(b)
	}
	for _, a := range q.aggregatesOf(b) {
		if a.function == "count" && a.distinct && a.filter == nil && b.Sources != nil && q.isPlain(b) {
			q.countAll(b, a)
		}
	}
}

// savedByKeeping is all the work of a de-duplication, if the plan shows that it removed nothing.
func savedByKeeping(operators []*plan.Operator) saving {
	operators = apartFromKind(apartFromScans(operators), plan.Join, plan.Project)
	deduplicates := ofKind(operators, plan.Aggregate)
	if deduplicates == nil || slices.ContainsFunc(deduplicates, func(op *plan.Operator) bool { return !keepsEveryRow(op) }) {
		return saving{operators: operators, remains: 1}
	}
	return saving{operators: operators}
}

// assumeNoDuplicates compares a block's rows before and after the change.
func (c *change) assumeNoDuplicates(b *sql.Block, text string) {
	c.unchecked = c.unchecked || c.refuses("the rows may differ from run to run", variesByRun(b))
	c.assumeAsMany(b, text, c.in(b.Node), c.after(b.Node.Span))
}

func (q *query) unionAll(b *sql.Block) {
	c := q.begin(savedByKeeping(q.work[b]))
	if c == nil {
		return
	}
	for i, branch := range b.Node.Args[1:] {
		c.setOperator(b.Node.Args[i], branch, "UNION ALL")
	}
	c.assumeNoDuplicates(b, "No row comes twice from the branches of the UNION.")
	c.offer("UNION compares every row with the others, and finds no duplicate",
		"Use UNION ALL, which hands the rows on as they come.")
}

func (q *query) dropDistinct(b *sql.Block) {
	distinct := b.Node.Child(sql.Distinct)
	operators := q.at(distinct)
	if !b.Grouped && nodesOf(b, sql.Over) == nil { // so any aggregate in the block is there for the DISTINCT
		operators = append(operators, apartFrom(ofKind(q.work[b], plan.Aggregate), operators)...)
	}
	c := q.begin(savedByKeeping(operators))
	if c == nil {
		return
	}
	c.remove(distinct.Span)
	if !q.hasKeyWithout(b) {
		c.assumeNoDuplicates(b, "No two rows are the same before DISTINCT.")
	}
	c.offer("DISTINCT compares every row with the others, and finds no duplicate", "Leave DISTINCT out.")
}

// hasKeyWithout reports whether a block's rows differ even without its DISTINCT.
func (q *query) hasKeyWithout(b *sql.Block) bool {
	return !isLimited(b) && slices.ContainsFunc(b.Keys, func(key []*sql.Result) bool { return len(key) < len(b.Results) })
}

func (q *query) countAll(b *sql.Block, a *aggregate) {
	const forDeduplicating = 0.7 // of the aggregation's work, shared among its DISTINCTs
	source := q.soleSource(a.value)
	worth := saving{operators: apartFromKind(apartFromScans(q.at(a.Node)), plan.Join), remains: 1}
	if source != nil && q.countsOwnRows(a, source) && q.rowsJoined(b) <= rowsTolerance*q.rowsOf(source) {
		distincts := slices.DeleteFunc(q.aggregatesOf(b), func(other *aggregate) bool { return !other.distinct })
		worth.remains = 1 - forDeduplicating/float64(len(distincts))
	}
	c := q.begin(worth)
	if c == nil || variesByRun(b) {
		return
	}
	c.replace(q.parents[a.value].Span, q.in(a.value))
	if len(b.Sources) > 1 || source == nil || !q.isKey(source, []*sql.Node{a.value}) {
		rows := q.joined(b, nil, q.operand(a.value)+" IS NOT NULL")
		c.assumeNone(b, "No value of "+q.brief(a.value)+" comes twice.", repeats(rows, []string{q.in(a.value)}))
	}
	c.offer(q.brief(a.Node)+" looks for duplicates in what seems to be a key", "Count "+q.brief(a.value)+" without DISTINCT.")
}

// dropRepeatsOfRecursion is for a recursion that reaches one row by many paths, where its reader only wants to know of one.
func dropRepeatsOfRecursion(q *query, b *sql.Block) {
	for _, source := range b.Sources {
		cte := source.Block
		if cte == nil || !cte.Recursive || cte.Node.Name != "union all" || len(cte.Branches) != 2 || !q.isPlain(b) {
			continue
		}
		countsRows := func(reader *sql.Source) bool { return !q.ignoresCopies(reader.Owner) }
		if q.refuses("the repeats of a recursion count", slices.ContainsFunc(q.readers[cte], countsRows)) {
			continue
		}
		const forComparing = 0.1 // each new row with those found so far
		remains := forComparing + part(q.rowsFrom(b), q.rowsOf(source))
		c := q.begin(saving{operators: slices.Concat(q.within(cte), q.work[b]), remains: remains})
		if c == nil {
			continue
		}
		c.setOperator(cte.Node.Args[0], cte.Node.Args[1], "UNION")
		c.offer("the recursion "+cte.Name+" follows every path, although many lead to the same row",
			"Use UNION in "+cte.Name+", which drops a repeated row before it is followed further.")
	}
}

// ignoresCopies reports whether it makes no difference to the statement how often a block is given a row. That holds for
// the step of a recursion too, if it holds for the recursion's other readers.
func (q *query) ignoresCopies(b *sql.Block) bool {
	if nodesOf(b, sql.Over) != nil || !isSteady(b) {
		return false
	}
	if b.Grouped {
		return !slices.ContainsFunc(q.aggregatesOf(b), func(a *aggregate) bool { return !a.ignoresCopies() })
	}
	return isDistinct(b) || b.Parent != nil && b.Parent.Recursive && slices.Contains(b.Parent.Branches, b) && !isLimited(b)
}
