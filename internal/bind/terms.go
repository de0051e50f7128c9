package bind

// The SQL as things to look for: terms, which are single conditions and values, and steps, which are the clauses that
// need an operator of their own.

import (
	"iter"
	"slices"
	"strings"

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

type stepKind uint8

const (
	combines stepKind = iota // a set operation
	groups                   // GROUP BY, aggregates, DISTINCT, and a set operation that compares rows
	windows
	sorts
	limits
)

type step struct {
	kind  stepKind
	block *block
	order int // among all steps: a step never comes before one whose rows it takes
	spans []sql.Span
	keys  int // how many it has that are not optional
	calls []*term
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
			keys = append(keys, termKey{use: u, name: column.name, source: source}, termKey{use: u, name: column.name, block: source.Owner})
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
		if subquery := b.Subqueries[n.Child(sql.Query)]; subquery != nil && (n.Kind == sql.Exists || n.Kind == sql.Comparison) {
			b.blocks[subquery].testedBy = n
		}
		switch n.Kind {
		case sql.Where, sql.Having, sql.Qualify:
			b.addConditions(in, n, nil)
		case sql.Join:
			b.addConditions(in, n.Child(sql.On), n)
		case sql.Merge:
			b.addConditions(in, n.Child(sql.On), nil)
		case sql.Output, sql.Assignment, sql.Comparison, sql.GroupBy, sql.PartitionBy, sql.SortKey, sql.TableFunction, sql.Distinct:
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
		b.addTerm(&term{written: &written{columns: sides, words: addName(nil, "=")}, node: merged.Name, block: in, join: merged.Join})
	}
	b.addSteps(in, aggregates, overs)
}

func (b *binder) addConditions(in *block, clause, join *sql.Node) {
	for _, condition := range clause.First().Conjuncts() {
		b.addTerm(&term{use: asCondition, node: condition, block: in, join: join})
	}
}

func (b *binder) addValues(in *block, values []*sql.Node) {
	plain := []sql.Kind{sql.Column, sql.Literal, sql.Star, sql.Identifier, sql.Query, sql.Alias, sql.Distinct, sql.OrderBy, sql.GroupingSets}
	for _, value := range values {
		if !slices.Contains(plain, value.Kind) {
			b.addTerm(&term{use: asValue, node: value, block: in})
		}
	}
}

func (b *binder) addStep(in *block, kind stepKind, spans ...sql.Span) *step {
	s := &step{kind: kind, block: in, order: len(b.terms.steps) + 1, spans: spans}
	in.steps, b.terms.steps = append(in.steps, s), append(b.terms.steps, s)
	return s
}

func (b *binder) stepAt(order int) *step { return b.terms.steps[order-1] }

func (b *binder) addSteps(in *block, aggregates, overs []*sql.Node) {
	if in.Node.Kind == sql.SetOperation {
		operators := b.setOperators(in.Node)
		b.addStep(in, combines, operators...)
		if in.Node.Name != "union all" {
			b.addResultKeys(b.addStep(in, groups, operators...))
		}
	}
	if in.Grouped {
		b.addGrouping(in, aggregates)
	}
	for _, over := range overs {
		s := b.addStep(in, windows, over.Span)
		b.addKeys(s, over.Child(sql.Window))
		b.addKeys(s, namedWindow(in, over.Child(sql.Window).Name))
		b.addCall(s, over.First())
	}
	if distinct := in.Node.Child(sql.Distinct); distinct != nil {
		s := b.addStep(in, groups, distinct.Span)
		b.addKeys(s, distinct)
		if distinct.Name == "" {
			b.addResultKeys(s)
		}
	}
	if order := in.Clause(sql.OrderBy); order != nil {
		b.addKeys(b.addStep(in, sorts, order.Span), order)
	}
	if spans := limitSpans(in); spans != nil {
		b.addStep(in, limits, spans...)
	}
}

func (b *binder) addGrouping(in *block, aggregates []*sql.Node) {
	s := b.addStep(in, groups)
	if clause := in.Node.Child(sql.GroupBy); clause != nil {
		s.spans = append(s.spans, clause.Span)
		b.addKeys(s, clause)
	}
	// DISTINCT in an aggregate groups by its argument first, and a correlated subquery by what ties it to the row.
	var alsoGroups []*sql.Node
	for _, call := range aggregates {
		b.addCall(s, call)
		alsoGroups = append(alsoGroups, call.Child(sql.Distinct).Arguments()...)
	}
	if len(in.Outer) > 0 {
		for n := range in.Node.Child(sql.Where).OwnNodes() {
			if n.Kind == sql.Column {
				alsoGroups = append(alsoGroups, n)
			}
		}
	}
	for _, key := range alsoGroups {
		b.addTerm(&term{use: asKey, node: key, block: in, step: s, optional: true})
	}
}

func (b *binder) addCall(s *step, call *sql.Node) {
	s.calls = append(s.calls, b.addTerm(&term{use: asCall, node: call, block: s.block, step: s}))
}

// addKeys adds the keys within a clause.
func (b *binder) addKeys(s *step, clause *sql.Node) {
	holders := []sql.Kind{sql.PartitionBy, sql.OrderBy, sql.GroupingSets, sql.Row}
	holdsKeys := func(n *sql.Node) bool { return n == clause || slices.Contains(holders, n.Kind) }
	for key := range clause.NodesWhile(holdsKeys) {
		if !holdsKeys(key) && key.Kind != sql.Frame {
			b.addKey(s, &term{node: key})
		}
	}
}

func (b *binder) addResultKeys(s *step) {
	for _, result := range s.block.Results {
		column := &meaning{origins: []origin{{strings.ToLower(result.Name), nil, s.block.Block}}}
		column.add(b.meaningOfResult(result))
		b.addKey(s, &term{written: &written{columns: []*meaning{column}}})
	}
}

func (b *binder) addKey(s *step, key *term) {
	key.use, key.block, key.step = asKey, s.block, s
	b.addTerm(key)
	s.keys++
}

func namedWindow(in *block, name string) *sql.Node {
	defined := in.Node.Child(sql.Windows).Arguments()
	at := slices.IndexFunc(defined, func(n *sql.Node) bool { return n.Kind == sql.Identifier && n.Name == name })
	if at < 0 || at+1 == len(defined) {
		return nil
	}
	return defined[at+1]
}

func limitSpans(in *block) (spans []sql.Span) {
	for _, kind := range []sql.Kind{sql.Limit, sql.Offset} {
		if clause := in.Clause(kind); clause != nil {
			spans = append(spans, clause.Span)
		}
	}
	return spans
}
