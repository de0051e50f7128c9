package teach

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

// Walk goes through a plan in the order in which rows flow.
type Walk struct {
	plan    *plan.Plan
	lineage *plan.Lineage
	stops   []stop
}

type stop struct {
	operators []*plan.Operator
	exchange  *plan.Exchange
}

// Step is one stop of a walk, in words.
type Step struct {
	Title, Text string
	Operators   []*plan.Operator // to light up; the first is the one to look at
	Exchange    bool             // the step is about the exchange into the first operator
}

// NewWalk orders the steps: InitPlans first, and a join's build side before its probe side.
func NewWalk(p *plan.Plan) *Walk {
	w := &Walk{plan: p, lineage: plan.NewLineage(p)}
	order := map[plan.Role]int{plan.InitPlan: -2, plan.Build: -1, plan.SubPlan: 1}
	// Visiting each operator and then its last input first gives the execution order backwards.
	var stack, backwards []*plan.Operator
	for _, op := range p.Flow {
		if op.Consumer == nil {
			stack = append(stack, op)
		}
	}
	for len(stack) > 0 {
		op := stack[len(stack)-1]
		backwards = append(backwards, op)
		stack = append(stack[:len(stack)-1], slices.SortedStableFunc(slices.Values(op.Inputs), func(a, b *plan.Operator) int { return cmp.Compare(order[a.Role], order[b.Role]) })...)
	}
	for _, op := range slices.Backward(backwards) {
		w.add(op)
		if op.Sent != nil {
			w.stops = append(w.stops, stop{[]*plan.Operator{op.Sent.Receiver, op}, op.Sent})
		}
	}
	return w
}

// add gives op a stop of its own, unless it only passes rows on or is the next partition of the same table.
func (w *Walk) add(op *plan.Operator) {
	if n := len(w.stops); n > 0 {
		last := &w.stops[n-1]
		first := last.operators[0]
		partitions := op.Reads != nil && first.Reads != nil && op.Reads.PartitionOf != "" && op.Reads.PartitionOf == first.Reads.PartitionOf
		passes := (op.Relays() || op.Kind == plan.Receive) && op.Kind != plan.Hash && op.Kind != plan.Buffer && op.Consumer != nil
		if partitions || passes {
			if op != first {
				last.operators = append(last.operators, op)
			}
			return
		}
	}
	w.stops = append(w.stops, stop{operators: []*plan.Operator{op}})
}

// Len is the number of steps.
func (w *Walk) Len() int { return len(w.stops) }

// Step puts step i, from 0, into words.
func (w *Walk) Step(i int) Step {
	s := w.stops[i]
	op := s.operators[0]
	if x := s.exchange; x != nil {
		return Step{wording.Capitalize(wording.Action(x)), w.move(x), s.operators, true}
	}
	text := w.work(s.operators)
	if op.Share.Value >= 0.1 && w.plan.Work != plan.ByRows {
		text += fmt.Sprintf(" This is %s of the %s.", op.Share.Percent(), wording.Metric(w.plan.Work, w.plan))
	}
	return Step{Title: wording.Title(op), Text: text, Operators: s.operators}
}

func (w *Walk) rows(f plan.Figure) string {
	switch {
	case !f.Known():
		return "rows"
	case w.plan.Analyzed:
		return f.Rows()
	}
	return "an estimated " + f.Rows()
}

func (w *Walk) who(s *plan.Stage) string {
	words := profile.Of(w.plan)
	switch {
	case s.Placement == plan.External:
		return "Spectrum"
	case s.Coordinator:
		return wording.Capitalize(words.Coordinator)
	case s.Placement == plan.Single || s.Placement == "" || s.Workers.Value == 1:
		return "One " + words.Worker
	}
	return "Each " + words.Worker
}

func (w *Walk) work(operators []*plan.Operator) string {
	op := operators[0]
	who, out := w.who(op.Stage), w.rows(op.Output())
	switch {
	case !slices.ContainsFunc(operators, func(o *plan.Operator) bool { return !o.NeverRan }):
		return "This never ran, or returned nothing: no row was asked of it or found."
	case op.Reads != nil:
		return w.scan(operators)
	case op.Kind == plan.Hash:
		return fmt.Sprintf("%s puts its rows of %s into a hash table in memory. The join cannot start before that is done.", who, wording.Rows(w.lineage, op))
	case op.Kind == plan.Join:
		return w.join(op)
	case op.Kind == plan.Aggregate && (op.Partial || op.Sent != nil && op.Stage.Placement != plan.Hashed):
		return fmt.Sprintf("%s aggregates the rows that it has%s, so that only its partial results have to move.", who, by(op.By))
	case op.Kind == plan.Aggregate:
		return fmt.Sprintf("%s computes the aggregates%s, which gives %s.", who, by(op.By), out)
	case op.Kind == plan.Sort && op.Variant != plan.MergesRuns:
		return fmt.Sprintf("%s sorts its rows%s. Nothing goes further until the last row has arrived.", who, by(op.By))
	case op.Kind == plan.Filter && op.Where != nil:
		return fmt.Sprintf("%s keeps the rows where %s, which leaves %s.", who, wording.Expression(op.Where), out)
	case op.Consumer == nil && op.Relays():
		return fmt.Sprintf("The result, %s, goes to the client.", out)
	}
	return strings.TrimSpace(fmt.Sprintf("%s It returns %s.", Define(op.Name), out))
}

func by(keys []*plan.Expr) string {
	if len(keys) == 0 {
		return ""
	}
	return " by " + wording.Keys(keys)
}

func (w *Walk) scan(operators []*plan.Operator) string {
	op := operators[0]
	var rows plan.Sum
	scans := 0
	for _, o := range operators {
		if o.Reads != nil {
			rows.Add(o.Output())
			scans++
		}
	}
	text := w.who(op.Stage) + " reads "
	if strings.HasPrefix(text, "Each") {
		text += "its part of "
	}
	if scans > 1 {
		text += wording.Plural(scans, "partition") + " of "
	}
	text += cmp.Or(op.Relation(), "the table")
	if n := len(op.Reads.Columns); n > 0 {
		text += ", only the " + wording.Plural(n, "column") + " that the query needs"
	}
	if op.Where != nil {
		text += ", and keeps the rows where " + wording.Expression(op.Where)
	}
	if !rows.Total().Known() {
		return text + "."
	}
	return text + ". In all, that is " + w.rows(rows.Total()) + "."
}

func (w *Walk) join(op *plan.Operator) string {
	who, probe, build := w.who(op.Stage), wording.Rows(w.lineage, op.Input(plan.Probe)), wording.Rows(w.lineage, op.Input(plan.Build))
	how := fmt.Sprintf("%s streams its rows of %s past the hash table of %s, and looks up %s.", who, probe, build, wording.Keys(op.Joins.ProbeBy))
	switch op.Joins.Method {
	case plan.NestedLoop:
		how = fmt.Sprintf("%s goes through %s once for each of its rows of %s.", who, build, probe)
	case plan.MergeJoin:
		how = fmt.Sprintf("%s walks through %s and %s side by side, both sorted by %s.", who, probe, build, wording.Keys(op.Joins.ProbeBy))
	case plan.SpatialJoin:
		how = fmt.Sprintf("%s looks up each of its rows of %s in a spatial index of %s.", who, probe, build)
	case plan.HashJoin:
	}
	if len(op.Stage.Received) == 0 && op.Stage.Placement != plan.Single {
		how += " Matching rows are stored together, so none had to move."
	}
	return how + " The join returns " + w.rows(op.Output()) + "."
}

// move says what an exchange does, and why the operator above it needs that.
func (w *Walk) move(x *plan.Exchange) string {
	worker := profile.Of(w.plan).Worker
	what := w.rows(x.Rows) + " of " + wording.Rows(w.lineage, x.Sender)
	user := x.Receiver
	for user != nil && (user.Relays() || user.Kind == plan.Receive) {
		user = user.Consumer
	}
	joins := user != nil && user.Kind == plan.Join
	switch {
	case x.Movement == plan.Broadcast:
		return fmt.Sprintf("%s sends a full copy of %s to every %s. Any row of the other side may need any of them, and this way that side can stay where it is.", x.From.Name, what, worker)
	case x.Movement == plan.Fetch:
		return fmt.Sprintf("Spectrum sends %s from S3 into the cluster.", what)
	case x.Movement == plan.Gather && (user == nil || user.Variant == plan.MergesRuns):
		return fmt.Sprintf("%s sends %s to one place, because the client reads one stream.", x.From.Name, what)
	case x.Movement == plan.Gather:
		return fmt.Sprintf("%s sends %s to one place, because %s has to see them all.", x.From.Name, what, user.Name)
	case x.Keys == nil:
		return fmt.Sprintf("%s deals out %s to the %ss of %s.", x.From.Name, what, worker, x.To.Name)
	}
	reason := "Rows with the same value are scattered, and have to be on one " + worker + " for the next step."
	if joins {
		reason = "Rows can only be joined on the same " + worker + ", and these are not yet where their matches are."
	}
	return fmt.Sprintf("%s sends %s on, each to the %s that its %s hashes to. %s", x.From.Name, what, worker, wording.Keys(x.By), reason)
}
