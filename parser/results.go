package parser

// Results from Redshift's system views may stand anywhere in a paste, so they are placed once all plans are read.

import (
	"slices"
	"sort"
	"strings"

	"github.com/planscope/planscope/parser/redshift"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
)

// addViews builds the plans that were awaiting the views, and adds one for each statement that has only steps.
func (p *parser) addViews(lines []plan.Line) error {
	if !p.views.Found() || !p.allows(plan.Redshift) {
		return nil
	}
	for _, subject := range p.views.Place(p.awaiting) {
		if subject.Output != nil {
			redshift.Build(subject.Plan, subject.Output, subject.Details)
		} else {
			redshift.BuildSteps(subject)
			p.insert(subject.Plan, lines)
		}
		if err := p.finish(subject.Plan); err != nil {
			return err
		}
	}
	if len(p.plans) == 0 {
		return p.views.Refusal()
	}
	p.plans = nil
	for _, e := range p.extents {
		p.plans = append(p.plans, e.plans...)
	}
	return nil
}

// insert puts a plan of steps among the others, where its table was.
func (p *parser) insert(result *plan.Plan, lines []plan.Line) {
	at := sort.Search(len(lines), func(i int) bool { return lines[i].Number >= result.Line })
	i := sort.Search(len(p.extents), func(i int) bool { return p.extents[i].from > at })
	if i > 0 {
		at = max(at, p.extents[i-1].to)
	}
	p.plans = append(p.plans, result)
	p.extents = slices.Insert(p.extents, i, extent{at, at, []*plan.Plan{result}})
}

// withoutViewQueries drops the statements that fetched the results, which no plan is of.
func withoutViewQueries(text string) string {
	var kept strings.Builder
	from := 0
	for s := range sql.Statements(text, plan.Redshift) {
		if s.Root == nil || !readsView(s, text) {
			continue
		}
		start := s.Root.From
		if len(s.Comments) > 0 {
			start = min(start, s.Comments[0].From)
		}
		kept.WriteString(text[from:max(start, from)])
		from = len(text) - len(strings.TrimLeft(text[s.Root.To:], "; \n"))
	}
	return strings.TrimSpace(kept.String() + text[from:])
}

func readsView(s *sql.Statement, text string) bool {
	if strings.HasPrefix(strings.ToLower(s.Root.In(text)), "explain") {
		return false
	}
	for n := range s.Root.Nodes() {
		if n.Kind == sql.Table && views.IsView(n.Name) {
			return true
		}
	}
	return false
}
