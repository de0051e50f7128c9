package bind

// Above a join, a planner may group or sort by either of two columns that the join has made equal.

import "github.com/planscope/planscope/plan"

type equalColumn struct {
	printedColumn
	above *operator // the join
}

func (b *binder) noteEqualColumns(join *operator) {
	for i, probeKey := range join.Joins.ProbeBy {
		if !probeKey.Bare().Is(plan.ColumnRef) || !join.Joins.BuildBy[i].Bare().Is(plan.ColumnRef) {
			continue
		}
		probe, build := b.gistOf(probeKey, join).columns, b.gistOf(join.Joins.BuildBy[i], join).columns
		if len(probe) == 1 && len(build) == 1 {
			b.equals[probe[0]] = addAll(b.equals[probe[0]], few, equalColumn{build[0], join})
			b.equals[build[0]] = addAll(b.equals[build[0]], few, equalColumn{probe[0], join})
		}
	}
}

// spellings lists a key of op, and if it is a column, the same key with each column that equals it there.
func (b *binder) spellings(key *printed, op *operator) []*printed {
	list := []*printed{key}
	if len(key.columns) != 1 {
		return list
	}
	columns := []printedColumn{key.columns[0]}
	for i := 0; i < len(columns); i++ {
		for _, equal := range b.equals[columns[i]] {
			if b.lineage.Feeds(equal.above.Operator, op.Operator) {
				columns = addAll(columns, few, equal.printedColumn)
			}
		}
	}
	for i := 1; i < len(columns); i++ {
		list = append(list, &printed{columns: columns[i : i+1], words: key.words})
	}
	return list
}
