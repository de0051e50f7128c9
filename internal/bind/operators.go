package bind

// The plan as things to look for.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

type operator struct {
	*plan.Operator
	expressions []expression

	// Of a reader: a scan, or an operator that names the CTE, subquery or function that it reads.
	name, alias string
	stem        string        // the alias without the number that PostgreSQL adds to one that is used twice
	named       []*sql.Source // that have its name
	sources     []*sql.Source // that it may read
	evidence    []expression  // all of the plan's that use its columns
	behindView  bool

	master   *operator // that it only works for, or nil
	producer *operator // of the shared result that it reads, or nil

	reach       blockSet    // the blocks that read all that lies below it
	floor       int         // the order of the latest step that is done below it
	followsStep bool        // it takes that step's rows as they are, and so may be a further phase of it
	view        *sql.Source // behind which all of its tables lie, or nil
	below       []place     // where the rows that it takes were last placed
	places      []place     // where it may be; more than one if they are equal

}

type expression struct {
	*printed
	use use
}

func (b *binder) of(op *plan.Operator) *operator {
	if op == nil {
		return nil
	}
	return &b.operators[op.Index]
}

func (b *binder) describeOperators() {
	b.operators = make([]operator, len(b.plan.Operators))
	b.gists.definitions = map[*plan.Expr]*printed{}
	b.equals = map[printedColumn][]equalColumn{}
	b.aliases = map[string]*operator{}
	for i, op := range b.plan.Operators {
		described := &b.operators[i]
		described.Operator = op
		described.name, described.alias = namesOf(op)
		if op.Reads != nil || described.name != "" {
			described.stem, _, _ = plan.CutSymbol(described.alias)
			b.readers = append(b.readers, described)
			b.aliases[described.alias] = described
		}
	}
	for _, op := range slices.Backward(b.plan.Flow) {
		b.describeExpressions(b.of(op))
	}
}

// PostgreSQL's operators that read something other than a table, and print its name.
var namedReaders = []string{"CTE Scan", "WorkTable Scan", "Subquery Scan", "Function Scan", "Table Function Scan"}

// namesOf returns what an operator reads, and what the plan's columns call that.
func namesOf(op *plan.Operator) (name, alias string) {
	switch {
	case op.Reads != nil:
		name, alias = op.Relation(), op.Alias
	case slices.Contains(namedReaders, op.Name):
		parts, rest := scan.NameParts(op.Subject)
		aliases, _ := scan.NameParts(strings.TrimPrefix(rest, " "))
		name, alias = plan.TableOf(parts...).Name, plan.TableOf(aliases...).Name
	}
	if alias == "" {
		alias = name
	}
	return strings.ToLower(name), strings.ToLower(alias)
}

// readerOf finds the operator that a column comes from.
func (b *binder) readerOf(column *plan.Expr, op *operator) *operator {
	switch {
	case column.Qualifier == "" && op.name != "" && op.Reads == nil:
		return op
	case column.Scan != nil:
		return b.of(column.Scan)
	case column.Qualifier != "":
		return b.aliases[strings.ToLower(column.Qualifier)]
	}
	return nil
}

func (b *binder) describeExpressions(op *operator) {
	add := func(u use, list ...*plan.Expr) {
		for _, e := range list {
			described := expression{b.gistOf(e, op), u}
			if len(described.columns)+len(described.words) == 0 {
				continue
			}
			op.expressions = append(op.expressions, described)
			for _, column := range described.columns {
				if column.reader != nil {
					column.reader.addEvidence(described)
				}
			}
		}
	}
	if op.Joins != nil {
		b.noteEqualColumns(op)
		add(asCondition, slices.Concat(op.Joins.On.Conjuncts(), op.Joins.Residual.Conjuncts())...)
	}
	if op.Reads != nil {
		add(asCondition, op.Reads.Lookup.Conjuncts()...)
	}
	add(asCondition, op.Where.Conjuncts()...)
	add(asKey, slices.Concat(op.By, op.Order)...)
	// PostgreSQL prints a window's keys only on the sort below it.
	below := op.Feed()
	if op.Kind == plan.Window && len(op.By)+len(op.Order) == 0 && below != nil && below.Kind == plan.Sort {
		add(asKey, below.By...)
	}
	for _, computed := range op.Computes {
		if op.Kind == plan.Aggregate || op.Kind == plan.Window {
			add(asCall, callsIn(computed)...)
		} else if !computed.Constant() {
			add(asValue, computed)
		}
	}
}

// addEvidence takes an expression once, however many of the reader's columns it has.
func (op *operator) addEvidence(e expression) {
	if last := len(op.evidence) - 1; last < 0 || op.evidence[last] != e {
		op.evidence = append(op.evidence, e)
	}
}

// callsIn picks the outermost aggregates and window functions from what an operator computes.
func callsIn(e *plan.Expr) (calls []*plan.Expr) {
	if e.Kind == plan.Call && sql.FunctionNamed(strings.ToLower(e.Name)) != sql.Scalar {
		return []*plan.Expr{e}
	}
	for _, arg := range e.Args {
		calls = append(calls, callsIn(arg)...)
	}
	return calls
}
