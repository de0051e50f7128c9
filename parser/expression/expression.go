// Package expression reads the expressions that plans print, in the grammars of PostgreSQL and of Trino, which
// differ too little to need two readers.
//
// It never fails. Whatever it cannot read, up to the next comma or closing bracket, becomes one opaque node
// that holds the columns and calls found inside it, and reading carries on around that.
package expression

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
)

const (
	mostDepth = 64      // of nesting; what lies deeper is opaque
	mostItems = 512     // of one list or chain; the rest is opaque
	mostTerms = 100_000 // the same of an AND or an OR, whose terms the rules look at one by one
)

type reader struct {
	text  string
	next  token
	done  int // the end of the last token taken
	depth int

	lastQuote int // the offset of the last apostrophe, after which no name need be tried as a literal's type
}

func newReader(text string) reader {
	return reader{text: text, next: tokenAt(text, 0), lastQuote: strings.LastIndexByte(text, '\'')}
}

// Read reads one expression. Empty text gives nil.
func Read(text string) *plan.Expr {
	r := newReader(text)
	if r.next.kind == end {
		return nil
	}
	e := r.item()
	if r.next.kind != end {
		return &plan.Expr{Kind: plan.Opaque, Text: text, Args: []*plan.Expr{e}}
	}
	return e
}

// ReadEach reads the keys of a grouping, a sort or an exchange.
func ReadEach(keys []string) []*plan.Expr {
	var list []*plan.Expr
	for _, key := range keys {
		key, descending := cutOrder(key)
		if e := Read(key); e != nil {
			e.Descending = descending
			list = append(list, e)
		}
	}
	return list
}

func cutOrder(key string) (bare string, descending bool) {
	key = strings.TrimSuffix(strings.TrimSuffix(key, " NULLS LAST"), " NULLS FIRST")
	key, descending = strings.CutSuffix(key, " DESC")
	return strings.TrimSuffix(key, " ASC"), descending
}

// Equalities picks the two sides of each equality among a condition's conjuncts, and returns the others apart.
func Equalities(condition *plan.Expr) (left, right, others []*plan.Expr) {
	for _, term := range condition.Conjuncts() {
		equality := term
		if term.Is(plan.Not) && term.Args[0].Name == "IS DISTINCT FROM" {
			equality = term.Args[0]
		} else if !term.Is(plan.Comparison) || term.Name != "=" && term.Name != "IS NOT DISTINCT FROM" {
			others = append(others, term)
			continue
		}
		left, right = append(left, equality.Args[0]), append(right, equality.Args[1])
	}
	return left, right, others
}

// Texts gives each expression as it was printed.
func Texts(list []*plan.Expr) (texts []string) {
	for _, e := range list {
		texts = append(texts, e.Text)
	}
	return texts
}

func (r *reader) take() token {
	taken := r.next
	r.done = taken.start + len(taken.text)
	r.next = tokenAt(r.text, r.done)
	return taken
}

// accept takes the given tokens if all of them come next.
func (r *reader) accept(texts ...string) bool {
	if r.next.text != texts[0] {
		return false
	}
	ahead := *r
	for _, text := range texts {
		if ahead.take().text != text {
			return false
		}
	}
	*r = ahead
	return true
}

// node makes a node of all that has been taken since start.
func (r *reader) node(kind plan.ExprKind, name string, start int, args ...*plan.Expr) *plan.Expr {
	return &plan.Expr{Kind: kind, Name: name, Args: args, Text: r.text[start:max(r.done, start)], Start: start}
}

// item reads up to the next comma or closing bracket.
func (r *reader) item() *plan.Expr {
	start := r.next.start
	if r.depth == mostDepth {
		return r.skipRest()
	}
	r.depth++
	e := r.binary(lowest)
	if !r.next.endsItem() {
		e = r.unreadRest(start, e)
	}
	r.depth--
	return e
}

// unreadRest makes one opaque node of an item that goes on after its first expression.
func (r *reader) unreadRest(start int, first *plan.Expr) *plan.Expr {
	parts := []*plan.Expr{first}
	for !r.next.endsItem() {
		if len(parts) == mostItems {
			parts = append(parts, r.skipRest())
			break
		}
		parts = append(parts, r.binary(lowest))
	}
	return r.node(plan.Opaque, "", start, parts...)
}

// skipRest takes all that is left of the enclosing bracket, unread.
func (r *reader) skipRest() *plan.Expr {
	start := r.next.start
	for open := 0; r.next.kind != end && (open > 0 || !r.next.closes()); {
		switch r.take().text {
		case "(", "[":
			open++
		case ")", "]":
			open--
		}
	}
	return r.node(plan.Opaque, "", start)
}

// list reads the bracket that comes next, and reports whether it is closed.
func (r *reader) list() (items []*plan.Expr, closed bool) {
	r.take()
	for !r.next.closes() {
		if len(items) == mostItems {
			items = append(items, r.skipRest())
			break
		}
		items = append(items, r.item())
		r.accept(",")
	}
	return items, r.take().kind != end
}

// How tightly operators bind.
const (
	lowest = iota
	disjunction
	conjunction
	negation
	comparison
	sum
	product
)

var comparisons = map[string]string{
	"=": "=", "<>": "<>", "!=": "<>", "<": "<", "<=": "<=", ">": ">", ">=": ">=",
	"~~": "LIKE", "!~~": "NOT LIKE", "~~*": "ILIKE", "!~~*": "NOT ILIKE",
	"~": "~", "!~": "!~", "~*": "~*", "!~*": "!~*",
}

func (t token) binding() int {
	switch {
	case t.kind != word && t.kind != operator:
		return lowest
	case t.text == "OR":
		return disjunction
	case t.text == "AND":
		return conjunction
	case t.kind == word && slices.Contains([]string{"IS", "IN", "NOT", "LIKE", "BETWEEN"}, t.text):
		return comparison
	case t.kind != operator || strings.Contains(t.text, "--") || strings.Contains(t.text, "/*"):
		return lowest
	case comparisons[t.text] != "":
		return comparison
	case t.text == "*" || t.text == "/" || t.text == "%":
		return product
	}
	return sum
}

// binary reads operands for as long as the operators between them bind more tightly than above.
func (r *reader) binary(above int) *plan.Expr {
	start := r.next.start
	left := r.operand()
	for chained := 0; r.next.binding() > above && chained < mostDepth; chained++ {
		switch binding := r.next.binding(); binding {
		case disjunction:
			left = r.junction(plan.Or, start, left)
		case conjunction:
			left = r.junction(plan.And, start, left)
		case comparison:
			left = r.comparison(start, left)
		default:
			name := r.take().text
			right := r.binary(binding)
			left = r.node(plan.Operation, name, start, left, right)
		}
	}
	return left
}

func (r *reader) junction(kind plan.ExprKind, start int, first *plan.Expr) *plan.Expr {
	joiner, terms := r.next, []*plan.Expr{first}
	for r.accept(joiner.text) {
		if len(terms) == mostTerms {
			terms = append(terms, r.skipRest())
			break
		}
		terms = append(terms, r.binary(joiner.binding()))
	}
	return r.node(kind, joiner.text, start, terms...)
}

// The comparisons that are made of words, and how many operands follow each.
var phrases = []struct {
	words    []string
	operands int
}{
	{strings.Fields("IS NULL"), 0}, {strings.Fields("IS NOT NULL"), 0},
	{strings.Fields("IS TRUE"), 0}, {strings.Fields("IS NOT TRUE"), 0},
	{strings.Fields("IS FALSE"), 0}, {strings.Fields("IS NOT FALSE"), 0},
	{strings.Fields("IS DISTINCT FROM"), 1}, {strings.Fields("IS NOT DISTINCT FROM"), 1},
	{strings.Fields("LIKE"), 1}, {strings.Fields("NOT LIKE"), 1},
	{strings.Fields("BETWEEN"), 2}, {strings.Fields("NOT BETWEEN"), 2},
}

func (r *reader) comparison(start int, left *plan.Expr) *plan.Expr {
	if r.next.kind == operator {
		name := comparisons[r.take().text]
		if r.next.text == "ANY" || r.next.text == "ALL" {
			name += " " + r.take().text
		}
		right := r.binary(comparison)
		return r.node(plan.Comparison, name, start, left, right)
	}
	for _, phrase := range phrases {
		if r.accept(phrase.words...) {
			return r.operands(strings.Join(phrase.words, " "), phrase.operands, start, left)
		}
	}
	name := r.take().text
	if name == "NOT" && r.accept("IN") {
		name = "NOT IN"
	}
	if !strings.HasSuffix(name, "IN") || r.next.text != "(" {
		return r.node(plan.Opaque, "", start, left)
	}
	values, closed := r.list()
	kind := kindIf(closed && len(values) > 0, plan.Comparison)
	return r.node(kind, name, start, append([]*plan.Expr{left}, values...)...)
}

func (r *reader) operands(name string, count, start int, left *plan.Expr) *plan.Expr {
	args := []*plan.Expr{left}
	for i := range count {
		if i > 0 && !r.accept("AND") {
			return r.node(plan.Opaque, "", start, args...)
		}
		args = append(args, r.binary(comparison))
	}
	return r.node(plan.Comparison, name, start, args...)
}

func kindIf(understood bool, kind plan.ExprKind) plan.ExprKind {
	if understood {
		return kind
	}
	return plan.Opaque
}
