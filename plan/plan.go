// Package plan is the engine-neutral model of a query plan.
//
// Figures mean the same for every engine: totals over the cluster and over all loops, an operator's own
// rather than cumulative, in rows, bytes and milliseconds. What an engine printed is kept in Details.
package plan

import (
	"iter"
	"strings"
)

// Engine is a dialect family.
type Engine string

// Presto, Athena and Starburst count as Trino; Cloudberry counts as Greenplum.
const (
	Trino     Engine = "trino"
	Greenplum Engine = "greenplum"
	Redshift  Engine = "redshift"
	Postgres  Engine = "postgres"
	Kognitio  Engine = "kognitio"
)

// Engines lists every engine.
var Engines = []Engine{Trino, Greenplum, Redshift, Postgres, Kognitio}

// Flavour is a relative of an engine that prints the same plans and accepts other SQL.
type Flavour string

// The flavours. An engine's own plans, and those that do not show, have none.
const (
	Athena Flavour = "athena"
	Presto Flavour = "presto"
)

// Plan is one EXPLAIN output.
type Plan struct {
	Engine         Engine  `json:"engine"`
	Flavour        Flavour `json:"flavour,omitempty"`
	Release        int     `json:"release,omitempty"` // the major version, where the plan shows it: 434, 6
	Line           int     `json:"line"`              // where it starts in the input
	Version        string  `json:"version,omitempty"`
	Optimizer      string  `json:"optimizer,omitempty"` // Greenplum: ORCA or Planner
	Analyzed       bool    `json:"analyzed"`
	StagesInferred bool    `json:"stages_inferred"`      // the engine printed no stages
	Verbose        bool    `json:"-"`                    // Greenplum and PostgreSQL: it prints what each operator puts out
	Incomplete     bool    `json:"incomplete,omitempty"` // part of it is not in the paste, as a notice says
	SQL            string  `json:"sql,omitempty"`        // the statement, if it was pasted too
	Statement      Excerpt `json:"-"`                    // the one in SQL that the plan is bound to
	SQLRefusal     string  `json:"-"`                    // why the SQL that was given last is not marked; also a notice
	AddedSQL       string  `json:"-"`                    // that was given apart from the plan. It takes the place of SQL if it fits
	Label          string  `json:"label,omitempty"`      // what the statement's tool calls it, such as a dbt model
	Error          string  `json:"error,omitempty"`      // the error message, if one was pasted too
	Verdict        string  `json:"verdict"`
	Health         Health  `json:"health"`
	Phases         []Phase `json:"phases,omitempty"` // they add up to the elapsed time
	Work           Metric  `json:"work,omitempty"`   // what shares are shares of; empty if the plan has no figures
	Totals         Totals  `json:"totals"`
	Funnel         Funnel  `json:"funnel,omitzero"`

	// Only the record of a query that ran has these.
	State    State     `json:"state,omitempty"`
	Failure  *Failure  `json:"failure,omitempty"`
	Run      *Run      `json:"run,omitempty"`
	Timeline *Timeline `json:"timeline,omitempty"` // when its parts ran, where the input tells
	Source   string    `json:"-"`                  // the text that Line counts in, if the input was a query's JSON

	Stages    Stages      `json:"stages"`
	Operators Operators   `json:"operators"` // in printed order
	Exchanges []*Exchange `json:"exchanges"`
	Links     []*Link     `json:"links"`
	Findings  []*Finding  `json:"findings"` // most important first
	Strengths []Strength  `json:"strengths"`
	Notices   []Notice    `json:"notices"`
	Parts     []*Part     `json:"sql_parts,omitempty"` // in the order of the SQL, if it fits the plan
	Facts

	Proof *Proof `json:"-"` // if the plan is the output of a proof script

	Details  []Detail `json:"details,omitempty"`  // header and footer lines
	Warnings []Detail `json:"warnings,omitempty"` // the engine's own
	Fallback Detail   `json:"fallback,omitzero"`  // Greenplum's message that ORCA gave up. Its value is the reason, if any

	// Only rows from Redshift's system views tell these.
	Alerts   []Alert  `json:"alerts,omitempty"`
	History  History  `json:"-"`
	StepRows StepRows `json:"-"` // set if they came without a plan's text

	// AllWork is the whole that shares are parts of, in Work's unit. It is more than the operators' sum where the
	// plan shows that there was other work: in lines that were cut off, or in tasks that have yet to report.
	AllWork Figure `json:"-"`

	Flow    []*Operator `json:"-"` // every operator before the inputs that feed it, across stages
	Rebuilt bool        `json:"-"` // the tree comes from the order of the operators, not their indentation

	TotalEstimates bool `json:"-"` // Greenplum: the printed rows are of all segments, as in JSON up to 6
	MergeUnprinted bool `json:"-"` // Trino: the stage that merges an ORDER BY ran, and totals lack it
}

// Greenplum's two optimizers, whose costs are on unrelated scales.
const (
	ORCA    = "ORCA"
	Planner = "Postgres planner"
)

// Totals describe the whole query.
type Totals struct {
	Queued       Figure `json:"queued_ms,omitzero"`
	Planning     Figure `json:"planning_ms,omitzero"`
	Compiling    Figure `json:"compiling_ms,omitzero"` // by JIT, in the slowest stage. It is part of Execution
	Execution    Figure `json:"execution_ms,omitzero"` // wall clock, as printed: Trino's includes its planning
	Elapsed      Figure `json:"elapsed_ms,omitzero"`   // wall clock from submission, queueing and planning included
	CPU          Figure `json:"cpu_ms,omitzero"`
	RowsRead     Figure `json:"rows_read,omitzero"`
	RowsMoved    Figure `json:"rows_moved,omitzero"`
	BytesMoved   Figure `json:"bytes_moved,omitzero"`
	PeakMemory   Figure `json:"peak_memory_bytes,omitzero"`  // of the query, or else of its hungriest stage
	MemoryGiven  Figure `json:"memory_given_bytes,omitzero"` // the statement's quota on a worker
	MemoryWanted Figure `json:"memory_wanted_bytes,omitzero"`
	Spilled      Figure `json:"spilled_bytes,omitzero"`
}

// Funnel counts the rows on their way to the result, to show how few of those that were handled it holds.
type Funnel struct {
	Read     Figure `json:"read,omitzero"`   // by all the scans
	Joined   Figure `json:"joined,omitzero"` // returned by the largest join
	Moved    Figure `json:"moved,omitzero"`  // by all the exchanges
	Returned Figure `json:"returned,omitzero"`
	Writes   bool   `json:"writes,omitempty"` // the result goes into a table
}

// RowsRead is what a scan adds to the plan's rows read.
func (p *Plan) RowsRead(scan *Operator) Figure {
	switch {
	case !p.Analyzed || scan.Rows.Known():
		return scan.RowsRead()
	case p.State.Partial(): // an estimate is of the whole run
		return Figure{}
	}
	return scan.RowsRead().As(Approximate) // its actual rows were cut off, so the estimate stands in
}

// Line is a line of a plan.
type Line struct {
	Number int // in the original input, from 1
	Indent int // columns of leading space that are no longer in Text
	Text   string
}

// Detail is a line under an operator, a stage or the plan, as printed.
type Detail struct {
	Key   string `json:"key,omitempty"`
	Value string `json:"value"`
	Line  int    `json:"line"`
}

// String gives the line back.
func (d Detail) String() string {
	if d.Key == "" {
		return d.Value
	}
	return d.Key + ": " + d.Value
}

// Settings yields the names and values of a line such as "Settings: optimizer=on, work_mem = '4MB'".
func (d Detail) Settings() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for pair := range strings.FieldsFuncSeq(d.Value, func(r rune) bool { return r == ',' || r == ';' }) {
			name, value, _ := strings.Cut(pair, "=")
			if !yield(strings.TrimSpace(name), strings.Trim(value, " '")) {
				return
			}
		}
	}
}

// Find returns the first detail with the given key, or one whose Line is 0.
func Find(details []Detail, key string) Detail {
	for _, d := range details {
		if d.Key == key {
			return d
		}
	}
	return Detail{}
}

// Notice says what was repaired, guessed, missing or not understood.
type Notice struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Notify adds a notice.
func (p *Plan) Notify(line int, message string) {
	p.Notices = append(p.Notices, Notice{line, message})
}

// NotifyLoss adds a notice that part of the plan is missing, so that it cannot pass for the whole.
func (p *Plan) NotifyLoss(line int, message string) {
	p.Incomplete = true
	p.Notify(line, message)
}

// New returns an empty plan whose lists are not nil, so that JSON never has null for one.
func New(engine Engine) *Plan {
	return &Plan{
		Engine: engine, Exchanges: []*Exchange{}, Links: []*Link{},
		Findings: []*Finding{}, Strengths: []Strength{}, Notices: []Notice{},
	}
}
