package sql

// The lexer never fails: every byte is a space or belongs to one token. It works by hand, because regular
// expressions are slow in WebAssembly and add to the download.

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

type lexer struct {
	dialect
	text   string
	offset int
	client client
}

// Tokens yields every token of an engine's SQL, with its comments and a client's framing. They have no roles.
func Tokens(text string, engine plan.Engine) iter.Seq[Token] {
	return lexer{dialect: dialectOf(engine), text: text}.all
}

// PlanTokens is Tokens for text that a plan prints.
func PlanTokens(text string) iter.Seq[Token] {
	return lexer{dialect: dialect{printed: true}, text: text}.all
}

func (l lexer) all(yield func(Token) bool) {
	for t := l.next(); t.Kind != noToken && yield(t); t = l.next() {
	}
}

func (l *lexer) next() Token {
	startsLine := l.skipSpaces()
	rest := l.text[l.offset:]
	if rest == "" {
		return Token{Span: Span{From: l.offset, To: l.offset}}
	}
	kind, length := Framing, 0
	if !l.printed {
		length = l.client.framing(rest, startsLine)
	}
	if length == 0 {
		kind, length = l.measure(rest)
	}
	t := Token{Span: Span{From: l.offset, To: l.offset + length}, Kind: kind, word: l.wordOf(kind, rest[:length])}
	l.offset += length
	l.client.note(t)
	return t
}

// skipSpaces also skips the invisible characters that web pages and editors leave in copied text.
func (l *lexer) skipSpaces() (startsLine bool) {
	startsLine = l.offset == 0
	for l.offset < len(l.text) {
		r, size := utf8.DecodeRuneInString(l.text[l.offset:])
		if !isSpace(r) {
			break
		}
		startsLine = startsLine || r == '\n'
		l.offset += size
	}
	return startsLine
}

func isSpace(r rune) bool {
	return r <= ' ' || r >= utf8.RuneSelf && (unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B')
}

func (l *lexer) wordOf(kind TokenKind, text string) string {
	switch {
	case kind == Sign:
		return text
	case kind == Framing && sendsStatement(text):
		return ";"
	case kind != Word:
		return ""
	case l.printed && !InCapitals(text) && text != "null" && text != "true" && text != "false":
		return ""
	}
	return strings.ToLower(text)
}

// InCapitals tells a plan's keywords from its names, which every engine prints in lower case or in quotes.
func InCapitals(word string) bool {
	for _, c := range []byte(word) {
		if (c < 'A' || c > 'Z') && c != '_' {
			return false
		}
	}
	return len(word) > 1
}

func (l *lexer) measure(text string) (kind TokenKind, length int) {
	switch first := text[0]; {
	case first == '\'':
		return quoted(String, text, 0, l.backslashes)
	case first == '"', first == '`' && !l.printed: // Athena's DDL has backticks
		return quoted(QuotedName, text, 0, false)
	case scan.Digit(text), first == '.' && scan.Digit(text[1:]):
		return Number, numberLength(text)
	case first == '$' && scan.Digit(text[1:]):
		return Placeholder, wordLength(text)
	}
	if !l.printed {
		kind, length = l.measureTyped(text)
	}
	switch word := wordLength(text); {
	case length > 0:
		return kind, length
	case word > 0:
		return Word, word
	case strings.HasPrefix(text, "::"), strings.HasPrefix(text, ":="):
		return Sign, 2
	}
	return Sign, l.signLength(text)
}

// measureTyped measures the tokens that people type and plans never print. For any other, the length is 0.
func (l *lexer) measureTyped(text string) (kind TokenKind, length int) {
	switch text[0] {
	case '-':
		if strings.HasPrefix(text, "--") {
			return Comment, lineLength(text)
		}
	case '/':
		if strings.HasPrefix(text, "/*") {
			return Comment, l.blockCommentLength(text)
		}
	case '$':
		if tag := dollarTag(text); tag != "" && l.dollarQuotes {
			return enclosed(String, text, tag, tag)
		}
		if strings.HasPrefix(text, "${") {
			return enclosed(Placeholder, text, "${", "}")
		}
	case '{':
		if strings.HasPrefix(text, "{{") {
			return enclosed(Placeholder, text, "{{", "}}")
		}
	case '%':
		return Placeholder, namedFormatLength(text)
	case '#':
		if name := wordLength(text[1:]); name > 0 && l.hashNames {
			return Word, 1 + name
		}
	case 'e', 'E', 'n', 'N', 'b', 'B', 'x', 'X':
		if strings.HasPrefix(text[1:], "'") {
			return quoted(String, text, 1, l.backslashes || text[0]|0x20 == 'e')
		}
	case 'u', 'U':
		if strings.HasPrefix(text[1:], "&'") {
			return quoted(String, text, 2, false)
		}
	}
	return noToken, 0
}

// quoted measures a token whose quote is at the given offset. A doubled quote is part of it.
func quoted(kind TokenKind, text string, start int, backslashes bool) (TokenKind, int) {
	quote := text[start]
	for i := start + 1; i < len(text); i++ {
		switch {
		case text[i] == '\\' && backslashes, text[i] == quote && i+1 < len(text) && text[i+1] == quote:
			i++
		case text[i] == quote:
			return kind, i + 1
		}
	}
	return Cut, len(text)
}

func enclosed(kind TokenKind, text, opener, closer string) (TokenKind, int) {
	inside := strings.Index(text[len(opener):], closer)
	if inside < 0 {
		return Cut, len(text)
	}
	return kind, len(opener) + inside + len(closer)
}

// dollarTag returns the $$ or $body$ that text starts with, or "".
func dollarTag(text string) string {
	end := strings.IndexFunc(text[1:], func(r rune) bool { return r == '$' || !scan.InName(r) }) + 1
	if end == 0 || text[end] != '$' {
		return ""
	}
	return text[:end+1]
}

// namedFormatLength measures Python's %(name)s.
func namedFormatLength(text string) int {
	inside, found := strings.CutPrefix(text, "%(")
	if name := wordLength(inside); found && strings.HasPrefix(inside[name:], ")s") {
		return len("%(") + name + len(")s")
	}
	return 0
}

func (l *lexer) blockCommentLength(text string) int {
	open := 0
	for i := 0; i+1 < len(text); i++ {
		switch pair := text[i : i+2]; {
		case pair == "/*" && (open == 0 || l.nestedComments):
			open++
			i++
		case pair == "*/" && open == 1:
			return i + len(pair)
		case pair == "*/":
			open--
			i++
		}
	}
	return len(text)
}

func lineLength(text string) int {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}

func wordLength(text string) int {
	for i, r := range text {
		if !scan.InName(r) || isSpace(r) {
			return i
		}
	}
	return len(text)
}

// numberLength differs from scan.Number in that a comma ends the number: "(1,234)" is a list.
func numberLength(text string) int {
	if scan.HasAnyPrefix(text, "0x", "0X") {
		return wordLength(text)
	}
	_, rest := scan.Digits(text)
	for strings.HasPrefix(rest, "_") && scan.Digit(rest[1:]) {
		_, rest = scan.Digits(rest[1:])
	}
	if strings.HasPrefix(rest, ".") {
		_, rest = scan.Digits(rest[1:])
	}
	if scan.HasAnyPrefix(rest, "e", "E") {
		unsigned := strings.TrimPrefix(strings.TrimPrefix(rest[1:], "+"), "-")
		if exponent, after := scan.Digits(unsigned); exponent != "" {
			rest = after
		}
	}
	return len(text) - len(rest)
}

const operatorCharacters = "+-*/<>=~!@#%^&|"

// signLength measures an operator as PostgreSQL does, where users can define their own, or else one byte.
func (l *lexer) signLength(text string) int {
	const longest = 63
	if text[0] == '?' { // a parameter, but the start of ?| and ?& for JSON
		if scan.HasAnyPrefix(text, "?|", "?&") && !strings.HasPrefix(text, "?||") {
			return 2
		}
		return 1
	}
	end := 0
	for end < min(len(text), longest) && strings.IndexByte(operatorCharacters, text[end]) >= 0 {
		if end > 0 && !l.printed && scan.HasAnyPrefix(text[end:], "--", "/*", "%s", "%(") {
			break
		}
		end++
	}
	// In a<-1 the minus is the number's. Only an operator with an unusual character can end in one.
	if sign := text[:end]; !l.printed && (l.lambdas || !strings.ContainsAny(sign, "~!@#%^&|")) {
		end = len(strings.TrimRight(sign, "+-"))
	}
	return max(end, 1)
}
