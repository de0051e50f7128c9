package graph

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Sizes in pixels, for text of 12 px.
const (
	cardWidth   = 200
	lineHeight  = 16
	cardPadding = 8
	portSize    = 44
	boxPadding  = 10
	boxHeader   = 42
)

// card is an operator, a fold that stands for several, or a port where an exchange enters a stage.
type card struct {
	node
	op     *plan.Operator
	key    string           // of the fold that the card opens or, beside an op, closes
	hidden []*plan.Operator // that a fold stands for
	title  string
	lines  []string
	slim   bool // an operator that only passes rows on gets one line
	badge  *plan.Finding
	tag    Tag
	inputs []*card
}

// box is a stage. A folded one has one card, which sums it up.
type box struct {
	node
	stage    *plan.Stage
	root     *plan.Operator // nil if the stage is missing
	open     bool
	cards    []*card // parents first
	exchange *plan.Exchange
	target   *card // where the box's rows go; nil for the result
	parent   *box
}

func (s *Scene) build() {
	s.cards = make([]*card, len(s.plan.Operators))
	missing := map[*plan.Operator][]*plan.Exchange{}
	read := map[*plan.Stage]bool{}
	for _, x := range s.plan.Exchanges {
		if x.Sender == nil {
			missing[x.Receiver], read[x.From] = append(missing[x.Receiver], x), true
		}
	}
	b := builder{Scene: s, missing: missing}
	for _, root := range s.folds.roots {
		s.boxes = append(s.boxes, &box{stage: root.Stage, root: root})
	}
	for _, stage := range s.plan.Stages {
		if stage.Missing && !read[stage] {
			s.boxes = append(s.boxes, &box{stage: stage})
		}
	}
	for i := 0; i < len(s.boxes); i++ { // filling a box adds those below it
		b.box = s.boxes[i]
		b.fill()
	}
}

type builder struct {
	*Scene
	box     *box
	missing map[*plan.Operator][]*plan.Exchange // by receiver
}

func (b *builder) add(c *card, parent *card) *card {
	if c.h == 0 {
		rows := 1 + len(c.lines)
		if c.badge != nil {
			rows++
		}
		if c.tag.Text != "" {
			rows++
		}
		c.w, c.h = cardWidth, float64(rows*lineHeight+cardPadding)
		if c.badge != nil {
			c.h += 4
		}
	}
	b.box.cards = append(b.box.cards, c)
	if parent != nil {
		parent.inputs, parent.children = append(parent.inputs, c), append(parent.children, &c.node)
	}
	return c
}

func (b *builder) addBox(below *box, target *card) {
	below.target, below.parent, target.lane = target, b.box, true
	b.box.children = append(b.box.children, &below.node)
	b.boxes = append(b.boxes, below)
}

func (b *builder) fill() {
	stage := b.box.stage
	switch b.box.open = b.box.root != nil && b.folds.open("s"+stage.ID); {
	case b.box.root == nil:
		b.add(&card{title: "Not in the paste"}, nil)
	case b.box.open:
		b.operator(b.box.root, nil)
	default:
		b.summary()
	}
}

func (b *builder) operator(op *plan.Operator, parent *card) {
	role := roleOf(op)
	if parent == nil {
		role = ""
	}
	if key := "o" + op.ID; b.folds.part[op.Index] && !b.folds.open(key) {
		b.fold(&card{node: node{role: role}, key: key, title: wording.Plural(b.folds.size[op.Index], "operator")}, parent, op)
		return
	}
	c := b.describe(op)
	if c.role = role; b.folds.part[op.Index] {
		c.key = "o" + op.ID
	} else if g := b.folds.groups[op.Index]; g != nil && g.members[0] == op {
		c.key = g.key
	}
	b.cards[op.Index] = b.add(c, parent)
	// An exchange ends at the card itself, unless the card has other inputs to keep it in order with.
	entry := func(role string) *card {
		if len(op.Inputs)+len(b.missing[op]) == 1 && role == "" {
			return c
		}
		return b.add(&card{node: node{w: portSize, h: 1, port: true, role: role}}, c)
	}
	for _, in := range op.Inputs {
		switch g := b.folds.groups[in.Index]; {
		case g != nil && !b.folds.open(g.key):
			if g.members[0] == in {
				b.fold(&card{key: g.key, title: groupTitle(g)}, c, g.members...)
			}
		case in.Stage == op.Stage:
			b.operator(in, c)
		default:
			b.addBox(&box{stage: in.Stage, root: in, exchange: in.Sent}, entry(roleOf(in)))
		}
	}
	for _, x := range b.missing[op] {
		b.addBox(&box{stage: x.From, exchange: x}, entry(""))
	}
}

func roleOf(op *plan.Operator) string {
	if op.Heading != "" {
		name, _, _ := strings.Cut(op.Heading, " (")
		return wording.Shorten(strings.TrimSpace(name), 14)
	}
	return string(op.Role)
}

// An operator with this share of the work gets a full card, whatever it is.
const slimShare = 0.05

func (s *Scene) describe(op *plan.Operator) *card {
	c := &card{op: op, title: op.Name, badge: s.badges[op], tag: s.options.Tags[op]}
	plumbing := op.Relays() && op.Variant != plan.Shared && (op.Kind != plan.Receive || s.plan.Engine == plan.Trino)
	if c.slim = plumbing && op.Share.Value < slimShare && c.badge == nil; c.slim {
		// The exchange's own label can be a long way down its lane.
		if in := op.Feed(); op.Kind == plan.Hash && in.Sent != nil && in.Table != "" {
			c.title += " of " + in.Table
		}
		return c
	}
	if op.Subject != "" && op.Kind != plan.Receive {
		c.lines = append(c.lines, op.Subject)
	}
	if rows := rowsLine(op); rows != "" {
		c.lines = append(c.lines, rows)
	}
	return c
}

func rowsLine(op *plan.Operator) string {
	switch estimate := op.EstimatedRows; {
	case op.NeverRan:
		return "never ran"
	case op.Rows.Known() && estimate.Known() && !op.RoughEstimate:
		return op.Rows.Rows() + " · est. " + estimate.Count()
	case op.Rows.Known():
		return op.Rows.Rows()
	case estimate.Known():
		return "est. " + estimate.Rows()
	}
	return ""
}

func groupTitle(g *group) string {
	count, leaf := len(g.members), g.members[0]
	for leaf.Feed() != nil {
		leaf = leaf.Feed()
	}
	switch {
	case !g.alike:
		return wording.Plural(count, "other input")
	case leaf.Reads != nil && leaf.Reads.PartitionOf != "":
		return wording.Plural(count, "partition scan")
	}
	return wording.Plural(count, "similar input")
}

// hide folds op into c, and with it what feeds op: everything, or only within its stage.
func (b *builder) hide(c *card, op *plan.Operator, whole bool) {
	for stack := []*plan.Operator{op}; len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !whole && at.Stage != op.Stage {
			b.addBox(&box{stage: at.Stage, root: at, exchange: at.Sent}, c)
			continue
		}
		b.cards[at.Index], c.hidden = c, append(c.hidden, at)
		if f := b.badges[at]; f != nil && (c.badge == nil || slices.Index(b.plan.Findings, f) < slices.Index(b.plan.Findings, c.badge)) {
			c.badge = f
		}
		if tag := b.options.Tags[at]; c.tag.Text == "" && tag.Text != "" {
			c.tag = Tag{tag.Class, "has " + tag.Class + " operators"}
		}
		for _, x := range b.missing[at] {
			if !whole {
				b.addBox(&box{stage: x.From, exchange: x}, c)
			}
		}
		for _, in := range slices.Backward(at.Inputs) {
			stack = append(stack, in)
		}
	}
}

func (b *builder) fold(c *card, parent *card, roots ...*plan.Operator) {
	var rows plan.Sum
	for _, op := range roots {
		b.hide(c, op, true)
		rows.Add(op.Output())
	}
	c.lines = contents(c.hidden)
	if total := rows.Total(); total.Known() {
		c.lines = append(c.lines, b.estimated()+total.Rows())
	}
	if len(roots) > 1 {
		if outlier := b.outlier(c.hidden); outlier != "" {
			c.lines = append(c.lines, outlier)
		}
	}
	b.add(c, parent)
}

func (s *Scene) estimated() string {
	if s.plan.Analyzed {
		return ""
	}
	return "est. "
}

// outlier names the scan with the most work in a group, by the part of its name that differs from the rest.
func (s *Scene) outlier(hidden []*plan.Operator) string {
	var top *plan.Operator
	for _, op := range hidden {
		if op.Reads != nil && (top == nil || op.Share.Value > top.Share.Value) {
			top = op
		}
	}
	if top == nil || top.Share.Value == 0 {
		return ""
	}
	name := top.Table
	if _, suffix, partition := plan.PartitionParent(name); partition {
		name = suffix[strings.LastIndex(suffix, "prt_"):]
	}
	return "most: " + s.plan.Work.Format(s.plan.Work.Of(top)) + " in " + name
}

// contents names the tables among the operators, as a line of a card.
func contents(operators []*plan.Operator) []string {
	const most = 4
	var tables []string
	for _, op := range operators {
		if name := op.Relation(); op.Reads != nil && name != "" && len(tables) < most && !slices.Contains(tables, name) {
			tables = append(tables, name)
		}
	}
	if tables == nil {
		return nil
	}
	return []string{strings.Join(tables, ", ")}
}

// summary draws a folded stage, and either the stages below it or only their number.
func (b *builder) summary() {
	stage, root := b.box.stage, b.box.root
	c := &card{key: "s" + stage.ID}
	whole := !b.folds.open("b"+stage.ID) && b.folds.size[root.Index] > len(stage.Operators)
	b.hide(c, root, whole)
	if whole {
		stages := map[*plan.Stage]bool{}
		for _, op := range c.hidden {
			stages[op.Stage] = true
		}
		c.key, c.title = "b"+stage.ID, "With "+wording.Plural(len(stages)-1, "stage")+" below"
	} else {
		c.title = mainOperator(c.hidden).Name
	}
	c.lines = append(contents(c.hidden), wording.Plural(len(c.hidden), "operator")+", folded")
	b.add(c, nil)
}

// mainOperator is the one that best says what a stage does.
func mainOperator(operators []*plan.Operator) *plan.Operator {
	main := operators[0]
	for _, op := range operators {
		if main.Relays() && !op.Relays() || !op.Relays() && op.Share.Value > main.Share.Value {
			main = op
		}
	}
	return main
}
