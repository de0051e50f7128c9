package queryinfo

// A node of the plan, as EXPLAIN ANALYZE would print it.

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/trino"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// printNode prints v and all below it. branch stands before its own line, and trunk before the others.
func (q *query) printNode(s *stage, v *jsontree.Value, branch, trunk string) error {
	q.operators++
	switch {
	case q.operators > plan.MaxOperators:
		return plan.ErrTooMany
	case q.body.Len() > plan.MaxBytes:
		return errRecordTooLarge
	}
	if s.holder != "" && s.holder == v.Field("id") {
		q.Failure.Operator = &plan.Operator{Index: q.operators - 1}
	}
	children := slices.DeleteFunc(slices.Clone(v.Get("children").List()), func(child *jsontree.Value) bool {
		return child.Get("name") == nil || trino.IsInitialPlan(child)
	})
	indent := trunk + inset
	if len(children) > 0 {
		indent = trunk + "│   "
	}
	head, details := q.word(s, v)
	q.line(branch, head)
	for _, detail := range details {
		q.line(indent, detail)
	}
	for i, child := range children {
		branch, below := "├─ ", "│  "
		if i == len(children)-1 {
			branch, below = "└─ ", "   "
		}
		if err := q.printNode(s, child, trunk+branch, trunk+below); err != nil {
			return err
		}
	}
	return nil
}

func (q *query) word(s *stage, v *jsontree.Value) (head string, lines []string) {
	head, details := trino.Word(withArguments(v))
	ids := s.steps(v)
	summaries := s.summariesOf(ids)
	lines = []string{details[0].String()} // its layout
	details = details[1:]
	if len(details) > 0 && details[0].Key == "Estimates" {
		lines, details = append(lines, cmp.Or(s.estimate(ids, v), details[0].String())), details[1:]
	} else {
		lines = append(lines, s.estimate(ids, v))
	}
	lines = append(lines, summaries.work()...)
	for _, d := range details {
		lines = append(lines, d.String())
	}
	if strings.Contains(v.Field("name"), "Scan") {
		lines = append(lines, summaries.input(), clauses(partitionsKey, showCount(q.partitions[ids[0]])))
		lines = slices.Concat(lines, s.nulls(v), q.dynamicFilters(head))
	}
	return head, append(lines, summaries.written(q.written))
}

// withArguments gives a node of Athena's the arguments that Trino's or Presto's would have.
func withArguments(v *jsontree.Value) *jsontree.Value {
	identifier, sources := v.Field("identifier"), v.Field("remoteSources")
	var ahead []*jsontree.Value // these hide the members of the same name
	switch {
	case strings.HasPrefix(identifier, "{"):
		ahead = []*jsontree.Value{{Key: "identifier"}, readDescriptor(identifier)}
	case sources != "" && v.Get("descriptor") == nil && strings.Trim(identifier, "[]") == "":
		ahead = []*jsontree.Value{{Key: "identifier", Text: "[" + sources + "]"}}
	}
	return &jsontree.Value{Items: append(ahead, v.Items...)}
}

// readDescriptor reads JSON, or a map as Java prints it.
func readDescriptor(text string) *jsontree.Value {
	f := field{name: "descriptor", fields: fields{"*": {}}}
	if descriptor, err := newPicker(strings.NewReader(text), new(int)).value(f, 0); err == nil {
		return descriptor
	}
	descriptor := &jsontree.Value{Key: f.name}
	for _, pair := range scan.Split(strings.TrimSuffix(text[1:], "}"), ", ") {
		name, value, _ := strings.Cut(pair, "=")
		descriptor.Items = append(descriptor.Items, &jsontree.Value{Key: name, Text: value})
	}
	return descriptor
}

var fusedSteps = map[string]int{"ScanFilterProject": 3, "ScanFilter": 2, "ScanProject": 2, "FilterProject": 2}

// steps lists the ids of the internal nodes that v stands for, from the bottom. One that is unknown is empty.
func (s *stage) steps(v *jsontree.Value) []string {
	ids := []string{v.Field("id")}
	for len(ids) < fusedSteps[v.Field("name")] {
		ids = slices.Insert(ids, 0, s.sources[ids[0]])
	}
	return ids
}

func (s *stage) summariesOf(ids []string) (all summaries) {
	for _, id := range ids {
		if id != "" {
			all = append(all, s.summaries[id]...)
		}
	}
	return all
}

// estimate is empty if the planner had none.
func (s *stage) estimate(ids []string, v *jsontree.Value) string {
	var steps []string
	known := false
	for i, id := range ids {
		rows := s.estimates[id].Number("outputRowCount")
		cost := s.costs[id].Get("rootNodeLocalCostEstimate")
		var bytes plan.Figure
		if i == len(ids)-1 {
			bytes = rows.Times(s.rowWidth(v))
		}
		show := func(key string) string { return cmp.Or(showSize(cost.Number(key)), "?") }
		steps = append(steps, "{"+clauses(
			"rows", cmp.Or(showCount(rows), "?")+" ("+cmp.Or(showSize(bytes), "?")+")",
			"cpu", strings.TrimSuffix(show("cpuCost"), "B"),
			"memory", show("maxMemory"), "network", show("networkCost"))+"}")
		known = known || s.estimates[id] != nil
	}
	if !known || strings.HasPrefix(v.Field("name"), "Remote") { // it inherits its senders'
		return ""
	}
	return "Estimates: " + strings.Join(steps, "/")
}

// columns returns the statistics of v's outputs.
func (s *stage) columns(v *jsontree.Value) []*jsontree.Value {
	return first(s.estimates[v.Field("id")], "symbolStatistics", "variableStatistics").List()
}

// symbolOfKey reads "name" and Presto's "name<type>". Later Trino has the name and the type in base64 with a colon
// between them, or "6|bigint|name" with the type's length first, since a name and a type may both hold a bar.
func symbolOfKey(key string) string {
	length, rest := scan.Number(key)
	if strings.HasPrefix(rest, "|") && 0 <= length.Value && length.Value+2 <= float64(len(rest)) {
		return rest[2+int(length.Value):]
	}
	encoded, encodedType, _ := strings.Cut(key, ":")
	name, err := base64.StdEncoding.DecodeString(encoded)
	if err == nil && encodedType != "" && len(encodedType)%4 == 0 && utf8.Valid(name) {
		return string(name)
	}
	return scan.Before(key, "<")
}

var fixedWidths = map[string]float64{
	"boolean": 1, "tinyint": 1, "smallint": 2, "integer": 4, "real": 4, "date": 4,
	"bigint": 8, "double": 8, "decimal": 8, "timestamp": 8, "time": 8,
}

// rowWidth is worked out as the planner does: with a byte for each null flag, and four for a length that varies.
func (s *stage) rowWidth(v *jsontree.Value) (width plan.Figure) {
	const unknownWidth, lengthWidth = 50, 4
	statistics := map[string]*jsontree.Value{}
	for _, column := range s.columns(v) {
		statistics[symbolOfKey(column.Key)] = column
	}
	for _, output := range v.Get("outputs").List() {
		column := statistics[first(output, "symbol", "name").String()]
		bytes, fixed := fixedWidths[scan.Before(output.Field("type"), "(")]
		if !fixed {
			bytes = column.Number("averageRowSize").Or(plan.Exactly(unknownWidth)).Value + lengthWidth
		}
		width = width.Plus(plan.Exactly(1 + bytes*(1-column.Number("nullsFraction").Value)))
	}
	return width
}

func (s *stage) nulls(v *jsontree.Value) (lines []string) {
	const least = 0.005
	for _, column := range s.columns(v) {
		if fraction := column.Number("nullsFraction"); fraction.Value >= least {
			lines = append(lines, NullsLine(plan.Nulls{Symbol: symbolOfKey(column.Key), Fraction: fraction.Value}))
		}
	}
	return lines
}

// dynamicFilters tells what came of those that a scan's line names.
func (q *query) dynamicFilters(head string) (lines []string) {
	const longest = 200
	for _, after := range strings.Split(scan.After(head, "dynamicFilters = "), "#")[1:] {
		id := scan.Before(scan.Before(after, "}"), ",")
		if filter := q.filters[id]; filter != nil {
			values := filter.Field("simplifiedDomain")
			if len(values) > longest {
				values = "[ " + strings.NewReplacer("[", "", "]", "").Replace(wording.Shorten(values, longest)) + " ]"
			}
			collected := cmp.Or(showTime(millis(filter, "collectionDuration")), "?")
			lines = append(lines, inset+"- "+id+", "+values+", collection time="+collected)
		}
	}
	if lines == nil {
		return nil
	}
	return append([]string{"Dynamic filters:"}, lines...)
}
