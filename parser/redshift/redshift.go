// Package redshift gives meaning to Redshift's arrow tree. Redshift prints no stages, so they are cut
// wherever the plan shows that rows move.
package redshift

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
)

// Recognises reports whether out is Redshift's.
func Recognises(out *pgtree.Output) bool {
	return slices.ContainsFunc(out.Nodes, func(n *pgtree.Node) bool { return n.Site != "" || n.Label != "" })
}

// Build fills in p, with the lines that the system views add to its nodes. Nodes and operators share their indexes.
func Build(p *plan.Plan, out *pgtree.Output, added map[any][]plan.Detail) {
	p.StagesInferred, p.Details, p.Warnings = true, out.Footer, out.Warnings
	unanalyzed := map[string]bool{}
	for _, warning := range out.Warnings {
		for _, table := range scan.Split(scan.After(warning.Value, "missing statistics: "), ", ") {
			unanalyzed[strings.Trim(table, `"`)] = true
		}
	}
	for _, n := range out.Nodes {
		op := n.Operator()
		op.EstimatedRows, op.EstimatedBytes = n.Rows, n.Rows.Times(n.Width)
		if op.Reads != nil {
			describeScan(n, op, unanalyzed[op.Table])
		}
		if n.Name == "Seq Scan PartitionInfo" { // it lists the table's partitions and reads none of its data
			n.DescribeScan(op)
			op.Subject, op.Reads = op.Table, nil
		}
		if n.Label != "" {
			op.Subject = n.Label
		}
		place(p, n, op)
		if added[n] != nil { // only now, as their lines are not among the operator's own
			op.Details = slices.Concat(op.Details, added[n])
		}
		readActuals(p, op, n.Width)
	}
	for _, n := range out.Nodes {
		p.Operators[n.Index].Cost = ownCost(n, p.Operators[n.Index])
	}
	for _, op := range p.Operators {
		if op.Name == "Partition Loop" && len(op.Children) == 2 {
			describePartitions(op)
			chargeScanForLoop(op)
		}
	}
	countReplicatedOnce(p)
	for _, x := range p.Exchanges {
		x.Measured, x.Rows, x.Bytes = x.Sender.Rows.Known(), x.Sender.Output(), x.Sender.OutputBytes()
		if loop := x.Receiver.Parent; loop != nil && loop.Name == "Partition Loop" && !x.Measured {
			x.Rows, x.Bytes = loop.EstimatedRows, loop.EstimatedBytes // the sender's are for one partition
		}
	}
	for _, s := range p.Stages {
		describeStage(s, out.Nodes)
	}
	p.Connect()
	readRun(p, numberTrees(p))
	pgtree.ResolveColumns(p)
}

// numberTrees gives, by operator, the child query that it is of. Each has a tree.
func numberTrees(p *plan.Plan) (queryOf []int) {
	trees := 0
	for _, op := range p.Operators {
		if op.Parent == nil {
			trees++
		}
		queryOf = append(queryOf, trees)
	}
	return queryOf
}

func place(p *plan.Plan, n *pgtree.Node, op *plan.Operator) {
	newStage := func() *plan.Stage { return p.AddStage(profile.Of(p).Stage, strconv.Itoa(len(p.Stages)), n.Line) }
	if n.Parent == nil {
		p.AddOperator(op, newStage(), nil)
		return
	}
	parent := p.Operators[n.Parent.Index]
	x := exchangeAbove(n, parent)
	if x == nil {
		p.AddOperator(op, parent.Stage, parent)
		return
	}
	p.AddOperator(op, newStage(), parent)
	x.From, x.Sender, x.Receiver = op.Stage, op, parent
	if x.Line == 0 {
		x.Line = parent.Line
	}
	p.AddExchange(x)
}

// exchangeAbove returns how n's rows travel to its parent, or nil if they stay where they are.
func exchangeAbove(n *pgtree.Node, parent *plan.Operator) *plan.Exchange {
	up := n.Parent
	switch {
	case n.Role != "":
		return nil
	case up.Name == "Network":
		return network(up, parent)
	case n.Site == "S3" && up.Site != "S3":
		return &plan.Exchange{Movement: plan.Fetch, Label: "Spectrum"}
	}
	// A Hash moves nothing itself: it is built where the join runs, from rows that have moved already.
	join, side := parent, plan.Probe
	if parent.Kind == plan.Hash && parent.Role == plan.Build {
		join, side = parent.Parent, plan.Build
	} else if parent.Kind == plan.Join && parent.Input(plan.Probe) != nil {
		side = plan.Build
	}
	if join.Kind == plan.Join && n.Name != "Hash" && n.Name != "Network" {
		if x := joinMovement(join, side); x != nil {
			return x
		}
	}
	switch {
	case up.Site == "LD" && n.Site == "XN":
		return &plan.Exchange{Movement: plan.Gather, Label: "to the leader"}
	case up.Site == "XN" && n.Site == "LD":
		return &plan.Exchange{Movement: plan.Unlabelled, Label: "from the leader"}
	}
	return nil
}

func network(n *pgtree.Node, op *plan.Operator) *plan.Exchange {
	x := &plan.Exchange{Movement: plan.Unlabelled, Label: "Network"}
	for _, d := range n.Details {
		switch {
		case strings.HasPrefix(d.Value, "Send to"):
			x.Movement = plan.Gather
		case strings.HasPrefix(d.Value, "Distribute"):
			x.Movement = plan.Redistribute
		case strings.HasPrefix(d.Value, "Broadcast"):
			x.Movement = plan.Broadcast
		default:
			continue
		}
		x.Label, op.Subject = d.Value, d.Value
	}
	return x
}

func joinMovement(join *plan.Operator, side plan.Role) *plan.Exchange {
	label := join.Joins.Label
	x := &plan.Exchange{Movement: plan.Redistribute, Label: label, Line: join.Line}
	switch {
	case side == plan.Probe && (label == "DS_DIST_OUTER" || label == "DS_DIST_BOTH"):
		x.Keys, x.By = distKeys(join, "Outer Dist Key", join.Joins.ProbeBy)
	case side == plan.Probe:
		return nil
	case label == "DS_DIST_INNER" || label == "DS_DIST_BOTH":
		x.Keys, x.By = distKeys(join, "Inner Dist Key", join.Joins.BuildBy)
	case label == "DS_BCAST_INNER":
		x.Movement = plan.Broadcast
	case label == "DS_DIST_ALL_INNER":
		x.Movement = plan.Gather
	default:
		return nil
	}
	return x
}

// distKeys falls back on the join's keys, since older plans have no Dist Key lines.
func distKeys(join *plan.Operator, key string, joinKeys []*plan.Expr) (printed []string, keys []*plan.Expr) {
	printed = scan.Split(plan.Find(join.Details, key).Value, ", ")
	if printed != nil {
		return printed, sql.PlanKeys(printed)
	}
	return plan.Texts(joinKeys), joinKeys
}

func describeStage(s *plan.Stage, nodes []*pgtree.Node) {
	s.Placement, s.Distribution = plan.Parallel, "all slices"
	for _, x := range s.Received {
		if x.Movement == plan.Gather {
			s.Placement, s.Distribution = plan.Single, "one slice"
			if sendsToLeader(x, nodes) {
				s.Distribution, s.Coordinator = "leader", true
			}
		} else if len(x.Keys) > 0 && s.Placement == plan.Parallel {
			s.Placement = plan.Hashed
		}
	}
	switch nodes[s.Roots[0].Index].Site {
	case "LD":
		s.Placement, s.Distribution, s.Coordinator = plan.Single, "leader", true
	case "S3":
		s.Placement, s.Distribution = plan.External, "Spectrum"
	}
}

func sendsToLeader(x *plan.Exchange, nodes []*pgtree.Node) bool {
	receiver := nodes[x.Receiver.Index]
	return receiver.Site == "LD" || slices.ContainsFunc(receiver.Details, func(d plan.Detail) bool {
		return strings.HasPrefix(d.Value, "Send to leader")
	})
}

// The rows that Redshift assumes of an external table without the numRows property.
const defaultExternalRows = 1e10

func describeScan(n *pgtree.Node, op *plan.Operator, unanalyzed bool) {
	op.Reads.Temporary = scan.HasAnyPrefix(op.Table, scan.TemporaryMarks...) || n.Site == "LD"
	op.Reads.NoStatistics = unanalyzed || op.Reads.External && n.Rows.Value == defaultExternalRows
	if n.Site == "S3" {
		op.Reads.PushedDown = op.Predicate
	}
	for node := range op.Where.Nodes() {
		if node.Kind == plan.Subquery { // a join filter made at run time
			op.Reads.DynamicFilters++
		}
	}
}

// describePartitions tells the S3 scan under a Partition Loop which partitions the loop lists.
func describePartitions(loop *plan.Operator) {
	list, scanned := loop.Children[0], loop.Children[1]
	for scanned.Reads == nil && scanned.Feed() != nil {
		scanned = scanned.Feed()
	}
	if scanned.Reads == nil {
		return
	}
	scanned.Reads.Partitioned, scanned.Reads.Pruned = true, list.Predicate != ""
	if scanned.Reads.Pruned { // otherwise the count is a guess of 1,000
		scanned.Reads.Partitions = list.EstimatedRows.As(plan.Approximate)
	}
}
