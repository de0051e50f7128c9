package sql

// A text is cut into statements one at a time, so that a dump of any size needs memory only for its largest.

import (
	"errors"
	"iter"
	"slices"

	"github.com/planscope/planscope/plan"
)

// MaxBytes is the size of the largest statement that is read.
const MaxBytes = 4 << 20

// Why a statement is not read.
var (
	ErrTooLarge = errors.New("the statement is larger than the limit of 4 MB")
	ErrTooDeep  = errors.New("the statement is nested more deeply than the limit of 1,000 levels")
)

// Statement is one statement of a text.
type Statement struct {
	Text     string // all of the text, which the spans count in
	Root     *Node
	Tokens   []Token // without comments, framing and the semicolon
	Comments []Span  // those within it, before it, and at the end of the text
	Err      error   // if it is past a limit. Then Root is one opaque node, and there are no Tokens

	dialect dialect
}

// Statements yields the statements in text. An empty engine is read as PostgreSQL.
func Statements(text string, engine plan.Engine) iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) {
		l := lexer{dialect: dialectOf(engine), text: text}
		for l.offset < len(text) {
			for _, s := range l.upToSemicolon().statements() {
				if !yield(s) {
					return
				}
			}
		}
	}
}

// passage is the text up to a semicolon. It holds several statements if the semicolons between them were left out.
type passage struct {
	dialect
	Span
	text     string
	tokens   []Token
	comments []Span
}

func (l *lexer) upToSemicolon() passage {
	part := passage{dialect: l.dialect, text: l.text}
	for t := l.next(); t.Kind != noToken && (t.word != ";" || part.tokens == nil); t = l.next() {
		switch {
		case t.Kind == Comment:
			part.comments = append(part.comments, t.Span)
		case t.Kind == Framing || t.word == ";":
		case part.tokens == nil:
			part.Span, part.tokens = t.Span, []Token{t}
		case t.To-part.From > MaxBytes:
			part.To = t.To
		default:
			part.To, part.tokens = t.To, append(part.tokens, t)
		}
	}
	part.comments = append(part.comments, l.finalComments()...)
	return part
}

// finalComments takes the rest of the text if it holds no more SQL. dbt can put its comment there.
func (l *lexer) finalComments() (comments []Span) {
	ahead := *l
	for t := ahead.next(); t.Kind != noToken; t = ahead.next() {
		if t.Kind != Comment {
			return nil
		}
		comments = append(comments, t.Span)
	}
	*l = ahead
	return comments
}

func (part passage) statements() (statements []*Statement) {
	if part.To-part.From > MaxBytes {
		return part.refused(ErrTooLarge)
	}
	p := newParser(part.text, part.dialect, part.tokens)
	comments := part.comments
	for p.more() {
		first := p.at
		s := &Statement{Text: part.text, dialect: part.dialect}
		s.Root = p.whole((*parser).statement, (*parser).seesNewStatement)
		own := slices.IndexFunc(comments, func(comment Span) bool { return comment.From > s.Root.To })
		if own < 0 || !p.more() {
			own = len(comments)
		}
		s.Tokens, s.Comments, comments = p.tokens[first:p.at], comments[:own], comments[own:]
		statements = append(statements, s)
	}
	if p.tooDeep {
		return part.refused(ErrTooDeep)
	}
	return statements
}

func (part passage) refused(cause error) []*Statement {
	return []*Statement{{Text: part.text, Root: &Node{Span: part.Span}, Comments: part.comments, Err: cause}}
}

// The words that start a statement. Those of the first kind never start a line within one.
var (
	surelyStarts   = wordSet("create explain")
	statementWords = wordSet(`select with insert update delete merge values table create explain set reset use analyze
		analyse begin start commit end rollback abort alter drop vacuum truncate copy unload grant revoke comment show
		describe declare prepare execute deallocate call do lock refresh reindex cluster fetch close discard savepoint`)
)

// seesNewStatement finds where a semicolon was left out.
func (p *parser) seesNewStatement() bool {
	if p.end < len(p.tokens) || p.printed || !statementWords[p.next().word] || !p.startsLine() {
		return false
	}
	if surelyStarts[p.next().word] || p.sees("select") || p.sees("comment", "on") || p.sees("grant") {
		return true
	}
	after := p.peek(1) // the word may be an alias
	return after.isName() && !clauseStarts[after.word] && after.word != "as"
}

func (p *parser) statement() *Node {
	if !p.descend() {
		return p.missing()
	}
	defer p.ascend()
	switch word := p.next().word; word {
	case "select", "with", "values", "table", "(", "insert", "update", "delete", "merge":
		return p.query()
	case "explain":
		return p.explain()
	case "create":
		return p.create()
	case "alter", "drop":
		return p.alterOrDrop()
	case "set", "use":
		return p.setting()
	default:
		return p.command()
	}
}

func (p *parser) explain() *Node {
	from := p.take(Keyword).From
	if p.sees("(") && !p.next().opensQuery {
		outer := p.open()
		for p.more() {
			p.take(Keyword)
		}
		p.close(outer, nil)
	}
	p.acceptAll("analyze", "analyse", "verbose", "dxl")
	return p.node(Explain, "", from, p.statement())
}

// setting reads SET and USE, which say where tables are looked for.
func (p *parser) setting() *Node {
	first := p.take(Keyword)
	name := first.word
	if name == "set" {
		p.acceptAny("session", "local")
		name = p.identifier().Name
		p.acceptAny("to", "=")
	}
	var values []*Node
	for p.more() && !p.seesNewStatement() {
		switch from := p.start(); {
		case p.next().isName():
			values = append(values, p.identifier())
		case p.next().Kind == Sign:
			p.take(0)
		default:
			p.take(0)
			values = append(values, p.node(Literal, "", from))
		}
	}
	return p.node(Setting, name, first.From, values...)
}

// command reads any other statement, but only for the tables that it changes and the statement that it runs.
func (p *parser) command() *Node {
	if !statementWords[p.next().word] {
		from := p.start()
		p.skip()
		p.skipStatement("")
		return p.node(Opaque, "", from)
	}
	first := p.take(Keyword)
	var args []*Node
	switch first.word {
	case "truncate":
		p.accept("table")
		for more := true; more; more = p.accept(",") {
			args = append(args, p.tableName(Target))
		}
	case "copy":
		args = p.copied()
	case "declare", "prepare":
		for p.more() && p.acceptAny("for", "as", "from") == "" {
			p.skip()
		}
		if p.more() {
			args = append(args, p.statement())
		}
	}
	p.skipStatement(first.word)
	return p.node(Command, first.word, first.From, args...)
}

func (p *parser) copied() []*Node {
	if p.next().opensQuery {
		return []*Node{p.subquery()}
	}
	table := p.named(Target)
	if p.sees("(") {
		p.skip()
	}
	if !p.sees("from") {
		return nil
	}
	return []*Node{table}
}

// A line of these statements may start as a statement does: GRANT, then SELECT ON orders.
var holdsStatementWords = wordSet("create alter grant revoke comment copy unload")

// skipStatement takes what is left of a statement that starts with the given word.
func (p *parser) skipStatement(word string) {
	for p.more() {
		if p.seesNewStatement() && (!holdsStatementWords[word] || surelyStarts[p.next().word]) {
			return
		}
		p.skip()
	}
}
