package analyzer

// What one plan and the catalog show of each table, for the fixes to be judged by.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/fixes"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// Managed reports whether statements such as ANALYZE and ALTER apply to a scan's table. The scan may be nil.
func (a *Pass) Managed(scan *plan.Operator) bool {
	return fixes.Managed(scan) && a.policy().Objection(a.table(scan.Reads.Table), plan.Analyze, nil) == ""
}

func (a *Pass) policy() fixes.Policy { return fixes.Policy{Profile: a.Profile} }

func (a *Pass) table(name plan.Table) *fixes.Table {
	if a.tables[name] == nil {
		a.tables[name] = &fixes.Table{}
		if !name.Ambiguous {
			known, _ := a.Catalog.Lookup(name)
			a.tables[name].Declare(name, known, slices.Clone)
		}
	}
	return a.tables[name]
}

// describeTables adds what the plan shows to what the catalog says.
func (a *Pass) describeTables() {
	var largest float64
	for _, op := range a.Operators {
		if op.Reads != nil {
			a.describeScan(op)
			largest = max(largest, op.RowsRead().Value)
		}
		a.noteReliance(op)
	}
	for name, t := range a.tables {
		// A hot value is in every table that is joined on it, so a skewed key counts against its namesakes too.
		t.Largest, t.Written, t.Samples = largest, isStaging(name), a.samples
	}
}

func (a *Pass) describeScan(scan *plan.Operator) {
	t := a.table(scan.Reads.Table)
	t.Unmanaged = t.Unmanaged || !fixes.Managed(scan)
	t.Partitioned = t.Partitioned || scan.Reads.Partitioned || scan.Reads.PartitionOf != ""
	if scan.Where == nil && !scan.Reads.Indexed && !scan.Reads.NoStatistics { // or else it may have more rows
		t.Rows = t.Rows.Larger(scan.Output())
	}
	t.HasPrimary = t.HasPrimary || fixes.UsesPrimaryKey(scan)
}

// noteReliance marks the tables that a join reads where they lie, because they are stored by its key.
func (a *Pass) noteReliance(join *plan.Operator) {
	copied := func(input *plan.Operator) bool {
		x := Arrival(input)
		return x != nil && x.Movement == plan.Broadcast
	}
	if join.Kind != plan.Join || len(join.Inputs) < 2 || slices.ContainsFunc(join.Inputs, copied) {
		return
	}
	for i, side := range join.Inputs[:2] {
		scan, other := a.Base(side), a.Base(join.Inputs[1-i])
		otherIsEverywhere := join.Joins.Label == "DS_DIST_ALL_NONE" || other != nil && other.Reads.Replicated
		if scan != nil && scan.Stage == join.Stage && !otherIsEverywhere {
			a.table(scan.Reads.Table).Relied = true
		}
	}
}

// isStaging knows by its name a table that is loaded anew all the time.
func isStaging(table plan.Table) bool {
	notLetter := func(r rune) bool { return r < 'a' || r > 'z' }
	for _, word := range strings.FieldsFunc(strings.ToLower(sqltext.Table(table)), notLetter) {
		switch word {
		case "stg", "stage", "staging", "tmp", "temp", "raw":
			return true
		}
	}
	return false
}
