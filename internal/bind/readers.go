package bind

// Which of the SQL's tables each scan reads. Its name and alias give the candidates. If there are several, what the
// plan does with the scan's columns decides: each scan that is settled then helps to settle those that it is joined to.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// The candidates that fall this far behind the best are dropped. Clear cases go first, so that they can tip the others.
var margins = []float64{0.3, 0.1, 0.01}

// Generated SQL may read one table hundreds of times. With more candidates than this, they are not tried one by one
// if something rare points at some of them.
const few = 8

func (b *binder) matchReaders() {
	b.findCandidates()
	for narrowed := true; narrowed && b.comparisons > 0; {
		narrowed = false
		for _, reader := range b.readers {
			narrowed = len(reader.sources) > few && b.shortlist(reader) || narrowed
		}
	}
	for _, margin := range margins {
		for narrowed := true; narrowed && b.comparisons > 0; {
			narrowed = false
			for _, reader := range b.readers {
				narrowed = b.narrow(reader, margin) || narrowed
			}
			narrowed = narrowed || b.dropTaken()
		}
	}
	b.fillUnread()
}

// nameOf is what a plan calls the thing that a source reads.
func nameOf(source *sql.Source) string {
	switch {
	case source.Table.Name != "":
		parent, _, _ := plan.PartitionParent(source.Table.Name)
		return strings.ToLower(parent)
	case source.Block != nil && source.Block.CTE != nil:
		return strings.ToLower(source.Block.Name)
	case source.Node.Kind == sql.TableFunction && source.Node.First() != nil:
		return source.Node.First().Name
	}
	return strings.ToLower(source.Alias)
}

func (b *binder) findCandidates() {
	byName, byAlias := map[string][]*sql.Source{}, map[string][]*sql.Source{}
	var tables []*sql.Source
	for _, in := range b.ordered {
		for _, source := range in.Sources {
			// An INSERT does not read its table, and no plan has a CTE that nothing reads.
			if in.copies == 0 || in.Node.Kind == sql.Insert {
				continue
			}
			name, alias := nameOf(source), strings.ToLower(source.Alias)
			byName[name], byAlias[alias] = append(byName[name], source), append(byAlias[alias], source)
			if source.Table.Name != "" {
				tables = append(tables, source)
			}
		}
	}
	scanned := map[string]bool{}
	shared := map[[4]string][]*sql.Source{} // the readers that are named alike share their candidates
	for _, reader := range b.readers {
		// Its alias made it look like a partition, but the SQL reads the table by its own name.
		if own := strings.ToLower(reader.Table); reader.Reads != nil && reader.Reads.PartitionOf != "" && byName[own] != nil {
			reader.name, reader.Reads.Table.Name, reader.Reads.PartitionOf = own, reader.Table, ""
			reader.Reads.Partitioned = false
		}
		key := [4]string{reader.Name, reader.name, reader.stem}
		if byAlias[reader.alias] != nil {
			key[2] = reader.alias
		}
		if reader.Reads != nil {
			key[3] = reader.Reads.Table.Schema
		}
		if shared[key] == nil {
			shared[key] = b.sourcesFor(reader, byName, byAlias)
		}
		reader.sources = shared[key]
		if reader.Reads != nil && len(reader.sources) > 0 {
			scanned[nameOf(reader.sources[0])] = true
		}
	}
	b.views = slices.DeleteFunc(tables, func(table *sql.Source) bool { return scanned[nameOf(table)] })
	for _, reader := range b.readers {
		b.considerViews(reader)
		reader.named = reader.sources
	}
}

func (b *binder) sourcesFor(reader *operator, byName, byAlias map[string][]*sql.Source) []*sql.Source {
	fits := func(source *sql.Source) bool {
		if reader.Reads == nil {
			return source.Table.Name == ""
		}
		schemas := []string{source.Table.Schema, reader.Reads.Table.Schema}
		return source.Table.Name != "" && (slices.Contains(schemas, "") || strings.EqualFold(schemas[0], schemas[1]))
	}
	named := byName[reader.name]
	// A subquery is printed with its alias only, and a partition with its own name and its parent's alias.
	if reader.Name == "Subquery Scan" || named == nil && reader.Alias != "" && reader.stem != reader.alias {
		named = byAlias[reader.alias]
		if reader.stem != reader.alias {
			named = slices.Concat(named, byAlias[reader.stem])
		}
	}
	named = filter(named, fits)
	aliased := filter(named, reader.hasAliasOf)
	// Only some planners print aliases, so their absence proves nothing.
	if len(aliased) == 0 || reader.alias == reader.name && !b.printsAliases() {
		return named
	}
	return aliased
}

func (op *operator) hasAliasOf(source *sql.Source) bool {
	return strings.EqualFold(source.Alias, op.alias) || strings.EqualFold(source.Alias, op.stem)
}

func (b *binder) printsAliases() bool {
	return b.plan.Engine != plan.Trino && b.plan.Optimizer != plan.ORCA
}

func filter[T any](list []T, keep func(T) bool) (kept []T) {
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// considerViews puts a scan behind the SQL's views if the SQL does not name its table, or not with that alias.
func (b *binder) considerViews(reader *operator) {
	if reader.Reads == nil || len(b.views) == 0 {
		return
	}
	if len(reader.sources) == 0 || reader.Alias != "" && !slices.ContainsFunc(reader.sources, reader.hasAliasOf) {
		reader.sources, reader.behindView = b.views, true
	}
}

// shortlist keeps the candidates that the SQL uses just as the plan does, with a rare literal or beside a table that
// is already known. It reports whether it found any.
func (b *binder) shortlist(reader *operator) bool {
	for _, e := range reader.evidence {
		b.comparisons--
		var listed []*sql.Source
		for _, t := range b.rarestTerms(e, reader) {
			b.comparisons--
			if t.use != e.use || likeness(e.printed, t.written) < identical {
				continue
			}
			for _, column := range t.columns {
				for _, o := range column.origins {
					isOwn := slices.Contains(e.columns, printedColumn{o.name, reader})
					if isOwn && slices.Contains(reader.sources, o.source) {
						listed = addAll(listed, len(reader.sources), o.source)
					}
				}
			}
		}
		if len(listed) > 0 && len(listed) < len(reader.sources) {
			reader.sources = listed
			return true
		}
	}
	return false
}

// rarestTerms returns the shortest list of terms that share a literal or another reader's column with e, if that is
// shorter than the reader's candidates.
func (b *binder) rarestTerms(e expression, reader *operator) (rarest []*term) {
	consider := func(terms []*term) {
		if len(terms) > 0 && len(terms) < len(reader.sources) && (rarest == nil || len(terms) < len(rarest)) {
			rarest = terms
		}
	}
	for _, w := range e.words {
		consider(b.terms.byWord[w])
	}
	for _, column := range e.columns {
		if column.reader != nil && len(column.reader.sources) == 1 {
			consider(b.terms.byOrigin[termKey{use: e.use, name: column.name, source: column.reader.sources[0]}])
		}
	}
	return rarest
}

// narrow drops the candidates whose columns the SQL uses otherwise than the plan does, and reports whether it did.
func (b *binder) narrow(reader *operator, margin float64) bool {
	all := reader.sources
	if len(all) < 2 || b.comparisons < 0 {
		return false
	}
	scores := make([]float64, len(all))
	for i, source := range all {
		scores[i] = b.supportIf(reader, source)
	}
	reader.sources = nil
	best := slices.Max(scores)
	for i, source := range all {
		if scores[i] > best-margin || b.comparisons < 0 {
			reader.sources = append(reader.sources, source)
		}
	}
	return len(reader.sources) < len(all)
}

// supportIf adds up how well the plan's use of a reader's columns is found in the SQL, if it reads this source.
func (b *binder) supportIf(reader *operator, source *sql.Source) (score float64) {
	all := reader.sources
	reader.sources = []*sql.Source{source}
	defer func() { reader.sources = all }()
	for _, e := range reader.evidence {
		own := &printed{columns: filter(e.columns, func(column printedColumn) bool { return column.reader == reader })}
		best := 0.0
		for t := range b.candidates(own, e.use) {
			best = max(best, likeness(e.printed, t.written))
		}
		score += best * e.weight()
	}
	b.comparisons--
	if reader.Reads == nil || len(reader.Reads.Columns) == 0 || source.Used["*"] {
		return score
	}
	// A planner leaves out the columns that it does not need, but never reads one that the SQL does not name.
	const unnamedColumn, unreadColumn = 0.5, 0.02
	unread := len(source.Used)
	for _, column := range reader.Reads.Columns {
		if source.Used[column.Name] {
			unread--
		} else {
			score -= unnamedColumn
		}
	}
	return score - unreadColumn*float64(unread)
}

// weight tells how much an expression says of its table. A planner adds keys of its own, but hardly ever a literal.
func (e expression) weight() float64 {
	switch {
	case e.use == asKey:
		return 0.5
	case e.use == asCondition && slices.ContainsFunc(e.words, func(w word) bool { return w.literal }):
		return 2
	}
	return 1
}
