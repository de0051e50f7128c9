package session

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/timeline"
)

// An action changes the view.
var actions = map[string]func(*call){
	"open":      func(c *call) { c.reveal() },
	"engine":    func(c *call) { c.restart().Engine = plan.Engine(c.Argument) },
	"plan":      func(c *call) { c.restart().Plan = c.number() },
	"after":     func(c *call) { c.restart().AfterPlan = c.number() },
	"pair":      func(c *call) { pair := !c.view.Pair; c.restart().Pair = pair },
	"side":      func(c *call) { c.view.Side = c.number(); c.choosePlace("") },
	"tab":       func(c *call) { c.view.Tab, c.view.From = c.Argument, 0 },
	"metric":    func(c *call) { c.view.Metric = plan.Metric(c.Argument) },
	"direction": turnPicture,
	"expand":    func(c *call) { c.view.Expand, c.view.Folds = graph.Expand(c.Argument), nil },
	"sort":      func(c *call) { c.view.Sort, c.view.From = c.Argument, 1 },
	"page":      func(c *call) { c.view.From = c.number() },
	"line":      func(c *call) { c.view.Tab, c.view.From = "text", c.number() },
	"cite":      func(c *call) { c.view.Tab, c.view.Finding, c.view.From = "text", c.Argument, 0 },
	"sql":       func(c *call) { c.view.Tab, c.view.From = sqlTab, c.number() },
	"row":       func(c *call) { c.chooseInRow(c.number(), 1) },
	"flag":      func(c *call) { c.chooseFinding(c.Argument) },
	"reveal":    revealFindings,
	"ask":       turnToQuestion,
	"choose":    takeChoice,
	"select":    func(c *call) { c.choosePlace(c.Argument) },
	"finding":   func(c *call) { c.view.Finding, c.view.From = c.Argument, 0; c.reveal() },
	"timeline":  func(c *call) { c.view.setTimeline(c.view.timeline().After(c.Argument)) },
	"next":      nextFinding,
	"move":      move,
	"step":      step,
	"fold":      toggleFold,
	"resize":    func(*call) {}, // the request has the new room
}

func (c *call) number() int {
	n, _ := strconv.Atoi(c.Argument)
	return n
}

// restart forgets what only made sense for the plan that was shown.
func (c *call) restart() *View {
	v := c.view
	v.Pair, v.Side, v.Folds, v.Selected, v.Finding, v.Step, v.From = false, 0, nil, "", "", 0, 0
	v.setTimeline(timeline.State{})
	return v
}

func (c *call) choosePlace(selected string) {
	v := c.view
	v.Selected, v.Finding, v.Step, v.From = selected, "", 0, 0
	v.Side = max(min(v.Side, len(c.sides)-1), 0)
	c.reveal()
}

// subject lists the operators that the view is about: a step's, the selected one, or else a finding's.
func (c *call) subject() []*plan.Operator {
	if c.view.Step > 0 {
		return c.walk().Step(min(c.view.Step, c.walk().Len()) - 1).Operators
	}
	if op := c.selected(); op != nil {
		return []*plan.Operator{op}
	}
	for _, f := range c.current().plan.Findings {
		if f.ID == c.view.Finding {
			return f.Operators
		}
	}
	return nil
}

// reveal opens the folds that hide the subject.
func (c *call) reveal() { c.unfoldTo(c.subject()) }

func nextFinding(c *call) {
	findings := c.current().plan.Findings
	if len(findings) == 0 || c.view.HideFindings {
		return
	}
	at := slices.IndexFunc(findings, func(f *plan.Finding) bool { return f.ID == c.view.Finding })
	if c.Argument == "-1" {
		at = max(at, 0) - 2 + len(findings)
	}
	c.chooseFinding(findings[(at+1)%len(findings)].ID)
}

func (c *call) chooseFinding(id string) {
	c.choosePlace("")
	c.view.Finding = id
	c.reveal()
}

// move follows an arrow key through the picture.
func move(c *call) {
	if c.view.Tab == sqlTab {
		moveInSQL(c)
		return
	}
	op, p := c.selected(), c.current().plan
	if op == nil {
		c.choosePlace(p.Flow[0].ID)
		return
	}
	direction := c.Argument
	if c.scene(c.view.Side).Sideways() {
		direction = map[string]string{"Right": "Up", "Left": "Down", "Up": "Left", "Down": "Right"}[direction]
	}
	switch {
	case direction == "Up" && op.Consumer != nil:
		op = op.Consumer
	case direction == "Down" && len(op.Inputs) > 0:
		op = op.Inputs[0]
	case direction == "Left" || direction == "Right":
		op = neighbour(op, map[string]int{"Left": -1, "Right": 1}[direction])
	}
	c.choosePlace(op.ID)
}

// neighbour is the next branch to one side, at the nearest fork that has one.
func neighbour(op *plan.Operator, offset int) *plan.Operator {
	for at := op; at.Consumer != nil; at = at.Consumer {
		siblings := at.Consumer.Inputs
		if i := slices.Index(siblings, at) + offset; i >= 0 && i < len(siblings) {
			return siblings[i]
		}
	}
	return op
}

// step takes a step's number, 0 to stop, or a signed offset.
func step(c *call) {
	number := c.number()
	if strings.HasPrefix(c.Argument, "+") || number < 0 {
		number = max(c.view.Step+number, 1)
	}
	c.choosePlace("")
	c.view.Step = min(number, c.walk().Len())
	c.reveal()
}
