package bind

// How much an expression of the plan and one of the SQL have in common.

import "slices"

// fits reports whether a column of the plan can be this one of the SQL.
func (o origin) fits(column printedColumn) bool {
	if o.name != column.name {
		return false
	}
	if column.reader == nil || len(column.reader.sources) == 0 {
		return true
	}
	if many := column.reader.sources; len(many) > few { // it is not worth the search
		return o.source == nil || column.reader.behindView || nameOf(o.source) == nameOf(many[0])
	}
	for _, source := range column.reader.sources {
		if source == o.source || o.source == nil && source.Owner == o.block {
			return true
		}
	}
	return false
}

func (m *meaning) has(column printedColumn) bool {
	return slices.ContainsFunc(m.origins, func(o origin) bool { return o.fits(column) })
}

// likeness is the part of two expressions that they have in common, from 0 to 1.
func likeness(p *printed, w *written) float64 {
	var common, all float64
	count := func(weight float64, shared bool) {
		all += weight
		if shared {
			common += weight
		}
	}
	for _, column := range p.columns {
		count(columnWeight, slices.ContainsFunc(w.columns, func(m *meaning) bool { return m.has(column) }))
	}
	if len(p.columns) > 0 && common == 0 {
		return 0
	}
	for _, each := range p.words {
		inherited := func(m *meaning) bool { return slices.Contains(m.words, each) }
		count(each.weight()/spread(p.words), slices.Contains(w.words, each) || slices.ContainsFunc(w.columns, inherited))
	}
	contained := common / max(all, 1)
	for _, m := range w.columns {
		count(columnWeight, slices.ContainsFunc(p.columns, m.has) || len(p.columns) == 0 && sharesWord(m.words, p.words))
	}
	for _, each := range w.words {
		count(each.weight()/spread(w.words), slices.Contains(p.words, each))
	}
	if w.divides {
		return (common/max(all, 1) + contained) / 2
	}
	return common / max(all, 1)
}

// spread keeps a long list of values from outweighing the column that it is compared with.
func spread(words []word) float64 {
	const counted = 3
	return max(float64(len(words))/counted, 1)
}

func sharesWord(a, b []word) bool {
	return slices.ContainsFunc(a, func(w word) bool { return slices.Contains(b, w) })
}
