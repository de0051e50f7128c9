// Package wording puts the model into words: the names of operators, tables and rows as cards and sentences
// give them. Its results are only shown; no decision is made by reading one.
package wording

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/planscope/planscope/plan"
)

// Plural prints a number of things whose noun takes an s.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Number prints every digit of a count: "6,001,215".
func Number(n int) string { return plan.Exactly(float64(n)).Full() }

// IsOrAre is the verb for a number of things.
func IsOrAre(n int) string {
	if n == 1 {
		return "is"
	}
	return "are"
}

// Shorten cuts text to at most n characters, ending it with an ellipsis if it was longer.
func Shorten(text string, n int) string {
	if len(text) <= n {
		return text
	}
	count, cut := 0, 0
	for i := range text {
		if count == n-1 {
			cut = i
		}
		count++
		if count > n {
			return text[:cut] + "…"
		}
	}
	return text
}

// List joins names as a sentence does, naming at most three: "a, b and 2 more".
func List(names []string) string {
	const most = 2
	switch n := len(names); {
	case n > most+1:
		return strings.Join(names[:most], ", ") + " and " + strconv.Itoa(n-most) + " more"
	case n > 1:
		return strings.Join(names[:n-1], ", ") + " and " + names[n-1]
	}
	return strings.Join(names, "")
}

// Printable replaces the characters that could steer a terminal, reorder text or make XML invalid.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		control := r < ' ' && r != '\n' && r != '\t' || r >= 0x7f && r < 0xa0
		if control || r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069 || r == 0xfffe || r == 0xffff {
			return '\uFFFD'
		}
		return r
	}, text)
}

// Capitalize starts one of our own phrases with a capital. A name of the user's must keep its case.
func Capitalize(phrase string) string {
	first, size := utf8.DecodeRuneInString(phrase)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + phrase[size:]
}
