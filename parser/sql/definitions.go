package sql

// What DDL lists in brackets: columns, constraints, keys, partitions and properties.

import "strings"

// object reads the name of a table, or of anything else that DDL names as it does tables.
func (p *parser) object() *Node { return p.named(Table) }

// element reads one item in the brackets of CREATE TABLE.
func (p *parser) element() *Node {
	switch {
	case p.formAhead(elementForms) != nil:
		return p.option(elementForms)
	case p.seesPart("CONSTRAINT"):
		return p.constraint()
	}
	return p.columnDefinition()
}

func (p *parser) endsDefinition() bool { return p.atComma() || p.seesNewStatement() }

func (p *parser) constraint() *Node {
	from := p.start()
	return p.node(Constraint, "", from, p.optionsUntil(constraintForms, (*parser).endsDefinition)...)
}

// columnDefinition also reads a view's or a partition's column, which has no type.
func (p *parser) columnDefinition() *Node {
	name := p.identifier()
	if name.Kind == Opaque {
		return name
	}
	var args []*Node
	if p.typeLength() > 0 && p.formAhead(columnForms) == nil {
		args = append(args, p.columnType())
	}
	args = append(args, p.optionsUntil(columnForms, (*parser).endsDefinition)...)
	return p.node(ColumnDefinition, name.Name, name.From, args...)
}

func (p *parser) columnType() *Node {
	from := p.start()
	if p.typeName() == "" {
		return p.missing()
	}
	if p.sees("(") { // here it cannot be a call, whatever it holds: character varying(max)
		p.skip()
	}
	return p.node(Type, p.text[from:p.done()], from)
}

// indexKey reads a column or an expression that rows are indexed, spread or partitioned by.
func (p *parser) indexKey() *Node {
	from := p.start()
	args := []*Node{p.expression()}
	if p.next().isName() && !reserved[p.next().word] && !p.sees("nulls") {
		args = append(args, p.identifier()) // the operator class
		if p.sees("(") {
			args = append(args, p.properties()...)
		}
	}
	name := ""
	if p.acceptAny("asc", "desc") == "desc" {
		name = "desc"
	}
	p.acceptAll("nulls", "first", "last")
	if p.accept("with") && p.more() { // of an exclusion constraint
		p.operatorName()
	}
	return p.node(SortKey, name, from, args...)
}

// hiveKey reads an item of PARTITIONED BY, which defines a column for Hive and is an expression for Iceberg.
func (p *parser) hiveKey() *Node {
	if p.peek(1).isName() {
		return p.columnDefinition()
	}
	return p.indexKey()
}

func (p *parser) partition() *Node {
	from := p.start()
	return p.node(Phrase, "partition", from, p.optionsUntil(partitionForms, (*parser).atComma)...)
}

// whichPartition reads how ALTER TABLE picks a partition: by its name, or by its values.
func (p *parser) whichPartition() []*Node {
	if p.accept("for") || p.sees("(") {
		return p.bracketed((*parser).expression)
	}
	return []*Node{p.identifier()}
}

// properties reads a bracket of settings. Those of a file's format and of a sequence have no commas between them.
func (p *parser) properties() (properties []*Node) {
	outer := p.open()
	for p.more() {
		properties = append(properties, p.property())
		p.accept(",")
	}
	return p.close(outer, properties)
}

// property reads "format = 'ORC'", "'format' = 'ORC'", "delimiter AS ','" or a lone "header".
func (p *parser) property() *Node {
	from := p.start()
	var name string
	switch next := p.next(); {
	case next.isName():
		path, last := p.dottedName(Keyword)
		name = strings.Join(append(path, last), ".")
	case next.Kind == String:
		name = Unquote(p.take(0).In(p.text))
	case next.Kind == Number: // Redshift's seed and step of an identity
		return p.primary()
	default:
		p.skip()
		return p.node(Opaque, "", from)
	}
	name = strings.ToLower(name)
	assigned := p.acceptAny("=", "as") != ""
	switch next := p.next(); {
	case assigned && reserved[next.word]: // autovacuum_enabled = on
		value := p.identifier()
		return p.node(Property, name, from, value)
	case assigned, next.Kind == String, next.Kind == Number, next.word == "-", next.word == "*":
		return p.node(Property, name, from, p.expression())
	}
	return p.node(Property, name, from)
}
