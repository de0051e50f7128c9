package rewrite

// Writes that store more than they need to, or work harder at it.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// savedInWriting is a part of all the work but the reading, since Greenplum counts a write's time in the operators that
// wait for it.
func (q *query) savedInWriting(remains float64) saving {
	const telling = 0.3 // writers with more of the work than this have had their time counted as their own
	operators := apartFromScans(q.plan.Operators)
	if writers := ofKind(operators, plan.Write); q.share(writers) > telling {
		operators = writers
	}
	return saving{operators: operators, remains: remains}
}

// skipUnchangedRows keeps an UPDATE from writing the values that a row already has.
func skipUnchangedRows(q *query, b *sql.Block) {
	if b.Node.Kind != sql.Update || testsForChange(b) || b.Subqueries != nil && !b.Deterministic ||
		q.refuses("the updated rows are returned", b.Node.Child(sql.Returning) != nil) {
		return
	}
	target := b.Sources[0]
	var changes []string
	for assignment := range b.Node.Children(sql.Assignment) {
		value := assignment.Args[len(assignment.Args)-1]
		if len(assignment.Args) != 2 || assignment.First().Path != nil {
			return
		}
		if has(value, sql.Query) || strings.EqualFold(q.in(value), "default") || q.changesEveryRow(value, target) ||
			q.refuses("a new value may differ each time", !q.repeatable(value)) {
			return
		}
		changes = append(changes, q.differ(qualifier(target)+"."+quote(assignment.First().Name), q.operand(value)))
	}
	const changedRows = 0.5 // at most, which the first assumption checks
	c := q.begin(q.savedInWriting(changedRows))
	if c == nil {
		return
	}
	changed := "(" + strings.Join(changes, newLine+"    OR ") + ")"
	c.require(b.Node, changed)
	tables := append([]string{q.in(target.Node)}, q.each(b.Node.Child(sql.From).Arguments())...)
	rows := clause("FROM", tables, ", ") + where(q.terms(filtersOf(b)))
	c.assume(b, "Most of the rows already have their new values.",
		"SELECT 2 * count("+when([]string{changed}, "1")+") <= count(*)"+rows)
	if q.postgres() {
		table := sqltext.String(sqltext.Table(target.Table))
		c.assume(b, "No trigger on "+called(target)+" needs to see the rows that do not change.",
			"SELECT count(*) = 0 FROM pg_trigger WHERE NOT tgisinternal AND tgrelid = "+table+"::regclass")
	}
	c.Ordinary = true
	c.offer("the UPDATE writes every row that it matches, also those that already have the new values",
		"Write only the rows that change. The table ends up the same, and the count of updated rows is lower.")
}

// changesEveryRow reports whether a new value is unlikely to equal the old one, as with n + 1 or now().
func (q *query) changesEveryRow(value *sql.Node, target *sql.Source) bool {
	isOfTarget := func(column *sql.Node) bool { return q.References[column].Source == target }
	countsOn := value.Kind == sql.Operation && slices.ContainsFunc(q.columnsIn(value.Span), isOfTarget)
	return countsOn || oneOf(value.Name, "now current_timestamp getdate")
}

func testsForChange(update *sql.Block) bool {
	return slices.ContainsFunc(nodesOf(update, sql.Comparison), func(n *sql.Node) bool {
		return n.Name == "IS DISTINCT FROM" || n.Name == "<>" && n.Args[1].Kind == sql.Column
	})
}

// lighterCompression is for a new table of Greenplum's whose compression takes longer than its query.
func lighterCompression(q *query, b *sql.Block) {
	if b != q.Root || !q.postgres() {
		return
	}
	settings := map[string]*sql.Node{}
	for n := range q.statement.Root.OwnNodes() {
		if n.Kind == sql.Property {
			settings[n.Name] = n.First()
		}
	}
	const slowLevel, atLevelOne = 5, 0.3
	level, _ := q.integer(settings["compresslevel"])
	method := settings["compresstype"]
	if level < slowLevel || method == nil || !oneOf(q.unitOf(method), "zlib zstd") {
		return
	}
	c := q.begin(q.savedInWriting(atLevelOne))
	if c == nil {
		return
	}
	c.replace(settings["compresslevel"].Span, "1")
	c.Ordinary = true
	compression := q.unitOf(method) + " at level " + q.in(settings["compresslevel"])
	c.offer("the new table is written with "+compression+", which is slow to compress",
		"Compress at level 1. The rows are the same, and the table takes somewhat more space.")
}
