package sql_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// Only orders and customers are known.
func shop(table plan.Table) sql.Known {
	known := sql.Known{Complete: true, Keys: [][]string{{"id"}}}
	switch table.Name {
	case "orders":
		known.Columns, known.NotNull = []string{"id", "customer", "total"}, []string{"id", "customer"}
	case "customers":
		known.Columns, known.NotNull = []string{"id", "name"}, []string{"id"}
	default:
		return sql.Known{}
	}
	return known
}

// checkEach compares something about each statement with what stands after its arrow.
func checkEach(t *testing.T, describe func(*sql.Statement, *sql.Resolution) string, cases ...string) {
	t.Helper()
	for _, c := range cases {
		text, want, _ := strings.Cut(c, " ⇒")
		s := only(t, text, "")
		if got := describe(s, s.Resolve(shop)); got != strings.TrimSpace(want) {
			t.Errorf("%s\n got %s\nwant%s", text, got, want)
		}
	}
}

func names(results []*sql.Result, has func(*sql.Result) bool) string {
	var list []string
	for _, result := range results {
		if has == nil || has(result) {
			list = append(list, result.Name)
		}
	}
	return strings.Join(list, " ")
}

func TestNamesAreFollowedToTheirTables(t *testing.T) {
	origins := func(_ *sql.Statement, r *sql.Resolution) string {
		var list []string
		for _, result := range r.Root.Results {
			origin, name := result.Of.Origin(), "-"
			if origin.Source != nil && origin.Result == nil && origin.Name != "" {
				name = strings.Join(append(origin.Source.Table.Parts(), origin.Name), ".")
			}
			if origin.Unsure {
				name += "?"
			}
			list = append(list, name)
		}
		return strings.Join(list, " ")
	}
	checkEach(t, origins,
		`select name, total, x, O.ID from orders o, customers, s.t ⇒ customers.name orders.total s.t.x orders.id`,
		`select x, t.y, y from t, u ⇒ -? t.y t.y`,
		`with a as (select * from t), b (k) as (select x from a) select k, a.z from b, a ⇒ t.x t.z`,
		`with orders as (select total as id from orders) select id from orders ⇒ orders.total`,
		`select a from (with t as (select a from u) select a from t) x, t where t.b ⇒ u.a`,
		`select * from (select id, total + 1 from orders) o (a, b) ⇒ orders.id -`,
		`select k, b.k from a join b using (k) ⇒ a.k b.k`,
		`select k from a full join b using (k) ⇒ -`,
		`select s.t.a, t.info.city from s.t ⇒ s.t.a -`,
		`select l.x from orders o, lateral (select o.total as x) l ⇒ orders.total`,
		`select "Id" from "T" ⇒ T.Id`,
		`update orders set total = 1 from customers c returning name, total ⇒ customers.name orders.total`,
	)
}

func TestOuterReferences(t *testing.T) {
	outer := func(_ *sql.Statement, r *sql.Resolution) string {
		subquery := r.Root.Subqueries[0]
		var list []string
		for _, column := range subquery.Outer {
			list = append(list, column.Name)
		}
		if subquery.Unsure {
			list = append(list, "unsure")
		}
		return strings.Join(list, " ")
	}
	checkEach(t, outer,
		`select (select 1 from orders where customer = c.id and total > c.id) from customers c ⇒ id`,
		`select (select id from orders) from customers ⇒`,
		`select (select (select name) from orders) from customers ⇒ name`,
		`select (select name from t) from customers ⇒ unsure`,
		`select (select x from t) from customers ⇒`,
	)
}

func TestKeys(t *testing.T) {
	keys := func(_ *sql.Statement, r *sql.Resolution) (list string) {
		for _, key := range r.Root.Keys {
			list += "(" + names(key, nil) + ")"
		}
		return list
	}
	checkEach(t, keys,
		`select id as k, total from orders where total > 1 ⇒ (k)`,
		`select total from orders ⇒`,
		`select o.id, name from orders o left join customers c on c.id = o.customer ⇒ (id)`,
		`select c.id from orders o join customers c on c.id = o.customer ⇒`,
		`select o.id from orders o left join customers c on c.id > o.customer ⇒`,
		`select o.id from orders o full join customers c on c.id = o.customer ⇒`,
		`select o.id from customers c left join orders o on c.id = o.customer ⇒`,
		`select c.id from orders o left join customers c on c.id = o.id and o.id = 1 ⇒`,
		`select o.id from orders o, customers c where c.id = 7 ⇒ (id)`,
		`select o.id from orders o, (select max(a) from t) m ⇒ (id)`,
		`select o.id from orders o join (select k as id from t group by k) g using (id) ⇒ (id)`,
		`select l.m from orders o, lateral (select max(a) m from t where a = o.id) l ⇒`,
		`select id, generate_series(1, 2) from orders ⇒`,
		`select id, mine(total) from orders ⇒`,
		`select a, lower(b) l, count(*) from t group by 1, lower(b) ⇒ (a l)`,
		`select a from t group by a, b ⇒`,
		`select lower(a) as a from t group by a ⇒`,
		`select a from t group by rollup (a) ⇒`,
		`select count(*) from t ⇒ ()`,
		`select count(*) over () from t ⇒`,
		`select distinct a, b from t ⇒ (a b)`,
		`select distinct * from t ⇒`,
		`select a from t union select b from u ⇒ (a)`,
		`select id from orders union all select id from orders ⇒`,
		`select a from t limit 1 ⇒ ()`,
		`select a from t order by a fetch first 1 rows with ties ⇒`,
	)
}

func TestColumnsThatAreNeverNull(t *testing.T) {
	notNull := func(_ *sql.Statement, r *sql.Resolution) string {
		return names(r.Root.Results, func(result *sql.Result) bool { return result.NotNull })
	}
	checkEach(t, notNull,
		`select * from orders ⇒ id customer`,
		`select o.id, c.id as c from orders o left join customers c on true ⇒ id`,
		`select o.id, c.id as c from orders o right join customers c on true ⇒ c`,
		`select a, b, c from t where a > 1 and b is not null and (c = 1 or a = 2) ⇒ a b`,
		`select count(*) n, max(id) m, coalesce(sum(total), 0) s, null z, 1 o from orders ⇒ n s o`,
		`select id from orders group by rollup (id) ⇒`,
		`select id, customer from orders union all select id, total from orders ⇒ id`,
		`select x.n from t left join (select count(*) n from u) x on false ⇒`,
	)
}

func TestColumnsThatAreUsed(t *testing.T) {
	used := func(_ *sql.Statement, r *sql.Resolution) string {
		first := r.Blocks[0]
		results := names(first.Results, func(result *sql.Result) bool { return result.Used })
		return strings.TrimSpace(results + " | " + strings.Join(slices.Sorted(maps.Keys(first.Sources[0].Used)), " "))
	}
	checkEach(t, used,
		`with a as (select * from orders), b as (select * from a) select total from b ⇒ total | total`,
		`with a as (select * from t) select * from a ⇒ | *`,
		`select x from (select a x, b y from t union all select 1, 2) u ⇒ x | a b`,
		`select x from (select a x, b y from t union select 1, 2) u ⇒ x y | a b`,
		`select 1 from (select distinct * from customers) c ⇒ id name | id name`,
		`select to_json(c) from (select * from customers) c ⇒ id name | id name`,
		`select exists (select * from customers) ⇒ |`,
		`select (select max(name) from t) from (select * from customers) c ⇒ name | name`,
	)
}

func TestDeterminism(t *testing.T) {
	deterministic := func(_ *sql.Statement, r *sql.Resolution) string {
		return map[bool]string{true: "yes", false: "no"}[r.Root.Deterministic]
	}
	checkEach(t, deterministic,
		`select lower(a), now(), sum(b), rank() over (order by a) from t group by 1 ⇒ yes`,
		`with recursive n as (select 1 i union all select i + 1 from n) select i from n ⇒ yes`,
		`with r as (select random() x) select 1 from t where a in (select x from r) ⇒ no`,
		`select mine(a) from t ⇒ no`,
		`select mine.lower(a) from t ⇒ no`,
		`select row_number() over (order by a) from t ⇒ no`,
		`select sum(b) over (order by a rows 1 preceding) from t ⇒ no`,
		`select * from (select a from t limit 5) x ⇒ no`,
		`select a from t tablesample system (1) ⇒ no`,
		`select a b c from t ⇒ no`,
	)
}

func TestStarsThatDoubleAtEachStepStayBounded(t *testing.T) {
	text := "with c as (select 1 a, 2 b)" + strings.Repeat(", c as (select * from c x, c y)", 60) + " select a from c"
	if r := only(t, text, "").Resolve(nil); len(r.Blocks) != 62 || !r.Root.Unsure {
		t.Errorf("%d blocks; unsure is %v", len(r.Blocks), r.Root.Unsure)
	}
}
