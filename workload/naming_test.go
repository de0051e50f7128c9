package workload_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/workload"
)

// joinOf gives a plan that moves all of a table to join it, after its statement if there is one.
func joinOf(statement, table string) string {
	if statement != "" {
		statement += ";\n"
	}
	return statement + `QUERY PLAN
Gather Motion 4:1  (slice2; segments: 4)  (cost=0.00..9.00 rows=2000000 width=16)
  ->  Hash Join  (cost=0.00..9.00 rows=2000000 width=16)
        Hash Cond: (i.order_id = o.order_id)
        ->  Redistribute Motion 4:4  (slice1; segments: 4)  (cost=0.00..9.00 rows=2000000 width=16)
              Hash Key: i.order_id
              ->  Seq Scan on ` + table + ` i  (cost=0.00..9.00 rows=2000000 width=16)
        ->  Hash  (cost=0.00..9.00 rows=1500000 width=8)
              ->  Seq Scan on orders o  (cost=0.00..9.00 rows=1500000 width=8)
 Optimizer: Postgres query optimizer
`
}

func explainOf(table string) string {
	return "EXPLAIN SELECT * FROM " + table + " i JOIN orders o USING (order_id)"
}

// altered lists the tables that the advisor's statements change.
func altered(r *workload.Report) string {
	var tables []string
	for _, statement := range r.Engines[0].Distribution.Statements {
		if rest, alters := strings.CutPrefix(statement, "ALTER TABLE "); alters {
			tables = append(tables, strings.Fields(rest)[0])
		}
	}
	slices.Sort(tables)
	return strings.Join(tables, " ")
}

func TestATableIsItsSchemaAndName(t *testing.T) {
	bare, sales, store := joinOf("", "items"), joinOf("", "sales.items"), joinOf("", "store.items")
	const both = "CREATE TABLE sales.items (order_id int); CREATE TABLE store.items (order_id int)"
	for name, c := range map[string]struct {
		plans            []string
		ddl, want, doubt string
	}{
		"from the SQL":            {plans: []string{joinOf(explainOf("sales.items"), "items")}, want: "sales.items"},
		"from the search_path":    {plans: []string{joinOf("SET search_path = sales;\n"+explainOf("items"), "items")}, want: "sales.items"},
		"from the DDL":            {plans: []string{bare}, ddl: "CREATE TABLE sales.items (order_id int)", want: "sales.items"},
		"two stay apart":          {plans: []string{store, joinOf(explainOf("sales.items"), "items")}, want: "sales.items store.items"},
		"only one fits":           {plans: []string{bare, sales}, want: "sales.items", doubt: "taken to use sales.items"},
		"the DDL confirms it":     {plans: []string{bare, sales}, ddl: "CREATE TABLE sales.items (order_id int)", want: "sales.items"},
		"the SQL says only items": {plans: []string{joinOf(explainOf("items"), "items"), store}, want: "items store.items", doubt: "another table than store.items"},
		"VERBOSE confirms it":     {plans: []string{joinOf(explainOf("items"), "items"), joinOf(explainOf("items"), "sales.items")}, want: "sales.items"},
		"two in the plans":        {plans: []string{bare, sales, store}, want: "sales.items store.items", doubt: "items is ambiguous"},
		"two in the DDL":          {plans: []string{bare}, ddl: both, doubt: "(sales.items and store.items)"},
		"one in each":             {plans: []string{bare, sales}, ddl: "CREATE TABLE store.items (order_id int)", want: "sales.items", doubt: "ambiguous"},
	} {
		for range 2 { // in either order
			slices.Reverse(c.plans)
			r := report(t, workload.Setup{DDL: c.ddl}, c.plans...)
			doubts := strings.Join(r.Engines[0].Doubts, " ")
			if altered(r) != c.want || (doubts == "") != (c.doubt == "") || !strings.Contains(strings.Join(strings.Fields(prose(t, r)), " "), c.doubt) {
				t.Errorf("%s: alters %q, and doubts %q", name, altered(r), doubts)
			}
		}
	}
}

func TestAnAmbiguousNameGetsNoStatement(t *testing.T) {
	setup := workload.Setup{DDL: "CREATE TABLE a.refunds_stale (id int); CREATE TABLE b.refunds_stale (id int)"}
	setup.WhatIf = choices("refunds_stale=replicated")
	text := prose(t, report(t, setup, plantest.File(t, "lessons/large-broadcast")))
	if strings.Contains(text, "ALTER TABLE refunds_stale") || strings.Contains(text, "ANALYZE refunds_stale;") ||
		!strings.Contains(text, "refunds_stale (ambiguous)") {
		t.Error(text)
	}
}

func TestTheDDLRulesKeysOut(t *testing.T) {
	for ddl, want := range map[string]string{
		"CREATE TABLE items (id int, order_id int) DISTRIBUTED BY (id)":                                        "items",
		"CREATE TABLE model (id int PRIMARY KEY, order_id int); CREATE TABLE items (LIKE model INCLUDING ALL)": "",
		"CREATE TABLE items (id int, order_id int); CREATE UNIQUE INDEX ON items (id) WHERE id > 0":            "",
		"CREATE EXTERNAL TABLE items (order_id int) LOCATION ('gpfdist://h/x') FORMAT 'text'":                  "",
		"CREATE MATERIALIZED VIEW items AS SELECT order_id FROM t":                                             "",
		"CREATE TABLE items (order_id int) INTERLEAVED SORTKEY (order_id)":                                     "",
	} {
		if got := altered(report(t, workload.Setup{DDL: ddl}, joinOf("", "items"))); got != want {
			t.Errorf("%s\n alters %q, want %q", ddl, got, want)
		}
	}
}

func TestAPlansOwnFixHeedsTheDDL(t *testing.T) {
	const serial = `XN Hash Left Join DS_DIST_ALL_INNER  (cost=0.00..900000.00 rows=50000000 width=16)
  Hash Cond: ("outer".id = "inner".id)
  ->  XN Seq Scan on dim  (cost=0.00..40.00 rows=40 width=8)
  ->  XN Hash  (cost=0.00..500000.00 rows=50000000 width=8)
        ->  XN Seq Scan on facts  (cost=0.00..500000.00 rows=50000000 width=8)`
	for sortKey, offered := range map[string]bool{"COMPOUND": true, "INTERLEAVED": false} {
		text := prose(t, report(t, workload.Setup{DDL: "CREATE TABLE dim (id int) DISTSTYLE ALL " + sortKey + " SORTKEY (id)"}, serial))
		if strings.Contains(text, "ALTER TABLE dim") != offered {
			t.Errorf("%s: %s", sortKey, text)
		}
	}
}

func TestPartitionsAddUpToTheirTable(t *testing.T) {
	const ddl = `CREATE TABLE sales.items (id int, order_id int) PARTITION BY LIST (id) DISTRIBUTED BY (id);
		CREATE TABLE sales.jan PARTITION OF sales.items FOR VALUES IN (1); CREATE TABLE sales.feb PARTITION OF sales.items DEFAULT`
	for _, redact := range []bool{false, true} {
		c := collect(workload.Options{Redact: redact}, joinOf("", "jan"), joinOf("", "sales.feb"))
		r, err := c.Report(workload.Setup{DDL: ddl, WhatIf: choices("items=order_id")})
		if err != nil {
			t.Fatal(err)
		}
		s, items := r.Engines[0], r.Tables[0]
		got := fmt.Sprint(len(r.Tables), len(s.Joins), s.Joins[0].Runs, items.Runs, items.Joins[0].Runs, items.Size.Value,
			items.Declared, s.WhatIf.Rows.Advised.Value, altered(r) == items.Qualified, altered(r) == "sales.items")
		if want := fmt.Sprint(2, 1, 2, 2, 2, 16e6, true, 0, true, !redact); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		// The next report has no DDL, and must not remember it.
		if r, err = c.Report(workload.Setup{}); err != nil || len(r.Tables) != 3 {
			t.Errorf("without the DDL: %d tables, %v", len(r.Tables), err)
		}
	}
}

func TestWhatTheDDLCannotTellIsListed(t *testing.T) {
	setup := workload.Setup{DDLFiles: []workload.DDLFile{
		{Name: "secret.sql", Text: "\nCREATE TABLE items (order_id int PRIMARY KEY) SECRET"},
	}}
	plans := []string{joinOf("", "sales.items"), joinOf("", "store.items")}
	r := report(t, setup, plans...)
	for _, want := range []string{"secret.sql:2: This was not understood: SECRET.", "items in several schemas, and this names none"} {
		if !strings.Contains(prose(t, r), want) {
			t.Errorf("no %q in %s", want, prose(t, r))
		}
	}
	r, err := collect(workload.Options{Redact: true}, append(plans, joinOf("", "items"))...).Report(setup)
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(r)
	for _, secret := range []string{"secret", "items", "sales", "order_id"} {
		if err != nil || len(r.Unread) != 2 || strings.Contains(strings.ToLower(string(text)), secret) {
			t.Errorf("%q in %s, %v", secret, text, err)
		}
	}
}

func TestATypedKeyMustFitItsTable(t *testing.T) {
	c := collect(workload.Options{}, joinOf("", "sales.items"), joinOf("", "store.items"))
	for choice, want := range map[string]string{"sales.items=oder_id": "no column oder_id", "items=order_id": "give its schema"} {
		_, err := c.Report(workload.Setup{DDL: "CREATE TABLE sales.items (order_id int)", Keys: choices(choice)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", choice, err)
		}
	}
}

func TestADbtModelNamesItsQuery(t *testing.T) {
	model := func(name string) string {
		return joinOf(`/* {"app": "dbt", "node_id": "model.shop.`+name+`"} */`+"\n"+explainOf("items"), "items")
	}
	plans := []string{model("a"), model("b"), model("a")}
	r := report(t, workload.Setup{}, plans...)
	if q := r.Engines[0].Queries; len(q) != 2 || q[0].Name != "model.shop.a" || !strings.Contains(prose(t, r), "model.shop.b: SELECT") {
		t.Error(prose(t, r))
	}
	r, err := collect(workload.Options{Redact: true}, plans...).Report(workload.Setup{})
	if text, _ := json.Marshal(r); err != nil || strings.Contains(string(text), "model.shop") {
		t.Errorf("%s, %v", text, err)
	}
}
