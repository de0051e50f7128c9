package plantest

import (
	"regexp"
	"strings"
)

// WrapAt breaks every line at a column.
func WrapAt(width int) func(string) string {
	return func(text string) string {
		var wrapped strings.Builder
		for line := range strings.SplitSeq(text, "\n") {
			runes := []rune(line)
			for ; len(runes) > width; runes = runes[width:] {
				wrapped.WriteString(string(runes[:width]) + "\n")
			}
			wrapped.WriteString(string(runes) + "\n")
		}
		return wrapped.String()
	}
}

var spaces = regexp.MustCompile(` +`)

// Damages are what chat, mail and terminals do to a whole plan, by name.
var Damages = map[string]func(string) string{
	"flat":                Flat,
	"collapsed":           func(text string) string { return spaces.ReplaceAllString(text, " ") },
	"one line":            OneLine,
	"one line, collapsed": func(text string) string { return spaces.ReplaceAllString(OneLine(text), " ") },
	"wrapped at 80":       WrapAt(80),
	"wrapped at 100":      WrapAt(100),
	"wrapped at 132":      WrapAt(132),
	"double-spaced":       func(text string) string { return strings.ReplaceAll(text, "\n", "\n\n") },
	"smart punctuation":   strings.NewReplacer("->", "→", "..", "…").Replace,
}
