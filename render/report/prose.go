// Package report writes whole documents: text for a terminal, Markdown for a ticket, and static HTML.
package report

import (
	"strings"

	"github.com/planscope/planscope/wording"
)

// Prose is a document of headings, paragraphs, lists, code and tables, in one of two notations.
// Each string is plain text, and is made safe for the notation here.
type Prose struct {
	Markdown bool
	text     strings.Builder
}

// String returns what was written.
func (w *Prose) String() string { return strings.TrimRight(w.text.String(), "\n") + "\n" }

const terminalWidth = 100

func (w *Prose) escape(text string) string {
	text = strings.Join(strings.Fields(wording.Printable(text)), " ")
	if !w.Markdown {
		return text
	}
	var escaped strings.Builder
	for i, r := range text {
		switch within := i > 0 && i+1 < len(text) && isAlphanumeric(text[i-1]) && isAlphanumeric(text[i+1]); {
		case r == '_' && within: // no Markdown takes it for emphasis
		case r == '<' || r == '>' || r == '&':
			escaped.WriteString(map[rune]string{'<': "&lt;", '>': "&gt;", '&': "&amp;"}[r])
			continue
		case strings.ContainsRune("\\`*_[]|~#@$!", r), i == 0 && strings.ContainsRune("+-=", r),
			r == ':' && strings.HasPrefix(text[i:], "://"), r == '.' && strings.HasSuffix(text[:i], "www"):
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

func isAlphanumeric(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

func (w *Prose) heading(level int, text string) {
	if w.Markdown {
		w.text.WriteString(strings.Repeat("#", level) + " " + w.escape(text) + "\n\n")
	} else {
		w.wrap("", "  ", text)
	}
}

// wrap writes a paragraph, folded to the terminal's width.
func (w *Prose) wrap(first, rest, text string) {
	line := first
	for i, word := range strings.Fields(w.escape(text)) {
		if i > 0 && !w.Markdown && len([]rune(line+word)) >= terminalWidth {
			w.text.WriteString(line + "\n")
			line = rest
		} else if i > 0 {
			line += " "
		}
		line += word
	}
	w.text.WriteString(line + "\n")
}

// paragraph is indented under its heading in the terminal, and set apart in Markdown.
func (w *Prose) paragraph(text string) {
	if w.Markdown {
		w.wrap("", "", text)
		w.gap()
	} else {
		w.wrap("  ", "  ", text)
	}
}

func (w *Prose) gap() {
	if !strings.HasSuffix(w.text.String(), "\n\n") {
		w.text.WriteString("\n")
	}
}

func (w *Prose) list(heading string, items []string) {
	if len(items) == 0 {
		return
	}
	w.heading(3, heading)
	for _, item := range items {
		w.wrap(map[bool]string{true: "- ", false: "  - "}[w.Markdown], "    ", item)
	}
	w.gap()
}

func (w *Prose) code(sql string) {
	sql = wording.Printable(sql)
	if !w.Markdown {
		w.text.WriteString("      " + strings.ReplaceAll(sql, "\n", "\n      ") + "\n")
		return
	}
	fence := "```"
	for strings.Contains(sql, fence) {
		fence += fence
	}
	w.text.WriteString(fence + "sql\n" + sql + "\n" + fence + "\n\n")
}

// table takes its first row as the header.
func (w *Prose) table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = w.escape(row[i])
			widths[i] = max(widths[i], len([]rune(row[i])))
		}
	}
	for n, row := range rows {
		for i := range row {
			row[i] += strings.Repeat(" ", widths[i]-len([]rune(row[i])))
		}
		if !w.Markdown {
			w.text.WriteString(strings.TrimRight("  "+strings.Join(row, "  "), " ") + "\n")
			continue
		}
		if w.text.WriteString("| " + strings.Join(row, " | ") + " |\n"); n == 0 {
			w.text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	w.gap()
}
