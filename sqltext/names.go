// Package sqltext writes names and expressions as SQL. Plan text is never trusted: a name is quoted where it
// needs to be, and an expression is written only if all of it was understood.
package sqltext

import (
	"strings"

	"github.com/planscope/planscope/plan"
)

// Quote writes a dotted name for SQL, with quotes on the parts that need them in any of the engines.
func Quote(parts ...string) string {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		quoted[i] = part
		if needsQuotes(part) {
			quoted[i] = `"` + strings.ReplaceAll(part, `"`, `""`) + `"`
		}
	}
	return strings.Join(quoted, ".")
}

func needsQuotes(name string) bool {
	for i, c := range []byte(name) {
		letter := c >= 'a' && c <= 'z' || c == '_'
		digit := c >= '0' && c <= '9'
		if !letter && (!digit || i == 0) {
			return true
		}
	}
	return name == "" || reserved[name]
}

// Words makes a set of the words in text.
func Words(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}

// Words that Trino, PostgreSQL or Redshift reserve. Quoting a lower-case name is harmless in all three.
var reserved = Words(`all alter analyse analyze and any array as asc authorization backup between binary both by
	case cast check collate column constraint create credentials cross cube current_catalog current_date
	current_path current_role current_schema current_time current_timestamp current_user deallocate default
	deferrable delete delta desc describe disable distinct distributed do drop else enable encode encrypt end
	escape except exclude execute exists explicit extract false fetch following for foreign freeze from full
	grant group grouping having identity ignore ilike in initially inner insert intersect interval into is isnull
	join language lateral leading left like limit listagg localtime localtimestamp minus natural new normalize not
	notnull null nulls off offline offset oid old on only open or order outer overlaps parallel partition percent
	permissions pivot placing preceding prepare primary raw recover recursive references respect restore
	returning right rollup scatter select session_user similar skip snapshot some symmetric sysdate system table
	tablesample tag then time timestamp to top trailing trim true uescape unbounded union unique unnest unpivot
	user using values variadic verbose wallet when where window with without`)

// Table writes a table's name in full.
func Table(t plan.Table) string { return Quote(t.Parts()...) }

// String writes text as a string literal.
func String(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
