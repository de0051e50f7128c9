package plan

// An expression is read once, by its dialect, into this small tree. What the tree has no kind for is opaque:
// it is kept and shown, and the columns and calls inside it are found, but no SQL is built from it.

import (
	"iter"
	"slices"
	"strings"
)

// ExprKind is what a node of an expression is.
type ExprKind uint8

// The kinds of node, with what each has as its Name.
const (
	Opaque     ExprKind = iota
	ColumnRef           // the column
	Literal             // its type, if one is printed before it
	Parameter           // $0: a value that is fixed when the operator runs
	Subquery            // "SubPlan 1"
	Call                // the function
	Cast                // the type
	Comparison          // the operator: "=", "LIKE", "NOT IN", "BETWEEN", "IS NULL"
	Operation           // the operator: "+", "||"
	And
	Or
	Not
)

// Expr is a node of an expression. Its methods accept nil, which stands for an expression that is absent.
type Expr struct {
	Kind ExprKind
	Name string
	Args []*Expr

	Text  string // as printed, without the brackets around it
	Start int    // of Text, in bytes from the start of the whole expression

	Descending bool // of a sort key
	Hashed     bool // of a Subquery that runs only once, into a hash table

	// A column is resolved to the scan that reads it, and then has the name that its table gives it; or to the
	// expression that computes it; or to neither, if the plan does not say.
	Qualifier  string // the alias or table that is printed before it
	Scan       *Operator
	Definition *Expr
}

// Meaning returns what a computed column stands for, and any other expression as it is.
func (e *Expr) Meaning() *Expr {
	if e != nil && e.Definition != nil {
		return e.Definition
	}
	return e
}

// Bare returns e's meaning without the cast to text that PostgreSQL prints around every varchar.
func (e *Expr) Bare() *Expr {
	e = e.Meaning()
	if e.Is(Cast) && (e.Name == "text" || e.Name == "bpchar") {
		return e.Args[0].Meaning()
	}
	return e
}

// Is reports whether e is present and of the given kind.
func (e *Expr) Is(kind ExprKind) bool { return e != nil && e.Kind == kind }

// IsLambda reports whether e is "parameters -> body". PostgreSQL's arrow has a constant key on its right.
func (e *Expr) IsLambda() bool {
	return e.Is(Operation) && e.Name == "->" && len(e.Args) == 2 && !e.Args[1].Constant()
}

// Printed gives e as the engine printed it.
func (e *Expr) Printed() string {
	if e == nil {
		return ""
	}
	return e.Text
}

// Nodes yields e and all that is printed inside it, outermost first.
func (e *Expr) Nodes() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { e.walk(false, yield) }
}

// Definitions may use each other twice over, so that writing one out in full can take exponential time.
const mostExpanded = 2000

// Expanded is Nodes with each computed column replaced by its definition.
func (e *Expr) Expanded() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		seen := 0
		e.walk(true, func(node *Expr) bool {
			seen++
			return seen <= mostExpanded && yield(node)
		})
	}
}

func (e *Expr) walk(expand bool, yield func(*Expr) bool) bool {
	if expand {
		e = e.Meaning()
	}
	if e == nil {
		return true
	}
	if !yield(e) {
		return false
	}
	for _, arg := range e.Args {
		if !arg.walk(expand, yield) {
			return false
		}
	}
	return true
}

// Columns lists the columns that e depends on, each once.
func (e *Expr) Columns() (columns []*Expr) {
	for node := range e.Expanded() {
		if node.Kind == ColumnRef && !slices.ContainsFunc(columns, node.SameColumn) {
			columns = append(columns, node)
		}
	}
	return columns
}

// SameColumn reports whether both are one column of one scan.
func (e *Expr) SameColumn(other *Expr) bool {
	if !e.Is(ColumnRef) || !other.Is(ColumnRef) || e.Name != other.Name {
		return false
	}
	return e.Scan == other.Scan && (e.Scan != nil || e.Qualifier == other.Qualifier)
}

// Constant reports whether e has one value for all rows.
func (e *Expr) Constant() bool {
	for node := range e.Expanded() {
		if node.Kind == ColumnRef || node.Kind == Subquery {
			return false
		}
	}
	return e != nil
}

// Conjuncts lists the conditions that must all hold for e to hold.
func (e *Expr) Conjuncts() []*Expr { return e.appendTerms(nil, And) }

// Disjuncts lists the conditions of which one is enough for e to hold.
func (e *Expr) Disjuncts() []*Expr { return e.appendTerms(nil, Or) }

func (e *Expr) appendTerms(terms []*Expr, kind ExprKind) []*Expr {
	if e == nil {
		return terms
	}
	if e.Kind != kind {
		return append(terms, e)
	}
	for _, arg := range e.Args {
		terms = arg.appendTerms(terms, kind)
	}
	return terms
}

// Equalities picks the two sides of each equality among e's conjuncts, and returns the other conjuncts apart.
func (e *Expr) Equalities() (left, right, others []*Expr) {
	for _, term := range e.Conjuncts() {
		equality := term
		if term.Is(Not) && term.Args[0].Name == "IS DISTINCT FROM" {
			equality = term.Args[0]
		} else if !term.Is(Comparison) || term.Name != "=" && term.Name != "IS NOT DISTINCT FROM" {
			others = append(others, term)
			continue
		}
		left, right = append(left, equality.Args[0]), append(right, equality.Args[1])
	}
	return left, right, others
}

// Texts gives each expression as it was printed.
func Texts(list []*Expr) (texts []string) {
	for _, e := range list {
		texts = append(texts, e.Text)
	}
	return texts
}

// Fingerprint is equal for two expressions that mean the same, whatever their aliases and generated symbols,
// and whichever way round an equality, an AND or an OR is written. A column counts by its name alone.
func (e *Expr) Fingerprint() string {
	return e.FingerprintBy(func(column *Expr) string { return column.Name })
}

// FingerprintBy is Fingerprint with the caller's notion of which columns are the same.
func (e *Expr) FingerprintBy(identify func(column *Expr) string) string {
	budget := mostExpanded
	return e.fingerprint(identify, &budget)
}

func (e *Expr) fingerprint(identify func(*Expr) string, budget *int) string {
	e = e.Bare()
	*budget--
	switch {
	case e == nil:
		return ""
	case e.Kind == ColumnRef:
		return `"` + identify(e) + `"`
	case e.Kind == Parameter || e.Kind == Subquery: // their numbers change from plan to plan
		return "?"
	case e.Kind == Literal || *budget < 0:
		return e.Text
	case e.Kind == Opaque:
		return e.Splice(func(arg *Expr) string { return arg.fingerprint(identify, budget) })
	}
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		args[i] = arg.fingerprint(identify, budget)
	}
	if e.Kind == And || e.Kind == Or || e.Kind == Comparison && (e.Name == "=" || e.Name == "<>") {
		slices.Sort(args)
	}
	return e.Name + "(" + strings.Join(args, ",") + ")"
}

// Splice returns e's text with each of its arguments replaced.
func (e *Expr) Splice(replace func(arg *Expr) string) string {
	var text strings.Builder
	done := 0
	for _, arg := range e.Args {
		start := arg.Start - e.Start
		text.WriteString(e.Text[done:start])
		text.WriteString(replace(arg))
		done = start + len(arg.Text)
	}
	return text.String() + e.Text[done:]
}

// Expressions yields every expression of op, and those by which its rows are sent on.
func (op *Operator) Expressions() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		var on, residual, lookup *Expr
		var sentBy []*Expr
		if op.Joins != nil {
			on, residual = op.Joins.On, op.Joins.Residual
		}
		if op.Reads != nil {
			lookup = op.Reads.Lookup
		}
		if op.Sent != nil {
			sentBy = op.Sent.By
		}
		for _, list := range [][]*Expr{op.Computes, {op.Where}, op.By, op.Order, {on, residual, lookup}, sentBy} {
			for _, e := range list {
				if e != nil && !yield(e) {
					return
				}
			}
		}
	}
}
