// Package factscript writes the script whose output tells of the tables and functions that a plan uses.
//
// The scripts only read, need no superuser, and take their figures from catalogs and metadata. They print records,
// which internal/catalog describes and reads. A name is never written into a comment, and elsewhere only in quotes.
package factscript

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

const heading = "-- Planscope's script for table facts. It only reads. Paste all of its output into Planscope.\n"

// mark starts a record. It is written in two pieces, so that a client's echo of the script holds no record.
var mark = "'" + strings.Replace(catalog.RecordName, "-", "' || '-", 1) + catalog.RecordVersion + " '"

// Is reports whether a text holds a script.
func Is(text string) bool { return strings.Contains(text, mark) }

// For writes the script for some plans of one engine.
func For(plans ...*plan.Plan) (string, error) {
	var all catalog.Uses
	for _, p := range plans {
		if p.Engine != plans[0].Engine {
			return "", errors.New("the plans are of several engines; give those of one")
		}
		uses := catalog.UsesOf(p)
		all.Tables, all.Partitions = append(all.Tables, uses.Tables...), append(all.Partitions, uses.Partitions...)
		all.Functions = append(all.Functions, uses.Functions...)
	}
	all.Tables, all.Partitions, all.Functions = distinct(all.Tables), distinct(all.Partitions), distinct(all.Functions)
	if plans[0].Engine != plan.Greenplum { // only whose strings can spell out any character
		all.Tables = slices.DeleteFunc(all.Tables, func(t plan.Table) bool {
			return strings.ContainsFunc(strings.Join(t.Parts(), ""), unicode.IsControl)
		})
	}
	switch engine := plans[0].Engine; {
	case engine != plan.Greenplum && engine != plan.Trino && engine != plan.Redshift:
		return "", errors.New("there is a script only for Trino, Greenplum and Redshift; give the tables' DDL instead")
	case len(all.Tables) == 0:
		return "", errors.New("the plan names no table, so there are no facts to ask for")
	case engine == plan.Greenplum:
		return heading + greenplum(all, plans[0]), nil
	case engine == plan.Trino:
		return heading + trino(all.Tables, plans), nil
	}
	return heading + redshift(all.Tables), nil
}

func distinct[T comparable](list []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(list, func(item T) bool {
		again := seen[item]
		seen[item] = true
		return again
	})
}

// placed is a statement that cannot fail, and prints one record of a run. If the output lacks it, it has been cut.
func placed(place, of int, record catalog.Record) string {
	body, _ := json.Marshal(record) // it holds only strings
	return fmt.Sprintf("SELECT %s || %s AS %s;\n", mark, sqltext.String(fmt.Sprintf("%d/%d %s", place, of, body)), catalog.RecordColumn)
}

var (
	//go:embed greenplum.sql
	greenplumTables string
	// The catalogs of partitions have nothing in common between 6 and 7.
	//
	//go:embed greenplum6.sql
	greenplum6Partitions string
	//go:embed greenplum7.sql
	greenplum7Partitions string
)

func greenplum(uses catalog.Uses, p *plan.Plan) string {
	const mostPartitions = 200 // that are asked for by name. The table's own figures are of all of them
	var tables, functions []string
	for _, t := range slices.Concat(uses.Tables, uses.Partitions[:min(len(uses.Partitions), mostPartitions)]) {
		if strings.HasPrefix(t.Schema, "pg_temp_") {
			t.Schema = "pg_temp"
		}
		tables = append(tables, "("+postgresString(t.Schema)+", "+postgresString(t.Name)+")")
	}
	for _, name := range uses.Functions {
		functions = append(functions, postgresString(name))
	}
	script := "-- With psql: psql -X -P pager=off -f facts.sql\n" + greenplumTables
	switch {
	case p.Release >= 7:
		script += greenplum7Partitions
	case p.Release == 6 && p.Analyzed: // without ANALYZE, a plan of 7 can look like one of 6
		script += greenplum6Partitions
	default:
		script += "-- The plan does not show whether this is Greenplum 6 or 7. Each of these two statements is for one,\n" +
			"-- and the other's error does no harm.\n" + greenplum6Partitions + greenplum7Partitions
	}
	return strings.NewReplacer(
		"{tables}", strings.Join(tables, ",\n  "), "{functions}", strings.Join(functions, ", "), "{mark}", mark,
	).Replace(script)
}

// postgresString means the same whether or not standard_conforming_strings is on.
func postgresString(text string) string {
	escapes := func(r rune) bool { return r == '\\' || unicode.IsControl(r) }
	if !strings.ContainsFunc(text, escapes) {
		return sqltext.String(text)
	}
	var escaped strings.Builder
	for _, r := range text {
		if escapes(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return "E" + sqltext.String(escaped.String())
}

func redshift(tables []plan.Table) string {
	literal := func(text string) string { return sqltext.String(strings.ReplaceAll(text, `\`, `\\`)) }
	var conditions []string
	var shown strings.Builder
	for _, t := range tables {
		condition := `"table" = ` + literal(t.Name)
		if t.Schema != "" {
			condition = `"schema" = ` + literal(t.Schema) + " AND " + condition
		}
		conditions = append(conditions, condition)
		shown.WriteString("SHOW TABLE " + sqltext.Table(t) + ";\n")
	}
	return "-- With psql: psql -X -P pager=off -f facts.sql\n" +
		"-- If a statement fails, go on with the rest. The sizes need a grant of SELECT on svv_table_info.\n" +
		placed(1, 2, catalog.Record{}) + shown.String() +
		`SELECT "schema", "table", diststyle, sortkey1, size, tbl_rows, estimated_visible_rows, unsorted, stats_off, skew_rows` +
		"\nFROM svv_table_info\nWHERE " + strings.Join(conditions, "\n  OR ") + ";\n" + placed(2, 2, catalog.Record{})
}
