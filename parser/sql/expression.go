package sql

// Operators, by precedence climbing. The engines rank comparisons differently among themselves, but all of them
// between NOT and arithmetic, so here they share one rank.

import "strings"

// How tightly operators bind.
const (
	lowest = iota
	disjunction
	conjunction
	negation
	comparison
	otherOperator
	sum
	product
	power
	prefix
)

// Comparisons get one name however they are spelled. PostgreSQL prints LIKE as ~~.
var comparisons = map[string]string{
	"=": "=", "<>": "<>", "!=": "<>", "<": "<", "<=": "<=", ">": ">", ">=": ">=",
	"~~": "LIKE", "!~~": "NOT LIKE", "~~*": "ILIKE", "!~~*": "NOT ILIKE",
	"~": "~", "!~": "!~", "~*": "~*", "!~*": "!~*",
}

func (p *parser) expression() *Node { return p.binary(lowest) }

// binding tells how tightly the next token binds as an operator between two operands.
func (p *parser) binding() int {
	switch word := p.next().word; word {
	case "", ",", "=>":
		return lowest
	case "or":
		return disjunction
	case "and":
		return conjunction
	case "is", "isnull", "notnull", "in", "like", "ilike", "between", "similar", "overlaps":
		return comparison
	case "not":
		if negatable[p.peek(1).word] {
			return comparison
		}
	case "+", "-":
		return sum
	case "*", "/", "%":
		return product
	case "^":
		return power
	case "?", "?|", "?&":
		if !p.printed {
			return otherOperator
		}
	case "operator":
		if p.peek(1).word == "(" {
			return otherOperator
		}
	default:
		if comparisons[word] != "" {
			return comparison
		}
		if isOperator(word) {
			return otherOperator
		}
	}
	return lowest
}

var negatable = wordSet("in like ilike between similar")

// isOperator leaves out what would start a comment if a plan's expression were written as SQL.
func isOperator(sign string) bool {
	return sign != "" && strings.IndexByte(operatorCharacters, sign[0]) >= 0 &&
		!strings.Contains(sign, "--") && !strings.Contains(sign, "/*")
}

// binary reads operands for as long as the operators between them bind more tightly than above.
func (p *parser) binary(above int) *Node {
	if !p.descend() {
		return p.missing()
	}
	from := p.start()
	left := p.operand()
	for binding := p.binding(); binding > above; binding = p.binding() {
		switch binding {
		case disjunction:
			left = p.junction(Or, binding, from, left)
		case conjunction:
			left = p.junction(And, binding, from, left)
		case comparison:
			left = p.comparison(from, left)
		default:
			left = p.operation(binding, from, left)
		}
	}
	p.ascend()
	return left
}

func (p *parser) junction(kind Kind, binding, from int, first *Node) *Node {
	joiner, terms := p.next().word, []*Node{first}
	for p.accept(joiner) {
		terms = append(terms, p.binary(binding))
	}
	return p.node(kind, "", from, terms...)
}

func (p *parser) operation(binding, from int, left *Node) *Node {
	name := p.operatorName()
	if p.seesQuantifier() {
		return p.compared(name, from, left)
	}
	if name == "!" && (!p.more() || p.endsItem()) { // the factorial
		return p.node(Operation, name, from, left)
	}
	return p.node(Operation, name, from, left, p.binary(binding))
}

// operatorName reads a sign, or OPERATOR(schema.sign).
func (p *parser) operatorName() string {
	first := p.take(Keyword)
	if first.Kind == Sign {
		return first.word
	}
	p.skip()
	return p.text[first.From:p.done()]
}

func (p *parser) comparison(from int, left *Node) *Node {
	if p.next().Kind == Sign {
		return p.compared(comparisons[p.take(0).word], from, left)
	}
	not := ""
	if p.accept("not") {
		not = "NOT "
	}
	switch word := p.take(Keyword).word; word {
	case "is":
		return p.test(from, left)
	case "isnull":
		return p.node(Comparison, "IS NULL", from, left)
	case "notnull":
		return p.node(Comparison, "IS NOT NULL", from, left)
	case "in":
		return p.membership(not+"IN", from, left)
	case "between":
		return p.between(not+"BETWEEN", from, left)
	case "similar":
		p.accept("to")
		return p.compared(not+"SIMILAR TO", from, left)
	default:
		return p.compared(not+strings.ToUpper(word), from, left)
	}
}

func (p *parser) seesQuantifier() bool {
	word := p.next().word
	return (word == "any" || word == "some" || word == "all") && p.peek(1).word == "("
}

// compared reads what stands to the right of a comparison.
func (p *parser) compared(name string, from int, left *Node) *Node {
	if p.seesQuantifier() {
		name += strings.Replace(" "+strings.ToUpper(p.take(Keyword).word), "SOME", "ANY", 1)
	}
	args := []*Node{left, p.binary(comparison)}
	if p.accept("escape") {
		args = append(args, p.binary(comparison))
	}
	return p.node(Comparison, name, from, args...)
}

// test reads what follows IS.
func (p *parser) test(from int, left *Node) *Node {
	name := "IS "
	if p.accept("not") {
		name = "IS NOT "
	}
	if p.accept("distinct", "from") {
		return p.node(Comparison, name+"DISTINCT FROM", from, left, p.binary(comparison))
	}
	if p.accept("of") {
		return p.node(Phrase, "is", from, append([]*Node{left}, p.bracketed((*parser).typeAlone)...)...)
	}
	word := p.acceptAny("null", "true", "false", "unknown", "document", "normalized", "json")
	if word == "" {
		return p.node(Opaque, "", from, left)
	}
	return p.node(Comparison, name+strings.ToUpper(word), from, left)
}

func (p *parser) membership(name string, from int, left *Node) *Node {
	args := []*Node{left}
	switch {
	case p.next().opensQuery:
		args = append(args, p.subquery())
	case p.sees("("):
		args = append(args, p.bracketed((*parser).expression)...)
	case p.seesParameter(): // which a driver fills with a list
		args = append(args, p.parameter())
	}
	if len(args) == 1 {
		return p.node(Opaque, name, from, left)
	}
	return p.node(Comparison, name, from, args...)
}

func (p *parser) between(name string, from int, left *Node) *Node {
	if p.acceptAny("symmetric", "asymmetric") == "symmetric" {
		name += " SYMMETRIC"
	}
	low := p.binary(comparison)
	if !p.accept("and") {
		return p.node(Opaque, "", from, left, low)
	}
	return p.node(Comparison, name, from, left, low, p.binary(comparison))
}

// operand reads a value with the operators before it and after it.
func (p *parser) operand() *Node {
	from := p.start()
	switch word := p.next().word; {
	case word == "not":
		p.take(Keyword)
		return p.node(Not, "", from, p.binary(negation))
	case word == "prior" && p.peek(1).isName() && !clauseStarts[p.peek(1).word] && p.peek(1).word != "as":
		p.take(Keyword)
		return p.node(Phrase, word, from, p.binary(prefix))
	case word == "*" || !isOperator(word) || p.seesParameter() || p.printed && word != "-":
		return p.suffixed(from, p.primary())
	}
	sign := p.take(0).word
	value := p.binary(prefix)
	if sign == "-" && value.Kind == Literal && value.From == from+1 {
		return p.node(Literal, "", from)
	}
	return p.node(Operation, sign, from, value)
}

// suffixed reads the casts, subscripts and fields that follow a value.
func (p *parser) suffixed(from int, value *Node) *Node {
	for !p.tooDeep {
		switch {
		case p.accept("::"):
			value = p.cast(Cast, from, value)
		case p.sees("[") && (!p.printed || p.start() == p.done()):
			value = p.node(Subscript, "", from, append([]*Node{value}, p.bracketed((*parser).slice)...)...)
		case p.accept(".", "*"):
			value = p.node(Field, "*", from, value)
		case p.sees(".") && p.peek(1).isName():
			p.take(0)
			value = p.node(Field, p.name(p.take(Name), p.text), from, value)
		case p.accept("at", "time", "zone"):
			value = p.node(Operation, "AT TIME ZONE", from, value, p.zone())
		case p.accept("collate"):
			value = p.node(Phrase, "collate", from, value, p.identifier())
		case p.accept("(", "+", ")"): // Oracle's outer join, which Redshift has too
			value = p.node(Phrase, "(+)", from, value)
		default:
			return value
		}
	}
	return value
}

// zone reads the operand of AT TIME ZONE, which leaves a second AT TIME ZONE to the value before it.
func (p *parser) zone() *Node {
	if !p.descend() {
		return p.missing()
	}
	from := p.start()
	zone := p.primary()
	for p.accept("::") {
		zone = p.cast(Cast, from, zone)
	}
	p.ascend()
	return zone
}

func (p *parser) cast(kind Kind, from int, value *Node) *Node {
	name := p.typeName()
	if name == "" {
		kind = Opaque
	}
	return p.node(kind, name, from, value)
}

// slice reads an index, or two with a colon between them, of which either may be left out.
func (p *parser) slice() *Node {
	from := p.start()
	var bounds []*Node
	if !p.sees(":") {
		bounds = append(bounds, p.expression())
	}
	if !p.accept(":") {
		return bounds[0]
	}
	if p.more() {
		bounds = append(bounds, p.expression())
	}
	return p.node(Phrase, ":", from, bounds...)
}
