package trino

// Trino's expressions name symbols, which are unique in a plan: n_name_353 for a column, expr_26 for something
// computed. Going from the scans upwards, each is tied to what it stands for before it is used, so that no
// definition can lead back to itself.

import (
	"maps"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// symbols reads keys, which are printed without quotes whatever they hold.
func symbols(keys []string) (list []*plan.Expr) {
	for _, key := range keys {
		name, descending := strings.Trim(key, `"<>`), false // a window marks the keys that its input already has
		for _, order := range []string{" ASC NULLS ", " DESC NULLS ", " ASC_NULLS_", " DESC_NULLS_"} {
			if at := strings.LastIndex(name, order); at > 0 {
				name, descending = name[:at], strings.HasPrefix(order, " DESC")
			}
		}
		list = append(list, &plan.Expr{Kind: plan.ColumnRef, Name: name, Text: key, Descending: descending})
	}
	return list
}

// scope holds what each symbol means: a column that is resolved, or an expression.
type scope map[string]*plan.Expr

func (b *builder) resolveSymbols() {
	known := scope{}
	for _, op := range slices.Backward(b.Flow) {
		known.addColumns(op)
		if op.Kind == plan.Receive && len(op.Inputs) > 0 {
			known.addReceived(b.fragmentOf(op.Inputs[0].Stage).layout, b.nodes[op.Index].outputs)
		}
		computes := known.addAssignments(op) // already resolved, and not to be again with their own symbols known
		for e := range op.Expressions() {
			known.resolve(e)
		}
		op.Computes = computes
		markNotIn(op)
	}
}

func (known scope) resolve(e *plan.Expr) {
	for node := range e.Nodes() {
		known.restoreTry(node)
		if node.Kind != plan.ColumnRef || node.Scan != nil || node.Definition != nil {
			continue
		}
		if meaning := known.find(node); meaning.Is(plan.ColumnRef) {
			node.Name, node.Qualifier, node.Scan = meaning.Name, "", meaning.Scan
		} else {
			node.Definition = meaning
		}
	}
}

// restoreTry gives back TRY(x), which Trino prints as a call of a lambda that has no arguments.
func (known scope) restoreTry(call *plan.Expr) {
	known.unbind(call)
	if ownName(call) != "try" || len(call.Args) != 1 {
		return
	}
	known.unbind(call.Args[0])
	call.Name = "try"
	if lambda := call.Args[0]; lambda.IsLambda() {
		call.Args = lambda.Args[1:]
	}
}

// unbind gives back a lambda that uses columns. Trino passes them as its first arguments, under new symbols:
// $INTERNAL$BIND(price, (price_8, x) -> x < price_8).
func (known scope) unbind(call *plan.Expr) {
	last := len(call.Args) - 1
	if ownName(call) != "bind" || last < 0 || !call.Args[last].IsLambda() {
		return
	}
	lambda := call.Args[last]
	for i, parameter := range lambda.Args[0].Columns() {
		if i < last {
			known.resolve(call.Args[i])
			known[parameter.Name] = call.Args[i].Meaning()
		}
	}
	call.Kind, call.Name, call.Args = lambda.Kind, lambda.Name, lambda.Args
}

// ownName is a call's name without the marks of a function that only the engine can call.
func ownName(e *plan.Expr) string {
	if e.Kind != plan.Call {
		return ""
	}
	return strings.ToLower(e.Name[strings.LastIndexByte(e.Name, '$')+1:])
}

func (known scope) find(column *plan.Expr) *plan.Expr {
	if column.Qualifier != "" { // a field of a row is one symbol: info.name
		return known[column.Qualifier+"."+column.Name]
	}
	if meaning := known[column.Name]; meaning != nil {
		return meaning
	}
	return known[column.Name]
}

func (known scope) addColumns(op *plan.Operator) {
	if op.Reads == nil {
		return
	}
	for _, column := range op.Reads.Columns {
		known[column.Symbol] = &plan.Expr{Kind: plan.ColumnRef, Name: column.Name, Text: column.Symbol, Scan: op}
	}
}

// addReceived follows the symbols that an exchange renames, as it does under a UNION. They keep their positions.
func (known scope) addReceived(sent, received []string) {
	for i := range min(len(sent), len(received)) {
		if known[received[i]] == nil {
			known[received[i]] = known[sent[i]]
		}
	}
}

// addAssignments reads the lines "symbol := expression". Those of a writer or the output name columns, not symbols.
func (known scope) addAssignments(op *plan.Operator) (computes []*plan.Expr) {
	if op.Kind == plan.Write || op.Name == "Output" {
		return nil
	}
	defined := scope{}
	for _, d := range op.Details {
		symbol, text, assigned := strings.Cut(d.Value, " := ")
		isColumn := op.Reads != nil && known[symbol] != nil && known[symbol].Scan == op
		if d.Key != "" || !assigned || isColumn || text == "" || strings.HasPrefix(symbol, "$hashvalue") {
			continue
		}
		e := sql.PlanExpression(cutTrailers(op, text))
		known.resolve(e)
		defined[symbol] = finalStep(op, e).Meaning()
		if e != nil && e.Kind != plan.ColumnRef {
			computes = append(computes, e)
		}
	}
	maps.Copy(known, defined)
	if op.Name == "Aggregate" && len(op.By) > 0 && len(defined) == 0 {
		op.Variant = plan.Deduplicates
	}
	return computes
}

// cutTrailers removes what follows an expression: its position, an aggregate's mask, a window's frame.
func cutTrailers(op *plan.Operator, text string) string {
	text = withoutPosition(text)
	if op.Kind == plan.Aggregate {
		return scan.Before(text, " (mask = ")
	}
	for _, unit := range []string{") RANGE ", ") ROWS ", ") GROUPS "} {
		if at := strings.LastIndex(text, unit); op.Kind == plan.Window && at >= 0 {
			op.MovingFrame = op.MovingFrame || !strings.HasPrefix(text[at+len(unit):], "UNBOUNDED_PRECEDING")
			return text[:at+1]
		}
	}
	return text
}

// finalStep gives sum(x) for the sum of the partial sums of x.
func finalStep(op *plan.Operator, e *plan.Expr) *plan.Expr {
	if op.Kind == plan.Aggregate && e.Is(plan.Call) && len(e.Args) == 1 {
		if partial := e.Args[0].Meaning(); partial.Is(plan.Call) && partial.Name == e.Name {
			return partial
		}
	}
	return e
}

// markNotIn knows NOT IN by a semi join whose mark is negated in the filter above it.
func markNotIn(filter *plan.Operator) {
	join := filter.Feed()
	for join != nil && join.Kind == plan.Project {
		join = join.Feed()
	}
	if join == nil || join.Kind != plan.Join || join.Joins.Type != "semi" {
		return
	}
	for _, term := range filter.Where.Conjuncts() {
		if term.Is(plan.Not) && term.Args[0].Is(plan.ColumnRef) && term.Args[0].Scan == nil {
			join.Joins.NotIn = true
		}
	}
}
