package catalog

// Tells DDL from the other SQL that comes with a plan.

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// Holds reports whether a text tells of tables, and is not a query with the DDL that it needs.
func Holds(text string) bool {
	o := findOutput(text)
	if o.scripted || len(o.results) > 0 {
		return true
	}
	defines := false
	for s := range sql.Statements((&reader{Catalog: New("")}).unwrap(text), "") {
		root := start(s)
		isView := root.Is(sql.Create) && kindOf(root) != Stored
		if root.Is(sql.Explain) || readsTable(s.Query()) && !isView {
			return false
		}
		defines = defines || describesTable(s)
	}
	return defines
}

// DDLIn returns the statements among a plan's SQL that describe tables, with the settings that they run under. It also
// reports whether any creates one. It returns "" if there are none.
func DDLIn(statements string, engine plan.Engine) (ddl string, creates bool) {
	if !scan.ContainsAny(statements, "CREATE", "create", "Create", "ALTER", "alter", "Alter") {
		return "", false
	}
	var kept strings.Builder
	describes := false
	for s := range sql.Statements(statements, engine) {
		root := start(s)
		if describesTable(s) || root.Is(sql.Setting) || root.Is(sql.Drop) && describes {
			kept.WriteString(s.Root.In(statements) + "\n;\n")
		}
		describes = describes || describesTable(s)
		creates = creates || describesTable(s) && root.Is(sql.Create)
	}
	if !describes {
		return "", false
	}
	return kept.String(), creates
}

// start is a statement's root, or its first part if something unknown follows that.
func start(s *sql.Statement) *sql.Node {
	if s.Root.Is(sql.Opaque) && s.Root.First() != nil {
		return s.Root.First()
	}
	return s.Root
}

// describesTable is false for a table that is made by a query, since that may be the very query that a plan is of.
func describesTable(s *sql.Statement) bool {
	root := start(s)
	return root.Is(sql.Create) && root.Child(sql.Query) == nil || root.Is(sql.CreateIndex) || root.Is(sql.Alter)
}

func readsTable(query *sql.Node) bool {
	if query == nil {
		return false
	}
	for n := range query.Nodes() {
		if n.Kind == sql.Table {
			return true
		}
	}
	return false
}
