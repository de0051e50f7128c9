package workload

// What the report says of tables that it cannot be sure of.

import (
	"fmt"
	"slices"

	"github.com/planscope/planscope/wording"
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
	if t.databases > 1 {
		sentences = append(sentences, "The tables are in several databases. Run each statement while connected to "+
			"the one that it names.")
	}
	if guessed != nil {
		sentences = append(sentences, "Where a plan names no schema, it is taken to use "+wording.List(guessed)+
			", as other plans do.")
	}
	return sentences
}
