package sql

// SQL is often copied from a terminal or a dump, with what the client put around it. That is cut out as tokens of
// their own, so that spans still count in the user's text.

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
)

// client follows the text, because a line may start like a prompt and be SQL: "payload-> 'id'".
type client struct {
	inStatement bool
	prompt      string // the latest that started a statement
	copies      bool   // the statement is a COPY
	rowsFollow  bool   // and reads from standard input
}

func (c *client) note(t Token) {
	switch {
	case t.word == ";":
		c.inStatement = false
	case t.Kind == Comment || t.Kind == Framing:
	case !c.inStatement:
		c.inStatement, c.copies, c.rowsFollow = true, t.word == "copy", false
	case c.copies && t.word == "stdin":
		c.rowsFollow = true
	}
}

// framing measures what the client added at the start of text, if anything.
func (c *client) framing(text string, startsLine bool) int {
	switch {
	case c.rowsFollow && !c.inStatement && startsLine:
		c.rowsFollow = false
		return rowsLength(text)
	case text[0] == '\\':
		return lineLength(text)
	case !startsLine:
		return 0
	}
	const longestPrompt = 200
	word := text[:min(len(text), longestPrompt)]
	if end := strings.IndexFunc(word, isSpace); end >= 0 {
		word = word[:end]
	}
	switch {
	case IsPrompt(word) && !c.inStatement:
		c.prompt = word
	case !c.continues(word):
		return 0
	}
	return len(word)
}

// continues reports whether word is the latest prompt as it stands before a further line.
func (c *client) continues(word string) bool {
	if scan.HasAnyPrefix(c.prompt, "trino", "presto") && (word == "->" || word == c.prompt) {
		return true
	}
	database := strings.TrimRight(c.prompt, psqlStates+"#>")
	return database != "" && IsPrompt(word) && strings.TrimRight(word, psqlStates+"#>") == database
}

// What psql's prompt shows of an unfinished statement and of the transaction.
const psqlStates = "=-(*'!"

// IsPrompt reports whether word is a prompt such as "shop=#", "shop->" or "trino:shop>".
func IsPrompt(word string) bool {
	if len(word) < 2 || strings.HasPrefix(word, "--") {
		return false
	}
	end, before := word[len(word)-1], word[len(word)-2]
	return (end == '#' || end == '>') && strings.IndexByte(psqlStates, before) >= 0 ||
		end == '>' && scan.HasAnyPrefix(word, "trino", "presto")
}

// sendsStatement reports whether psql's command stands for a semicolon.
func sendsStatement(command string) bool { return strings.HasPrefix(command, `\g`) }

// rowsLength measures the rows of a dump, up to the line `\.`.
func rowsLength(text string) int {
	length := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == `\.` {
			return length + len(strings.TrimRight(line, "\r\n"))
		}
		length += len(line)
	}
	return length
}
