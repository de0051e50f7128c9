package views

// Which plan each query's rows belong to.

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// Subject is something to draw: a plan of the paste, or else the steps of a statement that has none.
type Subject struct {
	Plan *plan.Plan

	Output *pgtree.Output // nil for steps alone
	// Details holds the lines that the views add, by *pgtree.Node or else by *Step.
	Details map[any][]plan.Detail
	// Segments lists, for steps alone, those of each child query. Each has a step, if only one that stands for it.
	Segments [][]*Segment

	statement *Statement
	parts     []*Statement // all that have rows for it, under whatever id
	queries   []*query
	roots     []any // of each query, where its timeline goes
}

// Place fills in the details of the paste's Redshift plans. It returns them, and a subject for each statement whose steps
// fit none of them.
func (r *Results) Place(subjects []*Subject) []*Subject {
	var vacancies []*vacancy
	r.rowOf = map[*pgtree.Node]*node{}
	for _, subject := range subjects {
		for _, n := range subject.Output.Nodes {
			if rows := r.written[n.Line]; len(rows) > 0 {
				r.rowOf[n], r.written[n.Line] = rows[0], rows[1:]
			}
		}
		subject.Details = map[any][]plan.Detail{}
		for _, nodes := range treesOf(subject.Output) {
			v := &vacancy{subject: subject, nodes: nodes, filled: slices.ContainsFunc(nodes, hasActuals)}
			if row := r.rowOf[nodes[0]]; row != nil {
				v.query = row.query
				subject.claim(row.query.statement)
			}
			vacancies = append(vacancies, v)
		}
	}
	for _, s := range r.statements {
		slices.SortStableFunc(s.queries, func(a, b *query) int { return a.number - b.number })
		for _, q := range s.queries {
			q.settle()
		}
	}
	for _, v := range vacancies {
		if v.query != nil && len(v.query.segments) > 0 && !v.query.placed && !v.filled {
			v.fill(v.query, r.match(v.query, v.nodes))
		}
	}
	for _, s := range r.statements {
		if alone := r.placeSteps(s, vacancies); alone != nil {
			subjects = append(subjects, alone)
		}
	}
	r.placeStatements(subjects)
	for _, subject := range subjects {
		subject.finish()
	}
	return subjects
}

// vacancy is a tree of a plan, which takes one query's steps.
type vacancy struct {
	subject *Subject
	nodes   tree
	query   *query // whose rows the tree came from, if it is not EXPLAIN's text
	filled  bool
}

func hasActuals(n *pgtree.Node) bool { return n.Detail(ActualsKey) != "" }

// claim makes a statement's times and alerts the subject's.
func (subject *Subject) claim(s *Statement) {
	subject.statement, subject.parts, s.placed = cmp.Or(subject.statement, s), append(subject.parts, s), true
}

func treesOf(out *pgtree.Output) (trees []tree) {
	from := 0
	for i := range out.Nodes {
		if i+1 == len(out.Nodes) || out.Nodes[i+1].Parent == nil {
			trees, from = append(trees, out.Nodes[from:i+1]), i+1
		}
	}
	return trees
}

// placeSteps gives each of a statement's queries to a tree. It returns a subject for those that fit none, or nil.
func (r *Results) placeSteps(s *Statement, vacancies []*vacancy) *Subject {
	alone := &Subject{Plan: plan.New(plan.Redshift), Details: map[any][]plan.Detail{}}
	for _, q := range s.queries {
		if q.placed || len(q.segments) == 0 {
			continue
		}
		v, m := r.bestVacancy(q, vacancies)
		switch {
		case v != nil:
			v.fill(q, m)
		case q.onlyAlerts():
			for _, step := range q.steps() {
				s.alerts = addAlerts(s.alerts, step.alerts)
			}
		default:
			alone.addSteps(q)
		}
	}
	if alone.queries == nil {
		return nil
	}
	if s.placed { // its times have gone to the plan of its other queries, and count once
		s = &Statement{times: map[string]plan.Figure{}, started: s.started, database: s.database, exported: s.exported}
	}
	alone.claim(s)
	p := alone.Plan
	p.Line = alone.queries[0].segments[0].line
	if !slices.ContainsFunc(alone.queries[0].steps(), func(s *Step) bool { return s.Kind != "" }) {
		p.NotifyLoss(p.Line, "These rows do not say what each step does. Select label from SVL_QUERY_SUMMARY or "+
			"SVL_QUERY_REPORT, or step_name from SYS_QUERY_DETAIL, for every step.")
	}
	if vacancies != nil && !s.exported {
		message := fmt.Sprintf("The steps from line %d fit no plan of the paste, and are drawn by themselves.", p.Line)
		p.Notify(p.Line, message)
		vacancies[max(firstBelow(vacancies, p.Line)-1, 0)].subject.Plan.Notify(p.Line, message)
	}
	return alone
}

// onlyAlerts reports whether a query's steps are known only as the places of alerts.
func (q *query) onlyAlerts() bool {
	steps := q.steps()
	return steps != nil && !slices.ContainsFunc(steps, func(s *Step) bool {
		return s.alerts == nil || s.Kind != "" || s.rows.Known() || s.time.Known()
	})
}

// bestVacancy returns the tree that fits a query best. Of equals it is the last above the rows, or else the first below.
func (r *Results) bestVacancy(q *query, vacancies []*vacancy) (best *vacancy, fit *matching) {
	const mostTries = 50
	rows := q.segments[0].line
	after := firstBelow(vacancies, rows)
	for _, v := range vacancies[max(after-mostTries, 0):min(after+mostTries, len(vacancies))] {
		if v.filled || !q.statement.mayBe(v.subject.statement) {
			continue
		}
		m := r.match(q, v.nodes)
		if m.found <= m.misfits {
			continue
		}
		nearer := best != nil && v.subject != best.subject && v.nodes[0].Line < rows
		if best == nil || cmp.Or(m.found-m.misfits-(fit.found-fit.misfits), oneIf(nearer)) > 0 {
			best, fit = v, m
		}
	}
	return best, fit
}

func firstBelow(vacancies []*vacancy, line int) int {
	return sort.Search(len(vacancies), func(i int) bool { return vacancies[i].nodes[0].Line >= line })
}

// mayBe reports whether two ids can be of one statement. other may be nil.
func (s *Statement) mayBe(other *Statement) bool {
	return other == nil || s == other || s.id == "" || other.id == "" || s.sys != other.sys
}

func (v *vacancy) fill(q *query, m *matching) {
	subject := v.subject
	v.filled, q.placed = true, true
	subject.claim(q.statement)
	subject.queries, subject.roots = append(subject.queries, q), append(subject.roots, v.nodes[0])
	all, own := map[*pgtree.Node][]*Step{}, map[*pgtree.Node][]*Step{}
	var unplaced []*Step
	for _, s := range q.steps() {
		n := m.nodeOf[s]
		all[n] = append(all[n], s)
		if !m.helps[s] {
			own[n] = append(own[n], s)
		}
	}
	trifle := q.time() / 100
	for _, s := range all[nil] {
		q.statement.alerts = addAlerts(q.statement.alerts, s.alerts)
		if s.spills() || s.Kind.works() || s.scansTable() || s.time.Value > trifle {
			unplaced = append(unplaced, s)
		}
	}
	for _, n := range v.nodes {
		if all[n] != nil {
			subject.Details[n] = details(all[n], outputOf(n, own[n]), m.unsure[n] || q.byTime != nil && len(own[n]) > 1)
			qualify(n, own[n])
		}
	}
	if unplaced != nil {
		subject.Plan.NotifyLoss(unplaced[0].Line, "This step fits no operator of the plan, so its figures are left out, "+
			"with those of any others like it. The query may have run with another plan.")
	}
}

func (q *query) time() (total float64) {
	for _, g := range q.segments {
		total += g.time.Value
	}
	return total
}

// qualify gives a scan the schema that its step names.
func qualify(n *pgtree.Node, steps []*Step) {
	if n.Name == "Seq Scan" && steps != nil && steps[0].scansTable() && steps[0].reads(n) {
		parts, _ := scan.NameParts(strings.TrimPrefix(n.Target, "on "))
		if named := steps[0].Table.Parts(); len(named) > 1 && len(parts) == 1 && !isRewriteTable(parts[0]) {
			n.Target = "on " + sqltext.Quote(named[:len(named)-1]...) + "." + strings.TrimPrefix(n.Target, "on ")
		}
	}
}

func (subject *Subject) addSteps(q *query) {
	q.placed = true
	for _, g := range q.segments {
		if g.Steps == nil {
			g.step(-1, g.line).blocks = g.blocks
		}
	}
	q.shareTime()
	for _, s := range q.steps() {
		output := s
		if s.uncounted() {
			output = nil
		}
		subject.Details[s] = details([]*Step{s}, output, false)
	}
	subject.Segments = append(subject.Segments, q.segments)
	subject.queries, subject.roots = append(subject.queries, q), append(subject.roots, q.segments[0].Steps[0])
}
