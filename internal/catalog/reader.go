package catalog

// Runs a file's statements in order, and says which it could not.

import (
	"errors"
	"fmt"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// ErrNoFacts refuses a text in which nothing is about a table.
var ErrNoFacts = errors.New("no CREATE TABLE, ALTER TABLE or CREATE INDEX statement was found, and no table facts")

// reader is one session of the engine: what a file sets lasts until the file ends.
type reader struct {
	*Catalog
	session
	file, text string

	offset, line int // of the last place that was asked for, which the next is near
	notices      int
	sawDDL       bool
	uncommitted  bool // DDL has run since the last BEGIN or COMMIT
}

// Read takes in a text that tells of tables: a dump, a script of DDL, or what a client printed for the facts script,
// for SHOW TABLE or for any of the results in results.go. file names the text in sources and notices. The plans, if
// any, tell which table a result is of where it does not say.
//
// After an error nothing has changed. The error is ErrNoFacts, or else a Notice of what is wrong where.
func (c *Catalog) Read(file, text string, plans ...*plan.Plan) error {
	r := &reader{Catalog: c, file: file, line: 1}
	before := len(c.Notices)
	err := r.read(text, plans)
	if err != nil {
		c.Notices = c.Notices[:before]
	}
	return err
}

func (r *reader) read(text string, plans []*plan.Plan) error {
	found := findOutput(text)
	records, err := r.recordsIn(found, plans)
	if err != nil {
		return err
	}
	r.text = r.unwrap(found.rest())
	if found.scripted {
		r.text = onlyDDL(r.text)
	}
	if at, cut := r.findCut(); cut {
		return Notice{r.source(at), cutOff}
	}
	for s := range sql.Statements(r.text, r.engine) {
		if s.Err != nil {
			r.notify(s.Root, "This was not read, because %v.", s.Err)
			continue
		}
		r.clipNames(s.Root)
		r.run(s.Root)
		r.checkEnd(s)
	}
	for _, record := range records {
		r.apply(record)
	}
	if !r.sawDDL && len(records) == 0 && !found.scripted {
		return ErrNoFacts
	}
	return nil
}

const cutOff = "The table facts are cut off or damaged here, so none of them was used. Copy the whole output again."

// findCut looks for a table's definition that ends with the text, inside its brackets. Read as far as it goes, it
// would pass for a table that has fewer columns and no key.
func (r *reader) findCut() (offset int, found bool) {
	if strings.HasSuffix(strings.TrimSpace(r.text), ";") {
		return 0, false
	}
	var last *sql.Statement
	for s := range sql.Statements(r.text, r.engine) {
		last = s
	}
	if last == nil || !last.Root.Is(sql.Create) && !last.Root.First().Is(sql.Create) {
		return 0, false
	}
	depth := 0
	for _, token := range last.Tokens {
		switch token.In(last.Text) {
		case "(":
			depth++
		case ")":
			depth--
		}
	}
	return last.Root.From, depth > 0
}

func (r *reader) run(n *sql.Node) {
	switch n.Kind {
	case sql.Create, sql.CreateIndex, sql.CreateSchema, sql.Alter, sql.Drop:
		r.sawDDL, r.uncommitted = true, true
		r.notifyUnread(n)
	}
	switch n.Kind {
	case sql.Create:
		r.create(n)
	case sql.CreateIndex:
		r.createIndex(n)
	case sql.CreateSchema:
		r.createSchema(n)
	case sql.Alter:
		r.alter(n)
	case sql.Drop:
		r.drop(n)
	case sql.Setting:
		r.set(n)
	case sql.Query:
		r.query(n)
	case sql.Command:
		r.command(n)
	case sql.Opaque:
		r.runStart(n)
	}
}

// runStart runs a statement that is followed by something unknown.
func (r *reader) runStart(n *sql.Node) {
	rest := n.Span
	if first := n.First(); first != nil && first.Kind != sql.Opaque {
		r.run(first)
		if first.Kind == sql.Query { // rows and queries say nothing of tables
			return
		}
		rest.From = n.To - len(strings.TrimSpace(r.text[first.To:n.To]))
	}
	r.notifyAt(r.source(rest.From), "This was not understood: "+excerpt(rest.In(r.text)))
}

// notifyUnread names what is opaque in a statement. A view's query need not be understood.
func (r *reader) notifyUnread(statement *sql.Node) {
	enter := func(n *sql.Node) bool {
		nested := statement.Kind == sql.CreateSchema && n != statement && n.Kind != sql.Option
		return n.Kind != sql.Query && n.Kind != sql.Opaque && !nested
	}
	for n := range statement.NodesWhile(enter) {
		switch {
		case n.Kind != sql.Opaque:
		case n.From == n.To:
			r.notify(n, "Something is missing from this statement: %s", excerpt(statement.In(r.text)))
		default:
			r.notify(n, "This was not understood: %s", excerpt(n.In(r.text)))
		}
	}
}

// checkEnd names a quote that is never closed, since it takes in the rest of the file.
func (r *reader) checkEnd(s *sql.Statement) {
	if last := len(s.Tokens) - 1; last >= 0 && s.Tokens[last].Kind == sql.Cut {
		r.notifyAt(r.source(s.Tokens[last].From), "A quote is never closed, so the rest of the file was not read.")
	}
}

func (r *reader) command(n *sql.Node) {
	switch n.Name {
	case "begin", "start", "commit", "end":
		r.uncommitted = false
	case "rollback", "abort":
		if r.uncommitted {
			r.notify(n, "ROLLBACK was not applied, so the statements before it still count.")
		}
	case "do":
		if block := strings.ToLower(n.In(r.text)); strings.Contains(block, "table") || strings.Contains(block, "index") {
			r.notify(n, "This DO block was not run, so any tables that it changes are as they were.")
		}
	case "reset", "discard":
		r.reset(strings.ToLower(strings.TrimSpace(n.In(r.text)[len(n.Name):])))
	}
}

func (r *reader) source(offset int) Source {
	if offset >= r.offset {
		r.line += strings.Count(r.text[r.offset:offset], "\n")
	} else {
		r.line -= strings.Count(r.text[offset:r.offset], "\n")
	}
	r.offset = offset
	return Source{r.file, r.line}
}

func fact[T any](r *reader, at *sql.Node, value T) Fact[T] { return Fact[T]{value, r.source(at.From)} }

func (r *reader) notify(at *sql.Node, format string, args ...any) {
	r.notifyAt(r.source(at.From), fmt.Sprintf(format, args...))
}

func (r *reader) notifyAt(source Source, message string) {
	const most = 50 // for a file
	r.notices++
	switch {
	case r.notices <= most:
		r.Notices = append(r.Notices, Notice{source, message})
	case r.notices == most+1:
		r.Notices = append(r.Notices, Notice{source, "There are more problems from here on, which are not listed."})
	}
}

// excerpt gives the start of some SQL, on one line.
func excerpt(text string) string {
	const longest = 60
	start := strings.Join(strings.Fields(clip(text, longest)), " ")
	if len(text) > longest {
		return start + "…"
	}
	return start
}

// clip cuts text to a length in bytes, but not within a character.
func clip(text string, length int) string {
	if len(text) <= length {
		return text
	}
	return strings.ToValidUTF8(text[:length], "")
}

// PostgreSQL cuts every name to this many bytes, and so plans show it.
const longestName = 63

func (r *reader) clipNames(statement *sql.Node) {
	if !r.postgres() {
		return
	}
	for n := range statement.Nodes() {
		switch n.Kind {
		case sql.Target, sql.Table, sql.Identifier, sql.Column, sql.ColumnDefinition, sql.CreateIndex:
			n.Name = clip(n.Name, longestName)
		}
	}
}
