package graph

// A summary reads like a sentence about the query: "Scan lineitem, join orders on orderkey, group by status".

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// sentence says what some operators do, in the order in which rows pass them. Where the lines are too few,
// the least interesting steps give way to an ellipsis.
func (s *Scene) sentence(operators []*plan.Operator, lines int) []string {
	const mostClauses = 4
	var scans, others []*plan.Operator
	for _, op := range operators {
		if op.Reads != nil && op.Relation() != "" {
			scans = append(scans, op)
		} else if s.verbOf(op) != "" {
			others = append(others, op)
		}
	}
	if len(scans)+len(others) == 0 {
		return s.idleSentence(operators)
	}
	tables := s.tablesOf(scans)
	others = s.distinct(others)
	steps := s.foremost(others, mostClauses)
	for {
		text := strings.Join(s.clauses(tables, steps), ", ")
		if len(steps) < len(others) && !strings.HasSuffix(text, "…") {
			text += ",\u00a0…" // never on a line by itself
		}
		wrapped, whole := wrap(wording.Capitalize(text), s.textRoom(), lines)
		if whole || len(steps) == 0 || len(steps) == 1 && (len(tables) == 0 || s.outweighs(steps[0], scans)) {
			return wrapped
		}
		steps = steps[:len(steps)-1]
	}
}

// knownSentence is sentence for a small summary, most of which are the same in one trial as in the last.
func (s *Scene) knownSentence(operators []*plan.Operator, lines int) []string {
	key := wordedAs{lines: lines}
	copy(key.operators[:], operators)
	sentence, known := s.sentences[key]
	if !known {
		sentence = s.sentence(operators, lines)
		s.sentences[key] = sentence
	}
	return sentence
}

type wordedAs struct {
	operators [largeSummary]*plan.Operator
	lines     int
}

// distinct keeps, of steps that are worded alike, the most interesting.
func (s *Scene) distinct(steps []*plan.Operator) (kept []*plan.Operator) {
	index := map[string]int{}
	for _, op := range steps {
		like := s.phrase(op)
		i, seen := index[like]
		if !seen {
			index[like], kept = len(kept), append(kept, op)
		} else if s.interest[op.Index] > s.interest[kept[i].Index] {
			kept[i] = op
		}
	}
	return kept
}

func (s *Scene) outweighs(op *plan.Operator, scans []*plan.Operator) bool {
	return s.interest[op.Index] > s.interest[s.foremost(scans, 1)[0].Index]
}

// idleSentence is for operators that have no verb. It names the foremost, unless they all just pass rows on.
func (s *Scene) idleSentence(operators []*plan.Operator) []string {
	switch top := s.foremost(operators, 1)[0]; {
	case operators[0] == s.plan.Flow[0] && top.Share.Value < notable && !s.plan.Incomplete:
		return []string{"Return the result"}
	case !s.slim(top):
		return []string{top.Name}
	}
	return nil
}

// tablesOf lists the tables that the scans read, the most interesting first if they are too many to name.
func (s *Scene) tablesOf(scans []*plan.Operator) (tables []plan.Table) {
	seen := map[plan.Table]bool{}
	for _, op := range slices.Concat(s.foremost(scans, 2), scans) {
		if !seen[op.Reads.Table] {
			seen[op.Reads.Table], tables = true, append(tables, op.Reads.Table)
		}
	}
	return tables
}

func (s *Scene) clauses(tables []plan.Table, steps []*plan.Operator) (clauses []string) {
	// An operator's rows are ready once those of all that feeds it are.
	end := func(op *plan.Operator) int { return s.place[op.Index] + s.size[op.Index] }
	steps = slices.SortedStableFunc(slices.Values(steps), func(a, b *plan.Operator) int {
		return cmp.Or(end(a)-end(b), s.place[b.Index]-s.place[a.Index])
	})
	tables = slices.Clone(tables)
	for _, op := range steps {
		if joined := s.joined(op); joined != nil { // the join names it
			tables = slices.DeleteFunc(tables, func(t plan.Table) bool { return t == joined.Reads.Table })
		}
		clauses = append(clauses, s.phrase(op))
	}
	if len(tables) == 0 {
		return clauses
	}
	// wording.List names only the first few of many.
	names := make([]string, len(tables))
	for i, table := range tables[:min(len(tables), 3)] {
		names[i] = s.tableName(table)
	}
	return slices.Insert(clauses, 0, "scan "+wording.List(names))
}

func (s *Scene) tableName(table plan.Table) string {
	if table.Namesake {
		return wording.Table(table)
	}
	return s.shorten(table.Name, s.textRoom()-textWidth("Scan ,"))
}

// joined returns the scan that a join's build side comes from, or else its key does, unless it joins a table to itself.
func (s *Scene) joined(op *plan.Operator) *plan.Operator {
	if op.Kind != plan.Join || op.Input(plan.Build) == nil {
		return nil
	}
	build, probe := s.source[op.Input(plan.Build).Index], s.source[op.Input(plan.Probe).Index]
	if build == nil && len(op.Joins.BuildBy) > 0 {
		build = op.Joins.BuildBy[0].Bare().Scan
	}
	if build == nil || build.Reads == nil || build.Relation() == "" {
		return nil
	}
	if probe != nil && probe.Reads.Table == build.Reads.Table {
		return nil
	}
	return build
}

func (s *Scene) phrase(op *plan.Operator) string {
	phrase, known := s.phrases[op]
	if known {
		return phrase
	}
	phrase = s.verbOf(op)
	if scan := s.joined(op); scan != nil {
		phrase += " " + s.tableName(scan.Reads.Table)
	}
	switch {
	case op.Kind == plan.Join && len(op.Joins.ProbeBy) > 0:
		phrase += " on " + keysInShort(op.Joins.ProbeBy)
	case op.Kind != plan.Join && op.Kind != plan.Write && len(op.By) > 0:
		phrase += " by " + keysInShort(op.By)
	case op.Kind == plan.Write && op.Table != "":
		phrase += " " + s.shorten(op.Table, s.textRoom())
	}
	s.phrases[op] = phrase
	return phrase
}

// keysInShort lists keys without the casts around them, in about a line.
func keysInShort(keys []*plan.Expr) string {
	const longest = 26
	bare := slices.Clone(keys[:min(len(keys), longest)])
	for i, key := range bare {
		if key.Meaning().Is(plan.Cast) {
			bare[i] = key.Meaning().Args[0]
		}
	}
	return wording.Shorten(wording.Keys(bare), longest)
}

// verbOf says what op does, or nothing if that is not worth a place in a sentence.
func (s *Scene) verbOf(op *plan.Operator) string {
	switch op.Variant {
	case plan.Unnests:
		return "unnest"
	case plan.Deduplicates:
		return "deduplicate"
	case plan.MarksDistinct:
		return "mark distinct"
	case plan.KeepsTop:
		return "keep the top"
	case plan.SetOperation:
		return "compare sets"
	case plan.Shared:
		if len(op.Inputs) == 0 {
			return "read " + s.sharedName(op)
		}
		return "share the result"
	case plan.MergesRuns, plan.OverPartitions, plan.SelectsPartitions:
		return ""
	}
	switch op.Kind {
	case plan.Join:
		return joinVerb(op.Joins)
	case plan.Aggregate:
		if len(op.By) > 0 {
			return "group"
		}
		return "aggregate"
	case plan.Union:
		if s.readsPartitions(op) {
			return ""
		}
		return "union"
	case plan.Sort, plan.Window, plan.Limit, plan.Filter, plan.Write:
		return string(op.Kind)
	default:
		return ""
	}
}

// sharedName names what op reads, if it has a name that is shorter than a description.
func (s *survey) sharedName(op *plan.Operator) string {
	if s.lineage == nil {
		s.lineage = plan.NewLineage(s.plan)
	}
	if name := wording.Rows(s.lineage, op); !wording.IsDescription(name) {
		return name
	}
	return "a shared result"
}

func joinVerb(j *plan.Joins) string {
	switch {
	case j.Method == plan.NestedLoop:
		return "loop join"
	case j.Type == "" || j.Type == "inner":
		return "join"
	}
	return j.Type + " join"
}
