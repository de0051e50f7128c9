package expression

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// operand reads a value with its sign, its casts and its subscripts.
func (r *reader) operand() *plan.Expr {
	start := r.next.start
	if r.next.text == "NOT" || r.next.text == "-" {
		return r.prefixed()
	}
	e := r.primary()
	for range mostDepth {
		switch {
		case r.accept("::"):
			name := r.typeName()
			e = r.node(kindIf(name != "", plan.Cast), name, start, e)
		case r.next.text == "[" && r.next.start == r.done:
			subscripts, _ := r.list()
			e = r.node(plan.Opaque, "", start, append([]*plan.Expr{e}, subscripts...)...)
		default:
			return e
		}
	}
	return e
}

func (r *reader) prefixed() *plan.Expr {
	if r.depth == mostDepth {
		return r.skipRest()
	}
	r.depth++
	defer func() { r.depth-- }()
	prefix := r.take()
	if prefix.text == "NOT" {
		negated := r.binary(negation)
		return r.node(plan.Not, "NOT", prefix.start, negated)
	}
	value := r.operand()
	if value.Kind == plan.Literal && value.Start == prefix.start+1 {
		return r.node(plan.Literal, "", prefix.start)
	}
	return r.node(plan.Operation, "-", prefix.start, value)
}

func (r *reader) primary() *plan.Expr {
	start := r.next.start
	switch {
	case r.next.endsItem():
		return r.node(plan.Opaque, "", r.done)
	case r.next.text == "(" || r.next.text == "[":
		round := r.next.text == "("
		items, closed := r.list()
		if round && closed && len(items) == 1 {
			return items[0]
		}
		return r.node(plan.Opaque, "", start, items...)
	case r.next.isName():
		return r.named()
	}
	first := r.take()
	return r.node(kindIf(first.kind == literal, plan.Literal), "", start)
}

// named reads what starts with a name.
func (r *reader) named() *plan.Expr {
	if e := r.subquery(); e != nil {
		return e
	}
	if e := r.typedLiteral(); e != nil {
		return e
	}
	first := r.take()
	qualifier, name, bare := "", first.name(), first.kind == word
	for r.next.text == "." && tokenAt(r.text, r.next.start+1).isName() {
		r.take()
		qualifier, name, bare = name, r.take().name(), false
	}
	switch {
	case r.next.text == "(" && r.next.start == r.done:
		return r.call(name, first.start)
	case bare && slices.Contains([]string{"true", "false", "null", "NULL"}, name):
		return r.node(plan.Literal, "", first.start)
	case bare && name[0] == '$' && scan.Digit(name[1:]):
		return r.node(plan.Parameter, name, first.start)
	case bare && first.isKeyword(), r.next.text == ".": // as in t.* and "outer".?column?
		return r.node(plan.Opaque, "", first.start)
	}
	column := r.node(plan.ColumnRef, name, first.start)
	column.Qualifier = qualifier
	return column
}

// subquery reads "SubPlan 2" or "hashed SubPlan 2". Redshift writes them in lower case, and may leave out the number.
func (r *reader) subquery() *plan.Expr {
	ahead := *r
	hashed := ahead.accept("hashed")
	if !ahead.accept("SubPlan") && !ahead.accept("subplan") {
		return nil
	}
	name := "SubPlan"
	if scan.Digit(ahead.next.text) {
		name += " " + ahead.take().text
	}
	e := ahead.node(plan.Subquery, name, r.next.start)
	e.Hashed, *r = hashed, ahead
	return e
}

// typedLiteral reads Trino's "DATE '2024-03-01'" and "varchar(3) 'abc'".
func (r *reader) typedLiteral() *plan.Expr {
	if r.next.kind != word || r.next.start > r.lastQuote || slices.Contains(wordsBeforeValues, r.next.text) {
		return nil
	}
	ahead := *r
	name := ahead.typeName()
	if ahead.next.kind != literal || ahead.next.text[0] != '\'' {
		return nil
	}
	ahead.take()
	for strings.EqualFold(name, "interval") && slices.Contains(intervalWords, ahead.next.text) {
		ahead.take()
	}
	e := ahead.node(plan.Literal, name, r.next.start)
	*r = ahead
	return e
}

var (
	// These are no types, though a string may follow them.
	wordsBeforeValues = strings.Fields("WHEN THEN ELSE FROM ZONE ESCAPE CASE")

	intervalWords = strings.Fields("YEAR MONTH DAY HOUR MINUTE SECOND TO")
	typeWords     = strings.Fields("with without time zone precision varying year month day to second")
)

// typeName reads "timestamp(3) with time zone", "public.money" or "text[]", and returns "" if no type comes next.
func (r *reader) typeName() string {
	if !r.next.isName() {
		return ""
	}
	start := r.take().start
	for {
		switch {
		case r.next.text == "." && tokenAt(r.text, r.next.start+1).isName():
			r.take()
			r.take()
		case r.next.kind == word && slices.Contains(typeWords, r.next.text):
			r.take()
		case !r.accept("[", "]") && !r.typeSize():
			return r.text[start:r.done]
		}
	}
}

// typeSize takes "(25)" or "(12, 2)".
func (r *reader) typeSize() bool {
	ahead := *r
	if !ahead.accept("(") || !scan.Digit(ahead.take().text) {
		return false
	}
	if ahead.accept(",") && !scan.Digit(ahead.take().text) || !ahead.accept(")") {
		return false
	}
	*r = ahead
	return true
}

func (r *reader) call(name string, start int) *plan.Expr {
	name = strings.TrimPrefix(name, "presto.default.")
	if strings.HasPrefix(name, "$literal$") { // a constant in Trino's own binary form
		r.take()
		r.skipRest()
		r.take()
		return r.node(plan.Opaque, "", start)
	}
	args, closed := r.list()
	if !closed {
		return r.node(plan.Opaque, "", start, args...)
	}
	switch {
	case len(args) == 1 && args[0].Text == "*": // as in count(*)
		args[0].Kind = plan.Literal
	case (name == "CAST" || name == "TRY_CAST") && len(args) == 1:
		return r.cast(name, start, args[0])
	case name == "$like" && len(args) == 2:
		return r.node(plan.Comparison, "LIKE", start, args...)
	case (name == "not" || name == "$not") && len(args) == 1:
		return r.node(plan.Not, "NOT", start, args...)
	case name == "IS_NULL" && len(args) == 1:
		return r.node(plan.Comparison, "IS NULL", start, args...)
	}
	return r.node(plan.Call, name, start, args...)
}

// cast takes apart "value AS type", which has been read as one opaque argument.
func (r *reader) cast(function string, start int, inside *plan.Expr) *plan.Expr {
	parts := inside.Args
	as := slices.IndexFunc(parts, func(part *plan.Expr) bool { return part.Text == "AS" })
	if inside.Kind != plan.Opaque || as < 1 || as == len(parts)-1 {
		return r.node(plan.Opaque, "", start, inside)
	}
	value := parts[0]
	if as > 1 { // such as a CASE without brackets, or x AT TIME ZONE 'UTC'
		text := strings.TrimRight(inside.Text[:parts[as].Start-inside.Start], " ")
		value = &plan.Expr{Kind: plan.Opaque, Args: parts[:as], Text: text, Start: inside.Start}
	}
	target := newReader(inside.Text[parts[as+1].Start-inside.Start:])
	name := target.typeName()
	understood := function == "CAST" && target.next.kind == end
	return r.node(kindIf(understood, plan.Cast), name, start, value)
}
