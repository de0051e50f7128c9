//go:build corpus

// Package corpus holds the checks that .ci/run makes over a folder of plans from outside the project,
// which CORPUS names. Each NAME.txt there has a NAME.truth.json.
package corpus

import (
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/trino"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

type sample struct {
	name, text, truth string
	report            *planscope.Report
}

func load(t *testing.T) (samples []sample) {
	t.Helper()
	folder := os.Getenv("CORPUS")
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		stem, ok := strings.CutSuffix(path, ".truth.json")
		if !ok {
			return err
		}
		truth, truthErr := os.ReadFile(path)
		file, fileErr := os.ReadFile(stem + ".txt")
		text, textErr := planscope.Decode(file)
		if report, refusal := planscope.Read(text, ""); refusal == nil { // the score judges refusals
			samples = append(samples, sample{strings.TrimPrefix(stem, folder+"/"), text, string(truth), report})
		}
		return errors.Join(truthErr, fileErr, textErr)
	})
	if err != nil || len(samples) == 0 {
		t.Fatalf("no plans in CORPUS=%q: %v", folder, err)
	}
	return samples
}

func find(samples []sample, name string) *plan.Plan {
	if i := slices.IndexFunc(samples, func(s sample) bool { return s.name == name }); i >= 0 {
		return samples[i].report.Plans[0]
	}
	return nil
}

func TestIntactPlansRaiseNoNotice(t *testing.T) {
	for _, s := range load(t) {
		if notices := s.report.Plans[0].Notices; strings.Contains(s.name, "/captured/") && len(notices) > 0 {
			t.Errorf("%s: %v", s.name, notices)
		}
	}
}

func TestJSONAndTextGiveTheSameEstimates(t *testing.T) {
	samples, pairs := load(t), 0
	for _, s := range samples {
		stem, isJSON := strings.CutSuffix(strings.Replace(s.name, "-estimate-only", "", 1), "-json")
		text := find(samples, stem)
		if text == nil {
			text = find(samples, stem+".before")
		}
		if !isJSON || text == nil || text.Engine != plan.Greenplum {
			continue
		}
		pairs++
		for i, op := range s.report.Plans[0].Operators {
			const segments = 3
			twin := text.Operators[i]
			a := op.EstimatedRows.Per(op.Loops.Or(plan.Exactly(1)))
			b := twin.EstimatedRows.Per(twin.Loops.Or(plan.Exactly(1)))
			if math.Abs(a.Value-b.Value) > segments || op.Name != text.Operators[i].Name {
				t.Errorf("%s: %s has %v in JSON, and %s %v in text", s.name, wording.Title(op), a, twin.Name, b)
			}
		}
	}
	if pairs == 0 {
		t.Error("no pairs")
	}
}

func TestGlossaryHasEveryOperatorAndLabel(t *testing.T) {
	lacking := map[string]string{}
	for _, s := range load(t) {
		for _, op := range s.report.Plans[0].Operators {
			terms := []string{op.Name}
			if !pgtree.IsOwnName(op.Name) && !trino.IsOwnName(op.Name) && s.report.Plans[0].Engine != plan.Kognitio {
				t.Errorf("%s: redaction would hide the name %q", s.name, op.Name)
			}
			// A notice tells of a label that is clipped.
			if op.Joins != nil && op.Joins.Label != "" && len(s.report.Plans[0].Notices) == 0 {
				terms = append(terms, op.Joins.Label)
			}
			word, _, _ := strings.Cut(strings.ReplaceAll(op.Stage.Distribution, ",", ""), " ")
			if word != "" && word == strings.ToUpper(word) && word[0] > '9' {
				terms = append(terms, word)
			}
			for _, term := range terms {
				if teach.Define(term) == "" {
					lacking[term] = s.name
				}
			}
		}
	}
	for term, name := range lacking {
		t.Errorf("no entry for %q, in %s", term, name)
	}
}

func TestEveryPlanDrawsAndWalksAndEqualsItself(t *testing.T) {
	for _, s := range load(t) {
		p := s.report.Plans[0]
		svg, err := s.report.Export(planscope.SVG, planscope.Drawing{Graphviz: graphviz.Layout})
		for decoder := xml.NewDecoder(strings.NewReader(svg)); err == nil; {
			_, err = decoder.Token()
		}
		if !errors.Is(err, io.EOF) {
			t.Errorf("%s: %v", s.name, err)
		}
		for walk, i := teach.NewWalk(p), 0; i < walk.Len(); i++ {
			if step := walk.Step(i); step.Text == "" || strings.Contains(step.Text, "%!") {
				t.Errorf("%s: step %q", s.name, step.Text)
			}
		}
		for _, f := range p.Findings {
			if strings.Contains(f.Headline+f.Evidence, "%!") || f.Alarms() && len(f.Fixes) == 0 {
				t.Errorf("%s: %+v", s.name, f)
			}
		}
		if c, err := compare.Plans(p, p); err != nil || len(plantest.Differences(c)) > 0 {
			t.Errorf("%s differs from itself: %v", s.name, err)
		}
	}
}

func TestWrappedPlansReadTheSame(t *testing.T) {
	for _, s := range load(t) {
		// These are printed by the engine with no client around them, or by psql's default.
		captured := strings.Contains(s.name, "trino/captured/") || strings.Contains(s.name, "greenplum/captured/")
		if !captured || strings.Contains(s.name, "large-") {
			continue
		}
		for _, w := range slices.Concat(plantest.Clients, plantest.Carriers) {
			report, err := planscope.Read(w.Wrap(s.text), "")
			if err != nil || len(report.Plans) != 1 ||
				plantest.Outline(report.Plans[0]) != plantest.Outline(s.report.Plans[0]) {
				t.Errorf("%s in %s reads differently: %v", s.name, w.Name, err)
			}
		}
	}
}

// The score compares only shapes, and a wrapping that is undone wrongly can change a figure.
func TestOnePlanHasOneSetOfFigures(t *testing.T) {
	first := map[string]sample{}
	for _, s := range load(t) {
		family := s.name[:max(strings.LastIndex(s.name, "."), 0)]
		// These forms are of another run, or have lost figures.
		if !strings.Contains(s.name, "pasted/") && !strings.HasPrefix(s.name, "damaged/") || family == "" ||
			regexp.MustCompile(`prompt-timing|\.json-[cue]|pager-cut`).MatchString(s.name) {
			continue
		}
		if other, seen := first[family]; !seen {
			first[family] = s
		} else if diff := cmp.Diff(plantest.Outline(other.report.Plans[0]), plantest.Outline(s.report.Plans[0])); diff != "" {
			t.Errorf("%s and %s differ:\n%s", other.name, s.name, wording.Shorten(diff, 600))
		}
	}
}
