package trino

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/tree"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
)

var errNoOperators = errors.New("the Trino plan is cut off before its first operator; copy all of the result")

type builder struct {
	*plan.Plan
	stages  map[string]*plan.Stage
	sources map[*plan.Operator][]string
	next    int // the lowest stage number that nothing printed uses
}

func build(p *plan.Plan, fragments []*fragment) error {
	b := &builder{Plan: p, stages: map[string]*plan.Stage{}, sources: map[*plan.Operator][]string{}}
	readPreamble(p)
	heads := make([][]head, len(fragments))
	for i, f := range fragments {
		f.nodes = withoutInitialPlans(p, f.nodes)
		b.reserve(f.id)
		for _, n := range f.nodes {
			h := parseHead(n.head)
			heads[i] = append(heads[i], h)
			b.reserve(h.sources()...)
		}
	}
	for i, f := range fragments {
		if err := b.addFragment(f, heads[i]); err != nil {
			return err
		}
	}
	if len(p.Operators) == 0 {
		return errNoOperators
	}
	for _, op := range p.Operators {
		for _, id := range b.sources[op] {
			b.connect(op, id)
		}
		p.Analyzed = p.Analyzed || op.Rows.Known() || op.Time.Known()
	}
	b.finish()
	return nil
}

func (b *builder) reserve(ids ...string) {
	for _, id := range ids {
		if number, err := strconv.Atoi(id); err == nil {
			b.next = max(b.next, number+1)
		}
	}
}

func readPreamble(p *plan.Plan) {
	for _, d := range p.Details {
		if d.Key != "Queued" {
			p.Version = d.Value
			release, _ := scan.Digits(d.Value)
			p.Release, _ = strconv.Atoi(release) // 0 if it is no number
			continue
		}
		p.Totals.Queued = scan.Duration(d.Value)
		p.Totals.Planning = scan.Duration(scan.After(d.Value, "Analysis: ")).Plus(scan.Duration(scan.After(d.Value, "Planning: ")))
		p.Totals.Execution = scan.Duration(scan.After(d.Value, "Execution: "))
	}
}

// flavour knows Athena by its catalog and its own stage figure, and Presto by the style that Trino left behind.
func flavour(p *plan.Plan) (found plan.Flavour) {
	for _, op := range p.Operators {
		if op.Reads != nil && strings.HasPrefix(op.Reads.Table.Catalog, "awsdatacatalog") ||
			strings.Contains(plan.Find(op.Stage.Details, "CPU").Value, "Data Scanned: ") {
			return plan.Athena
		}
		if p.Version == "" && scan.ContainsAny(op.Printed, "] => [", ") => [", "[PlanNodeId ", "TableHandle {connectorId") {
			found = plan.Presto
		}
	}
	return found
}

func withoutInitialPlans(p *plan.Plan, nodes []*node) []*node {
	below := -1 // the column of the initial plan that is being left out
	return slices.DeleteFunc(nodes, func(n *node) bool {
		if n.column <= below {
			below = -1
		}
		if below < 0 && strings.HasPrefix(n.head, initialPlan) {
			below = n.column
			p.Notify(n.line, "This is the initial version of an adaptive plan. Only the current one is drawn.")
		}
		return below >= 0
	})
}

// stage adds a stage, under a number of our own if the engine printed none.
func (b *builder) stage(id string, line int) *plan.Stage {
	noun := profile.Of(b.Plan).Stage
	if id == "" {
		noun, id = "Stage", strconv.Itoa(b.next)
		b.next++
		b.StagesInferred = true
	}
	b.stages[id] = b.AddStage(noun, id, line)
	return b.stages[id]
}

func (b *builder) addFragment(f *fragment, heads []head) error {
	s := b.stage(f.id, f.line)
	s.Distribution, s.Details = f.runs, f.details
	if len(f.nodes) == 0 {
		s.Missing = true
		b.Notify(f.line, s.Name+" is cut off before its first operator.")
		return nil
	}
	if f.id == "" && heads[0].name != "Output" {
		b.Notify(f.line, "This is an excerpt: the top of the plan is not in the paste.")
	}
	items := make([]tree.Item, len(f.nodes))
	for i, n := range f.nodes {
		items[i] = tree.Item{Name: heads[i].name, Line: n.line, Column: n.column, Arity: heads[i].Arity}
		if items[i].Arity == tree.Several && i+1 < len(f.nodes) && f.nodes[i+1].last {
			items[i].Arity = tree.Unary
		}
	}
	if err := tree.Build(b.Plan, items, nil); err != nil {
		return err
	}
	first := len(b.Operators)
	for i, n := range f.nodes {
		op := describe(n, heads[i])
		if ids := heads[i].sources(); ids != nil {
			b.sources[op] = ids
		}
		if items[i].Parent < 0 {
			b.AddOperator(op, s, nil)
			continue
		}
		parent := b.Operators[first+items[i].Parent]
		if parent.Kind != plan.Receive {
			b.AddOperator(op, parent.Stage, parent)
			continue
		}
		b.AddOperator(op, b.stage("", n.line), parent)
		b.AddExchange(logicalExchange(heads[items[i].Parent], op, parent))
	}
	return nil
}

var movements = map[string]plan.Movement{
	"GATHER": plan.Gather, "REPARTITION": plan.Redistribute, "REPLICATE": plan.Broadcast,
	"SINGLE": plan.Gather, "COORDINATOR_ONLY": plan.Gather, "BROADCAST": plan.Broadcast,
}

func logicalExchange(h head, sender, receiver *plan.Operator) *plan.Exchange {
	label := scan.Before(h.first("type"), " ")
	x := &plan.Exchange{From: sender.Stage, Sender: sender, Receiver: receiver, Line: receiver.Line, Label: label, Movement: movements[label]}
	if h.name == "RemoteMerge" {
		x.Movement, x.Label = plan.Gather, "MERGE"
	}
	return x
}

// connect labels an exchange from its producer's header.
func (b *builder) connect(receiver *plan.Operator, id string) {
	from := b.stages[id]
	if from == nil {
		from = b.stage(id, receiver.Line)
		from.Missing = true
		b.Notify(receiver.Line, from.Name+" is read here but is not in the paste.")
	}
	x := &plan.Exchange{From: from, Receiver: receiver, Line: receiver.Line}
	if len(from.Roots) > 0 {
		x.Sender = from.Roots[0]
	}
	if d := plan.Find(from.Details, "Output partitioning"); d.Line > 0 {
		keysAt := max(strings.LastIndex(d.Value, " ["), 0)
		if d.Value == "" || d.Value[0] != '[' && keysAt == 0 {
			keysAt = len(d.Value)
		}
		x.Label, x.Line, x.Movement = d.Value[:keysAt], d.Line, plan.Redistribute
		if movement, named := movements[x.Label]; named {
			x.Movement = movement
		}
		x.Keys = scan.Split(scan.Unbracket(strings.TrimSpace(scan.Before(d.Value[keysAt:], "][$hash"))), ", ")
		x.By = symbols(x.Keys)
	}
	receiver.Subject = "from " + strings.ToLower(profile.Of(b.Plan).Stage) + " " + strings.Join(b.sources[receiver][:min(len(b.sources[receiver]), 8)], ", ")
	b.AddExchange(x)
}

// inferRouting fills in what JSON and logical plans do not print, where the consumer leaves no doubt.
func inferRouting(x *plan.Exchange) {
	below := x.Receiver
	for below.Parent != nil && below.Parent.Stage == below.Stage && (below.Parent.Kind == plan.Local || below.Parent.Name == "Project") {
		below = below.Parent
	}
	movement, keys := plan.Unlabelled, []string(nil)
	switch consumer := below.Parent; {
	case x.Receiver.Name == "RemoteMerge", consumer != nil && consumer.Name == "Output":
		movement = plan.Gather
	case consumer == nil:
	case consumer.Kind == plan.Join && below.Role == plan.Build && (consumer.Joins.Label == "REPLICATED" || consumer.Name == "CrossJoin"):
		movement = plan.Broadcast
	case consumer.Kind == plan.Join && consumer.Joins.Label == "PARTITIONED":
		if movement, keys = plan.Redistribute, consumer.Joins.ProbeKeys; below.Role == plan.Build {
			keys = consumer.Joins.BuildKeys
		}
	case (consumer.Name == "Aggregate" || consumer.Kind == plan.Window) && !consumer.Partial:
		if movement, keys = plan.Redistribute, consumer.Keys; keys == nil {
			movement = plan.Gather
		}
	case consumer.Kind == plan.Limit && !consumer.Partial:
		movement = plan.Gather
	}
	if x.Movement == "" {
		x.Movement = movement
	}
	if x.Movement == plan.Redistribute && x.Keys == nil && x.Label != "ROUND_ROBIN" {
		x.Keys, x.By = keys, symbols(keys)
	}
}

func (b *builder) finish() {
	sentRows, sentBytes := make([]plan.Figure, len(b.Stages)), make([]plan.Figure, len(b.Stages))
	var cpu plan.Sum
	for i, s := range b.Stages {
		sentRows[i], sentBytes[i] = readStage(s)
		cpu.Add(s.CPU)
	}
	b.Totals.CPU = cpu.Total()
	timeFromShares(b.Plan)
	for _, x := range b.Exchanges {
		inferRouting(x)
	}
	b.Connect()
	resolveSymbols(b.Plan)
	b.Flavour = flavour(b.Plan)
	inheritEstimates(b.Plan)
	ownCosts(b.Plan)
	for _, x := range b.Exchanges {
		weigh(x, sentRows[x.From.Index], sentBytes[x.From.Index])
	}
	for _, s := range b.Stages {
		s.Placement, s.Coordinator = placement(s), s.Distribution == "COORDINATOR_ONLY"
		if s.Distribution == "" {
			s.Distribution = strings.ToUpper(string(s.Placement))
		}
		if s.Workers.Value > 1 {
			s.Distribution = strings.TrimPrefix(s.Distribution+", "+s.Workers.Count()+" tasks", ", ")
		}
	}
}

// weigh takes the volume from the producer, which counts one copy of a broadcast; the receiver counts all.
func weigh(x *plan.Exchange, rows, bytes plan.Figure) {
	counted := x.Sender
	if counted == nil {
		counted = x.Receiver
	}
	x.Rows, x.Bytes = rows.Or(counted.Output()), bytes.Or(counted.OutputBytes())
	x.Measured = rows.Known() || counted.Rows.Known()
	// A partial aggregate's estimate repeats its input.
	if !x.Measured && counted.RoughEstimate {
		x.Rows, x.Bytes = x.Rows.As(plan.AtMost), x.Bytes.As(plan.AtMost)
	}
	switch {
	case x.Movement != plan.Broadcast || !x.Measured:
	case x.Sender == nil:
		x.Copies = plan.Exactly(1)
	case len(x.Receiver.Inputs) == 1 && x.Receiver.Rows.Value >= x.Rows.Value:
		x.Copies = x.Receiver.Rows.Per(x.Rows).Or(x.To.Workers)
	default:
		x.Copies = x.To.Workers
	}
}

func placement(s *plan.Stage) plan.Placement {
	switch scan.Before(s.Distribution, " ") {
	case "SINGLE", "COORDINATOR_ONLY":
		return plan.Single
	case "SOURCE":
		return plan.Source
	case "HASH", "FIXED":
		return plan.Hashed
	case "":
	default:
		return plan.Parallel
	}
	if slices.ContainsFunc(s.Operators, func(op *plan.Operator) bool { return op.Kind == plan.Scan }) {
		return plan.Source
	}
	for _, x := range s.Received {
		switch x.Movement {
		case plan.Gather:
			return plan.Single
		case plan.Redistribute:
			return plan.Hashed
		}
	}
	return ""
}
