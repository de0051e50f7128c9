package rules

// What can make a row dear when no one function is slow: how much is done to it, or how it is compared or found.

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const manyCalls = 12 // a report's sums and averages are fewer

var dearStep = &analyzer.Rule{
	ID: "dear-step", Title: "A step does much for each row",
	Answer: analyzer.DearRows, Inherent: true,
	Why: "No one function is slow, but what is done for a row adds up.",
	When: "Reported when an aggregate or a window computes one function %v times, or a percentile %v times, and takes " +
		"%v times the usual time for a row; or when a sort, or an index scan with a filter, takes %v times the usual. " +
		"It is a warning from %v of the work.",
	Thresholds: []any{manyCalls, severalCopies, slowPace, unusualPace, percent(largeShare)},
	Run:        findDearSteps,
}

func findDearSteps(a *pass) {
	for _, op := range a.Operators {
		dearness := a.Dearness(op)
		if dearness < slowPace || op.Time.Value < coldStartMs {
			continue
		}
		s := suspect{Operators: []*operator{op}, Least: largeShare, Remains: 1 / (2 * dearness)}
		function, calls := commonestCall(a, op)
		computes := op.Kind == plan.Aggregate || op.Kind == plan.Window
		switch {
		case computes && (calls >= manyCalls || calls >= severalCopies && strings.Contains(function, "percentile")):
			s.Group, s.Explain = function, func() *finding { return explainManyCalls(a, op, function, calls) }
		case dearness < unusualPace:
			continue
		case op.Kind == plan.Sort && a.Profile.HidesProjection && len(op.By) > 0 && op.Rows.Value >= fewRows:
			s.Unproved, s.Explain = true, func() *finding { return explainDearSort(a, op) }
		case op.Reads != nil && op.Reads.Indexed && op.Where != nil && op.Loops.Value <= 1:
			s.Unproved, s.Explain = !op.Reads.Rows.Known(), func() *finding { return explainIndexWalk(op) }
		default:
			continue
		}
		a.Report(s)
	}
}

// callsIn lists the functions in the SQL that op carries out, or else in the expressions that the plan prints.
// A CASE counts as one.
func callsIn(a *pass, op *operator) (names []string) {
	texts := plan.Texts(op.Computes)
	if len(op.Spans) > 0 && !op.Unsure {
		texts = nil
		for _, span := range plan.SpansOf([]*operator{op}) {
			texts = append(texts, span.In(a.SQL))
		}
	}
	for _, text := range texts {
		before := ""
		for word := range wordsOf(a, text) {
			if word == "(" && before != "" && unicode.IsLetter([]rune(before)[0]) {
				names = append(names, before)
			} else if word == "case" {
				names = append(names, word)
			}
			before = word
		}
	}
	return names
}

// wordsOf yields the tokens of some SQL, in lower case and without its comments.
func wordsOf(a *pass, text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for token := range sql.Tokens(text, a.Engine) {
			if token.Kind != sql.Comment && !yield(strings.ToLower(token.In(text))) {
				return
			}
		}
	}
}

// commonestCall returns the function that op computes most often.
func commonestCall(a *pass, op *operator) (function string, calls int) {
	names := slices.DeleteFunc(callsIn(a, op), func(name string) bool { return name == "case" })
	counts := map[string]int{}
	for _, name := range names {
		counts[name]++
		if counts[name] > calls {
			function, calls = name, counts[name]
		}
	}
	return function, calls
}

func explainManyCalls(a *pass, op *operator, function string, calls int) *finding {
	// Only so many of an operator's calls are placed in the SQL.
	f := say(true, "at least %d calls of %s are each worked out over every row of %s", calls, function, tablesOf(a, op)).
		Because("%s takes %s. %s", wording.Title(op), a.Pace(op), a.Quote(op))
	switch {
	case strings.Contains(function, "percentile"):
		return f.Because("Each call sorts or summarizes the same values again.").
			Fix("Ask for all the fractions in one call, with an array, and take its elements.")
	case op.Kind == plan.Window:
		return f.Fix("Aggregate first, so that the window has fewer rows, or compute only the figures that are used.")
	}
	return f.Fix("Aggregate in two steps. For a pivot, GROUP BY the column that its conditions test as well, " +
		"and apply the conditional aggregates to those few rows.").
		But("Add up the partial sums and counts; an average or a distinct count cannot be taken from partial ones.")
}

func explainDearSort(a *pass, op *operator) *finding {
	return say(true, "the sort by %s may be slow because it compares text by the locale's collation", wording.Keys(op.By)).
		Because("It takes %s.", a.Pace(op)).
		Check(`If a key is text, write COLLATE "C" after it and explain again.`, "").
		Fix("If it is a long text that only groups the rows, sort by a number or a hash that stands for it.").
		But(`COLLATE "C" keeps equal values together, but changes their order. Wide rows or a slow disk look the same.`)
}

func explainIndexWalk(op *operator) *finding {
	columns := op.Where.Columns()
	if op.Reads.Lookup != nil {
		columns = append(op.Reads.Lookup.Columns(), columns...)
	}
	verb := "may walk"
	if op.Reads.Rows.Known() {
		verb = "walks"
	}
	return say(true, "the scan of %s %s its index through many rows that the filter then discards", tableOf(op), verb).
		At(op.Line, filterLine(op)).
		Because("It takes %s to find %s with %s, which the index does not answer.",
			op.Time.Duration(), op.Rows.Rows(), wording.Expression(op.Where)).
		Offer(plan.ShowIndexes, on(op)).
		Fix("Give the table an index that starts with " + wording.Keys(columns) + ", followed by any ORDER BY columns.")
}
