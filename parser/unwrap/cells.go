package unwrap

// The steps in this file undo the quotes and escapes by which a cell or a log entry holds a plan.

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
)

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
	cell := text[1:]
	_, afterKey, closed := strings.Cut(cell, `"`)
	if strings.HasPrefix(scan.Unindent(afterKey), ":") { // it is a key of JSON
		return false
	}
	runsOn := !closed && scan.Upper(scan.Unindent(cell))
	return runsOn || planLike(text) ||
		scan.HasAnyPrefix(cell, "  ", "[", "{", "Trino version", "Queued: ", "Output[", "- Output[")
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
