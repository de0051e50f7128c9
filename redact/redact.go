// Package redact rewrites plans so that they can be shared: names, literals, paths and the SQL are replaced
// consistently, and the result reads as the same plan with the same figures.
//
// The text is printed anew from the model, and only words of a known vocabulary are kept, each only where
// the grammar can have it. So a line that was not understood cannot leak, nor a column that is called "date".
package redact

import (
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// Mapping holds the replacements. Use one for plans that belong together.
type Mapping struct {
	replacements map[string]string
	counts       map[string]int
	tables       map[string]bool
	known        map[string]bool // tables and columns, which are replaced wherever they stand
}

// NewMapping prepares to redact the given plans.
func NewMapping(plans ...*plan.Plan) *Mapping {
	m := &Mapping{replacements: map[string]string{}, counts: map[string]int{}, tables: map[string]bool{}, known: map[string]bool{}}
	for _, p := range plans {
		for _, op := range p.Operators {
			m.tables[strings.ToLower(op.Relation())] = true
			m.known[op.Relation()] = true
			if op.Reads != nil {
				for _, column := range op.Reads.Columns {
					m.known[column.Name] = true
				}
			}
		}
	}
	return m
}

// Text prints the plans, redacted.
func (m *Mapping) Text(plans ...*plan.Plan) string {
	var text strings.Builder
	for _, p := range plans {
		w := printer{Mapping: m, plan: p, text: &text}
		if p.SQL != "" {
			w.line(0, strings.TrimSuffix(strings.TrimSpace(m.expression(p.SQL, inSQL)), ";")+";")
		}
		if len(plans) > 1 || p.SQL != "" {
			w.line(0, "QUERY PLAN")
		}
		switch p.Engine {
		case plan.Trino:
			w.fragments()
		case plan.Kognitio:
			w.steps()
		default:
			w.arrows()
		}
	}
	return text.String()
}

func (m *Mapping) replace(kind, original string) string {
	key := kind + "\x00" + original
	if _, seen := m.replacements[key]; !seen {
		m.counts[kind]++
		m.replacements[key] = kind + strconv.Itoa(m.counts[kind])
	}
	return m.replacements[key]
}

// name replaces an identifier, and keeps the marks by which partitions and temporary tables are known.
func (m *Mapping) name(original string) string {
	original = strings.ToLower(original)
	if parent, suffix, ok := plan.PartitionParent(original); ok {
		return m.name(parent) + "_1_prt_" + m.replace("p", suffix)
	}
	for _, mark := range scan.TemporaryMarks {
		if strings.HasPrefix(original, mark) {
			return mark + m.replace("t", original)
		}
	}
	if m.tables[original] {
		return m.replace("table", original)
	}
	return m.replace("name", original)
}
