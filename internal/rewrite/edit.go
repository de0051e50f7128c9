package rewrite

// Edits to the text, and how the plan's operators keep their places through them.

import (
	"sort"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

// newLine starts a line of new SQL, which is indented like the line that it is put into. The user's own line ends are
// never indented, since they may be within a string.
const newLine = "\x00"

type edit struct {
	sql.Span
	text  string
	moves sql.Span // that text is a copy of, whose places go with it
}

// edited makes the edits, unless two of them overlap.
func edited(text string, places []place, edits []edit) (result string, moved []place, ok bool) {
	sort.SliceStable(edits, func(i, j int) bool {
		return edits[i].From < edits[j].From || edits[i].From == edits[j].From && edits[i].To < edits[j].To
	})
	var out strings.Builder
	written := make([]sql.Span, len(edits))
	done := 0
	for i, e := range edits {
		if e.From < done {
			return "", nil, false
		}
		out.WriteString(text[done:e.From])
		written[i].From = out.Len()
		out.WriteString(strings.ReplaceAll(e.text, newLine, "\n"+indentAt(text, e.From)))
		written[i].To, done = out.Len(), e.To
	}
	// A place within replaced text becomes all of what replaces it.
	shift := func(offset int, isEnd bool) int {
		next := sort.Search(len(edits), func(i int) bool { return edits[i].To > offset || isEnd && edits[i].From == offset })
		switch {
		case next < len(edits) && edits[next].From < offset && isEnd:
			return written[next].To
		case next < len(edits) && edits[next].From < offset:
			return written[next].From
		case next == 0:
			return offset
		}
		return written[next-1].To + offset - edits[next-1].To
	}
	for _, p := range places {
		old := p.Span
		p.Span = sql.Span{From: shift(p.From, false), To: shift(p.To, true)}
		for i, e := range edits {
			if e.moves.To > 0 && e.moves.Holds(old) {
				p.Span = sql.Span{From: written[i].From + old.From - e.moves.From, To: written[i].From + old.To - e.moves.From}
			}
		}
		if p.From < p.To {
			moved = append(moved, p)
		}
	}
	return out.String() + text[done:], moved, true
}

func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// bracketed lays a query out between brackets.
func bracketed(query string) string {
	const deeper = newLine + "    "
	return "(" + deeper + strings.ReplaceAll(query, newLine, deeper) + newLine + ")"
}

// clause writes a list after its keyword on a line of its own, or nothing if the list is empty.
func clause(keyword string, items []string, separator string) string {
	if len(items) == 0 {
		return ""
	}
	return newLine + keyword + " " + strings.Join(items, separator)
}

func where(conditions []string) string { return clause("WHERE", conditions, newLine+"  AND ") }

func selecting(values []string) string {
	const longLine = 70
	if line := strings.Join(values, ", "); len(line) < longLine {
		return "SELECT " + line
	}
	return "SELECT " + strings.Join(values, ","+newLine+"       ")
}

func (c *change) replace(span sql.Span, text string) {
	c.edits = append(c.edits, edit{Span: span, text: text})
}

// setOperator puts another operator between two neighbouring branches of a set operation.
func (c *change) setOperator(left, right *sql.Node, operator string) {
	c.replace(sql.Span{From: c.withBrackets(left).To, To: c.withBrackets(right).From}, newLine+operator+newLine)
}

func (c *change) insert(offset int, text string) { c.replace(sql.Span{From: offset, To: offset}, text) }

// remove takes out a clause with the space before it.
func (c *change) remove(span sql.Span) {
	span.From = c.statement.Tokens[c.tokenAt(span.From)-1].To
	c.replace(span, "")
}

// removeItems takes some items out of a list, with their commas or ANDs. One must stay.
func (c *change) removeItems(items []*sql.Node, gone func(*sql.Node) bool) {
	leading := true
	for i, item := range items {
		span := c.withBrackets(item)
		switch {
		case !gone(item):
			leading = false
		case leading:
			c.replace(sql.Span{From: span.From, To: c.withBrackets(items[i+1]).From}, "")
		default:
			c.replace(sql.Span{From: c.withBrackets(items[i-1]).To, To: span.To}, "")
		}
	}
}

// tokenAt gives the index of the first token that starts at or after offset.
func (q *query) tokenAt(offset int) int {
	tokens := q.statement.Tokens
	return sort.Search(len(tokens), func(i int) bool { return tokens[i].From >= offset })
}

// withBrackets widens a node's span by the brackets that hold nothing else.
func (q *query) withBrackets(n *sql.Node) sql.Span {
	tokens, span := q.statement.Tokens, n.Span
	before, after := q.tokenAt(n.From)-1, q.tokenAt(n.To)
	for before >= 0 && after < len(tokens) && tokens[before].In(q.text) == "(" && tokens[after].In(q.text) == ")" {
		span = sql.Span{From: tokens[before].From, To: tokens[after].To}
		before, after = before-1, after+1
	}
	return span
}
