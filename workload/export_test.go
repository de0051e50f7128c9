package workload_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/workload"
)

func TestRedactionLeavesNoNameAndTheSameAdvice(t *testing.T) {
	setup := workload.Setup{DDL: fixture(t, "freight-schema.sql"), WhatIf: choices("pings=van_id")}
	plain := report(t, setup, fixture(t, "freight-orca.txt"))
	redacted, err := collect(workload.Options{Redact: true}, fixture(t, "freight-orca.txt"), "secret text").Report(setup)
	if err != nil {
		t.Fatal(err)
	}
	if *plain.RowsMoved != *redacted.RowsMoved || plain.Engines[0].WhatIf.Rows != redacted.Engines[0].WhatIf.Rows {
		t.Errorf("%+v became %+v", plain.RowsMoved, redacted.RowsMoved)
	}
	for _, format := range planscope.WorkloadFormats {
		document, err := planscope.ExportWorkload(redacted, format, graphviz.Layout)
		for secret := range strings.FieldsSeq("secret parcel region shipper tariff invoice van_id depot 2025-") {
			if err != nil || strings.Contains(document, secret) {
				t.Errorf("%s has %q; %v", format, secret, err)
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `"<b>x"";--"`
	r := report(t, workload.Setup{}, strings.ReplaceAll(fixture(t, "shop-before.txt"), "order_items", name))
	page, err := planscope.ExportWorkload(r, planscope.HTML, func(dot string) (string, error) {
		if strings.Contains(dot, "<b>") || strings.Contains(dot, "order") {
			t.Errorf("Graphviz saw a name: %s", dot)
		}
		return graphviz.Layout(dot)
	})
	if err != nil || strings.Contains(page, "<b>x") || strings.Count(page, "<rect") != 9 {
		t.Errorf("%v: %s", err, page)
	}
	if statements := r.Engines[0].Distribution.Statements; !slices.Contains(statements, "ALTER TABLE "+name+" SET DISTRIBUTED BY (order_id);") {
		t.Errorf("%q", statements)
	}
}

func TestAMapThatFailsLeavesTheRestOfTheReport(t *testing.T) {
	r := report(t, workload.Setup{}, fixture(t, "shop-before.txt"))
	page, err := planscope.ExportWorkload(r, planscope.HTML, func(string) (string, error) {
		return "", errors.New("out of memory")
	})
	for _, want := range []string{"The join map could not be laid out (out of memory).", "SET DISTRIBUTED BY"} {
		if err != nil || !strings.Contains(page, want) {
			t.Errorf("no %q, with the error %v", want, err)
		}
	}
}

func TestKeysThatMoveNothingAreKept(t *testing.T) {
	r := report(t, workload.Setup{}, strings.Replace(redshiftSeed, "DS_DIST_BOTH", "DS_DIST_NONE", 1))
	text, err := planscope.ExportWorkload(r, planscope.Text, nil)
	if err != nil || !strings.Contains(text, "Keep the keys: the joins and groups move no rows.") {
		t.Errorf("%v: %s", err, text)
	}
}
