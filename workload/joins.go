package workload

// The edges of the join map.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
	"github.com/planscope/planscope/workload/advisor"
)

// Join is all the joins between two tables.
type Join struct {
	Tables [2]string   `json:"tables"` // their labels; both the same for a table that is joined to itself
	On     []string    `json:"on"`
	Runs   int         `json:"runs"`
	Rows   plan.Figure `json:"rows_moved,omitzero"` // of both sides, with all copies
	Bytes  plan.Figure `json:"bytes_moved,omitzero"`

	ends [2]int
}

type joinTally struct {
	Join
	runs runSet
}

func (j *joinTally) noteCondition(text string) {
	const most = 4
	if text != "" && !slices.Contains(j.On, text) && len(j.On) < most {
		j.On = append(j.On, strings.Clone(text))
	}
}

// ends returns the tables whose columns a join compares, the lower number first. Where the plan does not say whose a
// column is, the side's largest table stands in. A side without tables gives -1.
func (t *tally) ends(r run, join *plan.Operator) [2]int {
	probe, build := advisor.JoinKeys(r.lineage, join)
	a, b := t.end(r, probe, join.Input(plan.Probe)), t.end(r, build, join.Input(plan.Build))
	return [2]int{min(a, b), max(a, b)}
}

func (t *tally) end(r run, keys []*plan.Expr, side *plan.Operator) int {
	var scans []*plan.Operator
	for _, key := range keys {
		for _, column := range key.Columns() {
			scans = append(scans, column.Scan)
		}
	}
	if side != nil && !slices.ContainsFunc(scans, isTable) {
		const most = 64
		scans = r.lineage.Scans(side)
		scans = slices.Clone(scans[:min(len(scans), most)])
	}
	scans = slices.DeleteFunc(scans, func(scan *plan.Operator) bool { return !isTable(scan) })
	if len(scans) == 0 {
		return -1
	}
	largest := slices.MaxFunc(scans, func(a, b *plan.Operator) int {
		return cmp.Compare(a.Output().Value, b.Output().Value)
	})
	return t.tableID(largest.Reads.Table)
}

func isTable(scan *plan.Operator) bool { return scan != nil && scan.Reads != nil && scan.Table != "" }

func (t *tally) countJoin(r run, join *plan.Operator) {
	probe, build := advisor.JoinKeys(r.lineage, join)
	for _, key := range slices.Concat(probe, build) {
		for _, column := range key.Columns() {
			if isTable(column.Scan) {
				id := t.tableID(column.Scan.Reads.Table)
				t.tables[id].joins.count(column.Name, t.runs)
			}
		}
	}
	ends := t.ends(r, join)
	if ends[0] < 0 {
		return
	}
	edge := t.byEnds[ends]
	if edge == nil {
		edge = &joinTally{Join: Join{ends: ends, On: []string{}}}
		t.byEnds[ends], t.joins = edge, append(t.joins, edge)
	}
	edge.runs = edge.runs.with(t.runs)
	sides := []string{wording.Keys(probe), wording.Keys(build)}
	slices.Sort(sides)
	edge.noteCondition(strings.Join(slices.Compact(sides), " = "))
	for _, side := range []*plan.Operator{join.Input(plan.Probe), join.Input(plan.Build)} {
		rows, bytes := plan.Exactly(0), plan.Exactly(0)
		if x := analyzer.Arrival(side); x != nil {
			rows, bytes = x.RowsMoved(), x.BytesMoved()
		} else if side == nil || !side.Output().Known() {
			continue
		}
		edge.Rows, edge.Bytes = edge.Rows.Plus(rows), edge.Bytes.Plus(bytes)
	}
}

func (t *tally) rankJoins() []*Join {
	joins := []*Join{}
	for _, counted := range t.joins {
		join := counted.Join
		join.Runs = counted.runs.count()
		join.Tables = [2]string{t.label(join.ends[0]), t.label(join.ends[1])}
		joins = append(joins, &join)
	}
	slices.SortStableFunc(joins, func(a, b *Join) int { return cmp.Compare(b.Bytes.Value, a.Bytes.Value) })
	return joins
}
