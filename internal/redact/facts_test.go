package redact_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/internal/plantest/analyzed"
)

// Every text field of a record holds a canary, so a field that is added later is tested too.
func TestNoCanaryInTableFactsSurvives(t *testing.T) {
	const text = `Gather Motion 2:1  (slice1; segments: 2)  (cost=0.00..9.00 rows=9 width=8)
  ->  Seq Scan on zqs.zqt  (cost=0.00..9.00 rows=5 width=8)
        Filter: (zqf(zqc) > 0)
`
	full := catalog.Record{PartitionedBy: &[]catalog.PartitionKey{{Column: "zqc", Expression: "zqg(zqc, 735173)"}}, SortedBy: &[]string{"zqc"}}
	for _, field := range reflect.ValueOf(&full).Elem().Fields() {
		switch {
		case field.Kind() == reflect.String:
			field.SetString("zq, row(zq zq) 735173")
		case field.Type() == reflect.TypeFor[[]string]():
			field.Set(reflect.ValueOf([]string{"zqs", "zqf"}))
		}
	}
	full.Table = []string{"zqs", "zqt"}
	if err := json.Unmarshal([]byte(`{"sizes":{"rows":5,"zq":735173}}`), &full); err != nil {
		t.Fatal(err)
	}
	// The first of these that a record has says what it is of.
	column := full
	full.Column = ""
	index := full
	full.Index = ""
	partition := full
	full.Partition = ""
	const ddl = "CREATE TABLE zqs.zqt (zqc zqs.zqy DEFAULT 'zq' CHECK (zqc > 735173), CONSTRAINT zqk UNIQUE (zqc)) " +
		"WITH (appendonly = true, orientation = zq, compresstype = zq) DISTRIBUTED BY (zqc);\nCREATE TABLE zqo (zq int);\nALTER TABLE zqs.zqt zq zq;\n"
	for _, facts := range []string{catalog.WriteRecords([]catalog.Record{full, column, index, partition}), ddl} {
		joined, _, err := planscope.WithFacts(text, "", planscope.Facts{Text: facts})
		if err != nil {
			t.Fatal(err)
		}
		for _, paste := range []string{joined, text + "\n" + facts} {
			texts, err := outputs(analyzed.Report(t, paste), planscope.Formats)
			if err != nil || analyzed.Plan(t, texts[0]).Operators[1].TableFacts == nil {
				t.Errorf("%v; the facts are lost in:\n%s", err, texts[0])
			}
			for _, text := range texts {
				if strings.Contains(text, "zq") || strings.Contains(text, "735173") {
					t.Errorf("a canary survives in:\n%s", text)
				}
			}
		}
	}
}
