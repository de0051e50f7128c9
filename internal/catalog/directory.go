package catalog

import (
	"maps"
	"slices"

	"github.com/planscope/planscope/plan"
)

// directory finds things by names that may lack their first parts. Each is filed under every ending of its name, so
// no search looks at the namesakes in other schemas.
type directory[T comparable] struct {
	exact  map[plan.Table]T
	within map[plan.Table]map[T]bool // by an ending of the name, and by the schema with no name
}

func endings(name plan.Table) []plan.Table {
	return []plan.Table{name, {Schema: name.Schema, Name: name.Name}, {Name: name.Name}}
}

func headings(name plan.Table) []plan.Table {
	return append(endings(name), plan.Table{Catalog: name.Catalog, Schema: name.Schema})
}

func (d *directory[T]) add(name plan.Table, item T) {
	if d.exact == nil {
		d.exact, d.within = map[plan.Table]T{}, map[plan.Table]map[T]bool{}
	}
	d.exact[name] = item
	for _, heading := range headings(name) {
		if d.within[heading] == nil {
			d.within[heading] = map[T]bool{}
		}
		d.within[heading][item] = true
	}
}

func (d *directory[T]) remove(name plan.Table, item T) {
	if d.exact[name] == item {
		delete(d.exact, name)
	}
	for _, heading := range headings(name) {
		delete(d.within[heading], item)
	}
}

// find prefers what is filed under all of the name. Failing that, the name may say more than the filed one does.
func (d *directory[T]) find(name plan.Table) (item T, match Match) {
	if name.Name == "" {
		return item, Missing
	}
	if len(d.within[name]) > 1 {
		return item, Ambiguous
	}
	for only := range d.within[name] {
		return only, Found
	}
	for _, shorter := range endings(name)[1:] {
		if filed, found := d.exact[shorter]; found {
			return filed, Found
		}
	}
	return item, Missing
}

// inSchema lists, in no order, what a schema holds.
func (d *directory[T]) inSchema(schema plan.Table) []T {
	return slices.Collect(maps.Keys(d.within[schema]))
}
