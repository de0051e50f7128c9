package sql

// What is sure to hold of a block's rows. Each block's properties are derived once, from its own clauses and the
// properties of what it reads. All of them err towards knowing less.

import (
	"iter"
	"slices"
	"strings"
)

// Properties are those of a block's result. Which columns are never NULL, and which are used, is in each Result.
type Properties struct {
	Keys  [][]*Result // sets of columns in which no two rows agree; an empty one means at most one row
	Outer []Reference // the columns of blocks around it that it, or a subquery of it, reads

	Grouped       bool // it has a GROUP BY or an aggregate
	Recursive     bool // it is a CTE that reads itself
	Deterministic bool // the same tables give the same rows
	Unsure        bool // some name in it is unsure, or some part opaque, so Outer and the uses may lack columns

	allUsed bool
	derived bool
}

// Nodes yields the nodes of b's own clauses, without the inside of its subqueries and CTEs.
func (b *Block) Nodes() iter.Seq[*Node] {
	root := b.Query
	if root == nil {
		root = b.Node
	}
	return root.NodesWhile(func(n *Node) bool {
		return n == root && n.Kind != SetOperation || n.Kind != Query && n.Kind != With && n.Kind != SetOperation
	})
}

// Inputs lists the blocks that b reads.
func (b *Block) Inputs() []*Block {
	inputs := slices.Concat(b.Branches, b.Subqueries)
	for _, source := range b.Sources {
		if source.Block != nil {
			inputs = append(inputs, source.Block)
		}
	}
	return inputs
}

func (b *Block) isDistinct() bool {
	distinct := b.Node.Child(Distinct)
	return distinct != nil && distinct.Name == ""
}

func (r *resolver) derive(b *Block) {
	multiplies := r.deriveFromNodes(b)
	for _, input := range b.Inputs() {
		if !input.derived {
			input.Recursive = true
			continue
		}
		b.Deterministic = b.Deterministic && input.Deterministic
		b.Unsure = b.Unsure || input.Unsure || !r.spend(len(input.Outer))
		if r.steps > 0 {
			b.Outer = append(b.Outer, input.Outer...)
		}
	}
	b.Outer = outerOnly(b)
	r.deriveNotNull(b)
	r.deriveKeys(b, multiplies)
	b.derived = true
}

// deriveFromNodes also reports whether an output column may make several rows of one.
func (r *resolver) deriveFromNodes(b *Block) (multiplies bool) {
	b.Deterministic, b.Grouped = true, b.Node.Child(GroupBy) != nil || b.Node.Child(Having) != nil
	windowed := map[*Node]bool{}
	for n := range b.Nodes() {
		switch n.Kind {
		case Opaque:
			b.Unsure, b.Deterministic, multiplies = true, false, true
		case Over:
			windowed[n.First()] = true
			b.Deterministic = b.Deterministic && !countsRows(n)
		case Filtered, Ordered:
			windowed[n.First()] = windowed[n]
		case Limit, Offset:
			b.Deterministic = false
		case Distinct, Phrase:
			b.Deterministic = b.Deterministic && n.Name != "on" && n.Name != "tablesample"
		case Call:
			function := n.Function()
			b.Grouped = b.Grouped || function.Aggregates() && !windowed[n]
			multiplies = multiplies || function == SetReturning || function == UnknownFunction
			b.Deterministic = b.Deterministic && slices.Contains(repeatable, function)
		}
	}
	return multiplies
}

var repeatable = []Function{Scalar, SetReturning, Aggregate, Ranking}

// countsRows reports whether a window's frame may split rows that tie.
func countsRows(over *Node) bool {
	window := over.Child(Window)
	return window.Name != "" || window.Child(Frame) != nil && window.Child(Frame).Name == "rows"
}

// outerOnly keeps each of b's outer references once, without those that b itself provides.
func outerOnly(b *Block) (outer []Reference) {
	seen := map[Reference]bool{}
	for _, column := range b.Outer {
		if column.Source.Owner != b && !seen[column] {
			seen[column], outer = true, append(outer, column)
		}
	}
	return outer
}

// column is a Reference as a key for maps. Only one that is sure has a source.
type column struct {
	source *Source
	name   string
}

func columnFor(r Reference) column {
	if r.Source == nil && r.Result != nil && !r.Unsure { // an output column of the same block
		r = r.Result.Of
	}
	if r.Unsure || r.Name == "" {
		return column{}
	}
	return column{r.Source, r.Name}
}

func (r *resolver) columnAt(n *Node) column {
	if !n.Is(Column) {
		return column{}
	}
	return columnFor(r.References[n])
}

var neverTrueOfNull = wordSet("= <> < <= > >= LIKE ILIKE ~")

func (r *resolver) deriveNotNull(b *Block) {
	if b.Node.Kind == SetOperation {
		for i, result := range b.Results {
			result.NotNull = len(b.Open) == 0 && !slices.ContainsFunc(b.Branches, func(branch *Block) bool {
				return len(branch.Open) > 0 || i >= len(branch.Results) || !branch.Results[i].NotNull
			})
		}
		return
	}
	if b.Node.Kind != Select && b.Node.Kind != Query || hasGroupingSets(b) {
		return
	}
	tested := map[column]bool{}
	for _, term := range b.Node.Child(Where).First().Conjuncts() {
		switch {
		case term.Kind != Comparison:
		case neverTrueOfNull[term.Name]:
			tested[r.columnAt(term.Args[0])], tested[r.columnAt(term.Args[1])] = true, true
		case term.Name == "IS NOT NULL" || term.Name == "IN" || term.Name == "BETWEEN":
			tested[r.columnAt(term.Args[0])] = true
		}
	}
	for _, result := range b.Results {
		result.NotNull = notNull(result.Of, tested) || result.Value != nil && r.neverNull(result.Value, tested)
	}
}

func notNull(ref Reference, tested map[column]bool) bool {
	c := columnFor(ref)
	switch {
	case c.source == nil:
		return false
	case tested[c]:
		return true
	case ref.Result != nil:
		return ref.Result.NotNull && !c.source.Nullable
	}
	return slices.Contains(c.source.NotNull, c.name) && !c.source.Nullable
}

var countsAlways = wordSet("count count_if row_number rank dense_rank")

func (r *resolver) neverNull(n *Node, tested map[column]bool) bool {
	for n.Kind == Over || n.Kind == Filtered {
		n = n.First()
	}
	switch n.Kind {
	case Column:
		return notNull(r.References[n], tested)
	case Literal:
		return !strings.EqualFold(n.In(r.statement.Text), "null")
	case Exists:
		return true
	case Call:
		oneNeverNull := func(arg *Node) bool { return arg.Kind != Call && r.neverNull(arg, tested) }
		hasFallback := n.Name == "coalesce" && slices.ContainsFunc(n.Args, oneNeverNull)
		return len(n.Path) == 0 && (countsAlways[n.Name] || hasFallback)
	}
	return false
}

func hasGroupingSets(b *Block) bool {
	groups := b.Node.Child(GroupBy)
	return groups.Child(GroupingSets) != nil || groups.Child(Row) != nil
}
