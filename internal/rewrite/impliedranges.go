package rewrite

// The partition filter that a filter on a timestamp implies. The engine cannot know that the two columns go together, so
// that is assumed, and checked.

import (
	"slices"
	"strings"
	"time"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// impliedRanges adds a filter on the partition key where the statement filters only on a time that goes with it.
func impliedRanges(q *query, b *sql.Block) {
	if !q.isPlain(b) {
		return
	}
	for _, source := range b.Sources {
		key, kind := q.partitionKey(source)
		filters := q.filtersOn(source)
		namesKey := func(column *sql.Node) bool { return q.References[column].Name == key }
		if key == "" || slices.ContainsFunc(q.distinctColumns(filters, is(source)), namesKey) {
			continue
		}
		column, from, to, tests := q.timeRange(filters)
		if column == nil {
			continue
		}
		const inThosePartitions = 0.25
		c := q.begin(saving{operators: q.reading(source), remains: inThosePartitions})
		if c == nil {
			continue
		}
		// A day on each side allows for time zones, and for rows that arrive after midnight.
		name, prefix := qualifier(source)+"."+quote(key), ""
		if q.trino && kind != texts {
			prefix = "DATE "
		}
		var implied []string
		if !from.IsZero() {
			implied = append(implied, name+" >= "+prefix+from.AddDate(0, 0, -1).Format("'2006-01-02'"))
		}
		if !to.IsZero() {
			implied = append(implied, name+" < "+prefix+to.AddDate(0, 0, 2).Format("'2006-01-02'"))
		}
		text := strings.Join(implied, " AND ")
		c.requireOf(source, text)
		c.assumeNone(b, "The rows in that range of "+q.in(column)+" have a "+key+" within a day of it.",
			"SELECT 1 AS found FROM "+q.in(source.Node)+where(append(q.terms(tests), "NOT coalesce("+text+", false)")))
		c.offer(called(source)+" is filtered on "+q.in(column)+" but partitioned by "+key+", so every partition is read",
			"Add the range of "+key+" that the filter implies, so that other partitions are skipped.")
	}
}

// partitionKey returns the column by which a table is split into days, or "".
func (q *query) partitionKey(source *sql.Source) (string, family) {
	var keys []string
	table, _ := q.tables.Lookup(source.Table)
	if table != nil {
		for _, key := range table.Partitioning.Value {
			keys = append(keys, key.Column)
		}
	}
	for _, scan := range ofKind(q.at(source.Node), plan.Scan) {
		if scan.Reads != nil {
			keys = append(keys, scan.Reads.PartitionKeys...)
		}
	}
	for _, key := range keys {
		kind := familyOf(q.scannedType(source, key))
		if column := table.Column(key); column != nil {
			kind = familyOf(column.Type.Value)
		}
		isNamedSo := endsWith(&sql.Node{Kind: sql.Column, Name: key}, "date day dt ds")
		if source.Block == nil && (kind == dates || isNamedSo && (kind == texts || kind == unknownFamily && !q.trino)) {
			return key, kind
		}
	}
	return "", unknownFamily
}

// timeRange finds the constant bounds that filters put on one column.
func (q *query) timeRange(filters []*sql.Node) (column *sql.Node, from, to time.Time, tests []*sql.Node) {
	dayOf := func(constant *sql.Node) time.Time {
		text, _ := q.quoted(constant)
		if constant.Is(sql.Cast) {
			text, _ = q.quoted(constant.First())
		}
		day, _ := readDay(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
		return day
	}
	for _, n := range filters {
		if n.Kind != sql.Comparison || !oneOf(n.Name, "= < <= > >= BETWEEN") || n.First().Kind != sql.Column {
			continue
		}
		low, high := dayOf(n.Args[1]), dayOf(n.Args[len(n.Args)-1])
		if low.IsZero() || high.IsZero() || high.Year() > 9000 || column != nil && !q.same(column, n.First()) {
			continue
		}
		column, tests = n.First(), append(tests, n)
		if n.Name[0] != '<' {
			from = low
		}
		if n.Name[0] != '>' {
			to = high
		}
	}
	return column, from, to, tests
}
