package workload

// A redacted workload counts redacted plans. The user's DDL and keys still have the real names, so those are kept for
// the tables, and never shown.

import (
	"strings"

	"github.com/planscope/planscope/internal/bind"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
)

// shown gives a table's name as the report has it.
func (c *Collector) shown(name plan.Table) plan.Table {
	if c.mapping == nil {
		return name
	}
	shown := c.mapping.Table(name)
	shown.Ambiguous = name.Ambiguous
	if _, seen := c.realNames[shown]; !seen {
		c.realNames[shown] = keepName(name)
	}
	shown.Namesake = name.Namesake
	return shown
}

// realName undoes shown.
func (c *Collector) realName(shown plan.Table) plan.Table {
	if name, hidden := c.realNames[shown]; hidden {
		return name
	}
	return shown
}

func (c *Collector) shownColumn(name string) string {
	if c.mapping == nil {
		return name
	}
	return c.mapping.Name(name)
}

func (c *Collector) shownColumns(names []string) (shown []string) {
	for _, name := range names {
		shown = append(shown, c.shownColumn(name))
	}
	return shown
}

// keepName makes a name fit to be kept, and to be compared with those of other plans.
func keepName(name plan.Table) plan.Table {
	return plan.Table{
		Catalog: strings.Clone(name.Catalog), Schema: strings.Clone(name.Schema), Name: strings.Clone(name.Name),
		Ambiguous: name.Ambiguous,
	}
}

// redact replaces a plan with its redacted form, and hands on what only the real names showed.
func (c *Collector) redact(a *arrival) error {
	original, s := a.plan, &a.statement
	c.mapping.Learn(original)
	redacted, err := parser.Parse(c.mapping.Text(original), original.Engine)
	if err != nil {
		return err
	}
	a.plan, s.text, s.name = redacted[0], "", ""
	if original.Bound() {
		bind.Plan(a.plan, nil)
	}
	for i, op := range a.plan.Operators[:min(len(a.plan.Operators), len(original.Operators))] {
		if reads := original.Operators[i].Reads; reads != nil && op.Reads != nil {
			op.Reads.Table, op.Reads.Temporary = c.shown(reads.Table), reads.Temporary
		}
	}
	for i, table := range s.writes {
		s.writes[i] = c.shown(table)
	}
	if s.tested == nil {
		return nil
	}
	tested := map[string]bool{}
	for _, op := range original.Operators {
		if op.Reads != nil {
			for _, key := range op.Reads.PartitionKeys {
				tested[c.mapping.Name(key)] = s.tested[key]
			}
		}
	}
	s.tested = tested
	return nil
}
