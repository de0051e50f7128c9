package unwrap

// A client that exports its result as SQL writes the plan as the literals of INSERT statements.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// A value is one line of a literal.
type value struct {
	plan.Line
	column int // which of its row's literals it belongs to
}

// inserts replaces each run of statements that holds a plan with the literals in the plan's column.
func inserts(p *Paste) bool {
	if !p.some(func(text string) bool { _, found := cutInsert(text); return found }) {
		return false
	}
	var kept []plan.Line
	changed := false
	for lines := p.Lines; len(lines) > 0; {
		values, used := readInserts(lines)
		first := slices.IndexFunc(values, func(v value) bool { return planLike(v.Text) })
		if first < 0 {
			used = max(used, 1)
			kept, lines = append(kept, lines[:used]...), lines[used:]
			continue
		}
		for _, v := range values {
			if v.column == values[first].column {
				kept = append(kept, v.Line)
			}
		}
		kept = append(kept, plan.Line{Number: lines[used-1].Number, Text: scan.Break})
		lines, changed = lines[used:], true
	}
	p.Lines = kept
	return changed
}

// cutInsert returns what follows VALUES.
func cutInsert(text string) (rows string, found bool) {
	text = scan.Unindent(text)
	if !scan.HasAnyPrefix(text, "INSERT INTO ", "insert into ") {
		return "", false
	}
	_, rows, found = strings.Cut(text, " VALUES")
	if !found {
		_, rows, found = strings.Cut(text, " values")
	}
	return rows, found
}

// readInserts reads the statements that lines start with. A literal may run over lines, and doubles its quotes.
func readInserts(lines []plan.Line) (values []value, used int) {
	column, quoted := 0, false
	for ; used < len(lines) && lines[used].Text != scan.Break; used++ {
		text := lines[used].Text
		if !quoted {
			rows, starts := cutInsert(text)
			if starts {
				text = rows
			} else if used == 0 || !strings.HasPrefix(scan.Unindent(text), "(") {
				break
			}
		}
		for more := true; more; {
			if !quoted {
				var between string
				between, text, quoted = strings.Cut(text, "'")
				if !quoted {
					break
				}
				column++
				if strings.Contains(between, "(") {
					column = 0
				}
			}
			var inside string
			inside, text, more = cutSQLLiteral(text)
			values, quoted = append(values, value{plan.Line{Number: lines[used].Number, Text: inside}, column}), !more
		}
	}
	return values, used
}

func cutSQLLiteral(text string) (inside, rest string, closed bool) {
	end := 0
	for end < len(text) && !closed {
		if strings.HasPrefix(text[end:], "''") {
			end++
		} else {
			closed = text[end] == '\''
		}
		end++
	}
	inside, rest = text[:end], text[end:]
	if closed {
		inside = inside[:end-1]
	}
	return strings.ReplaceAll(inside, "''", "'"), rest, closed
}
