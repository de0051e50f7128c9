package plan

import (
	"math"
	"strconv"
	"strings"
)

type unit struct {
	size float64
	name string
}

var (
	countUnits = []unit{{1, ""}, {1e3, " k"}, {1e6, " M"}, {1e9, " bn"}, {1e12, " tn"}}
	byteUnits  = []unit{
		{1, " B"}, {1 << 10, " kB"}, {1 << 20, " MB"}, {1 << 30, " GB"}, {1 << 40, " TB"}, {1 << 50, " PB"},
	}
	timeUnits = []unit{{1, " ms"}, {1e3, " s"}, {60e3, " min"}, {3600e3, " h"}}
)

// Count prints a number of rows or things: "60", "4,637", "1.5 M".
func (f Figure) Count() string {
	if f.Value < 9999.5 {
		return f.Full()
	}
	return f.marked(scaled(f.Value, countUnits))
}

// Full prints every digit: "6,001,215".
func (f Figure) Full() string {
	if f.Value >= 1e18 {
		return f.marked(strconv.FormatFloat(f.Value, 'e', 1, 64))
	}
	digits := strconv.FormatInt(int64(math.Round(max(f.Value, 0))), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return f.marked(digits)
}

// Rows prints a count with its noun: "1 row", "1.5 M rows".
func (f Figure) Rows() string {
	if math.Round(f.Value) == 1 {
		return f.Count() + " row"
	}
	return f.Count() + " rows"
}

// Bytes prints a size in binary units, as all three engines do.
func (f Figure) Bytes() string { return f.marked(scaled(math.Round(f.Value), byteUnits)) }

// Duration prints milliseconds.
func (f Figure) Duration() string { return f.marked(scaled(f.Value, timeUnits)) }

// Micros prints microseconds.
func (f Figure) Micros() string {
	if f.Value < 1000 {
		return f.marked(scaled(f.Value, []unit{{1, " µs"}}))
	}
	return f.Scale(1e-3).Duration()
}

// Factor prints a ratio: "2.8×".
func (f Figure) Factor() string {
	if f.Value < 10 {
		return f.marked(strings.TrimSuffix(strconv.FormatFloat(f.Value, 'f', 1, 64), ".0")) + "×"
	}
	if f.Value < 1e6 {
		return f.Full() + "×"
	}
	return f.Count() + "×"
}

// Percent prints a share of 1, and never rounds to 0% or 100% what is neither.
func (f Figure) Percent() string {
	switch percent := f.Value * 100; {
	case !f.Known():
		return "?"
	case percent > 0 && percent < 0.95:
		return "<1%"
	case percent >= 99.5 && percent < 99.9999999:
		return ">99%"
	default:
		return strconv.Itoa(int(math.Round(percent))) + "%"
	}
}

func (f Figure) marked(text string) string {
	if !f.Known() {
		return "?"
	}
	return [...]string{Approximate: "~", AtMost: "≤", AtLeast: "≥"}[f.Precision] + text
}

// scaled keeps about three significant digits.
func scaled(v float64, units []unit) string {
	u := units[0]
	for _, larger := range units[1:] {
		if v >= larger.size*0.9995 {
			u = larger
		}
	}
	v /= u.size
	switch {
	case v >= 1e6:
		return strconv.FormatFloat(v, 'e', 1, 64) + u.name
	case v >= 99.95 || v == 0:
		return strconv.FormatFloat(v, 'f', 0, 64) + u.name
	case v < 0.1:
		return strconv.FormatFloat(v, 'g', 1, 64) + u.name
	}
	return strings.TrimSuffix(strconv.FormatFloat(v, 'f', 1, 64), ".0") + u.name
}
