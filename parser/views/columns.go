package views

// What the views call each thing. The STL and SVL name comes first, then the SYS name, then that of Planscope's queries.
// Every time is in microseconds.

import (
	"strings"

	"github.com/planscope/planscope/parser/grid"
	"github.com/planscope/planscope/plan"
)

var (
	queryID = []string{"query", "query_id"}
	childID = []string{"child_query_sequence"}

	nodeID   = []string{"nodeid", "plan_node_id"}
	parentID = []string{"parentid", "plan_parent_id"}
	// The guide's own examples select substring(plannode, ...), which loses the column's name.
	nodeText = []string{"plannode", "substring", "trim", "btrim", "rtrim"}
	nodeInfo = []string{"info", "plan_info", "node_info"}

	streamID  = []string{"stm", "stream_id", "stream"}
	segmentID = []string{"seg", "segment", "segment_id"}
	stepID    = []string{"step", "step_id"}
	stepLabel = []string{"label", "step_name"}
	tableName = []string{"perm_table_name", "table_name", "table"}

	rowsOut  = []string{"rows", "output_rows"}
	bytesOut = []string{"bytes", "output_bytes"}
	rowsIn   = []string{"rows_pre_filter", "input_rows"}

	segmentTime = []string{"maxtime", "duration", "slice_time", "avgtime"}

	alertText = []string{"event", "alert"}
)

// The times of a whole statement, by their names in a line of actuals.
var statementTimes = []struct{ name, column string }{
	{"query_us", "execution_time"}, {"elapsed_us", "elapsed_time"}, {"lock_us", "lock_wait_time"},
	{"planning_us", "planning_time"}, {"queue_us", "queue_time"}, {"compile_us", "compile_time"},
}

// Any table may have a column such as "step" or "rows". These names are the views' alone.
var ownNames = []string{
	"stm", "maxtime", "avgtime", "is_diskbased", "workmem", "is_rrscan", "rows_pre_filter", "nodeid", "plan_node_id",
	"child_query_sequence", "stream_id", "step_name", "data_skewness", "spilled_block_local_disk", "output_rows",
}

// isResult reports whether a table is from the views.
func isResult(h *grid.Header) bool {
	if strings.HasPrefix(strings.ToLower(h.Names[0]), "select ") {
		return false
	}
	return hasTree(h) || hasSteps(h) || hasAlerts(h) || hasHistory(h)
}

func hasTree(h *grid.Header) bool { return h.Has(nodeID...) && h.Has(parentID...) }

func hasSteps(h *grid.Header) bool {
	places := count(h, streamID, segmentID, stepID, stepLabel)
	others := count(h, queryID, rowsOut, bytesOut, []string{"slice"}, []string{"elapsed_time", "duration"})
	byNode := h.Has(nodeID...) && (h.Has(rowsOut...) || h.Has(segmentTime...) ||
		h.Has("is_diskbased", "spilled_block_local_disk", "data_skewness"))
	return byNode || places > 0 && (h.Has(ownNames...) || places+others >= 3)
}

func hasAlerts(h *grid.Header) bool {
	return h.Has(alertText...) && (h.Has("solution") || h.Has(queryID...))
}

func hasHistory(h *grid.Header) bool {
	times := 0
	for _, time := range statementTimes {
		times += count(h, []string{time.column})
	}
	return times > 1 || times > 0 && h.Has("query_id")
}

func count(h *grid.Header, columns ...[]string) (present int) {
	for _, names := range columns {
		if h.Has(names...) {
			present++
		}
	}
	return present
}

// settleNames renames the columns whose meaning depends on the view that they are from.
func settleNames(h *grid.Header) {
	// In SVL_QUERY_REPORT this is a slice's time in a segment, and in SYS_QUERY_HISTORY the statement's.
	if hasSteps(h) && !h.Has("segment_id", "step_id", "step_name", "duration") {
		h.Rename(h.Column("elapsed_time"), "slice_time")
	}
	// STL_PLAN_INFO has the planner's rows and bytes. Joined to another view, they are those that follow its costs.
	measured := h.Has("label", "maxtime", "avgtime", "slice", "slice_time", "is_diskbased", "rows_pre_filter")
	for i, name := range []string{"rows", "bytes"} {
		at := h.Column(name)
		if h.Has("nodeid", "locus", "totalcost") && !measured || h.Has("totalcost") && at == h.Column("totalcost")+1+i {
			h.Rename(at, "estimated_"+name)
		}
	}
	// The guide looks for skew with max(rows) and min(rows).
	if h.Has("max") && h.Has("min") && h.Has(stepID...) {
		h.Rename(h.Column("max"), "max_slice_rows")
		h.Rename(h.Column("min"), "min_slice_rows")
	}
	// It also selects substrings of both the plan's text and its details.
	if text := h.Column("substring"); text >= 0 && !h.Has("plannode") && !h.Has(nodeInfo...) {
		if text+1 < len(h.Names) && strings.EqualFold(h.Names[text+1], "substring") {
			h.Rename(text+1, "info")
		}
	}
}

// id reads a number that names something. The views have -1 where they name nothing, and so has id.
func id(row grid.Row, names []string) int {
	const largest = 1 << 30
	number := row.Whole(names...)
	if !number.Known() || number.Value < 0 || number.Value > largest {
		return -1
	}
	return int(number.Value)
}

// measure reads a figure. The views have -1 for some that they do not know.
func measure(row grid.Row, names ...string) plan.Figure {
	figure := row.Whole(names...)
	if figure.Value < 0 {
		return plan.Figure{}
	}
	return figure
}

// Header is the first line of a table that has the plans of queries, with their ids.
type Header struct{ *grid.Header }

// ReadHeader returns nil for any other line.
func ReadHeader(line string) *Header {
	h := grid.ReadHeader(line)
	isSQL := strings.HasSuffix(line, ",") && strings.Contains(line, ", ")
	if h == nil || isSQL || !isResult(h) || !hasTree(h) || !h.Has(queryID...) {
		return nil
	}
	return &Header{h}
}

// Query returns the id of the query that a row is of, or "" if the line is no row.
func (h *Header) Query(line string) string {
	row := h.Row(plan.Line{Text: line})
	if !row.Whole(nodeID...).Known() && !row.Whole(childID...).Known() {
		return ""
	}
	return digits(row.Whole(queryID...))
}
