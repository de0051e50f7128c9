package workload

import (
	"errors"
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/workload/advisor"
)

// Schema is the version of the JSON. Fields may be added within one version.
const Schema = 1

// Report is what a workload comes to.
type Report struct {
	Schema  int      `json:"schema"`
	Runs    int      `json:"runs"`
	Repeats int      `json:"repeats"` // runs that were given again, and skipped
	Files   []string `json:"files"`
	Unread  []Unread `json:"unread"`
	// Tables are those of all engines, and RowsMoved is the sum over the engines that have advice.
	Tables    []*Table   `json:"tables"`
	RowsMoved *Movement  `json:"rows_moved,omitempty"`
	Engines   []*Section `json:"engines"` // the one with the most runs first
}

// Section is the report on one engine's plans.
type Section struct {
	Engine       plan.Engine `json:"engine"`
	Runs         int         `json:"runs"`
	Incomplete   int         `json:"incomplete,omitempty"` // runs whose plan is only partly there
	Time         plan.Figure `json:"time_ms,omitzero"`
	CPU          plan.Figure `json:"cpu_ms,omitzero"` // in Trino
	Queries      []*Query    `json:"queries"`
	Fixes        []*Fix      `json:"fixes"`
	Tables       []*Table    `json:"-"`
	Joins        []*Join     `json:"joins"`
	Distribution *Prediction `json:"distribution,omitempty"` // under the advice
	WhatIf       *Prediction `json:"what_if,omitempty"`
	// Doubts says which names of tables are ambiguous, and which were settled without proof.
	Doubts []string `json:"doubts,omitempty"`

	tally   *tally
	advisor *advisor.Advisor
	ranks   []int
}

// ErrNoPlans refuses a workload without any.
var ErrNoPlans = errors.New("no plan was found")

// Report sums up what has been read. It can be called again with another setup.
func (c *Collector) Report(setup Setup) (*Report, error) {
	if c.plans == 0 {
		return nil, c.errNothingRead()
	}
	c.countHeld()
	settled, unread, err := c.applyDDL(setup)
	if err != nil {
		return nil, err
	}
	keys, err := c.readChoices(setup.Keys, settled)
	if err != nil {
		return nil, err
	}
	r := &Report{Schema: Schema, Runs: c.plans, Repeats: c.repeats, Files: c.files, Tables: []*Table{}}
	r.Unread = append(append([]Unread{}, c.unread...), unread...)
	for _, t := range settled {
		r.Engines = append(r.Engines, c.section(t, keys[t], setup.Nodes))
	}
	slices.SortStableFunc(r.Engines, func(a, b *Section) int { return b.Runs - a.Runs })
	for _, s := range r.Engines {
		r.Tables = append(r.Tables, s.Tables...)
		if s.Distribution == nil {
			continue
		}
		if r.RowsMoved == nil {
			r.RowsMoved = &Movement{}
		}
		moved := s.Distribution.Rows
		r.RowsMoved.Now, r.RowsMoved.Advised = r.RowsMoved.Now.Plus(moved.Now), r.RowsMoved.Advised.Plus(moved.Advised)
	}
	return r, c.Try(r, setup.WhatIf)
}

// section takes a tally that is settled, and the present keys that the user typed.
func (c *Collector) section(t *tally, keys map[int]advisor.Key, nodes int) *Section {
	s := &Section{Engine: t.engine, Runs: t.runs, Incomplete: t.partial, Time: t.time.Total(), Joins: t.rankJoins()}
	s.Queries, s.ranks = t.rankQueries()
	s.CPU = t.cpu.Total()
	s.tally, s.Doubts = t, c.doubts(t)
	tables := make([]advisor.Table, len(t.tables))
	for id := range tables {
		tables[id].Home = t.home(id)
		if tables[id].Home == id {
			tables[id] = c.advisorTable(t, id)
		}
		if key, typed := keys[id]; typed && key.Style != advisor.Keep {
			tables[id].Declared.Key = key
		}
	}
	s.advisor = advisor.New(&t.evidence, tables, nodes)
	s.Tables = t.rankTables(s.advisor)
	if s.advisor != nil {
		s.Distribution = s.predict(nil)
	}
	s.Fixes = c.settleFixes(s)
	return s
}
