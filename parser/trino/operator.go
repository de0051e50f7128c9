package trino

import (
	"strings"

	"github.com/planscope/planscope/parser/expression"
	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/tree"
	"github.com/planscope/planscope/plan"
)

var classes = tree.ByName(map[tree.Class]string{
	tree.ClassOf(plan.Scan, tree.Leaf): "TableScan,ScanFilter,ScanProject,ScanFilterProject,IndexSource",
	tree.ClassOf(plan.Join, tree.Binary): "InnerJoin,LeftJoin,RightJoin,FullJoin,CrossJoin,SemiJoin,MergeJoin," +
		"InnerIndexJoin,LeftIndexJoin,SpatialJoin,SpatialInnerJoin,SpatialLeftJoin",
	tree.ClassOf(plan.Aggregate, tree.Unary): "Aggregate,MarkDistinct,DistinctLimit,DistinctLimitPartial",
	tree.ClassOf(plan.Sort, tree.Unary):      "Sort,PartialSort",
	tree.ClassOf(plan.Limit, tree.Unary):     "Limit,LimitPartial,TopN,TopNPartial,Offset",
	tree.ClassOf(plan.Window, tree.Unary):    "Window,RowNumber,TopNRanking,TopNRowNumber,PatternRecognition,PatterRecognition",
	tree.ClassOf(plan.Filter, tree.Unary):    "Filter,FilterProject,Sample",
	tree.ClassOf(plan.Project, tree.Unary):   "Project,Output,AssignUniqueId",
	tree.ClassOf(plan.Union, tree.Several):   "Union",
	tree.ClassOf(plan.Receive, tree.Leaf):    "RemoteSource,RemoteMerge",
	tree.ClassOf(plan.Receive, tree.Several): "RemoteExchange,RemoteStreamingExchange,RemoteMaterializedExchange,Exchange",
	tree.ClassOf(plan.Local, tree.Several):   "LocalExchange,LocalMerge",
	tree.ClassOf(plan.Write, tree.Unary):     "TableWriter,TableCommit,MergeWriter,StatisticsWriter,TableWriterMerge,Delete,Update",
	tree.ClassOf(plan.Write, tree.Leaf):      "TableDelete,TableUpdate",
	tree.ClassOf(plan.Other, tree.Unary):     "GroupId,EnforceSingleRow,MergeProcessor,Unnest,CrossJoin Unnest,DynamicFilterSource,AdaptivePlan",
	tree.ClassOf(plan.Other, tree.Leaf):      "Values",
})

// head is an operator's own line, taken apart: Name(step)[argument, ...][...] => outputs.
type head struct {
	name       string
	step       string          // FINAL or PARTIAL, in the old style
	arguments  []string        // of the first bracket that has any
	descriptor *jsontree.Value // JSON has the named arguments apart
	tree.Class
}

func parseHead(text string) head {
	text = strings.TrimPrefix(text, currentPlan)
	h := head{name: operatorName(text), Class: tree.ClassOf(plan.Other, tree.Any)}
	if c, known := classes[h.name]; known {
		h.Class = c
	} else if strings.HasSuffix(h.name, " Unnest") {
		h.Arity = tree.Unary
	}
	rest := text[len(h.name):]
	if condition, ok := strings.CutPrefix(rest, " on "); ok { // LeftJoin Unnest on true[unnest = ...]
		rest = condition[max(scan.Index(condition, "["), 0):]
	}
	for scan.HasAnyPrefix(rest, "(", "[") && h.arguments == nil {
		round := rest[0] == '('
		var inside string
		switch inside, rest = scan.Group(rest); {
		case round:
			h.step += inside
		case !strings.HasPrefix(inside, "PlanNodeId "):
			h.arguments = scan.Split(inside, ", ")
		}
	}
	return h
}

func (h head) arity() tree.Arity {
	if h.name == "RemoteMerge" && h.sources() == nil { // in a logical plan it has its input below it
		return tree.Several
	}
	return h.Arity
}

// value returns a named argument.
func (h head) value(name string) string {
	if value := h.descriptor.Field(name); value != "" && value != "[]" {
		return jsontree.OneLine(value)
	}
	for _, argument := range h.arguments {
		if rest, ok := strings.CutPrefix(argument, name); ok && strings.HasPrefix(rest, " = ") {
			return rest[len(" = "):]
		}
	}
	return ""
}

// first returns a named argument, or the first one of a version that did not name them.
func (h head) first(name string) string {
	if value := h.value(name); value != "" || len(h.arguments) == 0 {
		return value
	}
	if key, _, named := strings.Cut(h.arguments[0], " = "); named && operatorName(key) == key && h.Kind != plan.Join {
		return ""
	}
	return h.arguments[0]
}

func (h head) list(name string) []string { return readList(h.value(name)) }

// sources lists the fragments that the operator reads.
func (h head) sources() (ids []string) {
	if h.name != "RemoteSource" && h.name != "RemoteMerge" {
		return nil
	}
	listed := h.list("sourceFragmentIds")
	if listed == nil {
		listed = h.arguments
	}
	for _, text := range listed {
		for part := range strings.SplitSeq(text, ",") {
			if id, rest := scan.Digits(strings.TrimSpace(part)); id != "" && rest == "" {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

var variants = tree.ByName(map[plan.Variant]string{
	plan.MergesRuns:    "LocalMerge,RemoteMerge",
	plan.GroupingSets:  "GroupId",
	plan.MarksDistinct: "MarkDistinct",
	plan.KeepsTop:      "TopN,TopNPartial,TopNRanking,TopNRowNumber",
	plan.WritesFiles:   "TableWriter",
})

func describe(n *node) *plan.Operator {
	h := n.head
	op := &plan.Operator{
		Line: n.line, Name: h.name, Kind: h.Kind, Variant: variants[h.name], Printed: n.printed, Details: n.details,
		Partial: strings.Contains(h.name+h.step, "Partial") || strings.Contains(h.step+h.value("type"), "PARTIAL") || h.value("type") == "INTERMEDIATE",
	}
	if strings.HasSuffix(h.name, "Unnest") {
		op.Variant = plan.Unnests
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
		if op.Keys = h.list("partitionBy"); strings.HasPrefix(h.first("partitionBy"), "partition by (") {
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
	op.Where, op.By = expression.Read(op.Predicate), symbols(op.Keys)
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
