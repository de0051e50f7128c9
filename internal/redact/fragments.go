package redact

// The fragments of Trino, Presto and Athena. They print names and values without quotes or escapes, so each place
// has a grammar of its own: only a condition or an assignment is read as an expression.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/queryinfo"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

func (w *printer) fragments() {
	switch {
	case w.plan.Release > 0: // the rest of a version may name a company's own build
		w.line(0, "Trino version: "+strconv.Itoa(w.plan.Release))
	case w.plan.Version != "":
		w.line(0, "Trino version: unknown")
	}
	w.line(0, keep(trinoForms(), plan.Find(w.plan.Details, "Queued").String()))
	const glyphWidth, inset = 3, 4
	read := sources(w.plan)
	column := make([]int, len(w.plan.Operators))
	for i, op := range w.plan.Operators {
		if parent := op.Parent; parent != nil {
			glyph := "├─ "
			if parent.Children[len(parent.Children)-1] == op {
				glyph = "└─ "
			}
			column[i] = column[parent.Index] + glyphWidth
			w.line(column[parent.Index], glyph+w.trinoHead(op, read[op]))
		} else {
			if w.hasHeader(op.Stage) {
				column[i] = inset
			}
			if w.hasHeader(op.Stage) && op == op.Stage.Roots[0] {
				w.header(op.Stage, inset)
			}
			w.line(column[i], w.trinoHead(op, read[op]))
		}
		if plan.Find(op.Details, "Layout").Line == 0 && !strings.Contains(op.Printed, " => ") {
			w.line(column[i]+inset, "Layout: []") // by which an operator's line is known
		}
		w.trinoDetails(op, column[i]+inset)
		for _, nulls := range op.Nulls {
			nulls.Symbol = w.symbol(nulls.Symbol)
			w.line(column[i]+inset, queryinfo.NullsLine(nulls))
		}
	}
}

// hasHeader is false for a logical plan, and for the top of an excerpt.
func (w *printer) hasHeader(s *plan.Stage) bool {
	return s.Index > 0 || !w.plan.StagesInferred || len(s.Details) > 0
}

func (w *printer) header(s *plan.Stage, indent int) {
	text := "Fragment " + fragmentID(s)
	if s.Placement != "" {
		text += " [" + w.partitioning(scan.Before(s.Distribution, ", ")) + "]"
	}
	w.line(0, text)
	for _, d := range s.Details {
		switch d.Key {
		case "Output layout":
			w.line(indent, d.Key+": "+w.list(d.Value, w.symbol))
		case "Output partitioning":
			keysAt := max(strings.LastIndex(d.Value, " ["), 0)
			keys := strings.TrimSpace(scan.Before(d.Value[keysAt:], "][$hash"))
			if keysAt == 0 && !strings.HasPrefix(keys, "[") {
				keysAt, keys = len(d.Value), ""
			}
			w.line(indent, d.Key+":"+spaced(w.partitioning(d.Value[:keysAt]))+" "+w.list(keys, w.symbol))
		default:
			w.line(indent, keep(trinoForms(), d.String()))
		}
	}
}

// partitioning keeps the engine's own ways to divide rows. A connector's can hold anything.
func (w *printer) partitioning(text string) string {
	const ways = "<SINGLE|SOURCE|HASH|FIXED|BROADCAST|ROUND_ROBIN|COORDINATOR_ONLY|MERGE|SCALED|ARBITRARY|GATHER|" +
		"REPARTITION|REPLICATE>~ (<scale writers|replicate nulls and any>)"
	if kept, rest := match(ways, text); text == "" || kept != "" && (rest == "" || rest[0] == ' ') {
		return kept
	}
	return "connector:" + w.value(text)
}

// list redacts "[a, b]".
func (w *printer) list(text string, redact func(string) string) string {
	return "[" + each(scan.Split(scan.Unbracket(text), ", "), ", ", redact) + "]"
}

// symbol replaces a name that is printed as it is, whatever it holds.
func (w *printer) symbol(text string) string { return w.word(strings.Trim(text, `"`), nil) }

func (w *printer) key(text string) string { return ordered(text, w.symbol) }

// windowKey drops the angle brackets around a key by which the input is already divided or sorted.
func (w *printer) windowKey(text string) string { return w.key(strings.Trim(text, "<>")) }

// typed redacts "symbol:type", or a symbol alone.
func (w *printer) typed(text string) string {
	at := strings.LastIndexByte(text, ':')
	if at < 0 {
		return w.symbol(text)
	}
	return w.symbol(strings.TrimSuffix(text[:at], ":")) + ":" + w.typeName(text[at+1:])
}

// trinoHead redacts "Name(step)[argument, ...][...] => [outputs]".
func (w *printer) trinoHead(op *plan.Operator, sourceIDs []string) string {
	text := operatorName(op)
	if op.Kind == plan.Receive && len(op.Children) == 0 {
		text += "[sourceFragmentIds = [" + strings.Join(sourceIDs, ", ") + "]]"
	}
	rest := scan.After(op.Printed, op.Name)
	for first := true; scan.HasAnyPrefix(rest, "(", "[", " ("); {
		round := rest[0] != '['
		var inside string
		inside, rest = scan.Group(strings.TrimLeft(rest, " "))
		switch arguments := scan.Split(inside, ", "); {
		case round:
			step, _ := match("(<FINAL|PARTIAL|INTERMEDIATE|SINGLE|STREAMING>)", "("+inside+")")
			text += step
		case strings.HasPrefix(inside, "PlanNodeId "), !first, op.Kind == plan.Receive && len(op.Children) == 0:
		case op.Reads != nil:
			text, first = text+"["+w.scanArguments(op, arguments)+"]", false
		default:
			text += "[" + each(arguments, ", ", func(argument string) string { return w.argument(op, argument) }) + "]"
			first = len(arguments) == 0
		}
	}
	if !strings.HasSuffix(op.Printed, "]") && scan.NestingOf(text).Depth > 0 {
		// The line was cut within an argument, whose own bracket ours would seem to close.
		text = strings.TrimSuffix(text, "]")
	}
	if !strings.Contains(op.Printed, " => ") || plan.Find(op.Details, "Layout").Line > 0 {
		return text
	}
	return text + " => " + w.list(scan.Unbracket(scan.After(rest, " => ")), w.typed)
}

// sources lists, for each operator, the fragments that it reads.
func sources(p *plan.Plan) map[*plan.Operator][]string {
	ids := map[*plan.Operator][]string{}
	for _, x := range p.Exchanges {
		ids[x.Receiver] = append(ids[x.Receiver], fragmentID(x.From))
	}
	return ids
}

// fragmentID keeps only the number, since in JSON it is a key, which can hold anything.
func fragmentID(s *plan.Stage) string {
	id, _ := scan.Digits(s.ID)
	return id
}

// argument redacts "name = value" by the grammar that the name has. One of another name is left out.
func (w *printer) argument(op *plan.Operator, text string) string {
	name, value, named := strings.Cut(text, " = ")
	switch {
	case !named:
		return w.positional(op, text)
	case name == "criteria", name == "filter", name == "filterPredicate":
		value = w.expression(value)
	case name == "partitionBy", name == "orderBy":
		value = w.list(value, w.windowKey)
	case name == "keys", name == "columnNames":
		value = w.list(value, w.key)
	case name == "arguments", name == "distinct", name == "replicate", name == "unnest":
		value = w.list(value, w.typed)
	case name == "symbols":
		value = w.list(value, func(set string) string { return w.list(set, w.symbol) })
	case name == "marker":
		value = w.symbol(value)
	case name == "count", name == "limit":
		value = w.number(value)
	case name == "partitioning":
		value = w.partitioning(value)
	case name == "type", name == "distribution":
		value, _ = match("<FINAL|PARTIAL|INTERMEDIATE|SINGLE|GATHER|REPARTITION|PARTITIONED|REPLICATED|REPLICATE>~"+
			" (STREAMING)", value)
	case name == "dynamicFilters":
		value = w.dynamicFilters(value)
	case op.Kind == plan.Write && (name == "target" || name == "table"):
		value = w.positional(op, value)
	case op.Kind == plan.Join && op.Joins.Condition == text:
		return w.expression(text)
	default:
		return ""
	}
	if value == "" {
		return ""
	}
	return name + " = " + value
}

// positional redacts an argument of the releases that did not name them.
func (w *printer) positional(op *plan.Operator, text string) string {
	for _, clause := range []string{"partition by ", "order by "} {
		if keys, ok := strings.CutPrefix(text, clause); ok && op.Kind == plan.Window {
			return clause + "(" + scan.Unbracket(w.list(keys, w.windowKey)) + ")"
		}
	}
	switch op.Kind {
	case plan.Join, plan.Filter:
		return w.expression(text)
	case plan.Receive, plan.Local:
		return w.partitioning(text)
	case plan.Write:
		return "catalog:" + w.name(op.Subject)
	case plan.Limit:
		count, keys, sorted := strings.Cut(text, " by ")
		if sorted {
			return w.number(count) + " by (" + scan.Unbracket(w.list(keys, w.key)) + ")"
		}
		return w.number(count)
	default:
		return w.key(text)
	}
}

// dynamicFilters redacts `{"key" = #df_12, key -> #df_13}`.
func (w *printer) dynamicFilters(text string) string {
	items := scan.Split(strings.TrimSuffix(strings.TrimPrefix(text, "{"), "}"), ", ")
	return "{" + each(items, ", ", func(item string) string {
		at := strings.LastIndexByte(item, '#')
		if at < 0 {
			return ""
		}
		return w.expression(item[:at]) + " #" + w.filterID(item[at+1:])
	}) + "}"
}

func (w *printer) filterID(id string) string { return "df_" + w.serial("dynamic filter", id) }

func (w *printer) trinoDetails(op *plan.Operator, indent int) {
	index := indexScan(op)
	for i := 0; i < len(op.Details); i++ {
		d := op.Details[i]
		symbol, value, assigned := strings.Cut(d.Value, " := ")
		column, isColumn := index.columns[symbol]
		switch {
		case d.Key == "Layout":
			w.line(indent, "Layout: "+w.list(d.Value, w.typed))
		case d.Key == "" && assigned && isColumn && !strings.Contains(value, ":") && column.Name == symbol:
			w.line(indent, w.symbol(symbol)+" := 0") // the memory connector prints only a position
		case d.Key == "" && assigned && isColumn:
			w.line(indent, w.symbol(symbol)+" := "+w.columnHandle(op, index, column))
		case d.Key == "" && assigned:
			w.line(indent, w.symbol(symbol)+" := "+w.assigned(op, value))
			i += linesInLiteral(op.Details[i:])
		case strings.HasPrefix(d.Value, "dynamicFilterAssignments = "):
			w.line(indent, "dynamicFilterAssignments = "+w.dynamicFilters(scan.After(d.Value, " = ")))
		case d.Key == "" && op.Reads != nil:
			w.line(indent, cmp.Or(w.scanDetail(op, index, i), keep(trinoForms(), d.Value)))
		default:
			w.line(indent, keep(trinoForms(), d.String()))
		}
	}
}

// linesInLiteral counts the lines after the first that continue a literal which it leaves open.
func linesInLiteral(details []plan.Detail) int {
	const mostLines = 200
	isOdd := func(d plan.Detail) bool { return strings.Count(d.String(), "'")%2 == 1 }
	if !isOdd(details[0]) {
		return 0
	}
	return slices.IndexFunc(details[1:min(len(details), mostLines)], isOdd) + 1
}

// assigned redacts what follows ":=": an expression, and an aggregate's mask or a window's frame after it.
func (w *printer) assigned(op *plan.Operator, text string) string {
	if op.Kind == plan.Write || op.Name == "Output" {
		return w.symbol(text)
	}
	if at := strings.LastIndex(text, " ("); at >= 0 {
		if whole(" (#:#)", text[at:]) != "" { // PrestoDB's position in the statement
			text = text[:at]
		}
	}
	if call, mask, masked := strings.Cut(text, " (mask = "); masked && op.Kind == plan.Aggregate {
		return w.expression(call) + " (mask = " + w.symbol(strings.TrimSuffix(mask, ")")) + ")"
	}
	for _, unit := range []string{") RANGE ", ") ROWS ", ") GROUPS "} {
		if at := strings.LastIndex(text, unit); at >= 0 && op.Kind == plan.Window {
			bounds := []string{"UNBOUNDED_PRECEDING", "PRECEDING", "CURRENT_ROW", "FOLLOWING", "UNBOUNDED_FOLLOWING"}
			return w.expression(text[:at+1]) + unit[1:] + w.tokens(text[at+len(unit):], bounds)
		}
	}
	return w.expression(text)
}
