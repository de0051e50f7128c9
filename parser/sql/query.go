package sql

// Queries and their clauses.

import (
	"slices"
	"strings"
)

// The words that end an item of a list, a condition or a table, because another part of the statement starts.
var clauseStarts = wordSet(`from where group having window qualify order limit offset fetch for into union intersect
	except minus returning on using join inner left right full cross natural when then set with start connect distributed
	scatter rows range groups remove do select create`)

func (p *parser) endsItem() bool {
	word := p.next().word
	return word == "," || clauseStarts[word] || p.seesNewStatement()
}

// subquery reads a query in brackets.
func (p *parser) subquery() *Node {
	from := p.start()
	if !p.sees("(") {
		return p.missing()
	}
	outer := p.open()
	parts := p.close(outer, []*Node{p.query()})
	if len(parts) > 1 {
		return p.node(Opaque, "", from, parts...)
	}
	return parts[0]
}

func (p *parser) query() *Node {
	if !p.descend() {
		return p.missing()
	}
	from := p.start()
	var args []*Node
	if p.sees("with") {
		args = append(args, p.with())
	}
	args = append(args, p.setOperation("union", "except", "minus"))
	for clause := p.finalClause(); clause != nil; clause = p.finalClause() {
		args = append(args, clause)
	}
	p.ascend()
	if len(args) == 1 && args[0].Kind == Query {
		return args[0]
	}
	return p.node(Query, "", from, args...)
}

func (p *parser) with() *Node {
	from := p.take(Keyword).From
	name := ""
	if p.peek(1).word != "as" {
		name = p.acceptAny("recursive")
	}
	tables := []*Node{p.commonTable()}
	for p.accept(",") {
		tables = append(tables, p.commonTable())
	}
	return p.node(With, name, from, tables...)
}

func (p *parser) commonTable() *Node {
	name := p.identifier()
	var args []*Node
	if p.sees("(") {
		args = p.bracketed((*parser).identifier)
	}
	args = p.expect(args, "as")
	p.acceptAll("not", "materialized")
	return p.node(CTE, name.Name, name.From, append(args, p.subquery())...)
}

// setOperation reads branches joined by the given operators. A run of one operator is one node, however long.
func (p *parser) setOperation(operators ...string) *Node {
	branch := p.branch
	if operators[0] != "intersect" { // which binds more tightly
		branch = func() *Node { return p.setOperation("intersect") }
	}
	from := p.start()
	left := branch()
	for slices.Contains(operators, p.next().word) {
		name, branches := p.setOperator(), []*Node{left}
		for slices.Contains(operators, p.next().word) && p.setOperator() == name {
			p.take(Keyword)
			p.acceptAny("all", "distinct")
			branches = append(branches, branch())
		}
		left = p.node(SetOperation, name, from, branches...)
	}
	return left
}

func (p *parser) setOperator() string {
	name := strings.Replace(p.next().word, "minus", "except", 1)
	if p.peek(1).word == "all" {
		return name + " all"
	}
	return name
}

func (p *parser) branch() *Node {
	from := p.start()
	switch p.next().word {
	case "select":
		return p.selection()
	case "values":
		return p.values()
	case "table": // short for SELECT * FROM
		p.take(Keyword)
		all := p.node(Output, "", p.done(), p.node(Star, "", p.done()))
		return p.node(Select, "", from, all, p.node(From, "", p.start(), p.table()))
	case "(":
		return p.subquery()
	case "insert", "update", "delete", "merge":
		return p.write()
	}
	return p.unread(from, nil, func() bool { return queryFollowers[p.next().word] })
}

func (p *parser) values() *Node {
	from := p.take(Keyword).From
	return p.node(Values, "", from, p.list((*parser).expression)...)
}

func (p *parser) selection() *Node {
	from := p.take(Keyword).From
	var args []*Node
	for clause := p.quantifier(); clause != nil; clause = p.quantifier() {
		args = append(args, clause)
	}
	p.accept("all")
	if p.more() && !p.sees("from") { // PostgreSQL allows a query with no columns
		args = append(args, p.list((*parser).output)...)
	}
	for clause := p.selectClause(); clause != nil; clause = p.selectClause() {
		args = append(args, clause)
	}
	return p.node(Select, "", from, args...)
}

// quantifier reads DISTINCT or Redshift's TOP, if one comes next.
func (p *parser) quantifier() *Node {
	from := p.start()
	switch {
	case p.accept("distinct", "on"):
		return p.node(Distinct, "on", from, p.bracketed((*parser).expression)...)
	case p.accept("distinct"):
		return p.node(Distinct, "", from)
	case p.sees("top") && p.peek(1).Kind == Number:
		p.take(Keyword)
		return p.node(Limit, "", from, p.primary())
	}
	return nil
}

func (p *parser) output() *Node {
	from := p.start()
	var value *Node
	if p.accept("*") {
		value = p.node(Star, "", from)
	} else {
		value = p.expression()
	}
	if value.Kind == Star && p.sees("exclude") {
		value = p.extend(value, p.exclusion())
	}
	alias := p.alias()
	switch {
	case alias == nil:
		return p.node(Output, "", from, value)
	case alias.Kind == Opaque:
		return p.node(Output, "", from, value, alias)
	}
	return p.node(Output, alias.Name, from, value)
}

func (p *parser) exclusion() *Node {
	from := p.take(Keyword).From
	if p.sees("(") {
		return p.node(Phrase, "exclude", from, p.bracketed((*parser).identifier)...)
	}
	return p.node(Phrase, "exclude", from, p.list((*parser).identifier)...)
}

// These can follow a table or a value, and are then no alias.
var notAliases = wordSet("tablesample pivot unpivot match_recognize at values default lateral")

// alias reads the name that is given to a value or a table, if one comes next.
func (p *parser) alias() *Node {
	if p.sees("as") && p.peek(1).word != "(" {
		p.take(Keyword)
		return p.identifier()
	}
	word, after := p.next().word, p.peek(1)
	endsHere := after.Kind == noToken || after.word == "," || after.word == "from" && word != "delete"
	startsMore := clauseStarts[word] || notAliases[word] || p.seesNewStatement()
	if !p.next().isName() || reserved[word] || startsMore && !endsHere {
		return nil
	}
	return p.identifier()
}

// selectClause reads one of the clauses after a SELECT's columns, if one comes next.
func (p *parser) selectClause() *Node {
	from := p.start()
	switch {
	case p.accept("into"):
		p.acceptAll("local", "global", "temp", "temporary", "unlogged", "table")
		return p.named(Target)
	case p.sees("from"):
		return p.from()
	case p.sees("where"):
		return p.condition(Where, "where")
	case p.accept("group", "by"):
		return p.groupBy(from)
	case p.sees("having"):
		return p.condition(Having, "having")
	case p.sees("qualify"):
		return p.condition(Qualify, "qualify")
	case p.accept("window"):
		return p.windows(from)
	case p.accept("start", "with"), p.accept("connect", "by"):
		return p.node(Phrase, "connect", from, p.whole((*parser).expression, (*parser).endsItem))
	}
	return nil
}

func (p *parser) condition(kind Kind, keyword string) *Node {
	from := p.start()
	p.accept(keyword)
	if start := p.start(); p.accept("current", "of") {
		return p.node(kind, "", from, p.node(Phrase, "current", start, p.identifier()))
	}
	return p.node(kind, "", from, p.whole((*parser).expression, (*parser).endsItem))
}

func (p *parser) groupBy(from int) *Node {
	if p.acceptAny("all", "distinct") == "all" && (!p.more() || p.endsItem()) {
		return p.node(GroupBy, "all", from)
	}
	return p.node(GroupBy, "", from, p.list((*parser).groupingKey)...)
}

func (p *parser) groupingKey() *Node {
	from := p.start()
	if !p.sees("rollup", "(") && !p.sees("cube", "(") && !p.sees("grouping", "sets") {
		return p.expression()
	}
	p.accept("grouping")
	name := p.take(Keyword).word
	return p.node(GroupingSets, name, from, p.bracketed((*parser).groupingKey)...)
}

func (p *parser) windows(from int) *Node {
	var args []*Node
	for more := true; more; more = p.accept(",") {
		args = p.expect(append(args, p.identifier()), "as")
		args = append(args, p.window())
	}
	return p.node(Windows, "", from, args...)
}

// finalClause reads one of the clauses that apply to a whole query, if one comes next.
func (p *parser) finalClause() *Node {
	from := p.start()
	switch {
	case p.sees("order", "by"):
		return p.orderBy()
	case p.accept("limit", "all"):
		return p.node(Phrase, "limit", from)
	case p.accept("limit"):
		return p.node(Limit, "", from, p.expression())
	case p.accept("offset"):
		count := p.expression()
		p.acceptAny("row", "rows")
		return p.node(Offset, "", from, count)
	case p.accept("fetch", "first"), p.accept("fetch", "next"):
		return p.fetch(from)
	case p.sees("for") && lockWords[p.peek(1).word]:
		return p.locking()
	}
	return nil
}

func (p *parser) fetch(from int) *Node {
	var count []*Node
	if !p.sees("row") && !p.sees("rows") {
		count = append(count, p.expression())
	}
	p.acceptAny("row", "rows")
	if p.accept("with", "ties") {
		return p.node(Limit, "ties", from, count...)
	}
	return p.node(Limit, "", from, p.expect(count, "only")...)
}

var lockWords = wordSet("update share no key read only")

func (p *parser) locking() *Node {
	from := p.take(Keyword).From
	for lockWords[p.next().word] {
		p.take(Keyword)
	}
	var tables []*Node
	for more := p.accept("of"); more; more = p.accept(",") {
		tables = append(tables, p.identifier())
	}
	p.acceptAll("nowait", "skip", "locked")
	return p.node(Phrase, "for", from, tables...)
}

func (p *parser) orderBy() *Node {
	from := p.start()
	args := p.expect(nil, "order", "by")
	return p.node(OrderBy, "", from, append(args, p.list((*parser).sortKey)...)...)
}

func (p *parser) sortKey() *Node {
	from := p.start()
	value := p.expression()
	name := ""
	if p.acceptAny("asc", "desc") == "desc" {
		name = "desc"
	}
	if p.accept("using") && p.more() && p.operatorName() == ">" {
		name = "desc"
	}
	if p.accept("nulls") {
		p.acceptAny("first", "last")
	}
	p.acceptNullTreatment()
	return p.node(SortKey, name, from, value)
}
