package rules

// A rewrite cannot be given whole, since a plan does not hold the query. Its shape can, with the plan's own tables
// and columns, and "..." for what the reader must fill in. Each function returns "" if it cannot name them.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

// tableSQL is a scan's table in SQL.
func tableSQL(scan *operator) string { return sqltext.Table(scan.Reads.Table) }

// columnList writes keys as columns of scan's table, or returns "" if one is anything else.
func columnList(scan *operator, keys []*plan.Expr) string {
	return sqltext.Columns(columnsOf(scan, keys))
}

// pairing is the two tables that a join's condition is about.
type pairing struct {
	scans   [2]*operator
	aliases [2]string
}

func pairingOf(expressions ...*plan.Expr) (p pairing, ok bool) {
	scans := scansOf(expressions...)
	if len(scans) != 2 {
		return p, false
	}
	p.scans = [2]*operator(scans)
	p.aliases = [2]string{sqltext.Quote(wording.ScanName(scans[0])), sqltext.Quote(wording.ScanName(scans[1]))}
	if p.aliases[0] == p.aliases[1] {
		p.aliases = [2]string{"a", "b"}
	}
	return p, true
}

// table writes one of the two for a FROM clause.
func (p pairing) table(i int) string {
	if p.aliases[i] == sqltext.Quote(p.scans[i].Relation()) {
		return tableSQL(p.scans[i])
	}
	return tableSQL(p.scans[i]) + " " + p.aliases[i]
}

func (p pairing) join() string {
	return "SELECT ... FROM " + p.table(0) + " JOIN " + p.table(1) + "\n  ON "
}

// sql writes an expression with each column under its table's alias. What cannot be written is left to the reader.
func (p pairing) sql(e *plan.Expr) string {
	text, exact := sqltext.Printer{Column: func(column *plan.Expr) string {
		if column.Scan == p.scans[0] {
			return p.aliases[0] + "." + sqltext.Quote(column.Name)
		}
		return p.aliases[1] + "." + sqltext.Quote(column.Name)
	}}.Print(e)
	isOther := func(column *plan.Expr) bool { return !slices.Contains(p.scans[:], column.Scan) }
	switch {
	case !exact || slices.ContainsFunc(e.Columns(), isOther):
		return "..."
	case e.Is(plan.Or):
		return "(" + text + ")"
	}
	return text
}

// others writes the terms of a join besides the one that is rewritten. Without any of them the result would change.
func (p pairing) others(terms []*plan.Expr, rewritten *plan.Expr) string {
	var text strings.Builder
	for _, term := range terms {
		if term != rewritten {
			text.WriteString(" AND " + p.sql(term))
		}
	}
	return text.String()
}

// sketchOrJoin gives each arm its own join. Each leaves out the pairs of the arms before it, so none comes twice.
func sketchOrJoin(terms []*plan.Expr, or *plan.Expr) string {
	const mostArms = 6
	p, ok := pairingOf(or)
	if !ok || len(armsOf(or)) > mostArms {
		return ""
	}
	var joins []string
	earlier, others := "", p.others(terms, or)
	for _, arm := range armsOf(or) {
		joins = append(joins, p.join()+p.sql(arm)+earlier+others)
		earlier += " AND NOT coalesce(" + p.sql(arm) + ", false)"
	}
	return strings.Join(joins, "\nUNION ALL\n")
}

// sketchBuckets matches a value with the ranges that cover its bucket.
func sketchBuckets(terms []*plan.Expr, condition, value *plan.Expr) string {
	p, ok := pairingOf(value, condition)
	if !ok || len(scansOf(value)) != 1 {
		return ""
	}
	bucket := "floor(" + p.sql(value) + " / ...)" // the plan does not show how long the ranges are
	if isTemporal(value, dateColumns{}) || isNamedAsTime(value) {
		bucket = "date_trunc('day', " + p.sql(value) + ")"
	}
	return "SELECT ... FROM " + p.table(0) +
		"\nJOIN (SELECT ..., bucket FROM " + tableSQL(p.scans[1]) + " ...) " + p.aliases[1] +
		"\n  ON " + p.aliases[1] + ".bucket = " + bucket + p.others(terms, nil)
}

// isNamedAsTime guesses from a column's name, for the plans that print no types.
func isNamedAsTime(e *plan.Expr) bool {
	if !e.Is(plan.ColumnRef) || e.Scan == nil || len(e.Scan.Reads.Columns) > 0 {
		return false
	}
	lastWord := e.Name[strings.LastIndex(e.Name, "_")+1:]
	return slices.Contains([]string{"date", "time", "timestamp", "ts", "at", "on"}, lastWord)
}

// sketchNullSafe splits a join on which NULL matches NULL into two that can be hashed.
func sketchNullSafe(terms []*plan.Expr, equality *plan.Expr) string {
	p, ok := pairingOf(equality)
	if !ok {
		return ""
	}
	sides := equality.Args
	if equality.Is(plan.Not) {
		sides = sides[0].Args
	}
	left, right, others := p.sql(sides[0]), p.sql(sides[1]), p.others(terms, equality)
	return p.join() + left + " = " + right + others + "\nUNION ALL\n" +
		p.join() + left + " IS NULL AND " + right + " IS NULL" + others
}

func sketchNotExists(outer, inner *plan.Expr) string {
	p, ok := pairingOf(outer, inner)
	if !ok {
		return ""
	}
	return "SELECT ... FROM " + p.table(0) + "\nWHERE NOT EXISTS (SELECT 1 FROM " + p.table(1) +
		" WHERE " + p.sql(inner) + " = " + p.sql(outer) + " AND ...)"
}

// sketchJoinThenGroup does the work of an aggregating subquery on inner for all outer rows at once.
func sketchJoinThenGroup(inner *operator, condition *plan.Expr) string {
	p, ok := pairingOf(condition)
	at := slices.Index(p.scans[:], inner)
	if !ok || at < 0 {
		return ""
	}
	return "SELECT ... FROM " + p.table(1-at) + "\nLEFT JOIN " + p.table(at) + " ON " + p.sql(condition) + "\nGROUP BY ..."
}

// sketchWindow does in one pass what a table's join to itself does by pairs. A strict inequality does not pair a row
// with itself.
func sketchWindow(a *pass, keys []*plan.Expr, order *plan.Expr, strict bool) string {
	scans := scansOf(order)
	if len(scans) != 1 || sqltext.Expression(order) == "" {
		return ""
	}
	window := "ORDER BY " + sqltext.Expression(order)
	if columns := columnList(scans[0], keys); columns != "" {
		window = "PARTITION BY " + columns + " " + window
	}
	if strict {
		window += " ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING"
	} else if a.Profile.NeedsFrames {
		window += " ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"
	}
	return "SELECT ..., sum(...) OVER (" + window + ") FROM " + tableSQL(scans[0])
}

// sketchGrouped reduces a table to a row for each key.
func sketchGrouped(keys []*plan.Expr) string {
	scans := scansOf(keys...)
	if len(scans) != 1 || columnList(scans[0], keys) == "" {
		return ""
	}
	columns := columnList(scans[0], keys)
	return "(SELECT " + columns + ", ... FROM " + tableSQL(scans[0]) + " GROUP BY " + columns + ")"
}

// sketchApproximate replaces every distinct count, since each one that stays exact keeps its pass over the rows.
func sketchApproximate(approximate profile.Remedy, columns []*plan.Expr, counts int) string {
	const most = 8
	var calls []string
	for _, column := range columns[:min(len(columns), most)] {
		calls = append(calls, approximate.Statement(cmp.Or(sqltext.Expression(column), "...")))
	}
	if len(calls) < counts {
		calls = append(calls, approximate.Statement("..."))
	}
	return strings.Join(calls, ", ")
}

// sketchBareTest compares a column itself: a date with the ends of a range, and anything else with a value.
func sketchBareTest(t test) string {
	column := sqltext.Quote(t.column.Name)
	if isTemporal(t.condition, dateColumns{}) {
		return "WHERE " + column + " >= ... AND " + column + " < ..."
	}
	return "WHERE " + column + " = ..."
}
