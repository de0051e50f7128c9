package scan

// time.Parse would do this too, but it knows every layout, and the page would have to download them all.

import (
	"strconv"
	"strings"
	"time"

	"github.com/planscope/planscope/plan"
)

// IsDate reports whether text is a day of the calendar, written as "2024-02-29".
func IsDate(text string) bool {
	at, rest := Time(text + " 00:00:00")
	return at.Known() && rest == ""
}

// Time reads "2024-02-29 13:05:09.25" at the start of text, as microseconds since 1970. A T may stand for the space,
// and the fraction may be missing. A zone is left in rest.
func Time(text string) (microseconds plan.Figure, rest string) {
	if !hasShape(text, "9999-99-99 99:99:99") && !hasShape(text, "9999-99-99T99:99:99") {
		return plan.Figure{}, text
	}
	year, month, day := whole(text[:4]), time.Month(whole(text[5:7])), whole(text[8:10])
	hour, minute, second := whole(text[11:13]), whole(text[14:16]), whole(text[17:19])
	at := time.Date(year, month, day, hour, minute, second, 0, time.UTC)
	if at.Month() != month || hour > 23 || minute > 59 || second > 59 { // time.Date carries an excess over
		return plan.Figure{}, text
	}
	fraction, rest := "", text[len(time.DateTime):]
	if hasShape(rest, ".9") || hasShape(rest, ",9") {
		fraction, rest = Digits(rest[1:])
	}
	return plan.Exactly(float64(at.UnixMicro() + int64(whole((fraction + "000000")[:6])))), rest
}

// Zone reads all of text as "Z", "+05:30" or "-0800", and gives the microseconds by which that is ahead of UTC.
// No text at all is taken for UTC.
func Zone(text string) plan.Figure {
	if text == "" || text == "Z" {
		return plan.Exactly(0)
	}
	sign, digits := text[:1], strings.Replace(text[1:], ":", "", 1)
	if sign != "+" && sign != "-" || len(digits) != 4 || !hasShape(digits, "9999") {
		return plan.Figure{}
	}
	minutes := 60*whole(sign+digits[:2]) + whole(sign+digits[2:])
	return plan.Exactly(float64(minutes) * 60e6)
}

// hasShape reports whether text starts like shape, in which 9 stands for any digit.
func hasShape(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if text[i] != shape[i] && (shape[i] != '9' || !Digit(text[i:])) {
			return false
		}
	}
	return true
}

// whole is for digits that have been checked.
func whole(digits string) int {
	number, _ := strconv.Atoi(digits)
	return number
}
