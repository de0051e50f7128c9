package views

// Redshift may rewrite a statement into several child queries. The STL views give each an id of its own, so it is easy
// to fetch one of them with the times of the whole statement, which would then seem to have been spent waiting.

import (
	"slices"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

const fetchAllChildren = " The statement's time covers them all. Planscope's queries return every child query."

func (subject *Subject) checkChildren() {
	s, p := subject.statement, subject.Plan
	ran := s.times["query_us"].Or(s.times["elapsed_us"])
	if !ran.Known() || s.running {
		return
	}
	last := 0
	for _, q := range s.queries {
		last = max(last, q.number)
	}
	numbered := slices.DeleteFunc(slices.Clone(s.queries), func(q *query) bool { return q.number < 0 })
	switch {
	case last > len(numbered) || subject.readsEarlierChild():
		p.NotifyLoss(p.Line, "Redshift rewrote the statement into several child queries, and some are not in the paste."+
			fetchAllChildren)
	case len(numbered) == 0 && !p.Incomplete:
		if worked := subject.worked(); worked.Known() && worked.Value+s.times["compile_us"].Value < ran.Value/2 {
			p.NotifyLoss(p.Line, "These steps cover "+worked.Scale(1e-3).Duration()+" of the statement's "+
				ran.Scale(1e-3).Duration()+". Redshift may have rewritten it into several child queries."+fetchAllChildren)
		}
	}
}

// readsEarlierChild reports whether the subject's only query scans the result of another.
func (subject *Subject) readsEarlierChild() bool {
	if subject.Output != nil {
		return len(treesOf(subject.Output)) == 1 && slices.ContainsFunc(subject.Output.Nodes, func(n *pgtree.Node) bool {
			return n.Name == "Seq Scan" && isRewriteTable(scannedBy(n))
		})
	}
	return len(subject.queries) == 1 && slices.ContainsFunc(subject.queries[0].steps(), func(s *Step) bool {
		return s.scansTable() && isRewriteTable(s.Table.Name)
	})
}

// worked adds up the time of the subject's steps, in microseconds.
func (subject *Subject) worked() (total plan.Figure) {
	for _, q := range subject.queries {
		for _, s := range q.steps() {
			total = total.Plus(s.time)
		}
	}
	if subject.queries == nil { // an earlier query's result has the times in the plan's text
		for _, n := range subject.Output.Nodes {
			total = total.Plus(scan.NumberAfter(n.Detail(ActualsKey), "time_us="))
		}
	}
	return total
}
