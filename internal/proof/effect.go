package proof

// What a statement does, as queries that only read: the rows that it returns, or those that it would write.

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

var (
	errUnread = errors.New("a part of the statement cannot be turned into a query that only reads")
	errWrites = errors.New("a part of the statement writes or locks, and a proof must only read")
)

// effect is a statement, taken apart.
type effect struct {
	*sql.Statement
	dialect

	target string    // the table and columns that it writes, and how. Two statements must agree on that
	query  string    // that gives the rows of a SELECT, an INSERT or a CREATE TABLE AS
	change *sql.Node // or else its UPDATE, DELETE or MERGE
	with   string    // and the CTEs before that
}

func effectOf(text string, d dialect) (*effect, error) {
	e := &effect{Statement: parse(text, d.engine), dialect: d}
	if e.Statement == nil || e.Query() == nil || e.Root.Is(sql.Command) {
		return nil, errUnread
	}
	for n := range e.Root.Nodes() {
		if n.Kind == sql.Parameter {
			return nil, errors.New("the statement has parameters; put their values in, and explain it again")
		}
	}
	query := e.Query()
	body := query.First()
	if body.Is(sql.With) {
		e.with, body = e.text(body)+"\n", query.Args[1]
	}
	switch into := body.Child(sql.Target); {
	case e.Root.Is(sql.Create):
		e.target, e.query = "create "+e.describe(e.Root.Child(sql.Target)), e.text(query)
	case body.Is(sql.Insert) && body.Child(sql.Query) != nil:
		e.target = "insert " + e.describe(into, body.Child(sql.Phrase), body.Child(sql.Returning))
		e.query = e.text(body.Child(sql.Query))
		if e.with != "" {
			e.query = e.with + "SELECT * FROM (\n" + e.query + "\n) AS inserted"
		}
	case body.Is(sql.Select) && into != nil:
		e.target = "create " + e.describe(into)
		e.query = text[query.From:e.keywordBefore("into", into)] + text[into.To:query.To]
	case into != nil:
		e.change = body
		return e, e.describeChange()
	default:
		e.query = textOf(e.Statement)
	}
	return e, nil
}

func (e *effect) text(n *sql.Node) string { return n.In(e.Text) }

// keywordBefore returns where the last such keyword before a node starts, or else where the node does.
func (e *effect) keywordBefore(keyword string, n *sql.Node) int {
	for _, t := range slices.Backward(e.Tokens) {
		if t.From < n.From && strings.EqualFold(t.In(e.Text), keyword) {
			return t.From
		}
	}
	return n.From
}

// describe spells out some nodes, so that layout makes no difference.
func (e *effect) describe(nodes ...*sql.Node) (words string) {
	for _, n := range nodes {
		if n != nil {
			words += spelling(e.Statement, n.Span) + ";"
		}
	}
	return words
}

// describeChange sets the target of an UPDATE, DELETE or MERGE, unless it has a part that no query can stand for.
func (e *effect) describeChange() error {
	if !e.Root.Understood() || e.change.Is(sql.Insert) {
		return errUnread
	}
	e.target = sqltext.Table(e.change.Child(sql.Target).Table()) + " " + e.describe(e.change.Child(sql.Returning))
	for _, action := range e.actions() {
		columns, values := written(action)
		isDefault := func(value *sql.Node) bool { return strings.EqualFold(e.text(value), "default") }
		if values == nil && columns != nil || slices.ContainsFunc(values, isDefault) {
			return errUnread
		}
		e.target += verb(action) + " " + e.describe(columns...)
	}
	return nil
}

// actions lists the UPDATE or DELETE itself, or the cases of a MERGE.
func (e *effect) actions() []*sql.Node {
	if e.change.Is(sql.Merge) {
		return slices.Collect(e.change.Children(sql.MergeCase))
	}
	return []*sql.Node{e.change}
}

func verb(action *sql.Node) string {
	return cmp.Or(map[sql.Kind]string{sql.Update: "update", sql.Delete: "delete"}[action.Kind], action.Name)
}

// written lists the columns that an action sets, and their values. It gives no values if some column has none of its own.
func written(action *sql.Node) (columns, values []*sql.Node) {
	if row := action.Child(sql.Values).First(); row != nil {
		values = []*sql.Node{row}
		if row.Is(sql.Row) {
			values = row.Args
		}
		return slices.Collect(action.Children(sql.Identifier)), values
	}
	for assignment := range action.Children(sql.Assignment) {
		last := len(assignment.Args) - 1
		columns = append(columns, assignment.Args[:last]...)
		if value := assignment.Args[last]; last > 1 && value.Is(sql.Row) {
			values = append(values, value.Args...)
		} else {
			values = append(values, value)
		}
	}
	if len(values) != len(columns) || slices.ContainsFunc(columns, func(n *sql.Node) bool { return !n.Is(sql.Identifier) }) {
		return columns, nil
	}
	return columns, values
}

// rows gives a query for each set of rows that the statement returns or writes.
func (e *effect) rows(fixed *effect) (queries []string) {
	if e.change == nil {
		return []string{e.query}
	}
	target := e.change.Child(sql.Target)
	table, name := e.text(target), sqltext.Quote(cmp.Or(target.Child(sql.Alias), target).Name)
	if only := e.keywordBefore("only", target); only >= e.change.From {
		table = e.Text[only:target.To]
	}
	others := ""
	if from := e.change.Child(sql.From); from != nil {
		others = e.Text[e.tokenAfter(from.From):from.To]
	}

	passed := map[match][]string{} // a row goes to the first case of a MERGE that takes it
	for _, action := range e.actions() {
		match := e.matchOf(action)
		from, conditions := e.join(match, table, others)
		conditions = append(conditions, passed[match]...)
		if where := action.Child(sql.Where); where != nil {
			condition := "(" + e.text(where.First()) + ")"
			conditions = append(conditions, condition)
			passed[match] = append(passed[match], "NOT coalesce("+condition+", false)")
		}

		var outputs, changes []string
		if match != onlyInSource {
			outputs = append(outputs, e.wholeRow(name))
		}
		columns, values := written(action)
		for i, value := range values {
			outputs = append(outputs, "("+e.text(value)+")")
			if verb(action) == "update" {
				stored := name + "." + e.text(columns[i])
				changes = append(changes, e.differs(stored, outputs[len(outputs)-1], fixed.compares(columns[i].Name)))
			}
		}
		if changes != nil { // to give a row the values that it has is the same as to skip it
			conditions = append(conditions, "("+strings.Join(changes, "\n    OR ")+")")
		}

		query := e.with + "SELECT "
		if action.Is(sql.Delete) { // a row is deleted once, however often it is joined
			query += "DISTINCT "
			if e.rowID != "" { // by which a statement may delete only some of several equal rows
				outputs = append(outputs, name+"."+e.rowID)
			}
		}
		query += cmp.Or(strings.Join(outputs, ", "), "1") + "\nFROM " + from
		if conditions != nil {
			query += "\nWHERE " + strings.Join(conditions, "\n  AND ")
		}
		queries = append(queries, query)
	}
	return queries
}

// tokenAfter returns where the token after the one at an offset starts.
func (e *effect) tokenAfter(offset int) int {
	return e.Tokens[slices.IndexFunc(e.Tokens, func(t sql.Token) bool { return t.From > offset })].From
}

// match says which rows an action is for.
type match uint8

const (
	inBoth match = iota
	onlyInSource
	onlyInTarget
)

func (e *effect) matchOf(action *sql.Node) match {
	switch words := spelling(e.Statement, action.Span); {
	case strings.HasPrefix(words, "when not matched by source "):
		return onlyInTarget
	case strings.HasPrefix(words, "when not "):
		return onlyInSource
	}
	return inBoth
}

// join gives the FROM and the conditions that find those rows.
func (e *effect) join(m match, table, others string) (from string, conditions []string) {
	on := e.change.Child(sql.On).First()
	unmatched := func(in string) []string {
		return []string{"NOT EXISTS (SELECT 1 FROM " + in + " WHERE " + e.text(on) + ")"}
	}
	switch {
	case others == "":
		return table, nil
	case on == nil:
		return table + ", " + others, nil
	case m == onlyInSource:
		return others, unmatched(table)
	case m == onlyInTarget:
		return table, unmatched(others)
	}
	return table + ", " + others, []string{"(" + e.text(on) + ")"}
}

// compares reports whether the statement compares a column of that name as it is, which shows that its type can be.
func (e *effect) compares(column string) bool {
	for n := range e.change.Nodes() {
		if n.Kind != sql.Comparison || len(n.Args) != 2 {
			continue
		}
		for _, side := range n.Args {
			for operand := range side.NodesWhile(func(inner *sql.Node) bool { return inner.Kind == sql.Row }) {
				if operand.Kind == sql.Column && operand.Name == column {
					return true
				}
			}
		}
	}
	return false
}

// explain gives the script's last statement. A table that CREATE TABLE AS makes is often there already, from the run
// that was explained, so even a plain EXPLAIN of that would fail.
func (e *effect) explain() (plan.Explained, string) {
	switch {
	case e.change != nil:
		return plan.NotRun, "EXPLAIN\n" + textOf(e.Statement)
	case !e.analyzes:
		return plan.NotRun, "EXPLAIN\n" + e.query
	case e.target != "":
		return plan.SelectOnly, "EXPLAIN ANALYZE\n" + e.query
	}
	return plan.WholeRun, "EXPLAIN ANALYZE\n" + e.query
}

var writingWords = sqltext.Words("insert update delete merge into nextval setval")

// onlyReads goes by words as well as by the tree, so that it holds for the parts that were not understood too.
func onlyReads(s *sql.Statement) bool {
	writes := func(t sql.Token) bool {
		return t.Kind == sql.Word && t.Role != sql.Name && writingWords[strings.ToLower(t.In(s.Text))]
	}
	return s.Root.Is(sql.Query) && !slices.ContainsFunc(s.Tokens, writes)
}
