package advisor

// The plans may know one table under several names, each with a number of its own. Only the report can tell.

import (
	"maps"
	"slices"
)

// merged returns a copy of the evidence in which all that is known of a table is under its Home.
func (e *Evidence) merged(tables []Table) *Evidence {
	home := func(table int) int {
		if table == none {
			return none
		}
		return tables[table].Home
	}
	merged := *e
	merged.tables, merged.traces, merged.known = nil, nil, map[string]*trace{}
	for i, own := range e.tables {
		merged.facts(home(i)).absorb(own)
	}
	for i, table := range tables { // a write to an ambiguous name may have been to any of them
		for _, rival := range table.Rivals {
			merged.facts(rival).written = merged.facts(rival).written || merged.facts(i).written
		}
	}
	for _, t := range e.traces {
		renumbered := *t
		renumbered.steps = slices.Clone(t.steps)
		for i := range renumbered.steps {
			s := &renumbered.steps[i]
			s.table = home(s.table)
			if s.kind == joinStep {
				a, b := home(s.ends[0]), home(s.ends[1])
				s.ends = [2]int{min(a, b), max(a, b)}
			}
		}
		merged.keep(&renumbered)
	}
	return &merged
}

func (f *facts) absorb(other *facts) {
	maps.Copy(f.columns, other.columns)
	for _, s := range other.samples {
		f.note(s)
	}
	for _, column := range other.primary {
		f.primary = appendNew(f.primary, column)
	}
	f.written, f.engines = f.written || other.written, f.engines || other.engines
	f.hasPrimary, f.outer = f.hasPrimary || other.hasPrimary, f.outer || other.outer
	f.seenReplicated, f.looksWhole = f.seenReplicated || other.seenReplicated, f.looksWhole || other.looksWhole
	f.storedSkewed = f.storedSkewed || other.storedSkewed
	f.lookedUpOften, f.refersToLarge = f.lookedUpOften || other.lookedUpOften, f.refersToLarge || other.refersToLarge
}
