package rewrite

// Dropping what nothing reads: a join, the columns of a subquery, or all but one of the partners of a row.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// dropJoins takes out the joins that only look up columns which nothing reads, the last first.
func dropJoins(q *query, b *sql.Block) {
	if len(b.Sources) < 2 || !q.isPlain(b) {
		return
	}
	var gone []*sql.Source
	var joins, outputs []*sql.Node
	var worth saving
	for _, source := range slices.Backward(b.Sources) {
		join := q.joinOf(source)
		spare, isSpare := q.spareJoin(source, joins)
		operators := apartFromKind(q.at(join.Child(sql.On), source.Node), plan.Aggregate)
		matches := ofKind(operators, plan.Join)
		if !isSpare || !q.exhaustive && (matches == nil || !keepsEveryRow(topmost(matches))) {
			continue
		}
		gone, joins, outputs = append(gone, source), append(joins, join.Child(sql.On)), append(outputs, spare...)
		for _, op := range append(operators, q.reading(source)...) {
			if !slices.Contains(worth.operators, op) {
				worth.operators = append(worth.operators, op)
			}
		}
	}
	if gone == nil {
		return
	}
	c := q.begin(worth)
	if c == nil || !c.removeOutputs(outputs) {
		return
	}
	var names []string
	for _, source := range slices.Backward(gone) {
		names = append(names, called(source))
		c.removeSource(source)
		c.unique(source, q.joinKeys(source))
	}
	if slices.ContainsFunc(gone, func(source *sql.Source) bool { return !source.Nullable }) {
		const selection = "SELECT 1 AS found" + newLine
		before, after := selection+sourcesOf(b).In(q.text), selection+c.after(sourcesOf(b))
		c.assumeAsMany(b, "Every row has a partner in the inner joins that are left out.", before, after)
	}
	c.offer("nothing in the result comes from "+wording.List(names), "Leave out the join of "+wording.List(names)+".")
}

// joinKeys lists the values of a source that its own join equates with those of others.
func (q *query) joinKeys(source *sql.Source) (keys []*sql.Node) {
	for _, n := range q.onOf(source).First().Conjuncts() {
		if link := q.equates(n, source); link != nil && q.repeatable(n) {
			keys = append(keys, link.own)
		}
	}
	return keys
}

// spareJoin reports whether a source is named only in its own ON, in those that go too, and in outputs that can go.
func (q *query) spareJoin(source *sql.Source, going []*sql.Node) (outputs []*sql.Node, ok bool) {
	if q.joinKeys(source) == nil || !isRelation(source) || q.refuses("a star shows the table", showsAllOf(source)) {
		return nil, false
	}
	for _, column := range q.columnsOf(source) {
		if within(column, append(going, q.onOf(source))) {
			continue
		}
		spare, isSpare := q.spareColumn(source.Owner, column)
		if q.refuses("something needs the table's columns", !isSpare) {
			return nil, false
		}
		outputs = append(outputs, spare...)
	}
	return outputs, true
}

// spareColumn reports whether a column stands in an output that nothing needs, and lists the outputs that then go.
func (q *query) spareColumn(b *sql.Block, column *sql.Node) (outputs []*sql.Node, ok bool) {
	for _, result := range b.Results {
		if result.Value != nil && result.Value.Holds(column.Span) {
			return q.spareResult(result)
		}
	}
	return nil, false
}

// spareResult reports whether no reader needs a result, and lists the outputs that then go: its own, and those that pass it on.
func (q *query) spareResult(result *sql.Result) (outputs []*sql.Node, ok bool) {
	b := result.Block
	goesByPlace := b.Grouped || b.Node.Child(sql.Distinct) != nil || b.Clause(sql.OrderBy) != nil || b.CTE.Names() != nil
	if b.Node.Kind != sql.Select || q.readers[b] == nil || goesByPlace || !isSteady(b) || q.redshift && b.Unsure {
		return nil, false
	}
	if result.Value != nil {
		outputs = append(outputs, q.parents[result.Value])
	}
	for _, reader := range q.readers[b] {
		if reader.Used["*"] || reader.Node.Kind == sql.Query || renamesColumns(reader) || !q.isPlain(reader.Owner) {
			return nil, false
		}
		for _, column := range q.columnsOf(reader) {
			if found := q.References[column]; found.Result != result && found.Name != "" {
				continue
			}
			more, isSpare := q.spareColumn(reader.Owner, column)
			if !isSpare {
				return nil, false
			}
			outputs = append(outputs, more...)
		}
		for _, shown := range reader.Owner.Results {
			if shown.Value != nil || shown.Of.Result != result {
				continue
			}
			more, isSpare := q.spareResult(shown)
			if !isSpare {
				return nil, false
			}
			outputs = append(outputs, more...)
		}
	}
	return outputs, true
}

// removeOutputs reports whether each SELECT has an output left.
func (c *change) removeOutputs(gone []*sql.Node) bool {
	isGone := func(output *sql.Node) bool { return slices.Contains(gone, output) }
	done := map[*sql.Node]bool{}
	for _, output := range gone {
		selection := c.parents[output]
		if done[selection] {
			continue
		}
		done[selection] = true
		outputs := outputsOf(selection)
		if !slices.ContainsFunc(outputs, func(n *sql.Node) bool { return !isGone(n) }) {
			return false
		}
		c.removeItems(outputs, isGone)
	}
	return true
}

// removeSource takes a table that is not the first out of FROM, with its join.
func (c *change) removeSource(source *sql.Source) {
	if join := c.joinOf(source); join != nil {
		c.replace(sql.Span{From: join.First().To, To: join.To}, "")
		return
	}
	items := c.parents[source.Node].Args
	c.replace(sql.Span{From: items[slices.Index(items, source.Node)-1].To, To: source.Node.To}, "")
}

// dropColumns narrows a subquery that PostgreSQL computes whole: a CTE that it keeps for its readers, or one with a window.
func dropColumns(q *query, b *sql.Block) {
	if q.trino || len(b.Sources) == 0 || !q.isPlain(b) {
		return
	}
	var gone []*sql.Node
	var kept []string
	for _, result := range b.Results {
		if outputs, isSpare := q.spareResult(result); isSpare {
			gone = append(gone, outputs...)
		} else if result.Value == nil && result.Of.Source != nil {
			kept = append(kept, qualifier(result.Of.Source)+"."+quote(result.Of.Name))
		}
	}
	// Of the columns that only a star stands for, none but those that are named further up can be needed.
	_, isStarSpare := q.spareResult(&sql.Result{Block: b})
	narrowsStar := len(stars(b)) == 1 && len(b.Open) <= 1 && isStarSpare && kept != nil
	if gone == nil && !narrowsStar {
		return
	}
	c := q.begin(q.savedByNarrowing(b, max(len(kept), len(b.Results)-len(gone))))
	if c == nil || !c.removeOutputs(gone) {
		return
	}
	if narrowsStar {
		c.replace(stars(b)[0].Span, strings.Join(kept, ", "))
	}
	c.offer(b.Name+" carries columns that nothing reads", "Select only the columns of "+b.Name+" that are used.")
}

// savedByNarrowing goes by the widest rows in a block that keeps or sorts them.
func (q *query) savedByNarrowing(b *sql.Block, columns int) saving {
	const bytesOfAColumn, bytesOfARow = 16, 32
	width, keeps := 0.0, false
	for _, op := range q.work[b] {
		width = max(width, op.EstimatedBytes.Per(op.EstimatedRows).Value)
		keeps = keeps || op.Variant == plan.Shared || op.Kind == plan.Window
	}
	if !keeps {
		return saving{}
	}
	return saving{operators: q.work[b], remains: part(float64(bytesOfARow+bytesOfAColumn*columns), width)}
}

// dropPartners is for a LEFT JOIN that only looks for rows without a partner. One partner for each key tells as much.
func dropPartners(q *query, b *sql.Block) {
	for _, source := range b.Sources {
		if !source.Nullable || !q.isPlain(b) || !standsAlone(source) || showsAllOf(source) {
			continue
		}
		keys := q.joinKeys(source)
		isMissing := func(n *sql.Node) bool {
			return n.Name == "IS NULL" && n.First().Is(sql.Column) && q.among(n.First(), keys)
		}
		if keys == nil || q.refuses("rows with partners are kept", !slices.ContainsFunc(filtersOf(b), isMissing)) {
			continue
		}
		joins := ofKind(q.at(q.onOf(source)), plan.Join)
		worth := saving{operators: apartFromScans(q.at(q.onOf(source), b.Node.Child(sql.Where))), remains: 1}
		if joins != nil && joins[0].Joins != nil && joins[0].Joins.Type != "anti" && !q.isKey(source, keys) {
			const forGrouping = 0.3
			worth.remains = part(q.rowsOf(b.Sources[0]), joins[0].Output().Value) + forGrouping
		}
		c := q.begin(worth)
		if c == nil {
			continue
		}
		var columns []string
		for _, column := range q.columnsOf(source) {
			if q.References[column].Name == "" {
				return
			}
			if !within(column, q.filtersOn(source)) && !slices.Contains(columns, q.qualified(column)) {
				columns = append(columns, q.qualified(column))
			}
		}
		c.drop(q.filtersOn(source)...)
		c.wrap(source, selecting(columns)+q.from(source)+clause("GROUP BY", columns, ", "))
		c.offer("every row of "+called(source)+" is joined, only to find the rows that have none",
			"Reduce "+called(source)+" to its distinct keys before the join.")
	}
}
