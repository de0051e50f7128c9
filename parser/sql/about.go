package sql

// What can be told of a statement without resolving its names.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
)

// Query returns the query or the write that the statement runs or explains, or nil if it has none.
func (s *Statement) Query() *Node {
	wraps := func(n *Node) bool { return n.Kind == Explain || n.Kind == Create || n.Kind == Command }
	for n := range s.Root.NodesWhile(wraps) {
		if n.Kind == Query {
			return n
		}
	}
	return nil
}

// Explained returns the statement without the EXPLAIN before it.
func (s *Statement) Explained() *Node {
	if s.Root.Is(Explain) {
		return s.Root.First()
	}
	return s.Root
}

// Own picks the statement that a plan is of, among those that came with it: the last that is explained, or else the
// last query. It returns nil if there is none.
func Own(statements []*Statement) (own *Statement) {
	for _, s := range statements {
		runs := s.Err != nil || s.Query() != nil
		if s.Root.Is(Explain) || runs && (own == nil || !own.Root.Is(Explain)) {
			own = s
		}
	}
	return own
}

// Writes lists the tables whose rows the statement changes, or which it makes from a query. The main one is last.
func (s *Statement) Writes() (tables []plan.Table) {
	made := s.Explained()
	if made.Is(Create) && (made.Name != "table" || s.Query() == nil) {
		return nil
	}
	if !made.Is(Create) && !made.Is(Query) && (!made.Is(Command) || made.Name != "copy" && made.Name != "truncate") {
		return nil
	}
	for n := range made.Nodes() {
		if n.Kind == Target {
			tables = append(tables, n.Table())
		}
	}
	return tables
}

// Shape is the same for statements that differ only in their literals, or in how many a list has.
func (s *Statement) Shape() string {
	const literal = "?"
	var shape []string
	endsWith := func(words ...string) bool { return slices.Equal(shape[max(len(shape)-len(words), 0):], words) }
	from := s.Explained().From
	for _, t := range s.Tokens {
		switch {
		case t.From < from:
			continue
		case t.Kind == String || t.Kind == Number || t.Kind == Placeholder:
			shape = append(shape, literal)
		case t.Kind == QuotedName:
			shape = append(shape, t.In(s.Text))
		default:
			shape = append(shape, t.word)
		}
		if endsWith("-", literal) && len(shape) > 2 && strings.ContainsAny(shape[len(shape)-3], "=<>(,") {
			shape = append(shape[:len(shape)-2], literal)
		}
		switch {
		case endsWith(literal, ",", literal):
			shape = shape[:len(shape)-2]
		case endsWith("(", literal, ")", ",", "(", literal, ")"):
			shape = shape[:len(shape)-4]
		}
	}
	return strings.Join(shape, " ")
}

// Label returns the name that a tool gave the statement in a comment, such as dbt's "model.shop.orders", or "".
func (s *Statement) Label() string {
	for _, comment := range s.Comments {
		_, after, found := strings.Cut(comment.In(s.Text), `"node_id"`)
		value, quoted := strings.CutPrefix(strings.TrimLeft(after, ": "), `"`)
		if label, _, closed := strings.Cut(value, `"`); found && quoted && closed {
			return label
		}
	}
	return ""
}

// SearchPath returns the schemas in which the statement tells the session to look for tables, if it does.
func (s *Statement) SearchPath() (schemas []string, sets bool) {
	if !s.Root.Is(Setting) || s.Root.Name != "search_path" && s.Root.Name != "use" {
		return nil, false
	}
	for _, value := range s.Root.Args {
		name := value.Name
		if value.Kind == Literal {
			name = Unquote(value.In(s.Text))
		}
		if name == "default" {
			return nil, true
		}
		schemas = append(schemas, name)
	}
	return schemas, true
}
