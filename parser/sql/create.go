package sql

// CREATE TABLE and CREATE VIEW.

func (p *parser) create() *Node {
	from := p.take(Keyword).From
	p.acceptAll("or", "replace", "global", "local", "temp", "temporary", "unlogged", "materialized", "recursive")
	what := p.acceptAny("table", "view")
	if what == "" {
		p.skipStatement("create")
		return p.node(Command, "create", from)
	}
	p.accept("if", "not", "exists")
	args := []*Node{p.named(Target)}
	args = p.options(args, func() bool { return p.sees("as") })
	if p.accept("as") {
		args = append(args, p.statement())
		args = p.options(args, func() bool { return false })
	}
	return p.node(Create, what, from, args...)
}

// options adds to args what is said of a new table or view, until stops says so.
func (p *parser) options(args []*Node, stops func() bool) []*Node {
	from, first := p.start(), p.at
	for p.more() && !stops() && (!p.seesNewStatement() || !surelyStarts[p.next().word]) {
		p.skip()
	}
	if p.at == first {
		return args
	}
	return append(args, p.node(Phrase, "options", from))
}
