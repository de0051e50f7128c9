package parser

// What lies between plans is SQL, an error message, a log's heading, a client's chatter,
// or something that the user should hear was skipped.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/queryinfo"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

var statementStarts = sqltext.Words(`explain select with insert update delete merge create set use reset analyze
	begin commit rollback alter drop vacuum truncate`)

var chatter = []string{
	"psql (", `Type "help"`, "Timing is ", "Time: ", "Expanded display", "Output format is", "Pager usage",
	"SSL connection", "You are now connected", "Splits: ", "CPU Time: ", "Per Node: ", "Parallelism: ",
	"Peak Memory: ", "(END)", `\`, "--",
}

func startsStatement(text string) bool {
	word := strings.TrimRight(scan.Before(scan.Before(text[:min(len(text), 12)], " "), "("), ";")
	// "With this plan, ..." is prose; SQL is all in one case.
	return statementStarts[strings.ToLower(word)] &&
		(word == strings.ToLower(word) || word == strings.ToUpper(word) || strings.EqualFold(word, "explain"))
}

// cutPrompt removes "shop=# ", "shop-> " or "trino:shop> ".
func cutPrompt(text string) (rest string, found bool) {
	word, rest, _ := strings.Cut(text, " ")
	if sql.IsPrompt(word) {
		return rest, true
	}
	return text, false
}

func isChatter(text string) bool {
	return scan.HasAnyPrefix(text, chatter...) ||
		text == "SET" || text == "RESET" || text == "USE" || text == "BEGIN" || text == "ROLLBACK" ||
		strings.HasPrefix(text, "Query ") && strings.Contains(text, ", FINISHED") ||
		scan.Digit(text) && scan.ContainsAny(text, " rows/s, ", " row(s)", " rows affected", " rows in set")
}

// surroundings gives the plans what stands between them.
type surroundings struct {
	chat      map[int]bool // the lines that need no notice
	previous  *plan.Plan
	hasViews  bool // the paste has results from Redshift's system views
	logged    bool // the plans are entries of a server's log, whose errors are other statements'
	omissions []Omission
}

// read takes the lines between the previous plan and the next. After the last plan, next is nil.
func (s *surroundings) read(lines []plan.Line, next *plan.Plan) {
	owner := cmp.Or(next, s.previous)
	lines = readFallback(readPrefaces(owner, s.readLogEntry(lines, next)), next)
	var statements []string
	var skipped []plan.Line
	var failures []failure
	inStatement := false
	latest := 0 // where among them the statement starts that an error would be of
	commentsEnd, commented := 0, false
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		text, prompted := cutPrompt(line.Text)
		id, cause, isPlanless := queryinfo.ReadPlanless(text)
		if !inStatement && (i > commentsEnd || i == commentsEnd && !commented) {
			commentsEnd, commented = leadingComments(lines, i, statements != nil)
		}
		switch {
		case i < commentsEnd && commented:
			statements = append(statements, asTyped(line))
		case text == scan.Break || text == "" && !inStatement:
			inStatement = false
		case isPlanless:
			s.omit(owner, Omission{line.Number, id, cause})
		case !prompted && !s.logged && !startsStatement(text) && isError(text):
			message, used := readError(lines[i:])
			f := failure{line: line.Number, message: message, sqlStart: latest, sqlEnd: len(statements)}
			f.statement = strings.Join(statements[latest:], "\n")
			last := len(skipped) - 1
			if last >= 0 && skipped[last] == lines[i-1] && strings.HasSuffix(skipped[last].Text, ";") {
				// The statement starts with a word that is not known here, as a misspelt one does.
				f.statement, f.sqlStart, skipped = skipped[last].Text, len(statements), skipped[:last]
			}
			failures = append(failures, f)
			i, inStatement, latest = i+used-1, false, len(statements)
		case !inStatement && isChatter(text):
		case inStatement || startsStatement(text) || i == commentsEnd && commented:
			if !inStatement {
				latest = len(statements)
			}
			statements = append(statements, asTyped(line))
			inStatement = !strings.HasSuffix(text, ";")
		case !prompted && !s.chat[line.Number]:
			skipped = append(skipped, line)
		}
	}
	statements = s.settleFailures(failures, statements, next)
	if s.hasViews {
		statements = []string{withoutViewQueries(strings.Join(statements, "\n"))}
	}
	if next != nil {
		owner.Given.Above = strings.Join(statements, "\n")
	} else {
		owner.Given.Below = strings.Join(statements, "\n")
	}
	if owner.SQL == "" {
		owner.SQL = strings.TrimSpace(strings.Join(statements, "\n"))
	} else if rest := excerpt(strings.Join(statements, "\n")); next == nil && strings.HasPrefix(strings.ToLower(rest), "explain") {
		s.omit(owner, Omission{lines[len(lines)-1].Number, rest, Unanswered})
	}
	notifySkipped(owner, skipped)
}

// asTyped gives a line of SQL without its prompt.
func asTyped(line plan.Line) string {
	if text, prompted := cutPrompt(line.Text); prompted {
		return text
	}
	return indented(line)
}

func indented(line plan.Line) string { return strings.Repeat(" ", min(line.Indent, 40)) + line.Text }

// readLogEntry reads what auto_explain prints above a plan, and returns the lines that come before it.
func (s *surroundings) readLogEntry(lines []plan.Line, next *plan.Plan) []plan.Line {
	if next == nil {
		return lines
	}
	end := len(lines)
	for i := end - 1; i >= 0 && lines[i].Text != scan.Break; i-- {
		if statement, found := strings.CutPrefix(lines[i].Text, "Query Text:"); found {
			statements := []string{statement}
			for _, line := range lines[i+1 : end] {
				line.Indent = max(line.Indent-lines[i].Indent, 0)
				statements = append(statements, indented(line))
			}
			next.SQL, end = strings.TrimSpace(strings.Join(statements, "\n")), i
		}
		if ms, found := scan.LoggedDuration(lines[i].Text); found {
			s.logged = true
			if !next.Totals.Execution.Known() {
				next.Totals.Execution, next.Totals.Elapsed = ms, ms
			}
			return slices.Concat(lines[:i], lines[i+1:end])
		}
	}
	return lines[:end]
}

// FallbackMessage is what Greenplum says above a plan under optimizer_trace_fallback. The reason follows as its DETAIL.
const FallbackMessage = "GPORCA failed to produce a plan"

// readFallback gives the next plan that message, and returns the other lines.
func readFallback(lines []plan.Line, next *plan.Plan) []plan.Line {
	at := slices.IndexFunc(lines, func(line plan.Line) bool {
		return strings.HasPrefix(strings.TrimSpace(scan.After(line.Text, "INFO:")), FallbackMessage)
	})
	if at < 0 || next == nil || next.Engine != plan.Greenplum || next.Optimizer == plan.ORCA {
		return lines
	}
	next.Fallback = plan.Detail{Line: lines[at].Number}
	rest := lines[at+1:]
	if len(rest) > 0 && strings.HasPrefix(rest[0].Text, "DETAIL:") {
		next.Fallback.Value, rest = strings.TrimSpace(scan.After(rest[0].Text, ":")), rest[1:]
	}
	return slices.Concat(lines[:at], rest)
}

func notifySkipped(p *plan.Plan, skipped []plan.Line) {
	switch len(skipped) {
	case 0:
	case 1:
		scan.NotifyStray(p, skipped[0])
	default:
		p.Notify(skipped[0].Number,
			fmt.Sprintf("%d lines from here to line %d are not part of a plan and are left out, starting with: %s",
				len(skipped), skipped[len(skipped)-1].Number, wording.Shorten(skipped[0].Text, 60)))
	}
}
