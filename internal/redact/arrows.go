package redact

// The arrow tree of Greenplum, Redshift and PostgreSQL.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/trino"
	"github.com/planscope/planscope/plan"
)

func (w *printer) arrows() {
	footer := w.footer()
	timed := slices.ContainsFunc(w.plan.Details, func(d plan.Detail) bool {
		return scan.HasAnyPrefix(strings.ToLower(d.Key), "execution time", "total runtime")
	})
	if logged := w.plan.Totals.Execution; logged.Known() && !timed && w.plan.Engine != plan.Redshift {
		w.line(0, "duration: "+strconv.FormatFloat(logged.Value, 'f', -1, 64)+" ms  plan:")
	}
	const arrow = "->  "
	column := make([]int, len(w.plan.Operators))
	for i, op := range w.plan.Operators {
		if op.Parent == nil {
			if i > 0 {
				w.text.WriteString("\n")
			}
			w.line(0, w.arrowHead(op))
		} else {
			column[i] = column[op.Parent.Index] + 2 + len(arrow)
			if op.Heading != "" {
				w.line(column[i]-len(arrow), w.heading(op))
				column[i] += 2
			}
			w.line(column[i]-len(arrow), arrow+w.arrowHead(op))
		}
		for _, d := range op.Details {
			w.line(column[i]+2, w.arrowDetail(d))
		}
	}
	for _, text := range footer {
		w.line(0, text)
	}
}

func (w *printer) footer() (lines []string) {
	for _, d := range w.plan.Details {
		switch {
		case d.Key == "Settings":
			lines = append(lines, settings(d))
		case d.Key != pgtree.TotalsKey:
			lines = append(lines, keep(footerForms(), d.String()))
		}
	}
	if w.plan.TotalEstimates {
		lines = append(lines, pgtree.TotalsKey+": totals over all segments")
	}
	for _, warning := range w.plan.Warnings {
		lines = append(lines, "----- "+w.warning(warning.Value)+" -----")
	}
	return lines
}

// settings keeps the planner's switches.
func settings(line plan.Detail) string {
	var kept []string
	for name, value := range line.Settings() {
		if switches()[name] && (value == "on" || value == "off") {
			kept = append(kept, name+"="+value)
		}
	}
	if kept == nil {
		return ""
	}
	return "Settings: " + strings.Join(kept, ", ")
}

func (w *printer) warning(text string) string {
	if tables, ok := strings.CutPrefix(text, "Tables missing statistics: "); ok {
		return "Tables missing statistics: " + each(scan.Split(tables, ", "), ", ", func(table string) string {
			return w.name(strings.Trim(table, `"`))
		})
	}
	switch {
	case strings.Contains(text, "Nested Loop"):
		return "Nested Loop Join in the query plan"
	case strings.Contains(text, "statistics"):
		return "Update statistics by running the ANALYZE command on these tables"
	}
	return "A warning was redacted"
}

func (w *printer) heading(op *plan.Operator) string {
	if name, ok := strings.CutPrefix(op.Heading, "CTE "); ok {
		return "CTE " + w.name(strings.Trim(name, `"`))
	}
	number, rest := scan.Digits(strings.TrimLeft(scan.After(op.Heading, "Plan"), " "))
	text := w.subplan(number)
	if op.Role == plan.InitPlan {
		text = "Init" + strings.TrimPrefix(text, "Sub")
	}
	if returned, ok := strings.CutPrefix(strings.TrimLeft(rest, " "), "(returns "); ok {
		returned, rest, _ = strings.Cut(returned, ")")
		text += " (returns " + each(strings.Split(returned, ","), ",", w.parameter) + ")"
	}
	return text + brackets(rest)
}

func (w *printer) arrowDetail(d plan.Detail) string {
	switch {
	case isAlert(d):
		return alert(d)
	case d.Key == "Remarks": // prose
		return ""
	case d.Key == "One-Time Filter" && strings.Contains(d.Value, "PartSelected"):
		return d.Key + ": PartSelected"
	case slices.Contains(pgtree.ExpressionKeys, d.Key):
		return d.Key + ": " + each(scan.Split(d.Value, ", "), ", ", func(item string) string {
			return ordered(item, w.expression)
		})
	}
	return keep(detailForms(), d.String())
}

// operatorName keeps a name that is the engine's own, and otherwise what makes the operator one of its kind.
func operatorName(op *plan.Operator) string {
	switch {
	case pgtree.IsOwnName(op.Name), trino.IsOwnName(op.Name):
		return op.Name
	case op.Kind == plan.Scan:
		return "Unknown Scan"
	case op.Kind == plan.Receive:
		return "Unknown Motion"
	case op.Kind == plan.Join && op.Joins.Method == plan.NestedLoop:
		return "Nested Loop"
	case op.Kind == plan.Join:
		return "Hash Join"
	}
	return "Unknown"
}

func (w *printer) arrowHead(op *plan.Operator) string {
	site, rest := match("<XN|LD> ", op.Printed)
	rest = strings.TrimPrefix(rest, op.Name)
	figures := pgtree.FiguresAt(rest)
	head := site + operatorName(op) + w.target(op, strings.TrimSpace(rest[:figures]))
	kept := brackets(rest[figures:])
	// A plan must start with something that is plainly a node.
	unclear := !pgtree.IsOwnName(op.Name) || len(op.Children) == 0 && op.Table == ""
	if op.Index == 0 && kept == "" && unclear {
		kept = "  (cost=…)"
	}
	return head + kept
}

// target redacts what follows a node's name: "using ix on orders o".
func (w *printer) target(op *plan.Operator, text string) string {
	switch {
	case op.Kind == plan.Join:
		const labels = "DS_<DIST_NONE|DIST_ALL_NONE|DIST_INNER|DIST_OUTER|DIST_BOTH|BCAST_INNER|DIST_ALL_INNER>"
		label, _ := match(labels, text)
		return spaced(label)
	case op.Kind == plan.Receive:
		fan, _ := match("#:#", text)
		return spaced(fan)
	case strings.HasPrefix(text, "(") && op.Reads != nil: // Custom Scan (provider) on t
		text = scan.After(text, ") ")
	}
	var out string
	takeName := func(preposition string) {
		if after, ok := strings.CutPrefix(text, preposition); ok && !strings.HasPrefix(after, "location:") {
			if parts, rest := scan.NameParts(after); len(parts) > 0 {
				out, text = out+" "+preposition+w.names(parts), strings.TrimLeft(rest, " ")
			}
		}
	}
	for _, preposition := range []string{"using ", "on ", "for ", "of "} {
		takeName(preposition)
	}
	if out == "" { // Redshift prints an external table, and a subquery, with no preposition
		takeName("")
	}
	takeName("") // the alias
	if location, ok := strings.CutPrefix(text, "location:"); ok {
		at := strings.LastIndex(location, " format:")
		format, _ := match(" format:<TEXT|PARQUET|ORC|ICEBERG|AVRO|JSON|ION>", location[max(at, 0):])
		return out + ` location:"` + w.value(scan.Before(location, " format:")) + `"` + format
	}
	if selector, ok := strings.CutPrefix(text, "(selector id: "); ok {
		return out + " (selector id: " + w.parameter(scan.Before(selector, ")")) + ")"
	}
	for _, pattern := range []string{"(dynamic scan id: #)", "(share slice:id #:#)"} {
		id, _ := match(pattern, text)
		out += spaced(id)
	}
	return out
}

func spaced(text string) string {
	if text == "" {
		return ""
	}
	return " " + text
}

// brackets keeps the brackets of figures that follow each other at the start of text, one of each form.
func brackets(text string) string {
	var out string
	forms := slices.Clone(bracketForms())
	for {
		_, text = match(" operatorMem: #<kB|>", text)
		group, rest, closed := strings.Cut(strings.TrimLeft(text, " "), ")")
		if !closed { // half a number is a wrong number
			group = strings.TrimRight(group, "0123456789.…")
		}
		i := slices.IndexFunc(forms, func(f form) bool { return len(keep([]form{f}, group)) > len("(") })
		if i < 0 {
			return out
		}
		if !scan.HasAnyPrefix(group, "(actual", "(never") {
			out += " "
		}
		out += " " + keep(forms[i:i+1], group) + ")"
		forms, text = slices.Delete(forms, i, i+1), rest
	}
}
