package rewrite

// One version of the statement, read and indexed.

import (
	"slices"
	"sort"
	"strings"

	"github.com/planscope/planscope/internal/bind"
	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// subject is what stays the same from one version of the statement to the next.
type subject struct {
	plan     *plan.Plan
	tables   *catalog.Catalog
	known    func(plan.Table) sql.Known
	dearness func(*plan.Operator) float64

	trino, redshift bool // otherwise the SQL is PostgreSQL's

	exhaustive bool   // a test wants every valid rewrite, whatever the plan says of its worth
	waived     string // a test shows that this precondition is needed
}

func newSubject(p *plan.Plan, tables *catalog.Catalog) *subject {
	return &subject{
		plan: p, tables: tables, known: bind.KnownColumns(p, tables),
		trino: p.Engine == plan.Trino, redshift: p.Engine == plan.Redshift,
	}
}

func (s *subject) postgres() bool { return !s.trino && !s.redshift }

// refuses is how every precondition is written: it reports whether a rewrite is ruled out for the given reason. The
// tests waive each reason in turn, and fail unless a statement that must be left alone is then rewritten.
func (s *subject) refuses(reason string, holds bool) bool { return holds && reason != s.waived }

type query struct {
	*subject
	*sql.Resolution
	statement *sql.Statement
	text      string
	places    []place

	parents map[*sql.Node]*sql.Node
	columns []*sql.Node // in the order of the text
	readers map[*sql.Block][]*sql.Source
	work    map[*sql.Block][]*plan.Operator // that stands in each block's own clauses
	shares  map[*plan.Operator]float64      // of the work that is left
	saved   float64                         // of the plan's work, by the steps that led here
	words   map[string]bool                 // in lower case; a new name must be none of them

	found    []*change
	searched bool
}

// read returns nil unless text is one statement whose meaning is known in full.
func (s *subject) read(text string, places []place) *query {
	statements := slices.Collect(sql.Statements(text, s.plan.Engine))
	if len(statements) != 1 || statements[0].Query() == nil || strings.Contains(text, newLine) {
		return nil
	}
	q := &query{
		subject: s, statement: statements[0], text: text, places: places,
		parents: map[*sql.Node]*sql.Node{}, readers: map[*sql.Block][]*sql.Source{}, words: map[string]bool{},
	}
	if !q.indexNodes() {
		return nil
	}
	q.Resolution = q.statement.Resolve(s.known)
	for _, b := range q.Blocks {
		for _, source := range b.Sources {
			q.readers[source.Block] = append(q.readers[source.Block], source)
		}
	}
	for _, t := range q.statement.Tokens {
		if t.Kind == sql.Word || t.Kind == sql.QuotedName {
			q.words[strings.ToLower(strings.Trim(t.In(text), `"`))] = true
		}
	}
	q.placeWork()
	return q
}

// indexNodes reports whether the statement is free of all that no rewrite may pass through.
func (q *query) indexNodes() bool {
	ctes := map[string]bool{}
	for n := range q.statement.Root.Nodes() {
		for _, arg := range n.Args {
			q.parents[arg] = n
		}
		switch {
		case q.refuses("a part is not understood", n.Kind == sql.Opaque || n.Kind == sql.Reshaped),
			q.refuses("a parameter goes by its place", n.Kind == sql.Parameter && (n.Name == "?" || n.Name == "%s")),
			q.refuses("a join goes by all the names", n.Kind == sql.Join && strings.HasPrefix(n.Name, "natural")),
			q.refuses("a clause has rules of its own", n.Kind == sql.Phrase && oneOf(n.Name, "(+) connect for tablesample")),
			q.refuses("a CTE writes", n.Kind == sql.CTE && n.Child(sql.Query).Child(sql.Select) == nil && writes(n)),
			q.refuses("two CTEs have one name", n.Kind == sql.CTE && ctes[n.Name]):
			return false
		case n.Kind == sql.CTE:
			ctes[n.Name] = true
		case n.Kind == sql.Column:
			q.columns = append(q.columns, n)
		}
	}
	return true
}

func writes(cte *sql.Node) bool {
	return slices.ContainsFunc(cte.Child(sql.Query).Arguments(), func(n *sql.Node) bool { return n.Child(sql.Target) != nil })
}

// changes lists the rewrites that are worth making, the best first.
func (q *query) changes() []*change {
	if q.searched {
		return q.found
	}
	q.searched = true
	for _, b := range q.busyBlocks() {
		q.search(b, func(string) bool { return true })
	}
	for _, b := range q.busyBlocks() {
		q.found = append(q.found, q.mergedChanges(b)...)
	}
	sort.SliceStable(q.found, func(i, j int) bool { return q.found[i].Gain > q.found[j].Gain })
	return q.found
}

func (q *query) search(b *sql.Block, wanted func(kind string) bool) {
	for _, kind := range kinds {
		before := len(q.found)
		if wanted(kind.name) {
			kind.find(q, b)
		}
		for _, c := range q.found[before:] {
			c.Kind = kind.name
		}
	}
}

// ownText cuts the plan's statement out of its SQL. EXPLAIN and a client's prompts are left out, and comments are kept.
func ownText(p *plan.Plan) (string, []place) {
	var edits []edit
	for s := range sql.Statements(p.SQL, p.Engine) {
		if s.Root.Span != p.Statement {
			continue
		}
		own, kept := s.Explained().Span, slices.Clone(s.Comments)
		for _, t := range s.Tokens {
			if own.Holds(t.Span) {
				kept = append(kept, t.Span)
			}
		}
		sort.SliceStable(kept, func(i, j int) bool { return kept[i].From < kept[j].From })
		done := 0
		for _, span := range kept {
			gap := sql.Span{From: done, To: span.From}
			switch {
			case span.From >= own.To:
				continue
			case done == 0:
				edits = append(edits, edit{Span: gap})
			case strings.TrimSpace(gap.In(p.SQL)) != "":
				edits = append(edits, edit{Span: gap, text: "\n"})
			}
			done = span.To
		}
		edits = append(edits, edit{Span: sql.Span{From: done, To: len(p.SQL)}})
	}
	text, places, _ := edited(p.SQL, placesOf(p), edits)
	return text, places
}

func oneOf(word, words string) bool {
	return word != "" && strings.Contains(" "+words+" ", " "+word+" ")
}
