// Package proof shows whether a rewrite keeps a statement's result. Planscope never connects to a database, so it
// writes a script (script.go), the user runs it, and the output is read back (output.go) and judged (verdict.go).
//
// The script only reads. Each step is one statement that prints one record, so a step that fails or is cut from the
// paste is seen to be missing. A record names the two statements by their fingerprints, so the output of one script
// cannot pass for that of another.
package proof

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// mark starts a record. It is written in two pieces, so that a client's echo of the script holds no record.
const mark = "'planscope' || '-proof" + version + " "

// IsScript reports whether a text holds a script.
func IsScript(text string) bool { return strings.Contains(text, mark) }

// Script writes the script for a fix of p that has a rewrite. The error says why there can be none.
func Script(p *plan.Plan, fix plan.Fix) (string, error) {
	d := dialectOf(p.Engine)
	original, err := effectOf(fix.Rewrite.Original, d)
	if err != nil {
		return "", err
	}
	fixed, err := effectOf(fix.Rewrite.SQL, d)
	if err != nil {
		return "", err
	}
	if original.target != fixed.target {
		return "", errors.New("the two statements write to different places, so their rows cannot be compared")
	}

	steps := []step{{record: "start"}}
	for _, assumption := range fix.Rewrite.Assumes {
		if check := parse(assumption.Check, p.Engine); check != nil {
			if !onlyReads(check) {
				return "", errWrites
			}
			steps = append(steps, checkStep(assumption.Text, check))
		}
	}
	oldQueries, newQueries := original.rows(fixed), fixed.rows(fixed)
	for i := range oldQueries {
		compared, err := d.compare(oldQueries[i], newQueries[i])
		if err != nil {
			return "", err
		}
		steps = append(steps, compared)
	}
	explained, explain := fixed.explain()
	steps = append(steps, step{comment: explainComments[explained], record: "plan " + string(explained)})

	var script strings.Builder
	script.WriteString(comment("Planscope's proof of a fix. It writes nothing, but runs the original query too.\n" +
		"Paste all of its output into Planscope.\n" + d.howToRun))
	script.WriteString(preparation(p, fix))
	subject := fingerprint(original.Statement) + " " + fingerprint(fixed.Statement)
	for i, s := range steps {
		script.WriteString("\n" + s.statement(fmt.Sprintf("%s %d/%d", subject, i+1, len(steps))))
	}
	return script.String() + explain + ";\n", nil
}

var explainComments = map[plan.Explained]string{
	plan.WholeRun:   "How fast is the fixed query?",
	plan.SelectOnly: "Only the SELECT of the fixed statement is run, so its time leaves out the write.",
	plan.NotRun:     "The fixed statement is explained without ANALYZE, so it is not run.",
}

// step is one statement of the script.
type step struct {
	comment string
	record  string   // the words that it prints first
	values  []string // SQL for the texts that follow them
	from    string
}

func (s step) statement(place string) string {
	var text strings.Builder
	text.WriteString("SELECT " + mark + place + " " + s.record)
	for _, value := range s.values {
		text.WriteString(" '\n  || " + value + " || '")
	}
	text.WriteString(" " + recordEnd + "' AS " + recordColumn)
	if s.from != "" {
		text.WriteString("\nFROM " + s.from)
	}
	return comment(s.comment) + text.String() + ";\n"
}

func checkStep(assumption string, check *sql.Statement) step {
	return step{
		comment: "Does this assumption hold? " + assumption,
		record:  "check " + fingerprint(check),
		values:  []string{"CASE WHEN (" + textOf(check) + ") THEN '" + holds + "' ELSE '" + fails + "' END"},
	}
}

// preparation repeats the settings under which the query ran. Anything else that the fix needs is left to the user.
func preparation(p *plan.Plan, fix plan.Fix) string {
	text, first := Settings(p), ""
	for s := range sql.Statements(fix.SQL, p.Engine) {
		if s.Root.Is(sql.Setting) {
			text += textOf(s) + ";\n"
		} else {
			first += "\n" + textOf(s) + ";"
		}
	}
	if first != "" {
		return comment("\nThe fix needs the following first. This script does not run it, so do that yourself:"+first) + text
	}
	return text
}

// Settings gives the SET and USE statements that stand above the one that p is of, each on its line.
func Settings(p *plan.Plan) (text string) {
	for s := range sql.Statements(p.SQL[:p.Statement.From], p.Engine) {
		if s.Root.Is(sql.Setting) {
			text += textOf(s) + ";\n"
		}
	}
	return text
}

// comment makes a comment of each line. Some engines end a line at a carriage return alone.
func comment(text string) (lines string) {
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		lines += strings.TrimSpace("-- "+line) + "\n"
	}
	return lines
}

// parse returns nil unless text is one statement.
func parse(text string, engine plan.Engine) *sql.Statement {
	statements := slices.Collect(sql.Statements(text, engine))
	if len(statements) != 1 || statements[0].Err != nil {
		return nil
	}
	return statements[0]
}

// textOf gives a statement without the comments around it, which could swallow a bracket or a semicolon.
func textOf(s *sql.Statement) string { return s.Text[s.Tokens[0].From:s.Tokens[len(s.Tokens)-1].To] }
