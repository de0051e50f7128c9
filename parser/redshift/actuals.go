package redshift

// The lines that package views adds to an operator.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// actuals is a line of "name=number" pairs.
type actuals plan.Detail

func (a actuals) get(name string) plan.Figure { return scan.NumberAfter(" "+a.Value, " "+name+"=") }

// ms reads a figure that is in microseconds.
func (a actuals) ms(name string) plan.Figure { return a.get(name).Scale(1e-3) }

// ownActuals returns the line that is about op itself, and not about a segment or the statement, or one whose Line is 0.
func ownActuals(op *plan.Operator) actuals {
	for _, d := range op.Details {
		if d.Key == views.ActualsKey && scan.ContainsAny(d.Value, operatorMarks...) {
			return actuals(d)
		}
	}
	return actuals{}
}

// readActuals takes the planner's width of a row, where there is one.
func readActuals(p *plan.Plan, op *plan.Operator, width plan.Figure) {
	line := ownActuals(op)
	if line.Line == 0 {
		return
	}
	p.Analyzed = true
	get := line.get
	op.Rows = get("actual_rows").Or(get("max_slice_rows").As(plan.AtLeast))
	if get("unsure").Known() {
		op.Rows, op.RoughEstimate = op.Rows.As(plan.Approximate), true
	}
	op.Bytes = get("actual_bytes").Or(op.Rows.Times(width).As(plan.Approximate))
	op.Time = line.ms("time_us").As(plan.Approximate) // a part of its segment's
	if op.Reads != nil {
		op.Reads.Rows = get("rows_read")
	}
	if get("spilled").Value > 0 {
		op.SpillLine, op.Spilled = line.Line, get("spilled_mb").Scale(1<<20)
	}
	if workers := get("slices"); workers.Value > 1 {
		mean, most := op.Rows.Per(workers), get("max_slice_rows")
		op.Spread = &plan.Spread{Workers: workers, Max: most, Mean: mean, Line: line.Line}
	} else if skewness := get("skewness"); skewness.Known() {
		op.Spread = &plan.Spread{Skewness: skewness, Line: line.Line}
	}
}

// readRun reads what is about the whole run. queryOf gives, by operator, the child query that it is of.
func readRun(p *plan.Plan, queryOf []int) {
	var statement actuals
	var unsure []*plan.Operator
	for _, op := range p.Operators {
		for _, d := range op.Details {
			switch d.Key {
			case views.AlertKey, views.QueryAlertKey:
				alert := plan.Alert{Kind: plan.AlertKindOf(d.Value), Text: d.Value, Line: d.Line}
				if d.Key == views.AlertKey {
					alert.Operator = op
				}
				p.Alerts = append(p.Alerts, alert)
			case views.ActualsKey:
				if statement.Line == 0 && scan.ContainsAny(d.Value, statementMarks...) {
					statement = actuals(d)
				}
			}
		}
		if ownActuals(op).get("unsure").Known() {
			unsure = append(unsure, op)
		}
	}
	t := &p.Totals
	t.Execution, t.Queued, t.Planning = statement.ms("query_us"), statement.ms("queue_us"), statement.ms("planning_us")
	t.Elapsed = statement.ms("elapsed_us")
	if t.Execution.Known() {
		t.Elapsed = t.Elapsed.Or(t.Execution.Plus(t.Queued).Plus(t.Planning))
	}
	readTimeline(p, statement, queryOf)
	notifyUnsure(p, unsure)
	notifyUneven(p)
}

// What tells the lines about an operator and about the statement from those about segments.
var (
	operatorMarks  = []string{"actual_", "time_us=", "spilled=", "skewness=", "_slice_rows="}
	statementMarks = []string{"query_us=", "elapsed_us=", "queue_us=", "planning_us=", "aborted=", "running="}
)

func notifyUnsure(p *plan.Plan, unsure []*plan.Operator) {
	if unsure == nil {
		return
	}
	const mostNamed = 6
	var names []string
	for _, op := range unsure[:min(len(unsure), mostNamed)] {
		names = append(names, strings.TrimSpace(op.Name+" "+cmp.Or(op.Alias, op.Table))+" (line "+strconv.Itoa(op.Line)+")")
	}
	if more := len(unsure) - mostNamed; more > 0 {
		names = append(names, wording.Number(more)+" more")
	}
	p.Notify(unsure[0].Line, "The match of steps to operators is unsure for "+strings.Join(names, ", ")+
		". Their figures may be another operator's. To settle it, paste the query's rows of STL_PLAN_INFO too, "+
		"or select plan_node_id from SYS_QUERY_DETAIL.")
}

// notifyUneven points at skew that cannot be weighed, since the rows give only the busiest slice and the idlest.
func notifyUneven(p *plan.Plan) {
	const factor, leastRows = 2, 10_000
	for _, op := range slices.Backward(p.Operators) {
		line := ownActuals(op)
		most, fewest := line.get("max_slice_rows"), line.get("min_slice_rows")
		if op.Spread == nil && fewest.Known() && most.Value >= max(factor*fewest.Value, leastRows) {
			p.Notify(op.Line, "In this step the busiest slice has "+most.Rows()+" and the idlest "+fewest.Count()+
				". To weigh that skew, paste the rows of SVL_QUERY_REPORT as they are.")
			return
		}
	}
}
