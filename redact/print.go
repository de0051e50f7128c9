package redact

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/teach"
)

type printer struct {
	*Mapping
	plan *plan.Plan
	text *strings.Builder
}

// line leaves a plan flat that was pasted flat, so that its reader is told of the same guesses.
func (w printer) line(indent int, text string) {
	if w.plan.Rebuilt {
		indent = 0
	}
	w.text.WriteString(strings.Repeat(" ", indent) + text + "\n")
}

// operatorName keeps a name that the glossary knows.
func (w printer) operatorName(name string) string {
	if teach.Define(name) != "" {
		return name
	}
	if strings.HasSuffix(name, " Scan") {
		return "Unknown Scan"
	}
	return "Unknown"
}

func (w printer) details(indent int, details []plan.Detail) {
	inLiteral := false
	for _, d := range details {
		if inLiteral {
			inLiteral = strings.Count(d.String(), "'")%2 == 0
			continue
		}
		inLiteral = strings.Contains(d.Value, " := ") && strings.Count(d.Value, "'")%2 == 1
		if text := w.detail(d); text != "" {
			w.line(indent, text)
		}
	}
}

func (w printer) detail(d plan.Detail) string {
	switch {
	case d.Key == "Settings":
		return settings(d)
	case figureKeys()[d.Key] || d.Key == "" && isFigureLine(d.Value):
		return w.figures(d.String())
	case strings.HasPrefix(d.Value, ":: "):
		return ":: " + w.expression(d.Value[len(":: "):], inValues)
	case expressionKeys()[d.Key]:
		return d.Key + ": " + w.expression(d.Value, inPlan)
	}
	return w.expression(d.String(), inPlan)
}

// settings keeps the switches that the rules read.
func settings(line plan.Detail) string {
	var kept []string
	for name, value := range line.Settings() {
		if method, ok := strings.CutPrefix(name, "enable_"); (name == "optimizer" || ok && plannerMethods()[method]) && (value == "on" || value == "off") {
			kept = append(kept, name+"="+value)
		}
	}
	if kept == nil {
		return ""
	}
	return "Settings: " + strings.Join(kept, ", ")
}

// arrows prints the tree of Greenplum, Redshift and PostgreSQL.
func (w printer) arrows() {
	column := make([]int, len(w.plan.Operators))
	for i, op := range w.plan.Operators {
		switch {
		case op.Parent == nil && i > 0:
			w.line(0, "")
			fallthrough
		case op.Parent == nil:
			w.line(0, w.node(op))
		default:
			if column[i] = column[op.Parent.Index] + 6; op.Heading != "" {
				name, _, _ := strings.Cut(op.Heading, "(slice")
				w.line(column[i]-4, w.expression(name, inTarget)+w.figures(op.Heading[len(name):]))
				column[i] += 2
			}
			w.line(column[i]-4, "->  "+w.node(op))
		}
		w.details(column[i]+2, op.Details)
	}
	for _, d := range w.plan.Details {
		if text := w.detail(d); d.Key == "Settings" || figureKeys()[d.Key] || isFigureLine(d.Value) {
			w.line(0, text)
		}
	}
	if w.plan.TotalEstimates {
		w.line(0, pgtree.TotalsKey+": totals over all segments")
	}
	for _, warning := range w.plan.Warnings {
		w.line(0, "----- "+w.warning(warning.Value)+" -----")
	}
}

func (w printer) node(op *plan.Operator) string {
	site, rest, found := strings.Cut(op.Printed, op.Name)
	if !found {
		return w.operatorName(op.Name)
	}
	figures, quoted := len(rest), false
	for i := 0; i < len(rest) && figures == len(rest); i++ {
		if quoted = quoted != (rest[i] == '"'); !quoted && rest[i] == '(' && slices.ContainsFunc(figureGroups, func(start string) bool {
			return strings.HasPrefix(rest[i+1:], start) || strings.HasPrefix(start, rest[i+1:])
		}) {
			figures = i
		}
	}
	if strings.HasSuffix(op.Name, " Motion") {
		figures = 0
	}
	return w.figures(site) + w.operatorName(op.Name) + w.expression(rest[:figures], inTarget) + w.figures(rest[figures:])
}

func (w printer) warning(text string) string {
	if tables, ok := strings.CutPrefix(text, "Tables missing statistics: "); ok {
		return "Tables missing statistics: " + w.expression(tables, inValues)
	}
	switch {
	case strings.Contains(text, "Nested Loop"):
		return "Nested Loop Join in the query plan"
	case strings.Contains(text, "statistics"):
		return "Update statistics by running the ANALYZE command on these tables"
	}
	return "A warning was redacted"
}

// fragments prints Trino's trees.
func (w printer) fragments() {
	w.details(0, w.plan.Details)
	column := make([]int, len(w.plan.Operators))
	for i, op := range w.plan.Operators {
		glyph := ""
		if parent := op.Parent; parent != nil {
			if column[i], glyph = column[parent.Index]+3, "├─ "; parent.Children[len(parent.Children)-1] == op {
				glyph = "└─ "
			}
		} else if s := op.Stage; strings.HasPrefix(s.Name, "Fragment") {
			column[i] = 4
			if op == s.Roots[0] {
				w.line(0, "Fragment "+s.ID+w.partitioning(s))
				w.details(4, s.Details)
			}
		}
		w.line(column[i]-min(len(glyph), 3), glyph+w.head(op))
		if plan.Find(op.Details, "Layout").Line == 0 { // by which an operator's line is known
			w.line(column[i]+4, "Layout: []")
		}
		w.details(column[i]+4, op.Details)
	}
}

func (w printer) partitioning(s *plan.Stage) string {
	runs, _, _ := strings.Cut(s.Distribution, ", ")
	if runs == "" || strings.HasSuffix(runs, " tasks") {
		return ""
	}
	return " [" + w.expression(runs, inPlan) + "]"
}

// head prints a scan from the model, since a connector's handle can hold anything, even SQL.
func (w printer) head(op *plan.Operator) string {
	if op.Reads == nil {
		_, rest, _ := strings.Cut(op.Printed, op.Name)
		if op.Kind == plan.Receive && len(op.Children) == 0 {
			return op.Name + "[sourceFragmentIds = [" + w.sources(op) + "]]"
		}
		return w.operatorName(op.Name) + w.expression(rest, inPlan)
	}
	parts, _ := scan.NameParts(op.Qualified)
	for i, part := range parts {
		parts[i] = w.name(part)
	}
	handle := "catalog:0"
	switch n := len(parts); {
	case n > 0 && op.Reads.Connector == "iceberg":
		handle = parts[0] + ":" + strings.Join(parts[min(1, n-1):], ".") + "$data"
	case n > 0 && op.Reads.Connector == "system":
		handle = "system:" + strings.Join(parts[1:], ":")
	case n > 0:
		handle = parts[0] + ":" + strings.Join(parts[min(1, n-1):], ":")
	}
	if op.Reads.PushedDown != "" {
		handle += " constraint on " + w.expression(op.Reads.PushedDown, inValues)
	}
	if op.Predicate != "" {
		handle += ", filterPredicate = " + w.expression(op.Predicate, inPlan)
	}
	if n := op.Reads.DynamicFilters; n > 0 {
		handle += ", dynamicFilters = {" + strings.TrimSuffix(strings.Repeat("#df, ", n), ", ") + "}"
	}
	return op.Name + "[table = " + handle + "]"
}

func (w printer) sources(op *plan.Operator) string {
	var ids []string
	for _, x := range op.Stage.Received {
		if x.Receiver == op {
			ids = append(ids, x.From.ID)
		}
	}
	return strings.Join(ids, ", ")
}

// steps prints Kognitio's sentences with only what is read from them.
func (w printer) steps() {
	verbs := map[string]string{"Lock": "apply a lock", "Fetch": "fetch rows", "Join": "join rows", "Aggregate": "aggregate rows", "Sort": "sort rows", "Select": "select rows", "Step": "go on"}
	for i, op := range slices.Backward(w.plan.Operators) {
		text := strconv.Itoa(len(w.plan.Operators)-i) + " We " + verbs[op.Name]
		if op.Subject != "" {
			text += " on the table " + w.name(op.Subject)
		}
		if text += "."; op.EstimatedRows.Known() {
			text += " Approximately " + op.EstimatedRows.Full() + " rows."
		}
		if op.Cost.Known() {
			text += " It has an estimated cost of " + strconv.FormatFloat(op.Cost.Value, 'f', -1, 64) + "."
		}
		w.line(0, text)
	}
}
