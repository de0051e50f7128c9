package redact

// For plans that come one at a time, and for names that belong with them but stand in none.

import (
	"strings"

	"github.com/planscope/planscope/plan"
)

// Learn prepares to redact one more plan.
func (m *Mapping) Learn(p *plan.Plan) {
	for _, op := range p.Operators {
		if op.Reads != nil {
			m.tables[strings.Clone(strings.ToLower(op.Reads.Table.Name))] = true
		}
		if op.Reads != nil && op.Reads.PartitionOf != "" && len(op.Relation()) < len(op.Table) {
			m.parents[strings.Clone(strings.ToLower(op.Table))] = strings.Clone(op.Relation())
		}
	}
}

// Name replaces a column's name as the plans have it replaced.
func (m *Mapping) Name(column string) string { return m.name(column) }

// Table does the same for a table.
func (m *Mapping) Table(t plan.Table) plan.Table {
	m.tables[strings.Clone(strings.ToLower(t.Name))] = true
	parts := t.Parts()
	for i, part := range parts {
		parts[i] = m.name(part)
	}
	return plan.TableOf(parts...)
}
