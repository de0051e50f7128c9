package listing

// The names that the statement's author made up. A plan prints few of them, and Trino's none.

import (
	"slices"
	"sort"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

type name struct {
	text  string
	isCTE bool
	at    int          // where it is defined
	means plan.Excerpt // the CTE, subquery or table that it stands for
}

// Found is a CTE or an alias that a search has found.
type Found struct {
	Name      string
	Kind      string // "CTE" or "alias"
	Row, Line int
	Operators []*plan.Operator // that carry out what it stands for, the hottest first
}

// Find lists the aliases that are the word, and the CTEs that have it in their names. Whole names come first.
func (l *Listing) Find(word string) []Found {
	const most = 200
	if l.names == nil {
		l.names = namesOf(l.plan)
	}
	word = strings.ToLower(word)
	var whole, partial []name
	for _, n := range l.names {
		if strings.EqualFold(n.text, word) {
			whole = append(whole, n)
		} else if n.isCTE && strings.Contains(strings.ToLower(n.text), word) {
			partial = append(partial, n)
		}
	}
	names := slices.Concat(whole, partial)
	found := make([]Found, min(len(names), most))
	for i := range found {
		n, at := names[i], l.rowAt(names[i].at)
		found[i] = Found{Name: n.text, Kind: "alias", Row: at, Line: l.rows[at-1].line, Operators: l.within(n.means)}
		if n.isCTE {
			found[i].Kind = "CTE"
		}
	}
	return found
}

func (l *Listing) within(span plan.Excerpt) []*plan.Operator {
	from := func(offset int) int {
		return sort.Search(len(l.placed), func(i int) bool { return l.placed[i].Spans[0].From >= offset })
	}
	return hottestFirst(l.placed[from(span.From):from(span.To)])
}

// namesOf reads the statement that the plan is bound to.
func namesOf(p *plan.Plan) []name {
	names := []name{}
	if !p.Bound() {
		return names
	}
	for s := range sql.Statements(p.SQL, p.Engine) {
		if !s.Root.Holds(p.Parts[0].Span) {
			continue
		}
		for _, block := range s.Resolve(nil).Blocks {
			if block.CTE != nil {
				names = append(names, name{block.Name, true, block.CTE.From, block.CTE.Span})
			}
			for _, source := range block.Sources {
				alias, means := source.Node.Child(sql.Alias), source.Node.Span
				if source.Block != nil && source.Block.CTE != nil {
					means = source.Block.CTE.Span
				}
				if alias != nil {
					names = append(names, name{source.Alias, false, alias.From, means})
				}
			}
		}
	}
	sort.SliceStable(names, func(i, j int) bool { return names[i].at < names[j].at })
	return names
}
