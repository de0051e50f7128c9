package rewrite

// A rewrite while it is being made.

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

type change struct {
	*query
	Step
	edits   []edit
	assumes []plan.Assumption
	// The plan no longer describes the operators that a step relieves, so most steps leave none of their work to the next.
	leaves float64

	names     map[string]bool // that it has brought in
	aliased   map[*sql.Node]bool
	dropped   map[*sql.Node]bool // conditions
	added     []addition
	caveat    string // a sentence on what differs, although the rows do not
	unchecked bool   // it assumes something that no query can check
}

// saving is what the plan says that a rewrite is worth. Where the plan's rows do not settle what remains, a rewrite gives
// a rough figure. That only chooses among the rewrites, so a poor one cannot change a result.
type saving struct {
	operators []*plan.Operator
	remains   float64 // the part of their work that would still be done
	costs     float64 // the share of the plan's work that the rewrite adds
}

// begin returns nil if the saving is too small, so that no SQL is written for it.
func (q *query) begin(s saving) *change {
	gain := q.share(s.operators)*(1-s.remains) - s.costs
	if !(gain >= q.least()) && !q.exhaustive {
		return nil
	}
	relieved := slices.Clone(s.operators)
	sort.SliceStable(relieved, func(i, j int) bool { return relieved[i].Share.Value > relieved[j].Share.Value })
	return &change{
		query: q, Step: Step{Relieves: relieved, Gain: gain},
		names: map[string]bool{}, aliased: map[*sql.Node]bool{}, dropped: map[*sql.Node]bool{},
	}
}

// aside starts edits that are not made to the statement, but to a copy of some part of it.
func (q *query) aside() *change {
	return &change{query: q, dropped: map[*sql.Node]bool{}, aliased: map[*sql.Node]bool{}}
}

// offer ends a change.
func (c *change) offer(fault, why string) {
	if c.refuses("an assumption cannot be checked", c.unchecked) {
		return
	}
	c.editConditions()
	c.Fault, c.Why = fault, strings.TrimSpace(why+" "+c.caveat)
	c.found = append(c.found, c)
}

// apply returns the statement after the change, without the CTEs that it has left unread.
func (c *change) apply() *query {
	wasRead := map[string]bool{}
	for _, b := range c.Blocks {
		wasRead[b.Name] = wasRead[b.Name] || b.CTE != nil && c.readers[b] != nil
	}
	next := c.edited()
	for next != nil {
		isOrphan := func(b *sql.Block) bool { return b.CTE != nil && next.readers[b] == nil && wasRead[b.Name] }
		orphan := slices.IndexFunc(next.Blocks, isOrphan)
		if orphan < 0 {
			const mostSaved = 0.8 // what is left after that is seldom where the plan says
			next.saved = min(c.saved+c.Gain, mostSaved)
			break
		}
		next = next.without(next.Blocks[orphan].CTE)
	}
	return next
}

func (c *change) edited() *query {
	text, places, ok := edited(c.text, c.places, c.edits)
	if !ok {
		return nil
	}
	for i, p := range places {
		if slices.Contains(c.Relieves, p.Operator) {
			places[i].share *= c.leaves
		}
	}
	return c.read(text, places)
}

func (q *query) without(cte *sql.Node) *query {
	c := &change{query: q}
	if with := q.parents[cte]; len(with.Args) > 1 {
		c.removeItems(with.Args, func(other *sql.Node) bool { return other == cte })
	} else {
		c.replace(sql.Span{From: with.From, To: q.statement.Tokens[q.tokenAt(with.To)].From}, "")
	}
	return c.edited()
}

// name makes up a name that nothing in the statement has, so that it can neither hide another nor be mistaken for one.
func (c *change) name(wish string) string {
	const longest = 50 // PostgreSQL cuts names at 63 bytes
	if wish = strings.ToLower(wish); len(wish) > longest || sqltext.Quote(wish) != wish {
		wish = "value"
	}
	name := wish
	for i := 2; c.words[name] || c.names[name]; i++ {
		name = wish + "_" + strconv.Itoa(i)
	}
	c.names[name] = true
	return name
}

// replaceValue replaces an expression, and keeps the name of an output column that went by it.
func (c *change) replaceValue(n *sql.Node, text string) {
	span := n.Span
	if n.Kind == sql.Query {
		span = c.ownBrackets(n)
	}
	c.replace(span, text)
	output := c.parents[n]
	for output.Is(sql.Cast) || output.Is(sql.Else) || output.Is(sql.Case) {
		output = c.parents[output]
	}
	if !output.Is(sql.Output) || output.Name != "" || c.aliased[output] {
		return
	}
	c.aliased[output] = true
	if name := c.implicitName(output); !strings.HasSuffix(text, "."+name) || n != output.First() {
		c.insert(output.To, " AS "+name)
	}
}

// ownBrackets is the span of a subquery with the one pair of brackets that it needs.
func (q *query) ownBrackets(subquery *sql.Node) sql.Span {
	tokens := q.statement.Tokens
	return sql.Span{From: tokens[q.tokenAt(subquery.From)-1].From, To: tokens[q.tokenAt(subquery.To)].To}
}

// implicitName gives, as SQL, what the engine calls an output column that has no alias.
func (q *query) implicitName(output *sql.Node) string {
	value := output.First()
	if q.trino && value.Kind != sql.Column && value.Kind != sql.Field {
		return "_col" + strconv.Itoa(slices.Index(outputsOf(q.parents[output]), output))
	}
	if value.Kind == sql.Column { // Trino keeps the case in which it was written
		return q.statement.Tokens[q.tokenAt(value.To)-1].In(q.text)
	}
	fallback := "?column?"
	if value.Kind == sql.Case {
		fallback = "case"
	}
	return sqltext.Quote(cmp.Or(q.nameOf(value), fallback))
}

// nameOf gives the name that PostgreSQL takes from an expression, or "".
func (q *query) nameOf(value *sql.Node) string {
	switch value.Kind {
	case sql.Column, sql.Field, sql.Call:
		return value.Name
	case sql.Cast, sql.Over, sql.Filtered, sql.Ordered, sql.Subscript:
		return q.nameOf(value.First())
	case sql.Exists:
		return "exists"
	case sql.Case:
		if otherwise := value.Child(sql.Else); otherwise != nil {
			return q.nameOf(otherwise.First())
		}
	case sql.Query:
		if results := q.Subqueries[value].Results; results != nil {
			return results[0].Name
		}
	}
	return ""
}
