package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Status is what became of an operator.
type Status string

// The statuses.
const (
	Same      Status = "same"
	Changed   Status = "changed"
	Added     Status = "added"
	Removed   Status = "removed"
	Unmatched Status = "unmatched" // its partner may be in the part of a plan that was not pasted
)

// Pair is one operator in both plans. Before or After is nil if only the other plan has it.
type Pair struct {
	Before *plan.Operator `json:"before"`
	After  *plan.Operator `json:"after"`
	Status Status         `json:"status"`
	Was    string         `json:"was,omitempty"` // what changed, before
	Now    string         `json:"now,omitempty"` // and after

	differences []difference
}

// Operator returns the pair's operator in the second plan, or else in the first.
func (pair *Pair) Operator() *plan.Operator { return cmp.Or(pair.After, pair.Before) }

// difference is one way in which two matched operators differ.
type difference struct {
	was, now string
	// The kind of Change and its subject, such as "filter on", if it is worth a sentence of its own.
	kind, subject string
}

// sentence tells the difference as one of the given tables.
func (d difference) sentence(tables string) string {
	switch {
	case d.was == "":
		return fmt.Sprintf("There is a new %s %s: %s.", d.subject, tables, d.now)
	case d.now == "":
		return fmt.Sprintf("The %s %s is gone: it was %s.", d.subject, tables, d.was)
	}
	return fmt.Sprintf("The %s %s changed from %s to %s.", d.subject, tables, d.was, d.now)
}

func (m *matching) pairs() (pairs []*Pair) {
	removed, added := Removed, Added
	if !m.whole() {
		removed, added = Unmatched, Unmatched
	}
	for _, op := range m.before.Operators {
		pair := &Pair{Before: op, After: m.before.partner[op.Index], Status: removed}
		pairs = append(pairs, pair)
		if pair.After == nil {
			continue
		}
		pair.Status = Same
		is := pair.After
		pair.differences = slices.Concat(m.inKind(op, is), m.inMeaning(op, is), m.inSize(op, is))
		if len(pair.differences) > 0 {
			const longest = 60
			first := pair.differences[0]
			pair.Status = Changed
			pair.Was = wording.Shorten(cmp.Or(first.was, "none"), longest)
			pair.Now = wording.Shorten(cmp.Or(first.now, "none"), longest)
		}
	}
	for _, op := range m.after.Operators {
		if m.after.partner[op.Index] == nil {
			pairs = append(pairs, &Pair{After: op, Status: added})
		}
	}
	return pairs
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
		list = append(list, difference{before, after, kind, subject})
	}
	if was.Kind == plan.Join && !m.sameCondition(was, is) {
		add("join-condition", "join condition of",
			conjunction(conditions(was), wording.Condition), conjunction(conditions(is), wording.Condition))
	}
	if m.before.set(filters(was)) != m.after.set(filters(is)) {
		add("filter", "filter on",
			conjunction(filters(was), wording.Expression), conjunction(filters(is), wording.Expression))
	}
	if pushedDown(was) != pushedDown(is) {
		add("filter", "pushed-down filter on", pushedDown(was), pushedDown(is))
	}
	switch ordered := was.Kind == plan.Sort || was.Kind == plan.Limit; {
	case ordered && m.before.list(was.By) != m.after.list(is.By):
		add("keys", "order of", order(was.By), order(is.By))
	case was.Kind == plan.Aggregate && m.before.set(was.By) != m.after.set(is.By):
		add("keys", "grouping of", wording.Keys(was.By), wording.Keys(is.By))
	case m.before.set(was.By) != m.after.set(is.By):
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

// only lists the expressions that others lacks.
func (s *side) only(expressions, others []*plan.Expr) []*plan.Expr {
	shared := map[string]bool{}
	for _, fingerprint := range fingerprints(others, s.column) {
		shared[fingerprint] = true
	}
	isShared := func(e *plan.Expr) bool { return shared[e.FingerprintBy(s.column)] }
	return slices.DeleteFunc(slices.Clone(expressions), isShared)
}

func conditions(join *plan.Operator) []*plan.Expr {
	return slices.Concat(join.Joins.On.Conjuncts(), join.Joins.Residual.Conjuncts())
}

// sameCondition tells a.x = b.y from a.y = b.x, wherever both plans show which table each column is of.
func (m *matching) sameCondition(was, is *plan.Operator) bool {
	resolved := true
	withTable := func(column *plan.Expr) string {
		resolved = resolved && column.Scan != nil
		return strconv.Itoa(m.role(column.Scan)) + "." + column.Name
	}
	same := setBy(conditions(was), withTable) == setBy(conditions(is), withTable)
	if resolved {
		return same
	}
	return m.before.set(conditions(was)) == m.after.set(conditions(is))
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
	const most, longest = 8, 160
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
		if g.parts(before, after) {
			list = append(list, difference{was: format(before) + noun, now: format(after) + noun})
		}
	}
	if m.Measured() && spills(was) != spills(is) {
		place := map[bool]string{true: "on disk", false: "in memory"}
		list = append(list, difference{was: place[spills(was)], now: place[spills(is)]})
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

// work is an operator's time if both plans were timed, and otherwise its rows.
func (c *Comparison) work(op *plan.Operator) float64 {
	if c.timed() && op != nil {
		return op.Time.Value
	}
	return c.Rows(op).Value
}

// growth is how much more work the pair does in the second plan.
func (c *Comparison) growth(pair *Pair) float64 { return c.work(pair.After) - c.work(pair.Before) }

// Largest lists up to n pairs that differ most: in time if both plans were timed, and otherwise in rows.
func (c *Comparison) Largest(n int) []*Pair {
	pairs := slices.DeleteFunc(slices.Clone(c.Pairs), func(pair *Pair) bool {
		return pair.Status == Same && (!c.timed() || !timeNoise.parts(pair.Before.Time, pair.After.Time))
	})
	slices.SortStableFunc(pairs, func(a, b *Pair) int {
		return cmp.Compare(math.Abs(c.growth(b)), math.Abs(c.growth(a)))
	})
	return pairs[:min(len(pairs), n)]
}

// Summary says what became of the operator: "changed: 10 rows → 4,000 rows".
func (pair *Pair) Summary() string {
	if pair.Status != Changed {
		return string(pair.Status)
	}
	return fmt.Sprintf("%s: %s → %s", pair.Status, pair.Was, pair.Now)
}
