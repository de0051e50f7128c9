package statement

// The statement is not parsed, since any dialect may come and it may be cut short. It is only divided, at its
// keywords and commas, into terms: one table, one condition, one key or one output column each.

import (
	"maps"
	"strconv"
	"strings"
)

// clause is the part of a query that a term is in.
type clause uint8

const (
	preamble clause = iota // EXPLAIN, WITH, INSERT INTO and whatever else stands before a SELECT
	output
	tables
	conditions
	grouping
	ordering
	limiting
	combining // UNION, INTERSECT or EXCEPT
)

var clauses = map[string]clause{
	"select": output, "set": output, "from": tables, "join": tables, "where": conditions, "on": conditions,
	"using": conditions, "having": conditions, "qualify": conditions, "group": grouping, "order": ordering,
	"limit": limiting, "fetch": limiting, "union": combining, "intersect": combining, "except": combining,
}

// Span is a part of the statement, in bytes.
type Span struct{ From, To int }

type token struct {
	Span
	text   string // in lower case, without quotes
	quoted bool
}

// is reports whether the token is one of these keywords or signs.
func (t token) is(keywords ...string) bool {
	for _, keyword := range keywords {
		if !t.quoted && t.text == keyword {
			return true
		}
	}
	return false
}

func inWord(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// tokenize leaves out spaces and comments.
func tokenize(sql string) (tokens []token) {
	past := func(from int, closer string) int {
		before, _, _ := strings.Cut(sql[from:], closer)
		return min(from+len(before)+len(closer), len(sql))
	}
	for at := 0; at < len(sql); {
		c, end := sql[at], at+1
		switch {
		case c <= ' ':
		case strings.HasPrefix(sql[at:], "--"):
			end = past(at, "\n")
		case strings.HasPrefix(sql[at:], "/*"):
			end = past(at, "*/")
		case c == '\'' || c == '"':
			end = past(end, string(c))
			tokens = append(tokens, token{Span{at, end}, strings.ToLower(strings.Trim(sql[at:end], string(c))), true})
		default:
			for inWord(c) && end < len(sql) && inWord(sql[end]) {
				end++
			}
			tokens = append(tokens, token{Span{at, end}, strings.ToLower(sql[at:end]), false})
		}
		at = end
	}
	return tokens
}

// term spans any subquery within it, but that has terms of its own, and its words are not this term's.
type term struct {
	Span
	clause clause
	query  int // the same for the terms of one SELECT
	words  map[string]bool
	last   string // of an output column, that is its name
}

// level is the state within one pair of brackets.
type level struct {
	clause  clause
	query   int
	open    *term
	nesting int  // of the brackets and CASEs that belong to the open term, such as a call's
	between bool // the next AND is part of a BETWEEN
}

func divide(tokens []token) (terms []*term) {
	levels := []level{{}}
	peek := func(i int) token {
		if i < 0 || i >= len(tokens) {
			return token{}
		}
		return tokens[i]
	}
	for i, t := range tokens {
		l := &levels[len(levels)-1]
		next, starts := clauses[t.text]
		starts = starts && !t.quoted && !peek(i-1).is(".", "within") && (!t.is("from") || !peek(i-1).is("distinct"))
		switch {
		case t.is("(") && (peek(i+1).is("select", "with") || l.clause == tables && l.open == nil):
			levels = append(levels, level{clause: tables})
			continue
		case t.is(")") && l.nesting == 0 && len(levels) > 1:
			levels = levels[:len(levels)-1]
			if outer := levels[len(levels)-1].open; outer != nil {
				outer.To = t.To
			}
			continue
		case t.is("(", "[", "case"):
			l.nesting++
		case t.is(")", "]", "end"):
			l.nesting = max(l.nesting-1, 0)
		case l.nesting > 0:
		case t.is("between"), t.is("and") && l.between:
			l.between = t.is("between")
		case starts:
			l.clause, l.open = next, nil
			if next == output {
				l.query = i + 1
			}
			if next != limiting && next != combining { // these two are marked by their keyword
				continue
			}
		case t.is(",") && l.clause == conditions: // after ON, the list of tables goes on
			l.clause, l.open = tables, nil
			continue
		case t.is(",", ";", "and", "by"),
			t.is("inner", "left", "right", "full", "cross", "outer", "natural") && !peek(i+1).is("("):
			l.open = nil
			continue
		}
		if l.open == nil {
			l.open = &term{Span: t.Span, clause: l.clause, query: l.query, words: map[string]bool{}}
			terms = append(terms, l.open)
		}
		l.open.To, l.open.last = t.To, t.text
		if t.text != "" && (t.quoted || inWord(t.text[0])) {
			l.open.words[t.text] = true
		}
	}
	return terms
}

// resolve gives a key or condition the words of the output columns that it names, as in GROUP BY 1 or ORDER BY revenue.
func resolve(terms []*term) {
	const mostWords = 50 // keeps a long column that is named many times from taking quadratic time
	outputs, named := map[int][]*term{}, map[string]*term{}
	for _, t := range terms {
		if t.clause == output {
			outputs[t.query], named[t.last] = append(outputs[t.query], t), t
		}
		if t.clause != grouping && t.clause != ordering && t.clause != conditions {
			continue
		}
		inherited := map[string]bool{}
		for word := range t.words {
			column := named[word]
			position, _ := strconv.Atoi(word)
			if t.clause != conditions && position >= 1 && position <= len(outputs[t.query]) && len(t.words) <= 2 {
				column = outputs[t.query][position-1]
			}
			if column != nil && len(column.words) <= mostWords {
				maps.Copy(inherited, column.words)
			}
		}
		maps.Copy(t.words, inherited)
	}
}
