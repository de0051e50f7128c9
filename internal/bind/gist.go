package bind

// What an expression keeps through a planner's rewriting: its columns, its literals and its functions. Casts and
// the order of operands do not survive, so they are left out.

import (
	"iter"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// A wider expression is told from others by this much of it.
const mostColumns, mostWords, mostNodes = 24, 48, 400

// printedColumn is a column in the plan.
type printedColumn struct {
	name   string
	reader *operator // nil if the plan does not tell
}

// printed is the gist of one of the plan's expressions.
type printed struct {
	columns []printedColumn
	words   []word
}

// origin is a column in the SQL, at one of the steps from its table to where it is used.
type origin struct {
	name   string
	source *sql.Source // nil if it may be any of the block's
	block  *sql.Block
}

// meaning is all that a column in the SQL stands for.
type meaning struct {
	origins []origin
	words   []word
}

// written is the gist of an expression in the SQL.
type written struct {
	columns []*meaning // those that it names itself
	words   []word     // likewise
	divides bool       // planners take it apart: an OR into weaker conditions on single tables, a subquery into joins
}

// gists holds those that many expressions share.
type gists struct {
	definitions map[*plan.Expr]*printed
	results     map[*sql.Result]*meaning
	depth       int
}

func addAll[T comparable](list []T, most int, items ...T) []T {
	for _, item := range items {
		if len(list) < most && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// A column that is computed from computed ones is followed this far.
const mostSteps = 100

func (b *binder) gistOf(e *plan.Expr, op *operator) *printed {
	g := &printed{}
	if e.Descending {
		g.words = addName(g.words, descending)
	}
	for node := range e.Nodes() {
		switch {
		case node.Definition != nil:
			defined := b.definitionOf(node.Definition, op)
			g.columns = addAll(g.columns, mostColumns, defined.columns...)
			g.words = addAll(g.words, mostWords, defined.words...)
		case node.Kind == plan.ColumnRef:
			g.columns = b.addColumn(g.columns, node, op)
		case node.Kind == plan.Literal:
			g.words = addLiteral(g.words, node.Text)
		case node.Kind == plan.Call || node.Kind == plan.Operation && len(node.Args) == 2 && !isArithmetic(node.Name):
			g.words = addName(g.words, node.Name)
		case node.Kind == plan.Comparison:
			g.words = addComparison(g.words, node.Name, node.Args[0].Constant(), node.Args[len(node.Args)-1].Constant())
		}
	}
	return g
}

func (b *binder) definitionOf(e *plan.Expr, op *operator) *printed {
	if b.gists.definitions[e] == nil {
		if b.gists.depth == mostSteps {
			return &printed{}
		}
		b.gists.depth++
		b.gists.definitions[e] = b.gistOf(e, op)
		b.gists.depth--
	}
	return b.gists.definitions[e]
}

// addColumn leaves out the columns that the engine made up and that the SQL does not name.
func (b *binder) addColumn(columns []printedColumn, e *plan.Expr, op *operator) []printedColumn {
	field := e.Name[strings.LastIndexAny(e.Name, "#.")+1:] // Trino reads a row's field as the column "device#os"
	column := printedColumn{name: strings.ToLower(field), reader: b.readerOf(e, op)}
	if b.terms.names[strings.ToLower(e.Name)] {
		column.name = strings.ToLower(e.Name)
	}
	if e.Scan == nil && !b.terms.names[column.name] {
		column.name, _, _ = plan.CutSymbol(column.name)
		if !b.terms.names[column.name] {
			return columns
		}
	}
	return addAll(columns, mostColumns, column)
}

// writtenGist reads an expression of a block. A subquery in it counts by its output, which is what a join compares.
func (b *binder) writtenGist(n *sql.Node, in *sql.Block) *written {
	g := &written{divides: n.Kind == sql.Or}
	if n.Kind == sql.SortKey && n.Name == descending {
		g.words = addName(g.words, descending)
	}
	for node := range firstNodes(n) {
		reference, refers := b.References[node]
		switch {
		case refers && reference.Name != "":
			g.columns = addAll(g.columns, mostColumns, b.meaningOf(reference, in))
		case refers && len(node.Path) > 0: // a field of a row, which a plan prints with or without its column
			g.columns = addAll(g.columns, mostColumns, &meaning{origins: []origin{
				{strings.ToLower(node.Name), reference.Source, in}, {node.Path[len(node.Path)-1], reference.Source, in},
			}})
		case node.Kind == sql.Literal:
			g.words = addLiteral(g.words, node.In(b.statement.Text))
		case node.Kind == sql.Call && isConstant(node) && node.Function() != sql.Aggregate && len(node.Args) > 0:
			// A planner works it out, and prints only its value.
		case node.Kind == sql.Call || node.Kind == sql.Operation && len(node.Args) == 2 && !isArithmetic(node.Name):
			g.words = addName(g.words, node.Name)
		case node.Kind == sql.Comparison:
			g.words = addComparison(g.words, node.Name, isConstant(node.Args[0]), isConstant(node.Args[len(node.Args)-1]))
		case node.Kind == sql.Query && b.Subqueries[node] != nil:
			g.divides, g.words = true, addName(g.words, "=")
			for _, result := range b.Subqueries[node].Results {
				if result.Used {
					g.columns = addAll(g.columns, mostColumns, b.meaningOfResult(result))
				}
			}
		}
	}
	return g
}

func (b *binder) meaningOf(column sql.Reference, in *sql.Block) *meaning {
	m := &meaning{origins: []origin{{strings.ToLower(column.Name), column.Source, in}}}
	if column.Result != nil {
		m.add(b.meaningOfResult(column.Result))
	}
	return m
}

// A column of a UNION ALL has an origin in every branch.
const mostOrigins = 64

func (m *meaning) add(other *meaning) {
	m.origins, m.words = addAll(m.origins, mostOrigins, other.origins...), addAll(m.words, mostWords, other.words...)
}

func (b *binder) meaningOfResult(result *sql.Result) *meaning {
	if m := b.gists.results[result]; m != nil {
		return m
	}
	m := &meaning{}
	if b.gists.depth == mostSteps {
		return m
	}
	b.gists.results[result] = m // before it is filled in, since a recursive CTE leads back here
	b.gists.depth++
	switch {
	case result.Value != nil:
		computed := b.writtenGist(result.Value, result.Block)
		m.words = computed.words
		for _, column := range computed.columns {
			m.add(column)
		}
	case result.Of.Name != "":
		m.add(b.meaningOf(result.Of, result.Block))
	case result.Block.Branches != nil:
		place := slices.Index(result.Block.Results, result)
		for _, branch := range result.Block.Branches[:min(len(result.Block.Branches), mostOrigins)] {
			m.add(b.meaningInBranch(branch, place, result.Name))
		}
	default:
		for _, source := range result.Block.Open {
			m.origins = addAll(m.origins, mostOrigins, origin{strings.ToLower(result.Name), source, result.Block})
		}
	}
	b.gists.depth--
	return m
}

// meaningInBranch goes by the column's name if a star hides its place.
func (b *binder) meaningInBranch(branch *sql.Block, place int, name string) *meaning {
	if len(branch.Open) == 0 && place < len(branch.Results) {
		return b.meaningOfResult(branch.Results[place])
	}
	return &meaning{origins: []origin{{strings.ToLower(name), nil, branch}}}
}

// firstNodes yields the start of an expression. Each term within it has a gist of its own, so reading all of a deep
// one each time would take quadratic time.
func firstNodes(n *sql.Node) iter.Seq[*sql.Node] {
	return func(yield func(*sql.Node) bool) {
		count := 0
		for inner := range n.OwnNodes() {
			count++
			if count > mostNodes || !yield(inner) {
				return
			}
		}
	}
}

func isConstant(n *sql.Node) bool {
	for inner := range firstNodes(n) {
		if inner.Kind == sql.Column || inner.Kind == sql.Query {
			return false
		}
	}
	return true
}
