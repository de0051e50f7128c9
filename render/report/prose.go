// Package report writes whole documents: text for a terminal, Markdown for a ticket, and static HTML.
package report

import (
	"strings"
	"unicode/utf8"

	"github.com/planscope/planscope/plan"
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

// escape puts text on one line. For Markdown it also disarms whatever could become formatting, a link, a mention,
// a formula or HTML.
func (w *Prose) escape(text string) string {
	text = oneLine(text)
	if !w.Markdown {
		return text
	}
	return escapeMarkdown(text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(wording.Printable(text)), " ") }

func escapeMarkdown(text string) string {
	var escaped strings.Builder
	for i, r := range text {
		switch {
		case r == '<':
			escaped.WriteString("&lt;")
		case r == '>':
			escaped.WriteString("&gt;")
		case r == '&':
			escaped.WriteString("&amp;")
		case isMarkdown(text, i):
			escaped.WriteByte('\\')
			fallthrough
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// isMarkdown reports whether the character at text[i] could mean something other than itself.
func isMarkdown(text string, i int) bool {
	switch text[i] {
	case '_': // within a word, no Markdown takes it for emphasis
		return i == 0 || i+1 == len(text) || !isAlphanumeric(text[i-1]) || !isAlphanumeric(text[i+1])
	case '+', '-', '=': // they start a list or underline a heading
		return i == 0
	case ':':
		return strings.HasPrefix(text[i:], "://")
	case '.':
		return strings.HasSuffix(text[:i], "www")
	}
	return strings.IndexByte("\\`*[]|~#@$!", text[i]) >= 0
}

func isAlphanumeric(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

func (w *Prose) heading(level int, text string) {
	if w.Markdown {
		w.text.WriteString(strings.Repeat("#", level) + " " + w.escape(text) + "\n\n")
	} else {
		w.wrap("", "  ", text)
	}
}

// wrap writes a paragraph after the prefix first. In the terminal it is folded, and later lines start with rest.
func (w *Prose) wrap(first, rest, text string) {
	w.text.WriteString(first)
	width := len(first)
	for i, word := range strings.Fields(w.escape(text)) {
		length := utf8.RuneCountInString(word)
		switch {
		case i == 0:
		case !w.Markdown && width+length >= terminalWidth:
			w.text.WriteString("\n" + rest)
			width = len(rest)
		default:
			w.text.WriteByte(' ')
			width++
		}
		w.text.WriteString(word)
		width += length
	}
	w.text.WriteByte('\n')
}

// sentence is wrap for a text that may name p's CTEs, which Markdown sets as code.
func (w *Prose) sentence(p *plan.Plan, indent, text string) {
	if !w.Markdown {
		w.wrap(indent, indent, text)
		return
	}
	for piece, isName := range wording.Pieces(p, oneLine(text)) {
		if isName {
			w.text.WriteString("`" + piece + "`")
		} else {
			w.text.WriteString(escapeMarkdown(piece))
		}
	}
	w.text.WriteString("\n\n")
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
		w.item(item)
	}
	w.gap()
}

func (w *Prose) item(text string) {
	bullet := "  - "
	if w.Markdown {
		bullet = "- "
	}
	w.wrap(bullet, "    ", text)
}

func (w *Prose) code(sql string) {
	sql = wording.Printable(sql)
	if !w.Markdown {
		w.text.WriteString("      " + strings.ReplaceAll(sql, "\n", "\n      ") + "\n")
		return
	}
	w.fenced("sql", sql)
}

func (w *Prose) fenced(language, text string) {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	w.text.WriteString(fence + language + "\n" + text + "\n" + fence + "\n\n")
}

// table takes its first row as the header.
func (w *Prose) table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = w.escape(row[i])
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i]))
		}
	}
	for n, row := range rows {
		for i := range row {
			row[i] += strings.Repeat(" ", widths[i]-utf8.RuneCountInString(row[i]))
		}
		if !w.Markdown {
			w.text.WriteString(strings.TrimRight("  "+strings.Join(row, "  "), " ") + "\n")
			continue
		}
		w.text.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if n == 0 {
			w.text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	w.gap()
}
