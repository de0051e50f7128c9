package compare

import (
	"fmt"
	"maps"
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// More of one kind than this are counted instead of named.
const mostOfAKind = 5

func (c *Comparison) addChanges(m *matching) {
	for _, kind := range []struct {
		name     string
		messages []string
	}{
		{"join-method", m.joinMethods()}, {"distribution", m.distributions()}, {"pruning", c.pruning(m)},
		{"join-order", m.joinOrder()}, {"join-sides", m.joinSides()}, {"table", m.tables()}, {"stages", m.stages()},
	} {
		if extra := len(kind.messages) - mostOfAKind; extra > 0 {
			kind.messages = append(kind.messages[:mostOfAKind], fmt.Sprintf("There are %d more changes of this kind.", extra))
		}
		for _, message := range kind.messages {
			c.Changes = append(c.Changes, Change{kind.name, message})
		}
	}
}

// flow is the rows of some tables, as they are before or after being aggregated.
type flow struct {
	tables     uint64
	aggregated bool
}

func (s *side) flows() (order []flow, exchanges map[flow]*plan.Exchange) {
	exchanges = map[flow]*plan.Exchange{}
	for _, x := range s.Exchanges {
		if x.Sender == nil {
			continue
		}
		source := x.Sender
		for source.Feed() != nil && source.Kind != plan.Aggregate && source.Kind != plan.Limit {
			source = source.Feed()
		}
		f := flow{s.tables[x.Sender.Index], source.Kind == plan.Aggregate || source.Kind == plan.Limit}
		if exchanges[f] == nil {
			order = append(order, f)
		}
		if exchanges[f] == nil || x.RowsMoved().Value > exchanges[f].RowsMoved().Value {
			exchanges[f] = x
		}
	}
	return order, exchanges
}

var participles = map[plan.Movement]string{
	plan.Broadcast: "broadcast", plan.Redistribute: "redistributed", plan.Gather: "gathered", plan.Fetch: "fetched", plan.Unlabelled: "sent",
}

var nouns = map[plan.Movement]string{
	plan.Broadcast: "broadcast", plan.Redistribute: "redistribution", plan.Gather: "gather", plan.Fetch: "fetch", plan.Unlabelled: "exchange",
}

// distributions names the rows that travel differently, the largest first.
func (m *matching) distributions() []string {
	type change struct {
		x       *plan.Exchange
		message string
	}
	var changes []change
	order, before := m.before.flows()
	orderAfter, after := m.after.flows()
	told := map[flow]bool{}
	for _, f := range order {
		was, is, twin := before[f], after[f], flow{f.tables, !f.aggregated}
		gone := fmt.Sprintf("The %s of %s is gone", nouns[was.Movement], wording.Rows(m.before.lineage, was.Sender))
		switch {
		case is == nil && before[twin] == nil && after[twin] != nil:
			told[twin] = true
			changes = append(changes, change{slices.MaxFunc([]*plan.Exchange{was, after[twin]}, plan.ByVolume), fmt.Sprintf("The rows of %s are %s before they move.",
				wording.List(wording.Tables(m.before.lineage, was.Sender)), map[bool]string{false: "now reduced", true: "no longer reduced"}[f.aggregated])})
		case is == nil:
			changes = append(changes, change{was, gone + "."})
		case was.Movement == plan.Unlabelled || is.Movement == plan.Unlabelled:
		case was.Movement != is.Movement:
			changes = append(changes, change{slices.MaxFunc([]*plan.Exchange{was, is}, plan.ByVolume), gone + ", and it is " + participles[is.Movement] + " instead."})
		case was.Keys != nil && is.Keys != nil && keySet(was.By) != keySet(is.By):
			changes = append(changes, change{was, fmt.Sprintf("The redistribution of %s is by %s instead of %s.",
				wording.Rows(m.after.lineage, is.Sender), wording.Keys(is.By), wording.Keys(was.By))})
		}
	}
	for _, f := range orderAfter {
		if is := after[f]; before[f] == nil && !told[f] {
			changes = append(changes, change{is, fmt.Sprintf("There is a new %s of %s.", nouns[is.Movement], wording.Rows(m.after.lineage, is.Sender))})
		}
	}
	slices.SortStableFunc(changes, func(a, b change) int { return plan.ByVolume(b.x, a.x) })
	messages := make([]string, len(changes))
	for i, change := range changes {
		messages[i] = change.message
	}
	return messages
}

// joins lists the joins that both plans have.
func (m *matching) joins() (pairs []*Pair) {
	for _, pair := range m.pairs {
		if pair.Before != nil && pair.After != nil && pair.Before.Kind == plan.Join {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

var methods = map[plan.Method]string{plan.HashJoin: "a hash join", plan.MergeJoin: "a merge join", plan.NestedLoop: "a nested loop"}

func (m *matching) joinMethods() (messages []string) {
	for _, pair := range m.joins() {
		if was, is := pair.Before.Joins.Method, pair.After.Joins.Method; was != is {
			messages = append(messages, fmt.Sprintf("The join of %s is %s instead of %s.", wording.List(wording.Tables(m.after.lineage, pair.After)), methods[is], methods[was]))
		}
	}
	switch was, is := m.before.subquery(), m.after.subquery(); {
	case was != nil && is == nil:
		messages = append(messages, "The subquery on "+wording.List(wording.Tables(m.before.lineage, was))+" no longer runs for each row.")
	case was == nil && is != nil:
		messages = append(messages, "A subquery on "+wording.List(wording.Tables(m.after.lineage, is))+" now runs for each row.")
	}
	return messages
}

// subquery returns the root of the first SubPlan, or nil.
func (s *side) subquery() *plan.Operator {
	for _, op := range s.Operators {
		if op.Role == plan.SubPlan {
			return op
		}
	}
	return nil
}

func (m *matching) other(s *side) *side {
	if s == m.before {
		return m.after
	}
	return m.before
}

func (m *matching) joinSides() (messages []string) {
	for _, pair := range m.joins() {
		was, wasProbe, is := pair.Before.Input(plan.Build), pair.Before.Input(plan.Probe), pair.After.Input(plan.Build)
		if was != nil && is != nil && m.before.tables[was.Index] != m.after.tables[is.Index] && m.before.tables[wasProbe.Index] == m.after.tables[is.Index] {
			messages = append(messages, fmt.Sprintf("The join builds on %s instead of %s.", wording.Rows(m.after.lineage, is), wording.Rows(m.before.lineage, was)))
		}
	}
	return messages
}

// joinOrder reports the first join that only the second plan has, if the first has one of its own too.
func (m *matching) joinOrder() []string {
	own := func(s *side) (lowest *plan.Operator) {
		others := map[uint64]bool{}
		for _, op := range m.other(s).Operators {
			others[m.other(s).tables[op.Index]] = true
		}
		for _, op := range s.Flow {
			if op.Kind == plan.Join && !others[s.tables[op.Index]] {
				lowest = op
			}
		}
		return lowest
	}
	was, is := own(m.before), own(m.after)
	if was == nil || is == nil || !m.related {
		return nil
	}
	return []string{fmt.Sprintf("The join order changed: it starts with %s instead of %s.", wording.List(wording.Tables(m.after.lineage, is)), wording.List(wording.Tables(m.before.lineage, was)))}
}

// reading is how much of one table a plan reads.
type reading struct{ partitions, rows, splits plan.Figure }

func readings(p *plan.Plan, renamed map[string]string) map[string]reading {
	byTable := map[string]reading{}
	for _, op := range p.Operators {
		if op.Reads == nil || op.Table == "" {
			continue
		}
		name := op.Relation()
		if copied, ok := renamed[name]; ok {
			name = copied
		}
		r := byTable[name]
		if r.partitions = r.partitions.Plus(op.Reads.Partitions); op.Reads.PartitionOf != "" {
			r.partitions = r.partitions.Plus(plan.Exactly(1))
		}
		r.rows, r.splits = r.rows.Plus(op.Reads.Rows), r.splits.Plus(op.Reads.Splits)
		byTable[name] = r
	}
	return byTable
}

func (c *Comparison) pruning(m *matching) (messages []string) {
	const manyRows, manySplits = 10_000, 100
	before, after := readings(c.Before, m.renamed), readings(c.After, nil)
	for _, name := range slices.Sorted(maps.Keys(before)) {
		switch was, is := before[name], after[name]; {
		case differ(was.partitions, is.partitions, 1, 1):
			messages = append(messages, fmt.Sprintf("The partitions read of %s went from %s to %s.", name, was.partitions.Count(), is.partitions.Count()))
		case differ(was.rows, is.rows, rowsFactor, manyRows):
			messages = append(messages, fmt.Sprintf("The rows read of %s went from %s to %s.", name, was.rows.Count(), is.rows.Count()))
		case differ(was.splits, is.splits, rowsFactor, manySplits):
			messages = append(messages, fmt.Sprintf("The splits of %s went from %s to %s.", name, was.splits.Count(), is.splits.Count()))
		}
	}
	return messages
}

func (m *matching) tables() (messages []string) {
	for _, name := range slices.Sorted(maps.Keys(m.renamed)) {
		messages = append(messages, "The plan reads "+m.renamed[name]+" in place of "+name+".")
	}
	return messages
}

func (m *matching) stages() []string {
	was, is := len(m.before.Stages), len(m.after.Stages)
	if was == is {
		return nil
	}
	return []string{fmt.Sprintf("There %s %s instead of %d.", map[bool]string{true: "is", false: "are"}[is == 1], wording.Plural(is, "stage"), was)}
}
