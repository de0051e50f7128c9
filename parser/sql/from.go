package sql

// What FROM lists: tables, subqueries, functions and their joins.

import "strings"

// from also reads the USING of a DELETE or a MERGE.
func (p *parser) from() *Node {
	from := p.take(Keyword).From
	return p.node(From, "", from, p.list((*parser).joins)...)
}

func (p *parser) joins() *Node {
	if !p.descend() {
		return p.missing()
	}
	from := p.start()
	left := p.whole((*parser).source, (*parser).endsItem)
	for p.seesJoin() {
		left = p.join(from, left)
	}
	p.ascend()
	return left
}

var joinWords = wordSet("natural inner left right full outer cross")

func (p *parser) seesJoin() bool {
	ahead := 0
	for ahead < 3 && joinWords[p.peek(ahead).word] {
		ahead++
	}
	return p.peek(ahead).word == "join"
}

func (p *parser) join(from int, left *Node) *Node {
	natural := p.accept("natural")
	name := p.acceptAny("inner", "left", "right", "full", "cross")
	if name == "" {
		name = "inner"
	}
	p.accept("outer")
	args := p.expect([]*Node{left}, "join")
	if natural {
		name = "natural " + name
	}
	if natural || name == "cross" {
		return p.node(Join, name, from, append(args, p.whole((*parser).source, (*parser).endsItem))...)
	}
	// In "a JOIN b JOIN c ON x ON y", the right side is itself a join.
	args = append(args, p.joins())
	switch start := p.start(); {
	case p.sees("on"):
		args = append(args, p.condition(On, "on"))
	case p.accept("using"):
		args = append(args, p.node(Using, "", start, p.bracketed((*parser).identifier)...))
	default:
		args = append(args, p.missing())
	}
	return p.node(Join, name, from, args...)
}

// source reads one side of a join.
func (p *parser) source() *Node {
	from := p.start()
	n := p.aliased(p.relation())
	for p.seesReshaping() {
		n = p.aliased(p.reshaped(from, n))
	}
	if start := p.start(); p.accept("tablesample") {
		n = p.extend(n, p.sample(start))
	}
	return n
}

func (p *parser) relation() *Node {
	from := p.start()
	lateral := p.acceptAny("lateral")
	switch {
	case p.next().opensQuery:
		return p.node(Derived, lateral, from, p.subquery())
	case p.sees("("):
		outer := p.open()
		return p.node(Derived, "", from, p.close(outer, []*Node{p.joins()})...)
	case p.accept("rows", "from"):
		return p.tableFunction(from, p.bracketed((*parser).expression)...)
	case p.sees("unpivot") && p.peek(1).isName() && !reserved[p.peek(1).word]: // Redshift's, of an object
		p.take(Keyword)
		return p.node(Reshaped, "unpivot", from, p.expression())
	case !p.next().isName() || reserved[p.next().word] && p.peek(1).word != "(":
		return p.missing()
	case p.seesTableFunction():
		return p.tableFunction(from, p.primary())
	}
	return p.table()
}

func (p *parser) seesTableFunction() bool {
	ahead := 1
	for p.peek(ahead).word == "." {
		ahead += 2
	}
	return (p.peek(ahead).word == "(" || p.peek(ahead).word == "[") && !p.sees("only", "(")
}

func (p *parser) tableFunction(from int, calls ...*Node) *Node {
	if len(calls) == 1 { // Redshift can unnest an element of an array: c.orders[0].items
		calls[0] = p.suffixed(calls[0].From, calls[0])
	}
	p.accept("with", "ordinality")
	return p.node(TableFunction, "", from, calls...)
}

func (p *parser) table() *Node {
	n := p.tableName(Table)
	if from := p.start(); p.accept("for", "version", "as", "of") || p.accept("for", "timestamp", "as", "of") {
		return p.extend(n, p.node(Phrase, "for", from, p.binary(comparison)))
	}
	return n
}

// tableName also reads what tells whether the tables that inherit from it count.
func (p *parser) tableName(kind Kind) *Node {
	if p.accept("only") && p.sees("(") {
		from := p.start()
		names := p.bracketed(func(p *parser) *Node { return p.named(kind) })
		if len(names) != 1 {
			return p.node(Opaque, "", from, names...)
		}
		return names[0]
	}
	n := p.named(kind)
	p.accept("*")
	return n
}

// aliased adds to a table the alias that comes next, if one does.
func (p *parser) aliased(table *Node) *Node {
	from := p.start()
	name := p.alias()
	if name == nil && !p.accept("as") { // a function's columns can be defined with no name before them
		return table
	}
	var columns []*Node
	if p.sees("(") {
		columns = p.bracketed((*parser).typedIdentifier)
	}
	if p.sees("at") && p.peek(1).isName() { // Redshift's name for an element's index
		p.take(Keyword)
		columns = append(columns, p.node(Phrase, "at", p.start(), p.identifier()))
	}
	switch {
	case name == nil:
		return p.extend(table, p.node(Alias, "", from, columns...))
	case name.Kind == Opaque:
		return p.extend(table, p.node(Opaque, "", from, columns...))
	}
	return p.extend(table, p.node(Alias, name.Name, from, columns...))
}

func (p *parser) typedIdentifier() *Node {
	name := p.identifier()
	if p.typeLength() == 0 {
		return name
	}
	return p.extend(name, p.typeAlone())
}

func (p *parser) sample(from int) *Node {
	p.take(Keyword) // the method
	args := p.bracketed((*parser).expression)
	if p.accept("repeatable") {
		args = append(args, p.bracketed((*parser).expression)...)
	}
	return p.node(Phrase, "tablesample", from, args...)
}

func (p *parser) seesReshaping() bool {
	word, after := p.next().word, p.peek(1).word
	return (word == "pivot" || word == "unpivot" || word == "match_recognize") &&
		(after == "(" || strings.HasSuffix(after, "clude"))
}

// reshaped reads a PIVOT or an UNPIVOT. The language of MATCH_RECOGNIZE is left opaque.
func (p *parser) reshaped(from int, table *Node) *Node {
	name := p.take(Keyword).word
	p.acceptAll("include", "exclude", "nulls")
	args := []*Node{table}
	if !p.sees("(") {
		return p.node(Opaque, "", from, args...)
	}
	outer := p.open()
	if name != "match_recognize" {
		args = p.expect(append(args, p.list((*parser).output)...), "for")
		args = p.expect(append(args, p.identifier()), "in")
		args = append(args, p.bracketed((*parser).output)...)
	}
	return p.node(Reshaped, name, from, p.close(outer, args)...)
}
