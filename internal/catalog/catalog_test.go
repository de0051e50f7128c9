package catalog

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planscope/planscope/plan"
)

func read(t testing.TB, engine plan.Engine, texts ...string) *Catalog {
	t.Helper()
	c := New(engine)
	for i, text := range texts {
		if err := c.Read(fmt.Sprint("file", i+1), text); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
	}
	return c
}

func word(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// structure writes a table as testdata/awkward.query.sql does. A ! marks NOT NULL.
func structure(t *Table) string {
	var columns, indexes []string
	for _, c := range t.Columns {
		columns = append(columns, strings.TrimSpace(c.Name+" "+c.Type.Value)+word(c.NotNull.Value, "!"))
	}
	if !t.AllColumns {
		columns = append(columns, "…")
	}
	for _, i := range t.Indexes {
		indexes = append(indexes, fmt.Sprint(i.Name, word(i.Method != "", " "+i.Method), word(i.Primary, " primary"),
			word(i.Unique && !i.Primary, " unique"), word(i.Partial, " partial"), word(i.Deferrable, " deferrable"), " ", i.Columns))
	}
	slices.Sort(indexes)
	parts := append([]string{strings.Join(columns, ", ")}, indexes...)
	for _, key := range t.Partitioning.Value {
		parts = append(parts, "partitioned by "+key.Column+word(key.Expression != "", " as "+key.Expression))
	}
	return strings.Join(parts, "; ")
}

func describe(t *Table) string {
	if t == nil {
		return "none"
	}
	return word(t.Temporary, "temporary ") + word(t.Kind.Known() && t.Kind.Value != Stored, string(t.Kind.Value)+" ") + structure(t) +
		word(t.Distribution.Known(), fmt.Sprint("; ", t.Distribution.Value)) +
		word(t.SortKey.Known(), fmt.Sprint("; sorted ", t.SortKey.Value)) +
		word(t.Storage.Known(), "; "+strings.TrimSpace(t.Storage.Value.Format+" "+t.Storage.Value.Compression))
}

func lookup(c *Catalog, name string) (*Table, Match) {
	return c.Lookup(plan.TableOf(strings.Split(name, ".")...))
}

func TestAgreesWithPostgreSQL(t *testing.T) {
	want, err := os.ReadFile("testdata/awkward.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"awkward.sql", "awkward.dump.sql"} {
		text, err := os.ReadFile("testdata/" + file)
		if err != nil {
			t.Fatal(err)
		}
		c := read(t, plan.Postgres, string(text))
		var got []string
		for name, table := range c.tables.exact {
			line := structure(table)
			if whole, _ := c.Lookup(name); whole != table {
				line = "part of " + whole.Name.Name
			}
			got = append(got, word(name.Schema == "", "public.")+dotted(name)+": "+line+"\n")
		}
		slices.Sort(got)
		if diff := cmp.Diff(slices.Sorted(strings.Lines(string(want))), got); diff != "" || c.Notices != nil {
			t.Errorf("%s: %v\n%s", file, c.Notices, diff)
		}
	}
}

func TestEachEnginesDDL(t *testing.T) {
	for engine, cases := range map[plan.Engine]map[string]string{
		plan.Greenplum: {
			`CREATE TABLE t (a int, "B" text) WITH (appendonly=true, orientation=column, compresstype=zstd) DISTRIBUTED BY ("B" text_ops, a)`: `a integer, B text; {hash [B a]}; ao_column zstd`,

			`CREATE TABLE t (a int)`: `a integer`,
			`CREATE TABLE t (a int, b int, PRIMARY KEY (b, a), UNIQUE (a))`:                        `a integer!, b integer!; t_a_key btree unique [a]; t_pkey btree primary [b a]; {hash [a]}`,
			`CREATE TABLE u (a int) DISTRIBUTED RANDOMLY; CREATE TABLE t (LIKE u)`:                 `a integer; {random []}`,
			`CREATE TABLE t (a int) DISTRIBUTED BY (a); ALTER TABLE t SET DISTRIBUTED REPLICATED`:  `a integer; {replicated []}`,
			`CREATE TABLE t (a int, b int) DISTRIBUTED BY (a); ALTER TABLE t DROP a`:               `b integer; {random []}`,
			`CREATE TABLE t (a int) DISTRIBUTED BY (a); ALTER TABLE t RENAME a TO b`:               `b integer; {hash [b]}`,
			`ALTER TABLE t SET WITH (reorganize=true) DISTRIBUTED BY (b)`:                          `…; {hash [b]}`,
			`CREATE TABLE t AS SELECT a, b + 1 AS c FROM u DISTRIBUTED BY (c)`:                     `a, c; {hash [c]}`,
			`CREATE TABLE t (x) AS SELECT *, b FROM u WITH NO DATA`:                                `x, …`,
			`SELECT a INTO TEMP TABLE t FROM u`:                                                    `temporary a`,
			`SET default_table_access_method = ao_row; CREATE TABLE t (a int)`:                     `a integer; ao_row`,
			`SET gp_default_storage_options = 'appendonly=true'; CREATE TABLE t (a int)`:           `a integer; ao_row`,
			`CREATE TABLE t (a int); CREATE INDEX i ON t USING bitmap (a)`:                         `a integer; i bitmap [a]`,
			`CREATE TABLE t (a int); CREATE UNIQUE INDEX i ON t_1_prt_2 (a)`:                       `a integer`,
			`CREATE TABLE t (a int); DROP TABLE IF EXISTS other.t`:                                 `a integer`,
			`CREATE TABLE t (a int); DROP TABLE public.t`:                                          `none`,
			`CREATE VIEW t AS SELECT 1 a; CREATE OR REPLACE VIEW t AS SELECT 1 a UNION SELECT 2 b`: `view a`,
			`CREATE FOREIGN TABLE t (a int NOT NULL) SERVER s OPTIONS (x 'y')`:                     `external table a integer`,

			`CREATE READABLE EXTERNAL TABLE t (a int) LOCATION ('gpfdist://h/x') ON ALL FORMAT 'CSV' (delimiter E'\t' header)
			 ENCODING 'UTF8' LOG ERRORS SEGMENT REJECT LIMIT 5 ROWS`: `external table a integer; csv`,
			`CREATE TABLE t (d date, r text) DISTRIBUTED RANDOMLY PARTITION BY RANGE (d) SUBPARTITION BY LIST (r)
			 SUBPARTITION TEMPLATE (SUBPARTITION eu VALUES ('eu'), DEFAULT SUBPARTITION rest)
			 (START ('2024-01-01') INCLUSIVE END ('2025-01-01') EVERY (INTERVAL '1 month') WITH (appendonly=true));
			 ALTER TABLE t DROP PARTITION FOR (RANK(1))`: `d date, r text; partitioned by d; partitioned by r; {random []}`,
		},
		plan.Redshift: {
			`CREATE TABLE t (a int IDENTITY(1, 1) ENCODE az64, b varchar(max) DEFAULT 'x;' DISTKEY SORTKEY)`: `a integer!, b character varying(max); {hash [b]}; sorted {[b] false}`,

			`CREATE TABLE t (a int, b int) DISTSTYLE EVEN INTERLEAVED SORTKEY (b, a)`:     `a integer, b integer; {random []}; sorted {[b a] true}`,
			`CREATE TABLE "T" (a int PRIMARY KEY) DISTSTYLE AUTO`:                         `a integer!; t_pkey primary [a]; {automatic []}`,
			`CREATE TABLE t DISTKEY (2) AS SELECT a, b FROM u`:                            `a, b; {hash [b]}`,
			`CREATE TABLE u (a int UNIQUE) DISTSTYLE ALL; CREATE TABLE t (LIKE u)`:        `a integer; {replicated []}`,
			`ALTER TABLE t ALTER DISTSTYLE KEY DISTKEY a, ALTER COMPOUND SORTKEY (b, a)`:  `…; {hash [a]}; sorted {[b a] false}`,
			`CREATE TABLE t (a int SORTKEY); ALTER TABLE t ALTER SORTKEY NONE`:            `a integer; sorted {[] false}`,
			"CREATE TABLE t (a int) DISTSTYLE EVEN\nCREATE TABLE u (c int) DISTKEY (c)":   `a integer; {random []}`,
			"CREATE TABLE t (a int)\nGRANT ALL ON t TO ann":                               `a integer`,
			"DROP TABLE t\nCREATE TABLE t (a int)\nALTER TABLE t\nADD b int\nDROP VIEW v": `a integer, b integer`,

			`CREATE EXTERNAL TABLE t (a int) PARTITIONED BY (d date) STORED AS PARQUET LOCATION 's3://b/t'`: `external table a integer, d date; partitioned by d; parquet`,
		},
		plan.Trino: {
			`CREATE TABLE hive.s.t (a bigint COMMENT 'x', d varchar) WITH (format = 'ORC', partitioned_by = ARRAY['d'],
			 bucketed_by = ARRAY['a'], bucket_count = 8, sorted_by = ARRAY['a DESC'])`: `a bigint, d varchar; partitioned by d; {hash [a]}; sorted {[a] false}; orc`,
			`CREATE TABLE t (a int NOT NULL, ts timestamp(6)) WITH (partitioning = ARRAY['a']);
			 ALTER TABLE t SET PROPERTIES partitioning = ARRAY['day(ts)', 'bucket(a, 4)']`: `a integer!, ts timestamp(6); partitioned by ts as day(ts); partitioned by a as bucket(a, 4)`,
			"CREATE EXTERNAL TABLE `t` (`a` array<struct<x:int>>, b string) ROW FORMAT SERDE 'x' STORED AS INPUTFORMAT " +
				"'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat' OUTPUTFORMAT 'y' TBLPROPERTIES ('orc.compress'='ZLIB')": `external table a array<struct<x:int>>, b varchar; orc zlib`,
			`CREATE TABLE u (a int) WITH (format = 'AVRO'); CREATE TABLE t (LIKE u INCLUDING PROPERTIES)`: `a integer; avro`,
			`USE hive.s; CREATE TABLE u (a int); ALTER TABLE hive.s.u RENAME TO s.t`:                      `a integer`,
		},
	} {
		for ddl, want := range cases {
			c := read(t, engine, ddl)
			if table, _ := lookup(c, "t"); describe(table) != want || c.Notices != nil {
				t.Errorf("%s\n gives %s %v\n  want %s", ddl, describe(table), c.Notices, want)
			}
		}
	}
}

func TestLookup(t *testing.T) {
	c := read(t, plan.Greenplum, `SET search_path = sales; CREATE TABLE items (a int); CREATE TABLE orders (a int);
		CREATE TABLE staging.items (a int); CREATE TABLE old.orders_1 PARTITION OF orders DEFAULT; CREATE TEMP TABLE work (a int)`,
		`CREATE TABLE stores (a int)`)
	for name, want := range map[string]string{
		"sales.items": "sales.items", "shop.staging.items": "staging.items", "items": "ambiguous", "other.items": "missing",
		"orders": "sales.orders", "orders_1": "sales.orders", "sales.orders_1_prt_jan": "sales.orders", "": "missing",
		"stores": "stores", "any.stores": "stores", "pg_temp_12.work": "pg_temp.work",
	} {
		table, match := lookup(c, name)
		got := map[Match]string{Missing: "missing", Ambiguous: "ambiguous"}[match]
		if match == Found {
			got = dotted(table.Name)
		}
		if got != want {
			t.Errorf("%q gives %s; want %s", name, got, want)
		}
	}
	if got := c.Namesakes(plan.TableOf("items")); !slices.Equal(got, []plan.Table{plan.TableOf("sales", "items"), plan.TableOf("staging", "items")}) {
		t.Errorf("the namesakes are %v", got)
	}
	if table, match := lookup(nil, "items"); match != Missing || table.Column("a") != nil || table.UniqueKeys() != nil {
		t.Error("a nil catalog has a table")
	}
}

func TestWhichKeysAreEnforced(t *testing.T) {
	const keyed = "CREATE TABLE t (a int UNIQUE);"
	for _, c := range []struct {
		engine    plan.Engine
		ddl, want string
	}{
		{plan.Greenplum, keyed, "[a] true"},
		{plan.Redshift, keyed, "[a] false"},
		{plan.Postgres, keyed + "CREATE TABLE u () INHERITS (t)", "[a] false"},
		{plan.Postgres, "CREATE TABLE t (a int UNIQUE) PARTITION BY LIST (a); CREATE TABLE u PARTITION OF t DEFAULT", "[a] true"},
		{plan.Postgres, "CREATE TABLE t (a int UNIQUE DEFERRABLE)", "[a] false"},
		{plan.Postgres, "CREATE TABLE t (a int UNIQUE REFERENCES u DEFERRABLE)", "[a] true"},
		{plan.Postgres, "CREATE UNIQUE INDEX ON t (a) WHERE a > 0; CREATE UNIQUE INDEX ON t (a, abs(b))", ""},
	} {
		table, _ := lookup(read(t, c.engine, c.ddl), "t")
		got := ""
		for _, key := range table.UniqueKeys() {
			got += fmt.Sprint(key.Columns, " ", key.Enforced)
		}
		if got != c.want {
			t.Errorf("%s on %s gives %q; want %q", c.ddl, c.engine, got, c.want)
		}
	}
}

func TestFactsKnowTheirSource(t *testing.T) {
	c := read(t, plan.Greenplum, "ALTER TABLE t ADD UNIQUE (a)", "\nCREATE TABLE t (\n a int\n) DISTRIBUTED RANDOMLY", "\n\nALTER TABLE t SET DISTRIBUTED BY (a)")
	table, _ := lookup(c, "t")
	got := fmt.Sprint([]Source{table.Indexes[0].Source, table.Kind.Source, table.Column("a").Type.Source, table.Distribution.Source})
	if want := "[file1, line 1 file2, line 2 file2, line 3 file3, line 3]"; got != want || table.SortKey.Known() {
		t.Errorf("got %s; want %s", got, want)
	}
}

func TestNotices(t *testing.T) {
	for ddl, want := range map[string]string{
		"CREATE TABLE u (a int) SHARDED BY (a) DISTRIBUTED RANDOMLY": "This was not understood: SHARDED BY (a)",
		"Here is the schema":                        "This was not understood: Here is the schema",
		"ALTER TABLE s.t FROB a":                    "This was not understood: FROB a",
		"CREATE TABLE u (a int;":                    "Something is missing",
		"CREATE TABLE s.t (b int)":                  "s.t was already created (file1, line 1)",
		"CREATE TABLE u (LIKE v)":                   "v is not defined before this",
		"CREATE TABLE u (a int) DISTRIBUTED BY (b)": "u has no known column b",
		"ALTER TABLE t ADD UNIQUE (a)":              "Several schemas have a table named t",
		"ALTER TABLE s.t DROP b":                    "t has no column b",
		"ALTER TABLE s.t SET SCHEMA z":              "z.t already exists",
		"ALTER TABLE s.t ATTACH PARTITION s.t":      "t would be part of itself",
		"DROP SCHEMA s":                             "no CASCADE",
		"BEGIN; DROP TABLE s.t; ROLLBACK":           "ROLLBACK was not applied",
		"DO $$ BEGIN DROP TABLE s.t; END $$":        "DO block was not run",
		"COMMENT ON TABLE s.t IS 'oops":             "A quote is never closed",
		`\i more.sql`:                               "includes was not read",
	} {
		c := read(t, plan.Greenplum, "CREATE TABLE s.t (a int); CREATE TABLE z.t (a int);\n"+ddl)
		if len(c.Notices) != 1 || c.Notices[0].Source != (Source{"file1", 2}) || !strings.Contains(c.Notices[0].Message, want) {
			t.Errorf("%s\n gives %v; want %q on line 2", ddl, c.Notices, want)
		}
	}
	c := New(plan.Greenplum)
	if err := c.Read("", "SELECT 1; nonsense"); !errors.Is(err, ErrNoFacts) || len(c.Notices) > 0 {
		t.Errorf("a text without DDL gives %v, %v", err, c.Notices)
	}
}

func TestSavedResults(t *testing.T) {
	const title = "Show Table DDL statement"
	for client, text := range map[string]string{
		"psql":     "dev=# show table t;\n  " + title + "\n------\n CREATE TABLE s.t (  +\n   \"order\" integer distkey,+\n   b integer  +\n );\n(1 row)\n\nTime: 3 ms\n",
		"tuples":   "\n\n\n CREATE TABLE s.t (  +\n   \"order\" integer distkey,+\n   b integer  +\n );\n",
		"borders":  "+---+\n| " + title + " |\n+---+\n| CREATE TABLE s.t ( +|\n|  \"order\" integer distkey,+|\n| b integer +|\n| ); |\n+---+\n(1 row)\n",
		"unicode":  "┌──┐\n│ " + title + " │\n├──┤\n│ CREATE TABLE s.t ( ↵│\n│  \"order\" integer distkey,↵│\n│ b integer ↵│\n│ ); │\n└──┘\n(1 row)\n",
		"expanded": "\n\n-[ RECORD 1 ]--+---\n" + title + " | CREATE TABLE s.t (+\n   |  \"order\" integer distkey,+\n   | b integer+\n   | );\n",
		"CSV":      "\uFEFF\r\n\r\n" + title + "\r\n\"CREATE TABLE s.t (\r\n \"\"order\"\" integer distkey,\r\n b integer\r\n);\"\r\n",
		"one cell": "\n\n\n\"CREATE TABLE s.t (\n \"\"order\"\" integer distkey,\n b integer\n)\"\n\"CREATE TABLE s.u (a int)\"",
		"Trino": "trino> SHOW CREATE TABLE t;\n  Create Table\n-----\n CREATE TABLE s.t ( \n  \"order\" integer distkey, \n  b integer \n ) \n(1 row)\n\n" +
			"Query 20240101_000000_00001_abcde, FINISHED, 1 node\nSplits: 1 total, 1 done (100.00%)\n0.21 [0 rows, 0B] [0 rows/s, 0B/s]\n",
		"session": "\ndev=# CREATE SCHEMA s;\nCREATE SCHEMA\ndev=# CREATE TABLE s.t (\ndev(# \"order\" integer distkey,\ndev(# b integer);\nCREATE TABLE\n",
	} {
		c := read(t, plan.Redshift, text)
		table, _ := lookup(c, "s.t")
		if describe(table) != "order integer, b integer; {hash [order]}" || c.Notices != nil || table.Distribution.Source.Line != 5 {
			t.Errorf("%s gives %s, %v", client, describe(table), c.Notices)
		}
	}
}

func FuzzRead(f *testing.F) {
	text, err := os.ReadFile("testdata/awkward.sql")
	if err != nil {
		f.Fatal(err)
	}
	for part := range strings.SplitSeq(string(text), "\n\n") {
		f.Add(part)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, engine := range plan.Engines {
			c := New(engine)
			_ = c.Read("", text) // it need not be DDL
			for name := range c.tables.exact {
				if _, match := c.Lookup(name); match == Missing && name.Name != "" {
					t.Errorf("%v is held but not found", name)
				}
			}
		}
	})
}

// The time for each schema must not grow with their number.
func BenchmarkNamesakes(b *testing.B) {
	for _, schemas := range []int{1000, 10_000} {
		var ddl strings.Builder
		for i := range schemas {
			fmt.Fprintf(&ddl, "SET search_path = s%d;\nCREATE TABLE t (a int);\nALTER TABLE t ADD PRIMARY KEY (a);\n", i)
		}
		b.Run(fmt.Sprint(schemas), func(b *testing.B) {
			for b.Loop() {
				c := read(b, plan.Greenplum, ddl.String())
				for i := range schemas {
					lookup(c, "t")
					lookup(c, fmt.Sprintf("s%d.t", i))
				}
			}
		})
	}
}
