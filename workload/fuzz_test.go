package workload_test

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/workload"
)

const (
	greenplumSeed = `shop=# explain insert into t select 1 from a join b using (k) where d > 5;
QUERY PLAN
Gather Motion 3:1  (slice3; segments: 3)  (cost=0.00..9.00 rows=9 width=8)
  ->  HashAggregate  (cost=0.00..9.00 rows=900 width=8)
        Group Key: a.k
        ->  Hash Left Join  (cost=0.00..9.00 rows=90000 width=8)
              Hash Cond: (a.k = b.k)
              ->  Redistribute Motion 3:3  (slice1; segments: 3)  (cost=0.00..9.00 rows=90000 width=8)
                    Hash Key: a.k
                    ->  Seq Scan on a  (cost=0.00..9.00 rows=90000 width=8)
                          Filter: (d > 5)
              ->  Hash  (cost=0.00..9.00 rows=90 width=8)
                    ->  Broadcast Motion 3:3  (slice2; segments: 3)  (cost=0.00..9.00 rows=90 width=8)
                          ->  Seq Scan on b  (cost=0.00..9.00 rows=30 width=8)
Execution time: 900.0 ms
`
	redshiftSeed = `QUERY PLAN
XN Hash Join DS_DIST_BOTH  (cost=0.00..9.00 rows=900 width=8)
  Hash Cond: ("outer".k = "inner".k)
  ->  XN Seq Scan on a  (cost=0.00..9.00 rows=900000 width=8)
  ->  XN Hash  (cost=0.00..1.00 rows=900000 width=8)
        ->  XN Seq Scan on b  (cost=0.00..1.00 rows=900000 width=8)
`
	trinoSeed = "QUERY PLAN\nFragment 0 [SINGLE]\n    TableScan[table = hive:s:t]\n        Layout: []\n"
	logSeed   = `2024-03-01 LOG:  duration: 12.3 ms  plan:
	Query Text: update a set k = 1
	Update on a  (cost=0.00..9.00 rows=9 width=8)
	  ->  Seq Scan on a_1_prt_2 a  (cost=0.00..9.00 rows=9 width=8) (actual time=1.0..2.0 rows=5 loops=1)
`
)

func FuzzWorkload(f *testing.F) {
	f.Add(greenplumSeed+greenplumSeed, "create table a (k int primary key, d int) distributed by (d);")
	f.Add(redshiftSeed+logSeed, "create table b (k int distkey); alter table a alter diststyle all;")
	f.Add(logSeed+greenplumSeed+trinoSeed, "")
	f.Fuzz(func(t *testing.T, text, ddl string) {
		c := collect(workload.Options{}, text)
		r, err := c.Report(workload.Setup{DDL: ddl})
		if err != nil {
			ddl = ""
			r, err = c.Report(workload.Setup{})
		}
		if (err != nil) != (c.Plans() == 0) {
			t.Fatalf("%d plans and %v", c.Plans(), err)
		}
		if err != nil {
			return
		}
		checkCounts(t, r)
		checkPlaces(t, r, text)

		// The page gets a file in whatever parts the browser reads.
		dripped := workload.New(workload.Options{})
		dripped.Add(r.Files[0], iotest.OneByteReader(strings.NewReader(text)))
		again, err := dripped.Report(workload.Setup{DDL: ddl})
		if err != nil || export(t, again, planscope.JSON) != export(t, r, planscope.JSON) {
			t.Fatalf("the report differs when the file comes byte by byte (%v)", err)
		}
		export(t, r, planscope.Markdown)

		c.Add(r.Files[0], strings.NewReader(text))
		twice, err := c.Report(workload.Setup{})
		if err != nil || twice.Runs != r.Runs || twice.Repeats != r.Runs+2*r.Repeats {
			t.Fatalf("the file given twice has %+v (%v)", twice, err)
		}
	})
}

func export(t *testing.T, r *workload.Report, format planscope.Format) string {
	t.Helper()
	document, err := planscope.ExportWorkload(r, format, nil)
	if err != nil {
		t.Fatal(err)
	}
	return document
}

// checkCounts asks that every run is of one query, and every join of two listed tables.
func checkCounts(t *testing.T, r *workload.Report) {
	t.Helper()
	runs := 0
	for _, section := range r.Engines {
		for _, query := range section.Queries {
			runs += query.Runs
		}
		listed := map[string]bool{}
		for _, table := range section.Tables {
			listed[table.Label] = true
		}
		for _, join := range section.Joins {
			if !listed[join.Tables[0]] || !listed[join.Tables[1]] || join.Runs > section.Runs {
				t.Fatalf("%+v", join)
			}
		}
		if p := section.Distribution; p != nil && (p.Rows.Now.Value < 0 || p.Rows.Advised.Value < 0) {
			t.Fatalf("%+v", p.Rows)
		}
	}
	if runs != r.Runs {
		t.Fatalf("the queries have %d of %d runs", runs, r.Runs)
	}
}

// checkPlaces opens each query's slowest plan again, as a click in the page does.
func checkPlaces(t *testing.T, r *workload.Report, text string) {
	t.Helper()
	for _, section := range r.Engines {
		for _, query := range section.Queries {
			finder := workload.Find(query.Place)
			if _, err := io.WriteString(finder, text); err == nil {
				_ = finder.Close() // it ends with io.EOF if it finds the piece
			}
			plans, err := parser.Parse(finder.Text, "")
			if err != nil || query.Place.Index >= len(plans) || plans[query.Place.Index].Engine != section.Engine {
				t.Fatalf("%+v leads to %q (%v)", query.Place, finder.Text, err)
			}
		}
	}
}
