// Package redact rewrites plans so that they can be shared: names, literals and paths are replaced consistently,
// and the result reads as the same plan with the same figures, findings and notices.
//
// Nothing is searched for and struck out. The text is printed anew, and every piece of it has one of three sources:
// a replacement from the Mapping; a word that a grammar here expects at that very place; or a number in the place
// of a figure. Whatever fits no grammar is left out, so a form that is missing here costs detail, never secrecy.
package redact

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// Mapping holds the replacements. Use one for plans that belong together.
type Mapping struct {
	replacements map[[2]string]string // by the kind and the original
	counts       map[string]int
	tables       map[string]bool
	parents      map[string]string // of the partitions whose names do not have the usual form
	plans        []*plan.Plan      // among which a proof's original is looked for
}

// NewMapping prepares to redact the given plans.
func NewMapping(plans ...*plan.Plan) *Mapping {
	m := &Mapping{
		replacements: map[[2]string]string{}, counts: map[string]int{}, tables: map[string]bool{},
		parents: map[string]string{}, plans: plans,
	}
	for _, p := range plans {
		m.Learn(p)
	}
	return m
}

// Text prints the plans, redacted.
func (m *Mapping) Text(plans ...*plan.Plan) string {
	var text strings.Builder
	var additions []parser.Added
	for i, p := range plans {
		w := &printer{Mapping: m, plan: p}
		switch {
		case p.Engine == plan.Trino:
			w.fragments()
		case p.Engine == plan.Kognitio:
			w.steps()
		case p.StepRows != nil:
			w.stepRows(i + 1)
		default:
			w.arrows()
		}
		redacted := w.finish()
		text.WriteString(m.proof(p))
		if len(plans) > 1 {
			text.WriteString("QUERY PLAN\n")
		}
		text.WriteString(preface(p, redacted))
		text.WriteString(redacted)
		if statement := m.statement(p, redacted); statement != "" {
			additions = append(additions, parser.Added{SQL: statement, Plan: i + 1})
		}
		if facts := m.facts(p); facts != "" {
			additions = append(additions, parser.Added{Facts: facts, Plan: i + 1})
		}
	}
	for _, added := range additions {
		text.WriteString("\n" + added.String())
	}
	return text.String()
}

type printer struct {
	*Mapping
	plan *plan.Plan
	text strings.Builder
}

// finish adds what is known of the run to the plan that has been printed.
func (w *printer) finish() string {
	if w.plan.Run != nil {
		return w.record()
	}
	w.failure()
	return w.text.String()
}

// line writes text, unless there is none.
func (w *printer) line(indent int, text string) {
	if text != "" {
		w.text.WriteString(strings.Repeat(" ", indent) + text + "\n")
	}
}

// serial numbers the originals of one kind in the order in which they are met.
func (m *Mapping) serial(kind, original string) string {
	key := [2]string{kind, original}
	if m.replacements[key] == "" {
		m.counts[kind]++
		key[1] = strings.Clone(original) // or a workload's mapping would keep the whole text of every plan
		m.replacements[key] = strconv.Itoa(m.counts[kind])
	}
	return m.replacements[key]
}

// value keeps only whether a text is a date, which is how a lost pruning can be told. The year is its serial number.
func (m *Mapping) value(original string) string {
	if scan.IsDate(original) {
		return fmt.Sprintf("%04s-01-01", m.serial("date", original))
	}
	return "v" + m.serial("value", original)
}

// number keeps only whether a number is zero, whether it is whole, and whether it has more than two digits, which no
// rank has.
func (m *Mapping) number(original string) string {
	if original == "0" {
		return original
	}
	if len(original) <= 2 {
		return m.serial("short number", original)
	}
	replacement := "100" + m.serial("number", original)
	if strings.ContainsAny(original, ".eE") { // in Trino a whole number can be a column's position
		return replacement + ".5"
	}
	return replacement
}

// name replaces an identifier. It keeps the marks by which the engines' own names are known: partitions, temporary
// tables, primary keys, and the number that makes a symbol of a column.
func (m *Mapping) name(original string) string {
	original = strings.ToLower(original)
	if parent, suffix, ok := plan.PartitionParent(original); ok {
		return m.name(parent) + "_1_prt_p" + m.serial("partition", suffix)
	}
	if parent, ok := m.parents[original]; ok {
		return m.name(parent) + "_p" + m.serial("partition", original)
	}
	for _, mark := range scan.TemporaryMarks {
		if strings.HasPrefix(original, mark) {
			return mark + "t" + m.serial("temporary", original)
		}
	}
	if index, ok := strings.CutSuffix(original, "_pkey"); ok && !m.tables[original] {
		return m.name(index) + "_pkey"
	}
	if m.tables[original] {
		return "table" + m.serial("table", original)
	}
	stem, number, numbered := plan.CutSymbol(original)
	if stem != hashSymbol {
		stem = "name" + m.serial("name", stem)
	}
	if numbered {
		return stem + "_" + m.serial("suffix", number)
	}
	return stem
}

// Trino's symbol for a hash that it has worked out in advance.
const hashSymbol = "$hashvalue"

// names replaces each part of a dotted name.
func (m *Mapping) names(parts []string) string {
	return each(parts, ".", m.name)
}

// each redacts the items of a list, and leaves out those of which nothing remains.
func each(items []string, separator string, redact func(string) string) string {
	kept := make([]string, 0, len(items))
	for _, item := range items {
		if text := redact(item); text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, separator)
}
