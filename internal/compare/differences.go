package compare

// How two operators that were matched differ: in what they are, what they are asked to do, and how much they handle.

import (
	"fmt"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// difference is one way in which two matched operators differ.
type difference struct {
	was, now string
	// The kind of Change and its subject, such as "filter on", if it is worth a sentence of its own.
	kind, subject string
	partly        bool // was and now are the terms that differ, of a condition that has others too
}

// sentence tells the difference as one of the given tables.
func (d difference) sentence(tables string) string {
	switch {
	case d.partly && d.was == "":
		return fmt.Sprintf("The %s %s now also tests %s.", d.subject, tables, d.now)
	case d.partly && d.now == "":
		return fmt.Sprintf("The %s %s no longer tests %s.", d.subject, tables, d.was)
	case d.was == "":
		return fmt.Sprintf("There is a new %s %s: %s.", d.subject, tables, d.now)
	case d.now == "":
		return fmt.Sprintf("The %s %s is gone: it was %s.", d.subject, tables, d.was)
	}
	return fmt.Sprintf("The %s %s changed from %s to %s.", d.subject, tables, d.was, d.now)
}

// inKind lists the differences in what two operators are.
func (m *matching) inKind(was, is *plan.Operator) (list []difference) {
	if was.Name != is.Name {
		list = append(list, difference{was: was.Name, now: is.Name})
	}
	if was.Kind == plan.Join && was.Joins.Label != is.Joins.Label {
		list = append(list, difference{was: was.Joins.Label, now: is.Joins.Label})
	}
	switch {
	case m.own(was) != m.own(is):
		before, after := m.tables[m.own(was)], m.tables[m.own(is)]
		list = append(list, difference{was: wording.Table(before), now: wording.Table(after)})
	case was.Table != is.Table: // two partitions of one table
		list = append(list, difference{was: was.Table, now: is.Table})
	}
	return list
}

// inMeaning lists the differences in what two operators are asked to do.
func (m *matching) inMeaning(was, is *plan.Operator) (list []difference) {
	add := func(kind, subject, before, after string) {
		list = append(list, difference{was: before, now: after, kind: kind, subject: subject})
	}
	if was.Kind == plan.Join && !m.sameCondition(was, is) {
		add("join-condition", "join condition of",
			conjunction(conditions(was), wording.Condition), conjunction(conditions(is), wording.Condition))
	}
	if m.before.likenesses[was.Index].filter != m.after.likenesses[is.Index].filter {
		list = append(list, m.inFilter(filters(was), filters(is)))
	}
	if pushedDown(was) != pushedDown(is) {
		add("filter", "pushed-down filter on", pushedDown(was), pushedDown(is))
	}
	ordered := was.Kind == plan.Sort || was.Kind == plan.Limit
	otherKeys := m.before.set(was.By) != m.after.set(is.By)
	switch {
	case ordered && m.before.list(was.By) != m.after.list(is.By):
		add("keys", "order of", order(was.By), order(is.By))
	case otherKeys && was.Kind == plan.Aggregate:
		add("keys", "grouping of", wording.Keys(was.By), wording.Keys(is.By))
	case otherKeys:
		add("keys", "partitioning of", wording.Keys(was.By), wording.Keys(is.By))
	case m.before.list(was.Order) != m.after.list(is.Order):
		add("keys", "window order of", order(was.Order), order(is.Order))
	}
	if was.Sent != nil && is.Sent != nil && m.before.set(was.Sent.By) != m.after.set(is.Sent.By) {
		add("", "", wording.Action(was.Sent), wording.Action(is.Sent))
	}
	// Greenplum prints what an operator computes only with VERBOSE.
	if len(was.Computes) > 0 && len(is.Computes) > 0 && m.before.set(was.Computes) != m.after.set(is.Computes) {
		gone, come := m.before.only(was.Computes, is.Computes), m.after.only(is.Computes, was.Computes)
		add("", "", wording.Keys(gone), wording.Keys(come))
	}
	return list
}

// inFilter tells two filters apart by the terms that they do not share.
func (m *matching) inFilter(was, is []*plan.Expr) difference {
	gone, come := m.before.only(was, is), m.after.only(is, was)
	return difference{
		was: conjunction(gone, wording.Expression), now: conjunction(come, wording.Expression),
		kind: "filter", subject: "filter on", partly: len(gone) < len(was),
	}
}

// pushedDown gives the condition that a connector took over, in the connector's own notation.
func pushedDown(op *plan.Operator) string {
	if op.Reads == nil {
		return ""
	}
	parts := []string{op.Reads.PushedDown}
	for _, d := range op.Details {
		if domain, ok := strings.CutPrefix(d.Value, ":: "); ok {
			parts = append(parts, domain)
		}
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

func conjunction(terms []*plan.Expr, word func(*plan.Expr) string) string {
	const most, longest = 8, 100
	var texts []string
	for _, term := range terms[:min(len(terms), most)] {
		if term.Is(plan.Or) && len(terms) > 1 {
			texts = append(texts, "("+word(term)+")")
		} else {
			texts = append(texts, word(term))
		}
	}
	return wording.Shorten(strings.Join(texts, " AND "), longest)
}

func order(keys []*plan.Expr) string {
	var texts []string
	for _, key := range keys {
		if key.Descending {
			texts = append(texts, wording.Expression(key)+" DESC")
		} else {
			texts = append(texts, wording.Expression(key))
		}
	}
	return wording.Shorten(strings.Join(texts, ", "), 120)
}

// inSize lists the differences in how much two operators handle.
func (m *matching) inSize(was, is *plan.Operator) (list []difference) {
	add := func(g gap, before, after plan.Figure, format func(plan.Figure) string, noun string) {
		if s := m.shift(g, before, after); s.moved() {
			list = append(list, difference{was: format(s.was) + noun, now: format(s.is) + noun})
		}
	}
	if m.Measured() && spills(was) != spills(is) {
		list = append(list, difference{was: whereHeld(was), now: whereHeld(is)})
	}
	rows := manyRows
	if was.Kind == plan.Limit && !was.Partial { // the query chose the number
		rows = anyQuantity
	}
	add(rows, m.Rows(was), m.Rows(is), plan.Figure.Rows, "")
	if was.Reads != nil && is.Reads != nil {
		before, after := m.reading(was), m.reading(is)
		for i, q := range quantities {
			add(q.gap, before[i], after[i], q.format, " "+q.unit)
		}
	}
	return list
}

func spills(op *plan.Operator) bool { return op.SpillLine > 0 }

func whereHeld(op *plan.Operator) string {
	if spills(op) {
		return "on disk"
	}
	return "in memory"
}
