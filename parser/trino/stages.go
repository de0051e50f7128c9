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
		if op.Reads != nil && scan.HasAnyPrefix(op.Reads.Table.Catalog, "awsdatacatalog", "s3tablescatalog/") ||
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
