package advisor

// The advisor's answers.

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/fixes"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

// Verdict is the advice for one table.
type Verdict struct {
	Present  Key       `json:"present"`
	Declared bool      `json:"present_declared,omitempty"` // by the user; otherwise it is inferred
	Advice   Key       `json:"advice"`
	Refused  []Refusal `json:"refused,omitempty"` // keys that would have moved less
	Options  []Key     `json:"-"`                 // the keys that are worth trying
}

// Refusal is a key that was not advised, and why.
type Refusal struct {
	Key    Key    `json:"key"`
	Reason string `json:"reason"`
}

// Verdict gives the advice for a table. A catalog or an external table cannot be altered.
func (a *Advisor) Verdict(table int) (v Verdict, alterable bool) {
	t := a.all[table]
	v = Verdict{Present: t.options[a.present[table]], Declared: t.keyIsDeclared(), Advice: Key{Style: Keep}}
	if t.engines {
		return v, false
	}
	if a.Changes(table) {
		v.Advice = t.options[a.advised[table]]
	}
	least := a.movedWith(table, a.advised[table])
	for option, key := range t.options {
		if !key.advisable() {
			continue
		}
		v.Options = append(v.Options, key)
		reason := a.ruledOut(t, key)
		if reason == "" {
			continue
		}
		if key.Equal(t.skewedKey) || option != a.present[table] && a.movedWith(table, option)+leastGainBytes < least {
			v.Refused = append(v.Refused, Refusal{key, reason})
		}
	}
	return v, true
}

// Changes reports whether the advice gives a table another key.
func (a *Advisor) Changes(table int) bool {
	home := a.all[table].Home
	return a.advised[home] != a.present[home]
}

// Rows gives a table's size, which for a replicated one is that of one copy.
func (a *Advisor) Rows(table int) plan.Figure { return a.all[table].Rows }

// movedWith gives the bytes that a table's queries would move if it took an option, and the others their advice.
func (a *Advisor) movedWith(table, option int) (bytes float64) {
	advised := a.advised[table]
	a.advised[table] = option // a copy for each table would take quadratic time
	for _, f := range a.all[table].flows {
		bytes += f.replan(a.advised, nil).Bytes
	}
	a.advised[table] = advised
	return bytes
}

// Objection says why a key would not be advised for a table, or is empty.
func (a *Advisor) Objection(table int, key Key) string {
	t := a.all[table]
	if key.Equal(t.options[a.present[table]]) {
		return ""
	}
	for _, name := range key.Columns {
		if !t.has(name) {
			return "no plan uses a column " + name + " of this table"
		}
	}
	return a.ruledOut(t, key)
}

// ruledOut says why a table cannot be given a key, or should not be.
func (a *Advisor) ruledOut(t *table, key Key) string { return cmp.Or(t.Barred, a.objection(t, key)) }

// Exact reports whether the search proved that no allowed design is better.
func (a *Advisor) Exact() bool { return a.exact }

// Change is what something moves now and would move.
type Change struct{ Now, Then Volume }

func (c Change) plus(other Change) Change {
	return Change{c.Now.plus(other.Now), c.Then.plus(other.Then)}
}

// Prediction is the data that a design would move, by redistribution and broadcast, with all copies.
type Prediction struct {
	Total   Change
	Queries map[int]Change
	Serial  map[int]bool // the queries that would come to run on one worker
	Joins   map[[2]int]Change
	Keys    []Key // of each table
	// Statements bring the design about, and Checks should be run before them.
	Statements, Checks []string
	Caveat             string
}

// Predict plans the workload again under the advice, with some tables' keys replaced. Keep stands for the present one.
func (a *Advisor) Predict(instead map[int]Key) Prediction {
	d := slices.Clone(a.advised)
	for table, key := range instead {
		d[table] = a.present[table]
		if key.Style != Keep {
			d[table] = a.all[table].option(key)
		}
	}
	p := Prediction{Queries: map[int]Change{}, Joins: map[[2]int]Change{}, Serial: map[int]bool{}}
	for _, f := range a.flows {
		if f.runsOnOneWorker(d) && !f.runsOnOneWorker(a.present) {
			p.Serial[f.query] = true
		}
		// Where the keys make no difference to a query, its own plan is the better prediction.
		unchanged := f.replan(d, nil) == f.replan(a.present, nil)
		f.replan(d, func(n *node, moved Volume) {
			change := Change{f.observed(n), moved}
			if unchanged {
				change.Then = change.Now
			}
			p.Total, p.Queries[f.query] = p.Total.plus(change), p.Queries[f.query].plus(change)
			if n.kind == joinStep {
				p.Joins[n.ends] = p.Joins[n.ends].plus(change)
			}
		})
	}
	for i, t := range a.all {
		p.Keys = append(p.Keys, t.options[d[i]])
	}
	a.writeStatements(&p, d)
	return p
}

// writeStatements puts the replicas first, which are quick and help at once, and then the tables by size, the largest
// first, since its partners gain nothing until it has moved.
func (a *Advisor) writeStatements(p *Prediction, d design) {
	var changed []int
	for i, t := range a.all {
		if d[i] != a.present[i] && !t.engines && t.Barred == "" {
			changed = append(changed, i)
		}
	}
	hashedLast := func(table int) int { return min(len(p.Keys[table].Columns), 1) }
	sort.SliceStable(changed, func(i, j int) bool {
		x, y := changed[i], changed[j]
		return cmp.Or(hashedLast(x)-hashedLast(y), cmp.Compare(a.all[y].Rows.Value, a.all[x].Rows.Value)) < 0
	})
	remedies := a.profile.Remedies
	var analyses []string
	for _, table := range changed {
		name, key := sqltext.Table(a.all[table].Name), p.Keys[table]
		switch key.Style {
		case Hash:
			columns := key.quoted()
			p.Statements = append(p.Statements, remedies.Distribute.Statement(name, columns))
			p.Checks = append(p.Checks, fmt.Sprintf(keyCheck, name, columns, sqltext.String(name)))
			p.Caveat = remedies.Distribute.Caveat + " " + remedies.Distribute.Requires
		case Replicated:
			p.Statements = append(p.Statements, remedies.Replicate.Statement(name))
		default:
			p.Statements = append(p.Statements, remedies.SpreadEvenly.Statement(name))
		}
		analyses = append(analyses, remedies.Analyze.Statement(name))
	}
	p.Statements = append(p.Statements, analyses...)
	if a.profile.TunesTables && changed != nil {
		p.Caveat = strings.TrimSpace(p.Caveat + " " + fixes.MayEndAuto)
	}
}

// keyCheck counts a key's values, and the share of the rows that the commonest one has. Null counts as a value.
const keyCheck = "SELECT %[3]s AS checked, count(*) AS key_values, max(n) * 100.0 / sum(n) AS top_percent\n" +
	"  FROM (SELECT count(*) AS n FROM %[1]s GROUP BY %[2]s) AS k;"

// Assumptions lists what the advice rests on, in sentences.
func (a *Advisor) Assumptions() []string {
	list := []string{
		"These plans are the whole workload, and each runs as often as it appears here.",
		"Each query keeps its order of joins and its rows. Only the exchanges are planned again.",
		"A table that no statement here writes to rarely changes.",
	}
	add := func(runs int, sentence string) {
		if runs > 0 {
			list = append(list, fmt.Sprintf(sentence, wording.Plural(runs, "run")))
		}
	}
	var unexplained, unresolved, silent int
	for _, f := range a.flows {
		declared := slices.ContainsFunc(f.tables, func(table int) bool { return a.all[table].keyIsDeclared() })
		if misfit := f.misfit(a.present); misfit >= missedMove || misfit > 0 && declared {
			unexplained += int(f.runs)
		}
		if slices.ContainsFunc(f.nodes, func(n node) bool { return n.unseen.Rows > 0 }) {
			silent += int(f.runs)
		}
		if f.unknown {
			unresolved += int(f.runs)
		}
	}
	add(unexplained, "The present keys do not explain the exchanges of %s, so the prediction is less sure. "+
		"Check them against the DDL, and leave out plans from before a key was changed.")
	add(unresolved, "In %s, a join's column cannot be tied to a table, so it is not tried as a key.")
	add(silent, "In %s, a GROUP BY is taken to move rows. Redshift prints neither that step nor the columns, "+
		"and skips it if one of them is the table's key.")
	add(a.estimated, "The rows of %s are the optimizer's estimates.")
	add(a.unsized, "Left out, for having no rows at all: %s.")
	add(a.oversized, "Left out, for having over 3,000 scans, joins, groups and key columns: %s.")
	for i, t := range a.all {
		if !t.keyIsDeclared() && len(t.options[a.present[i]].Columns) > 1 {
			list = append(list, "An inferred key of several columns may be only some of them, or have another order. "+
				"Give the DDL to be sure.")
			break
		}
	}
	if a.assumed {
		list = append(list, fmt.Sprintf("The plans do not show the number of %ss, so a broadcast counts as %s copies.",
			a.profile.Host, plan.Exactly(a.copies).Count()))
	}
	if !a.exact {
		list = append(list, "There were too many designs to rule out all others. This is the best one found.")
	}
	return list
}
