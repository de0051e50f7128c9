package proof

// A sum of floating-point numbers depends on the order of its terms, and so on the plan. Only the columns that come
// from such a sum are rounded before they are compared. Their types are not known here, so the script asks for those.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/sqltext"
)

type column struct {
	name   string // empty if it has none
	summed bool
}

var (
	summing = sqltext.Words(`sum avg stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop covar_samp
		regr_slope regr_intercept geometric_mean`)
	// These give a number if they are given one. Any other could make an array or a map of it, which cannot be rounded.
	numeric = sqltext.Words(`+ - * / coalesce nullif if abs round sqrt power pow exp ln log greatest least min max lag lead
		first_value last_value try`)
)

// columnsOf returns nil if a star hides some of the query's columns.
func columnsOf(s *sql.Statement) (columns []column) {
	resolution := s.Resolve(nil)
	if resolution.Root.Open != nil || !s.Root.Understood() {
		return nil
	}
	t := tracer{resolution, map[*sql.Result]bool{}}
	for _, result := range resolution.Root.Results {
		if result.Value.Is(sql.Field) && result.Value.Name == "*" {
			return nil
		}
		columns = append(columns, column{result.Name, t.result(result)})
	}
	return columns
}

// tracer follows values back to a sum.
type tracer struct {
	*sql.Resolution
	summed map[*sql.Result]bool // of those that it has been to
}

func (t tracer) result(r *sql.Result) bool {
	if summed, seen := t.summed[r]; seen || r == nil {
		return summed
	}
	t.summed[r] = false // a recursive CTE comes back to it
	summed := t.value(r.Value) || t.result(r.Of.Result)
	if place := slices.Index(r.Block.Results, r); place >= 0 {
		for _, branch := range r.Block.Branches {
			summed = summed || place < len(branch.Results) && t.result(branch.Results[place])
		}
	}
	t.summed[r] = summed
	return summed
}

func (t tracer) value(n *sql.Node) bool {
	if n == nil {
		return false
	}
	switch n.Kind {
	case sql.Column:
		return t.result(t.References[n].Result)
	case sql.Query:
		block := t.Subqueries[n]
		return block != nil && len(block.Results) == 1 && t.result(block.Results[0])
	case sql.Call, sql.Operation:
		return summing[n.Name] || numeric[n.Name] && slices.ContainsFunc(n.Args, t.value)
	case sql.Cast:
		return (strings.HasPrefix(n.Name, "double") || strings.HasPrefix(n.Name, "float")) && t.value(n.First())
	case sql.Case:
		return slices.ContainsFunc(n.Args, func(arg *sql.Node) bool { return (arg.Is(sql.When) || arg.Is(sql.Else)) && t.value(arg) })
	case sql.When, sql.Else:
		return t.value(n.Args[len(n.Args)-1])
	case sql.Over, sql.Filtered:
		return t.value(n.First())
	}
	return false
}
