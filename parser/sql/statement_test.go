package sql_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

func statements(text string, engine plan.Engine) []*sql.Statement {
	return slices.Collect(sql.Statements(text, engine))
}

func only(t *testing.T, text string, engine plan.Engine) *sql.Statement {
	t.Helper()
	all := statements(text, engine)
	if len(all) != 1 {
		t.Fatalf("%s: %d statements", text, len(all))
	}
	return all[0]
}

// bracketed prints a tree with braces around each node of the given kinds.
func bracketed(n *sql.Node, text string, kinds ...sql.Kind) string {
	printed := n.Print(text, func(arg *sql.Node) string { return bracketed(arg, text, kinds...) })
	if slices.Contains(kinds, n.Kind) {
		return "{" + printed + "}"
	}
	return printed
}

// checkBraces takes statements in which braces show where the nodes of some kinds must be.
func checkBraces(t *testing.T, engine plan.Engine, kinds []sql.Kind, cases ...string) {
	t.Helper()
	for _, want := range cases {
		text := strings.NewReplacer("{", "", "}", "").Replace(want)
		if got := bracketed(only(t, text, engine).Root, text, kinds...); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestEachEngineEndsStringsAndCommentsInItsOwnWay(t *testing.T) {
	for _, c := range []struct {
		engine     plan.Engine
		text, want string
	}{
		{plan.Greenplum, `$$it's$$ $a$ $$ $a$ x`, `$$it's$$|$a$ $$ $a$|x`},
		{plan.Greenplum, `E'it\'s' 'a\' x`, `E'it\'s'|'a\'|x`},
		{plan.Greenplum, `/* a /* b */ c */ x`, `/* a /* b */ c */|x`},
		{plan.Trino, `/* a /* b */ c`, `/* a /* b */|c`},
		{plan.Trino, `'a\' "$path" t$x`, `'a\'|"$path"|t$x`},
		{plan.Redshift, `'it\'s' #temp`, `'it\'s'|#temp`},
		{plan.Postgres, "a<-1--b\n*/*c*/.5e-3", "a|<|-|1|--b|*|/*c*/|.5e-3"},
		{plan.Postgres, "a\u00a0=\u200b%(x)s::int ?| ?||b", "a|=|%(x)s|::|int|?||?||||b"},
		{plan.Postgres, `a 'never ends`, `a|'never ends`},
	} {
		var tokens []string
		for token := range sql.Tokens(c.text, c.engine) {
			tokens = append(tokens, token.In(c.text))
		}
		if got := strings.Join(tokens, "|"); got != c.want {
			t.Errorf("%s: %s, want %s", c.engine, got, c.want)
		}
	}
}

func TestAllOfTheGrammarIsUnderstood(t *testing.T) {
	for engine, list := range map[plan.Engine][]string{
		plan.Greenplum: {
			`with recursive n(i) as (select 1 union all select i + 1 from n where i < 9), m as not materialized (table n) table m`,
			`(select 1) union (select 2 order by 1 limit 1) intersect all values (3) order by 1 desc nulls last offset 2`,
			`select distinct on (a) a, b "B", c as from, d limit, t.* from only s.t tablesample system (5) for update of t nowait`,
			`select * from a natural left join b cross join lateral (select 1) c, (d join e using (k)) de, f(1) with ordinality g(x int)`,
			`select sum(a) filter (where b) over (w rows between 1 preceding and current row) from t window w as (order by c)`,
			`select percentile_cont(0.5) within group (order by a), string_agg(distinct a, ',' order by a) from t`,
			`select a from t group by grouping sets ((a, b), ()), rollup (c), cube (d) having count(*) > all (select 1)`,
			`select a::numeric(12, 2)[], b[1:2], (c).d, timestamp with time zone '2024-01-01' at time zone 'UTC', interval '1' day`,
			`select extract(epoch from a), substring(a from 1 for 2), trim(both 'x' from a), position('a' in b), f(x => 1)`,
			`select a is not distinct from b, a not between 1 and 2, a not ilike any (array['x']) escape '!', j ->> 'k', j ? 'k'`,
			`select $1, ?, :name, :'name', %s, %(name)s from t where a in :list`,
			`insert into t as x (a, b) select 1, 2 on conflict (a) do update set b = excluded.b where x.b < 3 returning *`,
			`update only t x set a = default, (b, c) = (select 1, 2) from u where current of c`,
			`with gone as (delete from t using u where t.k = u.k returning t.*) insert into v select * from gone`,
			`create temp table t with (appendonly = true) as select 1 distributed by (a)`,
			`explain (analyze, format text) declare c cursor for select 1`,
		},
		plan.Trino: {
			`select transform(a, x -> x + 1), reduce(a, 0, (s, x) -> s + x, s -> s), try_cast(b as map(varchar, row(c bigint))) from t`,
			`select * from hive.s."t$partitions" for version as of 7 cross join unnest(a, b) with ordinality as u (x, y, n)`,
			`select listagg(a, ',' on overflow truncate '…' with count) within group (order by a), lag(a) ignore nulls over () from t`,
			`select json_value(value, 'lax $.a' default 0 on empty), cast(a as array<varchar>) from t offset 5 rows fetch next 2 rows only`,
			`merge into t using u on t.k = u.k when matched and u.gone then delete when matched then update set a = 1 when not matched then insert (k) values (u.k)`,
			`explain analyze verbose create table if not exists t with (format = 'ORC') as select 1 with no data`,
		},
		plan.Redshift: {
			`select top 5 approximate count(distinct a), datediff(day, a, sysdate), convert(varchar(3), b) into #t from t minus select 1`,
			`select * exclude (a) from t, t.items i at n where t.k = u.k(+) qualify row_number() over (order by a) = 1`,
			`select * from (select a, b from t) pivot (avg(b) as mean for a in ('x' as x, 'y')) p`,
			`select a from t start with a = 1 connect by prior a = b`,
		},
	} {
		for _, text := range list {
			root := only(t, text, engine).Root
			if got := bracketed(root, text, sql.Opaque); got != text {
				t.Errorf("%s", got)
			}
		}
	}
}

func TestPrecedence(t *testing.T) {
	checkBraces(t, "", []sql.Kind{sql.And, sql.Or, sql.Not, sql.Comparison, sql.Operation, sql.Cast},
		`select {a or {b and {not {c = {d + {e * {-{f::int}}}}}}} or g}`,
		`select {{a between {b - 1} and c} and {{d || e} like f}}`,
		`select {({a or b}) and {{{c - d} - e} is null}}`,
		`select {{a at time zone 'x'} at time zone 'y'}`,
	)
	checkBraces(t, "", []sql.Kind{sql.SetOperation, sql.Join},
		`{{select 1 union all select 2 union all {select 3 intersect select 4}} except select 5} order by 1`,
		`select 1 from {{a join b on x} left join {c join d on y} on z}, e`,
		`select ((select 1) + 1) from ({(select 1) a join b on x}), ({(select 1) union select 2}) c`,
	)
}

func TestWhatIsNotUnderstoodStaysWithinItsItem(t *testing.T) {
	checkBraces(t, "", []sql.Kind{sql.Opaque},
		`select a, {b c d}, f({x y}, z) from t where {a b} group by a`,
		`select a from t join {u v w} on x where b`,
		`with c as (select {a 1}) select * from c`,
		`select f(a, (b{}{}`,
		`select a from t where b ={}`,
		`select case when a then b{} from t`,
		`{frobnicate the table}`,
	)
}

func TestStatementsAreFoundAmongWhatClientsAdd(t *testing.T) {
	for text, want := range map[string]string{
		"shop=# set optimizer = off;\nSET\n":                     "set optimizer = off|SET",
		"shop=> select a,\nshop->   j\nj-> 'k' from t;":          "select a , j j -> 'k' from t",
		"trino:s> select a\n      -> from t;":                    "select a from t",
		"\\timing on\nselect 1 \\gx\nselect 2;;":                 "select 1|select 2",
		"set a = 1\nselect 2\nexplain select 3\nselect 4":        "set a = 1|select 2|explain select 3|select 4",
		"insert into t\nselect a\ncomment\nfrom u":               "insert into t select a comment from u",
		"copy t from stdin;\nit's; drop\n\\.\nselect ';' -- ;\n": "copy t from stdin|select ';'",
		"-- only a comment":                                      "",
	} {
		var got []string
		for _, s := range statements(text, "") {
			var words []string
			for _, token := range s.Tokens {
				words = append(words, token.In(text))
			}
			got = append(got, strings.Join(words, " "))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestThePlansOwnStatement(t *testing.T) {
	for text, want := range map[string]string{
		"select 1; explain select 2; select 3": "select 2", "select 1; select 2; analyze t": "select 2", "set a = 1": "",
	} {
		got := ""
		if own := sql.Own(statements(text, "")); own != nil {
			got = own.Query().In(text)
		}
		if got != want {
			t.Errorf("%s: %q", text, got)
		}
	}
}

func TestDbtNamesAStatement(t *testing.T) {
	const comment = `/* {"app": "dbt", "node_id": "model.shop.orders"} */`
	for _, text := range []string{comment + " select 1", "explain " + comment + " select 1", "select 1;\n" + comment} {
		if got := only(t, text, "").Label(); got != "model.shop.orders" {
			t.Errorf("%s: %q", text, got)
		}
	}
	if got := only(t, `select '"node_id": "x"' -- Looker Query Context '{"user_id":1}'`, "").Label(); got != "" {
		t.Errorf("named %q", got)
	}
}

func TestShapes(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"select a from t where b = 1", "EXPLAIN (ANALYZE, VERBOSE) SELECT a\nFROM t /* job 7 */ WHERE b = -2.5;", true},
		{"select a from t where b in (1)", "explain analyze select a from t where b in ('it''s', $1, -3, $$'$$)", true},
		{"insert into t values (1, 'a')", "insert into t values (1, 'a'), (2, 'b')", true},
		{"select a - 1 from t", "select a from t", false},
		{"select a from t1", "select a from t2", false},
		{`select "A" from t`, `select "a" from t`, false},
	} {
		if a, b := only(t, c.a, "").Shape(), only(t, c.b, "").Shape(); (a == b) != c.same {
			t.Errorf("%q against %q", a, b)
		}
	}
}

func TestWrites(t *testing.T) {
	for text, want := range map[string]string{
		"INSERT INTO s.t SELECT * FROM u": "[s t]", `EXPLAIN UPDATE ONLY "T" SET a = 1`: "[T]", "truncate table t, u": "[t][u]",
		"WITH d AS (DELETE FROM u RETURNING *) INSERT INTO t SELECT * FROM d": "[u][t]", "COPY t FROM stdin": "[t]",
		"CREATE TEMP TABLE t AS SELECT 1": "[t]", "SELECT 'insert into t' FROM u FOR UPDATE": "", "COPY t TO stdout": "",
		"CREATE VIEW v AS SELECT 1": "", "CREATE TABLE t (a int)": "", "SELECT 1 INTO t": "[t]",
	} {
		got := ""
		for _, table := range only(t, text, "").Writes() {
			got += fmt.Sprint(table.Parts())
		}
		if got != want {
			t.Errorf("%s writes %q, want %q", text, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(levels int) string {
		return "select * from " + strings.Repeat("(select * from ", levels) + "t" + strings.Repeat(") x", levels)
	}
	for text, want := range map[string]error{
		nested(sql.MaxLevels):                                       nil,
		nested(sql.MaxLevels + 1):                                   sql.ErrTooDeep,
		"select " + strings.Repeat("not ", 100_000) + "a":           sql.ErrTooDeep,
		"select 1" + strings.Repeat(" + 1", 100_000):                sql.ErrTooDeep,
		"select 1" + strings.Repeat(" union all select 1", 100_000): nil,
		"select '" + strings.Repeat("x", sql.MaxBytes) + "'":        sql.ErrTooLarge,
	} {
		all := statements(text+"; select 2", "")
		if len(all) != 2 || !errors.Is(all[0].Err, want) || all[1].Query() == nil {
			t.Errorf("%.40s: %d statements, %v", text, len(all), all[0].Err)
		}
		all[0].Resolve(nil)
	}
}
