package compare

// What changed in the SQL, and what each of its parts took before and after.

import (
	"sort"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/planscope/planscope/plan"
)

// PartChange is one CTE, subquery or view in both statements. Before or After is nil if only the other has it.
type PartChange struct {
	Name   string     `json:"name"`
	Before *plan.Part `json:"before"`
	After  *plan.Part `json:"after"`
}

// Times gives the part's own time in each plan, which is unknown where it is absent.
func (c PartChange) Times() (before, after plan.Figure) {
	if c.Before != nil {
		before = c.Before.Time
	}
	if c.After != nil {
		after = c.After.Time
	}
	return before, after
}

// sqlDiff gives a unified diff of the two statements, or "" unless both are known and they differ.
func (c *Comparison) sqlDiff() string {
	if !c.Before.Bound() || !c.After.Bound() {
		return ""
	}
	// The lines above a statement are left empty, so that the diff has the line numbers of the findings.
	statement := func(p *plan.Plan) string {
		return strings.Repeat("\n", strings.Count(p.SQL[:p.Statement.From], "\n")) + p.Statement.In(p.SQL) + "\n"
	}
	before, after := statement(c.Before), statement(c.After)
	if strings.TrimSpace(before) == strings.TrimSpace(after) {
		return ""
	}
	// The first line is the command that would have made it.
	_, unified, _ := strings.Cut(string(diff.Diff("before", []byte(before), "after", []byte(after))), "\n")
	return unified
}

// partChanges pairs the parts by name, and puts first those whose time changed most. With one part, the totals say all.
func (c *Comparison) partChanges() (changes []PartChange) {
	if !c.timed() || !c.Before.Bound() || !c.After.Bound() || len(c.Before.Parts)+len(c.After.Parts) == 2 {
		return nil
	}
	places := map[string]int{}
	for i, key := range partKeys(c.Before.Parts) {
		places[key] = i
		changes = append(changes, PartChange{Name: c.Before.Parts[i].Name, Before: c.Before.Parts[i]})
	}
	for i, key := range partKeys(c.After.Parts) {
		part := c.After.Parts[i]
		if place, found := places[key]; found {
			changes[place].Name, changes[place].After = part.Name, part
		} else {
			changes = append(changes, PartChange{Name: part.Name, After: part})
		}
	}
	size := func(change PartChange) float64 {
		before, after := change.Times()
		return max(before.Value-after.Value, after.Value-before.Value)
	}
	sort.SliceStable(changes, func(i, j int) bool { return size(changes[i]) > size(changes[j]) })
	return changes
}

// partKeys numbers the parts that have one name. A subquery without an alias is named by its line, which may move.
func partKeys(parts []*plan.Part) (keys []string) {
	counts := map[string]int{}
	for _, part := range parts {
		name := strings.TrimSuffix(part.Name, " "+strconv.Itoa(part.Lines[0]))
		counts[name]++
		keys = append(keys, name+"\x00"+strconv.Itoa(counts[name]))
	}
	return keys
}
