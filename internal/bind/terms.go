package bind

// The terms of each block: its single conditions, values, keys and calls, indexed by their columns.

import (
	"iter"
	"slices"

	"github.com/planscope/planscope/parser/sql"
)

// use is what an expression is for, in the SQL and in the plan alike.
type use uint8

const (
	asCondition use = iota
	asValue         // something that is computed
	asKey           // of a step
	asCall          // an aggregate or a window function
)

type term struct {
	*written
	use   use
	node  *sql.Node
	block *block
	join  *sql.Node // whose condition it is in, or nil
	step  *step     // of a key or a call

	optional bool      // a key that only some of the step's operators have
	carrier  *operator // the latest that was found to carry it out
	printed  bool      // the plan has something like it
	seenIn   int       // the latest search that met it
}

type termKey struct {
	use    use
	name   string
	source *sql.Source
	block  *sql.Block // for a column whose source is not known. With neither, the key is of all columns of that name
}

type termIndex struct {
	byOrigin map[termKey][]*term
	byWord   map[word][]*term // for literals only
	names    map[string]bool  // of all columns
	all      []*term
	steps    []*step
	searches int
}

func (b *binder) addTerm(t *term) *term {
	if t.written == nil {
		t.written = b.writtenGist(t.node, t.block.Block)
	}
	index := &b.terms
	add := func(key termKey) {
		if list := index.byOrigin[key]; len(list) == 0 || list[len(list)-1] != t {
			index.byOrigin[key] = append(list, t)
		}
	}
	for _, column := range t.columns {
		for _, o := range column.origins {
			index.names[o.name] = true
			add(termKey{use: t.use, name: o.name})
			if o.source != nil {
				add(termKey{use: t.use, name: o.name, source: o.source})
			} else {
				add(termKey{use: t.use, name: o.name, block: o.block})
			}
		}
	}
	if !slices.ContainsFunc(t.columns, func(m *meaning) bool { return m.words == nil }) { // as in count(*) > 1
		add(termKey{use: t.use})
	}
	for _, w := range t.words {
		if w.literal {
			index.byWord[w] = append(index.byWord[w], t)
		}
	}
	index.all = append(index.all, t)
	return t
}

// candidates yields the terms that share a column with g.
func (b *binder) candidates(g *printed, u use) iter.Seq[*term] {
	return func(yield func(*term) bool) {
		b.terms.searches++
		for _, key := range keysOf(g, u) {
			for _, t := range b.terms.byOrigin[key] {
				if t.seenIn == b.terms.searches {
					continue
				}
				t.seenIn = b.terms.searches
				b.comparisons--
				if b.comparisons < 0 || !yield(t) {
					return
				}
			}
		}
	}
}

func keysOf(g *printed, u use) (keys []termKey) {
	for _, column := range g.columns {
		if column.reader == nil || len(column.reader.sources) == 0 || len(column.reader.sources) > few {
			keys = append(keys, termKey{use: u, name: column.name})
			continue
		}
		for _, source := range column.reader.sources {
			keys = append(keys, termKey{use: u, name: column.name, source: source})
			keys = append(keys, termKey{use: u, name: column.name, block: source.Owner})
		}
	}
	if keys == nil {
		keys = append(keys, termKey{use: u})
	}
	return keys
}

func (b *binder) indexTerms(in *block) {
	var aggregates, overs []*sql.Node
	windowed := map[*sql.Node]bool{}
	for n := range in.Nodes() {
		subquery := b.Subqueries[n.Child(sql.Query)]
		if subquery != nil && (n.Kind == sql.Exists || n.Kind == sql.Comparison) {
			b.blocks[subquery].testedBy = n
		}
		switch n.Kind {
		case sql.Where, sql.Having, sql.Qualify:
			if in.Node.Kind != sql.Merge { // no plan prints the conditions of its cases
				b.addConditions(in, n, nil)
			}
		case sql.Join:
			b.addConditions(in, n.Child(sql.On), n)
		case sql.Merge:
			b.addConditions(in, n.Child(sql.On), nil)
		case sql.Output, sql.Assignment, sql.Comparison, sql.GroupBy, sql.PartitionBy, sql.SortKey,
			sql.TableFunction, sql.Distinct:
			b.addValues(in, n.Args)
		case sql.Over:
			overs, windowed[n.First()] = append(overs, n), true
		case sql.Filtered, sql.Ordered:
			windowed[n.First()] = windowed[n]
		case sql.Call:
			if n.Function().Aggregates() || windowed[n] {
				b.addValues(in, n.Args)
			}
			if n.Function().Aggregates() && !windowed[n] {
				aggregates = append(aggregates, n)
			}
		}
	}
	for _, merged := range in.Merged {
		sides := []*meaning{b.meaningOf(merged.Sides[0], in.Block), b.meaningOf(merged.Sides[1], in.Block)}
		equality := &written{columns: sides, words: addName(nil, "=")}
		b.addTerm(&term{written: equality, node: merged.Name, block: in, join: merged.Join})
	}
	b.addSteps(in, aggregates, overs)
}

func (b *binder) addConditions(in *block, clause, join *sql.Node) {
	for _, condition := range clause.First().Conjuncts() {
		b.addTerm(&term{use: asCondition, node: condition, block: in, join: join})
	}
}

var computesNothing = []sql.Kind{
	sql.Column, sql.Literal, sql.Star, sql.Identifier, sql.Query, sql.Alias, sql.Distinct, sql.OrderBy, sql.GroupingSets,
}

func (b *binder) addValues(in *block, values []*sql.Node) {
	for _, value := range values {
		if !slices.Contains(computesNothing, value.Kind) {
			b.addTerm(&term{use: asValue, node: value, block: in})
		}
	}
}
