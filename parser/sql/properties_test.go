package sql_test

// What must hold for any text that is given as SQL.

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

func checkStatements(t failer, text string, engine plan.Engine) {
	done := 0
	for s := range sql.Statements(text, engine) {
		if s.Err != nil {
			continue
		}
		// Print slices the text, and so fails unless each node lies within its parent, after the one before it.
		if printed := bracketed(s.Root, text); printed != s.Root.In(text) {
			t.Fatalf("%q prints as %q", text, printed)
		}
		if s.Tokens[0].From < done {
			t.Fatalf("%q has a statement that starts within the one before it", text)
		}
		done = s.Tokens[len(s.Tokens)-1].To
		for n := range s.Root.Nodes() {
			if n.From < 0 || n.To > done {
				t.Fatalf("%q has a node at %v, outside its statement", text, n.Span)
			}
		}
		s.Resolve(shop)
		s.Shape()
		s.Writes()
		s.Label()
		s.SearchPath()
	}
}

func TestAnyTextIsReadAsSQL(t *testing.T) {
	pieces := strings.Fields(`( ( ) ) [ ] , , ; . * a t.b orders 1 's' ' " $$ -- /* = - :: -> : ? select select from from
		where group by order with recursive as union all values table join left on using lateral case when then end not in
		over partition rows filter within cast( f( trim( extract( exists distinct limit insert into update set delete merge
		matched explain create alter drop copy pivot interval is between and at zone only returning conflict do`)
	pieces = append(pieces, "\n")
	plantest.Check(t, func(r *rapid.T) {
		for range 20 {
			start := rapid.SampledFrom([]string{"", "select ", "select a from ", "with c as (select "}).Draw(r, "start")
			text := start + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 25).Draw(r, "pieces"), " ")
			checkStatements(r, text, rapid.SampledFrom(plan.Engines[:3]).Draw(r, "engine"))
		}
	})
}

func FuzzStatement(f *testing.F) {
	for _, seed := range []string{
		`with recursive c(a) as (select 1 union all select a + 1 from c) select distinct on (a) *, f(a) over (order by 1) from c`,
		`select case a when 1 then b[1:2]::int end, (x, y) -> x from t left join (u natural join v) w using (k) group by 1`,
		`merge into t using (values (1)) u (k) on true when matched then update set a = 1 when not matched then insert values (1)`,
		"db=# explain insert into t (a) select trim(both from a), exists (table u) on conflict do nothing returning *;\n\\g",
		`update t set (a, b) = (1, E'\'') from unnest($1) with ordinality x, u pivot (max(a) for b in (1)) where a in (select $$'$$)`,
		`create table t (a int primary key) distributed by (a); alter table t rename to u; set search_path = 'a', b`,
	} {
		f.Add(seed, uint8(len(seed)))
	}
	f.Fuzz(func(t *testing.T, text string, engine uint8) { checkStatements(t, text, plan.Engines[engine%3]) })
}

// BenchmarkStatement shows whether ten times the text takes ten times the time and the memory.
func BenchmarkStatement(b *testing.B) {
	shapes := []struct{ name, start, repeated, end string }{
		{"ctes", "with c0 as (select * from orders)", ", c%[2]d as (select *, total + 1 as x from c%[1]d)", " select id from c1"},
		{"values", "select 1 from t where a in (0", ", %[2]d", ")"},
		{"branches", "select a from t", " union all select a from t%d where b = %d", ""},
		{"tables", "select o.id from orders o", ", customers c%[2]d", ""},
		{"columns", "select 0", ", sum(a%d) as b%d", " from t, u"},
	}
	for _, shape := range shapes {
		for _, count := range []int{5000, 50_000} {
			text := []byte(shape.start)
			for i := range count {
				text = fmt.Appendf(text, shape.repeated, i, i+1)
			}
			b.Run(fmt.Sprint(shape.name, "/", count), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					statements(string(text)+shape.end, "")[0].Resolve(shop)
				}
			})
		}
	}
}
