package wording

// Rows are named by what the user wrote: a table, a CTE, a view or a subquery's alias, and never by an operator.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
)

// What stands in a sentence for a name that the plan does not give.
const (
	UnnamedTable = "an unnamed table or query"
	missingInput = "a missing input"
)

// IsDescription reports whether text starts with our own words for some rows, and not with one of the user's names.
func IsDescription(text string) bool {
	return strings.HasPrefix(text, "the ") || strings.HasPrefix(text, UnnamedTable) ||
		strings.HasPrefix(text, missingInput)
}

// Rows names op's rows for a sentence: "orders", "engagement", "the join of orders and customer".
func Rows(l *plan.Lineage, op *plan.Operator) string {
	if op == nil {
		return missingInput
	}
	origins, making := l.Origins(op)
	var names []string
	for _, origin := range origins {
		if name := originName(origin); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	switch {
	case making == plan.Selected:
		return names[0]
	case making == plan.Joined && len(names) > 1:
		return "the join of " + List(names)
	}
	return "the result from " + List(names)
}

func originName(origin plan.Origin) string {
	switch part := origin.Part; {
	case origin.Leaf != nil:
		return leafName(origin.Leaf)
	case origin.CTE != "":
		return Shorten(origin.CTE, longestName)
	case part == nil:
		return Table(origin.Table)
	case part.Kind == plan.SubqueryPart: // whose alias is often a single letter
		return "the subquery " + PartName(part)
	}
	return PartName(origin.Part)
}

// leafName names rows that come from no table.
func leafName(leaf *plan.Operator) string {
	switch name := Shorten(leaf.Target(), longestName); {
	case leaf.Variant == plan.CallsFunction && name != "":
		return name + "()"
	case leaf.Name == "WorkTable Scan" && name != "":
		return name
	case strings.HasPrefix(leaf.Name, "Values"):
		return "the VALUES list"
	case leaf.Name == "Result":
		return "the SELECT without a table"
	case leaf.Table != "":
		return Shorten(leaf.Table, longestName)
	case leaf.Reads != nil || leaf.Kind == plan.Other || leaf.Kind == plan.Write || strings.HasSuffix(leaf.Name, "Scan"):
		return UnnamedTable
	}
	return missingInput
}
