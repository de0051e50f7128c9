// Package scan picks numbers, lists and keys out of a line of plan text.
//
// It is written by hand because one regular expression per line manages only 8 MB/s in WebAssembly.
package scan

import (
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
)

// Break is the text of a line that stands for wrapping which no plan runs across, such as a prompt.
const Break = "\f"

// Digit reports whether text starts with a digit.
func Digit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

// Upper reports whether text starts with a capital.
func Upper(text string) bool { return text != "" && text[0] >= 'A' && text[0] <= 'Z' }

// Unindent removes leading spaces and tabs. They are most of a deep plan, so it takes eight at a time.
func Unindent(text string) string {
	for len(text) >= 8 && text[:8] == "        " {
		text = text[8:]
	}
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// Digits splits text after its leading digits.
func Digits(text string) (digits, rest string) {
	i := 0
	for Digit(text[i:]) {
		i++
	}
	return text[:i], text[i:]
}

// Number reads the number that text starts with, after any spaces: "12", "1,600.5", "1.2e+06".
func Number(text string) (number plan.Figure, rest string) {
	for text != "" && text[0] == ' ' {
		text = text[1:]
	}
	digits, rest := Digits(text)
	if digits == "" {
		return plan.Figure{}, text
	}
	grouped := false
	for len(rest) >= 4 && rest[0] == ',' {
		group, after := Digits(rest[1:])
		if len(group) != 3 {
			break
		}
		grouped, rest = true, after
	}
	if len(rest) > 1 && rest[0] == '.' && Digit(rest[1:]) {
		_, rest = Digits(rest[1:])
	}
	if len(rest) > 1 && rest[0]|0x20 == 'e' {
		if exponent, after := Digits(strings.TrimLeft(rest[1:], "+-")); exponent != "" {
			rest = after
		}
	}
	digits = text[:len(text)-len(rest)]
	if grouped {
		digits = strings.ReplaceAll(digits, ",", "")
	}
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return plan.Figure{}, rest
	}
	return plan.Exactly(value), rest
}

// After returns what follows the first label in text, or "".
func After(text, label string) string {
	_, rest, _ := strings.Cut(text, label)
	return rest
}

// Before returns what precedes the first label in text, or all of it.
func Before(text, label string) string {
	start, _, _ := strings.Cut(text, label)
	return start
}

// NumberAfter reads the number that follows label.
func NumberAfter(text, label string) plan.Figure {
	number, _ := Number(After(text, label))
	return number
}

// NumberBefore reads the number that label follows.
func NumberBefore(text, label string) plan.Figure {
	start, _, found := strings.Cut(text, label)
	if !found {
		return plan.Figure{}
	}
	number, _ := Number(start[len(strings.TrimRight(start, "0123456789.")):])
	return number
}

// Bytes reads a size in binary units: "1.5MB", "58K bytes", "243kB".
func Bytes(text string) plan.Figure {
	number, unit := Number(text)
	if unit == "" { // the line was cut before its unit
		return plan.Figure{}
	}
	if i := strings.IndexByte("kmgtp", unit[0]|0x20); i >= 0 {
		return number.Scale(float64(int64(1) << (10 * (i + 1))))
	}
	return number
}

var durations = []struct {
	unit string
	ms   float64
}{{"ms", 1}, {"ns", 1e-6}, {"us", 1e-3}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}, {"d", 86400e3}}

// Duration reads a time as milliseconds. "m" is minutes.
func Duration(text string) plan.Figure {
	number, unit := Number(text)
	unit = strings.TrimPrefix(unit, " ")
	for _, d := range durations {
		if strings.HasPrefix(unit, d.unit) {
			return number.Scale(d.ms)
		}
	}
	return plan.Figure{}
}

// HasAnyPrefix reports whether text starts with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		// Most differ in their first byte, which is far cheaper to compare.
		if prefix == "" || text != "" && text[0] == prefix[0] && strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// ContainsAny reports whether text holds one of the parts.
func ContainsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// Detail splits a line of the form "Key: value". Any other line is all value.
func Detail(line plan.Line) plan.Detail {
	const longestKey = 48
	text := line.Text
	for i := 0; i < len(text) && i <= longestKey; i++ {
		c := text[i]
		if c == ':' && i > 0 && text[i-1] != ' ' && (i+1 == len(text) || text[i+1] == ' ') {
			return plan.Detail{Key: text[:i], Value: strings.TrimLeft(text[i+1:], " "), Line: line.Number}
		}
		letter := c|0x20 >= 'a' && c|0x20 <= 'z'
		if !letter && (i == 0 || strings.IndexByte(" _-./()0123456789", c) < 0) {
			break
		}
	}
	return plan.Detail{Value: text, Line: line.Number}
}

// Next returns the index of the first line from i on that is not blank, or len(lines).
func Next(lines []plan.Line, i int) int {
	for i < len(lines) && lines[i].Text == "" {
		i++
	}
	return i
}

// LoggedDuration reads the line with which auto_explain starts an entry, after whatever prefix the log has:
// "duration: 12.3 ms  plan:".
func LoggedDuration(text string) (ms plan.Figure, found bool) {
	if !strings.HasSuffix(text, " plan:") {
		return plan.Figure{}, false
	}
	ms = Duration(After(text, "duration: "))
	return ms, ms.Known()
}
