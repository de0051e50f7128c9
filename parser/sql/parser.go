package sql

// The steps that all of the grammar is written in. Brackets are paired before parsing, and the inside of one is read
// as if the text ended with it. So nothing needs to be tried twice, and a mistake never spreads past its bracket.

import (
	"runtime"
	"slices"
	"strings"
)

const (
	// MaxLevels is how deeply brackets may be nested.
	MaxLevels = 1000
	// A level of brackets is a few calls and a few nodes, as in FROM (SELECT. These bound what nests without brackets.
	mostCalls  = 3 * MaxLevels
	mostHeight = 5 * MaxLevels
)

type parser struct {
	dialect
	text   string
	tokens []Token
	at     int // the next token
	end    int // of the bracket that is being read

	calls   int // how deeply the grammar has recursed
	tooDeep bool
	spare   []Node
}

func newParser(text string, d dialect, tokens []Token) *parser {
	p := &parser{dialect: d, text: text, tokens: tokens, end: len(tokens)}
	p.pairBrackets()
	return p
}

func (p *parser) pairBrackets() {
	var open []int
	closeLast := func(at int) {
		last := open[len(open)-1]
		open = open[:len(open)-1]
		p.tokens[last].closedAt = int32(at)
		p.tokens[last].opensQuery = p.tokens[last].word == "(" && p.holdsQuery(last+1, at)
	}
	for i, t := range p.tokens {
		switch {
		case t.word == "(" || t.word == "[":
			open = append(open, i)
			p.tooDeep = p.tooDeep || len(open) > MaxLevels
		case (t.word == ")" || t.word == "]") && len(open) > 0:
			closeLast(i)
		}
	}
	for len(open) > 0 {
		closeLast(len(p.tokens))
	}
}

var (
	queryStarts    = wordSet("select with values table")
	queryFollowers = wordSet("union intersect except minus order limit offset fetch for")
)

// holdsQuery tells "(SELECT 1) UNION ..." from "(SELECT 1) + 1" and "(SELECT 1) a JOIN ...".
func (p *parser) holdsQuery(from, to int) bool {
	if from >= to || p.printed {
		return false
	}
	first := p.tokens[from]
	if first.opensQuery {
		after := int(first.closedAt) + 1
		return after >= to || queryFollowers[p.tokens[after].word]
	}
	if first.word == "table" || first.word == "values" { // TABLE(...) is a function, and "values" may be a column
		return to-from > 1 && p.tokens[from+1].word != "," && (first.word == "values" || p.tokens[from+1].isName())
	}
	return queryStarts[first.word]
}

var pastTheEnd Token

// peek returns the token so many after the next.
func (p *parser) peek(ahead int) *Token {
	if p.at+ahead >= p.end {
		return &pastTheEnd
	}
	return &p.tokens[p.at+ahead]
}

func (p *parser) next() *Token { return p.peek(0) }

func (p *parser) more() bool { return p.at < p.end }

// pastBracket counts the tokens up to and including the end of the bracket that opens so many ahead.
func (p *parser) pastBracket(ahead int) int { return int(p.peek(ahead).closedAt) + 1 - p.at }

// start is where a node that begins with the next token starts.
func (p *parser) start() int {
	if !p.more() {
		return p.done()
	}
	return p.next().From
}

// done is where the last token that was taken ends.
func (p *parser) done() int {
	if p.at == 0 {
		return 0
	}
	return p.tokens[p.at-1].To
}

func (p *parser) take(role Role) Token {
	if !p.more() {
		return pastTheEnd
	}
	t := &p.tokens[p.at]
	if t.isName() {
		t.Role = role
	}
	p.at++
	return *t
}

// sees reports whether the given keywords or signs come next.
func (p *parser) sees(words ...string) bool {
	for i, word := range words {
		if p.peek(i).word != word {
			return false
		}
	}
	return true
}

// accept takes the given keywords or signs if all of them come next.
func (p *parser) accept(words ...string) bool {
	if !p.sees(words...) {
		return false
	}
	for range words {
		p.take(Keyword)
	}
	return true
}

// acceptAny takes one of the given keywords and returns it, or else "".
func (p *parser) acceptAny(words ...string) string {
	if !slices.Contains(words, p.next().word) {
		return ""
	}
	return p.take(Keyword).word
}

// acceptAll takes keywords for as long as they are among the given ones.
func (p *parser) acceptAll(words ...string) {
	for p.acceptAny(words...) != "" {
	}
}

// expect takes the given keywords, or else adds to args an opaque node for their absence.
func (p *parser) expect(args []*Node, words ...string) []*Node {
	if p.accept(words...) {
		return args
	}
	return append(args, p.missing())
}

func (p *parser) missing() *Node { return p.node(Opaque, "", p.done()) }

// node makes a node of all that has been taken since from.
func (p *parser) node(kind Kind, name string, from int, args ...*Node) *Node {
	if len(p.spare) == 0 { // allocating them one by one would take most of the time
		p.spare = make([]Node, min(len(p.tokens)-p.at+1, 256))
	}
	n := &p.spare[0]
	p.spare = p.spare[1:]
	*n = Node{Span: Span{From: min(from, p.done()), To: p.done()}, Kind: kind, Name: name, Args: args}
	for _, arg := range args {
		n.From, n.height = min(n.From, arg.From), max(n.height, arg.height+1)
	}
	p.tooDeep = p.tooDeep || n.height > mostHeight
	return n
}

// descend guards a rule that may call itself. Unless it returns false, the rule must call ascend when it is done.
func (p *parser) descend() bool {
	p.tooDeep = p.tooDeep || p.calls == mostCalls
	if p.tooDeep {
		p.at = p.end
		return false
	}
	p.calls++
	relieveStack(p.calls)
	return true
}

func (p *parser) ascend() { p.calls-- }

// relieveStack lets deep recursion work in a browser, whose own stack holds only some 10,000 calls. Go empties that
// stack whenever it switches goroutines.
func relieveStack(depth int) {
	const every = 200
	if depth%every == 0 {
		runtime.Gosched()
	}
}

// open enters the bracket that comes next, and returns what close needs to leave it.
func (p *parser) open() (outerEnd int) {
	outerEnd, p.end = p.end, int(p.next().closedAt)
	p.at++
	return outerEnd
}

// close leaves a bracket. It adds to args an opaque node for what is still unread there, or for a missing end.
func (p *parser) close(outerEnd int, args []*Node) []*Node {
	if p.more() {
		args = append(args, p.unread(p.start(), nil, func() bool { return false }))
	}
	if p.end == len(p.tokens) {
		args = append(args, p.missing())
	}
	p.end = outerEnd
	p.take(0)
	return args
}

// skip takes the next token, with all that it holds if it is a bracket.
func (p *parser) skip() {
	if closedAt := int(p.next().closedAt); closedAt > 0 {
		p.at = min(closedAt, p.end-1)
	}
	p.take(0)
}

// unread makes one opaque node of the parts and all that follows them until stops says so. The columns, calls and
// subqueries in it are still found.
func (p *parser) unread(from int, parts []*Node, stops func() bool) *Node {
	for p.more() && !stops() {
		before := p.at
		if part := p.expression(); p.at > before {
			parts = append(parts, part)
		} else {
			p.skip()
		}
	}
	return p.node(Opaque, "", from, parts...)
}

// whole reads something that must go on until stops says so. If it does not, all of that is opaque.
func (p *parser) whole(read func(*parser) *Node, stops func(*parser) bool) *Node {
	from := p.start()
	n := read(p)
	if !p.more() || stops(p) {
		return n
	}
	return p.unread(from, []*Node{n}, func() bool { return stops(p) })
}

func (p *parser) atComma() bool { return p.next().word == "," }

// list reads items with commas between them, outside brackets.
func (p *parser) list(read func(*parser) *Node) []*Node {
	items := []*Node{p.whole(read, (*parser).endsItem)}
	for p.accept(",") {
		items = append(items, p.whole(read, (*parser).endsItem))
	}
	return items
}

// bracketed reads the list in the bracket that comes next, which may be empty.
func (p *parser) bracketed(read func(*parser) *Node) (items []*Node) {
	if p.next().closedAt == 0 {
		return []*Node{p.missing()}
	}
	outer := p.open()
	for more := p.more(); more; more = p.accept(",") {
		items = append(items, p.whole(read, (*parser).atComma))
	}
	return p.close(outer, items)
}

// dottedName reads a name that comes next, with the parts before it.
func (p *parser) dottedName(role Role) (path []string, name string) {
	name = p.name(p.take(role), p.text)
	for p.sees(".") && p.peek(1).isName() {
		p.take(0)
		path, name = append(path, name), p.name(p.take(role), p.text)
	}
	return path, name
}

// named reads a node that is only a dotted name.
func (p *parser) named(kind Kind) *Node {
	if !p.next().isName() {
		return p.missing()
	}
	from := p.start()
	path, name := p.dottedName(Name)
	n := p.node(kind, name, from)
	n.Path = path
	return n
}

func (p *parser) identifier() *Node { return p.named(Identifier) }

// extend adds to n what has been read after it.
func (p *parser) extend(n *Node, args ...*Node) *Node {
	longer := p.node(n.Kind, n.Name, n.From, append(n.Args, args...)...)
	longer.Path = n.Path
	return longer
}

// startsLine reports whether a line ends before the next token.
func (p *parser) startsLine() bool { return strings.Contains(p.text[p.done():p.start()], "\n") }
