package advisor

// A trace is a plan reduced to the steps that care where rows lie. The plan's own exchanges are not steps: each is
// noted on the step whose rows it moved, so that the steps can be planned again under other keys.

import (
	"slices"
	"strconv"

	"github.com/planscope/planscope/plan"
)

type stepKind uint8

const (
	scanStep      stepKind = iota
	constantStep           // rows that every worker can make for itself
	outsideStep            // rows that lie in no useful way, such as an external table's
	relayStep              // a reader of a shared result
	joinStep               // probe, build
	groupStep              // needs equal keys together: an aggregate, a window
	broadcastStep          // needs all rows everywhere: a subquery's table
	shuffleStep            // moves its rows whatever the keys
	gatherStep
	unionStep
	insertStep
	modifyStep // an UPDATE or DELETE, whose rows must be back where its table has them
)

// column is a key of a step.
type column struct {
	scan     int // the step that reads it, or none where the plan does not say
	name     string
	computed bool // name is an expression's fingerprint
}

const none = -1

// Volume is an amount of data.
type Volume struct{ Rows, Bytes float64 }

func (v Volume) plus(other Volume) Volume { return Volume{v.Rows + other.Rows, v.Bytes + other.Bytes} }
func (v Volume) times(k float64) Volume   { return Volume{v.Rows * k, v.Bytes * k} }

// shape is all of a step but its figures.
type shape struct {
	kind   stepKind
	inputs []int // earlier steps
	table  int   // that is read or written, or none
	// keys are a join's on its probe side, a group's, or those by which a scan was sent to one worker.
	keys, buildKeys        []column
	keepsProbe, keepsBuild bool   // the join returns that side's rows without a match, or only once
	outer                  bool   // the join fills the other side's columns of such rows with nulls
	silent                 bool   // the plan does not show whether the group moved its rows
	ends                   [2]int // the tables that a join connects
	countedOnce            bool   // the parser knew that every worker has these rows
	fromSeveral            bool   // a gather takes rows from more than one worker

	moved   plan.Movement // how its rows went to the next step, if they did
	movedBy []column
	sentTo  float64 // workers that its broadcast reached, if the plan says
}

type step struct {
	shape
	// The figures are sums over the runs.
	output    Volume // as it would be sent
	estimated Volume // without headers, as the optimizer weighs it
	partial   Volume // what a group would send, if it ran in place and could be done in two stages
}

type trace struct {
	query     int
	runs      float64
	optimizer string
	steps     []step
}

func (t *trace) signature() string {
	text := []byte(t.optimizer)
	add := func(numbers ...int) {
		for _, number := range numbers {
			text = strconv.AppendInt(append(text, ' '), int64(number), 10)
		}
	}
	add(t.query)
	for _, s := range t.steps {
		text = append(append(text, '\n'), s.moved...)
		text = strconv.AppendBool(strconv.AppendBool(text, s.keepsProbe), s.keepsBuild)
		text = strconv.AppendBool(text, s.outer)
		add(int(s.kind), s.table, int(s.sentTo), len(s.inputs))
		add(s.inputs...)
		for _, c := range s.columns() {
			add(c.scan)
			text = append(append(text, ' '), c.name...)
		}
	}
	return string(text)
}

func (s *shape) columns() []column { return slices.Concat(s.keys, s.buildKeys, s.movedBy) }

// size counts the steps and their columns, with which the work of planning the query again grows.
func (t *trace) size() int {
	size := len(t.steps)
	for _, s := range t.steps {
		size += len(s.keys) + len(s.buildKeys) + len(s.movedBy)
	}
	return size
}

// absorb adds another run with the same signature.
func (t *trace) absorb(other *trace) {
	t.runs += other.runs
	for i, s := range other.steps {
		own := &t.steps[i]
		own.output, own.estimated = own.output.plus(s.output), own.estimated.plus(s.estimated)
		own.partial = own.partial.plus(s.partial)
	}
}
