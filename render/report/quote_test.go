package report

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/plan"
)

// marked takes SQL in which « and » enclose an operator's spans.
func marked(text string) (string, []*plan.Operator) {
	op := &plan.Operator{}
	for strings.Contains(text, "«") {
		from := strings.Index(text, "«")
		text = strings.Replace(text, "«", "", 1)
		op.Spans = append(op.Spans, plan.Excerpt{From: from, To: strings.Index(text, "»")})
		text = strings.Replace(text, "»", "", 1)
	}
	return text, []*plan.Operator{op}
}

func TestQuotation(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for sql, want := range map[string]string{
		"select 1\r\n  from «t» where «a»\r\n": "2 | from t where a\n  |      ^       ^",
		"«a\n\n  b»":                       "1 | a\n  | ^\n3 |   b\n  |   ^",
		"'日本'\t«a»":                        "1 | '日本'  a\n  |         ^",
		"'\x1b[2J\r\u202e' «a»":            "1 | '\ufffd[2J\ufffd\ufffd' a\n  |          ^",
		strings.Repeat("\n", 8) + "«a\nb»": " 9 | a\n   | ^\n10 | b\n   | ^",
		x(500) + "«ab»" + x(500):           "1 | …" + x(20) + "ab" + x(61) + "…\n  | " + strings.Repeat(" ", 21) + "^^",
		"«a\nb\nc\nd\ne\nf»":               "1 | a\n  | ^\n2 | b\n  | ^\n3 | c\n  | ^\n4 | d\n  | ^\n5 | e\n  | ^\n  | …",
	} {
		if got := strings.Join(quotation(marked(sql)), "\n"); got != want {
			t.Errorf("%.40q gives\n%s\nwant\n%s", sql, got, want)
		}
	}
}

func TestAQuoteCannotCloseItsFence(t *testing.T) {
	sql, operators := marked("«'```'»")
	operators[0].SQLLines = []plan.Lines{{1, 1}}
	w := &Prose{Markdown: true}
	w.quote(&plan.Plan{SQL: sql}, operators)
	if !strings.Contains(w.String(), "\n``````text\n1 | '```'\n") {
		t.Error(w.String())
	}
}
