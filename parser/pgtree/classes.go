package pgtree

// What an operator's name alone tells.

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/tree"
	"github.com/planscope/planscope/plan"
)

var classes = listClasses()

func listClasses() tree.Classes {
	c := tree.Classes{}
	c.Add(plan.Aggregate, tree.Unary, "Aggregate, HashAggregate, GroupAggregate, MixedAggregate, Group, Unique")
	c.Add(plan.Sort, tree.Unary, "Sort, Incremental Sort, Merge")
	c.Add(plan.Window, tree.Unary, "WindowAgg, Window")
	c.Add(plan.Limit, tree.Unary, "Limit")
	c.Add(plan.Hash, tree.Unary, "Hash")
	c.Add(plan.Receive, tree.Unary, "Network, S3 Query Scan")
	c.Add(plan.Local, tree.Unary, "Gather, Gather Merge")
	c.Add(plan.Buffer, tree.Unary, "Materialize, Memoize")
	c.Add(plan.Buffer, tree.Optional, "Shared Scan")
	c.Add(plan.Buffer, tree.Leaf, "CTE Scan, WorkTable Scan")
	c.Add(plan.Project, tree.Unary, "Subquery Scan")
	c.Add(plan.Project, tree.Optional, "Result")
	c.Add(plan.Filter, tree.Unary, "Assert, RuntimeFilter")
	c.Add(plan.Filter, tree.Optional, "RLS SecureScan, LF SecureScan")
	c.Add(plan.Union, tree.Several, "Append, Merge Append")
	c.Add(plan.Union, tree.Binary, "Recursive Union")
	c.Add(plan.Write, tree.Several, "Insert, Update, Delete")
	c.Add(plan.Other, tree.Unary, "ProjectSet, LockRows, Split, TupleSplit, Repeat, RowTrigger")
	c.Add(plan.Other, tree.Optional, "Partition Selector, Table Function Scan")
	c.Add(plan.Other, tree.Binary, "Partition Loop")
	c.Add(plan.Other, tree.Several, "BitmapAnd, BitmapOr")
	c.Add(plan.Other, tree.Arity{Least: 2, Most: tree.Many}, "Sequence")
	c.Add(plan.Other, tree.Leaf, `Function Scan, Values Scan, Bitmap Index Scan, Dynamic Bitmap Index Scan,
		Seq Scan PartitionInfo, Named Tuplestore Scan`)
	c.Add(plan.Scan, tree.Any, "Custom Scan, Foreign Scan, PG Query Scan")
	return c
}

// hasModifier reports whether a name's first word only says how the operator runs.
func hasModifier(name string) bool {
	return scan.HasAnyPrefix(name, "Parallel ", "Partial ", "Finalize ", "Streaming ", "Async ") ||
		strings.HasPrefix(name, "S3 ") && strings.HasSuffix(name, "Aggregate")
}

// classify also reports whether the name is one that we know.
func classify(name string) (tree.Class, bool) {
	for hasModifier(name) {
		name = scan.After(name, " ")
	}
	if c, ok := classes[name]; ok {
		return c, true
	}
	switch {
	case strings.HasSuffix(name, " Motion"):
		return tree.Class{Kind: plan.Receive, Arity: tree.Unary}, true
	case strings.HasPrefix(name, "Nested Loop"), strings.HasPrefix(name, "Hash Intersect"),
		scan.HasAnyPrefix(name, "Hash ", "Merge ") && strings.Contains(name, " Join"):
		return tree.Class{Kind: plan.Join, Arity: tree.Binary}, true
	case scan.HasAnyPrefix(name, "SetOp", "HashSetOp"):
		return tree.Class{Kind: plan.Aggregate, Arity: tree.Arity{Least: 1, Most: 2}}, true
	case !strings.HasSuffix(strings.TrimSuffix(name, " Backward"), " Scan") || !scan.Upper(name):
		return tree.Class{Kind: plan.Other, Arity: tree.Any}, false
	case strings.Contains(name, "Bitmap"):
		return tree.Class{Kind: plan.Scan, Arity: tree.Unary}, true
	}
	return tree.Class{Kind: plan.Scan, Arity: tree.Leaf}, true
}

func variantOf(name string) plan.Variant {
	switch name {
	case "Merge":
		return plan.MergesRuns
	case "ProjectSet":
		return plan.Unnests
	case "Function Scan", "Table Function Scan":
		return plan.CallsFunction
	case "Repeat", "MixedAggregate":
		return plan.GroupingSets
	case "TupleSplit":
		return plan.MarksDistinct
	case "Unique":
		return plan.Deduplicates
	case "Shared Scan", "CTE Scan":
		return plan.Shared
	case "Partition Selector", "Seq Scan PartitionInfo":
		return plan.SelectsPartitions
	case "Sequence", "Partition Loop":
		return plan.OverPartitions
	case "S3 Query Scan":
		return plan.Fetches
	}
	if strings.Contains(name, "SetOp") {
		return plan.SetOperation
	}
	return 0
}
