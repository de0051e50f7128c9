package proof

// The statement that compares the rows of two queries as multisets.
//
// Both are put under one UNION ALL, and grouped by all their columns. That runs each once, counts duplicates, takes
// NULLs for equal, and needs no EXCEPT ALL. The columns are renamed by their places, so their own names do not matter.

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
)

// dialect is how an engine's script differs.
type dialect struct {
	engine   plan.Engine
	howToRun string
	analyzes bool   // it has EXPLAIN ANALYZE
	rowID    string // the hidden column that tells equal rows apart
	// Any value, and a whole row, can be cast to text. That is how the types without equality are compared, such as json.
	hasText bool
	// rounded is SQL for a number {} as text, with roundedDigits digits if it is a double. The factor moves sums of round
	// numbers off the boundaries of rounding, where the least noise would tip them.
	rounded string
}

const roundedDigits = "9"

func dialectOf(engine plan.Engine) dialect {
	switch engine {
	case plan.Trino:
		return dialect{
			engine: engine, analyzes: true, howToRun: "In the query's catalog and schema: trino --ignore-errors -f proof.sql 2>&1",
			rounded: "CASE WHEN typeof({}) = 'double' THEN format('%.8e', CAST(CAST({} AS varchar) AS double) * 0.7853981633974483)" +
				" ELSE CAST({} AS varchar) END",
		}
	case plan.Redshift:
		return dialect{engine: engine, howToRun: withPsql}
	}
	return dialect{
		engine: engine, analyzes: true, hasText: true, rowID: "ctid::text", howToRun: withPsql,
		rounded: "CASE WHEN pg_typeof({})::text = 'double precision' AND {}::text !~ '[NI]'" +
			" THEN to_char({}::text::float8 * 0.7853981633974483, '9.99999999EEEE') ELSE {}::text END",
	}
}

const withPsql = "With psql: psql -X -P pager=off -f proof.sql 2>&1"

func (d dialect) wholeRow(table string) string {
	if d.hasText {
		return "ROW(" + table + ".*)::text"
	}
	return table + ".*"
}

// differs is a condition that two values are not the same. Their type may lack equality, unless comparable is set.
func (d dialect) differs(a, b string, comparable bool) string {
	switch {
	case d.engine == plan.Redshift: // whose manual has no IS DISTINCT FROM
		return "NOT coalesce(" + a + " = " + b + ", " + a + " IS NULL AND " + b + " IS NULL)"
	case d.hasText && !comparable:
		return a + "::text IS DISTINCT FROM " + b + "::text"
	}
	return a + " IS DISTINCT FROM " + b
}

// compare gives the step for two queries.
func (d dialect) compare(original, fixed string) (step, error) {
	var columns [2][]column
	for i, query := range []string{original, fixed} {
		s := parse(query, d.engine)
		if s == nil {
			return step{}, errUnread
		}
		if !onlyReads(s) {
			return step{}, errWrites
		}
		columns[i] = columnsOf(s)
	}
	known := columns[0] != nil && columns[1] != nil
	sameName := func(a, b column) bool { return a.name == b.name || a.name == "" || b.name == "" }
	switch {
	case known && !slices.EqualFunc(columns[0], columns[1], sameName):
		return step{}, errors.New("the fixed query has other columns than the original, so their rows cannot be compared")
	case known:
		for i := range columns[0] {
			columns[0][i].summed = columns[0][i].summed || columns[1][i].summed
		}
		return d.byGrouping(original, fixed, columns[0]), nil
	case d.hasText:
		return d.byGrouping(original, fixed, nil), nil
	}
	return d.byIntersecting(original, fixed), nil
}

const compareComment = "Do the original and the fixed query give the same rows, each as often?"

// byGrouping compares whole rows as text if it is given no columns.
func (d dialect) byGrouping(original, fixed string, columns []column) step {
	var names, values, roughKeys []string
	for i, c := range columns {
		name := "c" + strconv.Itoa(i+1)
		value, roughKey := name, name
		if c.summed && d.rounded != "" {
			roughKey = strings.ReplaceAll(d.rounded, "{}", name)
		} else if d.hasText {
			value += "::text AS " + name
		}
		names, values, roughKeys = append(names, name), append(values, value), append(roughKeys, roughKey)
	}
	keys := strings.Join(names, ", ")
	alias := "q (" + keys + ")"
	if columns == nil {
		keys, alias, values, roughKeys = "c1", "q", []string{d.wholeRow("q") + " AS c1"}, []string{"c1"}
	}
	side := func(query, counts string) string {
		return "      SELECT " + strings.Join(values, ", ") + ", " + counts + " FROM (\n" + query + "\n      ) AS " + alias + "\n"
	}
	total := func(of string) string { return "CAST(coalesce(sum(" + of + "), 0) AS varchar)" }
	return step{
		comment: compareComment, record: countRecord,
		values: []string{total("a"), total("b"), total("least(a, b)"), total("in_both")},
		from: "(\n  SELECT sum(a) AS a, sum(b) AS b, sum(least(a, b)) AS in_both FROM (\n" +
			"    SELECT " + keys + ", sum(a) AS a, sum(b) AS b FROM (\n" +
			side(original, "1 AS a, 0 AS b") + "      UNION ALL\n" + side(fixed, "0 AS a, 1 AS b") +
			"    ) AS all_rows GROUP BY " + keys + "\n" +
			"  ) AS equal_rows GROUP BY " + strings.Join(roughKeys, ", ") + "\n) AS alike_rows",
	}
}

// byIntersecting needs no list of columns, but runs each query twice. Redshift has no INTERSECT ALL, so there it
// proves something only if no row repeats.
func (d dialect) byIntersecting(original, fixed string) step {
	record, operator := countRecord, "INTERSECT ALL"
	if d.engine == plan.Redshift {
		record, operator = distinctRecord, "INTERSECT"
	}
	all := func(query string) string { return "SELECT * FROM (\n" + query + "\n) AS q" }
	count := func(query, alias string) string {
		return "(SELECT CAST(count(*) AS varchar) AS n FROM (\n" + query + "\n) AS q) AS " + alias
	}
	return step{
		comment: compareComment, record: record, values: []string{"a.n", "b.n", "in_both.n", "in_both.n"},
		from: count(original, "a") + ",\n" + count(fixed, "b") + ",\n" + count(all(original)+"\n"+operator+"\n"+all(fixed), "in_both"),
	}
}
