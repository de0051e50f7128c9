package main

// A fix as a patch to the user's own file. The plan's SQL has lost that file's byte-order mark, line ends and final
// blanks, so the edit is carried over by line and column.

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

func (o *fixOptions) patch(p *plan.Plan, fix plan.Fix) (string, error) {
	switch {
	case !p.Bound():
		return "", fmt.Errorf("there is no SQL to change; run this before the query:\n%s", fix.SQL)
	case fix.Rewrite == nil && fix.Kind != plan.SettingFix:
		return "", fmt.Errorf("the fix leaves the SQL as it is; run this once:\n%s", fix.SQL)
	}
	// A setting belongs with the query. Any other statement is run once, so it stands above the patch, where patch skips it.
	place, replacement, preface := plan.Excerpt{From: p.Statement.From, To: p.Statement.From}, fix.SQL+"\n", ""
	if fix.Rewrite != nil {
		place, replacement = p.Place(fix.Rewrite), fix.Rewrite.SQL
		if fix.SQL != "" {
			preface = "# Run this first:\n# " + strings.ReplaceAll(fix.SQL, "\n", "\n# ") + "\n"
		}
	}
	name := "query.sql"
	var before, after string
	if content, err := os.ReadFile(o.sqlName); err == nil && p.SQL == p.AddedSQL {
		name, before = o.sqlName, string(content)
		if after, err = editFile(before, p.SQL, place, replacement); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
	} else {
		before, after = editPasted(p, place, replacement)
	}
	// The first line is the command that would have made it.
	_, unified, _ := strings.Cut(string(diff.Diff(name, []byte(before), name, []byte(after))), "\n")
	return preface + unified, nil
}

// editPasted is for SQL that has no file. The user's own copy is unlikely to have the EXPLAIN, so that is left out.
func editPasted(p *plan.Plan, place plan.Excerpt, replacement string) (before, after string) {
	explain := plan.Excerpt{From: p.Statement.From, To: p.Statement.From}
	for s := range sql.Statements(p.Statement.In(p.SQL), p.Engine) {
		for _, t := range s.Tokens {
			if s.Root.Is(sql.Explain) && t.To <= s.Explained().From && t.In(s.Text) != "(" {
				explain.To = p.Statement.From + len(s.Text) - len(strings.TrimLeft(s.Text[t.To:], " \r\n"))
			}
		}
	}
	from, to := max(place.From, explain.To), max(place.To, explain.To)
	head := p.SQL[:explain.From] + p.SQL[explain.To:from]
	return head + p.SQL[from:] + "\n", head + replacement + p.SQL[to:] + "\n"
}

// editFile makes in a file's content an edit to the text that was read from it.
func editFile(content, text string, place plan.Excerpt, replacement string) (string, error) {
	body := strings.TrimPrefix(content, "\uFEFF")
	if !strings.HasPrefix(strings.ReplaceAll(body, "\r\n", "\n"), text) {
		return "", errors.New("a patch can be made only for a file in UTF-8; without --diff, the whole query is printed")
	}
	inText, inBody := plan.NewLineStarts(text), plan.NewLineStarts(body)
	carry := func(offset int) int {
		line := strings.Count(text[:offset], "\n")
		return len(content) - len(body) + inBody[line] + offset - inText[line]
	}
	if first, _, _ := strings.Cut(body, "\n"); strings.HasSuffix(first, "\r") {
		replacement = strings.ReplaceAll(replacement, "\n", "\r\n")
	}
	return content[:carry(place.From)] + replacement + content[carry(place.To):], nil
}

// explained returns where the plan's statement stands without its EXPLAIN. It is empty if the plan has no SQL.
func explained(p *plan.Plan) (place plan.Excerpt) {
	for s := range sql.Statements(p.Statement.In(p.SQL), p.Engine) {
		place = plan.Excerpt{From: p.Statement.From + s.Explained().From, To: p.Statement.From + s.Explained().To}
	}
	return place
}
