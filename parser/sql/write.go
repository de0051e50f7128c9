package sql

// The statements that change rows.

func (p *parser) write() *Node {
	first := p.take(Keyword)
	var kind Kind
	var args []*Node
	switch first.word {
	case "insert":
		kind, args = Insert, p.insertion()
	case "update":
		kind, args = Update, p.expect([]*Node{p.target()}, "set")
		args = p.filtering(append(args, p.list((*parser).assignment)...), "from")
	case "delete":
		p.accept("from")
		kind, args = Delete, p.filtering([]*Node{p.target()}, "using")
	default:
		kind, args = Merge, p.merging()
	}
	if from := p.start(); p.accept("returning") {
		args = append(args, p.node(Returning, "", from, p.list((*parser).output)...))
	}
	return p.node(kind, "", first.From, args...)
}

func (p *parser) target() *Node {
	table := p.tableName(Target)
	from := p.start()
	if name := p.alias(); name != nil {
		return p.extend(table, p.node(Alias, name.Name, from))
	}
	return table
}

// filtering reads the other tables and the condition that choose the rows to change.
func (p *parser) filtering(args []*Node, keyword string) []*Node {
	if p.sees(keyword) {
		args = append(args, p.from())
	}
	if p.sees("where") {
		args = append(args, p.condition(Where, "where"))
	}
	return args
}

func (p *parser) insertion() []*Node {
	p.acceptAny("into", "overwrite")
	table := p.named(Target)
	if from := p.start(); p.accept("as") {
		table = p.extend(table, p.node(Alias, p.identifier().Name, from))
	}
	if p.sees("(") && !p.next().opensQuery {
		table = p.extend(table, p.bracketed((*parser).assignee)...)
	}
	args := []*Node{table}
	if p.accept("overriding") {
		p.acceptAll("system", "user", "value")
	}
	if !p.accept("default", "values") {
		args = append(args, p.query())
	}
	if from := p.start(); p.accept("on", "conflict") {
		args = append(args, p.node(Phrase, "conflict", from, p.conflict()...))
	}
	return args
}

func (p *parser) conflict() (args []*Node) {
	if p.sees("(") {
		args = p.bracketed((*parser).expression)
	} else if p.accept("on", "constraint") {
		args = append(args, p.identifier())
	}
	args = p.expect(p.filtering(args, "from"), "do")
	if p.accept("nothing") {
		return args
	}
	args = p.expect(args, "update", "set")
	return p.filtering(append(args, p.list((*parser).assignment)...), "from")
}

// assignee reads a column that is written, which may be only an element or a field of one.
func (p *parser) assignee() *Node {
	name := p.identifier()
	if !p.sees("[") {
		return name
	}
	return p.node(Phrase, "[", name.From, p.suffixed(name.From, name))
}

func (p *parser) assignment() *Node {
	from := p.start()
	var args []*Node
	if p.sees("(") {
		args = p.bracketed((*parser).assignee)
	} else {
		args = append(args, p.assignee())
	}
	args = p.expect(args, "=")
	return p.node(Assignment, "", from, append(args, p.expression())...)
}

func (p *parser) merging() []*Node {
	p.accept("into")
	args := []*Node{p.target()}
	if !p.sees("using") {
		return append(args, p.missing())
	}
	args = append(args, p.from())
	args = append(args, p.condition(On, "on"))
	for p.sees("when") {
		args = append(args, p.mergeCase())
	}
	p.accept("remove", "duplicates") // Redshift's
	return args
}

func (p *parser) mergeCase() *Node {
	from := p.take(Keyword).From
	p.acceptAll("not", "matched", "by", "source", "target")
	var args []*Node
	if p.sees("and") {
		args = append(args, p.condition(Where, "and"))
	}
	args = p.expect(args, "then")
	p.accept("do")
	action := p.acceptAny("update", "insert", "delete", "nothing")
	switch action {
	case "update":
		args = p.expect(args, "set")
		args = append(args, p.list((*parser).assignment)...)
	case "insert":
		if p.sees("(") {
			args = append(args, p.bracketed((*parser).assignee)...)
		}
		if !p.accept("default", "values") && p.sees("values") {
			args = append(args, p.values())
		}
	case "":
		args = append(args, p.missing())
	}
	return p.node(MergeCase, action, from, args...)
}
