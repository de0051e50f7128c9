package unwrap

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
)

var substitutions = [][2]string{
	{"\r\n", "\n"}, {"\r", "\n"}, {scan.Break, ""},
	{"\u00a0", " "}, {"\u202f", " "}, {"\u2007", " "}, {"\u200b", ""}, {"\ufeff", ""},
}

// characters evens out line ends and spaces, and drops a terminal's colours.
func characters(text string) string {
	for _, s := range substitutions {
		if strings.Contains(text, s[0]) { // ReplaceAll would count first, which is slower in WebAssembly
			text = strings.ReplaceAll(text, s[0], s[1])
		}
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
