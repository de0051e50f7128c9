package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/render/timeline"
	"github.com/planscope/planscope/wording"
)

// Notes writes an author's question and notes.
func (w *Prose) Notes(notes []string) {
	for _, note := range notes {
		w.wrap("", "", note)
		w.gap()
	}
}

// Plan writes the verdict, the findings and where the work is.
func (w *Prose) Plan(p *plan.Plan, title string) {
	switch {
	case title != "" && p.Label != "":
		w.heading(2, title+": "+wording.Label(p))
	case title != "":
		w.heading(2, title)
	case p.Label != "" && w.Markdown: // a terminal starts with the verdict, and has the label among the facts
		w.heading(2, wording.Label(p))
	}
	if p.Verdict != "" { // an exercise has none
		w.sentence(p, "", p.Verdict)
		w.gap()
		if funnel := panel.Funnel(p); funnel != "" {
			w.wrap("", "", funnel)
			w.gap()
		}
	}
	var facts, notes, strengths, notices []string
	for _, fact := range panel.Facts(p) {
		facts = append(facts, fact.Name+": "+fact.Value)
	}
	w.wrap("", "", strings.Join(facts, " · "))
	w.gap()
	for _, notice := range p.Notices {
		notices = append(notices, fmt.Sprintf("Line %d: %s", notice.Line, notice.Message))
	}
	if p.Proof != nil {
		notices = append(notices, panel.LoneProof)
	}
	w.failure(p)
	w.list("Notices", notices)
	for _, f := range p.Findings {
		if f.Alarms() {
			w.finding(p, f, panel.Label(f), "")
		} else {
			notes = append(notes, f.Headline+" "+f.Evidence)
		}
	}
	w.phases(p)
	if p.Timeline != nil {
		w.heading(3, "Timeline")
		w.paragraph(timeline.Summary(p))
		w.table(timeline.Table(p))
	}
	w.steps(p)
	w.hotspots(p)
	for _, s := range p.Strengths {
		strengths = append(strengths, s.Message)
	}
	w.list("Worth knowing", notes)
	w.list("What went well", strengths)
	w.settings(p.Run)
	// Whoever pasted a statement with its plan has it at hand, unlike one that lies within a query's JSON.
	if p.SQL != "" && (w.Markdown || p.Run != nil) {
		w.heading(3, "The statement")
		w.code(p.SQL)
	}
}

func (w *Prose) phases(p *plan.Plan) {
	if len(p.Phases) == 0 {
		return
	}
	rows := [][]string{{"Share", "Time", "Spent"}}
	for _, phase := range p.Phases {
		share := phase.Time.Per(p.Totals.Elapsed)
		rows = append(rows, []string{share.Percent(), phase.Time.Duration(), wording.Phase(phase.Kind, p)})
	}
	w.heading(3, "Where the time went ("+p.Totals.Elapsed.Duration()+" in all)")
	w.table(rows)
}

// steps writes the work by CTE. The cheap ones of a long statement share a row.
func (w *Prose) steps(p *plan.Plan) {
	const most = 15
	steps := p.Steps()
	if len(steps) == 0 || p.Work == "" {
		return
	}
	rows := [][]string{{"Share", "Time", "CTE", "SQL"}}
	add := func(part *plan.Part, name, lines string) {
		rows = append(rows, []string{part.Share.Percent(), part.Time.Duration(), name, lines})
	}
	others := &plan.Part{}
	for i, part := range steps {
		if i < most || len(steps) == most+1 {
			add(part, wording.PartName(part), wording.Lines(part.Lines))
		} else {
			others.Operators = append(others.Operators, part.Operators...)
		}
	}
	if others.Operators != nil {
		others.AddUp()
		add(others, wording.Plural(len(steps)-most, "other"), "")
	}
	if rest := p.Unplaced(); rest.Share.Value > 0 {
		add(rest, wording.Unplaced, "")
	}
	if p.Work != plan.ByTime {
		for i, row := range rows {
			rows[i] = slices.Delete(row, 1, 2)
		}
	}
	w.heading(3, "By CTE ("+wording.Metric(p.Work, p)+")")
	w.table(rows)
}

func (w *Prose) hotspots(p *plan.Plan) {
	const most = 5
	if p.Work == "" {
		return
	}
	rows := [][]string{{"Share", "Operator", "Stage", "Line"}}
	for _, spot := range p.Hotspots(most) {
		line := strconv.Itoa(spot.Top.Line)
		name := wording.Hotspot(spot) + " " + wording.HotspotStep(spot)
		rows = append(rows, []string{spot.Share.Percent(), name, stageIDs(spot.Stages()), line})
	}
	w.heading(3, "Where the work is ("+wording.Metric(p.Work, p)+")")
	w.table(rows)
}

func stageIDs(stages []*plan.Stage) string {
	ids := make([]string, len(stages))
	for i, stage := range stages {
		ids[i] = stage.ID
	}
	return wording.List(ids)
}

func (w *Prose) failure(p *plan.Plan) {
	const longest = 2000
	f := p.Failure
	if f == nil {
		return
	}
	w.heading(3, "The error")
	w.paragraph(wording.Shorten(p.Error, longest))
	if f.Stage != nil {
		place := f.Stage.Name
		if f.Task != "" {
			place += ", task " + f.Task
		}
		if f.Node != "" {
			place += ", on " + f.Node
		}
		w.paragraph("Raised in " + place + ".")
	}
	w.gap()
}

func (w *Prose) settings(run *plan.Run) {
	if run == nil {
		return
	}
	var settings []string
	for _, s := range run.Settings {
		settings = append(settings, s.Name+" = "+s.Value)
	}
	w.list("Session settings", settings)
}

// finding writes f under a label. A remark, if there is one, comes before the evidence.
func (w *Prose) finding(p *plan.Plan, f *plan.Finding, label, remark string) {
	w.heading(3, fmt.Sprintf("%s (%s): %s", label, f.Rule, f.Headline))
	evidence := remark + " " + f.Evidence + " " + f.Why + " " + f.Caveat + " " + panel.Basis(p, f)
	evidence += seeLines(p, f.Lines)
	w.paragraph(evidence)
	w.quote(p, f.Operators)
	for _, fix := range f.Fixes {
		w.paragraph("Fix: " + fix.Advice + " " + panel.Proviso(p, fix))
		if fix.SQL != "" {
			w.code(fix.SQL)
		}
		if fix.Rewrite != nil {
			w.rewrite(p, fix.Rewrite)
		}
	}
	w.gap()
}

// rewrite writes the change and its assumptions. A ticket has the whole query too. The plan may be nil.
func (w *Prose) rewrite(p *plan.Plan, r *plan.Rewrite) {
	changes := wording.Printable(wording.Shorten(strings.TrimSuffix(panel.RewriteDiff(p, r), "\n"), longestDiff))
	if w.Markdown {
		w.fenced("diff", changes)
	} else {
		w.code(changes)
	}
	w.paragraph(panel.Promise(r))
	for _, sentence := range panel.Assumptions(r) {
		w.item(sentence)
	}
	if w.Markdown {
		w.gap()
		w.paragraph("The whole fixed query:")
		w.code(strings.ReplaceAll(r.SQL, "\r\n", "\n") + ";")
	} else {
		w.paragraph("For the whole query, run planscope fix on this plan; with --prove, it gives a script that proves it.")
	}
}

func seeLines(p *plan.Plan, lines []int) string {
	end := "."
	if p.Bound() { // the SQL's lines have numbers of their own
		end = " of the plan."
	}
	var numbers []string
	for _, line := range lines {
		numbers = append(numbers, strconv.Itoa(line))
	}
	switch len(numbers) {
	case 0:
		return ""
	case 1:
		return " See line " + numbers[0] + end
	}
	return " See lines " + strings.Join(numbers, ", ") + end
}
