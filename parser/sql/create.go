package sql

// CREATE, of tables, views, indexes and schemas. Any other is a Command.

var createModifiers = wordSet(`global local temp temporary unlogged materialized recursive external foreign readable
	writable web protected multi dialect unique`)

func (p *parser) create() *Node {
	from := p.take(Keyword).From
	said := p.noting(nil, "or", "replace")
	for createModifiers[p.next().word] {
		said = append(said, p.take(Keyword).word)
	}
	what := p.acceptAny("table", "view", "index", "schema")
	said = p.noting(said, "concurrently")
	said = p.noting(said, "if", "not", "exists")
	var n *Node
	switch {
	case what == "table" || what == "view":
		n = p.node(Create, what, from, p.relationDefinition()...)
	case what == "index":
		n = p.indexDefinition(from)
	case what == "schema" && p.peek(1).word != "from": // Redshift's external schemas hold no tables of their own
		n = p.node(CreateSchema, "", from, p.schemaDefinition()...)
	default:
		p.skipStatement("create")
		return p.node(Command, "create", from)
	}
	n.Path = append(said, n.Path...)
	return n
}

// noting takes optional keywords, and adds them to those that have been said.
func (p *parser) noting(said []string, words ...string) []string {
	if !p.sees(words...) {
		return said
	}
	return append(said, p.takeKeywords(len(words)))
}

// endsCreate is asked where no clause fits. It also stops at a CREATE on the same line, which CREATE SCHEMA can hold.
func (p *parser) endsCreate() bool {
	return statementWords[p.next().word] && p.startsLine() || p.sees("create")
}

func (p *parser) relationDefinition() []*Node {
	args := []*Node{p.named(Target)}
	if p.sees("(") && !p.next().opensQuery {
		args = append(args, p.bracketed((*parser).element)...)
	}
	seesQuery := func() bool { return p.sees("as") || p.next().opensQuery } // Redshift needs no AS before a bracket
	args = append(args, p.optionsUntil(tableForms, func(p *parser) bool { return seesQuery() || p.endsCreate() })...)
	if !seesQuery() {
		return args
	}
	p.accept("as")
	args = append(args, p.statement())
	return append(args, p.optionsUntil(tableForms, (*parser).endsCreate)...)
}

func (p *parser) indexDefinition(from int) *Node {
	name := ""
	if !p.sees("on") {
		name = p.identifier().Name
	}
	args := p.expect(nil, "on")
	said := p.noting(nil, "only")
	args = append(args, p.object())
	args = append(args, p.optionsUntil(indexForms, (*parser).endsCreate)...)
	n := p.node(CreateIndex, name, from, args...)
	n.Path = said
	return n
}

func (p *parser) schemaDefinition() (args []*Node) {
	if !p.sees("authorization") {
		args = append(args, p.identifier())
	}
	args = append(args, p.optionsUntil(schemaForms, (*parser).endsCreate)...)
	for p.sees("create") && !p.sees("create", "schema") {
		args = append(args, p.statement())
	}
	return args
}
