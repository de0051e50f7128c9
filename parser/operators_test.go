package parser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
)

// over prints a Trino operator with scans below it.
func over(head string, tables ...string) string {
	text := "Output[]\n│   Layout: []\n└─ " + head + "\n   │   Layout: []\n"
	for i, table := range tables {
		glyph, bar := "├─ ", "│"
		if i == len(tables)-1 {
			glyph, bar = "└─ ", " "
		}
		text += "   " + glyph + "TableScan[table = hive:web:" + table + "]\n   " + bar + "      Layout: []\n"
	}
	return text
}

func TestTrinoOperatorsInAnyFormAreKept(t *testing.T) {
	for head, want := range map[string]string{
		"LeftJoin Unnest on true[unnest = [a:array(bigint)]]":          "Output(LeftJoin Unnest(t))",
		`InnerJoin Unnest on ("a"[1] > 2)[unnest = [a:array(bigint)]]`: "Output(InnerJoin Unnest(t))",
		"Quantum shuffle of everything":                                "Output(Quantum(t))",
	} {
		if p := parse(t, over(head, "t")); shape(p) != want || len(p.Notices) > 0 {
			t.Error(head, shape(p), p.Notices)
		}
	}
}

func TestTrinoJoins(t *testing.T) {
	for head, want := range map[string]string{
		`InnerJoin[("a" = "b") AND ("c" = "d")][$hashvalue]`:           `hash inner ["a" "c"] `,
		`InnerJoin[("a" = "b") AND ((c) > (d)) AND ((e) = ((f) + 1))]`: `hash inner ["a"] ((c) > (d)) AND ((e) = ((f) + 1))`,
		`LeftJoin[criteria = (a = b) AND (c BETWEEN 1 AND 2)]`:         `hash left [a] c BETWEEN 1 AND 2`,
		`LeftJoin[criteria = (a = b), filter = (c > d)]`:               `hash left [a] c > d`,
		`LeftJoin[PlanNodeId 4][((a) = (b)) OR ((a) = (c))]`:           `nested-loop left [] ((a) = (b)) OR ((a) = (c))`,
		`LeftJoin[(a = 5)]`:                            `nested-loop left [] a = 5`,
		`SpatialInnerJoin[filter = st_contains(a, b)]`: `spatial inner [] st_contains(a, b)`,
		`SpatialLeftJoin[st_contains(a, b)]`:           `spatial left [] st_contains(a, b)`,
	} {
		j := parse(t, over(head, "t", "u")).Operators[1].Joins
		if got := fmt.Sprintf("%s %s %v %s", j.Method, j.Type, j.ProbeKeys, j.Residual.Printed()); got != want {
			t.Errorf("%s is %s, want %s", head, got, want)
		}
	}
}

func TestOddNamesStayWhole(t *testing.T) {
	handles := map[string][2]string{ // of the table and of a column, with # for the name
		"Hive":          {"c:s:# buckets=8", "#:bigint:REGULAR"},
		"old Hive":      {"c:c:s:#", "#:struct<x:int>:0:REGULAR (1:15)"},
		"Iceberg":       {"c:s.#$data@12 constraint on [d]", "2:#:varchar"},
		"Delta":         {"c:s.#", "#:date:PARTITION_KEY"},
		"JDBC":          {"c:s.# db.s.# columns=[#:integer:int4]", "#:integer:int4"},
		"Athena":        {"c:HiveTableHandle{schemaName=s, tableName=#, x=y}", "#:string:4:REGULAR"},
		"PrestoDB JDBC": {"TableHandle {connectorId='c', connectorHandle='c:s.#:db:null:#', layout='x'}", "H{columnName=#, x=y}"},
	}
	for connector, handle := range handles {
		for _, name := range []string{"a b", "o'brien", "a:b", "price (usd)"} {
			text := "ScanFilter[table = " + handle[0] + ", filterPredicate = (x = 'y')]\n    Layout: []\n    x := " + handle[1]
			op := parse(t, strings.ReplaceAll(text, "#", name)).Operators[0]
			if op.Reads.Table != plan.TableOf("c", "s", name) || op.Predicate != "(x = 'y')" ||
				len(op.Reads.Columns) != 1 || op.Reads.Columns[0].Name != name {
				t.Errorf("%s, %s: %q, %q, %q", connector, name, op.Reads.Table.Parts(), op.Predicate, op.Reads.Columns)
			}
		}
	}
}

func TestReplicatedTables(t *testing.T) {
	loop := func(filter, inner string) string {
		return gather + `
  ->  Nested Loop  (cost=0.00..9.00 rows=100 width=8)
        Join Filter: ` + filter + `
        ->  Seq Scan on f  (cost=0.00..2.00 rows=200 width=8)
        ->  ` + inner + `  (cost=0.00..1.00 rows=2 width=8)
              ->  Seq Scan on c  (cost=0.00..1.00 rows=2 width=4)`
	}
	alone := "Gather Motion 1:1  (slice1; segments: 1)\n  ->  Seq Scan on c"
	for text, want := range map[string]string{
		loop("(f.day > c.day)", "Materialize"):                                 "c 2",
		loop("(f.day = c.day)", "Materialize"):                                 "",
		loop("(f.day > c.day)", "Broadcast Motion 4:4  (slice2; segments: 4)"): "",
		alone:                                "c ?",
		alone + "\n        Filter: (id = 1)": "",
		plantest.File(t, "greenplum/gp6-planner-healthy-star"): "regions 10",
	} {
		var got []string
		for _, op := range parse(t, text).Operators {
			if op.Reads != nil && op.Reads.Replicated {
				got = append(got, op.Table+" "+op.RowsRead().Full())
			}
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%v, want %s in\n%s", got, want, text)
		}
	}
}
