package trino

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
)

var errNoOperators = errors.New("the Trino plan is cut off before its first operator; copy all of the result")

type builder struct {
	*plan.Plan
	stages    map[string]*plan.Stage
	fragments map[*plan.Stage]*fragment
	nodes     []*node // by the index of their operators
	stageNoun string
	next      int // the lowest stage number that nothing printed uses
}

// build turns the fragments that a reader has found into p's stages, operators and exchanges.
func build(p *plan.Plan, fragments []*fragment) error {
	b := &builder{Plan: p, stages: map[string]*plan.Stage{}, fragments: map[*plan.Stage]*fragment{}}
	b.stageNoun = profile.Of(p).Stage
	for _, f := range fragments {
		b.reserve(f.id)
		for _, n := range f.nodes {
			b.reserve(n.head.sources()...)
		}
	}
	for _, f := range fragments {
		b.addFragment(f)
	}
	if len(p.Operators) == 0 {
		return errNoOperators
	}
	for _, op := range p.Operators {
		sources := b.nodes[op.Index].head.sources()
		for _, id := range sources {
			b.connect(op, id)
		}
		if sources != nil {
			const mostNamed = 8
			named := strings.Join(sources[:min(len(sources), mostNamed)], ", ")
			op.Subject = "from " + strings.ToLower(b.stageNoun) + " " + named
		}
		p.Analyzed = p.Analyzed || op.Rows.Known() || op.Time.Known()
	}
	b.finish()
	// The figures of a query's record need not add up: its tasks may have been cut short, or not have reported yet.
	if p.Run == nil {
		b.check()
	}
	return nil
}

// fragmentOf returns an empty fragment for a stage that is missing or inferred.
func (b *builder) fragmentOf(s *plan.Stage) *fragment { return cmp.Or(b.fragments[s], noFragment) }

var noFragment = &fragment{}

func (b *builder) reserve(ids ...string) {
	for _, id := range ids {
		if number, err := strconv.Atoi(id); err == nil {
			b.next = max(b.next, number+1)
		}
	}
}

// flavour knows Athena by its catalog and its own stage figure, and Presto by the style that Trino left behind.
func (b *builder) flavour() (found plan.Flavour) {
	for i, op := range b.Operators {
		if op.Reads != nil && strings.HasPrefix(op.Reads.Table.Catalog, "awsdatacatalog") ||
			b.fragmentOf(op.Stage).athena {
			return plan.Athena
		}
		if b.Version == "" && b.nodes[i].presto {
			found = plan.Presto
		}
	}
	return found
}

// stage adds a stage, under a number of our own if the engine printed none.
func (b *builder) stage(id string, line int) *plan.Stage {
	noun := b.stageNoun
	if id == "" {
		noun, id = "Stage", strconv.Itoa(b.next)
		b.next++
		b.StagesInferred = true
	}
	b.stages[id] = b.AddStage(noun, id, line)
	return b.stages[id]
}

func (b *builder) addFragment(f *fragment) {
	s := b.stage(f.id, f.line)
	b.fragments[s] = f
	f.setFigures(s)
	if len(f.nodes) == 0 {
		s.Missing = true
		b.NotifyLoss(f.line, s.Name+" is cut off before its first operator.")
		return
	}
	if f.id == "" && f.nodes[0].head.name != "Output" {
		b.NotifyLoss(f.line, "This is an excerpt: the top of the plan is not in the paste.")
	}
	first := len(b.Operators)
	for _, n := range f.nodes {
		op := describe(n)
		b.nodes = append(b.nodes, n)
		if n.parent < 0 {
			b.AddOperator(op, s, nil)
			continue
		}
		parent := b.Operators[first+n.parent]
		if parent.Kind != plan.Receive {
			b.AddOperator(op, parent.Stage, parent)
			continue
		}
		b.AddOperator(op, b.stage("", n.line), parent)
		b.AddExchange(logicalExchange(f.nodes[n.parent].head, op, parent))
	}
}

var movements = map[string]plan.Movement{
	"GATHER": plan.Gather, "REPARTITION": plan.Redistribute, "REPLICATE": plan.Broadcast,
	"SINGLE": plan.Gather, "COORDINATOR_ONLY": plan.Gather, "BROADCAST": plan.Broadcast,
}

func logicalExchange(h head, sender, receiver *plan.Operator) *plan.Exchange {
	label := scan.Before(h.first("type"), " ")
	x := &plan.Exchange{
		From: sender.Stage, Sender: sender, Receiver: receiver, Line: receiver.Line,
		Label: label, Movement: movements[label],
	}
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
		b.NotifyLoss(receiver.Line, from.Name+" is read here but is not in the paste.")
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
	var cpu plan.Sum
	for _, s := range b.Stages {
		cpu.Add(s.CPU)
	}
	b.Totals.CPU = cpu.Total()
	b.timeFromShares()
	for _, x := range b.Exchanges {
		inferRouting(x)
	}
	b.Connect()
	b.resolveSymbols()
	b.Flavour = b.flavour()
	b.inheritEstimates()
	b.ownCosts()
	for _, x := range b.Exchanges {
		weigh(x, b.fragmentOf(x.From).sent)
	}
	for _, s := range b.Stages {
		runs := b.fragmentOf(s).runs
		s.Placement, s.Coordinator = placement(s, runs), runs == "COORDINATOR_ONLY"
		s.Distribution = cmp.Or(runs, strings.ToUpper(string(s.Placement)))
		if s.Workers.Value > 1 {
			s.Distribution = strings.TrimPrefix(s.Distribution+", "+s.Workers.Count()+" tasks", ", ")
		}
	}
	b.MergeUnprinted = b.mergeUnprinted()
	if b.MergeUnprinted {
		b.Totals.CPU = b.Totals.CPU.As(plan.AtLeast)
	}
}

// weigh takes the volume from the producer, which counts one copy of a broadcast; the receiver counts all.
func weigh(x *plan.Exchange, sent volume) {
	counted := x.Sender
	if counted == nil {
		counted = x.Receiver
	}
	x.Rows, x.Bytes = sent.rows.Or(counted.Output()), sent.bytes.Or(counted.OutputBytes())
	x.Measured = sent.rows.Known() || counted.Rows.Known()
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

func placement(s *plan.Stage, runs string) plan.Placement {
	switch scan.Before(runs, " ") {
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
