package advisor

// Reading the present keys from DDL. Only the clauses that bear on distribution are looked for, so a whole dump of a
// schema can be given.

import (
	"errors"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/workload/sqlwords"
)

// Declaration is what the user has said about a table.
type Declaration struct {
	Table   plan.Table
	Key     Key // its Style is empty if none was given
	Columns []string
	Unique  [][]string // the primary key and the unique indexes
}

// SameTable reports whether two names can be of one table: they agree as far as both go.
func SameTable(a, b plan.Table) bool {
	agree := func(x, y string) bool { return x == y || x == "" || y == "" }
	return a.Name == b.Name && agree(a.Schema, b.Schema) && agree(a.Catalog, b.Catalog)
}

// declarationOf merges all that was said about a table. The last key counts.
func declarationOf(table plan.Table, declared []Declaration) (merged Declaration) {
	for _, d := range declared {
		if !SameTable(d.Table, table) {
			continue
		}
		if d.Key.Style != "" {
			merged.Key = d.Key
		}
		merged.Columns, merged.Unique = append(merged.Columns, d.Columns...), append(merged.Unique, d.Unique...)
	}
	return merged
}

// ErrNoDDL refuses a text in which nothing says how a table is stored.
var ErrNoDDL = errors.New("no CREATE TABLE, ALTER TABLE or CREATE UNIQUE INDEX statement was found")

// ReadDDL reads the statements of Greenplum and Redshift that create tables, or give them keys.
func ReadDDL(text string) ([]Declaration, error) {
	var declared []Declaration
	for _, statement := range sqlwords.Statements(text) {
		const mostModifiers = 4 // CREATE GLOBAL TEMPORARY TABLE
		head := statement[:min(len(statement), mostModifiers)]
		switch at := head.Index("table"); {
		case statement.Starts("create", "unique", "index") && statement.Index("on") > 0:
			table, rest := statement[statement.Index("on")+1:].Table()
			declared = append(declared, Declaration{Table: table, Unique: [][]string{rest.NextList()}})
		case at > 0 && (statement.Starts("create") || statement.Starts("alter")):
			declared = append(declared, readTable(statement[at+1:]))
		}
	}
	if declared == nil {
		return nil, ErrNoDDL
	}
	return declared, nil
}

func readTable(words sqlwords.Words) (d Declaration) {
	d.Table, words = words.Table()
	depth, column := 0, "" // the column whose definition is being read
	for i, word := range words {
		rest := words[i+1:]
		listed := rest.Starts("(")
		switch {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case words[i:].Starts("distributed", "by"), word == "distkey" && listed:
			d.Key = hashOf(rest.NextList()...)
		case word == "distkey" && depth > 0:
			d.Key = hashOf(column)
		case word == "distkey" && len(rest) > 0:
			d.Key = hashOf(rest.Name(0))
		case words[i:].Starts("distributed", "replicated"), words[i:].Starts("diststyle", "all"):
			d.Key = Key{Style: Replicated}
		case words[i:].Starts("distributed", "randomly"), words[i:].Starts("diststyle", "even"):
			d.Key = Key{Style: Random}
		case words[i:].Starts("primary", "key", "("), word == "unique" && listed:
			d.Unique = append(d.Unique, rest.NextList())
		case words[i:].Starts("primary", "key"), word == "unique":
			d.Unique = append(d.Unique, []string{column})
		case depth == 1 && (words[i-1] == "(" || words[i-1] == ","):
			column = words.Name(i)
			d.Columns = append(d.Columns, column)
		}
	}
	if d.Key.Style == Hash && len(d.Key.Columns) == 0 {
		d.Key = Key{}
	}
	return d
}

// ReadKey reads a key as a user types it: columns with commas between them, or replicated, random or keep.
func ReadKey(text string) (Key, error) {
	words := slices.Concat(sqlwords.Statements(text)...)
	switch strings.Join(words, " ") {
	case "replicated", "all":
		return Key{Style: Replicated}, nil
	case "random", "randomly", "even":
		return Key{Style: Random}, nil
	case "keep":
		return Key{Style: Keep}, nil
	}
	if !words.Starts("(") {
		words = slices.Concat(sqlwords.Words{"("}, words, sqlwords.Words{")"})
	}
	columns := words.NextList()
	notName := func(word string) bool { return word[0] != '"' && strings.TrimFunc(word, scan.InName) != "" }
	names := slices.DeleteFunc(slices.Clone(words), notName)
	if len(words) != 2*len(columns)+1 || len(names) != len(columns) {
		return Key{}, errors.New("a key is columns with commas between them, or replicated, random or keep")
	}
	return hashOf(columns...), nil
}
