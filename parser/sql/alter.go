package sql

// ALTER and DROP, of tables, views, indexes and schemas. Any other is a Command.

var (
	alterable      = wordSet("table view index schema")
	alterModifiers = wordSet("materialized foreign external web")
	dropForms      = formsOf("cascade|restrict|purge\ndrop external database")
)

func (p *parser) alterOrDrop() *Node {
	modifiers := 0
	for alterModifiers[p.peek(1+modifiers).word] {
		modifiers++
	}
	if !alterable[p.peek(1+modifiers).word] || p.peek(2+modifiers).word == "all" { // ALL IN TABLESPACE
		return p.command()
	}
	first := p.take(Keyword)
	p.takeKeywords(modifiers)
	what := p.take(Keyword).word
	said := p.noting(nil, "concurrently")
	said = p.noting(said, "if", "exists")
	said = p.noting(said, "only")
	var n *Node
	if first.word == "drop" {
		n = p.node(Drop, what, first.From, p.dropped()...)
	} else {
		n = p.node(Alter, what, first.From, p.altered()...)
	}
	n.Path = said
	return n
}

func (p *parser) dropped() (args []*Node) {
	for more := true; more; more = p.accept(",") {
		args = append(args, p.object())
	}
	return append(args, p.optionsUntil(dropForms, (*parser).seesNewStatement)...)
}

func (p *parser) altered() []*Node {
	args := []*Node{p.object()}
	p.accept("*")
	for more := true; more; more = p.accept(",") {
		if p.formAhead(actionForms) == nil {
			args = append(args, p.unread(p.start(), nil, p.endsDefinition))
			continue
		}
		args = append(args, p.whole((*parser).action, (*parser).endsDefinition))
	}
	return args
}

func (p *parser) action() *Node { return p.option(actionForms) }
