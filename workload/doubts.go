package workload

// What the report says of tables that it cannot be sure of, and the statements that it then keeps back.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/wording"
	"github.com/planscope/planscope/workload/advisor"
)

// doubts says which names were taken for which tables without proof, and which could not be.
func (c *Collector) doubts(t *tally) (sentences []string) {
	var guessed []string
	for _, table := range t.naming.tables {
		name := dotted(c.shown(table.name))
		var rivals []string
		for _, rival := range table.rivals {
			rivals = append(rivals, dotted(c.shown(rival)))
		}
		slices.Sort(rivals)
		switch {
		case table.guessed:
			guessed = append(guessed, name)
		case table.name.Ambiguous:
			among := ""
			if len(rivals) > 1 {
				among = " (" + wording.List(rivals) + ")"
			}
			sentences = append(sentences, fmt.Sprintf("The name %s is ambiguous: several schemas have such a table%s, and "+
				"some plans do not show which they use. Those are counted apart, and get no statement. Name the schema in "+
				"the SQL, or use EXPLAIN VERBOSE.", name, among))
		case rivals != nil:
			sentences = append(sentences, fmt.Sprintf("The SQL's %s is taken to be another table than %s. "+
				"If they are one, give its DDL.", name, rivals[0]))
		}
	}
	if guessed != nil {
		sentences = append(sentences, "Where a plan names no schema, it is taken to use "+wording.List(guessed)+
			", as other plans do.")
	}
	return sentences
}

// withholdStatements drops the SQL of the fixes that one plan could not know to be wrong. tables is by id.
func (t *tally) withholdStatements(fixes []*Fix, tables []advisor.Table) {
	for _, fix := range fixes {
		reason := ""
		if fix.purpose == spreadEvenly {
			reason = tables[t.home(fix.table)].Barred
			if t.tables[fix.table].named.parts[fix.table] {
				reason = "a partition has the distribution of its table, " + t.label(fix.table)
			}
		}
		if name := t.ambiguousIn(fix.SQL); name != "" {
			reason = "several schemas have a table named " + name
		}
		if reason != "" && fix.SQL != "" {
			fix.SQL, fix.Caveat = "", "No statement is given: "+reason+"."
		}
	}
}

// ambiguousIn returns an ambiguous table that some SQL names without a schema, or "".
func (t *tally) ambiguousIn(text string) string {
	qualified := false
	for token := range sql.Tokens(text, t.engine) {
		written := token.In(text)
		if name := strings.Trim(written, `"`); !qualified && t.ambiguous[name] {
			return name
		}
		qualified = written == "."
	}
	return ""
}
