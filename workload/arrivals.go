package workload

// From a piece of a file to the runs that are counted.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
)

// arrival is a plan on its way to being counted.
type arrival struct {
	plan      *plan.Plan
	statement statement
	place     Place
	when      string  // sorts as the runs ran, among those of one kind of source; it may be empty
	nested    float64 // the milliseconds that it spent in statements which are counted by themselves
}

func (f *File) read(part piece) error {
	if part.fault != "" {
		f.list(part.line, "", part.fault)
		return nil
	}
	entries := readEntries(part.text)
	if entries == nil && isOtherMessage(part.text) {
		return nil
	}
	contents, err := parser.Read(part.text, f.collector.options.Engine)
	if err != nil {
		f.refuse(part, err)
		return nil
	}
	lineOf := part.lineOf
	if contents.Plans[0].Source != "" { // the lines are those of a query's record
		lineOf, entries = func(int) int { return part.line }, nil
	}
	for _, o := range contents.Omissions {
		f.list(lineOf(o.Line), o.Name, o.Cause)
	}
	dealStatements(contents.Plans)
	for i, p := range contents.Plans {
		a := &arrival{plan: p, place: Place{File: f.index, Line: lineOf(p.Line), Piece: part.line, Index: i}}
		if err := f.admit(a, part, entryOf(entries, p)); err != nil {
			return err
		}
	}
	return nil
}

// No more partial runs than this wait for their whole, as they are kept in memory.
const mostHeld = 100

// admit counts a run unless it has been met before. e is its entry in a log, or nil.
func (f *File) admit(a *arrival, part piece, e *entry) error {
	c, p := f.collector, a.plan
	a.when = startOf(p, part, e)
	if e != nil { // also of a repeat, whose caller may be new
		a.nested = f.calls.nestedTime(*e)
	}
	s, again := c.met.meet(f.identify(a, part, e), f.index)
	partial := p.Incomplete || p.State == plan.Running
	switch {
	case again && s.held != nil && !partial:
		c.repeats++
		s.held, s.partial = nil, false
	case again:
		c.repeats++
		c.outdated = c.outdated || s.partial && !partial
		return nil
	case c.plans == MaxPlans:
		return errFull
	default:
		c.plans++
	}
	a.statement = readStatement(p)
	for _, text := range a.statement.planless {
		f.list(part.line, text, parser.Unanswered)
	}
	if err := c.prepare(a); err != nil {
		c.plans--
		f.list(a.place.Line, "", err.Error())
		return nil
	}
	if partial && len(c.held) < mostHeld {
		s.held, s.partial, c.held = a, true, append(c.held, s)
		return nil
	}
	c.count(a)
	return nil
}

// startOf gives a text by which runs sort as they ran. Trino's ids start with the time, and Redshift's rise.
func startOf(p *plan.Plan, part piece, e *entry) string {
	switch {
	case p.Run != nil:
		return strings.Clone(p.Run.ID)
	case part.query != "":
		return fmt.Sprintf("%020s", part.query)
	case e != nil && e.end > 0:
		return strings.Clone(e.second + e.fraction)
	}
	return ""
}

// prepare redacts and analyzes a plan.
func (c *Collector) prepare(a *arrival) error {
	a.statement.bind(a.plan)
	a.statement.noteHistory(a.plan)
	c.markTemporary(a)
	c.noteUnqualified(a)
	if c.mapping != nil {
		if err := c.redact(a); err != nil {
			return err
		}
	}
	analyzer.Context{InWorkload: true}.Analyze(a.plan, rules.All)
	return nil
}

// noteUnqualified remembers the tables that the SQL reaches with no schema, which are on the user's search_path.
func (c *Collector) noteUnqualified(a *arrival) {
	tables := slices.Clone(a.statement.writes)
	for _, op := range a.plan.Operators {
		if isTable(op) {
			tables = append(tables, op.Reads.Table)
		}
	}
	for _, table := range tables {
		if qualified, named := a.statement.qualified[table.Name]; named && !qualified {
			c.unqualified[keepName(table)] = true
		}
	}
}

// markTemporary keeps DDL away from the tables that are gone with their session, and from the engine's catalog. Each
// session has its own schema for the first kind, but its statements mean the same table.
func (c *Collector) markTemporary(a *arrival) {
	for _, table := range a.statement.temporary {
		c.temporary[strings.Clone(table.Name)] = true
	}
	for _, op := range a.plan.Operators {
		if op.Reads == nil {
			continue
		}
		table := &op.Reads.Table
		if strings.HasPrefix(table.Schema, temporarySchema) {
			table.Schema = temporarySchema
		}
		ofSession := table.Schema == temporarySchema || table.Schema == "" && c.temporary[table.Name] ||
			strings.HasPrefix(table.Name, "#") // in Redshift
		op.Reads.Temporary = op.Reads.Temporary || ofSession || a.plan.Engine != plan.Trino && isCatalog(table.Name)
	}
}

const temporarySchema = "pg_temp"

func isCatalog(table string) bool {
	prefix, _, found := strings.Cut(table, "_")
	return found && slices.Contains([]string{"pg", "gp", "stl", "stv"}, prefix)
}

func (c *Collector) count(a *arrival) {
	engine := a.plan.Engine
	at := slices.IndexFunc(c.engines, func(t *tally) bool { return t.engine == engine })
	if at < 0 {
		at, c.engines = len(c.engines), append(c.engines, newTally(engine))
	}
	c.engines[at].add(a)
}

// countHeld counts the partial runs whose whole has not come.
func (c *Collector) countHeld() {
	for _, s := range c.held {
		if s.held != nil {
			c.count(s.held)
			s.held = nil
		}
	}
	c.held = nil
}
