package proof

import (
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// Fingerprint stands for a statement, whatever its layout, its comments and the EXPLAIN before it. It is "" unless the
// text is one statement.
func Fingerprint(text string, engine plan.Engine) string {
	s := parse(text, engine)
	if s == nil {
		return ""
	}
	return fingerprint(s)
}

// FingerprintOf is that of the statement to which a plan is bound, or "".
func FingerprintOf(p *plan.Plan) string { return Fingerprint(p.Statement.In(p.SQL), p.Engine) }

// fingerprint is stored in links, so it never changes within a version of the records.
func fingerprint(s *sql.Statement) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(spelling(s, s.Explained().Span))) // it cannot fail
	const keptBits = 48
	sum := hash.Sum64()
	return fmt.Sprintf("%012x", (sum^sum>>keptBits)&(1<<keptBits-1))
}

// spelling writes the tokens within a span, each followed by a space, and the unquoted words in lower case.
func spelling(s *sql.Statement, within sql.Span) string {
	var words strings.Builder
	for _, t := range s.Tokens {
		switch {
		case !within.Holds(t.Span):
		case t.Kind == sql.Word:
			words.WriteString(strings.ToLower(t.In(s.Text)) + " ")
		default:
			words.WriteString(t.In(s.Text) + " ")
		}
	}
	return words.String()
}
