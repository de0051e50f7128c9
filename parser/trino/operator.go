package trino

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/parser/tree"
	"github.com/planscope/planscope/plan"
)

var classes = listClasses()

func listClasses() tree.Classes {
	c := tree.Classes{}
	c.Add(plan.Scan, tree.Leaf, "TableScan, ScanFilter, ScanProject, ScanFilterProject, IndexSource")
	c.Add(plan.Join, tree.Binary, `InnerJoin, LeftJoin, RightJoin, FullJoin, CrossJoin, SemiJoin, MergeJoin,
		InnerIndexJoin, LeftIndexJoin, SpatialJoin, SpatialInnerJoin, SpatialLeftJoin`)
	c.Add(plan.Aggregate, tree.Unary, "Aggregate, MarkDistinct, DistinctLimit, DistinctLimitPartial")
	c.Add(plan.Sort, tree.Unary, "Sort, PartialSort")
	c.Add(plan.Limit, tree.Unary, "Limit, LimitPartial, TopN, TopNPartial, Offset")
	c.Add(plan.Window, tree.Unary, `Window, RowNumber, TopNRanking, TopNRowNumber, PatternRecognition,
		PatterRecognition`)
	c.Add(plan.Filter, tree.Unary, "Filter, FilterProject, Sample")
	c.Add(plan.Project, tree.Unary, "Project, Output, AssignUniqueId")
	c.Add(plan.Union, tree.Several, "Union")
	c.Add(plan.Receive, tree.Leaf, "RemoteSource, RemoteMerge")
	c.Add(plan.Receive, tree.Several, "RemoteExchange, RemoteStreamingExchange, RemoteMaterializedExchange, Exchange")
	c.Add(plan.Local, tree.Several, "LocalExchange, LocalMerge")
	c.Add(plan.Write, tree.Unary, `TableWriter, TableCommit, MergeWriter, StatisticsWriter, TableWriterMerge,
		Delete, Update`)
	c.Add(plan.Write, tree.Leaf, "TableDelete, TableUpdate")
	c.Add(plan.Other, tree.Unary, `GroupId, EnforceSingleRow, MergeProcessor, Unnest, CrossJoin Unnest,
		DynamicFilterSource, AdaptivePlan`)
	c.Add(plan.Other, tree.Leaf, "Values")
	return c
}

// unclassed lists the engine's other operators, whose kind or number of inputs is not fixed.
var unclassed = []string{
	"TableFunction", "TableFunctionProcessor",
	"InnerJoin Unnest", "LeftJoin Unnest", "RightJoin Unnest", "FullJoin Unnest",
}

// IsOwnName reports whether an operator's name is the engine's. Any other may hold words of the user's.
func IsOwnName(name string) bool {
	_, classed := classes[name]
	return classed || slices.Contains(unclassed, name)
}

func variantOf(name string) plan.Variant {
	switch name {
	case "LocalMerge", "RemoteMerge":
		return plan.MergesRuns
	case "GroupId":
		return plan.GroupingSets
	case "MarkDistinct":
		return plan.MarksDistinct
	case "TopN", "TopNPartial", "TopNRanking", "TopNRowNumber":
		return plan.KeepsTop
	case "TableWriter":
		return plan.WritesFiles
	}
	if strings.HasSuffix(name, "Unnest") {
		return plan.Unnests
	}
	return 0
}

func describe(n *node) *plan.Operator {
	h := n.head
	op := &plan.Operator{
		Line: n.line, Name: h.name, Kind: h.Kind, Variant: variantOf(h.name), Printed: n.printed, Details: n.details,
		Partial: h.partial(),
	}
	if predicate := h.value("filterPredicate"); predicate != "true" {
		op.Predicate = predicate
	}
	switch h.Kind {
	case plan.Scan:
		describeScan(op, h)
	case plan.Join:
		describeJoin(op, h)
	case plan.Aggregate:
		describeAggregate(op, h)
	case plan.Sort, plan.Limit:
		op.Keys, op.Subject = h.list("orderBy"), h.first("count")
	case plan.Window:
		op.Keys = h.list("partitionBy")
		if strings.HasPrefix(h.first("partitionBy"), "partition by (") {
			op.Keys = scan.Split(scan.Unbracket(scan.After(h.arguments[0], "partition by ")), ", ")
		}
		op.Order = symbols(h.list("orderBy"))
	case plan.Filter:
		op.Predicate = h.first("filterPredicate")
	case plan.Write:
		if name := tableName(h.first("target") + h.value("table")); len(name) > 0 {
			op.Subject = name[len(name)-1]
		}
	default:
	}
	op.Where, op.By = sql.PlanExpression(op.Predicate), symbols(op.Keys)
	n.setFigures(op)
	return op
}

func describeAggregate(op *plan.Operator, h head) {
	op.Subject, op.Keys = strings.ToLower(h.step+h.value("type")), h.list("keys")
	positional := h.descriptor == nil && h.value("type") == "" && h.name == "Aggregate" && h.first("keys") != ""
	if op.Keys == nil && positional && h.arguments[0] != "$hashvalue" {
		op.Keys = h.arguments
	}
	for _, typed := range h.list("distinct") {
		op.Keys = append(op.Keys, scan.Before(typed, ":"))
	}
}
