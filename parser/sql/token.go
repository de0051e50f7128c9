package sql

import (
	"strings"

	"github.com/planscope/planscope/plan"
)

// Span is a part of the text that was read.
type Span = plan.Excerpt

// TokenKind is what a token looks like.
type TokenKind uint8

// The kinds of token.
const (
	noToken TokenKind = iota // past the end
	Word
	QuotedName
	String
	Number
	Placeholder // $1, %(name)s, or a template's {{ name }}
	Sign        // an operator or a mark of punctuation
	Comment
	Framing // a client's prompt, its own command, or the rows that follow COPY
	Cut     // a string or a quoted name that never ends, so that what it holds is unknown
)

// Role is what the grammar took a token for. A column called "date" or "count" is a name like any other.
type Role uint8

// The roles. A literal, a sign and a word in an opaque node have none.
const (
	Keyword Role = iota + 1
	Name
	FunctionName
	TypeName
)

// Token is the smallest part of SQL.
type Token struct {
	Span
	Kind TokenKind
	Role Role

	opensQuery bool   // of a bracket: all that it holds is one query
	closedAt   int32  // of a bracket: the index of its other half, or past the last token
	word       string // what the grammar matches: a sign, or a possible keyword in lower case
}

func (t Token) isName() bool { return t.Kind == Word || t.Kind == QuotedName }

// dialect holds the few things that the engines read differently. Otherwise the grammar accepts what any of them does.
type dialect struct {
	// An engine wrote the text into a plan. It has no comments, and only words in capitals are keywords.
	printed bool

	nestedComments bool
	dollarQuotes   bool
	backslashes    bool // escape a quote in any string, not only in E'...'
	hashNames      bool // #name is a temporary table
	foldsQuoted    bool // even a quoted name ignores case
	lateralAliases bool // any clause can use an output column's alias, and FROM another table's
	lambdas        bool // -> makes a function, and does not look into JSON
}

// dialectOf reads the SQL of an unknown engine as PostgreSQL does.
func dialectOf(engine plan.Engine) dialect {
	switch engine {
	case plan.Trino:
		return dialect{foldsQuoted: true, lambdas: true}
	case plan.Redshift:
		return dialect{
			nestedComments: true, dollarQuotes: true, backslashes: true, hashNames: true, foldsQuoted: true,
			lateralAliases: true,
		}
	default:
		return dialect{nestedComments: true, dollarQuotes: true}
	}
}

// name gives a word or a quoted name as the engine's catalog has it.
func (d dialect) name(t Token, text string) string {
	name := t.In(text)
	if t.Kind == QuotedName {
		quote := name[:1]
		name = strings.ReplaceAll(name[1:len(name)-1], quote+quote, quote)
	}
	if d.printed || t.Kind == QuotedName && !d.foldsQuoted {
		return name
	}
	return strings.ToLower(name)
}

// Unquote returns what a string holds. Of its escapes, it undoes only those of a quote.
func Unquote(literal string) string {
	if strings.HasPrefix(literal, "$") {
		tag := len(dollarTag(literal))
		return literal[min(tag, len(literal)-tag) : len(literal)-tag]
	}
	prefix, inside, quoted := strings.Cut(literal, "'")
	if !quoted {
		return literal
	}
	inside = strings.TrimSuffix(inside, "'")
	if strings.EqualFold(prefix, "e") {
		inside = strings.ReplaceAll(inside, `\'`, "''")
	}
	return strings.ReplaceAll(inside, "''", "'")
}

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}
