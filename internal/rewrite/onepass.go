package rewrite

// Reading a table once for several blocks: the branches of a UNION ALL, or summaries that are joined by their keys.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

// canShare reports whether a block only filters and perhaps groups its rows, so that another can read them for it.
func (q *query) canShare(b *sql.Block) bool {
	if !q.isPlain(b) || b.Sources == nil || b.Outer != nil || stars(b) != nil || hasWith(b) || b.Subqueries != nil {
		return false
	}
	doesMore := picksRows(b) || hasGroupingSets(b) || !allSimple(q.aggregatesOf(b))
	return !q.refuses("a block does more than filter and group", doesMore) &&
		!q.refuses("a block's rows may differ from another's", !canBeReread(b))
}

// keysOf lists what a block groups by, which for SELECT DISTINCT is all that it selects. Constants are left out.
func (q *query) keysOf(b *sql.Block) (keys []*sql.Node) {
	if keys = q.groupKeys(b); !b.Grouped {
		for _, result := range b.Results {
			keys = append(keys, result.Value)
		}
	}
	return slices.DeleteFunc(keys, q.isConstant)
}

// overSummary writes an expression of a block's groups from the columns of a shared summary.
func (p *pass) overSummary(s *summary, b *sql.Block, n *sql.Node) string {
	keys := p.keysOf(b)
	return p.print(n, func(inner *sql.Node) string {
		switch {
		case p.among(inner, keys):
			return s.key(p.writer(b)(inner), p.wishFor("key", inner))
		case isAggregate(p.query, inner):
			a := p.aggregate(inner)
			return s.column(a.only(p.writer(b), p.own[b]), p.wishFor(a.function, a.value))
		}
		return ""
	})
}

// present writes the condition that a row of the summary is one of a block's groups.
func (p *pass) present(s *summary, b *sql.Block) (conditions []string) {
	if b.Node.Child(sql.GroupBy) != nil || !b.Grouped {
		conditions = append(conditions, s.column(p.rows(b), "found")+" > 0")
	}
	if having := b.Node.Child(sql.Having).First(); having != nil {
		conditions = append(conditions, term(having, p.overSummary(s, b, having)))
	}
	return conditions
}

func unionInOnePass(q *query, b *sql.Block) {
	if b.Node.Kind != sql.SetOperation || b.Node.Name != "union all" {
		return
	}
	branches := slices.DeleteFunc(slices.Clone(b.Branches), func(branch *sql.Block) bool {
		isSorted := branch.Query != nil && branch.Clause(sql.OrderBy) != nil
		return !q.canShare(branch) || branch.Node.Child(sql.Distinct) != nil || isSorted
	})
	isGrouped := func(branch *sql.Block) string { return strconv.FormatBool(branch.Grouped) }
	for _, group := range q.alike(branches, isGrouped) {
		if len(group) < 2 {
			continue
		}
		worth := q.onePass(group)
		if !group[0].Grouped {
			const forTheCopies = 0.25 // each row is paired with the number of every branch
			worth.remains += forTheCopies
		}
		if c := q.begin(worth); c != nil {
			c.mergeBranches(b, group)
		}
	}
}

// mergeBranches gives each row, or each group, once for every branch that wants it.
func (c *change) mergeBranches(union *sql.Block, group []*sql.Block) {
	p, first := c.passOver(group, filtersOf), group[0]
	alias, number := c.name("branches"), c.name("branch")
	var numbers, wanted []string
	columns := make([][]string, len(first.Results))
	s := c.summary(c.name("totals"))
	sets := c.groupingSets(p, s, group)
	for i, b := range group {
		place := strconv.Itoa(i + 1)
		conditions, write := p.own[b], p.writer(b)
		if b.Grouped {
			conditions, write = append(p.present(s, b), sets[b]...), func(n *sql.Node) string { return p.overSummary(s, b, n) }
		}
		numbers = append(numbers, "SELECT "+place+" AS "+number)
		wanted = append(wanted, strings.Join(append([]string{number + " = " + place}, conditions...), " AND "))
		for column, result := range b.Results {
			columns[column] = append(columns[column], write(result.Value))
		}
	}
	var outputs []string
	for column, values := range columns {
		output := outputsOf(first.Node)[column]
		name := c.implicitName(output)
		if output.Name != "" {
			name = c.statement.Tokens[c.tokenAt(output.To)-1].In(c.text)
		}
		outputs = append(outputs, byBranch(number, values)+" AS "+name)
	}
	each := joining("", "("+strings.Join(numbers, " UNION ALL ")+") "+alias, nil)
	choice := "(" + strings.Join(wanted, newLine+"    OR ") + ")"
	from := newLine + c.in(first.Node.Child(sql.From)) + each + where(append(p.shared, choice))
	if first.Grouped {
		from = newLine + "FROM " + s.named(p.from()) + each + where([]string{choice})
	}
	c.replace(first.Node.Span, selecting(outputs)+from)
	c.removeItems(union.Node.Args, func(n *sql.Node) bool {
		return slices.ContainsFunc(group[1:], func(b *sql.Block) bool { return b.Node == n || b.Query == n })
	})
	table := called(first.Sources[0])
	c.offer(table+" is read once for each of "+strconv.Itoa(len(group))+" branches",
		"Read "+table+" once for all those branches.")
}

func byBranch(number string, values []string) string {
	if !slices.ContainsFunc(values, func(value string) bool { return value != values[0] }) {
		return values[0]
	}
	arms := make([]string, len(values))
	for i, value := range values {
		arms[i] = "WHEN " + strconv.Itoa(i+1) + " THEN " + value
	}
	return "CASE " + number + " " + strings.Join(arms, " ") + " END"
}

// groupingSets makes the summary group as each branch does, and gives the conditions that pick a branch's set.
func (c *change) groupingSets(p *pass, s *summary, group []*sql.Block) map[*sql.Block][]string {
	own, conditions := map[*sql.Block][]string{}, map[*sql.Block][]string{}
	var sets []string
	for _, b := range group {
		if !b.Grouped {
			return nil
		}
		for _, key := range c.keysOf(b) {
			own[b] = append(own[b], p.writer(b)(key))
			s.key(p.writer(b)(key), c.wishFor("key", key))
		}
	}
	all := s.keys
	for _, b := range group {
		set := slices.DeleteFunc(slices.Clone(all), func(key string) bool { return !slices.Contains(own[b], key) })
		if text := "(" + strings.Join(set, ", ") + ")"; !slices.Contains(sets, text) {
			sets = append(sets, text)
		}
	}
	if len(sets) == 1 {
		return nil
	}
	for _, b := range group {
		for _, key := range c.keysOf(b) { // Trino takes only columns in a set
			c.unchecked = c.unchecked || key.Kind != sql.Column
		}
		for _, key := range all {
			test := " = 1" // grouping() is 1 for a key that the row's set leaves out
			if slices.Contains(own[b], key) {
				test = " = 0"
			}
			conditions[b] = append(conditions[b], s.column("grouping("+key+")", "left_out")+test)
		}
	}
	// A key that is NULL in the other sets would be NULL in their aggregates too, on Greenplum 6.
	c.unchecked = c.unchecked || c.postgres() && slices.ContainsFunc(group, func(b *sql.Block) bool { return p.own[b] != nil })
	s.sets = sets
	return conditions
}

// summariesInOnePass merges the subqueries of one FROM that group the same table by the same keys.
func summariesInOnePass(q *query, b *sql.Block) {
	if len(b.Sources) < 2 || !q.isPlain(b) {
		return
	}
	var blocks []*sql.Block
	for _, source := range b.Sources {
		inner := source.Block
		if inner == nil || len(q.readers[inner]) != 1 {
			continue
		}
		isSummary := inner.Node.Kind == sql.Select && inner.Grouped != isDistinct(inner)
		if isSummary && q.canShare(inner) && !showsAllOf(source) {
			blocks = append(blocks, inner)
		}
	}
	keys := func(inner *sql.Block) (signature string) {
		for _, key := range q.keysOf(inner) {
			signature += q.signature(key, inner) + ","
		}
		return signature
	}
	for _, group := range q.alike(blocks, keys) {
		first := q.readers[group[0]][0]
		group = slices.DeleteFunc(group, func(inner *sql.Block) bool {
			source := q.readers[inner][0]
			return inner != group[0] && q.refuses("two summaries are not joined key to key", !q.sharesKeys(source, first))
		})
		if len(group) < 2 {
			continue
		}
		if c := q.begin(q.onePass(group)); c != nil {
			c.mergeSummaries(b, group)
		}
	}
}

// partnersOf gives, for each of a summary's keys, what its join equates it with. Where there is nothing, it gives nil.
func (q *query) partnersOf(source *sql.Source) []*sql.Node {
	keys := q.keysOf(source.Block)
	partners := make([]*sql.Node, len(keys))
	for _, n := range q.joinOf(source).Child(sql.On).First().Conjuncts() {
		if link := q.equates(n, source); link != nil {
			if place := q.placeAmong(link.own, keys); place >= 0 && partners[place] == nil {
				partners[place] = link.other
			}
		}
	}
	return partners
}

// placeAmong tells which of a subquery's keys a column of it is, or -1.
func (q *query) placeAmong(column *sql.Node, keys []*sql.Node) int {
	result := q.References[column].Result
	if column.Kind != sql.Column || result == nil || result.Value == nil {
		return -1
	}
	return slices.IndexFunc(keys, func(key *sql.Node) bool { return q.same(key, result.Value) })
}

// sharesKeys reports whether a later summary joins the group with the same keys as the first one's, and by nothing else.
func (q *query) sharesKeys(later, first *sql.Source) bool {
	partners, firsts := q.partnersOf(later), q.partnersOf(first)
	join := q.joinOf(later)
	if len(join.Child(sql.On).First().Conjuncts()) != len(partners) || join == nil && q.parents[later.Node].Kind != sql.From {
		return false
	}
	// An outer join must not drop the first's row for a reason of its own.
	if first.Nullable && (len(q.joinOf(first).Child(sql.On).First().Conjuncts()) != len(firsts) || len(partners) == 0) {
		return false
	}
	for i, partner := range partners {
		if partner == nil {
			return false
		}
		isFirstsKey := !first.Nullable && q.soleSource(partner) == first && q.placeAmong(partner, q.keysOf(first.Block)) == i
		if !isFirstsKey && (firsts[i] == nil || !q.same(partner, firsts[i])) {
			return false
		}
	}
	return len(partners) > 0 || later.Block.Node.Child(sql.Having) == nil && join.Child(sql.On) == nil
}

func (c *change) mergeSummaries(b *sql.Block, group []*sql.Block) {
	p, first := c.passOver(group, filtersOf), c.readers[group[0]][0]
	s := c.summary(qualifier(first))
	var keys []string
	for _, key := range c.keysOf(group[0]) {
		keys = append(keys, s.key(p.writer(group[0])(key), c.wishFor("key", key))+" IS NOT NULL")
	}
	for _, inner := range group {
		source := c.readers[inner][0]
		present := p.present(s, inner)
		if source != first {
			present = append(present, keys...)
			c.removeSource(source)
		}
		if !source.Nullable && present != nil {
			c.require(b.Node, strings.Join(present, " AND "))
		}
		for _, column := range c.columnsOf(source) {
			result := c.References[column].Result
			if result == nil || result.Value == nil {
				return
			}
			isInOwnJoin := within(column, []*sql.Node{c.onOf(source)})
			switch value := enclosed(result.Value, p.overSummary(s, inner, result.Value)); {
			case source != first && isInOwnJoin, c.isRemoved(column):
			case source.Nullable && !isInOwnJoin:
				c.replaceValue(column, when(present, value))
			default:
				c.replaceValue(column, value)
			}
		}
	}
	c.edits = slices.DeleteFunc(c.edits, func(e edit) bool { return e.text != "" && c.isRemoved(&sql.Node{Span: e.Span}) })
	c.wrap(first, s.grouped(p.from()))
	table := called(group[0].Sources[0])
	c.offer(table+" is read and grouped "+strconv.Itoa(len(group))+" times",
		"Read "+table+" once, and work out all those figures in one grouping.")
}

// onOf gives the ON of the join that brings a source in, or an empty node.
func (q *query) onOf(source *sql.Source) *sql.Node {
	if on := q.joinOf(source).Child(sql.On); on != nil {
		return on
	}
	return &sql.Node{}
}

// isRemoved reports whether n stands in text that the change takes out.
func (c *change) isRemoved(n *sql.Node) bool {
	return slices.ContainsFunc(c.edits, func(e edit) bool { return e.text == "" && e.Holds(n.Span) })
}
