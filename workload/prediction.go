package workload

// The advisor's answers in the report's terms.

import (
	"cmp"
	"fmt"
	"math"
	"sort"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/workload/advisor"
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
	var settled []*tally
	for _, s := range r.Engines {
		settled = append(settled, s.tally)
	}
	instead, err := c.readChoices(choices, settled)
	if err != nil {
		return err
	}
	for _, s := range r.Engines {
		s.WhatIf = nil
		if keys := instead[s.tally]; keys != nil && s.advisor != nil {
			s.WhatIf = s.predict(keys)
		}
	}
	return nil
}
