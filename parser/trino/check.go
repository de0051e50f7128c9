package trino

// A plan says many things twice. Where the two do not agree, part of it is not in the paste. Each check reports
// only its first find, since one loss shows in many places.

import (
	"cmp"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// checkLines looks at the text for operators' lines that are lost, and for lines that are cut short.
func checkLines(p *plan.Plan, fragments []*fragment) {
	lost, cut := 0, 0
	for _, f := range fragments {
		orphan := plan.Find(f.details, "Layout").Line
		lost = cmp.Or(lost, orphan, scan.Repeated(f.details, "Output layout"), f.lostRoot())
		for _, n := range f.nodes {
			lost, cut = cmp.Or(lost, n.lostLine()), cmp.Or(cut, n.cutLine())
		}
	}
	if lost > 0 {
		p.NotifyLoss(lost,
			"Lines are missing above this one: it belongs to an operator or a fragment that is not named.")
	}
	if cut > 0 {
		p.NotifyLoss(cut, "This line is cut short, and others may be; the figures that they lost are unknown.")
	}
}

// lostRoot returns the line of a fragment's first operator if that is drawn as another's input, or else 0.
func (f *fragment) lostRoot() int {
	if f.id == "" || len(f.nodes) == 0 || len(f.details) == 0 {
		return 0
	}
	if root := f.nodes[0]; root.glyph != "" || root.column == f.indent+len("    - ") {
		return root.line
	}
	return 0
}

// lostLine returns the first detail that cannot be n's own, or 0.
func (n *node) lostLine() int {
	for _, key := range []string{"Layout", "Estimates", "CPU"} {
		if again := scan.Repeated(n.details, key); again > 0 {
			return again
		}
	}
	return plan.Find(n.details, "Output partitioning").Line
}

// cutLine returns the first of n's lines that does not end as it must, or 0.
func (n *node) cutLine() int {
	for _, d := range n.details {
		whole := true
		switch d.Key {
		case "Estimates":
			whole = strings.Count(d.Value, "{") <= strings.Count(d.Value, "}")
		case "CPU":
			whole = scan.ContainsAny(scan.After(d.Value, "Output: "), ")", "unknown")
		}
		if !whole {
			return d.Line
		}
	}
	if strings.Contains(n.printed, "[") && !strings.Contains(n.printed, "]") ||
		scan.NestingOf(n.printed).Depth > 0 && !strings.HasSuffix(n.printed, "]") {
		return n.line
	}
	return 0
}

// checkSiblings notices a last input that is drawn as if another came after it.
func (f *fragment) checkSiblings(p *plan.Plan) {
	last := make([]*node, len(f.nodes))
	for _, n := range f.nodes {
		if n.parent >= 0 {
			last[n.parent] = n
		}
	}
	for _, n := range last {
		if n != nil && n.glyph == middleChild {
			p.NotifyLoss(n.line, "Lines are missing below this one: its branch shows that another input follows it.")
			return
		}
	}
}

// check looks at the plan as a whole. It also gives the operators the engine's own percentages. The analyzer keeps
// them if the plan turns out to be incomplete, here or in its wrapping, as only they know the whole.
func (b *builder) check() {
	b.checkTop()
	perFragment := b.sharesPerFragment()
	if perFragment {
		for _, s := range b.Stages {
			b.checkShares(b.fragmentOf(s).nodes, s.Line, s.Name+"'s")
		}
	} else {
		b.checkShares(b.nodes, b.Stages[0].Line, "the query's")
	}
	b.checkStageTimes()
	b.checkRowsReceived()
	for i, op := range b.Operators {
		if a := b.nodes[i].actuals; a != nil && !perFragment {
			op.Share = a.share
		}
	}
}

// checkTop notices fragments whose reader is lost. Just one is read by none: 0, or in EXPLAIN ANALYZE 1.
func (b *builder) checkTop() {
	var unread []*plan.Stage
	for _, s := range b.Stages {
		if b.fragmentOf(s).id == "" || s.Missing || s.Roots[0].Sent != nil {
			continue
		}
		if unread == nil || s.Roots[0].Kind != plan.Write { // Presto may write a CTE in fragments of its own
			unread = append(unread, s)
		}
	}
	switch {
	case b.Incomplete || unread == nil:
	case len(unread) > 1:
		b.NotifyLoss(unread[1].Line, "The stage that reads "+unread[1].Name+" is not in the paste.")
	case unread[0].Roots[0].Name == "Output" || b.stages["0"] != nil:
	case unread[0].ID != "1" && b.Version == "":
		b.NotifyLoss(unread[0].Line, "This is an excerpt: the top of the plan is not in the paste.")
	}
}

func (b *builder) checkShares(nodes []*node, line int, whose string) {
	const rounding, slack = 0.00005, 0.01 // of each percentage, and of their sum
	sum := sumOfShares(nodes)
	if sum.Value > 0 && sum.Value < 1-slack-rounding*float64(len(nodes)) {
		b.NotifyLoss(line, "Lines are missing: the operators here have only "+sum.Percent()+" of "+whose+" CPU time.")
		b.Totals.CPU = b.Totals.CPU.As(plan.AtLeast)
	}
}

// checkStageTimes serves where the percentages cannot, as when they are cut off. A stage spends a little time
// outside its operators, and any amount in tasks that have not ended.
func (b *builder) checkStageTimes() {
	const leastPart, leastGapMs = 0.5, 1000
	if b.State.Partial() {
		return
	}
	for _, s := range b.Stages {
		var own plan.Sum
		for _, op := range s.Operators {
			own.Add(op.Time)
		}
		sum := own.Total()
		if !b.Incomplete && sum.Known() && sum.Value < s.CPU.Value*leastPart && s.CPU.Value-sum.Value > leastGapMs {
			b.NotifyLoss(s.Line, "Lines are missing: "+s.Name+" took "+s.CPU.Duration()+
				" of CPU time, and its operators here "+sum.Duration()+".")
		}
	}
}

// checkRowsReceived notices a plan that was pieced together. Fewer rows than were sent is normal under a LIMIT,
// and more only where they are copied.
func (b *builder) checkRowsReceived() {
	const mostRatio, leastRows = 2, 10_000
	for _, op := range b.Operators {
		var sent plan.Sum
		for _, in := range op.Inputs {
			sent.Add(rowsSentOnce(in.Sent))
		}
		total := sent.Total()
		if !b.Incomplete && total.Precision == plan.Exact && op.Rows.Value > max(total.Value*mostRatio, leastRows) {
			b.NotifyLoss(op.Line, "Lines are missing, or are of another run: "+op.Rows.Rows()+" arrive here, and only "+
				total.Rows()+" are sent.")
		}
	}
}

// rowsSentOnce is unknown unless x is measured and surely copies no row.
func rowsSentOnce(x *plan.Exchange) plan.Figure {
	if x == nil || !x.Measured || x.Label != "SINGLE" && x.Label != "HASH" && x.Label != "ROUND_ROBIN" {
		return plan.Figure{}
	}
	return x.Rows
}
