package expression

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	quotedName
	literal // a string or a number
	operator
	punctuation
)

type token struct {
	kind  tokenKind
	text  string
	start int
}

const operatorCharacters = "+-*/<>=~!@#%^&|"

// tokenAt reads the token that follows an offset, after any spaces.
func tokenAt(text string, at int) token {
	for at < len(text) && text[at] == ' ' {
		at++
	}
	kind, length := measure(text[at:])
	return token{kind, text[at : at+length], at}
}

func measure(text string) (kind tokenKind, length int) {
	switch {
	case text == "":
		return end, 0
	case text[0] == '\'' || text[0] == '"':
		return measureQuoted(text)
	case scan.Digit(text):
		return literal, numberLength(text)
	}
	switch name := scan.NameLength(text); {
	case name > 0:
		return word, name
	case strings.HasPrefix(text, "::"):
		return punctuation, len("::")
	case strings.IndexByte(operatorCharacters, text[0]) >= 0:
		return operator, len(text) - len(strings.TrimLeft(text, operatorCharacters))
	}
	return punctuation, 1
}

func measureQuoted(text string) (kind tokenKind, length int) {
	_, rest := scan.CutQuoted(text)
	length = len(text) - len(rest)
	switch {
	case rest == "" && !scan.ClosesQuote(text): // what it holds is unknown
		return punctuation, length
	case text[0] == '"':
		return quotedName, length
	}
	return literal, length
}

// numberLength differs from scan.Number in that a comma ends the number: "(1,234)" is a list.
func numberLength(text string) int {
	_, rest := scan.Digits(text)
	if strings.HasPrefix(rest, ".") {
		_, rest = scan.Digits(rest[1:])
	}
	if scan.HasAnyPrefix(rest, "e", "E") {
		if exponent, after := scan.Digits(strings.TrimLeft(rest[1:], "+-")); exponent != "" {
			rest = after
		}
	}
	return len(text) - len(rest)
}

// isKeyword tells the grammar's words from names, which every engine prints in lower case or in quotes.
func (t token) isKeyword() bool {
	return t.kind == word && len(t.text) > 1 && strings.Trim(t.text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
}

func (t token) isName() bool { return t.kind == word || t.kind == quotedName }

// name gives a word as it is, and a quoted name without its quotes.
func (t token) name() string {
	if t.kind != quotedName {
		return t.text
	}
	return strings.ReplaceAll(t.text[1:len(t.text)-1], `""`, `"`)
}

func (t token) closes() bool { return t.kind == end || t.text == ")" || t.text == "]" }

func (t token) endsItem() bool { return t.closes() || t.text == "," }
