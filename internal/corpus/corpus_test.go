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
	"github.com/planscope/planscope/compare"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/teach"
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
			a, b := op.EstimatedRows.Per(op.Loops.Or(plan.Exactly(1))), text.Operators[i].EstimatedRows.Per(text.Operators[i].Loops.Or(plan.Exactly(1)))
			if math.Abs(a.Value-b.Value) > segments || op.Name != text.Operators[i].Name {
				t.Errorf("%s: %s has %v in JSON, and %s %v in text", s.name, wording.Title(op), a, text.Operators[i].Name, b)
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
			if op.Joins != nil && op.Joins.Label != "" && len(s.report.Plans[0].Notices) == 0 { // a notice tells of a clipped one
				terms = append(terms, op.Joins.Label)
			}
			if word, _, _ := strings.Cut(strings.ReplaceAll(op.Stage.Distribution, ",", ""), " "); word != "" && word == strings.ToUpper(word) && word[0] > '9' {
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

var (
	literals = regexp.MustCompile(`'[^']*'`)
	words    = regexp.MustCompile(`[\pL\pN_$]+`)
)

// secrets lists what must not survive: tables, aliases, columns and the literals of filters.
func secrets(p *plan.Plan) (names, values []string) {
	for _, op := range p.Operators {
		names = append(names, op.Table, op.Alias)
		for e := range op.Expressions() {
			for node := range e.Nodes() {
				if node.Kind == plan.ColumnRef && node.Scan != nil {
					names = append(names, node.Name)
				}
			}
		}
		if op.Reads != nil {
			for _, column := range op.Reads.Columns {
				names = append(names, column.Name)
			}
		}
		for _, match := range literals.FindAllStringSubmatch(op.Predicate, -1) {
			values = append(values, match[0])
		}
	}
	return names, values
}

// expressions is the part of a redacted plan that could hold a name: all but its lines and groups of figures.
func expressions(p *plan.Plan) string {
	var text strings.Builder
	text.WriteString(p.SQL)
	for _, op := range p.Operators {
		text.WriteString(" " + op.Qualified + " " + op.Alias + " " + op.Predicate + " " + strings.Join(op.Keys, " "))
		if op.Joins != nil {
			text.WriteString(" " + op.Joins.Condition)
		}
	}
	// A column may share its name with a function or a type, which stay.
	return regexp.MustCompile(`\w+\(|::[a-z ]+|\w+ '`).ReplaceAllString(text.String(), " ")
}

func TestRedactionKeepsThePlanAndNoName(t *testing.T) {
	// Words of the engines' own that some plan also has as a name. They are looked for only among the expressions.
	ordinary := sqltext.Words("a b c d e f g h i k m n o p s t x id name count sum avg min max rank date time text rows row bytes data size key type first start " +
		"total value hash expr part parts query table width end cost filter lower upper length method status partition distribution group order source " +
		"seg slice task location limit marker char int2 int4 int8 inner outer bytea json jsonb oid row_number percent_rank disk")
	generated := regexp.MustCompile(`^(name|table|v|p|t)?\d+$|^\$`)
	for _, s := range load(t) {
		text := planscope.Redact(s.report)[0]
		redacted, err := planscope.Read(text, "")
		if err != nil || len(redacted.Plans) != len(s.report.Plans) {
			t.Errorf("%s: %v", s.name, err)
			continue
		}
		was, is := s.report.Plans[0], redacted.Plans[0]
		if diff := cmp.Diff(plantest.Outline(was), plantest.Outline(is)) + cmp.Diff(plantest.Rules(was), plantest.Rules(is)); diff != "" {
			t.Errorf("%s changed:\n%s", s.name, wording.Shorten(diff, 900))
		}
		everywhere, inExpressions := sqltext.Words(strings.Join(words.FindAllString(text, -1), " ")), words.FindAllString(expressions(is), -1)
		names, values := secrets(was)
		for _, name := range names {
			if !generated.MatchString(name) && (everywhere[name] && !ordinary[name] || slices.Contains(inExpressions, name)) {
				t.Errorf("%s: the name %q survives", s.name, name)
				break
			}
		}
		for _, value := range values {
			if strings.Contains(text, value) && len(value) > 2 {
				t.Errorf("%s: the literal %s survives", s.name, value)
			}
		}
	}
}

func TestEachFixIsReportedAndMirrored(t *testing.T) {
	samples, pairs := load(t), 0
	for _, s := range samples {
		before, after := s.report.Plans[0], find(samples, strings.TrimSuffix(s.name, ".before")+".after")
		if after == nil || !strings.HasSuffix(s.name, ".before") {
			continue
		}
		pairs++
		forward, err := compare.Plans(before, after)
		backward, backErr := compare.Plans(after, before)
		if err != nil || backErr != nil {
			t.Fatal(err, backErr)
		}
		if !slices.ContainsFunc(forward.Fixed, func(rule string) bool { return strings.Contains(s.truth, `"problem": "`+rule+`"`) }) {
			t.Errorf("%s: fixed only %v", s.name, forward.Fixed)
		}
		if diff := cmp.Diff(plantest.Mirror(forward), plantest.Differences(backward)); diff != "" {
			t.Errorf("%s is not mirrored:\n%s", s.name, diff)
		}
	}
	if pairs == 0 {
		t.Error("no pairs")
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
		if !strings.Contains(s.name, "trino/captured/") && !strings.Contains(s.name, "greenplum/captured/") || strings.Contains(s.name, "large-") {
			continue
		}
		for _, w := range slices.Concat(plantest.Clients, plantest.Carriers) {
			report, err := planscope.Read(w.Wrap(s.text), "")
			if err != nil || len(report.Plans) != 1 || plantest.Outline(report.Plans[0]) != plantest.Outline(s.report.Plans[0]) {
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
