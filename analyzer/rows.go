package analyzer

// What several rules ask of an operator.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/expression"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

// origin follows an input down through the operators that only hand its rows on.
func origin(op *plan.Operator) *plan.Operator {
	for op != nil && op.Relays() {
		op = op.Feed()
	}
	return op
}

// distinctRows counts an input's rows once, however often a broadcast copies them or a loop reads them.
func distinctRows(op *plan.Operator) plan.Figure {
	if op == nil {
		return plan.Figure{}
	}
	if x := arrival(op); x != nil && x.Movement == plan.Broadcast {
		return x.Rows
	}
	source := origin(op)
	if !source.Output().Known() {
		source = op
	}
	return source.Output().Per(source.Loops.Or(plan.Exactly(1)))
}

// arrival returns the exchange that an input's rows have just come through, or nil.
func arrival(op *plan.Operator) *plan.Exchange {
	for ; op != nil; op = op.Feed() {
		if op.Sent != nil {
			return op.Sent
		}
		if !op.Relays() {
			break
		}
	}
	return nil
}

// destination returns the operator that works on an exchange's rows, and its input that they come by.
// Both are nil for rows that are only handed to the user.
func destination(x *plan.Exchange) (worker, input *plan.Operator) {
	input = x.Sender
	for worker = x.Receiver; worker != nil && worker.Stage == x.To; input, worker = worker, worker.Consumer {
		switch worker.Kind {
		case plan.Receive, plan.Local, plan.Hash, plan.Buffer, plan.Project:
		default:
			return worker, input
		}
	}
	return nil, nil
}

// carriers lists the operators whose work is to move x's rows and take them in.
func carriers(x *plan.Exchange) []*plan.Operator {
	worker, _ := destination(x)
	var operators []*plan.Operator
	for op := x.Receiver; op != nil && op != worker && op.Stage == x.To; op = op.Consumer {
		operators = append(operators, op)
	}
	if worker != nil {
		operators = append(operators, worker)
	}
	return operators
}

// target is the name to give a scan's table in SQL.
func target(scan *plan.Operator) string {
	if scan.Reads.PartitionOf != "" {
		return scan.Reads.PartitionOf
	}
	return scan.Qualified
}

// alterable returns the scan of the table that op's rows come straight from, if DDL applies to it.
func (a *pass) alterable(op *plan.Operator) *plan.Operator {
	if scan := a.Base(op); scan != nil && !scan.Reads.Temporary && !scan.Reads.External {
		return scan
	}
	return nil
}

// columnList writes keys as columns of scan's table, or "" if one is an expression.
func columnList(scan *plan.Operator, keys []string) string {
	var columns []string
	for _, key := range keys {
		e := expression.Read(key).Bare()
		if !e.Is(plan.ColumnRef) {
			return ""
		}
		name := e.Name
		for _, column := range scan.Reads.Columns {
			if column.Symbol == name {
				name = column.Name
				break
			}
		}
		if !slices.Contains(columns, sqltext.Quote(name)) {
			columns = append(columns, sqltext.Quote(name))
		}
	}
	return strings.Join(columns, ", ")
}

// distributeBy is the DDL that stores op's table by keys, or "" if there is none to give.
func (a *pass) distributeBy(op *plan.Operator, keys []string) string {
	scan := a.alterable(op)
	if scan == nil || len(keys) == 0 {
		return ""
	}
	if a.Engine == plan.Redshift {
		keys = keys[:1] // a DISTKEY is one column
	}
	switch columns := columnList(scan, keys); {
	case columns == "":
		return ""
	case a.Engine == plan.Redshift:
		return "ALTER TABLE " + target(scan) + " ALTER DISTKEY " + columns + ";"
	default:
		return "ALTER TABLE " + target(scan) + " SET DISTRIBUTED BY (" + columns + ");"
	}
}

// analyzeTables is an ANALYZE for each table at or below op.
func (a *pass) analyzeTables(op *plan.Operator) (statements []string) {
	const most = 5
	seen := map[string]bool{}
	for _, scan := range a.Scans(op) {
		if name := target(scan); name != "" && !seen[name] && !scan.Reads.Temporary && !scan.Reads.External && len(statements) < most {
			seen[name], statements = true, append(statements, "ANALYZE "+name+";")
		}
	}
	return statements
}

// name is a scan's table for a sentence.
func name(scan *plan.Operator) string {
	if scan.Table == "" {
		return "the table of " + scan.Name
	}
	return wording.Shorten(scan.Relation(), 60)
}

// expects words a figure that may be an estimate: "delivers 5 rows" or "is expected to deliver 5 rows".
func expects(measured bool, verb string) string {
	if measured {
		return verb + "s"
	}
	return "is expected to " + verb
}

// hiddenColumn returns the first function or cast that a predicate applies to a column, or "".
func hiddenColumn(predicate string) string {
	quoted := false
	for i := range len(predicate) {
		if predicate[i] == '\'' {
			quoted = !quoted
		}
		if quoted || i == 0 {
			continue
		}
		before := predicate[:i]
		start := len(strings.TrimRightFunc(before, scan.InName))
		switch {
		case predicate[i] == '(' && start < i && !strings.HasSuffix(before[:start], ":") && !isConstant(predicate[i+1:]):
			return before[start:] + "()"
		case strings.HasPrefix(predicate[i:], ")::") && start < i && strings.HasSuffix(before[:start], "(") && !strings.HasPrefix(predicate[i:], ")::text"):
			return "a cast" // varchar is always printed as cast to text, which hides nothing
		}
	}
	return ""
}

func isConstant(argument string) bool {
	return argument == "" || argument[0] == '\'' || argument[0] == ')' || argument[0] >= '0' && argument[0] <= '9'
}

func quoteFilter(op *plan.Operator) string { return wording.Shorten(op.Predicate, 140) }

func filterLine(op *plan.Operator) int {
	if line := plan.Find(op.Details, "Filter").Line; line > 0 {
		return line
	}
	return op.Line
}
