package workload

// Which names are one table. A plan may leave out the schema, or name a partition, and what settles that may come in
// a later plan or in the DDL. So plans are counted under each name as they have it, and the names are put together
// for each report.

import (
	"slices"
	"sort"
	"strings"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/plan"
)

// namedTable is one table, with all the names that stand for it. Its own name is never redacted.
type namedTable struct {
	name    plan.Table
	ids     []int          // of those names, in the tally
	parts   map[int]bool   // the ids that are of its partitions
	known   *catalog.Table // nil if the DDL does not have it
	rivals  []plan.Table   // the tables that it may be, if its name leaves that open
	guessed bool           // a name with no schema was taken for it, because it is the only one that has that name
}

type naming struct {
	catalog     *catalog.Catalog
	unqualified map[plan.Table]bool // as the collector has it
	tables      []*namedTable
	byName      map[plan.Table]*namedTable
	fuller      map[plan.Table][]*namedTable // the tables whose names end so, and say more
	unclear     []*catalog.Table             // those whose DDL names no schema, while the plans have them in several
}

// nameTables takes the names in the order of their ids.
func nameTables(names []plan.Table, unqualified map[plan.Table]bool, tables *catalog.Catalog) *naming {
	n := &naming{
		catalog: tables, unqualified: unqualified,
		byName: map[plan.Table]*namedTable{}, fuller: map[plan.Table][]*namedTable{},
	}
	// The fullest names come first, since they are what the others can stand for. Next come those that the SQL made
	// ambiguous, which shows that the same name is ambiguous elsewhere too.
	rank := func(name plan.Table) int {
		if name.Ambiguous {
			return 1
		}
		return 2 * (len(name.Parts()) - 1)
	}
	whole, isPart, ids := make([]plan.Table, len(names)), make([]bool, len(names)), make([]int, len(names))
	for id, name := range names {
		ids[id] = id
		whole[id], isPart[id] = n.wholeOf(name)
	}
	sort.SliceStable(ids, func(i, j int) bool { return rank(whole[ids[i]]) > rank(whole[ids[j]]) })
	for _, id := range ids {
		table := n.tableOf(whole[id])
		table.ids, table.parts[id] = append(table.ids, id), isPart[id]
	}
	n.describe()
	return n
}

// lookup passes over a view, since a plan shows only the tables behind one.
func (n *naming) lookup(name plan.Table) (*catalog.Table, catalog.Match) {
	known, match := n.catalog.Lookup(name)
	if name.Ambiguous || known != nil && known.Kind.Value == catalog.View {
		return nil, catalog.Missing
	}
	return known, match
}

// wholeOf gives the name of the table that a partition is part of.
func (n *naming) wholeOf(name plan.Table) (whole plan.Table, isPart bool) {
	known, _ := n.lookup(name)
	if known == nil || known.Name.Name == name.Name {
		return name, false
	}
	if known.Name.Schema != "" {
		return known.Name, true
	}
	name.Name = known.Name.Name
	return name, true
}

// tableOf finds the table that a name stands for, and adds it if it is new.
func (n *naming) tableOf(name plan.Table) *namedTable {
	if table := n.byName[name]; table != nil {
		return table
	}
	plain, unsure := name, name
	plain.Ambiguous, unsure.Ambiguous = false, true
	candidates, declared := n.candidates(plain)
	var table *namedTable
	switch {
	case name.Ambiguous || len(candidates) > 1:
		table = n.add(unsure)
		table.rivals = candidates
	case len(candidates) == 0:
		table = n.add(name)
	case declared || name.Schema != "" || n.unqualified[candidates[0]] || candidates[0].Schema == temporarySchema:
		table = n.add(candidates[0])
	case n.unqualified[name] && candidates[0].Schema != "public": // SQL that says items seldom means archive.items
		table = n.add(name)
		table.rivals = candidates
	default:
		table = n.add(candidates[0])
		table.guessed = true
	}
	n.byName[plain] = table
	return table
}

// candidates lists the tables of the plans and of the DDL whose names end as this one, and say more.
func (n *naming) candidates(name plan.Table) (names []plan.Table, declared bool) {
	var defined []plan.Table
	switch known, match := n.lookup(name); {
	case match == catalog.Ambiguous:
		defined = n.catalog.Namesakes(name)
	case known != nil && len(known.Name.Parts()) > len(name.Parts()):
		defined = []plan.Table{known.Name}
	}
	seen := map[plan.Table]bool{}
	for _, table := range n.fuller[name] {
		names, seen[table.name] = append(names, table.name), true
		if known, _ := n.lookup(table.name); known != nil && known.Name.Schema != "" {
			seen[known.Name] = true
		}
	}
	for _, other := range defined {
		if !seen[other] {
			names = append(names, other)
		}
	}
	return names, defined != nil
}

// add returns the table that has exactly this name.
func (n *naming) add(name plan.Table) *namedTable {
	if table := n.byName[name]; table != nil {
		return table
	}
	table := &namedTable{name: name, parts: map[int]bool{}}
	n.byName[name], n.tables = table, append(n.tables, table)
	for parts := name.Parts(); len(parts) > 1 && !name.Ambiguous; {
		parts = parts[1:]
		ending := plan.TableOf(parts...)
		n.fuller[ending] = append(n.fuller[ending], table)
	}
	return table
}

// describe gives each table its DDL. If that names no schema and fits several, it is for the one in public, or none.
func (n *naming) describe() {
	sharing := map[*catalog.Table]int{}
	for _, table := range n.tables {
		table.known, _ = n.lookup(table.name)
		sharing[table.known]++
	}
	for _, table := range n.tables {
		known := table.known
		if known == nil || known.Name.Schema != "" || sharing[known] == 1 || table.name.Schema == "public" {
			continue
		}
		table.known = nil
		if sharing[known] > 0 && n.byName[plan.TableOf("public", known.Name.Name)] == nil {
			n.unclear, sharing[known] = append(n.unclear, known), 0
		}
	}
}

// find gives the tables that a name which the user has typed may stand for.
func (n *naming) find(name plan.Table) []*namedTable {
	name.Name, _, _ = plan.PartitionParent(name.Name)
	name, _ = n.wholeOf(name)
	if table := n.byName[name]; table != nil {
		return []*namedTable{table}
	}
	if tables := n.fuller[name]; tables != nil {
		return tables
	}
	// The plans may say less than the user does.
	for parts := name.Parts(); len(parts) > 1; {
		parts = parts[1:]
		shorter := plan.TableOf(parts...)
		if table := n.byName[shorter]; table != nil && table.name == shorter {
			return []*namedTable{table}
		}
	}
	return nil
}

// id is the number that the table goes by in a report.
func (t *namedTable) id() int { return slices.Min(t.ids) }

func dotted(name plan.Table) string { return strings.Join(name.Parts(), ".") }
