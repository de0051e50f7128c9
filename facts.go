package planscope

import (
	"fmt"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/plan"
)

// Facts is a text that tells of tables: DDL, a dump, or the output of SHOW TABLE.
type Facts struct {
	Name string // of its file, for notices
	Text string
}

// catalogs reads the facts once for each engine, since each reads DDL in its own way.
type catalogs struct {
	facts    []Facts
	byEngine map[plan.Engine]*catalog.Catalog
}

// of returns the catalog for a plan, or nil if there are no facts. The first plan gets the notices about them.
func (c *catalogs) of(p *plan.Plan) (*catalog.Catalog, error) {
	if len(c.facts) == 0 || c.byEngine[p.Engine] != nil {
		return c.byEngine[p.Engine], nil
	}
	tables := catalog.New(p.Engine)
	for _, file := range c.facts {
		if err := tables.Read(file.Name, file.Text); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	for _, notice := range tables.Notices {
		p.Notify(p.Line, notice.String())
	}
	if c.byEngine == nil {
		c.byEngine = map[plan.Engine]*catalog.Catalog{}
	}
	c.byEngine[p.Engine] = tables
	return tables, nil
}
