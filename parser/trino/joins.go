package trino

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

func describeJoin(op *plan.Operator, h head) {
	kind := strings.TrimSuffix(strings.TrimSuffix(h.name, "Join"), "Index")
	kind, spatial := strings.CutPrefix(kind, "Spatial")
	j := &plan.Joins{Method: plan.HashJoin, Type: strings.ToLower(kind)}
	op.Joins = j
	if j.Type == "" || j.Type == "merge" || j.Type == "cross" {
		j.Type = "inner"
	}
	j.Label = cmp.Or(plan.Find(op.Details, "Distribution").Value, h.value("distribution"))
	j.FirstMatchOnly = slices.ContainsFunc(op.Details, func(d plan.Detail) bool {
		return d.Value == "maySkipOutputDuplicates = true"
	})

	criteria := h.first("criteria")
	if scan.HasAnyPrefix(criteria, "distribution = ", "filter = ", "$hash") {
		criteria = ""
	}
	keys, filter := cutFilter(criteria)
	filter = cmp.Or(h.value("filter"), filter)
	j.Condition, j.On, j.Residual = cmp.Or(criteria, filter), sql.PlanExpression(keys), sql.PlanExpression(filter)
	j.ProbeBy, j.BuildBy, _ = j.On.Equalities()
	j.ProbeKeys, j.BuildKeys = plan.Texts(j.ProbeBy), plan.Texts(j.BuildBy)
	switch {
	case spatial:
		j.Method = plan.SpatialJoin
	case h.name == "CrossJoin", j.On == nil && j.Residual != nil: // with no equality to hash on, every pair is tried
		j.Method = plan.NestedLoop
	}
}

// cutFilter parts the keys from the filter that Presto and older Trino print after them among the criteria.
// A key is always an equality of two symbols. What cannot be read, such as an odd symbol, is taken for one.
func cutFilter(criteria string) (keys, filter string) {
	terms := scan.Split(criteria, " AND ")
	first := slices.IndexFunc(terms, func(term string) bool {
		e := sql.PlanExpression(term)
		if e.Is(plan.Comparison) && e.Name == "=" {
			return !isSymbol(e.Args[0]) || !isSymbol(e.Args[1])
		}
		return !e.Is(plan.Opaque)
	})
	if first < 0 {
		return criteria, ""
	}
	return strings.Join(terms[:first], " AND "), strings.Join(terms[first:], " AND ")
}

func isSymbol(e *plan.Expr) bool { return e.Is(plan.ColumnRef) || e.Is(plan.Opaque) }
