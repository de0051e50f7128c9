package session

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/listing"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// match is an operator, a stage or a name in the SQL that has the searched words.
type match struct {
	operator *plan.Operator
	stage    *plan.Stage
	name     *listing.Found
}

// The ranks of matches, in the order in which they are listed.
const (
	byWholeName = iota // of a table, a stage, a CTE or an alias
	byTable
	byTitle
	byText
	noMatch
)

var withoutQuotes = strings.NewReplacer(`"`, "", "`", "")

// searchable drops what nobody means to search by: case, spacing and the quotes around names.
func searchable(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(withoutQuotes.Replace(text))), " ")
}

// searchText joins names and detail lines so that no search can run from one into the next.
func searchText(details []plan.Detail, names ...string) string {
	for _, d := range details {
		names = append(names, d.String())
	}
	for i, name := range names {
		names[i] = searchable(name)
	}
	return strings.Join(names, "\n")
}

// matches lists what has the searched words, either as the plan printed it or as the page names it.
func (c *call) matches() []match {
	s, needle := c.current(), searchable(c.Search)
	if needle == "" {
		return nil
	}
	for _, op := range s.plan.Operators[len(s.haystack):] {
		s.haystack = append(s.haystack, searchText(op.Details, op.Printed, op.Heading, op.Qualified, wording.Title(op)))
	}
	var ranks [noMatch + 1][]match
	best := make([]int, len(s.plan.Operators))
	for i, op := range s.plan.Operators {
		best[i] = rankOperator(op, s.haystack[i], needle)
	}
	names, named := c.namesInSQL(needle), map[*plan.Operator]bool{}
	for _, m := range names {
		rank := byTitle
		if searchable(m.name.Name) == needle {
			rank = byWholeName
		}
		for _, op := range m.name.Operators {
			if !named[op] && rank < best[op.Index] {
				named[op], ranks[rank] = true, append(ranks[rank], match{operator: op})
			}
		}
	}
	for i, op := range s.plan.Operators {
		if !named[op] {
			ranks[best[i]] = append(ranks[best[i]], match{operator: op})
		}
	}
	for _, stage := range s.plan.Stages {
		rank := rankStage(stage, needle)
		ranks[rank] = append(ranks[rank], match{stage: stage})
	}
	// A name leads to the SQL tab, so elsewhere it comes after what can be shown in place.
	if c.view.Tab == sqlTab {
		return slices.Concat(names, slices.Concat(ranks[:noMatch]...))
	}
	return append(slices.Concat(ranks[:noMatch]...), names...)
}

func (c *call) namesInSQL(needle string) (names []match) {
	if !c.current().plan.Bound() {
		return nil
	}
	for _, found := range c.listing().Find(needle) {
		names = append(names, match{name: &found})
	}
	return names
}

func rankOperator(op *plan.Operator, text, needle string) int {
	dot := strings.LastIndexByte(needle, '.')
	switch {
	case namesTable(needle, op):
		return byWholeName
	case dot > 0 && namesColumn(needle[:dot], needle[dot+1:], op, text):
		return byTable
	case !strings.Contains(text, needle):
		return noMatch
	case strings.Contains(searchable(op.Qualified), needle):
		return byTable
	case strings.Contains(searchable(wording.Title(op)), needle):
		return byTitle
	}
	return byText
}

// namesTable reports whether op scans that table. Either the user or the plan may leave out its schema or catalog.
func namesTable(name string, op *plan.Operator) bool {
	if op.Table == "" {
		return false
	}
	table := searchable(op.Qualified)
	return strings.EqualFold(name, op.Table) ||
		strings.HasSuffix("."+table, "."+name) || strings.HasSuffix(name, "."+table)
}

// namesColumn reports whether op scans the table and mentions the column, which a scan prints without its table.
func namesColumn(table, column string, op *plan.Operator, text string) bool {
	return (namesTable(table, op) || strings.EqualFold(table, op.Alias)) && strings.Contains(text, column)
}

// rankStage looks only at a stage's heading. Its other lines are figures, whose names every stage has.
func rankStage(stage *plan.Stage, needle string) int {
	switch {
	case searchable(stage.Name) == needle:
		return byWholeName
	case strings.Contains(searchable(stage.Name+" ["+stage.Distribution+"]"), needle):
		return byText
	}
	return noMatch
}

// markMatches marks the cards that show a match, or the folds that hide one.
func (c *call) markMatches(matches []match) {
	const most = 300
	c.markRows(matches)
	marked := map[Mark]bool{}
	for _, m := range matches {
		var mark Mark
		switch {
		case m.stage != nil:
			mark = c.markOfStage(c.view.Side, m.stage, "match")
		case m.operator != nil:
			mark = c.markOf(c.view.Side, m.operator, "match")
		default:
			continue
		}
		if !marked[mark] && len(marked) < most {
			marked[mark] = true
			c.response.Marks = append(c.response.Marks, mark)
		}
	}
}

// search lists the matches a batch at a time. The argument is how many the page has listed so far.
func search(c *call) error {
	const batch = 200
	matches := c.matches()
	c.mark()
	c.markMatches(matches)
	c.response.Focus = nil
	var w markup.Writer
	if strings.TrimSpace(c.Search) != "" {
		w.Add(`<p class="quiet" role="status">{}</p>`, tally(matches))
	}
	listed := min(len(matches), max(c.number(), 0)+batch)
	for _, m := range matches[:listed] {
		const row = `<button data-match="{}" data-by="{}" tabindex="-1">{} <small>{}</small></button>`
		switch {
		case m.name != nil:
			w.Add(row, m.name.Row, "sql", m.name.Name, m.name.Kind+", line "+strconv.Itoa(m.name.Line))
		case m.stage != nil:
			w.Add(row, "s"+m.stage.ID, "select", m.stage.Name, wording.Plural(len(m.stage.Operators), "operator"))
		default:
			w.Add(row, m.operator.ID, "select", wording.Title(m.operator), whereabouts(m.operator))
		}
	}
	if listed < len(matches) {
		w.Add(`<button class="more" tabindex="-1">{} more…</button>`, len(matches)-listed)
	}
	c.parts["results"] = string(w.Raw())
	return nil
}

// whereabouts tells operators of one title apart.
func whereabouts(op *plan.Operator) string {
	if op.Part == nil || op.Part.Kind == plan.MainPart {
		return op.Stage.Name
	}
	return op.Stage.Name + " · " + op.Part.Name
}

func tally(matches []match) string {
	counts := map[string]int{}
	for _, m := range matches {
		switch {
		case m.name != nil:
			counts["name"]++
		case m.stage != nil:
			counts["stage"]++
		default:
			counts["operator"]++
		}
	}
	var said []string
	for _, noun := range []string{"operator", "stage", "name"} {
		if counts[noun] > 0 || noun == "operator" && len(matches) == 0 {
			said = append(said, wording.Plural(counts[noun], noun))
		}
	}
	return wording.List(said)
}
