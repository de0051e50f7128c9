package compare

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// catalog numbers the tables of both plans, from 1, in the order in which they are met.
type catalog struct {
	ids    map[plan.Table]int // as each plan has it
	tables []plan.Table       // by id, with the parts of the name that both plans show
	copies map[int]int        // a table that only the first plan reads, to the one in its place

	// In these, a table and a copy that resembles it count as one.
	sharesTable, eachHasOwnTable bool
}

func newCatalog(before, after *plan.Plan) *catalog {
	k := &catalog{ids: map[plan.Table]int{}, tables: []plan.Table{{}}, copies: map[int]int{}}
	shownBefore, shownAfter := partsShown(before), partsShown(after)
	known, named := map[plan.Table]int{}, map[string]int{}
	for _, scan := range slices.Concat(scans(before), scans(after)) {
		// VERBOSE adds schemas, and does not make them other tables.
		table := scan.Reads.Table
		parts := table.Parts()
		if shown := min(shownBefore[table.Name], shownAfter[table.Name]); shown > 0 {
			parts = parts[max(len(parts)-shown, 0):]
		}
		common := plan.TableOf(parts...)
		if known[common] == 0 {
			known[common] = len(k.tables)
			k.tables = append(k.tables, common)
			named[common.Name]++
		}
		k.ids[table] = known[common]
	}
	for id, table := range k.tables {
		k.tables[id].Namesake = named[table.Name] > 1
	}
	k.findCopies(before, after)
	return k
}

func scans(p *plan.Plan) (list []*plan.Operator) {
	for _, op := range p.Operators {
		if op.Reads != nil && op.Reads.Table.Name != "" {
			list = append(list, op)
		}
	}
	return list
}

// partsShown gives, for each table's name, how many parts of it the plan prints.
func partsShown(p *plan.Plan) map[string]int {
	shown := map[string]int{}
	for _, scan := range scans(p) {
		table := scan.Reads.Table
		shown[table.Name] = max(shown[table.Name], len(table.Parts()))
	}
	return shown
}

// own is the id of the table that op scans, or 0.
func (k *catalog) own(op *plan.Operator) int {
	if op == nil || op.Reads == nil {
		return 0
	}
	return k.ids[op.Reads.Table]
}

// role is own, with a table and its copy counted as one.
func (k *catalog) role(op *plan.Operator) int {
	id := k.own(op)
	if copied, ok := k.copies[id]; ok {
		return copied
	}
	return id
}

// trait is something by which a table can be known under another name.
type trait struct{ kind, value string }

// traits lists a plan's tables, and gives each one's aliases, columns and filters.
func (k *catalog) traits(p *plan.Plan) (order []int, byTable map[int]map[trait]bool) {
	byTable = map[int]map[trait]bool{}
	for _, scan := range scans(p) {
		id := k.own(scan)
		if byTable[id] == nil {
			order = append(order, id)
			byTable[id] = map[trait]bool{}
		}
		byTable[id][trait{"name", scan.Reads.Table.Name}] = true
		if scan.Alias != "" {
			byTable[id][trait{"name", scan.Alias}] = true
		}
		if scan.Where != nil {
			byTable[id][trait{"filter", scan.Where.Fingerprint()}] = true
		}
		for _, column := range scan.Reads.Columns {
			byTable[id][trait{"column", column.Name}] = true
		}
	}
	for _, op := range p.Operators {
		for e := range op.Expressions() {
			for node := range e.Nodes() {
				if id := k.own(node.Scan); id != 0 {
					byTable[id][trait{"column", node.Name}] = true
				}
			}
		}
	}
	return order, byTable
}

// findCopies pairs the tables that only one plan has, where each is the other's best likeness.
func (k *catalog) findCopies(before, after *plan.Plan) {
	const most = 50 // each is tried against each
	gone, was := k.traits(before)
	come, is := k.traits(after)
	gone = slices.DeleteFunc(gone, func(id int) bool { return is[id] != nil })
	come = slices.DeleteFunc(come, func(id int) bool { return was[id] != nil })
	k.sharesTable = len(gone) < len(was) || len(was)+len(is) == 0
	if cutOff(before) || cutOff(after) {
		return // a table that seems gone may be in the part that is missing
	}
	gone, come = gone[:min(len(gone), most)], come[:min(len(come), most)]
	for _, id := range gone {
		copied := likeliest(was[id], come, is)
		if copied != 0 && likeliest(is[copied], gone, was) == id {
			k.copies[id], k.sharesTable = copied, true
		}
	}
	k.eachHasOwnTable = slices.ContainsFunc(gone, func(id int) bool { return likeliest(was[id], come, is) == 0 }) &&
		slices.ContainsFunc(come, func(id int) bool { return likeliest(is[id], gone, was) == 0 })
	// Where nothing else is left over, the one table must have taken the other's place.
	for id, copied := range k.copies {
		gone = slices.DeleteFunc(gone, func(other int) bool { return other == id })
		come = slices.DeleteFunc(come, func(other int) bool { return other == copied })
	}
	if len(gone) == 1 && len(come) == 1 {
		k.copies[gone[0]] = come[0]
	}
}

// likeliest returns the candidate that shares the most traits, or 0 if none shares enough to be a copy.
// One column in common is not enough among many: tables that join to the same one have its key.
func likeliest(traits map[trait]bool, candidates []int, theirs map[int]map[trait]bool) (best int) {
	most := 0
	for _, candidate := range candidates {
		shared := 0
		for t := range traits {
			if theirs[candidate][t] {
				shared++
			}
		}
		fewest := min(len(traits), len(theirs[candidate])) - 1 // less the name, which a copy cannot share
		if shared > most && 2*shared > fewest {
			best, most = candidate, shared
		}
	}
	return best
}
