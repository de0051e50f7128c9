package unwrap

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
)

var substitutions = [][2]string{
	{"\r\n", "\n"}, {"\r", "\n"}, {scan.Break, ""},
	{"\u00a0", " "}, {"\u202f", " "}, {"\u2007", " "}, {"\u200b", ""}, {"\ufeff", ""},
}

// Where less is not told that its terminal has UTF-8, it spells out the glyphs of Trino's tree.
var pagerGlyphs = strings.NewReplacer(
	"<E2><94><82>", "│", "<E2><94><80>", "─", "<E2><94><9C>", "├", "<E2><94><94>", "└",
	"<U+2502>", "│", "<U+2500>", "─", "<U+251C>", "├", "<U+2514>", "└")

// characters evens out line ends and spaces, and drops a terminal's colours.
func characters(text string) string {
	for _, s := range substitutions {
		if strings.Contains(text, s[0]) { // ReplaceAll would count first, which is slower in WebAssembly
			text = strings.ReplaceAll(text, s[0], s[1])
		}
	}
	if strings.Contains(text, "<E2><94>") || strings.Contains(text, "<U+25") {
		text = pagerGlyphs.Replace(text)
	}
	if !strings.Contains(text, "\x1b[") {
		return text
	}
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, "\x1b[")
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		text = strings.TrimLeft(after, "0123456789;")
		if scan.HasAnyPrefix(text, "m", "K") {
			text = text[1:]
		}
	}
}

var plainPunctuation = strings.NewReplacer(
	"→", "->", "–>", "->", "—>", "->", "…", "..", "“", `"`, "”", `"`, "‘", "'", "’", "'")

// punctuation undoes a word processor's arrows, ellipses and quotes.
func punctuation(p *Paste) bool {
	return p.some(hasSmartPunctuation) && p.edit(plainPunctuation.Replace)
}

func hasSmartPunctuation(text string) bool {
	text = trim(text)
	if strings.IndexByte(text, "…"[0]) < 0 { // all of them start with this byte
		return false
	}
	arrow := scan.HasAnyPrefix(text, "→", "–>", "—>")
	quotes := scan.ContainsAny(text, "(“", "[“") && !scan.ContainsAny(text, `"`, "'")
	afterStartup := strings.TrimLeft(scan.After(text, "(cost="), "0123456789.")
	return arrow || quotes || strings.HasPrefix(afterStartup, "…") && !strings.HasSuffix(text, "…")
}
