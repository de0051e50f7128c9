// Package overview shows the report on a workload. Its content is put together once, as blocks, which package report
// writes as text and Markdown, and html.go as HTML.
package overview

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
	"github.com/planscope/planscope/workload"
	"github.com/planscope/planscope/workload/advisor"
)

// Block is one part of the document: a Heading, Paragraph, List, Code, Grid, Queries, Map or *plan.Rewrite.
type Block any

// The blocks. Their strings are plain text.
type (
	Heading struct {
		Level int
		Text  string
	}
	Paragraph string
	List      struct {
		Title string
		Items []string
	}
	Code string
	// Grid's first row is its header.
	Grid [][]string
	// Queries lists some of a report's.
	Queries struct {
		Report *workload.Report
		List   []*workload.Query
	}
	// Map is the join map of one engine.
	Map struct{ *workload.Section }
)

// How many of each a document lists. JSON has them all.
const (
	mostFixes   = 15
	mostTables  = 50
	mostEffects = 10
)

type document struct {
	report *workload.Report
	blocks []Block
}

func (d *document) add(blocks ...Block) { d.blocks = append(d.blocks, blocks...) }

func (d *document) say(format string, values ...any) {
	d.add(Paragraph(fmt.Sprintf(format, values...)))
}

// first returns the head of a list, and rest says what that left out.
func first[T any](list []T, most int) []T { return list[:min(len(list), most)] }

func (d *document) rest(count, most int) {
	if count > most {
		d.say("%s more are in the JSON.", plan.Exactly(float64(count-most)).Full())
	}
}

// Blocks lays out a report, with no more than so many queries of each engine.
func Blocks(r *workload.Report, mostQueries int) []Block {
	d := &document{report: r}
	d.add(List{"Not read", unread(r)})
	if r.Repeats == 1 {
		d.say("Skipped 1 repeat of a run that was already counted.")
	} else if r.Repeats > 1 {
		d.say("Skipped %s of runs that were already counted.", wording.Plural(r.Repeats, "repeat"))
	}
	for _, s := range r.Engines {
		d.summary(s)
		d.distribution(s)
		d.fixes(s)
		d.tables(s)
		d.add(Heading{3, "Queries"}, Queries{r, first(s.Queries, mostQueries)})
		d.rest(len(s.Queries), mostQueries)
	}
	return d.blocks
}

// unread lists each cause once, with the files that have it.
func unread(r *workload.Report) (items []string) {
	const mostFiles, mostCauses = 20, 50
	causes := workload.ByCause(r.Unread, mostFiles)
	for _, cause := range first(causes, mostCauses) {
		items = append(items, cause+".")
	}
	if more := len(causes) - mostCauses; more > 0 {
		items = append(items, fmt.Sprintf("The JSON lists %d more causes.", more))
	}
	return items
}

func queries(n int) string {
	if n == 1 {
		return "1 query"
	}
	return plan.Exactly(float64(n)).Full() + " queries"
}

func (d *document) summary(s *workload.Section) {
	title := profile.For(s.Engine).Name + ": " + wording.Plural(s.Runs, "run") + " of " + queries(len(s.Queries))
	if s.Time.Known() {
		title += ", " + s.Time.Duration() + " in all"
	}
	if s.CPU.Known() {
		title += ", " + s.CPU.Duration() + " of CPU"
	}
	d.add(Heading{2, title})
	if s.Incomplete > 0 {
		d.say("Part of the plan is missing in %s, so the figures may be too low.", wording.Plural(s.Incomplete, "run"))
	}
	for _, doubt := range s.Doubts {
		d.add(Paragraph(doubt))
	}
}

func moves(subject string, p *workload.Prediction) Paragraph {
	return Paragraph(fmt.Sprintf("%s would move %s (%s), against %s (%s) now.",
		subject, p.Rows.Advised.Rows(), p.Bytes.Advised.Bytes(), p.Rows.Now.Rows(), p.Bytes.Now.Bytes()))
}

func (d *document) distribution(s *workload.Section) {
	p := s.Distribution
	if p == nil {
		d.add(Map{s})
		return
	}
	d.add(Heading{3, "Distribution"})
	switch {
	case len(p.Statements) > 0:
		d.add(moves("The advised keys", p))
	case len(p.Uneven) > 0:
		d.say("No allowed change saves enough of the %s (%s) that the joins and groups move.",
			p.Rows.Now.Rows(), p.Bytes.Now.Bytes())
	case p.Rows.Now.Known() && p.Rows.Now.Value == 0:
		d.say("Keep the keys: the joins and groups move no rows.")
	default:
		d.say("Keep the keys: no allowed change gains enough. The joins and groups move %s (%s).",
			p.Rows.Now.Rows(), p.Bytes.Now.Bytes())
	}
	if len(p.Uneven) > 0 {
		d.say("The distribution of %s leaves most of the work to one %s. See Fixes for that.",
			wording.List(p.Uneven), profile.For(s.Engine).Worker)
	}
	if len(p.Outweighed) > 0 {
		d.say("Other keys might suit %s, but are ruled out or gain too little over the whole workload.",
			queryNames(p.Outweighed))
	}
	if s.WhatIf != nil {
		p = s.WhatIf
		d.add(moves("Your keys", p), List{"Warnings", p.Warnings})
	}
	d.add(Map{s})
	d.keys(s)
	if len(p.Checks) > 0 {
		d.say("First check each new key. It should have thousands of values, " +
			"and none with more than about 1%% of the rows.")
		d.add(Code(strings.Join(p.Checks, "\n")))
	}
	if len(p.Statements) > 0 {
		d.say("Run these in order. Each ALTER writes its table again, so choose a quiet time. %s", p.Caveat)
		d.add(Code(strings.Join(p.Statements, "\n")))
	}
	d.effects(s, "Queries that gain", p.Gains)
	d.effects(s, "Queries that lose", p.Losses)
	d.add(List{"Assumptions", p.Assumptions})
}

func (d *document) keys(s *workload.Section) {
	grid := Grid{{"Table", "Rows", "Key now", "Advice"}}
	if s.WhatIf != nil {
		grid[0] = append(grid[0], "Your key")
	}
	var refused []string
	for i, t := range s.Tables {
		if !t.Advised || i >= mostTables && t.Advice.Style == advisor.Keep {
			continue
		}
		present := t.Present.String()
		if !t.Declared && t.Present.Style != advisor.Unknown {
			present += " (inferred)"
		}
		advice := t.Advice.String()
		if slices.Contains(s.Distribution.Uneven, t.Label) {
			advice = "see Fixes"
		}
		row := []string{t.Label, t.Size.Count(), present, advice}
		if s.WhatIf != nil {
			row = append(row, s.WhatIf.Keys[t].String())
		}
		grid = append(grid, row)
		for _, r := range t.Refused {
			refused = append(refused, fmt.Sprintf("%s (%s): %s.", t.Label, r.Key, r.Reason))
		}
	}
	d.add(grid, List{"Ruled out, though they would move less", refused})
}

func (d *document) effects(s *workload.Section, title string, effects []workload.Effect) {
	if len(effects) == 0 {
		return
	}
	const longest = 70
	grid := Grid{{"Query", "Rows now", "Rows then", "Statement"}}
	for _, e := range first(effects, mostEffects) {
		label := wording.Shorten(s.Queries[e.Query-1].Label, longest)
		grid = append(grid, []string{QueryName(e.Query), e.Rows.Now.Count(), e.Rows.Advised.Count(), label})
	}
	d.add(Heading{4, title}, grid)
	d.rest(len(effects), mostEffects)
	var serial []int
	for _, e := range effects {
		if e.Serial {
			serial = append(serial, e.Query)
		}
	}
	if serial != nil {
		d.say("%s would run on one %s, because of a replicated table. That can be slower although fewer rows move.",
			queryNames(serial), profile.For(s.Engine).Worker)
	}
}

// QueryName is what the report calls a query.
func QueryName(id int) string { return "Q" + strconv.Itoa(id) }

func queryNames(ids []int) string {
	var names []string
	for _, id := range ids {
		names = append(names, QueryName(id))
	}
	return wording.List(names)
}

func (d *document) fixes(s *workload.Section) {
	if len(s.Fixes) == 0 {
		return
	}
	d.add(Heading{3, "Fixes"})
	for _, fix := range first(s.Fixes, mostFixes) {
		title := fix.Title + ": " + queries(len(fix.Queries))
		if fix.Share.Known() {
			title += ", up to " + fix.Share.Percent() + " of the time"
		}
		d.add(Heading{4, title})
		d.say("%s %s See %s.", fix.Advice, fix.Caveat, queryNames(fix.Queries))
		if fix.SQL != "" {
			d.add(Code(fix.SQL))
		}
		if fix.Rewrite != nil {
			d.add(fix.Rewrite)
		}
	}
	d.rest(len(s.Fixes), mostFixes)
}

func (d *document) tables(s *workload.Section) {
	if len(s.Tables) == 0 {
		return
	}
	timeName := "Scan time"
	if profile.For(s.Engine).TimeIsCPU {
		timeName = "Scan CPU"
	}
	grid := Grid{{"Table", "Runs", timeName, "Rows read", "Rows kept", "Filtered by (runs)", "Joined on (runs)"}}
	for _, t := range first(s.Tables, mostTables) {
		grid = append(grid, []string{
			t.Label, strconv.Itoa(t.Runs), t.Time.Duration(), t.RowsRead.Count(), t.RowsKept.Count(),
			uses(t.Filters), uses(t.Joins),
		})
	}
	d.add(Heading{3, "Tables"}, grid)
	d.rest(len(s.Tables), mostTables)
	for _, t := range s.Tables {
		if t.Order == nil {
			continue
		}
		d.add(Heading{4, "Store " + t.Label + " by " + t.Order.Column})
		d.say("%s %s %s", t.Order.Evidence, t.Order.Advice, t.Order.Caveat)
		if t.Order.SQL != "" {
			d.add(Code(t.Order.SQL))
		}
	}
}

func uses(list []workload.Use) string {
	const most = 3
	var names []string
	for _, use := range first(list, most) {
		names = append(names, fmt.Sprintf("%s (%d)", use.Column, use.Runs))
	}
	if len(list) > most {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

// Cost gives the time by which a query is ranked, and what that is called.
func Cost(q *workload.Query) (time plan.Figure, name string) {
	if q.CPU.Known() {
		return q.CPU, "CPU time"
	}
	return q.Time, "time"
}

// Spread gives a query's times in words, or nothing if it has none.
func Spread(q *workload.Query) string {
	kind := ""
	if q.CPU.Known() {
		kind = "elapsed "
	}
	switch {
	case !q.Median.Known():
		return ""
	case q.Runs == 1:
		return kind + q.Median.Duration()
	}
	return kind + q.Fastest.Duration() + " to " + q.Slowest.Duration() + ", median " + q.Median.Duration()
}

// Remark tells what sets a query's runs apart, or nothing.
func Remark(q *workload.Query) string {
	var remarks []string
	if q.PlanChanged {
		remarks = append(remarks, "Plan changed: it had "+wording.Plural(len(q.Plans), "plan")+".")
	}
	if q.Nested.Known() {
		remarks = append(remarks, "Its time leaves out "+q.Nested.Duration()+" in the statements that it called, "+
			"which are listed by themselves.")
	}
	if q.Failed > 0 {
		remarks = append(remarks, wording.Plural(q.Failed, "run")+" failed.")
	}
	return strings.Join(remarks, " ")
}

// Where names the file and the line of a query's slowest run.
func Where(r *workload.Report, q *workload.Query) string {
	return r.Files[q.Place.File] + ":" + strconv.Itoa(q.Place.Line)
}

// JoinGrid stands in for the map where there are no pictures.
func (m Map) JoinGrid() Grid {
	const most = 15
	grid := Grid{{"Join", "On", "Runs", "Moves now"}}
	for _, join := range first(m.Joins, most) {
		grid = append(grid, []string{
			join.Tables[0] + " with " + join.Tables[1], strings.Join(join.On, "; "),
			strconv.Itoa(join.Runs), join.Bytes.Bytes(),
		})
	}
	return grid
}
