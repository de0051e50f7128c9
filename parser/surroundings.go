package parser

// What lies between plans is SQL, a client's chatter, or something that the user should hear was skipped.

import (
	"fmt"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

var statementStarts = sqltext.Words("explain select with insert update delete merge create set use reset analyze begin commit rollback alter drop")

var chatter = []string{
	"psql (", `Type "help"`, "Timing is ", "Time: ", "Expanded display", "Output format is", "Pager usage", "SSL connection",
	"You are now connected", "Splits: ", "CPU Time: ", "Per Node: ", "Parallelism: ", "Peak Memory: ", "(END)", `\`, "--",
}

func startsStatement(text string) bool {
	word := strings.TrimRight(scan.Before(scan.Before(text[:min(len(text), 12)], " "), "("), ";")
	// "With this plan, ..." is prose; SQL is all in one case.
	return statementStarts[strings.ToLower(word)] && (word == strings.ToLower(word) || word == strings.ToUpper(word) || strings.EqualFold(word, "explain"))
}

// cutPrompt removes "shop=# ", "shop-> " or "trino:shop> ".
func cutPrompt(text string) (rest string, found bool) {
	word, rest, _ := strings.Cut(text, " ")
	if len(word) < 2 {
		return text, false
	}
	end, before := word[len(word)-1], word[len(word)-2]
	if (end == '#' || end == '>') && strings.IndexByte("=-(*'", before) >= 0 || end == '>' && scan.HasAnyPrefix(word, "trino", "presto") {
		return rest, true
	}
	return text, false
}

func isChatter(text string) bool {
	return scan.HasAnyPrefix(text, chatter...) || text == "SET" || text == "USE" || text == "BEGIN" || text == "ROLLBACK" ||
		strings.HasPrefix(text, "Query ") && strings.Contains(text, ", FINISHED") ||
		scan.Digit(text) && scan.ContainsAny(text, " rows/s, ", " row(s)", " rows affected", " rows in set")
}

// readSurroundings keeps the SQL that stands beside a plan, and names the lines that are nothing we know.
func readSurroundings(p *plan.Plan, lines []plan.Line, chat map[int]bool) {
	var sql []string
	var skipped []plan.Line
	inStatement := false
	for _, line := range lines {
		text, prompted := cutPrompt(line.Text)
		switch {
		case text == scan.Break || text == "" && !inStatement:
			inStatement = false
		case !inStatement && isChatter(text):
		case inStatement || startsStatement(text):
			if !prompted {
				text = strings.Repeat(" ", min(line.Indent, 40)) + text
			}
			sql = append(sql, text)
			inStatement = !strings.HasSuffix(text, ";")
		case !prompted && !chat[line.Number]:
			skipped = append(skipped, line)
		}
	}
	if p.SQL == "" {
		p.SQL = strings.TrimSpace(strings.Join(sql, "\n"))
	}
	switch len(skipped) {
	case 0:
	case 1:
		scan.NotifyStray(p, skipped[0])
	default:
		p.Notify(skipped[0].Number, fmt.Sprintf("%d lines from here to line %d are not part of a plan and are left out, starting with: %s",
			len(skipped), skipped[len(skipped)-1].Number, wording.Shorten(skipped[0].Text, 60)))
	}
}
