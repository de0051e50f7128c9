//go:build corpus

package corpus

import (
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// A fix is run as it is copied, so it has to reach the table that the query does.
func TestFixesNameTablesAsTheSQLDoes(t *testing.T) {
	checked := 0
	for _, s := range load(t) {
		p := s.report.Plans[0]
		schemas := schemasByTable(p)
		for _, f := range p.Findings {
			for _, fix := range f.Fixes {
				for _, name := range namesIn(fix.SQL, p.Engine) {
					table := plan.TableOf(name...)
					parent, _, _ := plan.PartitionParent(table.Name)
					// A sketch also names columns, aliases and CTEs, which may be spelt as a table is.
					if schemas[parent] == nil || fix.Sketch && !namesTable(fix.SQL, name) {
						continue
					}
					checked++
					if parent != table.Name || !slices.Contains(schemas[parent], table.Schema) && !slices.Contains(schemas[parent], "") {
						t.Errorf("%s: the SQL has %s in %q, and a fix is\n%s", s.name, parent, schemas[parent], fix.SQL)
					}
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no fix names a table of its SQL")
	}
	t.Logf("%d names were checked", checked)
}

// schemasByTable gives the schemas that the SQL names for each table, with "" where it leaves that to the session.
func schemasByTable(p *plan.Plan) map[string][]string {
	schemas := map[string][]string{}
	for statement := range sql.Statements(p.SQL, p.Engine) {
		tables := statement.Writes()
		for _, block := range statement.Resolve(nil).Blocks {
			for _, source := range block.Sources {
				tables = append(tables, source.Table)
			}
		}
		for _, table := range tables {
			parent, _, _ := plan.PartitionParent(table.Name)
			schemas[parent] = append(schemas[parent], table.Schema)
		}
	}
	delete(schemas, "")
	return schemas
}

// namesIn lists the dotted names in some SQL, also those inside its strings.
func namesIn(text string, engine plan.Engine) (names [][]string) {
	afterDot := false
	for token := range sql.Tokens(text, engine) {
		written := token.In(text)
		switch {
		case token.Kind == sql.String:
			names = append(names, namesIn(sql.Unquote(written), engine)...)
		case token.Kind != sql.Word && token.Kind != sql.QuotedName:
		case afterDot && names != nil:
			names[len(names)-1] = append(names[len(names)-1], strings.Trim(written, `"`))
		default:
			names = append(names, []string{strings.Trim(written, `"`)})
		}
		afterDot = written == "."
	}
	return names
}

func namesTable(sketch string, name []string) bool {
	words := strings.Fields(strings.NewReplacer(`"`, "", ")", " ").Replace(sketch))
	for i := 1; i < len(words); i++ {
		if (words[i-1] == "FROM" || words[i-1] == "JOIN") && words[i] == strings.Join(name, ".") {
			return true
		}
	}
	return false
}
