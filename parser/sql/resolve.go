package sql

// The walk that makes blocks and sources from the tree.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
)

// A chain of SELECT * can repeat its columns without bound, and a deep subquery searches every scope around it. After
// this many such steps the remaining names are left unknown, so that time stays linear in the text.
const stepsPerToken, leastSteps = 3, 300_000

type resolver struct {
	*Resolution
	statement *Statement
	known     func(plan.Table) Known
	ctes      map[string][]*Block // by name; the last is the one in scope
	steps     int                 // that are left
	depth     int
}

// Resolve ties each name in the statement to what it means, and derives each block's properties. known may be nil.
func (s *Statement) Resolve(known func(plan.Table) Known) *Resolution {
	r := &resolver{
		Resolution: &Resolution{References: map[*Node]Reference{}, Subqueries: map[*Node]*Block{}},
		statement:  s, known: known, ctes: map[string][]*Block{}, steps: leastSteps + stepsPerToken*len(s.Tokens),
	}
	if query := s.Query(); query != nil {
		r.Root = r.query(query, nil, nil)
		useAll(r.Root)
		r.followUses()
	}
	return r.Resolution
}

func (r *resolver) spend(steps int) bool {
	r.steps -= steps
	return r.steps > 0
}

// query makes the block of a Query, or of a branch. It can see the columns of outer.
func (r *resolver) query(n *Node, parent *Block, outer *scope) *Block {
	b := &Block{Parent: parent}
	r.fill(b, n, outer)
	return b
}

func (r *resolver) fill(b *Block, n *Node, outer *scope) {
	r.depth++
	relieveStack(r.depth)
	b.Node = n
	if n.Kind == Query {
		r.Subqueries[n] = b
		b.Query, b.Node = n, n.Args[slices.IndexFunc(n.Args, func(arg *Node) bool { return arg.Kind != With })]
	}
	with := b.Query.Child(With)
	for cte := range with.Children(CTE) {
		r.define(cte, with.Name == "recursive", b, outer)
	}
	s := newScope(b, outer)
	switch b.Node.Kind {
	case Query: // in brackets, with clauses of its own outside them
		r.addSource(s, &Source{Node: b.Node, Block: r.query(b.Node, b, outer)})
		r.expandStar(s, b.Sources)
	case SetOperation:
		r.branches(b, outer)
	case Values:
		r.values(s)
	default:
		r.clauses(s)
	}
	r.finalClauses(s)
	for cte := range with.Children(CTE) {
		r.ctes[cte.Name] = r.ctes[cte.Name][:len(r.ctes[cte.Name])-1]
	}
	r.derive(b)
	r.Blocks = append(r.Blocks, b)
	r.depth--
}

func (r *resolver) define(cte *Node, recursive bool, parent *Block, outer *scope) {
	b := &Block{Parent: parent, CTE: cte, Name: cte.Name}
	if recursive {
		r.ctes[cte.Name] = append(r.ctes[cte.Name], b)
	}
	r.fill(b, cte.Args[len(cte.Args)-1], outer)
	nameResults(b)
	if !recursive {
		r.ctes[cte.Name] = append(r.ctes[cte.Name], b)
	}
}

// nameResults gives a CTE's columns the names in its heading.
func nameResults(b *Block) {
	names := b.CTE.Names()
	if names == nil {
		return
	}
	if b.Open != nil { // which column is in which place is not known
		b.Results, b.Open, b.Keys = nil, nil, nil
	}
	b.byName = nil
	for i, result := range b.Results {
		if i < len(names) {
			result.Name = names[i]
		}
		b.name(result, result.Name)
	}
	for _, name := range names[min(len(b.Results), len(names)):] {
		b.add(&Result{Name: name})
	}
}

// branches names the columns as soon as the first branch is known, since a recursive one reads them.
func (r *resolver) branches(b *Block, outer *scope) {
	for i, n := range b.Node.Args {
		branch := r.query(n, b, outer)
		b.Branches = append(b.Branches, branch)
		if i > 0 {
			continue
		}
		if len(branch.Open) > 0 || !r.spend(len(branch.Results)) {
			b.Open = []*Source{{Owner: b}}
		}
		for _, result := range branch.Results[:min(len(branch.Results), max(r.steps, 0))] {
			b.add(&Result{Name: result.Name})
		}
		nameResults(b)
	}
}

func (r *resolver) values(s *scope) {
	first := s.block.Node.First()
	columns := 1
	if first.Is(Row) {
		columns = len(first.Args)
	}
	for i := range columns {
		s.block.add(&Result{Name: "column" + strconv.Itoa(i+1)})
	}
	r.expression(s, s.block.Node)
}

// clauses resolves a SELECT or a write, in the order in which SQL makes names visible.
func (r *resolver) clauses(s *scope) {
	n := s.block.Node
	if rows := n.Child(Query); n.Kind == Insert && rows != nil { // which cannot see the table
		inserted := r.query(rows, s.block, s.outer)
		useAll(inserted)
		s.block.Sources = append(s.block.Sources, &Source{Node: rows, Owner: s.block, Block: inserted})
	}
	if target := n.Child(Target); target != nil && n.Kind != Select {
		r.source(s, target)
	}
	for _, source := range n.Child(From).Arguments() {
		r.source(s, source)
	}
	s.seesResults = r.statement.dialect.lateralAliases
	for output := range cmp.Or(n.Child(Returning), n).Children(Output) {
		r.output(s, output)
	}
	for _, clause := range n.Args {
		switch clause.Kind {
		case Target, From, Query, Output, Returning, Limit:
		case GroupBy, Distinct:
			r.keys(s, clause, clause.Kind == Distinct)
		case Having, Qualify:
			r.expression(s.withResults(), clause)
		default:
			r.expression(s, clause)
		}
	}
}

func (r *resolver) finalClauses(s *scope) {
	for _, clause := range s.block.Query.Arguments() {
		switch {
		case clause.Kind == OrderBy:
			r.keys(s, clause, true)
		case clause.Kind != With && clause != s.block.Node:
			r.expression(s, clause)
		}
	}
}

// source adds to the scope the tables of one item of FROM.
func (r *resolver) source(s *scope, n *Node) {
	r.depth++
	relieveStack(r.depth)
	source := &Source{Node: n}
	switch first := n.First(); {
	case n.Kind == Join:
		source = nil
		r.join(s, n)
	case n.Kind == Derived && first.Kind != Query && n.Child(Alias) == nil:
		source = nil
		r.source(s, first)
	case n.Kind == Derived && first.Kind == Query && n.Name == "lateral":
		source.Block = r.query(first, s.block, s)
	case n.Kind == Derived && first.Kind == Query:
		source.Block = r.query(first, s.block, s.outer)
	case n.Kind == Table || n.Kind == Target:
		r.table(s, source)
	default: // what it reads is in scope for its own arguments, and what it gives has unknown columns
		for _, arg := range n.Args {
			if isSource(arg) {
				r.source(s, arg)
			} else {
				r.expression(s, arg)
			}
		}
	}
	if source != nil {
		r.addSource(s, source)
	}
	r.depth--
}

func isSource(n *Node) bool {
	return slices.Contains([]Kind{Table, Derived, TableFunction, Reshaped, Join}, n.Kind)
}

func (r *resolver) table(s *scope, source *Source) {
	n := source.Node
	source.Alias = n.Name
	switch defined := r.ctes[n.Name]; {
	case len(n.Path) == 0 && len(defined) > 0 && n.Kind == Table:
		source.Block = defined[len(defined)-1]
	case len(n.Path) > 0 && r.statement.dialect.lateralAliases && s.isAlias(n.Path[0]): // Redshift unnests so
		r.References[n] = r.qualified(s, n)
	default:
		source.Table = n.Table()
		if r.known != nil {
			source.Known = r.known(source.Table)
		}
	}
}

func (r *resolver) join(s *scope, n *Node) {
	b := s.block
	first := len(b.Sources)
	r.source(s, n.Args[0])
	middle := len(b.Sources)
	for _, arg := range n.Args[1:] {
		switch arg.Kind {
		case On:
			r.expression(s, arg)
		case Using:
			r.using(s, n, b.Sources[first:middle], b.Sources[middle:])
		default:
			r.source(s, arg)
		}
	}
	kind, natural := strings.CutPrefix(n.Name, "natural ")
	if natural || n.Child(Using) != nil {
		s.merges = true
	}
	if !r.spend(len(b.Sources) - first) {
		b.Unsure = true
		return
	}
	for i, source := range b.Sources[first:] {
		right := first+i >= middle
		source.Nullable = source.Nullable || kind == "full" || kind == "left" && right || kind == "right" && !right
		if natural {
			useAllOf(source)
		}
	}
}

func (r *resolver) output(s *scope, output *Node) {
	value := output.First()
	if value.Kind == Star {
		r.star(s, value)
		return
	}
	r.expression(s, output)
	result := &Result{Name: cmp.Or(output.Name, implicitName(value)), Value: value}
	if value.Kind == Column {
		result.Of = r.References[value]
	}
	s.block.add(result)
}

// implicitName is what PostgreSQL calls a column that has no alias.
func implicitName(value *Node) string {
	for value.Kind == Cast || value.Kind == Over || value.Kind == Filtered {
		value = value.First()
	}
	if value.Kind == Column || value.Kind == Field || value.Kind == Call {
		return value.Name
	}
	return ""
}

func (r *resolver) star(s *scope, star *Node) {
	sources := s.block.Sources
	if len(star.Path) > 0 {
		sources = []*Source{cmp.Or(s.aliases[star.Path[len(star.Path)-1]], &Source{Owner: s.block})}
	}
	// USING and EXCLUDE leave some columns out, so the places of the others are not known.
	if s.merges && len(star.Path) == 0 || len(star.Args) > 0 {
		s.block.Open = append(s.block.Open, &Source{Owner: s.block})
	}
	r.expandStar(s, sources)
}

func (r *resolver) expandStar(s *scope, sources []*Source) {
	b := s.block
	if !r.spend(len(sources)) {
		sources, b.Unsure = []*Source{{Owner: b}}, true
	}
	for _, source := range sources {
		columns := r.columnsOf(source)
		if source.isOpen() || r.steps <= 0 {
			b.Open = append(b.Open, source)
		}
		for _, column := range columns {
			b.add(&Result{Name: column.Name, Of: column})
		}
	}
}

// keys resolves the keys of a grouping or a sort, which may name an output column or give its place.
func (r *resolver) keys(s *scope, clause *Node, resultsFirst bool) {
	holdsKeys := func(n *Node) bool { return n == clause || n.Kind == SortKey || n.Kind == GroupingSets || n.Kind == Row }
	b, seeing := s.block, s.withResults()
	for key := range clause.NodesWhile(holdsKeys) {
		var result *Result
		if key.Kind == Column && len(key.Path) == 0 && resultsFirst {
			result = b.byName[key.Name]
		}
		if key.Kind == Literal && len(b.Open) == 0 {
			if place, _ := strconv.Atoi(key.In(r.statement.Text)); place >= 1 && place <= len(b.Results) {
				result = b.Results[place-1]
			}
		}
		switch {
		case result != nil:
			result.Used = true
			r.References[key] = Reference{Name: result.Name, Result: result}
		case !holdsKeys(key):
			r.expression(seeing, key)
		}
	}
}

// expression resolves the columns and subqueries in any part of a block.
func (r *resolver) expression(s *scope, n *Node) {
	for inner := range n.NodesWhile(func(n *Node) bool { return n.Kind != Query && n.Kind != Lambda }) {
		switch inner.Kind {
		case Column:
			r.References[inner] = r.column(s, inner)
		case Query:
			subquery := r.query(inner, s.block, s)
			s.block.Subqueries = append(s.block.Subqueries, subquery)
		case Lambda:
			r.depth++
			relieveStack(r.depth)
			r.expression(s.withParameters(inner.Names()), inner.Args[len(inner.Args)-1])
			r.depth--
		case Star:
			if source := s.aliases[strings.Join(inner.Path, ".")]; source != nil {
				useAllOf(source)
			}
		}
	}
}
