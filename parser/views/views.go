// Package views reads results from Redshift's system views, by the names of their columns.
//
// No view has a reader of its own. A row tells of whatever its columns name: a node of a plan, a step, a segment, a
// whole statement, an alert, or several of these if views were joined. Planscope's own queries are such joins.
//
// Cut takes the results out of a paste, and leaves the plans that they hold as text. Once the plans are parsed, Place
// gives each node the figures of its steps as a line of actuals. Steps that belong to no plan are drawn by themselves.
package views

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/grid"
	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// ErrNoPlan refuses rows of the views that hold neither a plan nor steps.
var ErrNoPlan = errors.New("paste them below the query's EXPLAIN or its steps, or run one of Planscope's two " +
	"queries, which return everything together")

// ErrNoRows refuses a table of the views that has only its header.
var ErrNoRows = errors.New("this result from Redshift's system views has no rows. STL_EXPLAIN has none for a query " +
	"that ran on a concurrency scaling cluster: use Planscope's query of the SYS views, with the id from " +
	"SYS_QUERY_HISTORY. Otherwise check the id, and that the query is your own, is recent, and was not " +
	"answered from the result cache")

// Results is what the views in a paste tell.
type Results struct {
	Notices []plan.Notice
	Losses  []plan.Notice // the notices that rows are missing

	statements []*Statement
	byID       map[string]*Statement
	written    map[int][]*node // by line, as they were printed. All the rows of JSON can be on one line
	rowOf      map[*pgtree.Node]*node
	operators  int  // nodes and steps, so far
	empty      bool // a table has no rows
}

// Cut returns lines without the results in them, or nil if there are none. Rows of plan text become a plan's text.
func (r *Results) Cut(lines []plan.Line) ([]plan.Line, error) {
	var rest []plan.Line
	from, plansAbove := 0, 0
	tables := grid.Find(lines, isResult)
	for _, t := range tables {
		between := lines[from:t.Start]
		if slices.ContainsFunc(between, func(line plan.Line) bool { return strings.Contains(line.Text, "XN ") }) {
			plansAbove++
		}
		nodes, err := r.read(t, plansAbove)
		if err != nil {
			return nil, err
		}
		rest = append(append(rest, between...), plan.Line{Number: t.Line, Text: scan.Break})
		rest = append(rest, r.write(nodes)...)
		rest = append(rest, plan.Line{Number: lines[t.End-1].Number, Text: scan.Break})
		from = t.End
	}
	if tables == nil {
		return nil, nil
	}
	return append(rest, lines[from:]...), nil
}

// Found reports whether the paste held any result.
func (r *Results) Found() bool { return r.statements != nil || r.empty }

// Refusal says what the results hold, for a paste in which nothing can be drawn.
func (r *Results) Refusal() error {
	if r.statements == nil {
		return ErrNoRows
	}
	s := r.statements[0]
	says := "hold"
	switch elapsed := s.times["elapsed_us"].Or(s.times["query_us"]); {
	case s.alerts != nil:
		says = "report “" + s.alerts[0].text + "”, but hold"
	case elapsed.Known():
		says = "say that a query took " + elapsed.Scale(1e-3).Duration()
		if queued := s.times["queue_us"]; queued.Value > 0 {
			says += ", of which it queued for " + queued.Scale(1e-3).Duration()
		}
		says += ", but hold"
	}
	refusal := fmt.Errorf("these rows of a Redshift system view %s no plan and no steps; %w", says, ErrNoPlan)
	return plan.AtLine(s.line, refusal)
}

func (r *Results) notify(line int, message string) {
	r.Notices = append(r.Notices, plan.Notice{Line: line, Message: message})
}

func (r *Results) notifyLoss(line int, message string) {
	r.Losses = append(r.Losses, plan.Notice{Line: line, Message: message})
}

// IsView reports whether a table's name is that of a system view.
func IsView(name string) bool {
	return scan.HasAnyPrefix(strings.ToLower(name), "stl_", "stv_", "svl_", "svv_", "svcs_", "sys_query_")
}
