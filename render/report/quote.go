package report

// A finding's SQL is quoted as a compiler quotes a fault:
//
//	97 | from stg_orders o
//	98 | join stg_sessions s on s.customer_id = o.customer_id
//	   | ^^^^^^^^^^^^^^^^^^^    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	mostQuoted = 5  // lines
	quoteWidth = 84 // columns, which leaves a terminal room for the line's number
)

// quote says where the operators are in the SQL, and shows the first few of their lines.
func (w *Prose) quote(p *plan.Plan, operators []*plan.Operator) {
	place := wording.Place(operators)
	if place == "" {
		return
	}
	w.sentence(p, "  ", place)
	rows := quotation(p.SQL, quotable(operators))
	if w.Markdown {
		w.fenced("text", strings.Join(rows, "\n"))
	} else {
		w.text.WriteString("    " + strings.Join(rows, "\n    ") + "\n")
	}
}

// quotable keeps what the sentence above the quote vouches for: the sure places, or else the first that is in doubt.
func quotable(operators []*plan.Operator) []*plan.Operator {
	placed := slices.DeleteFunc(slices.Clone(operators), func(op *plan.Operator) bool { return op.SQLLines == nil })
	if placed[0].Unsure {
		return placed[:1]
	}
	return slices.DeleteFunc(placed, func(op *plan.Operator) bool { return op.Unsure })
}

func quotation(sql string, operators []*plan.Operator) (rows []string) {
	starts, spans := plan.NewLineStarts(sql), plan.SpansOf(operators)
	numbers, more := linesToQuote(sql, starts, operators)
	lines := make([]plan.Excerpt, len(numbers))
	indent := len(sql) // that they all have
	for i, number := range numbers {
		lines[i] = lineAt(sql, starts[number-1])
		text := lines[i].In(sql)
		indent = min(indent, len(text)-len(strings.TrimLeft(text, " \t")))
	}
	gutter := strings.Repeat(" ", len(strconv.Itoa(slices.Max(append(numbers, 0)))))
	for i, line := range lines {
		line.From += indent
		text, underline := markLine(sql, line, spans)
		number := strconv.Itoa(numbers[i])
		rows = append(rows, gutter[len(number):]+number+" | "+text, strings.TrimRight(gutter+" | "+underline, " "))
	}
	if more {
		rows = append(rows, gutter+" | …")
	}
	return rows
}

// linesToQuote takes the first operator's lines before the next one's, and reports whether it had to leave any out.
func linesToQuote(sql string, starts plan.LineStarts, operators []*plan.Operator) (numbers []int, more bool) {
	for _, op := range operators {
		for _, span := range op.Spans {
			lines := starts.Of(span)
			for number := lines[0]; number <= lines[1] && !more; number++ {
				if slices.Contains(numbers, number) || lineAt(sql, starts[number-1]).In(sql) == "" {
					continue
				}
				more = len(numbers) == mostQuoted
				if !more {
					numbers = append(numbers, number)
				}
			}
		}
	}
	slices.Sort(numbers)
	return numbers, more
}

// lineAt is the line that starts at an offset, without the space at its end.
func lineAt(sql string, start int) plan.Excerpt {
	line, _, _ := strings.Cut(sql[start:], "\n")
	return plan.Excerpt{From: start, To: start + len(strings.TrimRight(line, " \t\r"))}
}

// markLine gives a line and what goes under it. Of a long line, it gives the part around the first mark.
func markLine(sql string, line plan.Excerpt, spans []plan.Excerpt) (text, underline string) {
	const lead = 20 // bytes before the first mark
	for len(spans) > 0 && spans[0].To <= line.From {
		spans = spans[1:]
	}
	column := 0
	if len(spans) > 0 && line.To-line.From > quoteWidth && spans[0].From-line.From > lead {
		line.From = min(spans[0].From, line.To) - lead
		for line.From < line.To && !utf8.RuneStart(sql[line.From]) {
			line.From++
		}
		text, underline, column = "…", " ", 1
	}
	code := line.To - len(strings.TrimLeft(line.In(sql), " \t")) // an indent is not underlined
	for i, r := range line.In(sql) {
		if column >= quoteWidth {
			return text + "…", underline
		}
		at := line.From + i
		for len(spans) > 0 && spans[0].To <= at {
			spans = spans[1:]
		}
		mark := " "
		if len(spans) > 0 && spans[0].From <= at && at >= code {
			mark = "^"
		}
		shown, columns := onScreen(r)
		text, underline, column = text+shown, underline+strings.Repeat(mark, columns), column+columns
	}
	return text, underline
}

// onScreen gives what is printed for a character, and how many columns that takes.
func onScreen(r rune) (shown string, columns int) {
	const firstWide = 0x2e80 // CJK and emoji
	shown = wording.Printable(string(r))
	switch {
	case r == '\t':
		return "  ", 2
	case r >= firstWide && shown != string(utf8.RuneError):
		return shown, 2
	}
	return shown, 1
}
