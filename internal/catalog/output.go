package catalog

// Finds what clients have printed about tables in a text: records, results, and DDL that is shown as a result. The text
// may hold a plan too.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// RecordColumn is the title of the column that holds the script's records.
const RecordColumn = "table_facts"

// output is a text, sorted by what its lines are.
type output struct {
	text     string
	lines    []plan.Line // nil if the text has neither records nor results
	taken    []bool      // for each line: it is a record's or a result's
	records  []Record
	results  []result
	scripted bool   // it has records
	problem  Notice // with the first record that cannot be read
}

// A text that has none of these words has nothing to find, and a plan of many megabytes is not split to no purpose.
var outputWords = []string{
	RecordName, "distinct_values_count", `"","","","",`, "record_count", "$partitions", "Create Table", "DDL statement", dumpBanner,
	"diststyle", "tbl_rows", "unsorted", "stats_off", "skew_rows", "sortkey1",
}

func findOutput(text string) *output {
	o := &output{text: text}
	if !scan.ContainsAny(text, outputWords...) {
		return o
	}
	for line := range strings.SplitSeq(lineEnds.Replace(strings.TrimPrefix(text, "\uFEFF")), "\n") {
		o.lines = append(o.lines, plan.Line{Number: len(o.lines) + 1, Text: line})
	}
	o.taken = make([]bool, len(o.lines))
	others := slices.Clone(o.lines)
	for i, line := range o.lines {
		at := startsRecord(line.Text)
		if at < 0 {
			continue
		}
		record, problem := readRecord(line.Text, at)
		if problem != "" && o.problem.Line == 0 {
			o.problem = Notice{Source{Line: line.Number}, problem}
		}
		record.line = line.Number
		o.records, o.scripted = append(o.records, record), true
		o.take(i, i+1)
		others[i].Text = scan.Break
	}
	o.results = findResults(others)
	for _, found := range o.results {
		o.take(found.Start, found.End)
	}
	return o
}

// take marks lines, with the title, the rules and the count that a client puts around them.
func (o *output) take(from, to int) {
	for from > 0 && !o.taken[from-1] && isHeading(o.lines[from-1].Text) {
		from--
	}
	for to < len(o.lines) && isFooting(o.lines[to].Text) {
		to++
	}
	for i := from; i < to; i++ {
		o.taken[i] = true
	}
}

func isHeading(line string) bool {
	line = strings.TrimSpace(line)
	return isRule(line) || strings.HasPrefix(line, "-[ RECORD ") || strings.Trim(line, " \t\"|│") == RecordColumn
}

func isFooting(line string) bool {
	line = strings.TrimSpace(line)
	return isRule(line) && strings.ContainsAny(line, "+└") || isRowCount(line)
}

// rest returns the text with an end of statement in place of each line that is taken.
func (o *output) rest() string {
	if o.lines == nil {
		return o.text
	}
	return o.only(false, ";")
}

func (o *output) only(taken bool, otherwise string) string {
	lines := make([]string, len(o.lines))
	for i, line := range o.lines {
		lines[i] = otherwise
		if o.taken[i] == taken {
			lines[i] = line.Text
		}
	}
	return strings.Join(lines, "\n")
}

// onlyDDL empties the lines of a script's output that are the client's own: prompts, the script's echo, and errors.
func onlyDDL(text string) string {
	lines := strings.Split(text, "\n")
	inside := false
	for i, line := range lines {
		line = strings.TrimSpace(line)
		word := scan.Before(line, " ")
		if sql.IsPrompt(word) || word == "Query" || word == "ERROR:" || strings.HasPrefix(word, "psql:") {
			inside = false
		}
		inside = inside || startsDDL(line) || word == "CREATE"
		if !inside {
			lines[i] = ";"
		}
		inside = inside && !strings.HasSuffix(line, ";")
	}
	return strings.Join(lines, "\n")
}

// Cut parts a text that may hold a plan into what clients have printed about tables, and the rest. Both keep their
// lines' numbers. DDL that has no title above it stays in the rest, since it may be the plan's own SQL.
func Cut(text string) (rest, facts string) {
	o := findOutput(text)
	o.takeRuns()
	o.takeShownDDL()
	o.takeDumps()
	for _, found := range o.results {
		if found.asked > 0 {
			o.taken[found.asked-1] = true
		}
	}
	if !slices.Contains(o.taken, true) {
		return text, ""
	}
	return o.only(false, ""), o.only(true, "")
}

// takeRuns takes all that lies between two records of a run, and the script as it was typed above any record.
func (o *output) takeRuns() {
	var previous Record
	for _, record := range o.records {
		if record.of == 0 || record.place == 1 {
			o.takePromptsAbove(record.line - 1)
		}
		if record.of == 0 {
			continue
		}
		if record.of == previous.of && record.place > previous.place {
			o.take(previous.line, record.line)
		}
		previous = record
	}
}

func (o *output) takePromptsAbove(at int) {
	for at--; at >= 0; at-- {
		line := strings.TrimSpace(o.lines[at].Text)
		if !isHeading(line) && !sql.IsPrompt(scan.Before(line, " ")) {
			return
		}
		o.taken[at] = true
	}
}

// pg_dump starts with a comment that ends in these words, and ends with one that adds "complete".
const dumpBanner = " database dump"

// takeDumps takes each dump whole, as its rows and its functions' bodies can look like anything.
func (o *output) takeDumps() {
	start := -1
	for i, line := range o.lines {
		text := strings.TrimSpace(line.Text)
		switch {
		case !strings.HasPrefix(text, "-- "):
		case strings.HasSuffix(text, dumpBanner):
			start = i
		case strings.HasSuffix(text, dumpBanner+" complete") && start >= 0:
			o.take(start, i+1)
			start = -1
		}
	}
}

// takeShownDDL takes each result of SHOW TABLE or SHOW CREATE TABLE, from its title to the end of its cell.
func (o *output) takeShownDDL() {
	lines := make([]string, len(o.lines))
	for i, line := range o.lines {
		lines[i] = line.Text
	}
	for i := 0; i < len(lines); i++ {
		if o.taken[i] || !isTitle(lines, i) {
			continue
		}
		end := i + 1
		for end < len(lines) && strings.TrimSpace(lines[end]) != "" && !isRowCount(strings.TrimSpace(lines[end])) {
			end++
		}
		o.take(i, end)
		i = end
	}
}

// recordsIn gives the records that a text holds, and then those that its results come to.
func (r *reader) recordsIn(o *output, plans []*plan.Plan) ([]Record, error) {
	if o.problem.Line > 0 {
		return nil, Notice{Source{r.file, o.problem.Line}, o.problem.Message}
	}
	if line := firstGap(o.records); line > 0 {
		return nil, Notice{Source{r.file, line}, cutOff}
	}
	var records []Record
	var about []string
	next := 0
	for _, found := range o.results {
		for ; next < len(o.records) && o.records[next].line < found.Line; next++ {
			if o.records[next].of > 0 {
				about = o.records[next].About
			}
		}
		told, problem := found.records(about, plans)
		if problem != "" {
			return nil, Notice{Source{r.file, found.Line}, problem}
		}
		records = append(records, told...)
	}
	// The script's own records come last, as they are the more exact.
	return append(records, o.records...), nil
}
