package workload

// The findings of all plans, merged by what there is to do about them. Their fixes are kept as data, because the DDL,
// and which names are one table, are known only when a report is made.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

// Fix is one thing to do, with all the queries that it would help.
type Fix struct {
	Title   string        `json:"title"`
	Kind    plan.FixKind  `json:"kind"`
	Advice  string        `json:"advice"`
	SQL     string        `json:"sql,omitempty"`
	Rewrite *plan.Rewrite `json:"rewrite,omitempty"` // of one of the query's runs
	Caveat  string        `json:"caveat,omitempty"`
	Queries []int         `json:"queries"` // their IDs
	Runs    int           `json:"runs"`
	Saves   plan.Figure   `json:"saves_ms,omitzero"` // at most
	Share   plan.Figure   `json:"share,omitzero"`    // of the engine's time, at most
}

// draft is a finding's first fix, as one plan has it.
type draft struct {
	plan.Fix
	title, caveat string
	profile       *profile.Profile // of the release that printed the plan
	shape         string           // of the statement that it rewrites
}

// key is the same for drafts that do the same. One rule can give different advice about one table.
func (d draft) key() string {
	if d.Rewrite != nil { // a query's runs differ in their literals, and so do the words of its fix
		return d.title + "\n" + d.shape
	}
	if len(d.Targets) > 0 {
		return fmt.Sprintf("%d %#v", d.Action, d.Targets)
	}
	return strings.Join([]string{d.title, d.Advice, d.SQL}, "\n")
}

// before picks the words for drafts that are merged, so that it does not matter which came first.
func (d draft) before(other draft) bool {
	return cmp.Or(cmp.Compare(d.title, other.title), cmp.Compare(d.Advice, other.Advice),
		cmp.Compare(d.SQL, other.SQL), cmp.Compare(d.caveat, other.caveat), cmp.Compare(d.rewritten(), other.rewritten())) < 0
}

func (d draft) rewritten() string {
	if d.Rewrite == nil {
		return ""
	}
	return d.Rewrite.SQL
}

type fixTally struct {
	draft
	queries map[int]benefit
}

// benefit is what a fix would do for one query.
type benefit struct {
	runs  int
	saves plan.Figure
}

func (f *fixTally) help(query int, more benefit) {
	b := f.queries[query]
	f.queries[query] = benefit{b.runs + more.runs, b.saves.Plus(more.saves)}
}

// fixTallies goes by the drafts' keys.
type fixTallies map[string]*fixTally

func (all fixTallies) of(d draft) *fixTally {
	key := d.key()
	if all[key] == nil {
		all[key] = &fixTally{d, map[int]benefit{}}
	}
	if d.before(all[key].draft) {
		all[key].draft = d
	}
	return all[key]
}

const longestAdvice = 2000

func (t *tally) countFixes(r run) {
	saves := map[*fixTally]plan.Figure{}
	for _, finding := range r.Findings {
		// The fix of a finding with a cause is that of the cause.
		if !finding.Alarms() || finding.Cause != "" || len(finding.Fixes) == 0 {
			continue
		}
		for _, d := range draftsOf(r, finding) {
			merged := t.fixes.of(d)
			saves[merged] = saves[merged].Plus(finding.Saves)
		}
	}
	for fix, saved := range saves {
		if r.time.Known() {
			saved.Value = min(saved.Value, r.time.Value)
		}
		fix.help(r.query, benefit{1, saved.As(plan.AtMost)})
	}
}

// draftsOf gives a finding's first fix. An ANALYZE is split by table, so that each is ranked by all that it would help.
func draftsOf(r run, finding *plan.Finding) (drafts []draft) {
	d := draft{*keepFix(&finding.Fixes[0]), titleOf(r, finding), keep(finding.Caveat, longestAdvice), r.profile, ""}
	if d.Rewrite != nil {
		for s := range sql.Statements(d.Rewrite.Original, r.Engine) {
			d.shape = s.Shape()
		}
	}
	if d.Action != plan.Analyze || d.Kind != plan.StatementFix {
		return []draft{d}
	}
	for _, target := range d.Targets {
		drafts = append(drafts, draft{d.Fix, d.title, "", d.profile, ""})
		drafts[len(drafts)-1].Targets = []plan.Target{target}
	}
	return drafts
}

// titleOf names a finding so that the same one in another plan has the same name.
func titleOf(r run, finding *plan.Finding) string {
	title := finding.Rule
	if at := slices.IndexFunc(rules.All, func(rule *analyzer.Rule) bool { return rule.ID == finding.Rule }); at >= 0 {
		title = rules.All[at].Title
	}
	if len(finding.Operators) > 0 {
		if tables := wording.Tables(r.lineage, finding.Operators[0]); len(tables) > 0 {
			slices.Sort(tables)
			title += " (" + wording.List(tables) + ")"
		}
	}
	return keep(title, longestAdvice)
}

// keepFix copies a fix and its alternatives, so that they hold on to none of their plan's text. A sketch is left out,
// as it suits only one query.
func keepFix(fix *plan.Fix) *plan.Fix {
	if fix == nil {
		return nil
	}
	kept := &plan.Fix{
		Kind: fix.Kind, Action: fix.Action, Value: fix.Value, Advice: keep(fix.Advice, longestAdvice),
		Otherwise: keepFix(fix.Otherwise),
	}
	if !fix.Sketch {
		kept.SQL = strings.Clone(fix.SQL)
	}
	if r := fix.Rewrite; r != nil {
		kept.Rewrite = &plan.Rewrite{SQL: strings.Clone(r.SQL), Original: strings.Clone(r.Original), Result: r.Result}
		for _, a := range r.Assumes {
			kept.Rewrite.Assumes = append(kept.Rewrite.Assumes, plan.Assumption{Text: strings.Clone(a.Text), Check: strings.Clone(a.Check)})
		}
	}
	for _, target := range fix.Targets {
		target.Table, target.Columns = keepName(target.Table), slices.Clone(target.Columns)
		target.Connector, target.Expression = strings.Clone(target.Connector), strings.Clone(target.Expression)
		for i, column := range target.Columns {
			target.Columns[i] = strings.Clone(column)
		}
		kept.Targets = append(kept.Targets, target)
	}
	return kept
}
