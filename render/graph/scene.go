package graph

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// card is an operator, a summary of several, or a port where an exchange enters a stage.
type card struct {
	node
	face
	box    *box
	op     *plan.Operator
	key    string           // of the fold that a summary opens
	hidden []*plan.Operator // that a summary stands for, parents first; in a trial, only the first few
	total  int              // of those operators
	roots  int              // how many of them send their rows out of the summary
	badges []*plan.Finding
	tag    Tag
	inputs []*card
	sender *box // of a port, or of a card that an exchange enters directly

	// Where the inputs go that are not drawn by themselves.
	rest    *card
	restBox *box
}

// box is a stage or a group of stages. Unless it is open it has one card, which sums it up.
type box struct {
	node
	stage     *plan.Stage // a group's first
	stages    int
	group     bool
	crowd     bool // a group of many siblings
	layer     int  // how many such groups are directly above it
	open      bool
	missing   bool
	cards     []*card          // parents first
	exchanges []*plan.Exchange // by which its rows leave
	label     []string         // says so, in a band along its top
	target    *card            // where its rows go; nil for the result
	parent    *box
	senders   []*box  // in order across the flow
	entry     float64 // where its arrow meets its parent, from that one's centre
}

// A summary of more operators than this has a fixed number of lines, so that a trial need not word it.
const largeSummary = 24

type builder struct {
	*Scene
	trial bool
	top   card // stands for the consumer of the plan's roots
}

// build turns the detail into boxes and cards. A trial gives up, and returns false, once it has too many.
func (s *Scene) build(trial bool) bool {
	s.boxes, s.count = nil, 0
	b := builder{Scene: s, trial: trial}
	for _, op := range s.plan.Flow {
		c := b.cardFor(op)
		s.cards[op.Index] = c
		c.total++
		if c.op == nil && (!trial || c.total <= largeSummary) {
			c.hidden = append(c.hidden, op)
		}
		if trial && s.count > mostCards {
			return false
		}
	}
	b.addMissing()
	b.addMarks()
	for _, each := range s.boxes {
		b.finish(each)
	}
	return true
}

// cardFor finds or makes the card of an operator whose consumer has one.
func (b *builder) cardFor(op *plan.Operator) *card {
	parent := &b.top
	if op.Consumer != nil {
		parent = b.cards[op.Consumer.Index]
	}
	// A join's two sides stay apart. Other siblings that are not drawn share a card.
	shares := parent.op == nil || len(parent.op.Inputs) > 2
	if op.Consumer == nil || op.Consumer.Stage != op.Stage {
		return b.enterStage(op, parent, shares)
	}
	drawn := parent.box.open && b.detail.drawn[op.Index]
	apart := parent.box.open && b.detail.apart[op.Index]
	switch {
	case apart:
	case !drawn && parent.op == nil:
		return parent
	case !drawn && shares && parent.rest != nil:
		parent.rest.role = ""
		parent.rest.roots++
		return parent.rest
	}
	c := b.addCard(parent.box, parent, roleOf(op))
	switch {
	case drawn:
		c.op = op
	case !apart:
		parent.rest = c
	case parent.op == nil: // a role would not say to which of the summary's operators
		c.role = ""
	}
	return c
}

func (b *builder) enterStage(op *plan.Operator, parent *card, shares bool) *card {
	boxed, apart := b.detail.boxed[op.Stage.Index], b.detail.apart[op.Index]
	inGroup := parent.box != nil && parent.box.group
	nextLayer := inGroup && parent.box.crowd && parent.box.layer < b.detail.layers
	var to *box
	switch {
	case !boxed && !apart && inGroup && !nextLayer:
		parent.box.stages++
		return parent
	case !boxed && !apart && shares && parent.restBox != nil:
		to = parent.restBox
		to.stages++
		to.cards[0].roots++
	default:
		to = b.addBox(op.Stage, parent, roleOf(op))
		to.group, to.open = !boxed, boxed && b.detail.open[op.Stage.Index]
		if to.group && !apart {
			parent.restBox, to.crowd = to, b.crowded[op.Index]
			if inGroup {
				to.layer = parent.box.layer + 1
			}
		} else if to.open && b.detail.drawn[op.Index] {
			to.cards[0].op = op
		}
	}
	if op.Sent != nil {
		to.exchanges = append(to.exchanges, op.Sent)
	}
	return to.cards[0]
}

func (b *builder) addCard(in *box, parent *card, role string) *card {
	c := &card{node: node{role: role}, box: in, roots: 1}
	in.cards = append(in.cards, c)
	b.count++
	if parent != nil {
		parent.inputs = append(parent.inputs, c)
	}
	return c
}

// addBox adds a box with its first card. In an open stage its rows arrive at a port, which keeps them
// in order with the target's other inputs.
func (b *builder) addBox(stage *plan.Stage, target *card, role string) *box {
	added := &box{stage: stage, stages: 1, parent: target.box}
	b.boxes = append(b.boxes, added)
	b.addCard(added, nil, "")
	switch {
	case target.box == nil:
	case target.box.open:
		added.target = b.addCard(target.box, target, role)
		added.target.port, added.target.sender = true, added
	default:
		added.target, target.box.senders = target, append(target.box.senders, added)
	}
	return added
}

// addMissing draws the stages that are named but not in the paste. Many with one reader share a box.
func (b *builder) addMissing() {
	const mostApart = 2
	read := map[*plan.Stage]bool{}
	added := map[*card][]*box{}
	add := func(stage *plan.Stage, target *card, exchanges ...*plan.Exchange) {
		if len(added[target]) < mostApart || b.options.Expand != Auto {
			missing := b.addBox(stage, target, "")
			missing.missing, missing.exchanges = true, exchanges
			added[target] = append(added[target], missing)
			return
		}
		last := added[target][mostApart-1]
		last.stages, last.exchanges = last.stages+1, append(last.exchanges, exchanges...)
	}
	for _, x := range b.plan.Exchanges {
		if x.Sender == nil {
			read[x.From] = true
			add(x.From, b.cards[x.Receiver.Index], x)
		}
	}
	for _, stage := range b.plan.Stages {
		if stage.Missing && !read[stage] {
			add(stage, &b.top)
		}
	}
}

// addMarks hands each badge and tag to the card that its operator is on.
func (b *builder) addMarks() {
	const mostBadges = 2
	for _, op := range b.marked {
		c, f := b.cards[op.Index], b.badges[op]
		sameRule := func(other *plan.Finding) bool { return other.Rule == f.Rule }
		if f != nil && len(c.badges) < mostBadges && !slices.ContainsFunc(c.badges, sameRule) {
			c.badges = append(c.badges, f)
		}
		switch tag := b.options.Tags[op]; {
		case tag.Text == "" || c.tag.Text != "":
		case c.total == 1 || tag.Class == Noted:
			c.tag = tag
		default:
			c.tag = Tag{tag.Class, "has " + tag.Class + " operators"}
		}
	}
}

// finish words and sizes a box's cards, and links up the two trees that are laid out.
func (b *builder) finish(in *box) {
	in.group = in.stages > 1 // a group of one is just that stage
	for _, c := range in.cards {
		// A step of one operator is still known by its name.
		if in.open && c.op == nil && c.total == 1 && !b.detail.apart[c.hidden[0].Index] {
			c.op, c.hidden = c.hidden[0], nil
		}
		// An exchange needs no port where it is the card's only input.
		if len(c.inputs) == 1 && c.inputs[0].port && c.inputs[0].role == "" {
			c.sender, c.inputs[0].sender = c.inputs[0].sender, nil
			c.sender.target, c.inputs = c, nil
		}
	}
	in.cards = slices.DeleteFunc(in.cards, func(c *card) bool { return c.port && c.sender == nil })
	for _, c := range in.cards {
		c.lane = c.sender != nil
		for _, input := range c.inputs {
			c.children = append(c.children, &input.node)
		}
		b.word(c)
	}
	if in.open {
		in.senders = sendersInOrder(in.cards[0])
	}
	for _, sender := range in.senders {
		in.children = append(in.children, &sender.node)
	}
}

func sendersInOrder(root *card) (senders []*box) {
	for stack := []*card{root}; len(stack) > 0; {
		c := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if c.sender != nil {
			senders = append(senders, c.sender)
		}
		for _, in := range slices.Backward(c.inputs) {
			stack = append(stack, in)
		}
	}
	return senders
}

func roleOf(op *plan.Operator) string {
	if op.Heading != "" {
		name, _, _ := strings.Cut(op.Heading, " (")
		return wording.Shorten(strings.TrimSpace(name), 14)
	}
	return string(op.Role)
}
