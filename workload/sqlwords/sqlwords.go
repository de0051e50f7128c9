// Package sqlwords cuts SQL into words. That is enough to tell two statements apart regardless of their literals, and
// to find the table that one creates or writes. It knows no grammar.
package sqlwords

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// Literal stands for every string, number and parameter.
const Literal = "?"

// Words is a statement. Unquoted words are in lower case, a quoted name keeps its quotes, and each mark of punctuation
// is a word.
type Words []string

// Statements cuts text at its semicolons, and drops comments and psql's own commands.
func Statements(text string) (statements []Words) {
	var words Words
	for text != "" {
		var word string
		word, text = next(text)
		if word != "" && word != ";" {
			words = append(words, word)
		}
		if (word == ";" || text == "") && words != nil {
			statements, words = append(statements, words), nil
		}
	}
	return statements
}

// next returns the word that text starts with, which is empty for a space or a comment.
func next(text string) (word, rest string) {
	after := func(skip int, end string) string {
		_, rest, _ := strings.Cut(text[skip:], end)
		return rest
	}
	switch {
	case text[0] <= ' ':
		return "", text[1:]
	case scan.HasAnyPrefix(text, "--", `\`):
		return "", after(1, "\n")
	case strings.HasPrefix(text, "/*"):
		return "", after(2, "*/")
	case text[0] == '\'':
		_, rest = scan.CutQuoted(text)
		return Literal, rest
	case text[0] == '"':
		_, rest = scan.CutQuoted(text)
		return text[:len(text)-len(rest)], rest
	case text[0] == '$' && !scan.Digit(text[1:]): // a function's body
		if end := strings.IndexAny(text[1:], "$ \n"); end >= 0 && text[1+end] == '$' {
			return Literal, after(end+2, text[:end+2])
		}
	case scan.Digit(text) || text[0] == '$':
		return Literal, strings.TrimLeftFunc(text[1:], func(r rune) bool { return scan.InName(r) || r == '.' })
	}
	length := scan.NameLength(text)
	if length == 0 {
		return text[:1], text[1:]
	}
	return strings.ToLower(text[:length]), text[length:]
}

// Starts reports whether w starts with the given words.
func (w Words) Starts(words ...string) bool {
	return len(w) >= len(words) && slices.Equal([]string(w[:len(words)]), words)
}

// Index returns where a word first stands, or -1.
func (w Words) Index(word string) int { return slices.Index(w, word) }

// Name returns a word without its quotes.
func (w Words) Name(at int) string {
	if !strings.HasPrefix(w[at], `"`) {
		return w[at]
	}
	return strings.ReplaceAll(strings.TrimSuffix(w[at][1:], `"`), `""`, `"`)
}

// Table reads the table's name that w starts with, past IF NOT EXISTS and ONLY. A partition counts as its parent.
func (w Words) Table() (table plan.Table, rest Words) {
	for len(w) > 0 && slices.Contains([]string{"if", "not", "exists", "only", "table"}, w[0]) {
		w = w[1:]
	}
	var parts []string
	for len(w) > 0 {
		parts, w = append(parts, w.Name(0)), w[1:]
		if !w.Starts(".") {
			break
		}
		w = w[1:]
	}
	table = plan.TableOf(parts...)
	table.Name, _, _ = plan.PartitionParent(table.Name)
	return table, w
}

// NextList returns the first name of each item between the next pair of brackets.
func (w Words) NextList() (names []string) {
	open := w.Index("(")
	for i := open + 1; open >= 0 && i < len(w) && w[i] != ")"; i++ {
		if w[i-1] == "(" || w[i-1] == "," {
			names = append(names, w.Name(i))
		}
	}
	return names
}

// Explained returns the statement without the EXPLAIN and the options before it.
func (w Words) Explained() Words {
	if !w.Starts("explain") {
		return w
	}
	w = w[1:]
	if w.Starts("(") && !w.Starts("(", "select") {
		w = w[w.Index(")")+1:]
	}
	for w.Starts("analyze") || w.Starts("analyse") || w.Starts("verbose") {
		w = w[1:]
	}
	return w
}

// Writes lists the tables whose rows the statement changes, or which it makes.
func (w Words) Writes() (tables []plan.Table) {
	for i := range w {
		rest := w[i:]
		switch {
		case rest.Starts("insert", "into"), rest.Starts("merge", "into"), rest.Starts("delete", "from"):
			rest = rest[2:]
		case rest.Starts("update") && (i == 0 || w[i-1] == "(" || w[i-1] == ")"),
			i == 0 && (rest.Starts("truncate") || rest.Starts("copy") && w.Index("to") < 0),
			rest.Starts("table") && i <= 2 && w.Starts("create") && w.Index("select") > 0:
			rest = rest[1:]
		default:
			continue
		}
		if table, _ := rest.Table(); table.Name != "" && table.Name != "(" {
			tables = append(tables, table)
		}
	}
	return tables
}

// Shape is the same for statements that differ only in their literals, or in how many a list has.
func (w Words) Shape() string {
	var shape Words
	endsWith := func(words ...string) bool { return shape[max(len(shape)-len(words), 0):].Starts(words...) }
	for _, word := range w {
		shape = append(shape, word)
		switch {
		case endsWith(Literal, ",", Literal):
			shape = shape[:len(shape)-2]
		case endsWith("(", Literal, ")", ",", "(", Literal, ")"):
			shape = shape[:len(shape)-4]
		case endsWith("-", Literal) && len(shape) > 2 && strings.ContainsAny(shape[len(shape)-3], "=<>(,"):
			shape = append(shape[:len(shape)-2], Literal)
		}
	}
	return strings.Join(shape, " ")
}
