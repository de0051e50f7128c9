package compare

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Change is one difference in how the query runs.
type Change struct {
	// One of join-method, join-condition, join-order, join-sides, join-size, step, reduction, distribution, pruning,
	// table, filter, keys, expression, spill and stages.
	Kind    string `json:"kind"`
	Message string `json:"message"`

	growth float64 // of the work that it can account for; below zero for a saving
}

// change describes a difference that accounts for the work of the given operators. An operator that both plans have
// counts only by how much its work changed, even if it is given for just one of them.
func (m *matching) change(kind string, before, after []*plan.Operator, format string, args ...any) Change {
	change := Change{Kind: kind, Message: fmt.Sprintf(format, args...)}
	counted := map[*Pair]bool{}
	count := func(s *side, operators []*plan.Operator) {
		for _, op := range operators {
			if pair := s.pairOf[op.Index]; !counted[pair] {
				counted[pair] = true
				change.growth += m.growth(pair)
			}
		}
	}
	count(m.before, before)
	count(m.after, after)
	return change
}

// minor lets a change that says little of the cause give way to another that concerns the same work.
func (change Change) minor() Change {
	change.growth /= 4
	return change
}

// pointing keeps a change from explaining what it cannot: reading more rows does not save time.
func (change Change) pointing(direction float64) Change {
	if change.growth*direction < 0 {
		change.growth = 0
	}
	return change
}

// More of one kind than this are counted instead of named.
const mostOfAKind = 5

// topics words the kinds of change of which there can be many.
var topics = map[string]string{
	"join-method": "to the methods of joins", "join-condition": "to the conditions of joins",
	"join-sides": "to the sides of joins", "join-size": "to the sizes of joins", "step": "to the kinds of steps",
	"reduction": "to where rows are cut down", "distribution": "to how rows move", "pruning": "to how much is read",
	"table": "of tables", "filter": "to filters", "keys": "to keys", "expression": "to expressions",
	"spill": "to what spills",
}

func (m *matching) changes() []Change {
	all := slices.Concat(m.joinMethods(), m.operatorChanges(), m.joinSizes())
	if m.whole() { // these rest on what a plan lacks, or on sums over all of it
		all = slices.Concat(m.subqueries(), all, m.reductionChanges(m.after, m.before),
			m.reductionChanges(m.before, m.after), m.stepChanges(), m.exchangeChanges(), m.scanChanges(),
			m.joinOrder(), m.joinSides(), m.stages())
	}
	sort.SliceStable(all, func(i, j int) bool { return math.Abs(all[i].growth) > math.Abs(all[j].growth) })
	changes, counts := []Change{}, map[string]int{}
	for _, change := range all {
		counts[change.Kind]++
		if counts[change.Kind] <= mostOfAKind {
			changes = append(changes, change)
		}
	}
	for _, change := range all {
		if counts[change.Kind] > mostOfAKind {
			message := fmt.Sprintf("There are %d changes %s in all.", counts[change.Kind], topics[change.Kind])
			changes = append(changes, Change{Kind: change.Kind, Message: message})
			delete(counts, change.Kind)
		}
	}
	return changes
}

func (m *matching) pairChange(kind string, pair *Pair, format string, args ...any) Change {
	return m.change(kind, []*plan.Operator{pair.Before}, []*plan.Operator{pair.After}, format, args...)
}

// operatorChanges names the conditions and keys that differ, and the spills. The partitions of a table, and the
// two steps of an aggregate, make one change together.
func (m *matching) operatorChanges() (changes []Change) {
	type topic struct {
		feeds   uint64
		subject string
	}
	told := map[topic]int{}
	add := func(about topic, change Change) {
		if i, seen := told[about]; seen {
			changes[i].growth += change.growth
			return
		}
		told[about] = len(changes)
		changes = append(changes, change)
	}
	for _, pair := range m.Pairs {
		if pair.Status != Changed {
			continue
		}
		feeds := m.after.feeds[pair.After.Index] + m.before.feeds[pair.Before.Index]
		for _, d := range pair.differences {
			if d.kind == "" {
				continue
			}
			change := m.pairChange(d.kind, pair, "%s", d.sentence(m.after.tablesOf(pair.After)))
			add(topic{feeds, d.subject}, change.minor())
		}
		addUnlessBusier := func(subject string, change Change) {
			if m.busier(pair) {
				change = change.minor()
			}
			add(topic{feeds, subject}, change)
		}
		if text, direction := m.callSentence(pair); text != "" {
			addUnlessBusier(text, m.pairChange("expression", pair, "%s", text).pointing(direction))
		}
		if m.Measured() && spills(pair.Before) != spills(pair.After) {
			verb, direction := "no longer spills", -1.0
			if spills(pair.After) {
				verb, direction = "now spills", 1
			}
			change := m.pairChange("spill", pair, "The %s %s to disk.", m.after.title(pair.After), verb)
			addUnlessBusier("spill", change.pointing(direction))
		}
	}
	return changes
}

// joins lists the joins that both plans have.
func (m *matching) joins() (pairs []*Pair) {
	for _, pair := range m.Pairs {
		if pair.Before != nil && pair.After != nil && pair.Before.Kind == plan.Join {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

var methods = map[plan.Method]string{
	plan.HashJoin: "a hash join", plan.MergeJoin: "a merge join", plan.NestedLoop: "a nested loop",
	plan.SpatialJoin: "a spatial join",
}

func (m *matching) joinMethods() (changes []Change) {
	// A nested loop also spends time in reading its inner side again and again, and in a filter above it.
	withHelpers := func(join *plan.Operator) []*plan.Operator {
		operators := []*plan.Operator{join}
		for op := join.Input(plan.Build); op != nil && op.Stage == join.Stage; op = op.Feed() {
			operators = append(operators, op)
		}
		if join.Consumer != nil && join.Consumer.Kind == plan.Filter {
			operators = append(operators, join.Consumer)
		}
		return operators
	}
	for _, pair := range m.joins() {
		if was, is := pair.Before.Joins.Method, pair.After.Joins.Method; was != is {
			changes = append(changes, m.change("join-method", withHelpers(pair.Before), withHelpers(pair.After),
				"The %s is %s instead of %s.", m.after.title(pair.After), methods[is], methods[was]))
		}
	}
	return changes
}

var farMoreRows = gap{10, 10_000}

// joinSizes names the joins that make far more or fewer rows, which all the operators above them must handle.
func (m *matching) joinSizes() (changes []Change) {
	for _, pair := range m.joins() {
		rows := m.shift(farMoreRows, m.Rows(pair.Before), m.Rows(pair.After))
		if !rows.moved() {
			continue
		}
		was, is := rows.was, rows.is
		change := m.change("join-size", nil, nil,
			"The %s makes %s instead of %s.", m.after.title(pair.After), is.Rows(), was.Count())
		change.growth = m.after.workFrom[pair.After.Index] - m.before.workFrom[pair.Before.Index]
		// A join that multiplies no rows only hands on a change in its inputs, and a new method says more.
		fansOut := m.multiplies(pair.Before) || m.multiplies(pair.After)
		if !fansOut || pair.Before.Joins.Method != pair.After.Joins.Method {
			change = change.minor()
		}
		changes = append(changes, change.pointing(is.Value-was.Value))
	}
	return changes
}

// multiplies reports whether a join puts out far more rows than it takes in.
func (c *Comparison) multiplies(join *plan.Operator) bool {
	return relief.grew(c.intake(join), c.Rows(join))
}

func (m *matching) subqueries() []Change {
	switch was, is := m.before.subquery(), m.after.subquery(); {
	case was != nil && is == nil:
		return []Change{m.change("join-method", was, nil,
			"The subquery on %s no longer runs for each row.", m.before.tablesOf(was[0]))}
	case was == nil && is != nil:
		return []Change{m.change("join-method", nil, is,
			"A subquery on %s now runs for each row.", m.after.tablesOf(is[0]))}
	}
	return nil
}

// subquery lists the operators of the first SubPlan, from its root down, and then the one that calls it.
func (s *side) subquery() (operators []*plan.Operator) {
	at := slices.IndexFunc(s.Flow, func(op *plan.Operator) bool { return op.Role == plan.SubPlan })
	if at < 0 {
		return nil
	}
	root := s.Flow[at]
	for ; at < len(s.Flow) && s.lineage.Feeds(s.Flow[at], root); at++ {
		operators = append(operators, s.Flow[at])
	}
	if root.Consumer != nil {
		operators = append(operators, root.Consumer)
	}
	return operators
}

func (m *matching) joinSides() (changes []Change) {
	for _, pair := range m.joins() {
		was, wasProbe, is := pair.Before.Input(plan.Build), pair.Before.Input(plan.Probe), pair.After.Input(plan.Build)
		if was == nil || wasProbe == nil || is == nil {
			continue
		}
		built := m.after.feeds[is.Index]
		if built != m.before.feeds[was.Index] && built == m.before.feeds[wasProbe.Index] {
			before, after := []*plan.Operator{pair.Before, was}, []*plan.Operator{pair.After, is}
			changes = append(changes, m.change("join-sides", before, after, "The join builds on %s instead of %s.",
				m.after.rowsOf(is), m.before.rowsOf(was)))
		}
	}
	return changes
}

// joinOrder reports the first join that only the second plan has, if the first has one of its own too.
func (m *matching) joinOrder() []Change {
	was, is := m.before.ownJoins(m.after), m.after.ownJoins(m.before)
	if was == nil || is == nil || m.unrelated != "" {
		return nil
	}
	text := fmt.Sprintf("The join order changed: it starts with %s instead of %s",
		m.after.tablesOf(is[len(is)-1]), m.before.tablesOf(was[len(was)-1]))
	mostRows := func(joins []*plan.Operator) (most plan.Figure) {
		for _, join := range joins {
			most = most.Larger(m.Rows(join))
		}
		return most
	}
	if rows := m.shift(farMoreRows, mostRows(was), mostRows(is)); rows.moved() {
		text += fmt.Sprintf(", and the largest of those joins makes %s instead of %s", rows.is.Rows(), rows.was.Count())
	}
	return []Change{m.change("join-order", was, is, "%s.", text)}
}

// ownJoins lists, from the top down, the joins of tables that the other plan never has together.
func (s *side) ownJoins(other *side) (joins []*plan.Operator) {
	others := map[uint64]bool{}
	for _, feeds := range other.feeds {
		others[feeds] = true
	}
	for _, op := range s.Flow {
		if op.Kind == plan.Join && !others[s.feeds[op.Index]] {
			joins = append(joins, op)
		}
	}
	return joins
}

func (m *matching) stages() []Change {
	was, is := len(m.before.Stages), len(m.after.Stages)
	if was == is {
		return nil
	}
	return []Change{m.change("stages", nil, nil, "There %s %s instead of %d.",
		wording.IsOrAre(is), wording.Plural(is, "stage"), was)}
}
