package views

// A statement is rewritten into one or more child queries, and each has a plan. A query runs as streams, one after
// another. A stream is segments that run together, and a segment is a pipeline of steps that each slice runs.

import (
	"github.com/planscope/planscope/plan"
)

// Statement is what the user ran. The STL and SVL views give each of its child queries an id of its own, so rows from
// them pass for one statement for each.
type Statement struct {
	id         string
	sys        bool // the id is from the SYS views, and cannot be compared with one from the others
	line       int  // of the first table that has it
	lastLine   int
	times      map[string]plan.Figure // by their names in a line of actuals
	timesLine  int
	started    plan.Figure // in microseconds, like every point in time here
	running    bool
	database   string
	sql        string
	exported   bool         // the rows say what kind of statement it is, as Planscope's export for workloads does
	mayWrite   bool         // and so should have targets
	lostTarget bool         // an export lists a write whose table has no name
	written    []plan.Table // by its steps or its loads
	alerts     []alert      // that name no step
	queries    []*query
	byNumber   map[int]*query
	placed     bool // its times and alerts have gone to a plan
}

type query struct {
	statement *Statement
	number    int // among the statement's, from 1; or -1
	nodes     map[int]*node
	warnings  []plan.Line
	segments  []*Segment
	byNumber  map[int]*Segment
	placed    bool
	byTime    map[plan.Figure]int // the numbers that its segments are given, where only their times tell them apart
	inferred  bool                // the rows do not number its segments
}

// node is a row of plan text.
type node struct {
	query      *query
	id, parent int
	lines      []plan.Line
	children   []*node
}

// Segment is a pipeline of steps.
type Segment struct {
	Number, Stream int
	Steps          []*Step

	query  *query
	line   int
	span               // of its slowest slice
	time   plan.Figure // the same slice's
	blocks plan.Figure // of 1 MB, that it spilled; some releases do not say in which step
	slices map[int]*slice
	steps  map[int]*Step
}

// span is a start and an end.
type span struct{ start, end plan.Figure }

func (s *span) cover(other span) {
	if !s.start.Known() || other.start.Known() && other.start.Value < s.start.Value {
		s.start = other.start
	}
	s.end = s.end.Larger(other.end)
}

// slice is one slice's part in a segment.
type slice struct {
	span
	rows plan.Figure // of its first step
}

// Step is one operation.
type Step struct {
	Segment *Segment
	Number  int
	Line    int
	Kind    Kind       // empty if the rows have no label
	Table   plan.Table // that it scans or writes, if that is known and is no worktable
	Node    int        // of the plan, or -1
	Inputs  []*Step    // the step before it or the one whose result it scans, and then a join's other side
	Next    *Step      // that has it among its inputs

	EstimatedRows, EstimatedBytes plan.Figure

	figures
	bySlice   map[int]figures
	tableID   int  // that it reads or fills, or -1
	worktable bool // it is known to scan an earlier step's result
	time      plan.Figure
	alerts    []alert
}

// figures are what a step did, on one slice or on all.
type figures struct {
	rows, bytes, input        plan.Figure // input is the rows before a scan's filter
	slices, most, fewest      plan.Figure // how many slices ran it, and the rows of the busiest and the idlest
	skewness, spilled, blocks plan.Figure
}

// all lists the figures in one order.
func (f *figures) all() []*plan.Figure {
	return []*plan.Figure{&f.rows, &f.bytes, &f.input, &f.slices, &f.most, &f.fewest, &f.skewness, &f.spilled, &f.blocks}
}

// fill takes from other the figures that f lacks.
func (f *figures) fill(other figures) {
	others := other.all()
	for i, figure := range f.all() {
		*figure = figure.Or(*others[i])
	}
}

func (f figures) spills() bool { return f.spilled.Value > 0 || f.blocks.Value > 0 }

// Kind is what a step does, by its name in the SYS views.
type Kind string

// The kinds of step. Merge join is missing from the guide's list for the SYS views.
const (
	Scan       Kind = "scan"
	Project    Kind = "project"
	Hash       Kind = "hash"
	HashJoin   Kind = "hashjoin"
	MergeJoin  Kind = "mergejoin"
	NestedLoop Kind = "nestloop"
	Aggregate  Kind = "aggregate"
	Unique     Kind = "unique"
	Sort       Kind = "sort"
	Merge      Kind = "merge"
	Window     Kind = "window"
	Limit      Kind = "limit"
	Save       Kind = "save"
	Distribute Kind = "distribute"
	Broadcast  Kind = "broadcast"
	Return     Kind = "return"
	Parse      Kind = "parse"
	Insert     Kind = "insert"
	Delete     Kind = "delete"
	Other      Kind = "other"
)

// kindOf knows both the SVL views' labels and the SYS views' names.
func kindOf(label string) Kind {
	switch kind := Kind(label); kind {
	case "hjoin":
		return HashJoin
	case "mjoin":
		return MergeJoin
	case "nloop":
		return NestedLoop
	case "aggr":
		return Aggregate
	case "sortlimit":
		return Sort
	case "dist":
		return Distribute
	case "bcast":
		return Broadcast
	case "", Scan, Project, Hash, HashJoin, MergeJoin, NestedLoop, Aggregate, Unique, Sort, Merge, Window, Limit, Save,
		Distribute, Broadcast, Return, Parse, Insert, Delete:
		return kind
	}
	return Other
}

// sends reports whether a step hands its rows to a segment that runs at the same time.
func (k Kind) sends() bool { return k == Distribute || k == Broadcast || k == Return }

func (k Kind) joins() bool { return k == HashJoin || k == MergeJoin || k == NestedLoop }

func (k Kind) writes() bool { return k == Insert || k == Delete }

// holds reports whether a step keeps rows, and so can spill.
func (k Kind) holds() bool {
	return k == Hash || k == Aggregate || k == Sort || k == Window || k == Unique || k == Save
}

func (s *Statement) query(number int) *query {
	if s.byNumber[number] == nil {
		q := &query{statement: s, number: number, nodes: map[int]*node{}, byNumber: map[int]*Segment{}}
		s.queries, s.byNumber[number] = append(s.queries, q), q
	}
	return s.byNumber[number]
}

func (q *query) segment(number, line int) *Segment {
	if q.byNumber[number] == nil {
		g := &Segment{Number: number, Stream: -1, query: q, line: line, slices: map[int]*slice{}, steps: map[int]*Step{}}
		q.segments, q.byNumber[number] = append(q.segments, g), g
	}
	return q.byNumber[number]
}

func (g *Segment) step(number, line int) *Step {
	if g.steps[number] == nil {
		s := &Step{Segment: g, Number: number, Line: line, Node: -1, tableID: -1}
		g.Steps, g.steps[number] = append(g.Steps, s), s
	}
	return g.steps[number]
}

// steps lists a query's steps as they ran.
func (q *query) steps() (all []*Step) {
	for _, g := range q.segments {
		all = append(all, g.Steps...)
	}
	return all
}
