package wording

// Where something is in the user's SQL.

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
)

// Unplaced is the name of the work that is in no part of the SQL.
const Unplaced = "Not placed in the SQL"

// PartName is a part's name for a card or a table.
func PartName(part *plan.Part) string { return Shorten(part.Name, longestName) }

// Label is what the statement's tool calls it, such as a dbt model.
func Label(p *plan.Plan) string { return Shorten(p.Label, 2*longestName) }

// Lines words ranges of lines: "line 7", "lines 92 to 100", "lines 3 and 8 to 9".
func Lines(ranges ...plan.Lines) string {
	numbers := make([]string, len(ranges))
	for i, lines := range ranges {
		numbers[i] = strconv.Itoa(lines[0])
		if lines[1] > lines[0] {
			numbers[i] += " to " + strconv.Itoa(lines[1])
		}
	}
	if len(ranges) == 1 && ranges[0][0] == ranges[0][1] {
		return "line " + numbers[0]
	}
	return "lines " + List(numbers)
}

// Part names a part with its lines: "`engagement`, lines 92 to 100". A CTE is often called by a plain word, such as
// final or recent, so backticks set its name apart from the sentence.
func Part(part *plan.Part) string {
	if part.Kind == plan.SubqueryPart && !part.HasName() {
		return "the subquery at " + Lines(part.Lines)
	}
	return quotedPart(part) + ", " + Lines(part.Lines)
}

func quotedPart(part *plan.Part) string {
	switch {
	case !part.HasName():
		return "the " + part.Name
	case part.Kind == plan.SubqueryPart:
		return "the subquery `" + PartName(part) + "`"
	case part.Kind == plan.ViewPart:
		return "the view `" + PartName(part) + "`"
	}
	return "`" + PartName(part) + "`"
}

// Pieces splits a sentence around the names that Part has put in backticks, so that a renderer can set them as code.
// It yields each piece, and whether it is such a name. Other backticks are the user's, and stay in the text.
func Pieces(p *plan.Plan, sentence string) iter.Seq2[string, bool] {
	return func(yield func(piece string, isName bool) bool) {
		pieces, text := strings.Split(sentence, "`"), ""
		for i := 0; i < len(pieces); i++ {
			text += pieces[i]
			isNext := func(part *plan.Part) bool { return part.Name != "" && PartName(part) == pieces[i+1] }
			switch {
			case i+2 < len(pieces) && slices.ContainsFunc(p.Parts, isNext):
				if !yield(text, false) || !yield(pieces[i+1], true) {
					return
				}
				text = ""
				i++
			case i+1 < len(pieces):
				text += "`"
			}
		}
		yield(text, false)
	}
}

// Place says in a sentence where the operators are in the SQL, or is empty if none was placed. The first that was
// placed counts most. A place that the plan cannot tell from others is never given as certain.
func Place(operators []*plan.Operator) string {
	placed := slices.DeleteFunc(slices.Clone(operators), func(op *plan.Operator) bool { return op.SQLLines == nil })
	if len(placed) == 0 {
		return ""
	}
	first := placed[0]
	if first.Unsure {
		return "In the SQL, it may be " + whereIs(first.Part, first.SQLLines) + "."
	}
	var here []*plan.Operator
	var elsewhere []string
	seen := map[*plan.Part]bool{}
	for _, op := range placed {
		switch {
		case op.Unsure:
		case op.Part == first.Part || !named(op.Part) && !named(first.Part):
			here = append(here, op)
		case op.Part != nil && !seen[op.Part]:
			seen[op.Part], elsewhere = true, append(elsewhere, quotedPart(op.Part))
		}
	}
	sentence := "In the SQL, it is " + whereIs(first.Part, plan.SQLLinesOf(here))
	if elsewhere != nil {
		sentence += ", and also in " + List(elsewhere)
	}
	return sentence + "."
}

func named(part *plan.Part) bool { return part != nil && part.HasName() }

// whereIs gives a part if it has a name. The rest of a statement is better told by the lines themselves.
func whereIs(part *plan.Part, lines []plan.Lines) string {
	if named(part) {
		return "in " + Part(part)
	}
	return "at " + Lines(lines...)
}

// Step names the CTE, subquery or view that op is in, for a label. It is empty for the main query.
func Step(op *plan.Operator) string {
	switch {
	case op.Part == nil || op.Part.Kind == plan.MainPart:
		return ""
	case op.Unsure:
		return "perhaps in " + PartName(op.Part)
	}
	return "in " + PartName(op.Part)
}

// HotspotStep is Step for a hot spot, and is empty if that is spread over several parts.
func HotspotStep(spot plan.Hotspot) string {
	step := Step(spot.Top)
	for _, op := range spot.Operators {
		if op.Kind == spot.Top.Kind && Step(op) != step {
			return ""
		}
	}
	return step
}
