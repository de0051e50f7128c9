package workload

// The advisor's answers in the report's terms, and the user's keys in the advisor's.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/workload/advisor"
	"github.com/planscope/planscope/workload/sqlwords"
)

// Movement is what redistributions and broadcasts move, with all copies: now, and under the keys in question.
type Movement struct {
	Now     plan.Figure `json:"now"`
	Advised plan.Figure `json:"advised"`
}

// Prediction says what a set of keys would do.
type Prediction struct {
	Rows        Movement `json:"rows_moved"`
	Bytes       Movement `json:"bytes_moved"`
	Checks      []string `json:"checks"`     // to run first
	Statements  []string `json:"statements"` // in order
	Caveat      string   `json:"caveat,omitempty"`
	Gains       []Effect `json:"gains"`
	Losses      []Effect `json:"losses"`
	Exact       bool     `json:"exact"` // no allowed design is better by the model
	Assumptions []string `json:"assumptions"`
	Warnings    []string `json:"warnings,omitempty"` // against keys that the user chose
	// Outweighed has the queries whose plans ask for other keys, and which these do not help.
	Outweighed []int `json:"outweighed,omitempty"`
	// Uneven has the tables whose keys stay, though a fix would spread their rows or their work more evenly.
	Uneven []string `json:"uneven,omitempty"`

	Keys  map[*Table]advisor.Key   `json:"-"`
	Joins map[*Join]advisor.Change `json:"-"`
}

// Effect is what the keys would do to one query, over all its runs.
type Effect struct {
	Query int      `json:"query"` // its ID
	Rows  Movement `json:"rows_moved"`
	// Serial says that it would run on one worker, which it does not now. It then loses, however little it moves.
	Serial bool `json:"one_worker,omitempty"`
}

func movement(now, then float64) Movement {
	about := func(value float64) plan.Figure { return plan.Exactly(math.Round(value)).As(plan.Approximate) }
	return Movement{about(now), about(then)}
}

// A query gains or loses if what it moves changes by this share, and by this many rows.
const (
	notableShare = 0.05
	notableRows  = 100
)

func (s *Section) predict(instead map[int]advisor.Key) *Prediction {
	answer := s.advisor.Predict(instead)
	now, then := answer.Total.Now, answer.Total.Then
	p := &Prediction{
		Rows: movement(now.Rows, then.Rows), Bytes: movement(now.Bytes, then.Bytes),
		Checks: append([]string{}, answer.Checks...), Statements: append([]string{}, answer.Statements...),
		Caveat: answer.Caveat, Gains: []Effect{}, Losses: []Effect{},
		Exact: s.advisor.Exact() && instead == nil, Assumptions: s.advisor.Assumptions(),
		Keys: map[*Table]advisor.Key{}, Joins: map[*Join]advisor.Change{},
	}
	for query, change := range answer.Queries {
		effect := Effect{s.ranks[query], movement(change.Now.Rows, change.Then.Rows), answer.Serial[query]}
		switch gain, notable := change.Now.Rows-change.Then.Rows, max(notableShare*change.Now.Rows, notableRows); {
		case effect.Serial:
			p.Losses = append(p.Losses, effect)
		case gain >= notable:
			p.Gains = append(p.Gains, effect)
		case -gain >= notable:
			p.Losses = append(p.Losses, effect)
		}
	}
	size := func(e Effect) float64 { return math.Abs(e.Rows.Now.Value - e.Rows.Advised.Value) }
	for _, effects := range [][]Effect{p.Gains, p.Losses} {
		sort.SliceStable(effects, func(i, j int) bool {
			a, b := effects[i], effects[j]
			if a.Serial != b.Serial {
				return a.Serial
			}
			return cmp.Or(cmp.Compare(size(b), size(a)), a.Query-b.Query) < 0
		})
	}
	for _, table := range s.Tables {
		p.Keys[table] = answer.Keys[table.id]
		key, chosen := instead[table.id]
		if !chosen {
			continue
		}
		if reason := s.advisor.Objection(table.id, key); reason != "" {
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s (%s) is not advised: %s.", table.Label, key, reason))
		}
	}
	for _, join := range s.Joins {
		p.Joins[join] = answer.Joins[join.ends]
	}
	return p
}

// Try predicts what would move if some tables had other keys than the advised ones, and puts that into the report's
// WhatIf. It does not search, so it answers at once.
func (c *Collector) Try(r *Report, choices []Choice) error {
	declared, err := c.readChoices(choices)
	if err != nil {
		return err
	}
	for _, s := range r.Engines {
		instead := map[int]advisor.Key{}
		counted := c.engines[slices.IndexFunc(c.engines, func(t *tally) bool { return t.engine == s.Engine })]
		for _, d := range declared {
			if id, found := counted.findTable(d.Table); found && s.advisor != nil {
				instead[id] = d.Key
			}
		}
		s.WhatIf = nil
		if len(instead) > 0 {
			s.WhatIf = s.predict(instead)
		}
	}
	return nil
}

func (c *Collector) declarations(setup Setup) (declared []advisor.Declaration, err error) {
	if strings.TrimSpace(setup.DDL) != "" {
		declared, err = advisor.ReadDDL(setup.DDL)
		if err != nil {
			return nil, fmt.Errorf("the DDL cannot be used: %w", err)
		}
		for i := range declared {
			declared[i] = c.redacted(declared[i])
		}
		if !slices.ContainsFunc(declared, c.hasTable) {
			return nil, errors.New("the DDL is of none of the tables in the plans of Greenplum or Redshift")
		}
	}
	keys, err := c.readChoices(setup.Keys)
	keys = slices.DeleteFunc(keys, func(d advisor.Declaration) bool { return d.Key.Style == advisor.Keep })
	return append(declared, keys...), err
}

func (c *Collector) hasTable(d advisor.Declaration) bool {
	return slices.ContainsFunc(c.engines, func(t *tally) bool {
		_, found := t.findTable(d.Table)
		return found && t.profile.StoresByKey
	})
}

func (c *Collector) readChoices(choices []Choice) (declared []advisor.Declaration, err error) {
	for _, choice := range choices {
		var d advisor.Declaration
		d.Table, _ = slices.Concat(sqlwords.Statements(choice.Table)...).Table()
		d.Key, err = advisor.ReadKey(choice.Key)
		if err != nil {
			return nil, fmt.Errorf("%s cannot have the key %q: %w", choice.Table, choice.Key, err)
		}
		d = c.redacted(d)
		if !c.hasTable(d) {
			return nil, fmt.Errorf("no plan of Greenplum or Redshift has a table %s", choice.Table)
		}
		if err := c.checkKey(d); err != nil {
			return nil, fmt.Errorf("%s cannot have the key %q: %w", choice.Table, choice.Key, err)
		}
		declared = append(declared, d)
	}
	return declared, nil
}

// checkKey refuses a key that the table's engine cannot have.
func (c *Collector) checkKey(d advisor.Declaration) error {
	for _, t := range c.engines {
		if _, found := t.findTable(d.Table); found && t.profile.KeyIsOneColumn && len(d.Key.Columns) > 1 {
			return errors.New(t.profile.Name + " distributes a table by one column only")
		}
	}
	return nil
}

// redacted gives the user's names as the workload has them.
func (c *Collector) redacted(d advisor.Declaration) advisor.Declaration {
	if c.mapping == nil {
		return d
	}
	d.Table = c.mapping.Table(d.Table)
	for _, names := range slices.Concat(d.Unique, [][]string{d.Columns, d.Key.Columns}) {
		for i, name := range names {
			names[i] = c.mapping.Name(name)
		}
	}
	return d
}
