package planscope_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	gv "github.com/goccy/go-graphviz"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
)

const hostile = "SELECT '```<script>';\n" + `Gather Motion 4:1  (slice1; segments: 4)  (cost=0.00..9.00 rows=1 width=4) (actual time=1..9 rows=80000 loops=1)
  ->  Seq Scan on "<img src=x>\""&lt;|[a](b)` + "\x1b[2J\u009b\u202e`*" + `"  (cost=0.00..9.00 rows=1 width=4) (actual time=1..8 rows=20000 loops=1)`

func TestPlanTextStaysText(t *testing.T) {
	report := mustRead(hostile)
	diff, err := planscope.Compare(report.Plans[0], mustRead(strings.Replace(hostile, "rows=20000", "rows=2", 1)).Plans[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, export := range []func(planscope.Format, planscope.Drawing) (string, error){report.Export, diff.Export} {
		for _, format := range planscope.Formats {
			text, err := export(format, planscope.Drawing{Graphviz: graphviz.Layout})
			if err != nil || !strings.Contains(text, "img src=x") || strings.ContainsAny(text, "\x1b\u009b") || format != planscope.JSON && strings.Contains(text, "\u202e") {
				t.Errorf("%s: %v\n%s", format, err, text)
			}
			if err := wellFormed(format, text); err != nil {
				t.Errorf("%s: %v", format, err)
			}
		}
	}
}

func wellFormed(format planscope.Format, text string) (err error) {
	switch format {
	case planscope.JSON:
		return json.Unmarshal([]byte(text), new(any))
	case planscope.DOT:
		_, err = gv.ParseBytes([]byte(text))
		return err
	case planscope.SVG:
		for decoder := xml.NewDecoder(strings.NewReader(text)); err == nil; {
			_, err = decoder.Token()
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
	case planscope.Embed: // its first line is the script tag
		_, text, _ = strings.Cut(text, "\n")
	case planscope.Markdown: // only what is outside its fences is markup
		var outside, fence string
		for line := range strings.Lines(text) {
			switch {
			case fence == "" && strings.HasPrefix(line, "```"):
				fence = strings.TrimSuffix(line, "sql\n")
			case fence == "":
				outside += line
			case strings.TrimSpace(line) == fence:
				fence = ""
			}
		}
		text = strings.ReplaceAll(strings.ReplaceAll(outside, `\]`, ""), "](", "<img")
	case planscope.Text:
		return nil
	case planscope.HTML:
	}
	if strings.Contains(text, "<img") || strings.Contains(text, "<script") {
		return errors.New("a name became markup")
	}
	return nil
}

func TestRedactionKeepsEachPlansEngine(t *testing.T) {
	const scan = "Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n"
	byHand, err := planscope.Read(scan, plan.Redshift)
	if err != nil {
		t.Fatal(err)
	}
	redacted, err := planscope.Redacted(byHand, mustRead("QUERY PLAN\nXN "+scan+"QUERY PLAN\n"+scan))
	if err != nil {
		t.Fatal(err)
	}
	var got []plan.Engine
	for _, p := range slices.Concat(redacted[0].Plans, redacted[1].Plans) {
		got = append(got, p.Engine)
	}
	if want := []plan.Engine{plan.Redshift, plan.Redshift, plan.Postgres}; !slices.Equal(got, want) {
		t.Errorf("engines %v, want %v", got, want)
	}
}

func TestJSONKeepsTheContract(t *testing.T) {
	text, err := mustRead(plantest.File(t, "lessons/large-broadcast")).Export(planscope.JSON, planscope.Drawing{})
	if err != nil {
		t.Fatal(err)
	}
	compact := strings.Join(strings.Fields(text), "")
	for _, want := range []string{
		`{"schema":1,"plans":[{"engine":"greenplum",`, `"analyzed":true`, `{"id":"2","name":"Slice2","inputs":["1"]`, `"inputs":[]`,
		`{"id":"1","stage":"0","parent":null,"line":4,`, `{"id":"7","stage":"2","parent":"6",`, `"table":"refunds_stale"`,
		`"rule":"large-broadcast","severity":"warning","operators":["7","4"]`, `"notices":[]`, `"rows":{"value":600801,"precision":"at-most"}`,
	} {
		if !strings.Contains(compact, want) {
			t.Errorf("no %s", want)
		}
	}
}

// exercise takes any input through everything that the page can do with it, but for Graphviz.
func exercise(t *testing.T, text string, engine plan.Engine) {
	report, err := planscope.Read(text, engine)
	if err != nil {
		return
	}
	for _, format := range []planscope.Format{planscope.JSON, planscope.Markdown, planscope.DOT} {
		if _, err := report.Export(format, planscope.Drawing{}); err != nil {
			t.Fatal(err)
		}
	}
	planscope.Redact(report)
	for _, p := range report.Plans {
		if len(p.Operators) == 0 || len(p.Flow) != len(p.Operators) || p.Verdict == "" {
			t.Fatalf("%d operators, %d in the flow", len(p.Operators), len(p.Flow))
		}
		for walk, i := teach.NewWalk(p), 0; i < walk.Len(); i++ {
			walk.Step(i)
		}
		graph.New(p, graph.Options{Expand: graph.Stages}).SVG(p.Work)
		if _, err := planscope.Compare(p, p); err != nil {
			t.Fatal(err)
		}
	}
}

func fuzz(f *testing.F, engine plan.Engine, seeds ...string) {
	const longest = 6000
	for _, name := range plantest.Names(f) {
		text := plantest.File(f, name)
		if family := mustRead(text).Plans[0].Engine; len(text) < longest && (family == engine || family == plan.Postgres && engine == plan.Greenplum) {
			seeds = append(seeds, text)
		}
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { exercise(t, text, engine) })
}

func FuzzTrino(f *testing.F) {
	fuzz(f, plan.Trino, `{"0":{"name":"Output","descriptor":{"a":"[b]"},"estimates":[{"outputRowCount":1}],"children":[{"name":"RemoteSource","identifier":"[1]","children":[]}]}}`)
}

func FuzzGreenplum(f *testing.F) {
	fuzz(f, plan.Greenplum, `[{"Plan":{"Node Type":"Gather Motion","Senders":3,"Receivers":1,"Slice":1,"Plans":[{"Node Type":"Seq Scan","Subplan Name":"SubPlan 1"}]}}]`)
}

func FuzzRedshift(f *testing.F) {
	fuzz(f, plan.Redshift, "Step - 1\n-> XN Seq Scan on t (cost=0.00..1.00 rows=1 width=1)\nScans.\n")
}

func FuzzKognitio(f *testing.F) {
	fuzz(f, plan.Kognitio, "Diagnostic on a:\n1 We apply 1 shared lock on table T(1).\n2 We select rows. Approximately 9 rows, estimated cost of\n0.1.\n-- Estimated Total Cost : 1\n")
}

func FuzzWrapping(f *testing.F) {
	var seeds []string
	for _, w := range append(plantest.Clients, plantest.Carriers...) {
		seeds = append(seeds, w.Wrap(explained), w.Wrap(plantest.File(f, "lessons/full-scan")))
	}
	fuzz(f, "", append(seeds, plantest.OneLine(explained), plantest.OneLine(plantest.File(f, "lessons/full-scan")))...)
}
