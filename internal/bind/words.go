package bind

// The literals, functions and comparisons of a gist, spelled the same for the plan and for the SQL.

import (
	"strconv"
	"strings"
)

// word is a literal, a function or a kind of comparison.
type word struct {
	text    string
	literal bool
}

// weight counts a literal as much as a column, because like terms mostly differ in those.
func (w word) weight() float64 {
	if w.literal {
		return columnWeight
	}
	return 1
}

const columnWeight = 2

const descending = "desc"

func addName(words []word, name string) []word {
	return addAll(words, mostWords, word{text: strings.ToLower(name)})
}

// addComparison gives one name to the comparisons that planners turn into each other.
func addComparison(words []word, name string, leftIsConstant, rightIsConstant bool) []word {
	switch name {
	case "BETWEEN":
		return addName(addName(words, "<"), ">")
	case "<", "<=", ">", ">=":
		if leftIsConstant == rightIsConstant { // either may be printed first
			return addName(addName(words, "<"), ">")
		}
		if (name[0] == '<') == rightIsConstant {
			return addName(words, "<")
		}
		return addName(words, ">")
	case "IN", "= ANY", "IS NOT DISTINCT FROM":
		return addName(words, "=")
	case "NOT IN", "<> ALL":
		return addName(words, "<>")
	}
	return addName(words, name)
}

// isArithmetic tells the operators that planners fold, move or print as calls from those that say what a condition is.
func isArithmetic(operator string) bool {
	return len(operator) == 1 || operator == "||" || operator == "AT TIME ZONE"
}

// addLiteral cuts a string into its pieces, because a plan prints a list as one string, and a pattern in its own way.
func addLiteral(words []word, text string) []word {
	if quote := strings.IndexByte(text, '\''); quote >= 0 {
		text = text[quote:strings.LastIndexByte(text, '\'')]
	}
	for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(`'"{}[],% *`, r) }) {
		if len(words) == mostWords {
			break
		}
		if strings.HasPrefix(piece, "00:00:00") { // which a date gains when it is compared with a time
			continue
		}
		words = addAll(words, mostWords, word{plainNumber(strings.ToLower(piece)), true})
	}
	return words
}

// plainNumber spells +1.50 and 15E-1 alike.
func plainNumber(text string) string {
	if !strings.ContainsAny(text, ".e+") || strings.Trim(text, "0123456789.e+-") != "" {
		return text
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return text
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
