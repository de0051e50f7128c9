package parser

// SQL that is added to a plan goes into the plan's text, below it and between two marks. So links, saved plans,
// history and embeds keep it without knowing of it, and the plan's lines keep their numbers. The marks also keep the
// SQL from being unwrapped as if it were part of a plan: it is read exactly as it was given.

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

const (
	addedStart   = "-- Planscope SQL, version "
	addedVersion = "1"
	addedFor     = ", for plan "
	addedEnd     = "-- End of Planscope SQL"
)

// Added is SQL that was added to a text.
type Added struct {
	SQL  string
	Plan int // from 1, or 0 for every plan of the text
}

// String writes the SQL between its marks.
func (a Added) String() string {
	start := addedStart + addedVersion
	if a.Plan > 0 {
		start += addedFor + strconv.Itoa(a.Plan)
	}
	body := strings.ReplaceAll("\n"+strings.TrimSpace(a.SQL), "\n"+addedEnd, "\n "+addedEnd)
	return start + body + "\n" + addedEnd + "\n"
}

// Add returns text with SQL added, in place of any that was added for the same plan.
func Add(text string, added Added) string {
	rest, earlier, err := CutAdded(text)
	if err != nil {
		rest, earlier = text, nil
	}
	var out strings.Builder
	out.WriteString(strings.TrimRight(rest, "\r\n") + "\n\n")
	for _, kept := range earlier {
		if kept.Plan != added.Plan && added.Plan > 0 {
			out.WriteString(kept.String())
		}
	}
	return out.String() + added.String()
}

// CutAdded takes the added SQL out of text, and leaves empty lines in its place.
func CutAdded(text string) (rest string, added []Added, err error) {
	if !strings.Contains(text, addedStart) {
		return text, nil, nil
	}
	var outside, inside strings.Builder
	var open *Added
	finish := func() {
		open.SQL = strings.TrimSpace(strings.ReplaceAll(inside.String(), "\r\n", "\n"))
		added, open = append(added, *open), nil
		inside.Reset()
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		bare := strings.TrimRight(line, " \r\n")
		heading, starts := strings.CutPrefix(bare, addedStart)
		switch {
		case open != nil && bare == addedEnd:
			finish()
		case open != nil:
			inside.WriteString(line)
		case starts:
			version, forPlan, _ := strings.Cut(heading, addedFor)
			if version != addedVersion {
				return "", nil, plan.AtLine(number, fmt.Errorf(
					"line %d starts SQL that a newer release of Planscope added; open it with that release", number))
			}
			open = &Added{}
			open.Plan, _ = strconv.Atoi(forPlan)
		default:
			outside.WriteString(line)
			continue
		}
		outside.WriteString("\n")
	}
	if open != nil {
		finish()
	}
	return outside.String(), added, nil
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

// giveAdded hands each plan the SQL that was added for it last.
func giveAdded(plans []*plan.Plan, added []Added) {
	for _, each := range added {
		for i, p := range plans {
			if each.Plan == 0 || each.Plan == i+1 {
				p.AddedSQL = each.SQL
			}
		}
	}
}
