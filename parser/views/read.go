package views

// From a table's rows to the model.

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/grid"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// reader reads one table.
type reader struct {
	*Results
	*grid.Table
	anonymous   string // the key of a statement whose id is not selected
	steps       bool   // the table has them
	reduced     bool   // it is from one of Planscope's earlier queries
	nodes       []*node
	latest      map[*query]*Step
	unknownStep bool // there has been a notice of one
	conflict    int  // the first line that gives a step other figures than it has
}

// read returns the table's rows of plan text. Rows without an id are of one statement until another plan comes between.
func (r *Results) read(table *grid.Table, plansAbove int) ([]*node, error) {
	settleNames(table.Header)
	t := &reader{Results: r, Table: table, anonymous: "after " + strconv.Itoa(plansAbove), latest: map[*query]*Step{}}
	t.reduced = t.Has(reducedColumns...)
	t.steps = hasSteps(t.Header) && !t.reduced
	switch {
	case len(t.Rows) == 0:
		r.empty = true
		r.notify(t.Line, "This result from a system view has no rows.")
		return nil, nil
	case hasTree(t.Header) && !t.Has(nodeText...) && !t.steps:
		return nil, errors.New("these rows lack the column with the plan's text; select plannode or plan_node too")
	case t.steps && !t.Has(segmentID...) && (t.Has("slice") || count(t.Header, stepID, stepLabel, nodeID) == 0):
		return nil, plan.AtLine(t.Line, errors.New("the rows of a Redshift system view do not say which segment each "+
			"is of; select segment and step too"))
	}
	if r.byID == nil {
		r.byID, r.written = map[string]*Statement{}, map[int][]*node{}
	}
	whole := t.checkRows()
	t.checkCells()
	for _, row := range t.Rows {
		t.readRow(row)
		if r.operators > plan.MaxOperators {
			return nil, plan.ErrTooMany
		}
	}
	if t.reduced && whole {
		t.attachSegments()
	}
	if (t.steps || hasTree(t.Header) && !t.reduced) && len(t.Rows) > 0 {
		t.checkColumns()
	}
	if t.conflict > 0 {
		r.notifyLoss(t.conflict, "This step is listed again with other figures; only its first row was read. "+
			"Select the query's id and child_query_sequence too, or one query at a time.")
	}
	return t.nodes, nil
}

func (t *reader) statement(row grid.Row) *Statement {
	id := digits(row.Whole("query_id", "query")) // of the two, the first is the whole statement's
	key := cmp.Or(id, t.anonymous)
	if t.byID[key] == nil {
		s := &Statement{id: id, sys: t.Has("query_id"), line: t.Line, times: map[string]plan.Figure{}}
		s.byNumber = map[int]*query{}
		t.statements, t.byID[key] = append(t.statements, s), s
	}
	return t.byID[key]
}

func (t *reader) readRow(row grid.Row) {
	s := t.statement(row)
	s.lastLine = max(s.lastLine, row.Line)
	t.readStatement(s, row)
	var step *Step
	if t.steps || t.Has(nodeID...) {
		q := s.query(id(row, childID))
		t.readNode(q, row)
		if t.steps {
			step = t.readStep(q, row)
		}
	}
	alerts := readAlerts(row)
	if step != nil {
		step.alerts = addAlerts(step.alerts, alerts)
	} else {
		s.alerts = addAlerts(s.alerts, alerts)
	}
}

var writingTypes = []string{"INSERT", "UPDATE", "DELETE", "COPY"}

// The longest text that SYS_QUERY_HISTORY keeps. One of this length was probably cut.
const longestQueryText = 4000

func (t *reader) readStatement(s *Statement, row grid.Row) {
	for _, time := range statementTimes {
		figure := measure(row, time.column, time.name)
		if figure.Value > 0 || figure.Known() && time.name != "query_us" { // which is 0 until the query ends
			s.times[time.name], s.timesLine = s.times[time.name].Or(figure), cmp.Or(s.timesLine, row.Line)
		}
	}
	aborted := measure(row, "aborted")
	switch strings.ToLower(row.Text("status")) {
	case "failed", "canceled":
		aborted = plan.Exactly(1)
	case "planning", "queued", "running":
		s.running = true
	}
	s.times["aborted"] = s.times["aborted"].Larger(aborted)
	if !t.steps {
		s.started = s.started.Or(timestamp(row.Text("start_time")))
	} else if t.Has("start_us") { // which counts from the statement's start
		s.started = plan.Exactly(0)
	}
	s.database = cmp.Or(s.database, row.Text("database_name"))
	s.exported = s.exported || t.Has("query_type") && t.Has(stepLabel...)
	earlierExport := t.Has("queue_us") && !t.Has("lock_us") // which had writes, but did not say so
	s.mayWrite = earlierExport || s.exported && slices.Contains(writingTypes, row.Text("query_type"))
	if text := row.Text("query_text"); s.sql == "" && len(text) < longestQueryText-1 {
		s.sql = strings.NewReplacer(`\r`, "", `\n`, "\n").Replace(text)
	}
}

func (t *reader) readNode(q *query, row grid.Row) {
	text, number := row.Text(nodeText...), id(row, nodeID)
	switch {
	case text == "" || scan.Digit(text): // STL_PLAN_INFO has a code in its place
		return
	case strings.HasPrefix(text, "-----"):
		if last := len(q.warnings) - 1; last < 0 || q.warnings[last].Text != text { // a join to the steps repeats it
			q.warnings = append(q.warnings, plan.Line{Number: row.Line, Text: text})
		}
		return
	case number < 0:
		t.notify(row.Line, "This row has no node's id, and was not understood.")
		return
	case q.nodes[number] != nil:
		if !t.steps { // each of a node's steps repeats it
			t.notify(row.Line, "Node "+strconv.Itoa(number)+" is listed again; only its first row was read.")
		}
		return
	}
	n := &node{query: q, id: number, parent: id(row, parentID)}
	n.lines = []plan.Line{{Number: row.Line, Text: strings.TrimLeft(text, "-> ")}}
	for _, detail := range append(splitInfo(row.Text(nodeInfo...)), t.reducedActuals(row)) {
		if detail != "" {
			n.lines = append(n.lines, plan.Line{Number: row.Line, Text: detail})
		}
	}
	q.nodes[number], t.nodes = n, append(t.nodes, n)
	t.operators++
}

// Slices with higher numbers are the leader's.
const firstLeaderSlice = 6400

// readStep returns nil for a row that is of no step.
func (t *reader) readStep(q *query, row grid.Row) *Step {
	label := readLabel(row)
	if database := q.statement.database; database == "" || database == label.Table.Catalog {
		label.Table.Catalog = "" // a statement names only another database
	}
	segment, number := t.place(q, row, label.Kind)
	if label.Kind.writes() && label.Table.Name != "" && !isRewriteTable(label.Table.Name) {
		q.statement.written = append(q.statement.written, label.Table)
	}
	if segment < 0 { // it sums up a stream or a query, or is one of an export's targets
		q.statement.lostTarget = q.statement.lostTarget || label.Kind.writes() && label.Table.Name == ""
		return nil
	}
	g := q.segment(segment, row.Line)
	g.Stream = max(g.Stream, id(row, streamID))
	ran := span{
		measure(row, "start_us").Or(timestamp(row.Text("start_time"))),
		measure(row, "end_us").Or(timestamp(row.Text("end_time"))),
	}
	g.cover(ran)
	g.time = g.time.Larger(measure(row, segmentTime...))
	f, part := readFigures(row), id(row, []string{"slice"})
	if part >= 0 && part < firstLeaderSlice && ran.start.Known() {
		g.slices[part] = cmp.Or(g.slices[part], &slice{})
		g.slices[part].cover(ran)
		if number <= 0 {
			g.slices[part].rows = f.rows
		}
	}
	if number < 0 {
		g.blocks = g.blocks.Or(f.blocks)
		return nil
	}
	if g.steps[number] == nil {
		t.operators++
	}
	s := g.step(number, row.Line)
	t.latest[q] = s
	t.describe(s, label, row)
	switch {
	case part >= 0:
		s.setSlice(part, f)
	case t.Has("slice_time"): // each row is a slice's, though it does not say whose
		s.setSlice(len(s.bySlice), f)
	case s.rows.Known() && f.rows.Known() && s.rows != f.rows:
		t.conflict = cmp.Or(t.conflict, row.Line)
	default:
		s.fill(f)
	}
	return s
}

// place returns the numbers of a row's segment and step. Those that are not selected follow from the order of the rows.
func (t *reader) place(q *query, row grid.Row, kind Kind) (segment, step int) {
	segment, step = id(row, segmentID), id(row, stepID)
	if !t.Has(segmentID...) && t.Has(nodeID...) {
		return t.placeByTime(q, row)
	}
	previous := t.latest[q]
	if !t.Has(segmentID...) && (kind != "" || step >= 0) {
		q.inferred, segment = true, 0
		if previous != nil {
			segment = previous.Segment.Number
			if kind == Scan || step >= 0 && step <= previous.Number {
				segment++
			}
		}
	}
	if !t.Has(stepID...) && kind != "" {
		step = 0
		if previous != nil && previous.Segment.Number == segment {
			step = previous.Number + 1
		}
		// Each slice has a row of its own, so the same label again is the same step.
		if step > 0 && previous.Kind == kind && t.Has("slice", "slice_time") {
			step--
		}
	}
	return segment, step
}

// placeByTime is for rows that name their nodes, and so may be in any order. The steps of a segment all have its time.
func (t *reader) placeByTime(q *query, row grid.Row) (segment, step int) {
	if q.byTime == nil {
		q.byTime = map[plan.Figure]int{}
	}
	time := measure(row, segmentTime...)
	segment, seen := q.byTime[time]
	if !seen {
		segment, q.byTime[time] = len(q.byTime), len(q.byTime)
	}
	q.inferred = true
	return segment, len(q.segment(segment, row.Line).Steps)
}

func (t *reader) describe(s *Step, label Step, row grid.Row) {
	if label.Kind == Other && !t.unknownStep {
		t.unknownStep = true
		t.notify(row.Line, "This step is of a kind that is not known, so it is only given its rows and its time: "+
			wording.Shorten(row.Text(stepLabel...), 40))
	}
	s.Kind, s.Table = cmp.Or(s.Kind, label.Kind), cmp.Or(s.Table, label.Table)
	s.tableID, s.worktable = max(s.tableID, label.tableID), s.worktable || label.worktable
	if node := id(row, nodeID); node > 0 && s.Node < 0 {
		s.Node = node
	}
	s.EstimatedRows = s.EstimatedRows.Or(measure(row, "estimated_rows"))
	s.EstimatedBytes = s.EstimatedBytes.Or(measure(row, "estimated_bytes"))
}

func (s *Step) setSlice(number int, f figures) {
	if s.bySlice == nil {
		s.bySlice = map[int]figures{}
	}
	f.fill(s.bySlice[number])
	s.bySlice[number] = f
}

func readFigures(row grid.Row) figures {
	f := figures{
		rows: measure(row, rowsOut...), bytes: measure(row, bytesOut...), input: measure(row, rowsIn...),
		slices: measure(row, "slices"), most: measure(row, "max_slice_rows"), fewest: measure(row, "min_slice_rows"),
		skewness: measure(row, "data_skewness"),
		blocks:   measure(row, "spilled_block_local_disk").Plus(measure(row, "spilled_block_remote_disk")),
	}
	switch spilled, known := row.Flag("is_diskbased"); {
	case spilled:
		f.spilled = plan.Exactly(1)
	case known:
		f.spilled = plan.Exactly(0)
	}
	return f
}

const worktableName = "Internal Worktable"

// readLabel reads "scan   tbl=108315 name=lineitem", or the SYS views' three columns for the same.
func readLabel(row grid.Row) Step {
	label := row.Text(stepLabel...)
	s := Step{Kind: kindOf(strings.ToLower(scan.Before(label, " "))), tableID: id(row, []string{"table_id"})}
	if number := scan.NumberAfter(label, "tbl="); number.Known() {
		s.tableID = int(number.Value)
	}
	if name := scan.After(label, "name="); name != "" { // which has no schema, and may have a dot
		s.Table = plan.TableOf(name)
	} else if name := row.Text(tableName...); name != "" {
		s.Table = plan.TableOf(strings.SplitN(name, ".", 3)...)
	}
	unnamed := s.Table.Name == "" && row.Has(tableName...) && !strings.Contains(label, "tbl=")
	if s.Table.Name == worktableName || unnamed && s.Kind == Scan {
		s.Table, s.worktable = plan.Table{}, true
	}
	return s
}

// timestamp returns microseconds. All of a result's times are in one zone.
func timestamp(cell string) plan.Figure {
	at, _ := scan.Time(cell)
	return at
}
