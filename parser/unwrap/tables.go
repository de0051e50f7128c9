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
		switch afterRule = rule; {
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

// quotedCells removes the quotes around cells. Within them, CSV doubles a quote, logs and R put a backslash
// before it, and pgAdmin 3 leaves it as it is.
func quotedCells(p *Paste) bool {
	if !p.some(opensCell) {
		return false
	}
	doubled := !p.some(func(text string) bool {
		text = trimRight(text)
		return len(text) > 2 && text[0] == '"' && text[len(text)-1] == '"' &&
			strings.Contains(strings.ReplaceAll(text[1:len(text)-1], `""`, ""), `"`)
	})
	escaped := !doubled && !p.some(func(text string) bool {
		return strings.HasPrefix(text, `"`) && strings.Count(text, `"`) > strings.Count(text, `\"`)+2
	})
	inside := false
	return p.edit(func(text string) string {
		if !inside {
			if !strings.HasPrefix(text, `"`) {
				return text
			}
			text, inside = text[1:], true
		}
		if end := trimRight(text); strings.HasSuffix(end, `"`) && (!doubled || strings.Count(end, `"`)%2 == 1) {
			text, inside = end[:len(end)-1], false
		}
		if doubled {
			return strings.ReplaceAll(text, `""`, `"`)
		}
		if escaped {
			return unescape(text)
		}
		return text
	})
}

func opensCell(text string) bool {
	if !strings.HasPrefix(text, `"`) {
		return false
	}
	_, afterKey, _ := strings.Cut(text[1:], `"`)
	isJSONKey := strings.HasPrefix(scan.Unindent(afterKey), ":")
	return !isJSONKey && (planLike(text) || afterKey == "" && !strings.HasSuffix(text, `"`) && scan.Upper(scan.Unindent(text[1:])) || scan.HasAnyPrefix(text[1:], "  ", "[", "{", "Trino version", "Queued: ", "Output[", "- Output["))
}

// cells breaks a cell that shows its line breaks as marks.
func cells(p *Paste) bool {
	for _, kind := range []struct {
		mark   string
		decode func(string) string
	}{
		{`\n`, unescape},
		{"¶", func(text string) string { return strings.ReplaceAll(text, "¶", "\n") }},
		{"<br>", markdownCell},
	} {
		joined := func(text string) bool {
			first, _, _ := strings.Cut(text, kind.mark)
			return strings.Count(text, kind.mark) >= 2 && !scan.NestingOf(first).Open() ||
				len(first) < len(text) && scan.HasAnyPrefix(trim(first), "[", "{") && len(trim(first)) == 1
		}
		if !p.most(joined) {
			continue
		}
		lines := p.Lines
		p.Lines = nil
		for _, line := range lines {
			if joined(line.Text) {
				line.Text = kind.decode(scan.Unindent(line.Text))
			}
			p.Lines = appendLines(p.Lines, line.Number, line.Text)
		}
		return true
	}
	return false
}

// syslogEscapes decodes the tabs and line breaks that syslog writes in octal.
func syslogEscapes(p *Paste) bool {
	if !p.most(func(text string) bool { return scan.ContainsAny(text, "] #011", "#012#011") }) {
		return false
	}
	lines := p.Lines
	p.Lines = nil
	decoder := strings.NewReplacer("#011", "\t", "#012", "\n")
	for _, line := range lines {
		p.Lines = appendLines(p.Lines, line.Number, decoder.Replace(line.Text))
	}
	return true
}

func markdownCell(text string) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\' && i+1 < len(text):
			i++
			plain.WriteByte(text[i])
		case strings.HasPrefix(text[i:], "<br>"):
			i += len("<br>") - 1
			plain.WriteByte('\n')
		default:
			plain.WriteByte(text[i])
		}
	}
	return plain.String()
}
