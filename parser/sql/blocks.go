package sql

// A statement's meaning, as far as its text and the known tables show it. Names are resolved in a pass of their own
// after parsing, and from then on a column is a Reference and no longer a name.

import (
	"cmp"

	"github.com/planscope/planscope/plan"
)

// Known is what is known of a table.
type Known struct {
	Columns  []string
	Complete bool       // it has no other columns
	NotNull  []string   // only what the engine enforces, as with Keys
	Keys     [][]string // sets of columns in which no two rows agree, and which are never NULL
}

// Resolution is a statement with its names resolved.
type Resolution struct {
	Root       *Block              // nil if the statement has no query
	Blocks     []*Block            // each after the blocks that it reads, recursion apart
	References map[*Node]Reference // for each Column, and each number that stands for an output column
	Subqueries map[*Node]*Block    // for each Query
}

// Block is one SELECT, set operation, VALUES or write.
type Block struct {
	Node   *Node
	Query  *Node  // what holds its ORDER BY and LIMIT; nil for a branch that has no brackets
	Parent *Block // in whose text it stands
	CTE    *Node  // that it is the whole of, or nil
	Name   string // of that CTE, or the alias of a subquery in FROM

	Sources    []*Source
	Branches   []*Block // of a set operation
	Subqueries []*Block // in its expressions
	Merged     []Merged
	Results    []*Result
	Open       []*Source // those whose other, unknown columns it returns too, with a star

	Properties

	byName map[string]*Result
}

// Source is one thing that a block reads rows from. A table function has neither Table nor Block.
type Source struct {
	Node     *Node
	Owner    *Block
	Alias    string // what the block calls it
	Table    plan.Table
	Block    *Block // of a CTE or a subquery
	Nullable bool   // an outer join can put NULLs in its place
	Known           // of a table, or the columns that an alias lists

	Used map[string]bool // the columns that the statement names; "*" for all

	renamed map[string]*Result // by the names in its alias
}

// Merged is one column of a join's USING.
type Merged struct {
	Join, Name *Node
	Sides      [2]Reference
}

// Result is one column of a block's result.
type Result struct {
	Name  string // empty if it has none
	Block *Block
	Value *Node     // nil if it comes from a star or from the branches
	Of    Reference // the column that it hands on unchanged, if it does

	NotNull bool
	Used    bool // something reads it, or it is in the statement's result
}

// Reference is what a column's name stands for.
type Reference struct {
	Source *Source // nil for an output column of the same block, for a lambda's parameter, and if it is not known
	Name   string
	Result *Result // what computes it, unless it is a table's

	// It may mean something else, because not all the columns of the tables in scope are known.
	Unsure bool
}

// Origin follows a column through the blocks that hand it on unchanged.
func (r Reference) Origin() Reference {
	for r.Result != nil && r.Result.Of.Name != "" {
		unsure := r.Unsure
		r = r.Result.Of
		r.Unsure = r.Unsure || unsure
	}
	return r
}

// Clause returns one of the block's clauses, or nil.
func (b *Block) Clause(kind Kind) *Node {
	if b.Node.Kind == Query { // its clauses are those of another block
		return b.Query.Child(kind)
	}
	return cmp.Or(b.Node.Child(kind), b.Query.Child(kind))
}

// Within reports whether b is outer, or stands in its text.
func (b *Block) Within(outer *Block) bool {
	for b != nil && b != outer {
		b = b.Parent
	}
	return b != nil
}

func (b *Block) add(result *Result) {
	result.Block = b
	b.Results = append(b.Results, result)
	b.name(result, result.Name)
}

func (b *Block) name(result *Result, name string) {
	if b.byName == nil {
		b.byName = map[string]*Result{}
	}
	result.Name = name
	if name != "" && b.byName[name] == nil {
		b.byName[name] = result
	}
}

// isOpen reports whether s may have columns that are not known.
func (s *Source) isOpen() bool {
	if s.Block != nil {
		return len(s.Block.Open) > 0
	}
	return !s.Complete
}
