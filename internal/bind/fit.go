package bind

// Whether the SQL is the plan's at all. People paste the wrong tab.

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Planners add conditions and keys of their own, and fold others away, so not all need be found.
const leastFound, mostMissing = 0.7, 1

// fit counts the tables, conditions and keys that one side has, and those of them that the other has too.
type fit struct {
	all, found float64
	unnamed    []string // the plan's tables that the SQL does not name
}

func (f *fit) count(found bool) {
	f.all++
	if found {
		f.found++
	}
}

func (f fit) share() float64 { return (f.found + 1) / (f.all + 1) }

func (f fit) holds() bool {
	return f.found >= leastFound*f.all || f.all-f.found <= mostMissing && f.found > 0 && f.unnamed == nil
}

// doubt says what speaks against a fit that does not hold.
func (f fit) doubt() string {
	if len(f.unnamed) > 0 {
		return "the plan reads " + wording.List(f.unnamed) + ", which the SQL does not name"
	}
	return "their conditions and keys differ"
}

func (b *binder) measureFit() (f fit) {
	// Storage may delete whole partitions, and a planner may work out the whole result.
	if !slices.ContainsFunc(b.readers, func(reader *operator) bool { return reader.Reads != nil }) {
		return f
	}
	b.countTables(&f)
	b.countPrinted(&f)
	if !b.plan.Incomplete {
		b.countAsked(&f)
	}
	if b.comparisons < 0 { // the search was given up, so that what is missing proves nothing
		f.all = f.found
	}
	return f
}

// countTables leaves out the tables that may lie behind a view: a name that the SQL has and the plan does not.
func (b *binder) countTables(f *fit) {
	mayHide := len(b.views) > 0 || b.callsTableFunction()
	seen := map[string]bool{}
	for _, reader := range b.readers {
		if reader.Reads == nil || reader.name == "" || reader.Reads.Temporary || seen[reader.name] {
			continue
		}
		seen[reader.name] = true
		named := len(reader.sources) > 0 && !reader.behindView
		if !named {
			f.unnamed = append(f.unnamed, reader.name)
		}
		if named || !mayHide {
			f.count(named)
		}
	}
}

// callsTableFunction reports whether the SQL reads a function of the user's, which a planner may inline.
func (b *binder) callsTableFunction() bool {
	return slices.ContainsFunc(b.ordered, func(in *block) bool {
		return slices.ContainsFunc(in.Sources, func(source *sql.Source) bool {
			call := source.Node.First()
			return source.Node.Kind == sql.TableFunction && call != nil && call.Function() == sql.UnknownFunction
		})
	})
}

var addedByPlanners = addName(nil, "IS NOT NULL")

// countPrinted counts the conditions and keys that the plan has on the SQL's tables.
func (b *binder) countPrinted(f *fit) {
	isNamed := func(column printedColumn) bool {
		return column.reader != nil && len(column.reader.sources) > 0 && !column.reader.behindView
	}
	// The SQL may have what is not found in a part that was not understood, or as a place among a star's columns.
	understood := b.statement.Root.Understood()
	keysKnown := !slices.ContainsFunc(b.terms.all, func(t *term) bool { return t.use == asKey && t.columns == nil })
	type counted struct {
		like   *term
		column string
	}
	seen := map[counted]bool{} // each partition repeats its table's conditions
	for i := range b.operators {
		for _, e := range b.operators[i].expressions {
			if e.use != asCondition && e.use != asKey || slices.Equal(e.words, addedByPlanners) {
				continue
			}
			like := b.markPrinted(e)
			if !slices.ContainsFunc(e.columns, isNamed) || like == nil && (!understood || e.use == asKey && !keysKnown) {
				continue
			}
			key := counted{like, e.columns[0].name}
			if !seen[key] {
				f.count(like != nil)
			}
			seen[key] = true
		}
	}
}

// markPrinted marks the terms that are like e, and returns one. A key may be any column that the SQL compares, since
// joins sort and group by those.
func (b *binder) markPrinted(e expression) (like *term) {
	for _, u := range addAll(nil, 2, e.use, asCondition) {
		for t := range b.candidates(e.printed, u) {
			likeness := likeness(e.printed, t.written)
			if likeness > alike || likeness > 0 && u != e.use {
				t.printed, like = t.printed || u == e.use, cmp.Or(like, t)
			}
		}
	}
	return like
}

// countAsked counts the SQL's conditions, and the keys of its groupings where the plan prints such keys.
func (b *binder) countAsked(f *fit) {
	literals, printsKeys := map[word]bool{}, false
	for i := range b.operators {
		for _, e := range b.operators[i].expressions {
			printsKeys = printsKeys || e.use == asKey && b.operators[i].Kind == plan.Aggregate
			for _, each := range e.words {
				literals[each] = each.literal && len(each.text) > 1
			}
		}
	}
	isPrinted := func(w word) bool { return literals[w] }
	hiding := b.hidingSources()
	isHidden := func(m *meaning) bool {
		return slices.ContainsFunc(m.origins, func(o origin) bool { return hiding[o.source] })
	}
	for _, asked := range b.terms.all {
		isKey := asked.use == asKey && asked.step.kind == groups && !asked.optional && printsKeys
		if asked.use != asCondition && !isKey || len(asked.columns) == 0 {
			continue
		}
		// A view may rename its columns, but the literals that they are compared with stay.
		found := asked.printed || f.unnamed != nil && slices.ContainsFunc(asked.words, isPrinted)
		if found || !slices.ContainsFunc(asked.columns, isHidden) {
			f.count(found)
		}
	}
}

// hidingSources returns the tables whose conditions the plan need not print: storage applies them, or the planner has
// dropped an outer join that nothing needs. That a view hides them is believed only of a statement that was explained.
func (b *binder) hidingSources() map[*sql.Source]bool {
	hiding, read := map[*sql.Source]bool{}, map[*sql.Source]bool{}
	for _, reader := range b.readers {
		hides := storageSkips(reader.Reads)
		if reader.behindView {
			hides = b.statement.Root.Kind == sql.Explain
		}
		for _, source := range reader.sources[:min(len(reader.sources), mostSpans)] {
			hiding[source], read[source] = hiding[source] || hides, true
		}
	}
	for _, in := range b.ordered {
		for _, source := range in.Sources {
			hiding[source] = hiding[source] || source.Nullable && source.Block == nil && !read[source]
		}
	}
	return hiding
}

func storageSkips(reads *plan.Reads) bool {
	return reads != nil && (reads.Partitioned || reads.PartitionOf != "" || reads.PushedDown != "" && reads.Lookup == nil)
}
