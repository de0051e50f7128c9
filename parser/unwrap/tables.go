package unwrap

// The steps in this file undo the table that a SQL client prints around a result.

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

func isHeader(text string) bool {
	return strings.EqualFold(text, "QUERY PLAN") || strings.EqualFold(text, "QUERYPLAN") ||
		strings.EqualFold(text, "QUERY_PLAN")
}

// frames ends plans at a result's header and row count, and drops its rules.
func frames(p *Paste) (changed bool) {
	afterRule, rows := false, 0 // rows counts the lines since the last header or footer
	for i, line := range p.Lines {
		body := trim(line.Text)
		rule := isRule(body) || afterRule && body != "" && strings.Trim(body, "-") == ""
		afterRule = rule
		switch {
		case rule:
			p.Lines[i].Text = ""
		case isRowCount(body):
			p.checkRowCount(line.Number, body, rows)
			p.Lines[i].Text, rows = scan.Break, 0
		case scan.HasAnyPrefix(body, "Q", "q", "|", `"`, "│ ", "#") && isHeader(strings.Trim(body, " \t|│\">#")) &&
			strings.Count(body, `"`) != 1:
			p.Lines[i].Text, rows = scan.Break, 0
		default:
			rows++
			continue
		}
		changed = true
	}
	return changed
}

// checkRowCount sets a footer such as "(17 rows)" against the lines above it. A row may have several lines, so
// only too few say anything. A few are often the blank ones, or were tidied away; a quarter is a loss.
func (p *Paste) checkRowCount(line int, footer string, lines int) {
	count, _ := scan.Number(footer[1:])
	switch here := float64(lines); {
	case lines == 0 || here >= count.Value:
	case here < count.Value*3/4-1:
		p.notifyLoss(line, "The client counted "+count.Rows()+
			", and far fewer are here: part of the output is missing.")
	default:
		p.notify(line, "The client counted "+count.Rows()+
			", and only "+plan.Exactly(here).Full()+" are here: lines may be missing.")
	}
}

func isRule(text string) bool {
	if text == "" || text[0] >= 'A' && text[0] <= 'z' {
		return false
	}
	if scan.HasAnyPrefix(strings.TrimLeft(text, "+-─┌├"), "[ RECORD ") {
		return true
	}
	for _, r := range text {
		if !strings.ContainsRune("-+=|: >─═┌┐└┘├┤┬┴┼", r) {
			return false
		}
	}
	return scan.ContainsAny(text, "---", "───", "===", "═══")
}

func isRowCount(text string) bool {
	digits, rest := scan.Digits(strings.TrimPrefix(text, "("))
	return digits != "" && text[0] == '(' && (rest == " rows)" || rest == " row)")
}

// borders removes the bars on both sides of each row.
func borders(p *Paste) bool {
	for _, bar := range []string{"|", "│", "║"} {
		boxed := func(text string) bool {
			text = trim(text)
			return len(text) >= 2*len(bar) && strings.HasPrefix(text, bar) && strings.HasSuffix(text, bar)
		}
		if p.most(boxed) {
			return p.edit(func(text string) string {
				if !boxed(text) {
					return text
				}
				text = trim(text)
				return text[len(bar) : len(text)-len(bar)]
			})
		}
	}
	return false
}

// lineEnds removes the mark that ends each row, or each line of a cell.
func lineEnds(p *Paste) bool {
	for _, mark := range []string{"|", "+", "↵"} {
		if p.most(func(text string) bool { return strings.HasSuffix(trimRight(text), mark) }) {
			return p.edit(func(text string) string {
				if rest, ok := strings.CutSuffix(trimRight(text), mark); ok {
					return rest
				}
				return text
			})
		}
	}
	return false
}

// cutLines removes the mark that a pager or a data frame puts where it cuts a line. The number before the mark
// goes too, since half a number is a wrong number.
func cutLines(p *Paste) bool {
	for _, mark := range []string{">", "...", "…", "~"} {
		isCut := func(text string) bool { return strings.HasSuffix(trimRight(text), mark) && !isEllipsis(text) }
		if !p.most(isCut) {
			continue
		}
		// A pager also marks the lines of which it cut only padding.
		first := slices.IndexFunc(p.Lines, func(line plan.Line) bool {
			return isCut(line.Text) && !strings.HasSuffix(trimRight(line.Text), "  "+mark)
		})
		if first >= 0 {
			p.notifyLoss(p.Lines[first].Number, "The client cut the long lines at “"+mark+
				"”, so the figures at their ends are missing. "+
				"Turn off its pager or its limit on a column's width, and copy the plan again.")
		}
		return p.edit(func(text string) string {
			if !isCut(text) {
				return text
			}
			return strings.TrimRight(strings.TrimSuffix(trimRight(text), mark), "0123456789.,m")
		})
	}
	return false
}

// rightAligned takes to the margin the numbered rows of a data frame, which pandas and R align on the right.
// Their indentation means nothing.
func rightAligned(p *Paste) bool {
	numbered := func(text string) bool {
		digits, rest := scan.Digits(text)
		return digits != "" && strings.HasPrefix(rest, " ") && !scan.HasAnyPrefix(scan.Unindent(rest), "|", "│")
	}
	if len(p.samples) < 2 {
		return false
	}
	width := utf8.RuneCountInString(p.samples[0])
	aligned := func(text string) bool { return numbered(text) && utf8.RuneCountInString(text) == width }
	for _, text := range p.samples {
		if !aligned(text) || strings.TrimRight(text, " |│+") != text {
			return false
		}
	}
	return p.edit(func(text string) string {
		if !aligned(text) {
			return text
		}
		_, rest := scan.Digits(text)
		return scan.Unindent(rest)
	})
}
