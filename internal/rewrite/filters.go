package rewrite

// Dropping rows before the step that is dear: a selective join or filter before a window, an aggregate or a set
// operation.

import (
	"slices"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// entry is a place where a column of a subquery can be tested before anything is computed from its rows.
type entry struct {
	block *sql.Block
	value *sql.Node
}

// entries follows a result down as far as whole groups and partitions go with its value. It returns nil if a test on
// the result cannot be made inside its block.
func (q *query) entries(result *sql.Result) (found []entry) {
	b := result.Block
	if q.refuses("something else reads the subquery", len(q.readers[b]) > 1) || b.Recursive ||
		q.refuses("a subquery picks its rows by order", isLimited(b) || b.Node.Child(sql.Qualify) != nil) {
		return nil
	}
	if b.Node.Kind == sql.SetOperation {
		for _, branch := range b.Branches {
			if len(b.Open) > 0 || len(branch.Open) > 0 || len(branch.Results) != len(b.Results) {
				return nil
			}
			inner := q.entries(branch.Results[slices.Index(b.Results, result)])
			if inner == nil {
				return nil
			}
			found = append(found, inner...)
		}
		return found
	}
	if b.Node.Kind != sql.Select || q.refuses("its rows are computed across values", !q.goesWith(b, result)) {
		return nil
	}
	if below := result.Of; below.Result != nil && below.Source != nil && !below.Source.Nullable && len(b.Sources) == 1 {
		if inner := q.entries(below.Result); inner != nil {
			return inner
		}
	}
	if result.Value == nil && (result.Of.Source == nil || b.Merged != nil) {
		return nil
	}
	return []entry{{b, q.valueOf(result)}}
}

// valueOf gives the expression of a result, or nil for a column that a star stands for.
func (q *query) valueOf(result *sql.Result) *sql.Node {
	if result.Value != nil {
		return result.Value
	}
	return &sql.Node{Kind: sql.Star, Name: qualifier(result.Of.Source) + "." + quote(result.Of.Name)}
}

// goesWith reports whether all of a block's groups and window partitions have one value of the result.
func (q *query) goesWith(b *sql.Block, result *sql.Result) bool {
	isIt := func(key *sql.Node) bool {
		key = q.meaning(key)
		found := q.References[key]
		isColumn := found.Source != nil && found.Name != ""
		isSameColumn := isColumn && found.Source == result.Of.Source && found.Name == result.Of.Name
		return isSameColumn || result.Value != nil && q.same(key, result.Value)
	}
	if result.Value != nil && (has(result.Value, sql.Over) || has(result.Value, sql.Query)) || !isSteady(b) {
		return false
	}
	for _, window := range nodesOf(b, sql.Window) {
		if window.Name == "" && !slices.ContainsFunc(window.Child(sql.PartitionBy).Arguments(), isIt) {
			return false
		}
	}
	if isDistinctOn(b) && !slices.ContainsFunc(b.Node.Child(sql.Distinct).Args, isIt) {
		return false
	}
	return !b.Grouped || !hasGroupingSets(b) && slices.ContainsFunc(q.groupKeys(b), isIt)
}

func (q *query) entered(e entry) string {
	if e.value.Kind == sql.Star {
		return e.value.Name
	}
	return q.operand(e.value)
}

func filterEarly(q *query, b *sql.Block) {
	if !q.isPlain(b) {
		return
	}
	for _, source := range b.Sources {
		if source.Block == nil || source.Block.Outer != nil {
			continue
		}
		work := apartFromScans(q.reading(source))
		if ofKind(work, plan.Aggregate, plan.Window, plan.Sort) == nil && !q.exhaustive {
			continue
		}
		for _, c := range q.conditionsOn(source) {
			if link := q.equates(c.Node, source); link != nil {
				q.joinEarly(source, link, work)
			} else if c.Kind == sql.Comparison && q.readsOnly(c.Node, source) && len(q.columnsIn(c.Span)) == 1 {
				q.testEarly(source, c.Node, work)
			}
		}
	}
}

func (q *query) entriesOf(column *sql.Node) []entry {
	if result := q.References[column].Result; column.Kind == sql.Column && result != nil {
		return q.entries(result)
	}
	return nil
}

// testEarly copies a filter into a subquery, where the engine has not done so itself.
func (q *query) testEarly(source *sql.Source, filter *sql.Node, work []*plan.Operator) {
	column, worth := q.columnsIn(filter.Span)[0], saving{operators: work, remains: 1}
	for _, op := range apartFromScans(q.at(filter)) {
		if op.Where != nil && op.Feed() != nil && len(q.filtersOn(source)) == 1 {
			worth.remains = part(op.Output().Value, rowsInto(op))
		}
	}
	entries := q.entriesOf(column)
	if entries == nil || has(filter, sql.Query) || !q.repeatable(filter) || q.mayFail(filter) {
		return
	}
	c := q.begin(worth)
	if c == nil {
		return
	}
	for _, e := range entries {
		text := q.print(filter, func(n *sql.Node) string {
			if n == column {
				return q.entered(e)
			}
			return ""
		})
		c.require(e.block.Node, text)
	}
	c.offer(called(source)+" is computed for all rows, and only then is "+q.brief(filter)+" tested",
		"Test "+q.brief(filter)+" inside "+called(source)+", before the rows are sorted or grouped.")
}

// joinEarly limits a subquery to the keys that the other tables have.
func (q *query) joinEarly(source *sql.Source, link *comparison, work []*plan.Operator) {
	entries, partner := q.entriesOf(link.own), q.soleSource(link.other)
	if entries == nil || partner == nil || !q.repeatable(link.other) || !q.canBeAsked(partner, source) {
		return
	}
	tables, conditions := q.selectors(partner, source)
	worth := saving{operators: work, remains: 1}
	if join, rows := q.arriving(source); join != nil {
		const forTheLookups = 0.1
		worth.remains = part(min(join.Output().Value, q.rowsJoined(source.Owner)), rows) + forTheLookups
	}
	for _, table := range tables {
		worth.costs += q.share(q.reading(table))
	}
	c := q.begin(worth)
	if c == nil {
		return
	}
	for _, e := range entries {
		var from []string
		for _, table := range tables {
			from = append(from, q.seenFrom(table, e.block))
		}
		keys := "SELECT " + q.in(link.other) + clause("FROM", from, ", ") + where(q.terms(conditions))
		if slices.Contains(from, "") {
			return
		}
		c.require(e.block.Node, q.entered(e)+" IN "+bracketed(keys))
	}
	c.offer(called(source)+" is computed for every "+link.own.Name+", but the join with "+called(partner)+" needs only a few",
		"Limit "+called(source)+" to the keys that the join needs, before its rows are sorted or grouped.")
}

// canBeAsked reports whether a table's rows can be had before those of source.
func (q *query) canBeAsked(table, source *sql.Source) bool {
	isBeside := table.Owner == source.Owner && table != source
	return isBeside && isRelation(table) && !table.Nullable && !dependsOn(table.Block, source.Block)
}

func dependsOn(b, other *sql.Block) bool {
	if b == nil {
		return false
	}
	leadsToOther := func(input *sql.Block) bool { return dependsOn(input, other) }
	return b == other || b.Recursive || slices.ContainsFunc(b.Inputs(), leadsToOther)
}

// selectors lists the tables and conditions that narrow down a partner's rows: those on the way to a filter.
func (q *query) selectors(partner, source *sql.Source) (tables []*sql.Source, conditions []*sql.Node) {
	seen := map[*sql.Source]bool{partner: true}
	var visit func(table *sql.Source) (selects bool)
	visit = func(table *sql.Source) (selects bool) {
		filters := q.filtersOn(table)
		selects = filters != nil || table.Block != nil
		for _, c := range q.conditionsOn(table) {
			link := q.equates(c.Node, table)
			if link == nil || !q.repeatable(c.Node) {
				continue
			}
			next := q.soleSource(link.other)
			if next == nil || seen[next] || !q.canBeAsked(next, source) {
				continue
			}
			seen[next] = true
			if visit(next) {
				selects, conditions = true, append(conditions, c.Node)
			}
		}
		if selects || table == partner {
			tables, conditions = append(tables, table), append(conditions, filters...)
		}
		return selects
	}
	visit(partner)
	return tables, conditions
}

// seenFrom writes a table for the FROM of a subquery in b. A CTE that comes later is written out; if that is not enough,
// it returns "".
func (q *query) seenFrom(table *sql.Source, b *sql.Block) string {
	isVisible := func(cte *sql.Block) bool { return b.Within(cte.Parent) && cte.CTE.To <= spanOf(b).From }
	var seesInputs func(inner *sql.Block) bool
	seesInputs = func(inner *sql.Block) bool {
		return !hasWith(inner) && !slices.ContainsFunc(inner.Inputs(), func(input *sql.Block) bool {
			return input.CTE != nil && !isVisible(input) || input.CTE == nil && !seesInputs(input)
		})
	}
	switch cte := table.Block; {
	case cte == nil || cte.CTE != nil && isVisible(cte):
		return q.in(table.Node)
	case !seesInputs(cte):
		return ""
	case cte.CTE == nil:
		return q.in(table.Node)
	case cte.CTE.Names() != nil || renamesColumns(table):
		return ""
	}
	return "(" + q.in(table.Block.Query) + ") " + qualifier(table)
}
