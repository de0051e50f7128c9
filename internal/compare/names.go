package compare

// How a sentence names an operator and its rows.

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// tablesBelow names the tables that feed op, also those that reach it through a shared result such as a CTE.
func (s *side) tablesBelow(op *plan.Operator) (names []string) {
	const mostShared = 32
	shared := s.shared[:min(len(s.shared), mostShared)]
	tops := []*plan.Operator{op}
	for i := 0; i < len(tops); i++ {
		for _, name := range wording.Tables(s.lineage, tops[i]) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		for _, link := range shared {
			if s.lineage.Feeds(link.To, tops[i]) && !slices.Contains(tops, link.From) {
				tops = append(tops, link.From)
			}
		}
	}
	return names
}

func (s *side) tablesOf(op *plan.Operator) string {
	return cmp.Or(wording.List(s.tablesBelow(op)), wording.Rows(s.lineage, op))
}

// rowsOf names op's rows: "orders", "the join of orders and customer".
func (s *side) rowsOf(op *plan.Operator) string {
	if tables := s.tablesBelow(op); len(tables) > len(s.lineage.Tables(op)) {
		return "the result from " + wording.List(tables)
	}
	return wording.Rows(s.lineage, op)
}

// noun is what a person calls the operator, whatever its engine does.
func noun(op *plan.Operator) string {
	switch {
	case op.Variant == plan.MarksDistinct:
		return "DISTINCT pass"
	case op.Variant == plan.Deduplicates:
		return "de-duplication"
	case op.Variant == plan.Unnests:
		return "UNNEST"
	case op.Kind == plan.Project:
		return "projection"
	case op.Relays() || op.Kind == plan.Other:
		return op.Name
	}
	return string(op.Kind)
}

// addedTable names the table that is alone on one side of a join, if there is one.
func (s *side) addedTable(join *plan.Operator) string {
	for _, in := range join.Inputs {
		if tables := s.tablesBelow(in); len(tables) == 1 && !in.Aside() {
			return tables[0]
		}
	}
	return ""
}

// title names an operator with its tables: "join of orders and customer", "window over events".
func (s *side) title(op *plan.Operator) string {
	tables := s.tablesBelow(op)
	switch {
	case len(tables) == 0:
		return wording.Title(op)
	case op.Kind == plan.Join && len(tables) == 1 && len(s.lineage.Scans(op)) > 1:
		return "self-join of " + tables[0]
	case op.Kind == plan.Join && len(tables) > 2 && s.addedTable(op) != "":
		return "join with " + s.addedTable(op)
	case op.Kind == plan.Window || op.Variant == plan.MarksDistinct:
		return noun(op) + " over " + wording.List(tables)
	}
	return noun(op) + " of " + wording.List(tables)
}
