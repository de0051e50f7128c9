//go:build postgres

package views_test

// Planscope's queries have not run on Redshift. These tests at least run them as SQL, on a PostgreSQL of their own that
// listens only on a socket in a temporary folder. POSTGRES_BIN names the folder of its programs.

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
)

// PostgreSQL lacks these two of Redshift's functions.
var standIns = strings.NewReplacer(
	"datediff(microsecond,", "datediff_us(", "dateadd(day, -1, getdate())", "localtimestamp - interval '1 day'")

type server struct {
	t           *testing.T
	bin, folder string
}

func (s server) run(input, program string, arguments ...string) string {
	s.t.Helper()
	line := append([]string{filepath.Join(s.bin, program)}, arguments...)
	if os.Geteuid() == 0 { // whom PostgreSQL refuses
		line = append([]string{"runuser", "-u", "postgres", "--"}, line...)
	}
	command := exec.Command(line[0], line[1:]...)
	command.Dir, command.Stdin = s.folder, strings.NewReader(input)
	output, err := command.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", program, err, output)
	}
	return string(output)
}

func (s server) query(sql string, options ...string) string {
	s.t.Helper()
	always := []string{"-X", "-q", "-v", "ON_ERROR_STOP=1", "-h", s.folder, "-p", "5432", "-U", "planscope", "-d", "postgres"}
	return s.run(standIns.Replace(sql), "psql", append(always, options...)...)
}

func start(t *testing.T) server {
	installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	s := server{t: t, bin: cmp.Or(append([]string{os.Getenv("POSTGRES_BIN")}, installed...)...)}
	tables, err := os.ReadFile("../../testdata/redshift/views.sql")
	if err != nil {
		t.Fatal(err)
	}
	s.folder, err = os.MkdirTemp("", "views") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(s.folder) })
	if os.Geteuid() == 0 {
		if err := exec.Command("chown", "postgres", s.folder).Run(); err != nil {
			t.Fatal(err)
		}
	}
	s.run("", "initdb", "-D", "data", "-U", "planscope", "-A", "trust", "-E", "UTF8", "--no-sync")
	s.run("", "pg_ctl", "-D", "data", "-l", "log", "-o", "-c listen_addresses= -p 5432 -k "+s.folder, "-w", "start")
	t.Cleanup(func() { s.run("", "pg_ctl", "-D", "data", "-m", "immediate", "stop") })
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
