package sql

// A block's keys. They come from its DISTINCT or its grouping, or else from a table whose rows no join repeats.

import (
	"slices"
	"strings"
)

// More are of no use to anyone, and joins could multiply them.
const mostKeys = 8

func (r *resolver) deriveKeys(b *Block, multiplies bool) {
	groups := b.Node.Child(GroupBy)
	switch {
	case r.keepsOneRow(b.Clause(Limit)) && !multiplies:
		b.Keys = [][]*Result{{}}
	case b.Node.Kind == SetOperation && !strings.HasSuffix(b.Node.Name, " all") && len(b.Open) == 0:
		b.Keys = [][]*Result{b.Results}
	case b.Node.Kind != Select && b.Node.Kind != Query || multiplies || hasGroupingSets(b):
	case b.Grouped && (groups == nil || groups.Name == ""):
		r.addGroupKey(b, groups.Arguments())
	case !b.Grouped:
		r.addSourceKeys(b)
	}
	if b.isDistinct() && len(b.Open) == 0 && len(b.Keys) == 0 {
		b.Keys = [][]*Result{b.Results}
	}
}

func (r *resolver) keepsOneRow(limit *Node) bool {
	if limit == nil || limit.Name == "ties" {
		return false
	}
	return limit.First() == nil || limit.First().In(r.statement.Text) == "1"
}

// addGroupKey adds the key of a grouping, if all of it is in the result.
func (r *resolver) addGroupKey(b *Block, groups []*Node) {
	byColumn, byText := r.resultsByColumn(b), map[string]*Result{}
	for _, result := range b.Results {
		if result.Value != nil && result.Value.Kind != Column && result.Value.Kind != Literal {
			byText[result.Value.In(r.statement.Text)] = result
		}
	}
	key := []*Result{}
	for _, group := range groups {
		result := byColumn[r.columnAt(group)]
		if named := r.References[group]; named.Source == nil && named.Result != nil && !named.Unsure {
			result = named.Result
		}
		if result == nil {
			result = byText[group.In(r.statement.Text)]
		}
		if result == nil {
			return
		}
		key = append(key, result)
	}
	b.Keys = append(b.Keys, key)
}

func (r *resolver) resultsByColumn(b *Block) map[column]*Result {
	results := map[column]*Result{}
	for _, result := range slices.Backward(b.Results) {
		if c := columnFor(result.Of); c.source != nil {
			results[c] = result
		}
	}
	return results
}

// UniqueKeys lists a source's keys by the names that its block uses.
func (s *Source) UniqueKeys() (keys [][]string) {
	if s.Block == nil {
		return s.Keys
	}
	// A lateral subquery has other rows for each row that it reads, so its keys hold only among those.
	if s.renamed != nil || s.Node.Kind == Derived && s.Node.Name == "lateral" {
		return nil
	}
	for _, key := range s.Block.Keys {
		names := make([]string, len(key))
		for i, result := range key {
			names[i] = result.Name
		}
		// A name that two columns have, or none, does not stand for this one.
		if !slices.ContainsFunc(key, func(result *Result) bool { return s.Block.byName[result.Name] != result }) {
			keys = append(keys, names)
		}
	}
	return keys
}

// addSourceKeys keeps the keys of each source that has at most one partner in all the others.
func (r *resolver) addSourceKeys(b *Block) {
	if len(b.Sources) == 0 && b.Node.Child(From) == nil {
		b.Keys = [][]*Result{{}}
		return
	}
	equalities, understood := r.equalities(b)
	if !understood {
		return
	}
	results := r.resultsByColumn(b)
	for _, source := range b.Sources {
		keys := source.UniqueKeys()
		if len(keys) == 0 || source.Nullable || !r.determinesAll(b, source, equalities) {
			continue
		}
		for _, names := range keys {
			key := []*Result{}
			for _, name := range names {
				key = append(key, results[column{source, name}])
			}
			if !slices.Contains(key, nil) && len(b.Keys) < mostKeys {
				b.Keys = append(b.Keys, key)
			}
		}
	}
}

// equality says that a column has one value in all rows that have the same row of another source. With no other
// source, it is equal to a constant.
type equality struct {
	column
	other *Source
}

// equalities lists those of WHERE and of the joins. Those of an outer join fix only the side that it may leave out.
func (r *resolver) equalities(b *Block) (list []equality, understood bool) {
	add := func(fixed column, by *Source, within *Node) {
		if fixed.source != nil && (within == nil || within.Holds(fixed.source.Node.Span)) {
			list = append(list, equality{fixed, by})
		}
	}
	addSide := func(side, other, within *Node) {
		if by := r.columnAt(other).source; by != nil || other.Kind == Literal {
			add(r.columnAt(side), by, within)
		}
	}
	addCondition := func(condition, within *Node) {
		for _, term := range condition.Conjuncts() {
			if term.Kind == Comparison && term.Name == "=" {
				addSide(term.Args[0], term.Args[1], within)
				addSide(term.Args[1], term.Args[0], within)
			}
		}
	}
	addCondition(b.Node.Child(Where).First(), nil)
	for join := range b.Node.Child(From).OwnNodes() {
		switch {
		case join.Kind == Reshaped, join.Kind == Phrase && join.Name == "(+)":
			return nil, false
		case join.Kind == Join && join.Name != "full":
			addCondition(join.Child(On).First(), optionalSide(join))
		}
	}
	for _, merged := range b.Merged {
		left, right := columnFor(merged.Sides[0]), columnFor(merged.Sides[1])
		if merged.Join.Name != "full" && left.source != nil && right.source != nil {
			add(left, right.source, optionalSide(merged.Join))
			add(right, left.source, optionalSide(merged.Join))
		}
	}
	return list, true
}

// optionalSide returns the side for which an outer join may put NULLs, and nil for an inner join.
func optionalSide(join *Node) *Node {
	switch join.Name {
	case "left":
		return join.Args[1]
	case "right":
		return join.Args[0]
	}
	return nil
}

// determinesAll reports whether one row of start leaves at most one row of each other source.
func (r *resolver) determinesAll(b *Block, start *Source, equalities []equality) bool {
	fixed := map[*Source]bool{nil: true, start: true}
	for grew := true; grew && r.spend(len(equalities)+len(b.Sources)); {
		grew = false
		single := map[column]bool{}
		for _, e := range equalities {
			single[e.column] = single[e.column] || fixed[e.other]
		}
		for _, source := range b.Sources {
			isSingle := func(key []string) bool {
				return !slices.ContainsFunc(key, func(name string) bool { return !single[column{source, name}] })
			}
			if !fixed[source] && slices.ContainsFunc(source.UniqueKeys(), isSingle) {
				fixed[source], grew = true, true
			}
		}
	}
	return len(fixed) == len(b.Sources)+1
}
