package workload

// Redshift's views cover every database of a cluster, and two of those often have tables of the same names.

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// noteHistory takes the writes that came with a plan's rows, and puts its tables in their database.
func (s *statement) noteHistory(p *plan.Plan) {
	s.writes, s.writesHidden = append(s.writes, p.History.Written...), p.History.WritesHidden
	place := func(table *plan.Table) {
		if table.Schema != "" && table.Catalog == "" {
			table.Catalog = p.History.Database
		}
	}
	for i := range s.writes {
		place(&s.writes[i])
	}
	for _, op := range p.Operators {
		if op.Reads != nil {
			place(&op.Reads.Table)
		}
	}
}

// databasesOf lists those that a Redshift workload's tables are in. Only several need naming in a report.
func databasesOf(engine plan.Engine, names []plan.Table) (databases []string) {
	for _, name := range names {
		if engine == plan.Redshift && name.Catalog != "" && !slices.Contains(databases, name.Catalog) {
			databases = append(databases, name.Catalog)
		}
	}
	return databases
}
