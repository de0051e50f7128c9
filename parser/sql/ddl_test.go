package sql_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

func TestClausesOfDDL(t *testing.T) {
	kinds := []sql.Kind{sql.Option, sql.Opaque}
	checkBraces(t, plan.Greenplum, kinds,
		`CREATE TABLE t (a int {NOT NULL} {DEFAULT 1 + 2} {REFERENCES u (b)} {ON DELETE SET NULL}, {LIKE v {INCLUDING ALL}})`,
		`CREATE TABLE t (comment text, location text, {CONSTRAINT k} {PRIMARY KEY (comment)} {WITH (fillfactor = 70)})`,
		`CREATE TABLE t (a int) {WITH (appendonly = true, orientation = column)} {DISTRIBUTED BY (a int4_ops)}`,
		`CREATE TABLE t (a int) {PARTITION BY RANGE (a)} {({PARTITION p} {START (1) INCLUSIVE} {END (9)}, {DEFAULT PARTITION q})}`,
		`CREATE TABLE t {PARTITION OF u} {FOR VALUES WITH (MODULUS 4, REMAINDER 0)} {USING ao_row}`,
		`CREATE TEMP TABLE t {ON COMMIT DROP} AS SELECT 1 {WITH NO DATA} {DISTRIBUTED RANDOMLY}`,
		`CREATE EXTERNAL WEB TABLE t (a int) {EXECUTE 'ls'} {ON HOST} {FORMAT 'text' (delimiter AS '|' null '')}`,
		`CREATE UNIQUE INDEX ON ONLY t {USING btree} {(lower(a) DESC NULLS LAST)} {WHERE a > 0}`,
		`ALTER TABLE t {ADD a int {NULL}}, {ALTER a {TYPE text {USING a::text}}}, {DROP COLUMN IF EXISTS b CASCADE}`,
		`ALTER TABLE t {ALTER PARTITION FOR (RANK(1)) {EXCHANGE PARTITION p {WITH TABLE u}}}`,
		`DROP MATERIALIZED VIEW IF EXISTS a, b {CASCADE}`,
	)
	checkBraces(t, plan.Redshift, kinds,
		`CREATE TABLE t (a character varying(max) {ENCODE zstd} {DISTKEY}) {BACKUP NO} {INTERLEAVED SORTKEY (a)}`,
		`CREATE TABLE t {DISTKEY (1)} (SELECT a FROM u)`,
		`ALTER TABLE t {ALTER {DISTSTYLE KEY} {DISTKEY a}}`,
	)
	checkBraces(t, plan.Trino, kinds,
		`CREATE OR REPLACE TABLE t {COMMENT 'x'} {WITH (partitioning = ARRAY['day(a)'])} AS (SELECT 1 a)`,
		"CREATE EXTERNAL TABLE `t` (a map<string,int>) {PARTITIONED BY (d string)} {CLUSTERED BY (a)} {INTO 4 BUCKETS}",
	)
}

func TestAnUnknownClauseLeavesTheOthers(t *testing.T) {
	checkBraces(t, plan.Greenplum, []sql.Kind{sql.Opaque},
		`CREATE TABLE t (a int {SPARSE} NOT NULL, b int) {SHARDED BY (a)} DISTRIBUTED BY (a)`,
		`ALTER TABLE t {FROB a}, ADD b int`,
	)
}

func TestDDLNeedsNoSemicolons(t *testing.T) {
	want := []string{
		"DROP TABLE t", "CREATE TABLE t (a int)\nWITH (x = 1)\nCOMMENT 'x'", "ALTER TABLE t\nALTER a\nSET NOT NULL",
		"SET search_path = s", "ALTER TABLE t\nDROP COLUMN a", "CREATE VIEW v AS\nSELECT a FROM t", "CREATE INDEX i ON t (a)",
		"WITH c AS (SELECT 1) SELECT 1", "CREATE SCHEMA s\nCREATE TABLE u (a int)",
	}
	text := strings.Join(want, "\n")
	all := statements(text, plan.Greenplum)
	if len(all) != len(want) {
		t.Fatalf("%d statements; want %d", len(all), len(want))
	}
	for i, s := range all {
		if got := s.Root.In(text); got != want[i] || !s.Root.Understood() {
			t.Errorf("got %q; want %q, understood", got, want[i])
		}
	}
}
