//go:build corpus

package corpus

// A figure in a sentence must be one that a reader can find in the plan, or work out from it.

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/timeline"
)

func sentencesOf(text string) []string {
	return strings.Split(regexp.MustCompile(`([.?]) ([A-Za-z])`).ReplaceAllString(text, "$1\n$2"), "\n")
}

var (
	ofEstimates = regexp.MustCompile(`expect|estimate|guess|statistics|assume`)
	ofAPortion  = regexp.MustCompile(`^(That accounts for|The largest part)`)
)

// unfounded lists the figures of a text that are not in the model. A sentence that rests on actuals may give an
// estimate only if it says so.
func unfounded(p *plan.Plan, text string, about []*plan.Operator, measured bool) (figures []string) {
	if len(about) == 0 {
		about = p.Operators
	}
	actual, all := evidenceOf(p, about, false), evidenceOf(p, about, true)
	sentences := append(sentencesOf(text), "")
	for i, sentence := range sentences[:len(sentences)-1] {
		e := actual
		disclaimed := strings.HasPrefix(sentences[i+1], "That figure is inferred")
		if !measured || disclaimed || ofEstimates.MatchString(sentence) {
			e = all
		}
		for _, q := range quantitiesIn(sentence) {
			if !e.has(q, sentence) {
				figures = append(figures, q.text+" in “"+sentence+"”")
			}
		}
	}
	return figures
}

func TestEveryFigureInASentenceIsInTheModel(t *testing.T) {
	for _, s := range readable(t) {
		for _, p := range s.report.Plans {
			var wrong []string
			verdict := p.Verdict // less what it repeats from the findings
			for _, f := range p.Findings {
				wrong = append(wrong, unfounded(p, f.Headline+" "+f.Evidence, subjects(p, f), f.Measured)...)
				verdict = withoutFinding(verdict, f)
			}
			for _, strength := range p.Strengths {
				wrong = append(wrong, unfounded(p, strength.Message, strength.Operators, p.Analyzed)...)
			}
			for walk, i := teach.NewWalk(p), 0; i < walk.Len(); i++ {
				step := walk.Step(i)
				if step.Exchange && len(step.Operators) > 2 { // its two ends are only marked
					step.Operators = step.Operators[2:]
				}
				wrong = append(wrong, unfounded(p, step.Text, step.Operators, p.Analyzed)...)
			}
			if p.Timeline != nil {
				wrong = append(wrong, unfounded(p, timeline.Summary(p), nil, true)...)
			}
			for _, sentence := range sentencesOf(verdict) {
				if !ofAPortion.MatchString(sentence) {
					wrong = append(wrong, unfounded(p, sentence, nil, p.Analyzed)...)
				}
			}
			for _, figure := range wrong {
				t.Errorf("%s: the model has no %s", s.name, figure)
			}
		}
	}
}

func withoutFinding(verdict string, f *plan.Finding) string {
	_, clause, _ := strings.Cut(strings.TrimSuffix(f.Headline, "."), " ") // its first word may lose its capital
	if clause != "" {
		verdict = strings.Replace(verdict, clause, "", 1)
	}
	if len(f.Fixes) > 0 {
		verdict = strings.Replace(verdict, f.Fixes[0].Advice, "", 1)
	}
	return verdict
}

var stageNamed = regexp.MustCompile(`, (mostly )?in ((?:Fragment|Slice|Stage) \w+)\.$`)

// The verdict gives the time of its subject, the whole that this is a part of, and the stage that has it.
func TestTheVerdictsTimeIsThatOfItsOperatorsAndItsStage(t *testing.T) {
	placed := 0
	for _, s := range readable(t) {
		for _, p := range s.report.Plans {
			for _, sentence := range sentencesOf(p.Verdict) {
				if !ofAPortion.MatchString(sentence) {
					continue
				}
				placed += len(stageNamed.FindAllString(sentence, 1))
				if fault := portionFault(p, sentence); fault != "" {
					t.Errorf("%s: %s in “%s”", s.name, fault, sentence)
				}
			}
		}
	}
	if placed == 0 {
		t.Error("no verdict names a stage")
	}
}

func portionFault(p *plan.Plan, sentence string) string {
	const nearlyAll, lostInRounding = 0.95, 0.995
	share := p.Hotspots(1)[0].Share.Value
	if strings.HasPrefix(sentence, "That accounts") {
		first := slices.IndexFunc(p.Findings, func(f *plan.Finding) bool { return f.Share.Known() })
		share = p.Findings[first].Share.Value
	}
	figures, time := quantitiesIn(strings.Replace(sentence, "<1%", "1%", 1)), share*p.AllWork.Value
	switch {
	case p.Incomplete || p.Work == plan.ByCost:
		if !strings.Contains(sentence, plan.Exactly(share).Percent()) {
			return "a wrong share"
		}
	case strings.Contains(sentence, "nearly all"):
		if whole := figures[0]; time < nearlyAll*(whole.value-whole.rounding) {
			return "less than nearly all"
		}
	case !figures[0].is(time) || figures[0].value > figures[1].value:
		return "a wrong part"
	}
	_, whole, _ := strings.Cut(sentence, " of the ")
	if !p.Incomplete && p.Work == plan.ByTime && unfounded(p, whole, nil, true) != nil {
		return "a wrong whole"
	}
	match := stageNamed.FindStringSubmatch(sentence)
	if match == nil {
		return ""
	}
	stage := p.Stages[slices.IndexFunc(p.Stages, func(s *plan.Stage) bool { return s.Name == match[2] })]
	claimed := lostInRounding
	if match[1] != "" {
		claimed = 0.5
	}
	// A stage's CPU time is printed with three digits, and so is each of its operators'.
	const printing = 1.02
	if claimed*share > stage.Share.Value || stage.CPU.Known() && claimed*time > printing*stage.CPU.Value {
		return "more than its stage holds"
	}
	return ""
}

// subjects lists the operators that a finding marks or cites.
func subjects(p *plan.Plan, f *plan.Finding) []*plan.Operator {
	about := slices.Clone(f.Operators)
	for _, op := range p.Operators {
		cited := slices.ContainsFunc(f.Lines, func(line int) bool { return line >= op.Line && line <= op.LastLine })
		if cited && !slices.Contains(f.Operators, op) {
			about = append(about, op)
		}
	}
	return about
}
