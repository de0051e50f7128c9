package plan

// Where a plan's work stands in the user's SQL. All spans and lines here count in Plan.SQL.

import (
	"sort"
	"strings"
)

// Excerpt is a part of a text, in bytes.
type Excerpt struct{ From, To int }

// In returns the part of text that s stands for.
func (s Excerpt) In(text string) string { return text[s.From:s.To] }

// Holds reports whether other lies within s.
func (s Excerpt) Holds(other Excerpt) bool { return s.From <= other.From && other.To <= s.To }

// Lines is a first and a last line, counted from 1.
type Lines [2]int

// Binding is the SQL that an operator carries out. Its zero value means that the operator could not be placed.
type Binding struct {
	Part     *Part     `json:"-"`
	Spans    []Excerpt `json:"-"` // the first is where its time is shown
	SQLLines []Lines   `json:"sql_lines,omitempty"`
	Unsure   bool      `json:"sql_unsure,omitempty"` // it is one of several places that the plan cannot tell apart
}

// Part is one of the steps that the statement's author wrote.
type Part struct {
	Name  string   `json:"name"`
	Kind  PartKind `json:"kind"`
	Lines Lines    `json:"lines"`
	Share Figure   `json:"share,omitzero"`   // of the plan's work, without that of the parts that it reads
	Time  Figure   `json:"time_ms,omitzero"` // likewise

	Span      Excerpt     `json:"-"`
	Operators []*Operator `json:"-"`
}

// PartKind tells parts apart.
type PartKind string

// The kinds of part.
const (
	CTEPart      PartKind = "cte"      // with the subqueries in it
	SubqueryPart PartKind = "subquery" // outside any CTE
	ViewPart     PartKind = "view"     // the work behind a name that the plan has no table for
	MainPart     PartKind = "main"     // the rest
)

// Bound reports whether the plan's operators were placed in its SQL.
func (p *Plan) Bound() bool { return len(p.Parts) > 0 }

// LineStarts holds the offset at which each line of a text starts.
type LineStarts []int

// NewLineStarts indexes text.
func NewLineStarts(text string) LineStarts {
	starts, offset := LineStarts{}, 0
	for line := range strings.Lines(text) {
		starts = append(starts, offset)
		offset += len(line)
	}
	return starts
}

// Of returns the lines that a span touches.
func (starts LineStarts) Of(s Excerpt) Lines {
	return Lines{sort.SearchInts(starts, s.From+1), sort.SearchInts(starts, max(s.To, s.From+1))}
}

// MergeLines puts ranges in order, and joins those that overlap or touch.
func MergeLines(ranges []Lines) (merged []Lines) {
	sort.SliceStable(ranges, func(i, j int) bool { return ranges[i][0] < ranges[j][0] })
	for _, next := range ranges {
		if last := len(merged) - 1; last >= 0 && next[0] <= merged[last][1]+1 {
			merged[last][1] = max(merged[last][1], next[1])
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

// SQLLinesOf lists the lines that the operators carry out.
func SQLLinesOf(operators []*Operator) []Lines {
	var ranges []Lines
	for _, op := range operators {
		ranges = append(ranges, op.SQLLines...)
	}
	return MergeLines(ranges)
}

// SpansOf lists the text that the operators carry out, in order and without overlaps.
func SpansOf(operators []*Operator) (merged []Excerpt) {
	var all []Excerpt
	for _, op := range operators {
		all = append(all, op.Spans...)
	}
	sort.SliceStable(all, func(i, j int) bool { return all[i].From < all[j].From })
	for _, next := range all {
		if last := len(merged) - 1; last >= 0 && next.From <= merged[last].To {
			merged[last].To = max(merged[last].To, next.To)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}
