package rules

// What the SQL and the catalog show of the table that a statement writes, and the fixes that follow from it.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// written is what the SQL says of its write. It is empty if there is no SQL, or that only reads.
type written struct {
	table              plan.Table
	creates            bool
	compression, level string // of a table that it creates
	setsUnchanged      bool   // it is an UPDATE that also writes the rows that stay the same
	declared           bool   // by DDL, which then lists its indexes
	indexes            int
}

func (w written) compressed() bool { return w.compression != "" && w.compression != "none" }

// hasReason reports whether anything is known that makes the write dear.
func (w written) hasReason() bool { return w.setsUnchanged || w.compressed() || w.indexes > 0 }

func (w written) name(op *operator) string {
	return cmp.Or(strings.Join(w.table.Parts(), "."), op.Table, "the new table")
}

// statementOf reads the statement that the plan is bound to.
func statementOf(a *pass) (last *sql.Statement) {
	for statement := range sql.Statements(a.Statement.In(a.SQL), a.Engine) {
		last = statement
	}
	return last
}

func writtenBy(a *pass) (w written) {
	if !a.Bound() {
		return w
	}
	statement := statementOf(a)
	if tables := statement.Writes(); tables != nil {
		w.table = tables[len(tables)-1]
	}
	made := statement.Explained()
	w.creates, w.setsUnchanged = made.Is(sql.Create), setsUnchanged(statement.Query().Child(sql.Update))
	for property := range made.Option("with").Children(sql.Property) {
		switch {
		case property.First() == nil:
		case property.Name == "compresstype":
			w.compression = strings.ToLower(sql.Unquote(property.First().In(statement.Text)))
		case property.Name == "compresslevel":
			w.level = sql.Unquote(property.First().In(statement.Text))
		}
	}
	if found, _ := a.Catalog.Lookup(w.table); found != nil && !w.creates {
		w.declared, w.indexes, w.compression = found.Kind.Known(), len(found.Indexes), found.Storage.Value.Compression
	}
	if w.compression == "" && w.level != "" && w.level != "0" {
		w.compression = "zlib" // which a level alone implies
	}
	return w
}

// setsUnchanged reports whether an UPDATE never looks at the present values of the columns that it sets. One that
// does, in its WHERE or as in "n = n + 1", may well change every row.
func setsUnchanged(update *sql.Node) bool {
	if update == nil || !update.Understood() {
		return false
	}
	var set []string
	for assignment := range update.Children(sql.Assignment) {
		set = append(set, assignment.Names()...)
	}
	target := update.Child(sql.Target)
	qualifier := target.Name
	if alias := target.Child(sql.Alias); alias != nil {
		qualifier = alias.Name
	}
	for n := range update.NodesWhile(func(n *sql.Node) bool { return n.Kind != sql.Derived && n.Kind != sql.Returning }) {
		ofTarget := len(n.Path) == 0 || n.Path[len(n.Path)-1] == qualifier
		if n.Kind == sql.Column && ofTarget && slices.Contains(set, n.Name) {
			return false
		}
	}
	return true
}

func offerCheaperWrite(f *finding, w written) *finding {
	if w.setsUnchanged {
		f.Because("The UPDATE writes every row that it matches, even one that already has the new values.").
			Fix("Skip the unchanged rows: add to the WHERE that some column IS DISTINCT FROM its new value. " +
				"Those rows then fire no triggers, and are not counted as updated.")
	}
	if w.compressed() {
		f.Because("The table is compressed with %s.", strings.TrimSuffix(w.compression+" at level "+w.level, " at level "))
		if w.compression == "zlib" || w.level != "" && w.level != "1" {
			f.Fix("Compress more lightly: use compresslevel = 1, with compresstype = zstd if your release has it. " +
				"The table then takes somewhat more room.")
		}
	}
	switch {
	case w.indexes > 0:
		f.Because("By the DDL, the table's indexes must be written too: it has %d.", w.indexes).
			Fix("Drop the indexes that no query needs; for a large load, build them afterwards.")
	case w.table.Name == "":
		f.Fix("Look at the table's compression, indexes and triggers, and write only the rows that change. " +
			"With the SQL and the table's DDL, Planscope can tell which of these apply.")
	case !w.creates && !w.declared:
		f.Offer(plan.ShowIndexes, plan.Target{Table: w.table}).
			Fix("For a large load, drop the indexes first and build them afterwards.")
	}
	return f.Fix("Write only the rows and columns that you need.")
}
