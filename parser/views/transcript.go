package views

// Steps that have no plan are redacted by writing them as a result again. Every cell is a number, one of the kinds of
// step or of alert, or a name that the caller has replaced.

import (
	"encoding/csv"
	"maps"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

var transcriptColumns = scan.List(`query_id, child_query_sequence, stream_id, segment_id, step_id, slice, step_name,
	table_id, table_name, plan_node_id, duration, start_us, end_us, output_rows, output_bytes, input_rows, slices,
	max_slice_rows, min_slice_rows, data_skewness, is_diskbased, spilled_block_local_disk, estimated_rows,
	estimated_bytes, alert, execution_time, elapsed_time, lock_wait_time, planning_time, queue_time, compile_time,
	aborted, status`)

// cells is a row by its columns' names.
type cells map[string]string

// Transcribe writes the steps as CSV, under the given id and with their tables renamed.
func (subject *Subject) Transcribe(id int, rename func(plan.Table) plan.Table) string {
	s := subject.statement
	first := cells{"alert": alertKinds(s.alerts), "aborted": digits(s.times["aborted"]), "step_id": "-1", "segment_id": "-1"}
	for _, time := range statementTimes {
		first[time.column] = digits(s.times[time.name])
	}
	if s.running {
		first["status"] = "running"
	}
	rows := []cells{first}
	origin, tableIDs := s.origin(subject.queries), map[int]int{}
	for _, q := range subject.queries {
		for _, g := range q.segments {
			rows = append(rows, g.row(-1, slice{span: g.span}, origin))
			for _, number := range slices.Sorted(maps.Keys(g.slices)) {
				rows = append(rows, g.row(number, *g.slices[number], origin))
			}
			for _, step := range g.Steps {
				rows = append(rows, step.row(rename, tableIDs))
			}
		}
	}
	first["child_query_sequence"] = rows[1]["child_query_sequence"]
	for _, row := range rows {
		row["query_id"] = digits(whole(id))
	}
	return writeCSV(rows)
}

func (g *Segment) place(step int) cells {
	return cells{
		"child_query_sequence": digits(whole(g.query.number)), "stream_id": digits(whole(g.Stream)),
		"segment_id": digits(whole(g.Number)), "step_id": digits(plan.Exactly(float64(step))),
	}
}

// row writes the segment itself, or one of its slices.
func (g *Segment) row(number int, ran slice, origin plan.Figure) cells {
	row := g.place(-1)
	row["slice"], row["duration"], row["output_rows"] = digits(whole(number)), digits(g.time), digits(ran.rows)
	if ran.start.Known() && ran.end.Known() {
		row["start_us"] = digits(plan.Exactly(ran.start.Value - origin.Value))
		row["end_us"] = digits(plan.Exactly(ran.end.Value - origin.Value))
	}
	return row
}

func (s *Step) row(rename func(plan.Table) plan.Table, tableIDs map[int]int) cells {
	row := s.Segment.place(s.Number)
	row["step_name"], row["alert"], row["plan_node_id"] = string(s.Kind), alertKinds(s.alerts), digits(whole(s.Node))
	switch {
	case s.worktable:
		row["table_name"] = worktableName
	case s.Table.Name != "":
		row["table_name"] = strings.Join(rename(s.Table).Parts(), ".")
	}
	if s.tableID > 0 {
		if tableIDs[s.tableID] == 0 {
			tableIDs[s.tableID] = len(tableIDs) + 1
		}
		row["table_id"] = digits(whole(tableIDs[s.tableID]))
	}
	for column, figure := range map[string]plan.Figure{
		"output_rows": s.rows, "output_bytes": s.bytes, "input_rows": s.input, "slices": s.slices,
		"max_slice_rows": s.most, "min_slice_rows": s.fewest, "data_skewness": s.skewness, "is_diskbased": s.spilled,
		"spilled_block_local_disk": s.blocks, "estimated_rows": s.EstimatedRows, "estimated_bytes": s.EstimatedBytes,
	} {
		row[column] = digits(figure)
	}
	return row
}

func alertKinds(alerts []alert) string {
	var kinds []string
	for _, a := range alerts {
		kinds = append(kinds, string(plan.AlertKindOf(a.text)))
	}
	return strings.Join(kinds, ", ")
}

// writeCSV leaves out the columns that are empty, but for one by which the table is known.
func writeCSV(rows []cells) string {
	columns := slices.DeleteFunc(slices.Clone(transcriptColumns), func(column string) bool {
		return column != "output_rows" && !slices.ContainsFunc(rows, func(row cells) bool { return row[column] != "" })
	})
	records := [][]string{columns}
	for _, row := range rows {
		record := make([]string, len(columns))
		for i, column := range columns {
			record[i] = row[column]
		}
		records = append(records, record)
	}
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(records) // it cannot fail
	return text.String()
}
