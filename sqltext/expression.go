package sqltext

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
)

// Printer writes an expression with the columns that the user wrote in place of the engine's symbols.
type Printer struct {
	// Column writes a column. It is required.
	Column func(*plan.Expr) string
	// Plain leaves out the casts and types that only clutter a sentence. The result is for reading, not running.
	Plain bool

	budget int  // nodes that may still be written
	exact  bool // all that was written so far is SQL
}

// A longer expression is of no use to a reader, and definitions can expand exponentially.
const mostNodes = 400

// Print returns e's text, and whether that is SQL: nothing in it is opaque or exists only inside the plan.
func (p Printer) Print(e *plan.Expr) (text string, exact bool) {
	p.budget, p.exact = mostNodes, true
	text = p.print(e)
	return text, p.exact && !p.Plain
}

// Expression writes e as SQL over the columns of one table, or returns "" if it cannot be.
func Expression(e *plan.Expr) string {
	resolved := true
	text, exact := Printer{Column: func(column *plan.Expr) string {
		resolved = resolved && column.Scan != nil
		return Quote(column.Name)
	}}.Print(e)
	if !exact || !resolved {
		return ""
	}
	return text
}

func (p *Printer) print(e *plan.Expr) string {
	e = p.meaning(e)
	p.budget--
	if e == nil || p.budget < 0 {
		p.exact = false
		return "…"
	}
	switch e.Kind {
	case plan.ColumnRef:
		return p.Column(e)
	case plan.Literal:
		return p.literal(e)
	case plan.Call:
		return p.call(e)
	case plan.Cast:
		return p.cast(e)
	case plan.Comparison:
		return p.comparison(e)
	case plan.Not:
		return "NOT " + p.operand(e.Args[0], e)
	case plan.And, plan.Or, plan.Operation:
		if len(e.Args) == 1 {
			return e.Name + " " + p.operand(e.Args[0], e)
		}
		return p.join(e.Args, " "+e.Name+" ", e)
	}
	p.exact = false
	if strings.HasPrefix(strings.TrimPrefix(e.Text, `"`), "$literal$") {
		return "…"
	}
	return e.Splice(p.print)
}

func (p *Printer) meaning(e *plan.Expr) *plan.Expr {
	if p.Plain {
		return e.Bare()
	}
	return e.Meaning()
}

func (p *Printer) join(args []*plan.Expr, separator string, parent *plan.Expr) string {
	var texts []string
	for _, arg := range args {
		texts = append(texts, p.operand(arg, parent))
		if p.budget < 0 {
			break
		}
	}
	return strings.Join(texts, separator)
}

// operand brackets an argument unless it plainly binds more tightly than its parent.
func (p *Printer) operand(arg, parent *plan.Expr) string {
	text := p.print(arg)
	loose := looseness(p.meaning(arg))
	if parent.Kind != plan.Call && loose > 0 && loose >= looseness(parent) {
		return "(" + text + ")"
	}
	return text
}

// looseness ranks operators by how weakly they bind. It is 0 for what never needs brackets.
func looseness(e *plan.Expr) int {
	switch e.Kind {
	case plan.Operation:
		return 1
	case plan.Comparison, plan.Not:
		return 2
	case plan.And, plan.Or:
		return 3
	}
	return 0
}

// literal leaves out a type that says no more than the quotes do. Trino's "varchar(3) 'abc'" is not even SQL.
func (p *Printer) literal(e *plan.Expr) string {
	value := strings.TrimLeft(e.Text[len(e.Name):], " ")
	switch name, _, sized := strings.Cut(strings.ToLower(e.Name), "("); {
	case name == "varchar":
		return value
	case p.Plain && (name == "bigint" || name == "integer" || name == "double" || name == "decimal"):
		return strings.Trim(value, "'")
	case sized:
		return strings.ToUpper(name) + " " + value
	}
	return e.Text
}

// finishesAggregate reports whether a call only combines the partial results of the same aggregate. Greenplum prints
// the schema of such a function, and not that of one which the user wrote.
func finishesAggregate(e *plan.Expr) bool {
	if len(e.Args) != 1 || !strings.HasPrefix(e.Text, "pg_catalog.") {
		return false
	}
	partial := e.Args[0].Meaning()
	return partial.Is(plan.Call) && partial.Name == e.Name && slices.Contains([]string{"avg", "count", "max", "min", "sum"}, e.Name)
}

func (p *Printer) call(e *plan.Expr) string {
	if p.Plain && finishesAggregate(e) {
		return p.print(e.Args[0])
	}
	// A name that needs quotes is the engine's own, or is printed without the schema that it needs.
	p.exact = p.exact && strings.Trim(strings.ToLower(e.Name), "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
	return e.Name + "(" + p.join(e.Args, ", ", e) + ")"
}

func (p *Printer) cast(e *plan.Expr) string {
	value := p.meaning(e.Args[0])
	switch {
	case value.Kind == plan.Literal && (p.Plain || e.Name == "text"):
		return p.print(value)
	case value.Kind == plan.Literal && value == e.Args[0] && value.Name == "":
		return e.Text
	}
	return "CAST(" + p.print(value) + " AS " + e.Name + ")"
}

func (p *Printer) comparison(e *plan.Expr) string {
	left := p.operand(e.Args[0], e) + " " + e.Name
	switch {
	case len(e.Args) == 1:
		return left
	case strings.HasSuffix(e.Name, "IN") || strings.HasSuffix(e.Name, "ANY") || strings.HasSuffix(e.Name, "ALL"):
		return left + " (" + p.join(e.Args[1:], ", ", e) + ")"
	}
	return left + " " + p.join(e.Args[1:], " AND ", e)
}
