package sql

// Looking up a column's name. Without a catalog most tables' columns are unknown, so a name goes first to the
// source that is known to have it, and else to the only one that may.

import "slices"

// scope holds the names that a part of a block can see.
type scope struct {
	*names
	outer       *scope
	seesResults bool     // the block's own output columns
	parameters  []string // of the lambdas around
}

// names are those of one block's sources.
type names struct {
	block   *Block
	aliases map[string]*Source
	columns map[string]Reference
	open    []*Source
	merges  bool // it has a join that makes one column of two
}

func newScope(b *Block, outer *scope) *scope {
	return &scope{names: &names{block: b, aliases: map[string]*Source{}, columns: map[string]Reference{}}, outer: outer}
}

func (s scope) withResults() *scope {
	s.seesResults = true
	return &s
}

func (s scope) withParameters(names []string) *scope {
	s.parameters = slices.Concat(s.parameters, names)
	return &s
}

func (s *scope) isAlias(name string) bool {
	for s != nil && s.aliases[name] == nil {
		s = s.outer
	}
	return s != nil
}

func (r *resolver) addSource(s *scope, source *Source) {
	source.Owner, source.Used = s.block, map[string]bool{}
	if alias := source.Node.Child(Alias); alias != nil && source.Node.Kind != Query {
		source.Alias = alias.Name
		rename(source, alias.Names())
	}
	if source.Block != nil && source.Block.CTE == nil {
		source.Block.Name = source.Alias
	}
	s.block.Sources = append(s.block.Sources, source)
	if source.Alias != "" {
		s.aliases[source.Alias] = source
	}
	for _, column := range r.columnsOf(source) {
		s.learn(column)
	}
	if source.isOpen() || r.steps <= 0 {
		s.open = append(s.open, source)
	}
}

// rename gives a source's columns the names that its alias lists.
func rename(source *Source, names []string) {
	if names == nil {
		return
	}
	b := source.Block
	if b == nil || len(b.Open) > 0 || len(names) != len(b.Results) {
		source.Known = Known{Columns: names, Complete: source.Node.Kind == TableFunction}
		source.renamed = map[string]*Result{}
		return
	}
	source.Columns, source.renamed = names, map[string]*Result{}
	for i, name := range names {
		source.renamed[name] = b.Results[i]
	}
}

// learn notes that a source has a column. Of two with one name, the statement can use neither without its table.
func (s *scope) learn(column Reference) {
	if _, known := s.columns[column.Name]; !known {
		s.columns[column.Name] = column
	}
}

// columnsOf lists a source's known columns, in order.
func (r *resolver) columnsOf(source *Source) (columns []Reference) {
	if source.Block == nil || source.renamed != nil {
		for _, name := range source.Columns[:min(len(source.Columns), max(r.steps, 0))] {
			columns = append(columns, Reference{Source: source, Name: name, Result: source.renamed[name]})
		}
	} else {
		for _, result := range source.Block.Results[:min(len(source.Block.Results), max(r.steps, 0))] {
			columns = append(columns, Reference{Source: source, Name: result.Name, Result: result})
		}
	}
	r.spend(len(columns))
	return columns
}

// columnOf makes a reference to a column that source must have. One that a star stands for becomes known by that.
func (r *resolver) columnOf(source *Source, name string) Reference {
	column := Reference{Source: source, Name: name, Result: source.renamed[name]}
	b := source.Block
	if b == nil || source.renamed != nil {
		return column
	}
	if b.byName[name] == nil && len(b.Open) > 0 && r.spend(1) {
		result := &Result{Name: name}
		b.add(result)
		if len(b.Open) == 1 && b.Open[0].Node != nil {
			r.depth++
			relieveStack(r.depth)
			result.Of = r.columnOf(b.Open[0], name)
			r.depth--
		}
	}
	column.Result = b.byName[name]
	return column
}

// column resolves a Column node, and notes its use.
func (r *resolver) column(s *scope, n *Node) Reference {
	var found Reference
	if len(n.Path) > 0 {
		found = r.qualified(s, n)
	} else {
		found = r.unqualified(s, n.Name)
	}
	use(found)
	s.block.Unsure = s.block.Unsure || found.Unsure
	if found.Source != nil && found.Source.Owner != s.block {
		s.block.Outer = append(s.block.Outer, found)
	}
	return found
}

// qualified resolves "table.column", with a schema before it or the fields of a row after it.
func (r *resolver) qualified(s *scope, n *Node) Reference {
	parts := append(slices.Clip(n.Path), n.Name)
	for in := s; in != nil && r.spend(len(parts)); in = in.outer {
		for i, part := range parts[:len(parts)-1] {
			source := in.aliases[part]
			if source == nil || i > 0 && source.Table.Schema != "" && source.Table.Schema != parts[i-1] {
				continue
			}
			column := r.columnOf(source, parts[i+1])
			in.learn(column)
			if i+2 < len(parts) { // a field is not the column
				use(column)
				return Reference{Source: source}
			}
			return column
		}
	}
	row := r.unqualified(s, parts[0])
	use(row)
	return Reference{Source: row.Source, Unsure: row.Unsure}
}

func (r *resolver) unqualified(s *scope, name string) Reference {
	for in := s; in != nil && r.spend(1+len(in.parameters)); in = in.outer {
		if slices.Contains(in.parameters, name) {
			return Reference{}
		}
		if column, known := in.columns[name]; known {
			return column
		}
		if result := in.block.byName[name]; result != nil && in.seesResults {
			if result.Of.Name == name && result.Of.Source != nil {
				return result.Of
			}
			return Reference{Name: name, Result: result, Unsure: len(in.open) > 0 && result.Of.Name != name}
		}
		if whole := in.aliases[name]; whole != nil { // as in to_json(orders), unless a column has the same name
			useAllOf(whole)
		}
		if len(in.open) == 0 {
			continue
		}
		// If it is not here after all, it is further out, and that must not be taken for unused.
		outside := Reference{}
		if in.outer != nil {
			outside = r.unqualified(in.outer, name)
			use(outside)
		}
		if len(in.open) > 1 {
			return Reference{Name: name, Unsure: true}
		}
		column := r.columnOf(in.open[0], name)
		column.Unsure = outside.Source != nil || outside.Unsure
		return column
	}
	return Reference{Name: name, Unsure: r.steps <= 0}
}

// using resolves the columns of USING on both sides. The name alone then means that of the side which keeps its rows.
func (r *resolver) using(s *scope, join *Node, left, right []*Source) {
	for name := range join.Child(Using).Children(Identifier) {
		sides := [2]Reference{r.among(s, left, name.Name), r.among(s, right, name.Name)}
		use(sides[0])
		use(sides[1])
		s.block.Merged = append(s.block.Merged, Merged{join, name, sides})
		switch join.Name {
		case "full":
			s.columns[name.Name] = Reference{Name: name.Name}
		case "right":
			s.columns[name.Name] = sides[1]
		default:
			s.columns[name.Name] = sides[0]
		}
		r.References[name] = s.columns[name.Name]
	}
}

// among finds a column on one side of a join.
func (r *resolver) among(s *scope, side []*Source, name string) Reference {
	if len(side) == 1 {
		return r.columnOf(side[0], name)
	}
	if column := s.columns[name]; r.spend(len(side)) && slices.Contains(side, column.Source) {
		return column
	}
	s.block.Unsure = true
	return Reference{Name: name, Unsure: true}
}
