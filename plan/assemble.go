package plan

import (
	"errors"
	"slices"
	"strconv"
)

// The limits of what is read.
const (
	MaxBytes      = 32 << 20
	MaxQueryBytes = 128 << 20 // of a query's JSON, most of which is passed over
	MaxOperators  = 100_000
	MaxDepth      = 1_000
)

// The refusals of input past the limits.
var (
	ErrTooLarge      = errors.New("the input is over the limit of 32 MB; paste one plan, without VERBOSE")
	ErrQueryTooLarge = errors.New("the query's JSON is over the limit of 128 MB; " +
		"make it smaller with jq 'del(.. | .pipelines?)', which removes nothing that is read")
	ErrTooMany = errors.New("the input is over the limit of 100,000 operators; explain a smaller part of the query")
	ErrTooDeep = errors.New("the plan is over the limit of 1,000 levels of nesting; " +
		"explain a smaller part of the query")
)

// AddStage appends a stage. noun is what the engine calls one.
func (p *Plan) AddStage(noun, id string, line int) *Stage {
	s := &Stage{ID: id, Name: noun + " " + id, Line: line, Index: len(p.Stages), Inputs: []*Stage{}}
	p.Stages = append(p.Stages, s)
	return s
}

// AddOperator appends op to the plan, its stage and its parent, which may be nil.
func (p *Plan) AddOperator(op *Operator, stage *Stage, parent *Operator) {
	op.Index = len(p.Operators)
	op.ID = strconv.Itoa(op.Index + 1)
	op.Stage, op.Parent, op.LastLine = stage, parent, max(op.LastLine, op.Line)
	for _, d := range op.Details {
		op.LastLine = max(op.LastLine, d.Line)
	}
	p.Operators = append(p.Operators, op)
	stage.Operators = append(stage.Operators, op)
	if parent == nil || parent.Stage != stage {
		stage.Roots = append(stage.Roots, op)
	}
	if parent == nil {
		return
	}
	if parent.Kind == Join && !op.Aside() {
		switch {
		case parent.Input(Probe) == nil:
			op.Role = Probe
		case parent.Input(Build) == nil:
			op.Role = Build
		}
	}
	parent.Children = append(parent.Children, op)
	parent.Inputs = append(parent.Inputs, op)
	op.Consumer = parent
}

// AddExchange appends x, and makes its sender an input of its receiver if it is nobody's yet.
func (p *Plan) AddExchange(x *Exchange) {
	x.To = x.Receiver.Stage
	p.Exchanges = append(p.Exchanges, x)
	x.To.Received = append(x.To.Received, x)
	if n := len(x.To.Inputs); n == 0 || x.To.Inputs[n-1] != x.From {
		x.To.Inputs = append(x.To.Inputs, x.From)
	}
	if x.Sender == nil || x.Sender.Sent != nil {
		return
	}
	x.Sender.Sent = x
	if x.Sender.Consumer == nil {
		x.Sender.Consumer = x.Receiver
		x.Receiver.Inputs = append(x.Receiver.Inputs, x.Sender)
	}
}

// Connect fills in Flow, once all operators and exchanges are added. An edited paste can make fragments
// read each other; such a circle is cut and noticed, so that no walk over Inputs is endless.
func (p *Plan) Connect() {
	p.MarkNamesakes()
	p.Flow = make([]*Operator, 0, len(p.Operators))
	seen := make([]bool, len(p.Operators))
	var stack []*Operator
	walk := func(root *Operator) {
		for stack = append(stack, root); len(stack) > 0; {
			op := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			seen[op.Index] = true
			p.Flow = append(p.Flow, op)
			for _, in := range slices.Backward(op.Inputs) {
				stack = append(stack, in)
			}
		}
	}
	for _, op := range p.Operators {
		if op.Consumer == nil {
			walk(op)
		}
	}
	for _, op := range p.Operators {
		if !seen[op.Index] {
			p.NotifyLoss(op.Line,
				op.Stage.Name+" is fed by stages that read each other in a circle, which no real plan does.")
			op.Consumer.Inputs = slices.DeleteFunc(op.Consumer.Inputs, func(in *Operator) bool { return in == op })
			op.Consumer = nil
			walk(op)
		}
	}
}
