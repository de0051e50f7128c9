package queryinfo

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// first returns the first of the members that v has. Releases and forms name one figure differently.
func first(v *jsontree.Value, keys ...string) *jsontree.Value {
	for _, key := range keys {
		if member := v.Get(key); member != nil {
			return member
		}
	}
	return nil
}

// index serves an object with many members, which Get would search one by one.
func index(v *jsontree.Value) map[string]*jsontree.Value {
	byKey := make(map[string]*jsontree.Value, len(v.List()))
	for _, member := range v.List() {
		byKey[member.Key] = member
	}
	return byKey
}

// millis reads "1.36m". An event has a number of seconds, or "PT1M21.6S" from some listeners.
func millis(v *jsontree.Value, keys ...string) plan.Figure {
	text := first(v, keys...).String()
	if period, ok := strings.CutPrefix(text, "PT"); ok {
		var sum plan.Figure
		for rest := strings.ToLower(period); scan.Duration(rest).Known(); {
			sum = sum.Plus(scan.Duration(rest))
			_, unit := scan.Number(rest)
			rest = unit[1:]
		}
		return sum
	}
	seconds, _ := scan.Number(text)
	return scan.Duration(text).Or(seconds.Scale(1000))
}

// size reads "1.5kB", or a number of bytes.
func size(v *jsontree.Value, keys ...string) plan.Figure {
	return scan.Bytes(first(v, keys...).String() + "B")
}

// instant reads a time as milliseconds since 1970. Presto has 0 for one that has not come yet.
func instant(v *jsontree.Value, key string) plan.Figure {
	text := strings.Replace(v.Field(key), " ", "T", 1)
	// Only differences are used, so a time needs no zone.
	at, zone := scan.Time(text)
	if ahead := scan.Zone(zone); at.Known() && ahead.Known() {
		return plan.Exactly((at.Value - ahead.Value) / 1000)
	}
	const tooLateForSeconds = 1e11
	switch number, rest := scan.Number(text); {
	case number.Value == 0, rest != "" && rest != "ms":
		return plan.Figure{}
	case number.Value < tooLateForSeconds:
		return number.Scale(1000)
	default:
		return number
	}
}

func minus(a, b plan.Figure) plan.Figure {
	if !a.Known() || !b.Known() {
		return plan.Figure{}
	}
	return plan.Exactly(max(a.Value-b.Value, 0))
}

// The record prints figures as Trino does, and nothing for one that is unknown.

func decimals(f plan.Figure, places int, unit string) string {
	if !f.Known() {
		return ""
	}
	return strconv.FormatFloat(f.Value, 'f', places, 64) + unit
}

func showCount(f plan.Figure) string { return decimals(f, 0, "") }

func showTime(f plan.Figure) string {
	switch {
	case f.Value > 0 && f.Value < 1:
		return decimals(f.Scale(1e3), 2, "us")
	case f.Value < 1000:
		return decimals(f, 2, "ms")
	}
	return decimals(f.Scale(1e-3), 2, "s")
}

// showMoment keeps every millisecond, however long the query ran.
func showMoment(ms float64) string { return decimals(plan.Exactly(ms), 0, "ms") }

func showSize(f plan.Figure) string {
	unit, places := "B", 0
	for _, larger := range []string{"kB", "MB", "GB", "TB", "PB"} {
		if f.Value >= 1024 {
			f, unit, places = f.Scale(1.0/1024), larger, 2
		}
	}
	return decimals(f, places, unit)
}

func showVolume(rows, bytes plan.Figure) string {
	if !rows.Known() {
		return ""
	}
	return showCount(rows) + " rows (" + cmp.Or(showSize(bytes), "?") + ")"
}

// clauses joins "Label: value" for each pair of a label and a value that is not empty.
func clauses(pairs ...string) string {
	var kept []string
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			kept = append(kept, pairs[i]+": "+pairs[i+1])
		}
	}
	return strings.Join(kept, ", ")
}

// clause returns what follows a label in such a line, to its end.
func clause(line, label string) string { return scan.After(", "+line, ", "+label+": ") }

func clauseWord(line, label string) string { return scan.Before(clause(line, label), ", ") }

func clauseCount(line, label string) plan.Figure {
	count, _ := scan.Number(clause(line, label))
	return count
}

// oneLine keeps a name or a message from passing for further lines of the record.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' {
			return ' '
		}
		return r
	}, text)
}
