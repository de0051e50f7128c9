//go:build corpus

package corpus

// Reading the figures back out of a sentence.

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

type dimension int

const (
	counted dimension = iota
	timed
	sized
	ratio
)

type unit struct {
	dimension dimension
	size      float64
}

var units = map[string]unit{
	"": {counted, 1}, " k": {counted, 1e3}, " M": {counted, 1e6}, " bn": {counted, 1e9}, " tn": {counted, 1e12},
	" µs": {timed, 1e-3}, " ms": {timed, 1}, " s": {timed, 1e3}, " min": {timed, 60e3}, " h": {timed, 3600e3},
	" B": {sized, 1}, " kB": {sized, 1 << 10}, " MB": {sized, 1 << 20}, " GB": {sized, 1 << 30},
	" TB": {sized, 1 << 40}, " PB": {sized, 1 << 50}, "%": {ratio, 0.01}, "×": {ratio, 1},
	" M×": {ratio, 1e6},
}

// A bare number is a figure only before "rows". Otherwise it may be a name's, or a constant of the query.
var quantityPattern = regexp.MustCompile(
	`(?:^|[ (~≤≥])(\d{1,3}(?:,\d{3})*(?:\.\d+)?)(%|×| M×| (?:k|M|bn|tn|µs|ms|s|min|h|[kMGTP]?B)\b| rows?\b)( a row)?`)

// quantity is a figure as a sentence prints it.
type quantity struct {
	text            string
	dimension       dimension
	value, rounding float64
	perRow          bool
}

func quantitiesIn(sentence string) (found []quantity) {
	for _, match := range quantityPattern.FindAllStringSubmatch(sentence, -1) {
		digits, u := strings.ReplaceAll(match[1], ",", ""), units[match[2]]
		if strings.HasPrefix(match[2], " row") {
			u = units[""]
		}
		number, _ := strconv.ParseFloat(digits, 64)
		rounding := 0.5
		if _, decimals, ok := strings.Cut(digits, "."); ok {
			rounding /= math.Pow(10, float64(len(decimals)))
		} else if number < 100 && u.size != 1 && u.dimension != ratio { // "9 s" is 9.0 s
			rounding /= 10
		}
		found = append(found, quantity{
			strings.TrimSpace(match[0]), u.dimension, number * u.size, rounding * u.size * 1.001, match[3] != "",
		})
	}
	return found
}

func (q quantity) is(value float64) bool { return math.Abs(q.value-value) <= q.rounding }
