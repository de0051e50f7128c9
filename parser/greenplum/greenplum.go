// Package greenplum gives meaning to the arrow tree of Greenplum 4.3 to 7, Cloudberry and plain PostgreSQL.
package greenplum

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
)

// dialect is one plan on its way into the model. Nodes and operators share their indexes.
type dialect struct {
	*plan.Plan
	nodes    []*pgtree.Node
	json     *jsontree.Value // nil in FORMAT TEXT
	slices   map[string]*plan.Stage
	lastID   int     // the highest slice number, for Motions that have none
	segments float64 // the most that any slice runs on

	stageNoun string

	parallel   map[*plan.Stage]bool // Cloudberry: the slice has several workers on each segment
	replicated []bool               // the operator produces the same rows on every segment
}

// Recognises reports whether out has anything that plain PostgreSQL would not print.
func Recognises(out *pgtree.Output) bool {
	return slices.ContainsFunc(out.Nodes, func(n *pgtree.Node) bool {
		return n.Motion() || n.Slice != "" || n.Detail("Rows out") != "" || n.JSON.Get("Gang Type") != nil ||
			scan.HasAnyPrefix(n.Name, "Dynamic ", "Append-only", "Table Scan", "Shared Scan", "Partition Selector")
	}) || slices.ContainsFunc(out.Footer, func(d plan.Detail) bool {
		return scan.HasAnyPrefix(d.Key, "Optimizer", "Slice stat", "Memory used") || strings.Contains(d.Value, "(slice")
	})
}

// Build fills in p, whose engine is set.
func Build(p *plan.Plan, out *pgtree.Output) {
	d := &dialect{Plan: p, nodes: out.Nodes, json: out.JSON, slices: map[string]*plan.Stage{}, segments: 1}
	d.stageNoun, d.parallel = profile.Of(p).Stage, map[*plan.Stage]bool{}
	p.Details = out.Footer
	for _, n := range d.nodes {
		d.lastID = max(d.lastID, sliceNumber(n.Slice), sliceNumber(n.OwnSlice))
		d.segments = max(d.segments, n.Senders.Value, n.Receivers.Value)
	}
	for _, n := range d.nodes {
		d.place(n)
	}
	d.readFooter()
	d.checkCosts()
	d.Release = d.release()
	d.describeSlices()
	d.linkShared()
	d.findReplicated()
	d.estimate()
	for _, x := range p.Exchanges {
		if x.Receiver.Name == "Broadcast Workers Motion" {
			countWorkerCopies(x)
		}
	}
	d.measure()
	d.setCompilingAside()
	d.readPartitions()
	for i, op := range p.Operators {
		readMemory(d.nodes[i], op)
		p.Verbose = p.Verbose || d.nodes[i].Detail("Output") != ""
		if op.Kind == plan.Write {
			countUpdatesOnce(op)
		}
	}
	for _, x := range p.Exchanges {
		d.weigh(x)
	}
	p.Connect()
	pgtree.ResolveColumns(p)
}

// sliceNumber is 0 for no slice.
func sliceNumber(id string) int {
	if id == "" { // as for most nodes, and Atoi's error is dear
		return 0
	}
	number, _ := strconv.Atoi(id)
	return number
}

func (d *dialect) slice(id string, line int) *plan.Stage {
	if id == "" {
		d.lastID++
		id = strconv.Itoa(d.lastID)
	}
	slice := d.slices[id]
	if slice == nil {
		slice = d.AddStage(d.stageNoun, id, line)
		d.slices[id] = slice
	}
	return slice
}

// place puts a Motion in the slice that receives it, and its child in the slice that it names.
func (d *dialect) place(n *pgtree.Node) {
	op := n.Operator()
	var parent *plan.Operator
	if n.Parent != nil {
		parent = d.Operators[n.Parent.Index]
	}
	switch {
	case parent == nil:
		d.AddOperator(op, d.slice("0", n.Line), nil)
	case n.Role == plan.InitPlan && n.OwnSlice != "":
		d.AddOperator(op, d.slice(n.OwnSlice, n.Line), parent)
	case n.Parent.Motion() && n.Role == "":
		d.AddOperator(op, d.slice(n.Parent.Slice, n.Parent.Line), parent)
		d.addExchange(n.Parent, op.Stage, op)
	default:
		d.AddOperator(op, parent.Stage, parent)
	}
	if n.Role == plan.InitPlan && parent != nil {
		d.Links = append(d.Links, &plan.Link{Kind: plan.InitPlanLink, From: op, To: parent})
	}
	if n.Motion() && !slices.ContainsFunc(n.Children, func(c *pgtree.Node) bool { return c.Role == "" }) {
		absent := d.slice(n.Slice, n.Line)
		absent.Missing = len(absent.Operators) == 0
		d.addExchange(n, absent, nil)
	}
	if !n.Motion() && n.Segments.Known() {
		op.Stage.Workers = n.Segments
	}
	if strings.HasPrefix(n.Name, "Parallel ") {
		d.parallel[op.Stage] = true
	}
}

func (d *dialect) addExchange(motion *pgtree.Node, from *plan.Stage, sender *plan.Operator) {
	x := &plan.Exchange{
		From: from, Sender: sender, Receiver: d.Operators[motion.Index], Line: motion.Line,
		Movement: plan.Redistribute, Label: motion.Name + " " + motion.Target,
		Keys: scan.Split(motion.Detail("Hash Key"), ", "),
	}
	x.By = sql.PlanKeys(x.Keys)
	switch {
	case strings.Contains(motion.Name, "Gather"):
		x.Movement = plan.Gather
	case strings.Contains(motion.Name, "Broadcast"):
		x.Movement, x.Copies = plan.Broadcast, motion.Receivers
	}
	from.Missing = from.Missing && sender == nil
	from.Workers = motion.Senders
	x.Receiver.Stage.Workers = x.Receiver.Stage.Workers.Or(motion.Receivers)
	x.Receiver.Subject = motion.Target
	d.AddExchange(x)
}

func (d *dialect) describeSlices() {
	for _, s := range d.Stages {
		if len(s.Roots) > 0 && s.Roots[0].Kind == plan.Write && d.Engine == plan.Greenplum && !s.Workers.Known() {
			s.Placement, s.Distribution = plan.Parallel, "segments" // DML with no Motion to count them by
			continue
		}
		s.Workers = s.Workers.Or(plan.Exactly(1))
		s.Placement, s.Distribution = plan.Parallel, s.Workers.Count()+" segments"
		switch {
		case s.Workers.Value > 1:
			if slices.ContainsFunc(s.Received, func(x *plan.Exchange) bool { return len(x.Keys) > 0 }) {
				s.Placement = plan.Hashed
			}
		case d.Engine == plan.Postgres:
			s.Placement, s.Distribution = plan.Single, "one server"
		case d.onCoordinator(s):
			s.Placement, s.Distribution, s.Coordinator = plan.Single, "coordinator", true
		default:
			s.Placement, s.Distribution = plan.Single, "1 segment"
		}
	}
}

// onCoordinator is asked of a slice with one process. A Motion from a single segment says "segments: 1".
func (d *dialect) onCoordinator(s *plan.Stage) bool {
	if s.ID == "0" || len(s.Roots) == 0 {
		return s.ID == "0"
	}
	sent := s.Roots[0].Sent
	return sent == nil || !d.nodes[sent.Receiver.Index].Segments.Known()
}

// linkShared links each shared result, and each of PostgreSQL's CTEs, to its readers.
func (d *dialect) linkShared() {
	producers := map[string]*plan.Operator{}
	for i, op := range d.Operators {
		if name, ok := strings.CutPrefix(op.Heading, "CTE "); ok {
			producers[name] = op
		}
		if op.Name == "Shared Scan" {
			id := d.nodes[i].SharedResult()
			op.Subject = "shared result " + id
			if len(op.Children) > 0 {
				producers[id] = op
			}
		}
	}
	for i, op := range d.Operators {
		switch from := producers[d.nodes[i].SharedResult()]; {
		case op.Variant != plan.Shared || from == op:
		case from == nil && !d.Incomplete:
			d.NotifyLoss(op.Line, "The operator that makes the rows of this "+op.Name+" is not in the paste.")
		case from != nil:
			d.Links = append(d.Links, &plan.Link{Kind: plan.SharedLink, From: from, To: op})
		}
	}
}
