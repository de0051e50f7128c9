package advisor

import (
	"fmt"
	"testing"

	"github.com/planscope/planscope/plan"
)

func TestDDL(t *testing.T) {
	for ddl, want := range map[string]string{
		`CREATE TABLE t (a int, b numeric(10,2)) WITH (appendonly=true) DISTRIBUTED BY (b, a);`:           "b, a []",
		`create table if not exists s.t (a int primary key, "B" text) distributed by ("B" text_ops)`:      "B [[a]]",
		`CREATE TABLE t (a int, b int, CONSTRAINT k PRIMARY KEY (a, b)) DISTRIBUTED RANDOMLY;`:            "random [[a b]]",
		`CREATE TABLE t (a int) DISTRIBUTED BY (a); ALTER TABLE ONLY t SET DISTRIBUTED REPLICATED;`:       "replicated []",
		`CREATE TABLE t (a int); CREATE UNIQUE INDEX i ON s.t USING btree (a); -- DISTRIBUTED BY (a)`:     " [[a]]",
		`CREATE TABLE t (a int encode az64, b varchar(9) DEFAULT 'x;' distkey sortkey)`:                   "b []",
		`CREATE TABLE t (a int, b int) DISTSTYLE KEY DISTKEY (b) SORTKEY (a);`:                            "b []",
		`CREATE TABLE t (a int) DISTSTYLE ALL; CREATE TABLE u (a int) DISTSTYLE EVEN`:                     "replicated []",
		`ALTER TABLE t ALTER DISTSTYLE KEY DISTKEY a; ALTER TABLE other.t ALTER DISTKEY b`:                "a []",
		`CREATE FUNCTION f() AS $x$ ; ALTER TABLE t ALTER DISTKEY a; $x$; CREATE TABLE t (a int) DISTKEY`: " []",
	} {
		declared, err := ReadDDL(ddl)
		d := declarationOf(plan.TableOf("s", "t"), declared)
		if got := fmt.Sprint(d.Key, " ", d.Unique); err != nil || got != want {
			t.Errorf("%s\n gives %q, %v; want %q", ddl, got, err, want)
		}
	}
	if _, err := ReadDDL("SELECT 1"); err == nil {
		t.Error("a text without DDL was accepted")
	}
}

func TestTypedKeys(t *testing.T) {
	for text, want := range map[string]string{
		"Order_ID": "(order_id)", `(a, "B")`: `(a, "B")`, "REPLICATED": "replicated", "(random)": "(random)",
		"": "", "a b": "", "a,": "", "(a": "", "a); DROP TABLE t": "", "1": "", "*": "",
	} {
		if key, err := ReadKey(text); key.Typed() != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q, %v; want %q", text, key.Typed(), err, want)
		}
	}
}
