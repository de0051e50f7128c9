package parser

// What is added to a plan, its SQL or its table facts, goes into the plan's text, below it and between two marks. So
// links, saved plans, history and embeds keep it without knowing of it, and the plan's lines keep their numbers. The
// marks also keep it from being unwrapped as if it were part of a plan: it is read exactly as it was given.

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

const (
	addedStart   = "-- Planscope "
	addedVersion = "1"
	addedFor     = ", for plan "
	addedEnd     = "-- End of Planscope "
)

// Added is what was added to a text. It has either SQL or facts.
type Added struct {
	SQL   string
	Facts string // as records
	Plan  int    // from 1, or 0 for every plan of the text
}

// The kinds, as the marks name them.
const (
	addedSQL   = "SQL"
	addedFacts = "table facts"
)

func (a Added) kind() string {
	if a.Facts != "" {
		return addedFacts
	}
	return addedSQL
}

func startMark(kind string) string { return addedStart + kind + ", version " }

// String writes it between its marks.
func (a Added) String() string {
	start, end := startMark(a.kind())+addedVersion, addedEnd+a.kind()
	if a.Plan > 0 {
		start += addedFor + strconv.Itoa(a.Plan)
	}
	body := strings.ReplaceAll("\n"+trimEnd(cmp.Or(a.Facts, a.SQL)), "\n"+end, "\n "+end)
	return start + body + "\n" + end + "\n"
}

// Add returns text with additions, each in place of any of its kind that was added for the same plan.
func Add(text string, additions ...Added) string {
	rest, earlier, err := CutAdded(text)
	if err != nil {
		rest, earlier = text, nil
	}
	type place struct {
		kind string
		plan int
	}
	taken := map[place]bool{}
	for _, added := range additions {
		taken[place{added.kind(), added.Plan}] = true
	}
	var out strings.Builder
	out.WriteString(strings.TrimRight(rest, "\r\n") + "\n\n")
	for _, kept := range earlier {
		if !taken[place{kept.kind(), kept.Plan}] && !taken[place{kept.kind(), 0}] {
			out.WriteString(kept.String())
		}
	}
	for _, added := range additions {
		out.WriteString(added.String())
	}
	return out.String()
}

// AddFacts returns the plans' text with what is known of each one's tables, and nothing of any other table.
func AddFacts(text string, plans []*plan.Plan) string {
	var additions []Added
	for i, p := range plans {
		if p.FactsText != "" {
			additions = append(additions, Added{Facts: p.FactsText, Plan: i + 1})
		}
	}
	switch {
	case additions == nil:
		return text
	case len(plans) == 1:
		additions[0].Plan = 0
	}
	return Add(text, additions...)
}

// CutAdded takes what was added out of text, and leaves empty lines in its place.
func CutAdded(text string) (rest string, added []Added, err error) {
	if !strings.Contains(text, addedStart) {
		return text, nil, nil
	}
	var outside, inside strings.Builder
	open, forPlan := "", 0 // the kind whose start has been read
	finish := func() {
		body := trimEnd(strings.ReplaceAll(inside.String(), "\r\n", "\n"))
		switch {
		case open == addedSQL:
			added = append(added, Added{SQL: body, Plan: forPlan})
		case body != "":
			added = append(added, Added{Facts: body, Plan: forPlan})
		}
		open = ""
		inside.Reset()
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		bare := strings.TrimRight(line, " \r\n")
		kind, heading := cutStartMark(bare)
		switch {
		case open != "" && bare == addedEnd+open:
			finish()
		case open != "":
			inside.WriteString(line)
		case kind != "":
			version, planNumber, _ := strings.Cut(heading, addedFor)
			if version != addedVersion {
				return "", nil, plan.AtLine(number, fmt.Errorf(
					"line %d starts %s that a newer release of Planscope added; open it with that release", number, kind))
			}
			open = kind
			forPlan, _ = strconv.Atoi(planNumber)
		default:
			outside.WriteString(line)
			continue
		}
		outside.WriteString("\n")
	}
	if open != "" {
		finish()
	}
	return outside.String(), added, nil
}

// cutStartMark returns the kind that a line starts, or "", and what follows the word "version".
func cutStartMark(line string) (kind, heading string) {
	if !strings.HasPrefix(line, addedStart) {
		return "", ""
	}
	for _, kind := range []string{addedSQL, addedFacts} {
		if heading, found := strings.CutPrefix(line, startMark(kind)); found {
			return kind, heading
		}
	}
	return "", ""
}

// IsFacts reports whether text tells of tables and holds no plan, so that it can be added to one. A dump has queries
// too, so this is asked before IsSQL.
func IsFacts(text string) bool {
	_, err := Read(text, "")
	return err != nil && catalog.Holds(text)
}

// IsSQL reports whether text holds a query and no plan, so that it can be added to one.
func IsSQL(text string) bool {
	if _, err := Read(text, ""); err == nil {
		return false
	}
	for s := range sql.Statements(text, "") {
		// Prose may start with "With" or "Select", but is then not understood.
		if query := s.Query(); query != nil && (query.Understood() || readsTable(query)) || s.Err != nil && startsStatement(s.Root.In(text)) {
			return true
		}
	}
	return false
}

func readsTable(query *sql.Node) bool {
	for n := range query.Nodes() {
		if n.Kind == sql.Table || n.Kind == sql.Target {
			return true
		}
	}
	return false
}

// giveAdded hands each plan the SQL and the facts that were added for it last.
func giveAdded(plans []*plan.Plan, added []Added) {
	for _, each := range added {
		for i, p := range plans {
			switch {
			case each.Plan != 0 && each.Plan != i+1:
			case each.kind() == addedFacts:
				p.Given.Added = each.Facts
			default:
				p.AddedSQL = each.SQL
			}
		}
	}
}

// trimEnd leaves a text's start as it is, so that its lines have the numbers that they have in the user's file.
func trimEnd(text string) string { return strings.TrimRight(text, " \t\r\n") }
