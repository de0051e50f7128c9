package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/planscope/planscope/parser/scan"
)

// place is where an expression stands, which decides the words that it may keep.
type place int

const (
	inPlan   place = iota
	inTarget       // after a node's name: "on orders o"
	inValues       // nothing but names and constants
	inSQL
)

// figures redacts a line of measurements: numbers stay, and so do the words that engines put between them.
func (m *Mapping) figures(text string) string {
	var out strings.Builder
	for text != "" {
		end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
		if end < 0 {
			end = len(text)
		}
		word := text[:end]
		switch host := strings.TrimLeft(text[end:], "0123456789"); {
		case word == "":
			r, size := utf8.DecodeRuneInString(text)
			if end = size; r < utf8.RuneSelf || r == '∞' {
				out.WriteRune(r)
			}
		case word == "seg" && strings.HasPrefix(host, ":") && strings.ContainsAny(host, ")/"): // (seg0:host)
			out.WriteString(text[:len(text)-len(host)])
			end = len(text) - len(host) + strings.IndexAny(host, ")/")
		case figureWords()[strings.ToLower(word)]:
			out.WriteString(word)
		default:
			out.WriteString("x")
		}
		text = text[end:]
	}
	return out.String()
}

func isFigureLine(text string) bool {
	if strings.HasPrefix(text, "'") {
		return strings.Contains(text, "' = {") || strings.Contains(text, "' = LongCount")
	}
	text = strings.TrimLeft(text, "*_X ")
	for _, start := range figureStarts {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return false
}

// expression replaces every name and constant in text.
func (m *Mapping) expression(text string, at place) string {
	var out []byte
	for text != "" {
		var token string
		token, text = m.token(text, out, at)
		out = append(out, token...)
	}
	return string(out)
}

// token redacts what text starts with. out is what has been written before it.
func (m *Mapping) token(text string, out []byte, at place) (token, rest string) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r == '\'':
		literal, rest := scan.CutQuoted(text)
		return "'" + m.replace("v", literal) + "'", rest
	case r == '"':
		name, rest := scan.CutQuoted(text)
		if at == inPlan && (name == "outer" || name == "inner") && strings.HasPrefix(rest, ".") {
			return `"` + name + `"`, rest
		}
		return `"` + m.name(strings.ReplaceAll(name, `""`, `"`)) + `"`, rest
	case at == inSQL && strings.HasPrefix(text, "--"):
		_, rest, _ := strings.Cut(text, "\n")
		return "\n", rest
	case at == inSQL && strings.HasPrefix(text, "/*"):
		_, rest, _ := strings.Cut(text, "*/")
		return " ", rest
	case !scan.InName(r):
		return text[:size], text[size:]
	}
	end := strings.IndexFunc(text, func(r rune) bool { return !scan.InName(r) })
	if end < 0 {
		end = len(text)
	}
	before := string(out[max(len(out)-24, 0):])
	if r >= '0' && r <= '9' {
		return m.number(text, end, before)
	}
	word, rest := text[:end], text[end:]
	if at != inValues && !m.known[word] && isType(word, before, rest) {
		// Its length is part of the type: varchar(25).
		if size := strings.TrimLeft(rest, "(0123456789, "); strings.HasPrefix(rest, "(") && strings.HasPrefix(size, ")") {
			return text[:len(text)-len(size)], size
		}
		return word, rest
	}
	if at != inValues && m.keeps(word, before, rest, at) {
		return word, rest
	}
	return m.name(word), rest
}

// number replaces a constant with another number, unless it only numbers a subplan or a fragment.
func (m *Mapping) number(text string, end int, before string) (token, rest string) {
	if strings.HasSuffix(before, "Plan ") || strings.HasSuffix(before, "subplan ") {
		return text[:len(text)-len(strings.TrimLeft(text, "0123456789"))], text[end:]
	}
	rest = text[end:]
	for len(rest) > 1 && rest[0] == '.' && rest[1] >= '0' && rest[1] <= '9' {
		rest = strings.TrimLeftFunc(rest[1:], scan.InName)
	}
	return m.replace("", text[:len(text)-len(rest)]), rest
}

func isType(word, before, rest string) bool {
	word = strings.ToLower(word)
	if typeTails()[word] {
		fields := strings.FieldsFunc(before, func(r rune) bool { return !unicode.IsLetter(r) })
		if n := len(fields); n > 0 && strings.HasSuffix(before, " ") && (types()[fields[n-1]] || typeTails()[fields[n-1]]) {
			return true
		}
	}
	cast := strings.HasSuffix(strings.ToUpper(before), " AS ") && (strings.HasPrefix(rest, ")") || strings.HasPrefix(rest, "("))
	return types()[word] && (strings.HasSuffix(before, ":") || cast || strings.HasPrefix(rest, " '"))
}

func (m *Mapping) keeps(word, before, rest string, at place) bool {
	switch generated := strings.TrimRight(word, "_0123456789"); {
	case functions()[strings.ToLower(word)] && strings.HasPrefix(rest, "("):
		return true
	case at == inSQL:
		return sqlWords()[strings.ToLower(word)] && !m.tables[strings.ToLower(word)]
	case generated == "$" || generated == "$hashvalue" || generated == "df" && (strings.HasSuffix(before, "#") || before == "- "):
		return true
	case m.known[word]:
		return false
	case at == inTarget:
		return targetWords()[word] || (word == "location" || word == "format") && strings.HasPrefix(rest, ":")
	case argumentNames()[word]:
		return strings.HasPrefix(rest, " = ") && (before == "" || strings.HasSuffix(before, "[") || strings.HasSuffix(before, ", "))
	case word == "tpch" || word == "tpcds":
		return strings.HasPrefix(rest, ":")
	}
	return planWords()[word] || phrases[word] != "" && strings.HasPrefix(rest, phrases[word]) || word == "by" && strings.HasSuffix(before, "partition ")
}
