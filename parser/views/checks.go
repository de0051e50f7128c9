package views

// What in a result cannot be used, and so must be told.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/grid"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// checkRows reports whether all the rows are there. It drops a last row that was cut, as half a number is a wrong number.
func (t *reader) checkRows() (whole bool) {
	last := t.Rows[len(t.Rows)-1]
	promised := max(t.Counted, int(min(t.Rows[0].Whole("result_rows").Value, plan.MaxBytes)))
	counts := fmt.Sprintf("The query returned %d rows and %d are here", promised, len(t.Rows))
	const remedy = " Lift the client's limit on rows, and copy them all."
	switch {
	case promised > len(t.Rows) && t.Has("result_rows") && t.reduced: // whose last rows are the timeline
		t.notify(t.Line, counts+", so the timeline has no segments."+remedy)
	case promised > len(t.Rows):
		t.notifyLoss(t.Line, counts+"."+remedy)
	case last.Short && t.steps:
		t.notifyLoss(last.Line, "This row is cut short and is left out. Others may be missing.")
	default:
		return true
	}
	if last.Short && t.steps {
		t.Rows = t.Rows[:len(t.Rows)-1]
	}
	return false
}

// checkCells finds the first cell that should be a whole number and is not. It drops the rows that are of no query,
// where the others name theirs.
func (t *reader) checkCells() {
	columns := slices.Concat(queryID, childID, nodeID, streamID, segmentID, stepID, rowsOut, bytesOut, rowsIn, segmentTime)
	for _, time := range statementTimes {
		columns = append(columns, time.column)
	}
	columns = slices.DeleteFunc(columns, func(name string) bool { return !t.Has(name) })
	anonymous := func(row grid.Row) bool { return !row.Whole(queryID...).Known() }
	named := slices.ContainsFunc(t.Rows, func(row grid.Row) bool { return !anonymous(row) })
	for _, row := range t.Rows {
		at := slices.IndexFunc(columns, func(name string) bool {
			number := row.Whole(name)
			return row.Text(name) != "" && (!number.Known() || number.Value != math.Trunc(number.Value))
		})
		if at >= 0 {
			t.notifyLoss(row.Line, "This row has “"+wording.Shorten(row.Text(columns[at]), 40)+"” for "+columns[at]+
				", where the view has a whole number. Select the columns as they are, with times in microseconds.")
			break
		}
		if named && anonymous(row) {
			t.notifyLoss(row.Line, "This row does not say which query it is of, and is left out.")
			break
		}
	}
	if named {
		t.Rows = slices.DeleteFunc(t.Rows, anonymous)
	}
}

// spareColumns are those of the views about steps that say nothing which is drawn, or only what another says better.
var spareColumns = scan.List(`userid, user_id, query, avgtime, rate_row, rate_byte, workmem, is_rrscan, is_delayed_scan,
	locus, plannode, startupcost, totalcost, input_bytes, blocks_read, blocks_write, local_read_io, remote_read_io,
	source, time_skewness, is_active, step_attribute, metrics_level, plan_parent_id, parentid, start_time, end_time,
	pid, xid, solution, event_time, transaction_id, session_id, result_cache_hit, query_type`)

// checkColumns names the columns that nothing has asked for, since one may be a figure under another name.
func (t *reader) checkColumns() {
	for _, name := range spareColumns {
		t.Has(name)
	}
	const mostNamed = 8
	if unread := t.Unread(); unread != nil {
		t.notify(t.Line, "These columns are not read: "+strings.Join(unread[:min(len(unread), mostNamed)], ", ")+
			". If one is a figure of the view, select it under its own name.")
	}
}
