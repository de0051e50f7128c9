// Package sql reads the SQL of Trino, Presto, Athena, Greenplum, PostgreSQL and Redshift: users' statements, their
// DDL, and the expressions that plans print.
//
// There is one grammar, which accepts what any of the engines does, because the engine has already checked the
// statement. It never fails. What it cannot read becomes an opaque node, up to the next comma, clause or closing
// bracket, and reading carries on around that.
//
// The tree has one type of node, and holds no text of its own: each node has its span in the user's text. So a
// clause can be marked or edited in place, and comments and layout survive.
package sql

import (
	"iter"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
)

// Kind is what a node is.
type Kind uint8

// The kinds of node. Each comment gives the node's Name, and after the colon its Args; brackets mark optional ones.
const (
	Opaque Kind = iota // : whatever could be read inside it
	Phrase             // its first keyword: the expressions among keywords that need no kind of their own

	// Expressions. A Query is one too.
	Column     // the column, with its table in Path
	Star       // with its table in Path: [Phrase of the columns to leave out]
	Literal    // its type, if one is written before it
	Parameter  // as written
	Call       // the function, with its schema in Path: the arguments or their Distinct, [OrderBy]
	Cast       // the type: the value
	TryCast    // the type: the value
	Comparison // "=", "NOT IN", "= ANY", "BETWEEN", "IS NULL": the operands
	Operation  // "+", "||", "AT TIME ZONE": one or two operands
	And        // : two or more terms
	Or         // : two or more terms
	Not        // : the condition
	Exists     // : Query
	Case       // : [the value] When... [Else]
	When       // : the condition or value, the result
	Else       // : the result
	Row        // : the values
	Array      // : the values, or a Query
	Subscript  // : the value, the indexes
	Field      // the field, or "*": the value
	Lambda     // : Identifier..., the body
	Filtered   // : the aggregate, Where
	Ordered    // : the aggregate, the OrderBy of its WITHIN GROUP
	Over       // : the function, Window
	Window     // the window that it extends: [PartitionBy] [OrderBy] [Frame]
	Identifier // a name that is being defined, or is not looked up: [its type's Phrase]

	// Queries and their clauses.
	Query        // : [With] a Select, SetOperation, Values, Query or write, [OrderBy] [Limit] [Offset]
	With         // "recursive" or "": CTE...
	CTE          // its name: Identifier... for its columns, Query
	SetOperation // "union", "union all", "except": two or more branches
	Values       // : Row..., or single values
	Select       // : [Distinct] [Limit] Output... [Target] [From] [Where] [GroupBy] [Having] [Windows] [Qualify]
	Distinct     // "on" or "": the keys of DISTINCT ON, or an aggregate's argument
	Output       // its alias: the expression
	From         // : tables and joins
	Where        // : the condition
	GroupBy      // "all" or "": the keys and GroupingSets
	GroupingSets // "rollup", "cube" or "sets": the keys
	Having       // : the condition
	Windows      // : an Identifier and a Window for each
	Qualify      // : the condition
	PartitionBy  // : the keys
	OrderBy      // : SortKey...
	SortKey      // "desc" or "": the expression
	Frame        // "rows", "range" or "groups": the offsets
	Limit        // "ties" or "": [the count]
	Offset       // : the count

	// What FROM lists. Any but a Join may end with an Alias.
	Table         // its name, with its schema in Path: [Phrase of a sample or a version]
	Derived       // "lateral" or "": a Query, or a Join in brackets
	TableFunction // : Call...
	Reshaped      // "pivot", "unpivot" or "match_recognize": [the table] what it does
	Join          // "inner", "left", "cross", "natural full": the two sides, [On or Using]
	On            // : the condition
	Using         // : Identifier...
	Alias         // the name: Identifier... for the columns

	// Statements, beside Query.
	Explain    // : the statement
	Insert     // : Target [Query] [Phrase of ON CONFLICT] [Returning]
	Update     // : Target Assignment... [From] [Where] [Returning]
	Delete     // : Target [From] [Where] [Returning]
	Merge      // : Target From On MergeCase...
	Target     // the table that is written, with its schema in Path: [Alias] Identifier... for its columns
	Assignment // : Identifier..., the value
	MergeCase  // "update", "delete", "insert" or "nothing": [Where] its Assignment... or Identifier... and Values
	Returning  // : Output...
	Create     // "table" or "view": Target, ColumnDefinition, Constraint and Option..., [Query] Option...
	Setting    // the setting, or "use" for USE: its values
	Command    // the first word of any other statement: [the Target... that it changes] [the statement that it runs]

	// DDL, beside Create. These, and Create, have in Path the optional keywords that were written: see Says.
	CreateIndex      // its name, or "": Table, Option...
	CreateSchema     // : [Identifier] Option..., the statements that create things in it
	Alter            // "table", "view", "index" or "schema": the Table that names it, an Option for each action
	Drop             // the same: a Table for each name, [Option]
	ColumnDefinition // the column: [Type] Option...
	Constraint       // : Option...
	Option           // the keywords that it starts with, as forms.go lists them: what follows them
	Property         // its name, in lower case: [the value]
	Type             // as written
)

// Node is a part of a statement. Its methods accept nil, which stands for a part that is absent.
type Node struct {
	Span // without any brackets around it
	Kind Kind
	Name string
	Path []string // the parts of a dotted name before the last
	Args []*Node  // in the order of the text

	height int32
}

// Is reports whether n is present and of the given kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Child returns n's first argument of the given kind, or nil.
func (n *Node) Child(kind Kind) *Node {
	for child := range n.Children(kind) {
		return child
	}
	return nil
}

// Children yields n's arguments of the given kind.
func (n *Node) Children(kind Kind) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, arg := range n.Arguments() {
			if arg.Kind == kind && !yield(arg) {
				return
			}
		}
	}
}

// Arguments is Args for a node that may be absent.
func (n *Node) Arguments() []*Node {
	if n == nil {
		return nil
	}
	return n.Args
}

// First returns n's first argument, such as the condition of a Where, or nil.
func (n *Node) First() *Node {
	if n == nil || len(n.Args) == 0 {
		return nil
	}
	return n.Args[0]
}

// Names lists the names of n's Identifier arguments.
func (n *Node) Names() (names []string) {
	for identifier := range n.Children(Identifier) {
		names = append(names, identifier.Name)
	}
	return names
}

// Table gives the name of a Table or a Target.
func (n *Node) Table() plan.Table {
	return plan.TableOf(append(slices.Clip(n.Path), n.Name)...)
}

// Nodes yields n and all that is inside it, in the order of the text.
func (n *Node) Nodes() iter.Seq[*Node] { return n.NodesWhile(func(*Node) bool { return true }) }

// NodesWhile is Nodes, but goes only into those for which enter is true.
func (n *Node) NodesWhile(enter func(*Node) bool) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for stack := []*Node{n}; len(stack) > 0; {
			next := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if !yield(next) {
				return
			}
			if !enter(next) {
				continue
			}
			for _, arg := range slices.Backward(next.Args) {
				stack = append(stack, arg)
			}
		}
	}
}

// OwnNodes is Nodes without the inside of subqueries.
func (n *Node) OwnNodes() iter.Seq[*Node] {
	return n.NodesWhile(func(inner *Node) bool { return inner.Kind != Query })
}

// Understood reports whether nothing in n is opaque.
func (n *Node) Understood() bool {
	for inner := range n.Nodes() {
		if inner.Kind == Opaque {
			return false
		}
	}
	return true
}

// Conjuncts lists the conditions that must all hold for n to hold.
func (n *Node) Conjuncts() (terms []*Node) {
	isAnd := func(inner *Node) bool { return inner.Kind == And }
	for inner := range n.NodesWhile(isAnd) {
		if !isAnd(inner) {
			terms = append(terms, inner)
		}
	}
	return terms
}

// Print writes n from the text that it was read from, with each of its arguments as write gives it.
func (n *Node) Print(text string, write func(arg *Node) string) string {
	var out strings.Builder
	done := n.From
	for _, arg := range n.Args {
		out.WriteString(text[done:arg.From])
		out.WriteString(write(arg))
		done = arg.To
	}
	return out.String() + text[done:n.To]
}
