package compare

// Whether two plans are of one query. A fix may add a table or drop some, and may read a copy of one, but it goes on
// asking about the same columns. Two queries that happen to share a table do not.

import "github.com/planscope/planscope/plan"

// doubt says why the plans may be of different queries, or nothing.
func (m *matching) doubt() string {
	switch {
	case !m.whole() || m.Before.SQL != "" && m.Before.SQL == m.After.SQL || m.Proof != nil && m.Proof.OfThese:
		return ""
	case !m.sharesTable:
		return "have no table in common"
	case m.eachHasOwnTable:
		return "each read a table that the other does not"
	case m.Measured() && writes(m.Before) != writes(m.After):
		return "differ in that only one writes to a table"
	case m.askOtherThings():
		return "use mostly different columns"
	}
	return ""
}

// askOtherThings reports whether the plans have too few columns in common. The number of result rows decides how few.
func (m *matching) askOtherThings() bool {
	was, is := columnsUsed(m.Before), columnsUsed(m.After)
	shared := 0
	for name := range was {
		if is[name] {
			shared++
		}
	}
	fewer, all := min(len(was), len(is)), len(was)+len(is)-shared
	result := m.total(resultRows)
	switch {
	case shared == fewer: // one plan only adds columns to the other's
		return result.moved() && fewer > 0 && 2*shared < all
	case result.Trend == Steady && result.Before.Value > 1: // which speaks for one query, unlike the one row of a total
		return 2*shared < fewer
	case result.moved():
		return 3*shared < 2*all
	}
	return 2*shared < all
}

// columnsUsed holds the names of the tables' columns that a plan mentions.
func columnsUsed(p *plan.Plan) map[string]bool {
	used := map[string]bool{}
	for _, op := range p.Operators {
		if op.Reads != nil {
			for _, column := range op.Reads.Columns {
				used[column.Name] = true
			}
		}
		for e := range op.Expressions() {
			for node := range e.Nodes() {
				if node.Scan != nil {
					used[node.Name] = true
				}
			}
		}
	}
	return used
}
