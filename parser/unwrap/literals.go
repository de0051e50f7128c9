package unwrap

// A program that fetched a plan prints it as string literals inside the brackets of JSON, Python or R.

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

type literal struct {
	key  string // of the enclosing object, if any
	text string // still escaped
	line int
}

// literals replaces a printed value with the strings in it that stand under the same key as the plan.
func literals(p *Paste) bool {
	if !p.most(quotedInCode) {
		return false
	}
	start := slices.IndexFunc(p.Lines,
		func(line plan.Line) bool { return planLike(line.Text) && quotedInCode(line.Text) })
	for start > 0 && codeLike(p.Lines[start-1].Text) {
		start--
	}
	if quotedPlanAt(p.text(start-1)) >= 0 {
		return false // the value starts after other text, which step leadIns removes
	}
	found, used := readLiterals(p.Lines[start:])
	if strings.HasSuffix(p.text(start-1), ",") && strings.HasSuffix(p.text(start+used-1), ",") ||
		strings.HasSuffix(p.text(start+used), ",") {
		return false // these are the quoted ones among rows of CSV
	}
	first := slices.IndexFunc(found, func(l literal) bool { return planLike(l.text) })
	if first < 0 || isPlanKey(found[first].key) {
		return false
	}
	lines := slices.Clone(p.Lines[:start])
	for _, l := range found {
		if l.key == found[first].key && !isHeader(l.text) {
			lines = appendLines(lines, l.line, strings.TrimSuffix(unescape(l.text), "\n"))
		}
	}
	p.Lines = slices.Concat(lines, []plan.Line{{Number: p.Lines[start+used-1].Number, Text: scan.Break}},
		p.Lines[start+used:])
	return true
}

// isPlanKey tells the strings of a plan in JSON from a plan in a string of JSON.
func isPlanKey(key string) bool {
	return slices.Contains([]string{"details", "identifier", "name", "Filter", "Extra Text", "Subplan Name"}, key)
}

// fromValue removes what stands before a value's bracket or quote: "Row(", "<Record plan=", "b", or R's "[1]".
func fromValue(text string) string {
	text = scan.Unindent(text)
	if scan.HasAnyPrefix(text, "b'", `b"`, "u'") {
		return text[1:]
	}
	name, rest := cutToken(strings.TrimPrefix(strings.TrimPrefix(text, "<"), "["))
	isIndex := scan.Digit(name) && strings.HasPrefix(rest, `] "`)
	if isIndex || name == "Record" || strings.HasPrefix(rest, "(") {
		if quote := strings.IndexAny(rest, `'"`); quote > 0 && !planLike(rest[:quote]) {
			return "(" + rest[quote:]
		}
	}
	return text
}

func codeLike(text string) bool {
	text = fromValue(text)
	return text != "" && strings.IndexByte(`[]{}()'"`, text[0]) >= 0 && !isRowCount(text)
}

func quotedInCode(text string) bool {
	text = fromValue(text)
	rest := strings.TrimLeft(text, "[{( ")
	if len(rest) < len(text) {
		rest = strings.TrimLeft(fromValue(rest), "( ")
	}
	if strings.HasPrefix(rest, "'") {
		return true
	}
	if scan.ContainsAny(text, `"Node Type"`, `"outputs"`, `"children"`) || !strings.HasPrefix(rest, `"`) {
		return false
	}
	// A CSV cell starts with a quote too, but is no key and has no bracket before it or comma after it.
	return len(rest) < len(text) || strings.HasPrefix(scan.Unindent(scan.After(rest[1:], `"`)), ":") ||
		strings.HasSuffix(text, `",`) || strings.Contains(text, `\n  `)
}

// readLiterals collects the strings up to the first line that is no code.
func readLiterals(lines []plan.Line) (found []literal, used int) {
	key := ""
	for ; used < len(lines) && codeLike(lines[used].Text); used++ {
		text := fromValue(lines[used].Text)
		for {
			open := strings.IndexAny(text, `"'`)
			if open < 0 {
				break
			}
			l := literal{key: key, line: lines[used].Number}
			quote := text[open]
			var closed bool
			l.text, text, closed = cutLiteral(text[open+1:], quote)
			// A page may wrap a string once.
			if !closed && used+1 < len(lines) {
				used++
				var more string
				more, text, _ = cutLiteral(lines[used].Text, quote)
				l.text += " " + more
			}
			// Python's pprint breaks a long string after a space or a line break, and puts no comma between the parts.
			parts := []string{l.text}
			for text == "" && used+1 < len(lines) && continuesLiteral(parts[len(parts)-1], lines[used+1].Text) {
				used++
				var more string
				next := scan.Unindent(lines[used].Text)
				more, text, _ = cutLiteral(next[1:], next[0])
				parts = append(parts, more)
			}
			l.text = strings.Join(parts, "")
			if strings.HasPrefix(scan.Unindent(text), ":") {
				key = l.text
			} else {
				found = append(found, l)
			}
		}
	}
	return found, used
}

func continuesLiteral(part, next string) bool {
	return (strings.HasSuffix(part, " ") || strings.HasSuffix(part, `\n`)) &&
		scan.HasAnyPrefix(scan.Unindent(next), "'", `"`)
}

// cutLiteral reads up to the closing quote. CSV doubles a quote that does not close.
func cutLiteral(text string, quote byte) (inside, rest string, closed bool) {
	var read strings.Builder
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\' && i+1 < len(text):
			read.WriteByte(text[i])
			i++
		case text[i] == quote && i+1 < len(text) && text[i+1] == quote:
			i++
		case text[i] == quote:
			return read.String(), text[i+1:], true
		}
		read.WriteByte(text[i])
	}
	return read.String(), "", false
}

// unescape decodes the backslash escapes of JSON, Python and TSV.
func unescape(text string) string {
	var plain strings.Builder
	for {
		i := strings.IndexByte(text, '\\')
		if i < 0 || i == len(text)-1 {
			// Python's bytes spell out UTF-8. Its strings use \x only for what does not print.
			return strings.ToValidUTF8(plain.String()+text, " ")
		}
		plain.WriteString(text[:i])
		var r rune
		isByte := text[i+1] == 'x'
		r, text = escapedRune(text[i:])
		if utf16.IsSurrogate(r) && strings.HasPrefix(text, `\u`) {
			var low rune
			low, text = escapedRune(text)
			r = utf16.DecodeRune(r, low)
		}
		if isByte {
			plain.WriteByte(byte(r))
		} else {
			plain.WriteRune(r)
		}
	}
}

func escapedRune(text string) (r rune, rest string) {
	if text[1] == 'u' && len(text) >= 6 { // strconv refuses the halves of a surrogate pair
		if code, err := strconv.ParseUint(text[2:6], 16, 16); err == nil {
			return rune(code), text[6:]
		}
	}
	if strings.IndexByte(`"'/`, text[1]) >= 0 {
		return rune(text[1]), text[2:]
	}
	r, _, rest, err := strconv.UnquoteChar(text, 0)
	if err != nil {
		return '\\', text[1:]
	}
	return r, rest
}
