package workload

// What the SQL that came with a plan tells. It may be several statements, of which only one is the plan's.

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/workload/sqlwords"
)

type statement struct {
	shape     digest
	text      string       // in one line, or empty
	writes    []plan.Table // by any statement that came with the plan
	target    int          // the index of the plan's own among them, or -1
	temporary []plan.Table // that any of them creates
	planless  []string     // the other EXPLAINs, whose plans are not there
	// tested has the names that follow a WHERE. It is nil if the statement is not known.
	tested map[string]bool
}

const longestStatement = 400

func readStatement(p *plan.Plan) statement {
	s := statement{target: -1, shape: logicalShape(p)}
	all, texts := splitStatements(p.SQL)
	own, certain := ownStatement(all, p)
	for i, words := range all {
		if i != own && words.Starts("explain") {
			s.planless = append(s.planless, textOf(all, i, texts))
			continue
		}
		writes := words.Explained().Writes()
		if i == own && writes != nil {
			s.target = len(s.writes) + len(writes) - 1
		}
		s.writes = append(s.writes, writes...)
		if table, isTemporary := temporaryTable(words.Explained()); isTemporary {
			s.temporary = append(s.temporary, table)
		}
	}
	switch {
	case own < 0:
	case certain:
		words := all[own].Explained()
		s.shape, s.text, s.tested = digestOf(words.Shape()), textOf(all, own, texts), testedNames(words)
	default: // it goes by its plan, so that two statements never pass for one whose plan changed
		s.shape = digestOf(slices.Concat(all...).Shape(), s.shape.String(), physicalShape(p).String(), widths(p))
		s.text = "One of these statements: " + oneLine(p.SQL)
	}
	return s
}

// dealStatements shares out the EXPLAINs that stand before one plan, if as many plans follow without any between them.
func dealStatements(plans []*plan.Plan) {
	for i, p := range plans {
		if p.SQL == "" || i+1 == len(plans) || plans[i+1].SQL != "" {
			continue
		}
		var scripts []string // each EXPLAIN, after the other statements that precede it
		script := ""
		all, texts := splitStatements(p.SQL)
		for at, words := range all {
			script += texts[at] + ";"
			if words.Starts("explain") {
				scripts, script = append(scripts, script), ""
			}
		}
		hasOwn := func(p *plan.Plan) bool { return p.SQL != "" }
		if len(scripts) < 2 || i+len(scripts) > len(plans) || slices.ContainsFunc(plans[i+1:i+len(scripts)], hasOwn) {
			continue
		}
		for at, script := range scripts {
			plans[i+at].SQL = script
		}
	}
}

// splitStatements returns each statement's words and its text. A semicolon ends one unless it is in a string or a
// comment, which would swallow a word after it too.
func splitStatements(sql string) (all []sqlwords.Words, texts []string) {
	const mostTries = 50 // each reads the statement again
	start, end, tries := 0, 0, 0
	for part := range strings.SplitAfterSeq(sql, ";") {
		end, tries = end+len(part), tries+1
		if end < len(sql) && (tries > mostTries || !endsStatement(sql[start:end])) {
			continue
		}
		for _, words := range sqlwords.Statements(sql[start:end]) {
			all, texts = append(all, words), append(texts, strings.TrimSuffix(sql[start:end], ";"))
		}
		start, tries = end, 0
	}
	return all, texts
}

func endsStatement(text string) bool {
	all := sqlwords.Statements(text + "next")
	return len(all) > 0 && slices.Equal(all[len(all)-1], sqlwords.Words{"next"})
}

var queryStarts = sqltext.Words("select with ( insert update delete merge create values table declare")

func isQuery(words sqlwords.Words) bool {
	return len(words) > 1 && queryStarts[words[0]]
}

// ownStatement returns the index of the statement that a plan is of, or -1. A log gives all the statements that a
// client sent together, with each of their plans. A transcript has an EXPLAIN without a plan wherever one failed.
func ownStatement(all []sqlwords.Words, p *plan.Plan) (own int, certain bool) {
	explained := slices.ContainsFunc(all, func(words sqlwords.Words) bool { return words.Starts("explain") })
	traits := traitsOf(p)
	own, best := -1, math.MinInt
	for i, words := range all {
		if words.Starts("explain") != explained || !isQuery(words.Explained()) {
			continue
		}
		switch fit := traits.fit(words); {
		case fit > best:
			own, best, certain = i, fit, true
		case fit == best: // of two EXPLAINs, the later one stands right above the plan
			own, certain = i, explained || certain && words.Shape() == all[own].Shape()
		}
	}
	return own, certain
}

// traits is what a plan shows that its statement must show too.
type traits struct {
	names           map[string]bool // of tables and columns
	filters, writes bool
	groups, limits  bool
}

func traitsOf(p *plan.Plan) traits {
	t := traits{names: map[string]bool{}}
	for _, op := range p.Operators {
		if op.Reads != nil {
			alias, _, _ := plan.CutSymbol(op.Alias) // PostgreSQL numbers a table's partitions so
			t.names[op.Relation()], t.names[alias] = true, true
			t.filters = t.filters || op.Reads.Indexed
		}
		for e := range op.Expressions() {
			for _, column := range e.Columns() {
				t.names[column.Name] = true
			}
		}
		t.filters = t.filters || op.Where != nil
		t.writes, t.limits = t.writes || op.Kind == plan.Write, t.limits || op.Kind == plan.Limit
		t.groups = t.groups || op.Kind == plan.Aggregate && len(op.By) > 0
	}
	return t
}

// fit counts the names that a statement shares with the plan, less the clauses that only one of them has.
func (t traits) fit(words sqlwords.Words) int {
	shared := map[string]bool{}
	for i := range words {
		if t.names[words.Name(i)] {
			shared[words.Name(i)] = true
		}
	}
	has := func(word string) bool { return words.Index(word) >= 0 }
	fit := len(shared)
	for _, agrees := range []bool{
		t.filters == has("where"), t.groups == (has("group") || has("distinct")), t.limits == has("limit"),
		t.writes == (words.Explained().Writes() != nil),
	} {
		if !agrees {
			fit--
		}
	}
	return fit
}

// widths tells apart two statements that differ only in the columns that they select.
func widths(p *plan.Plan) string {
	var all []string
	for _, op := range p.Operators {
		all = append(all, strconv.Itoa(int(math.Round(op.EstimatedBytes.Per(op.EstimatedRows).Value))))
	}
	return strings.Join(slices.Compact(all), " ")
}

// textOf gives one of the statements in one line, from its first word on.
func textOf(all []sqlwords.Words, at int, texts []string) string {
	fields := strings.Fields(texts[at])
	words := all[at].Explained()
	for _, word := range slices.Concat([]string{"explain"}, words[:min(len(words), 1)]) {
		start := slices.IndexFunc(fields, func(field string) bool { return strings.EqualFold(field, word) })
		fields = fields[max(start, 0):]
	}
	return strings.Join(fields, " ")
}

// temporaryTable returns the table that a statement creates for its session alone.
func temporaryTable(words sqlwords.Words) (table plan.Table, found bool) {
	at := words.Index("table")
	if !words.Starts("create") || at < 0 || words[at-1] != "temp" && words[at-1] != "temporary" {
		return table, false
	}
	table, _ = words[at:].Table()
	return table, true
}

// testedNames returns the names in a statement's WHERE clauses.
func testedNames(words sqlwords.Words) map[string]bool {
	names := map[string]bool{}
	inWhere := []bool{false} // for each open bracket
	for i, word := range words {
		top := len(inWhere) - 1
		switch word {
		case "(":
			inWhere = append(inWhere, inWhere[top])
		case ")":
			inWhere = inWhere[:max(top, 1)]
		case "where":
			inWhere[top] = true
		case "select", "group", "order", "window", "limit":
			inWhere[top] = false
		default:
			if inWhere[top] {
				names[words.Name(i)] = true
			}
		}
	}
	return names
}
