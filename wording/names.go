package wording

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/sqltext"
)

const longestName = 60

// Table names a table, with its schema if the plan has another of its name.
func Table(t plan.Table) string {
	if t.Namesake {
		return Shorten(strings.Join(t.Parts(), "."), longestName)
	}
	return Shorten(t.Name, longestName)
}

// Tables names the tables at or below op.
func Tables(l *plan.Lineage, op *plan.Operator) (names []string) {
	for _, table := range l.Tables(op) {
		names = append(names, Table(table))
	}
	return names
}

// Expression gives an expression in short, with the columns that the user wrote.
func Expression(e *plan.Expr) string {
	const longest = 140
	text, _ := sqltext.Printer{Plain: true, Column: func(column *plan.Expr) string { return column.Name }}.Print(e)
	return Shorten(text, longest)
}

// Condition is Expression for a condition between tables, in which each column is told by its table's name.
func Condition(e *plan.Expr) string {
	const longest = 160
	firstNamed := map[string]*plan.Operator{}
	text, _ := sqltext.Printer{Plain: true, Column: func(column *plan.Expr) string {
		if column.Scan == nil || column.Scan.Table == "" {
			return column.Name
		}
		name := ScanName(column.Scan)
		firstNamed[name] = cmp.Or(firstNamed[name], column.Scan)
		if firstNamed[name] != column.Scan { // Trino prints no aliases to tell the sides of a self-join apart
			name = "other_" + name
		}
		return name + "." + column.Name
	}}.Print(e)
	return Shorten(text, longest)
}

// ScanName is what the query calls a scan's table: its alias, or else its name.
func ScanName(scan *plan.Operator) string {
	if scan.Alias != "" {
		return scan.Alias
	}
	return scan.Relation()
}

// Keys lists the keys of a grouping, a sort or an exchange.
func Keys(keys []*plan.Expr) string {
	const longest = 120
	var text strings.Builder
	for i, key := range keys {
		if text.Len() > 4*longest { // in bytes, of which a character has up to four
			break
		}
		if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(Expression(key))
	}
	return Shorten(text.String(), longest)
}

// Title names an operator in a sentence or a list.
func Title(op *plan.Operator) string {
	switch {
	case needsSchema(op):
		return op.Name + " on " + Table(op.Reads.Table)
	case op.Table != "":
		return op.Name + " on " + Shorten(op.Table, longestName)
	case op.ReadsCTE() != "":
		return op.Name + " on " + Shorten(op.ReadsCTE(), longestName)
	case op.Kind == plan.Join && len(op.Joins.ProbeBy) > 0:
		return op.Name + " on " + Shorten(Expression(op.Joins.ProbeBy[0]), 40)
	}
	return op.Name
}

// needsSchema reports whether op scans a table whose name alone would not tell it from another.
func needsSchema(op *plan.Operator) bool {
	return op.Reads != nil && op.Reads.Table.Namesake && op.Reads.PartitionOf == ""
}

// Hotspot names one operator, or the like ones that are counted together.
func Hotspot(h plan.Hotspot) string {
	switch {
	case h.Count == 1:
		return Title(h.Top)
	case h.Top.Reads != nil:
		return Plural(h.Count, "scan") + " of " + Table(h.Top.Reads.Table)
	}
	return Number(h.Count) + " × " + Title(h.Top)
}

// Action says what an exchange does: "redistribute by order_id".
func Action(x *plan.Exchange) string {
	if x.Stays {
		return "stays in place"
	}
	if len(x.By) == 0 {
		return string(x.Movement)
	}
	return string(x.Movement) + " by " + Keys(x.By)
}

// Volume says how much an exchange carries: "600 k rows · 21 MB × 3".
func Volume(x *plan.Exchange) string {
	if !x.Rows.Known() {
		return "rows unknown"
	}
	var text strings.Builder
	if !x.Measured {
		text.WriteString("est. ")
	}
	text.WriteString(x.Rows.Rows())
	if x.Bytes.Value > 0 {
		text.WriteString(" · " + x.Bytes.Bytes())
	}
	if x.Movement == plan.Broadcast && x.Copies.Value > 1 {
		text.WriteString(" × " + x.Copies.Count())
	}
	return text.String()
}

// Metric says what a metric is in a plan, and whether it was measured.
func Metric(m plan.Metric, p *plan.Plan) string {
	basis := "estimated "
	if p.Analyzed {
		basis = "measured "
	}
	switch {
	case m == plan.ByTime:
		return "measured " + profile.Of(p).Time
	case m == plan.ByCost:
		return "estimated cost"
	case m == plan.ByBytes:
		return basis + "bytes moved"
	case m == plan.ByError:
		return "estimate error"
	case slices.Contains(plan.Metrics, m):
		return basis + string(m)
	}
	return "work"
}

// Phase names a part of the elapsed time.
func Phase(kind plan.PhaseKind, p *plan.Plan) string {
	switch {
	case kind == plan.Waiting && profile.Of(p).TimeIsCPU:
		return "Waiting for storage or a free core"
	case kind == plan.Waiting:
		return "Waiting for a slow " + profile.Of(p).Worker + " or the client"
	case kind == plan.Locking:
		return "Waiting for locks"
	case kind == plan.Unexplained:
		return "Time outside the operators"
	}
	return Capitalize(string(kind))
}
