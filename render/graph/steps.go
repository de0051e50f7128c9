package graph

// A plan with its SQL is summarised as the steps that its author wrote. A summary can end where a CTE does, and is
// named after the CTEs in it. A plan without SQL, or of one block, has no steps and pays nothing for them.

import (
	"slices"
	"strconv"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	mostSteps   = 24 // that are tried one by one
	enoughSteps = 5  // so many tell a stage's story, and only a dominant one is then worth cutting into operators
)

// findSteps marks where each step starts. What only passes rows on goes with the operator that takes them.
func (s *survey) findSteps() {
	if s.plan.Steps() == nil {
		return
	}
	n := len(s.plan.Operators)
	s.head, s.stepInterest = make([]*plan.Operator, n), make([]float64, n)
	for _, op := range s.plan.Flow {
		head, up := op, op.Consumer
		if up != nil && (op.Part == s.head[up.Index].Part || op.Part == nil && trivial(op)) {
			head = s.head[up.Index]
		}
		s.head[op.Index] = head
		s.stepInterest[head.Index] += s.interest[op.Index]
	}
}

// trivial reports whether op has so little work that to count it with a neighbour's CTE would mislead nobody.
func trivial(op *plan.Operator) bool {
	const mostShare = 0.01
	return op.Share.Value < mostShare
}

// headsIn lists the operators with which a step starts within a stage, the most interesting step first.
func (s *survey) headsIn(stage *plan.Stage) (heads []*plan.Operator) {
	if s.head == nil {
		return nil
	}
	for _, op := range s.uncrowded(stage.Operators) {
		if s.head[op.Index] == op && op.Consumer != nil && op.Consumer.Stage == stage {
			heads = append(heads, op)
		}
	}
	return plan.Largest(heads, mostSteps, func(op *plan.Operator) float64 { return s.stepInterest[op.Index] })
}

// headsOfGroups lists the roots of the stages with which a step starts, the most interesting step first. A stage is
// taken for the step of its foremost operator.
func (s *survey) headsOfGroups() (heads []*plan.Operator) {
	if s.head == nil {
		return nil
	}
	step := make([]*plan.Operator, len(s.plan.Stages))
	for _, stage := range s.plan.Stages {
		for _, top := range s.foremost(stage.Operators, 1) {
			step[stage.Index] = s.head[top.Index]
		}
	}
	for _, op := range s.uncrowded(s.plan.Flow) {
		if op.Consumer != nil && step[op.Stage.Index].Part != step[op.Consumer.Stage.Index].Part {
			heads = append(heads, op)
		}
	}
	interest := func(op *plan.Operator) float64 { return s.stepInterest[step[op.Stage.Index].Index] }
	return plan.Largest(heads, mostSteps, interest)
}

// separate ends summaries at the heads: at all of them, or else at as many as there is room for, which it counts.
// The stage, if one is given, is opened for them.
func (f *fitting) separate(heads []*plan.Operator, stage *plan.Stage) (separated int) {
	try := func(heads ...*plan.Operator) bool {
		return f.try(func(d *detail) {
			for _, op := range heads {
				d.apart[op.Index] = true
			}
			if stage != nil {
				d.open[stage.Index], d.boxed[stage.Index] = true, true
			}
		})
	}
	if len(heads) == 0 || try(heads...) {
		return len(heads)
	}
	for i, misses := 0, 0; i < len(heads) && misses < mostMisses; i++ {
		if try(heads[i]) {
			separated, misses = separated+1, 0
		} else {
			misses++
		}
	}
	return separated
}

// stepsOf names the parts of the SQL that the operators are in, the one with the most work first.
func (s *Scene) stepsOf(operators []*plan.Operator) (names []string) {
	const most = 100
	var parts []*plan.Part
	work, sure := map[*plan.Part]float64{}, map[*plan.Part]bool{}
	for _, op := range operators {
		if trivial(op) && (op.Part == nil || s.slim(op)) {
			continue
		}
		if _, seen := work[op.Part]; !seen {
			parts = append(parts, op.Part)
		}
		work[op.Part] += op.Share.Value
		sure[op.Part] = sure[op.Part] || !op.Unsure
	}
	if !slices.ContainsFunc(parts, func(part *plan.Part) bool { return part != nil }) {
		return nil
	}
	for _, part := range plan.Largest(parts, most, func(part *plan.Part) float64 { return work[part] }) {
		switch {
		case part == nil:
			names = append(names, "unplaced work")
		case sure[part]:
			names = append(names, wording.PartName(part))
		default:
			names = append(names, "perhaps "+wording.PartName(part))
		}
	}
	return names
}

// listIn gives as many names as fit, and counts the rest: "engagement, final +3". The count is never cut off, or one
// CTE would seem to have the time of several.
func listIn(names []string, width float64) string {
	if len(names) == 0 {
		return ""
	}
	rest := func(listed int) string {
		if listed == len(names) {
			return ""
		}
		return " +" + strconv.Itoa(len(names)-listed)
	}
	text, listed := names[0], 1
	for listed < len(names) && textWidth(text+", "+names[listed]+rest(listed+1)) <= width {
		text, listed = text+", "+names[listed], listed+1
	}
	return fit(text, width-textWidth(rest(listed))) + rest(listed)
}

// nameSteps names a summary's CTEs: in its title within a stage, and under the title of a stage or a group.
func (s *Scene) nameSteps(c *card) {
	const shareWidth = 34 // of the percentage beside a title
	if s.head == nil {
		return
	}
	// A trial knows only the first operators of a large summary, so that always has room for the names.
	large, names := c.total > largeSummary, s.stepsOf(c.hidden)
	switch {
	case c.box.open && names != nil && c.roots == 1:
		if len(names) == 1 && isPiece(c.hidden) {
			names[0] = "in " + names[0]
		}
		c.title, c.slim = listIn(names, (s.textRoom()-signWidth-shareWidth)/boldFactor), false
	case !c.box.open && (names != nil || large):
		c.lines, c.named = slices.Concat([]string{listIn(names, s.textRoom()/boldFactor)}, c.lines), true
	}
}

// isPiece reports whether some operators of one part leave enough of its work out that their time is not the part's.
func isPiece(operators []*plan.Operator) bool {
	const nearlyAll = 0.95
	share, whole := 0.0, 0.0
	for _, op := range operators {
		if op.Part != nil && !op.Unsure {
			whole = max(whole, op.Part.Share.Value)
		}
		share += op.Share.Value
	}
	return share < nearlyAll*whole
}

// startsStep reports whether op is the first in its step to do more than pass rows on. Its card names the step.
func (s *Scene) startsStep(op *plan.Operator) bool {
	if s.head == nil {
		return false
	}
	up := op.Consumer
	for up != nil && s.slim(up) {
		up = up.Consumer
	}
	return up == nil || up.Part != op.Part
}

// remarkOn says, for an open stage's heading, which CTEs it carries out and, if there is room, where it runs.
func (s *Scene) remarkOn(stage *plan.Stage, width float64) string {
	if s.head == nil || len(s.plan.Stages) == 1 {
		return stage.Distribution
	}
	lines := joinInLines([]string{listIn(s.stepsOf(stage.Operators), width), stage.Distribution}, width)
	if len(lines) == 0 {
		return ""
	}
	return lines[0]
}
