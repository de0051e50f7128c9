package panel

import (
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// Fact is one item of the summary strip.
type Fact struct{ Name, Value string }

// Facts sums up a plan. What it does not have is left out.
func Facts(p *plan.Plan) []Fact {
	basis, estimated := "estimates only", "est. "
	if p.Analyzed {
		basis, estimated = "measured", ""
	}
	engine := strings.Fields(profile.Of(p).Name + " " + p.Version + " " + p.Optimizer)
	var facts []Fact
	if p.Label != "" {
		facts = append(facts, Fact{"Query", wording.Label(p)})
	}
	facts = append(facts, Fact{"Engine", strings.Join(engine, " ") + ", " + basis})
	if p.State != "" {
		facts = append(facts, Fact{"State", state(p)})
	}
	add := func(name, prefix string, f plan.Figure, format func(plan.Figure) string) {
		if f.Known() {
			facts = append(facts, Fact{name, prefix + format(f)})
		}
	}
	t := p.Totals
	add("Queued", "", t.Queued, plan.Figure.Duration)
	add("Planning", "", t.Planning, plan.Figure.Duration)
	add("Execution", "", t.Execution, plan.Figure.Duration)
	add("CPU", "", t.CPU, plan.Figure.Duration)
	stages := wording.Number(len(p.Stages))
	if p.StagesInferred {
		stages += " (inferred)"
	}
	facts = append(facts, Fact{"Stages", stages})
	add("Rows read", estimated, t.RowsRead, plan.Figure.Count)
	add("Moved", estimated, t.BytesMoved, plan.Figure.Bytes)
	add("Peak memory", "", t.PeakMemory, plan.Figure.Bytes)
	add("Spilled", "", t.Spilled, plan.Figure.Bytes)
	return facts
}

// LoneProof is said of a proof script's output that is compared with nothing.
const LoneProof = "This plan is from a proof script. To see what that proves, compare the original plan with it."

// Summary writes the verdict and the strip of facts.
func (w *Panel) Summary(hideVerdict bool) {
	if !hideVerdict {
		first, rest, more := strings.Cut(w.Plan.Verdict, ". ")
		w.Add(`<p class="verdict {}"><b>{}{}</b> {}</p>`,
			string(w.Plan.Health), Sentence(w.Plan, first), markup.If(more, "."), Sentence(w.Plan, rest))
		w.firstFix()
		w.funnel()
	}
	if w.Plan.Proof != nil {
		w.Add(`<p class="caution">{}</p>`, LoneProof)
	}
	w.Add(`<dl class="strip">`)
	for _, fact := range Facts(w.Plan) {
		w.Add(`<div><dt>{}</dt><dd>{}</dd></div>`, fact.Name, fact.Value)
	}
	w.Add(`</dl>`)
}

// Sentence writes a sentence about a plan, with the names of its CTEs set as code.
func Sentence(p *plan.Plan, sentence string) markup.Raw {
	var w markup.Writer
	for piece, isName := range wording.Pieces(p, sentence) {
		if isName {
			w.Add(`<code>{}</code>`, piece)
		} else {
			w.Add(`{}`, piece)
		}
	}
	return w.Raw()
}

// Notices writes what was repaired, guessed or skipped. The first is always in sight.
func (w *Panel) Notices(label string) {
	const most = 50
	notices := w.Plan.Notices
	if len(notices) == 0 {
		return
	}
	w.Add(`<details class="notices"{}><summary>{}{}, from line {}: {}</summary><ul>`,
		markup.If(w.Static, " open"), label, wording.Plural(len(notices), "notice"), notices[0].Line,
		notices[0].Message)
	for _, notice := range notices[:min(len(notices), most)] {
		w.Add(`<li>{}: {}</li>`, w.lineLink(notice.Line), notice.Message)
	}
	w.Add(`{}</ul></details>`, markup.If(len(notices) > most, "<li>The rest are in the margin of the text.</li>"))
}
