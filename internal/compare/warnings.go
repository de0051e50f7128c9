package compare

// A warning is followed from one plan to the other by its rule and by the tables that it is about. Whether it is a
// regression is judged by its own time and figures, since a share or a severity also moves when something else does.

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// Fate is what became of a warning.
type Fate string

// The fates.
const (
	Fixed       Fate = "fixed"
	Unconfirmed Fate = "unconfirmed" // only the first plan has it, but the two cannot show that it was fixed
	Introduced  Fate = "introduced"  // only the second plan has it, or has it on these tables
	Revealed    Fate = "revealed"    // only the second plan has it, and the first could not have shown it
	Exposed     Fate = "exposed"     // only the second plan has it, but its time did not grow: the rest shrank
	Worse       Fate = "worse"
	Remaining   Fate = "remaining"
)

// Warning is a finding that is a warning or worse, in one plan or both.
type Warning struct {
	Rule     string `json:"rule"`
	Fate     Fate   `json:"fate"`
	BeforeID string `json:"before,omitempty"` // of the finding in each plan
	AfterID  string `json:"after,omitempty"`
	Note     string `json:"note,omitempty"` // how it got worse, or where it is now

	Before *plan.Finding `json:"-"`
	After  *plan.Finding `json:"-"`
}

// Regressed reports whether the second plan has the warning anew, or clearly worse.
func (w Warning) Regressed() bool {
	return w.Fate == Introduced || w.Fate == Revealed || w.Fate == Worse
}

// warning is a finding with what it is about.
type warning struct {
	*plan.Finding
	places map[uint64]*plan.Operator // the tables that feed its lowest operators, each with one of those
}

func (s *side) warnings() (list []*warning) {
	for _, f := range s.Findings {
		if f.Alarms() {
			list = append(list, s.locate(f))
		}
	}
	return list
}

func (s *side) locate(f *plan.Finding) *warning {
	// A broadcast is about the table that is sent, even if the finding marks the join above it too.
	above := map[*plan.Operator]bool{}
	for _, op := range f.Operators {
		for up := op.Consumer; up != nil && !above[up]; up = up.Consumer {
			above[up] = true
		}
	}
	w := &warning{f, map[uint64]*plan.Operator{}}
	for _, op := range slices.Backward(f.Operators) {
		if !above[op] {
			w.places[s.places[op.Index]] = op
		}
	}
	return w
}

// ofRule picks the warnings of one rule.
func ofRule(list []*warning, rule string) []*warning {
	return slices.DeleteFunc(slices.Clone(list), func(w *warning) bool { return w.Rule != rule })
}

// counterparts picks those of others that are about any of w's tables, or like w about the whole query.
func (w *warning) counterparts(others []*warning) []*warning {
	return slices.DeleteFunc(ofRule(others, w.Rule), func(other *warning) bool {
		for place := range w.places {
			if other.places[place] != nil {
				return false
			}
		}
		return len(w.places)+len(other.places) > 0
	})
}

// elsewhere returns an operator of w that is on tables which none of others is about, or nil.
func (w *warning) elsewhere(s *side, others []*warning) *plan.Operator {
	for _, op := range w.Operators {
		place := s.places[op.Index]
		isThere := func(other *warning) bool { return other.places[place] != nil }
		if w.places[place] == op && !slices.ContainsFunc(others, isThere) {
			return op
		}
	}
	return nil
}

func (c *Comparison) addWarnings(m *matching) {
	before, after := m.before.warnings(), m.after.warnings()
	for _, was := range before {
		if len(was.counterparts(after)) == 0 {
			c.Warnings = append(c.Warnings, m.gone(was, ofRule(after, was.Rule), before))
		}
	}
	for _, is := range after {
		c.Warnings = append(c.Warnings, m.present(is, before, after))
	}
	c.Fixed, c.Unconfirmed = c.rules(Fixed), c.rules(Unconfirmed)
	c.Introduced, c.Worse, c.Remaining = c.rules(Introduced, Revealed), c.rules(Worse), c.rules(Remaining, Worse, Exposed)
	stillWarns := func(rule string) bool { return len(ofRule(after, rule)) > 0 }
	c.Unconfirmed = slices.DeleteFunc(c.Unconfirmed, stillWarns)
	c.Fixed = slices.DeleteFunc(c.Fixed, func(rule string) bool {
		return stillWarns(rule) || slices.Contains(c.Unconfirmed, rule)
	})
}

func (c *Comparison) withFate(fate Fate) []Warning {
	return slices.DeleteFunc(slices.Clone(c.Warnings), func(w Warning) bool { return w.Fate != fate })
}

// rules lists the rules of the warnings that have one of the given fates.
func (c *Comparison) rules(fates ...Fate) []string {
	rules := []string{}
	for _, w := range c.Warnings {
		if slices.Contains(fates, w.Fate) && !slices.Contains(rules, w.Rule) {
			rules = append(rules, w.Rule)
		}
	}
	return rules
}

// gone judges a warning that the second plan does not have on the same tables.
func (m *matching) gone(was *warning, sameRuleAfter, before []*warning) Warning {
	w := Warning{Rule: was.Rule, Fate: Unconfirmed, Before: was.Finding, BeforeID: was.ID}
	switch {
	case !m.whole() || !m.finished() || !m.Measured() || m.unrelated != "": // as a caution says
	case m.skipsWrite():
		w.Note = "Only one of the two runs wrote its rows."
	case !couldShow(m.After, m.Before, was.Finding):
		w.Note = "The second plan lacks the figures that showed it."
	case slices.ContainsFunc(sameRuleAfter, func(is *warning) bool { return len(is.counterparts(before)) == 0 }):
		w.Note = "The same warning is now on other tables."
	case m.untouched(was.Finding):
		w.Note = "Its operators do the same work as before."
	case m.slowedDown() && !m.tookLonger(m.before, m.after, was):
		w.Note = "Its time did not fall. It is only a smaller part of a slower run."
	default:
		w.Fate = Fixed
	}
	return w
}

// present judges a warning of the second plan.
func (m *matching) present(is *warning, before, after []*warning) Warning {
	w := Warning{Rule: is.Rule, Fate: Introduced, After: is.Finding, AfterID: is.ID}
	earlier, sameRule := is.counterparts(before), ofRule(before, is.Rule)
	moved := is.elsewhere(m.after, sameRule)
	if len(earlier) == 0 || moved != nil {
		switch {
		case !couldShow(m.Before, m.After, is.Finding):
			w.Fate = Revealed
		case !m.tookLonger(m.after, m.before, is):
			w.Fate, w.Note = Exposed, "This work takes no longer than it did in the first plan."
		case len(sameRule) > 0 && moved != nil:
			w.Note = "The first plan did not have it on " + m.after.tablesOf(moved) + "."
		}
		return w
	}
	w.Fate, w.Before, w.BeforeID = Remaining, earlier[0].Finding, earlier[0].ID
	if m.alike() && m.finished() && m.tookLonger(m.after, m.before, is) {
		w.Note = m.worsening(earlier, is.counterparts(after), w.After.Severity.Level() > w.Before.Severity.Level())
	}
	if w.Note != "" {
		w.Fate = Worse
	}
	return w
}

// couldShow reports whether p has the kind of figures on which a finding of the other plan rests.
func couldShow(p, other *plan.Plan, f *plan.Finding) bool {
	listsWorkers := func(op *plan.Operator) bool { return op.Spread != nil && len(op.Spread.Each) > 0 }
	switch {
	case cutOff(p):
		return false
	case f.Measured && (!p.Analyzed || other.Work == plan.ByTime && p.Work != plan.ByTime):
		return false
	case f.Rule == "skew" && slices.ContainsFunc(f.Operators, listsWorkers): // Greenplum lists them only on request
		return slices.ContainsFunc(p.Operators, listsWorkers)
	}
	return true
}
