package sql

// The values that operators stand between: literals, columns, brackets, CASE and subqueries.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
)

// These are never a column. The engines reserve more, but each a different set.
var reserved = wordSet(`all and as asc between by case collate create cross desc distinct else end escape except for from
	full group having in inner intersect into is join left like natural not on or order outer right select then union
	using when where with`)

var alsoFunctions = wordSet("left right collate")

// These are functions without brackets.
var bareFunctions = wordSet(`current_catalog current_date current_path current_role current_schema current_time
	current_timestamp current_user current_user_id current_aws_account current_namespace localtime localtimestamp
	session_user sysdate`)

func (p *parser) primary() *Node {
	from, t := p.start(), p.next()
	switch {
	case t.opensQuery:
		return p.subquery()
	case t.word == "(":
		return p.round()
	case t.word == "[":
		return p.node(Array, "", from, p.bracketed((*parser).expression)...)
	case t.Kind == String:
		p.strings()
		return p.node(Literal, "", from)
	case t.Kind == Number:
		p.take(0)
		return p.node(Literal, "", from)
	case p.seesParameter():
		return p.parameter()
	case p.accept("*"):
		return p.node(Star, "", from)
	case t.isName():
		return p.worded()
	case p.more() && !p.atComma():
		p.take(0)
	}
	return p.node(Opaque, "", from)
}

// strings takes a string, and those that continue it on the next lines.
func (p *parser) strings() {
	p.take(0)
	for p.next().Kind == String && p.startsLine() {
		p.take(0)
	}
	if p.sees("uescape") && p.peek(1).Kind == String {
		p.take(Keyword)
		p.take(0)
	}
}

func (p *parser) round() *Node {
	from := p.start()
	items := p.bracketed((*parser).expression)
	if len(items) == 1 {
		return items[0]
	}
	return p.node(Row, "", from, items...)
}

// seesParameter knows the placeholders of the engines, of JDBC, psql and Python, and of templates.
func (p *parser) seesParameter() bool {
	t, after := p.next(), p.peek(1)
	if t.Kind == Placeholder || p.printed {
		return t.Kind == Placeholder
	}
	attached := after.From == t.To && after.Kind != Sign
	return t.word == "?" || attached && (t.word == ":" || t.word == "%" && after.word == "s")
}

func (p *parser) parameter() *Node {
	first := p.take(0)
	if first.word == ":" || first.word == "%" {
		p.take(Name)
	}
	return p.node(Parameter, p.text[first.From:p.done()], first.From)
}

// worded reads a value that starts with a word or a quoted name.
func (p *parser) worded() *Node {
	from, word, bracket := p.start(), p.next().word, p.peek(1).word
	switch {
	case word == "null" || word == "true" || word == "false" || word == "default":
		p.take(Keyword)
		return p.node(Literal, "", from)
	case word == "case":
		return p.choice()
	case (word == "cast" || word == "try_cast") && bracket == "(":
		return p.castCall()
	case word == "exists" && p.peek(1).opensQuery:
		p.take(Keyword)
		return p.node(Exists, "", from, p.subquery())
	case word == "array" && (bracket == "[" || p.peek(1).opensQuery):
		p.take(Keyword)
		return p.node(Array, "", from, p.elements()...)
	case word == "row" && bracket == "(" && !p.printed:
		p.take(Keyword)
		return p.node(Row, "", from, p.bracketed((*parser).expression)...)
	case word == "approximate" && p.peek(1).Kind == Word && p.peek(2).word == "(" && !reserved[bracket]:
		p.take(Keyword)
		return p.node(Phrase, word, from, p.binary(prefix))
	case bareFunctions[word] && bracket != "(" && bracket != ".":
		p.take(Keyword)
		return p.node(Call, word, from)
	case reserved[word] && (bracket != "(" || !alsoFunctions[word]):
		return p.missing()
	}
	if n := p.subplan(); n != nil {
		return n
	}
	if n := p.typedLiteral(); n != nil {
		return n
	}
	return p.columnOrCall()
}

func (p *parser) elements() []*Node {
	if p.next().opensQuery {
		return []*Node{p.subquery()}
	}
	return p.bracketed((*parser).expression)
}

func (p *parser) columnOrCall() *Node {
	first := p.at
	n := p.named(Column)
	switch {
	case p.sees("(") && !p.sees("(", "+", ")") && (!p.printed || p.start() == p.done()):
		for i := first; i < p.at; i += 2 {
			p.tokens[i].Role = FunctionName
		}
		return p.call(n)
	case p.accept(".", "*"):
		n.Kind, n.Name, n.Path = Star, "", append(n.Path, n.Name)
		return p.extend(n)
	case p.sees("."): // as in a plan's "outer".?column?
		n.Kind = Opaque
	}
	return n
}

// subplan reads a plan's "SubPlan 2" or "hashed SubPlan 2". Redshift writes them in lower case, and may leave out
// the number.
func (p *parser) subplan() *Node {
	if !p.printed {
		return nil
	}
	from, words := p.start(), 1
	if p.next().In(p.text) == "hashed" {
		words++
	}
	if name := p.peek(words - 1).In(p.text); name != "SubPlan" && name != "subplan" {
		return nil
	}
	p.at += words
	name := "SubPlan"
	if p.next().Kind == Number {
		name += " " + p.take(0).In(p.text)
	}
	return p.node(Query, name, from)
}

func (p *parser) choice() *Node {
	from := p.take(Keyword).From
	var args []*Node
	if !p.sees("when") {
		args = append(args, p.expression())
	}
	for start := p.start(); p.accept("when"); start = p.start() {
		p.accept("is", "not", "distinct", "from") // Greenplum's, after CASE and a value
		parts := p.expect([]*Node{p.expression()}, "then")
		args = append(args, p.node(When, "", start, append(parts, p.expression())...))
	}
	if start := p.start(); p.accept("else") {
		args = append(args, p.node(Else, "", start, p.expression()))
	}
	return p.node(Case, "", from, p.expect(args, "end")...)
}

func (p *parser) castCall() *Node {
	kind, from := Cast, p.start()
	if p.take(Keyword).word == "try_cast" {
		kind = TryCast
	}
	outer := p.open()
	args := []*Node{p.whole((*parser).expression, func(p *parser) bool { return p.sees("as") })}
	args = p.expect(args, "as")
	name := p.typeName()
	args = p.close(outer, args)
	if name == "" || len(args) > 1 {
		return p.node(Opaque, "", from, args...)
	}
	return p.node(kind, name, from, args...)
}

// typedLiteral reads "DATE '2024-03-01'", "INTERVAL '1' DAY" and a plan's "varchar(3) 'abc'".
func (p *parser) typedLiteral() *Node {
	from, length := p.start(), p.typeLength()
	interval := strings.EqualFold(p.next().In(p.text), "interval")
	signed := interval && slices.Contains([]string{"-", "+"}, p.peek(length).word)
	value := length
	if signed {
		value++
	}
	if p.next().Kind != Word && p.printed || p.peek(value).Kind != String {
		return nil
	}
	name := p.typeName()
	p.at += value - length
	p.strings()
	for interval && intervalUnits[strings.TrimSuffix(p.next().word, "s")] {
		p.take(Keyword)
		if p.sees("(") && scan.Digit(p.peek(1).In(p.text)) {
			p.skip()
		}
	}
	return p.node(Literal, name, from)
}

var intervalUnits = wordSet("year month day hour minute second to")
