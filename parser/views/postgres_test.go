package views_test

// Planscope's queries have not run on Redshift. These tests at least run them as SQL, on PostgreSQL.

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/pgtest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
)

// PostgreSQL lacks these two of Redshift's functions.
var standIns = strings.NewReplacer(
	"datediff(microsecond,", "datediff_us(", "dateadd(day, -1, getdate())", "localtimestamp - interval '1 day'")

type server struct{ *pgtest.Server }

func (s server) query(sql string, options ...string) string {
	return s.Query(standIns.Replace(sql), options...)
}

func start(t *testing.T) server {
	tables, err := os.ReadFile("../../testdata/redshift/views.sql")
	if err != nil {
		t.Fatal(err)
	}
	s := server{pgtest.Start(t)}
	s.query(string(tables))
	return s
}

var psqlForms = [][]string{{}, {"--csv"}, {"-A"}, {"-x"}, {"-A", "-F", "\t"}, {"-P", "border=2", "-P", "linestyle=unicode"}}

func TestQueriesOnPostgreSQL(t *testing.T) {
	s := start(t)
	for name, sql := range map[string]string{"provisioned": views.Provisioned, "serverless": views.Serverless} {
		for _, form := range psqlForms {
			p := analyzed.Plan(t, sql+s.query(sql, form...))
			const want = "Seq Scan shops 40000 2s, HashAggregate 200 13s spills, Hash Join 48000000 12s, " +
				"Seq Scan visits 48000000 12s, Hash ? 1s, Seq Scan volt_tt_5f1 40000 0s"
			if got := figures(p); got != want || len(p.Notices) > 0 || p.SQL != "" {
				t.Errorf("%s %v: %s\n%v\n%s", name, form, got, p.Notices, p.SQL)
				continue
			}
			visits := p.Operators[3]
			if len(p.Alerts) != 1 || p.Alerts[0].Kind != plan.DeletedRowsAlert || p.Alerts[0].Operator != visits ||
				!visits.Reads.NoStatistics || visits.Spread.Max.Value != 33_600_000 && visits.Spread.Skewness.Value != 64 {
				t.Errorf("%s %v: %+v %+v", name, form, p.Alerts, visits)
			}
			tracks := p.Timeline.Tracks
			if p.Totals.Execution.Value != 40_000 || len(tracks) != 6 || tracks[0].Span != (plan.Span{Start: 5000, End: 7000}) {
				t.Errorf("%s %v: %+v %+v", name, form, p.Totals, tracks)
			}
		}
	}
	// The tests of package workload read this export.
	kept, err := os.ReadFile("../../workload/testdata/redshift-steps.csv")
	if err != nil {
		t.Fatal(err)
	}
	sorted := func(text string) []string { return slices.Sorted(strings.Lines(text)) }
	if export := s.query(views.Workload, "--csv"); !slices.Equal(sorted(export), sorted(string(kept))) {
		t.Errorf("the export for workloads is now\n%s", export)
	}
}
