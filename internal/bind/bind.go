// Package bind ties a plan's operators to the parts of the user's SQL that they carry out.
//
// A planner inlines, reorders and rewrites what it is given, so nothing is looked for by its text or its place in the
// tree. Expressions on both sides are reduced to their gist: the columns of tables that they depend on, and their
// literals and functions. Scans are matched first, by table and alias, and where a table is read several times, by
// what is done with its columns. Then each other operator goes to the clause that is most like it, among the blocks
// that read all of its tables. An operator that only serves another, as a sort serves a merge join, goes with that one.
//
// A wrong mark is worse than none. Equals are all marked, as unsure, and what matches nothing is left unplaced.
package bind

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	// Each block has a set of the blocks that read it, so memory grows with the square of their number.
	mostBlocks = 10_000
	// A statement that reads one table thousands of times has that many candidates for each scan. After this many
	// comparisons for each operator, on average, the rest stay unsure.
	comparisonsPerOperator, leastComparisons = 500, 200_000
)

type binder struct {
	*sql.Resolution
	plan      *plan.Plan
	lineage   *plan.Lineage
	statement *sql.Statement
	before    []*sql.Statement // those that were run before it

	blocks  map[*sql.Block]*block
	ordered []*block // as in Resolution.Blocks
	terms   termIndex
	gists   gists

	operators []operator // by index
	readers   []*operator
	aliases   map[string]*operator // the readers, by what the plan's columns call them
	equals    map[printedColumn][]equalColumn
	views     []*sql.Source

	fit         fit
	comparisons int // that are left
}

// Plan reads the plan's SQL, if it has any, and places its operators there. It also gives each table the schema that
// the SQL or the catalog names. The catalog may be nil.
func Plan(p *plan.Plan, tables *catalog.Catalog) {
	var b *binder
	pasted := p.SQL
	for _, text := range []string{p.AddedSQL, pasted} {
		if text == "" || b != nil {
			continue
		}
		p.SQL = text
		var refusal string
		b, refusal = bestFit(p, tables)
		if refusal != "" {
			p.Notify(p.Line, refusal)
			p.SQLRefusal = cmp.Or(p.SQLRefusal, refusal)
		}
	}
	if b != nil {
		p.Label, p.Statement = b.statement.Label(), b.statement.Root.Span
		b.placeOperators()
		b.writeBindings()
		b.nameTables()
	}
	nameTablesFrom(p, tables)
}

// bestFit finds the statement in the plan's SQL that the plan is of, or says why there is none.
func bestFit(p *plan.Plan, tables *catalog.Catalog) (best *binder, refusal string) {
	statements := slices.Collect(sql.Statements(p.SQL, p.Engine))
	own := sql.Own(statements)
	switch {
	case own == nil && p.SQL == p.AddedSQL:
		return nil, "The SQL that was added holds no query."
	case own == nil:
		return nil, ""
	case own.Err != nil:
		p.SQL = ""
		return nil, wording.Capitalize(own.Err.Error()) + ", so the plan is shown without it."
	}
	known := KnownColumns(p, tables)
	for _, s := range rivals(statements, own) {
		b := &binder{plan: p, statement: s, before: statements[:slices.Index(statements, s)], Resolution: s.Resolve(known)}
		if len(b.Blocks) > mostBlocks {
			return nil, "The statement has over 10,000 SELECTs, so the plan's work is not placed in it."
		}
		b.match()
		if best == nil || b.fit.share() > best.fit.share() {
			best = b
		}
	}
	if best != nil && !best.fit.holds() {
		return nil, "The SQL does not seem to be this plan's, so none of it is marked: " + best.fit.doubt() + "."
	}
	return best, ""
}

// rivals lists the queries that the plan may be of, the likeliest first. A file often holds several.
func rivals(statements []*sql.Statement, own *sql.Statement) (list []*sql.Statement) {
	const most = 10
	for _, s := range slices.Backward(statements) {
		if len(list) < most && s.Query() != nil && s.Root.Is(sql.Explain) == own.Root.Is(sql.Explain) {
			list = append(list, s)
		}
	}
	return list
}

// match ties the plan's scans to the statement's tables, and finds how well the two fit.
func (b *binder) match() {
	b.lineage = plan.NewLineage(b.plan)
	b.comparisons = leastComparisons + comparisonsPerOperator*len(b.plan.Operators)
	b.indexBlocks()
	b.describeOperators()
	b.matchReaders()
	b.fit = b.measureFit()
}
