// Package rewrite edits the user's statement so that it does less work and gives the same result.
//
// Each kind of rewrite is one file. It looks for a shape in one block of the statement, tests its preconditions, and
// proposes a few edits to the user's own text, so that comments, layout and column names survive. A precondition is
// proved from the SQL and the catalog, or it is assumed and comes with a query that checks it, or there is no rewrite.
//
// The plan never proves anything, since it is of one run. It only chooses: each proposal names the operators that it
// would relieve, and the one that saves most is made. The new text is then read afresh, and the search starts again. So
// every step is valid by itself, and no two rewrites need to know of each other.
package rewrite

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// kinds lists the rewrites. Each is called for every block that has work in it or below it.
var kinds = []struct {
	name string
	find func(*query, *sql.Block)
}{
	{"bare-range", bareRanges},
	{"implied-range", impliedRanges},
	{"long-list", longLists},
	{"array-as-table", arraysAsTables},
	{"aggregate-early", aggregateEarly},
	{"two-steps", groupInTwoSteps},
	{"filter-early", filterEarly},
	{"limit-early", limitEarly},
	{"subquery-as-join", subqueriesAsJoins},
	{"not-exists", notInAsNotExists},
	{"split-or", splitOrs},
	{"range-key", keyRangeJoins},
	{"null-safe-key", keyNullSafeJoins},
	{"join-on-parts", joinOnParts},
	{"latest-partner", latestPartnerOnly},
	{"union-in-one-pass", unionInOnePass},
	{"summaries-in-one-pass", summariesInOnePass},
	{"window-as-group", windowsAsGroups},
	{"latest-rows", latestRowsOnly},
	{"drop-deduplication", dropDeduplication},
	{"drop-repeats", dropRepeatsOfRecursion},
	{"drop-join", dropJoins},
	{"drop-partners", dropPartners},
	{"drop-columns", dropColumns},
	{"drop-order", dropOrder},
	{"cheaper-form", cheaperForms},
	{"compute-once", computeOnce},
	{"share-expression", shareExpressions},
	{"parse-once", parseOnce},
	{"call-once", callOnce},
	{"skip-unchanged", skipUnchangedRows},
	{"lighter-compression", lighterCompression},
}

const (
	// LeastGain is the share of the remaining work that a step must be likely to save. Smaller ones are not worth reviewing.
	LeastGain = 0.05
	// An ordinary shape must promise this share of all the work, to be changed along with the fault.
	leastOrdinaryGain = 0.15
	// MostSteps bounds the rewrites that are combined, and with that how often the statement is read.
	MostSteps = 5
)

// Step is one rewrite.
type Step struct {
	Kind     string
	Fault    string           // what the statement does for nothing, as a clause
	Why      string           // what the rewrite does about it, in sentences
	Relieves []*plan.Operator // the one that it relieves most is first
	Gain     float64          // the share of the plan's work that it is likely to save
	// Ordinary is set if sound queries have the same shape. It is worth offering for a fault, but is no sign of one.
	Ordinary bool
}

// Proposal is the statement after some steps.
type Proposal struct {
	plan.Rewrite
	Steps []Step
}

// Advice says why the new statement is faster.
func (p *Proposal) Advice() string {
	var sentences []string
	for _, step := range p.Steps {
		sentences = append(sentences, step.Why)
	}
	return strings.Join(slices.Compact(sentences), " ")
}

// Rewriter holds the rewrites that a plan's statement allows. Its methods accept nil, which has none.
type Rewriter struct {
	first    *query
	original string
}

// For reads the plan's statement. It returns nil if there is none, or none that is safe to edit. The catalog may be nil.
// Dearness tells how many times the usual time for a row an operator takes.
func For(p *plan.Plan, tables *catalog.Catalog, dearness func(*plan.Operator) float64) *Rewriter {
	if !p.Bound() {
		return nil
	}
	s := newSubject(p, tables)
	s.dearness = dearness
	text, places := ownText(p)
	q := s.read(text, places)
	if q == nil {
		return nil
	}
	return &Rewriter{first: q.prepared(), original: text}
}

// Steps lists what could be done first, the likeliest to save most at the top.
func (r *Rewriter) Steps() (steps []Step) {
	if r == nil {
		return nil
	}
	for _, c := range r.first.changes() {
		steps = append(steps, c.Step)
	}
	return steps
}

// Propose starts with the best step that is wanted, and goes on with all others that are worth making. It returns nil if
// no step is wanted.
func (r *Rewriter) Propose(wanted func(Step) bool) *Proposal {
	if r == nil {
		return nil
	}
	p := &Proposal{Rewrite: plan.Rewrite{Original: r.original, Result: plan.Same}}
	for q := r.first; q != nil && len(p.Steps) < MostSteps; {
		q = p.advance(q, wanted)
	}
	if p.Steps == nil {
		return nil
	}
	return p
}

// Every makes each rewrite that is valid for a statement, whether or not it would save anything. It is for tests.
func Every(engine plan.Engine, statement string, tables *catalog.Catalog) []*Proposal {
	s := newSubject(&plan.Plan{Engine: engine}, tables)
	s.exhaustive = true
	return s.every(statement)
}

func (s *subject) every(statement string) (proposals []*Proposal) {
	q := s.read(statement, nil)
	if q == nil {
		return nil
	}
	for _, c := range q.prepared().changes() {
		p := &Proposal{Rewrite: plan.Rewrite{Original: statement, Result: plan.Same}}
		if p.take(c) != nil {
			proposals = append(proposals, p)
		}
	}
	return proposals
}

// advance makes one step, and returns the statement after it, or nil if there is no step to make.
func (p *Proposal) advance(q *query, wanted func(Step) bool) *query {
	for _, c := range q.changes() {
		if p.Steps == nil && !wanted(c.Step) || p.Steps != nil && c.Ordinary && c.Gain < leastOrdinaryGain {
			continue
		}
		if next := p.take(c); next != nil {
			return next
		}
	}
	return nil
}

// take adds a change to the proposal, and returns the statement after it. It returns nil if the edits do not fit together.
func (p *Proposal) take(c *change) *query {
	next := c.apply()
	if next == nil {
		return nil
	}
	p.SQL, p.Steps = next.text, append(p.Steps, c.Step)
	for _, assumption := range c.assumes {
		if !slices.Contains(p.Assumes, assumption) {
			p.Result, p.Assumes = plan.SameIfAssumed, append(p.Assumes, assumption)
		}
	}
	return next
}
