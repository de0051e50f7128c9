package unwrap

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
)

// A gutter returns a line without its prefix, and whether the line had it.
type gutter func(string) (string, bool)

var gutterKinds = []gutter{mark(">"), mark("--"), mark("#"), mark("//"), mark("*"), columnName}

// gutters removes a prefix that the plan's lines share: mail quoting, comment marks, a column's name.
// These are known, so they need neither the evidence that step leadIns asks for nor a notice.
func gutters(p *Paste) bool {
	for _, cut := range gutterKinds {
		if p.most(func(text string) bool { _, ok := cut(text); return ok }) {
			return p.edit(func(text string) string { rest, _ := cut(text); return rest })
		}
	}
	return indentedCells(p)
}

// indentedCells takes quoted cells back to the margin, where step quotedCells looks for them.
func indentedCells(p *Paste) bool {
	for _, line := range p.Lines {
		if body := scan.Unindent(line.Text); planLike(body) || opensCell(body) {
			indent := line.Text[:len(line.Text)-len(body)]
			quoted := func(text string) bool {
				cell, aligned := strings.CutPrefix(text, indent)
				// A key of JSON, whose quotes CSV has doubled, is within a cell.
				return aligned && opensCell(cell) && !strings.HasPrefix(cell, `""`)
			}
			toMargin := func(text string) string { return strings.TrimPrefix(text, indent) }
			return indent != "" && p.some(quoted) && p.edit(toMargin)
		}
	}
	return false
}

func mark(prefix string) gutter {
	return func(text string) (string, bool) {
		rest, ok := strings.CutPrefix(scan.Unindent(text), prefix)
		if !ok || prefix != ">" && rest != "" && rest[0] != ' ' && rest[0] != '\t' {
			return text, false
		}
		return strings.TrimPrefix(rest, " "), true
	}
}

// columnName is the "QUERY PLAN | " of expanded output, which is blank on a cell's later lines.
func columnName(text string) (string, bool) {
	for _, bar := range []string{"|", "│"} {
		name, rest, found := strings.Cut(text, bar)
		name = trim(name)
		laterLine := name == "" && bar == "|" && !strings.HasSuffix(trimRight(rest), bar)
		if found && (isHeader(name) || laterLine) {
			return strings.TrimPrefix(rest, " "), true
		}
	}
	return text, false
}
