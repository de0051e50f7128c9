package scan

import (
	"strings"
	"unicode"
)

// NameParts reads a dotted SQL name from the start of text, such as `public."My ""T"""`.
// It returns the parts without their quotes, and what follows the name.
func NameParts(text string) (parts []string, rest string) {
	for {
		part, after := namePart(text)
		if len(after) == len(text) {
			return parts, text
		}
		parts = append(parts, part)
		if len(after) < 2 || after[0] != '.' {
			return parts, after
		}
		text = after[1:]
	}
}

func namePart(text string) (part, rest string) {
	if !strings.HasPrefix(text, `"`) {
		end := NameLength(text)
		return text[:end], text[end:]
	}
	inside, rest := CutQuoted(text)
	if !ClosesQuote(text) {
		return inside, rest
	}
	return strings.ReplaceAll(inside, `""`, `"`), rest
}

// CutQuoted splits text after the quoted token that it starts with. A doubled quote is part of the token.
func CutQuoted(text string) (inside, rest string) {
	for i := 1; i < len(text); i++ {
		if text[i] != text[0] {
			continue
		}
		if i+1 == len(text) || text[i+1] != text[0] {
			return text[1:i], text[i+1:]
		}
		i++
	}
	return text[1:], ""
}

// ClosesQuote reports whether the quoted token that text starts with has an end.
func ClosesQuote(text string) bool {
	inside, _ := CutQuoted(text)
	return len(inside) < len(text)-1
}

// NameLength measures the name without quotes that text starts with, in bytes.
func NameLength(text string) int {
	for i, r := range text {
		if !InName(r) {
			return i
		}
	}
	return len(text)
}

// InName reports whether r can be part of a name that has no quotes.
func InName(r rune) bool {
	if r < 0x80 {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' || r == '_' || r == '$'
	}
	return !unicode.IsSpace(r)
}

// TemporaryMarks start the names of the tables that Redshift makes for itself.
var TemporaryMarks = []string{"volt_tt_", "merge_tt_", "mv_tbl__"}
