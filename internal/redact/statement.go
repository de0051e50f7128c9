package redact

// The plan's statement is written again token by token, with the same replacements and on the same lines. Its
// comments are left out, and so is whatever the grammar did not understand.

import (
	"strings"

	"github.com/planscope/planscope/internal/bind"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// leftOut is read as an opaque node again, so that nothing is concluded from the rest as if it were all.
const leftOut = "{...}"

// statement redacts the statement that p is bound to. It gives "" if there is none, or if the replacements keep it
// from fitting the redacted plan.
func (m *Mapping) statement(p *plan.Plan, redactedPlan string) string {
	if !p.Bound() {
		return ""
	}
	var text strings.Builder
	for s := range sql.Statements(p.SQL, p.Engine) {
		if schemas, sets := s.SearchPath(); sets && len(schemas) > 0 && p.Engine != plan.Trino {
			text.WriteString("SET search_path = " + each(schemas, ", ", m.name) + ";\n")
		}
		if s.Root.Span == p.Statement {
			text.WriteString(m.sql(s))
			break
		}
	}
	plans, err := parser.Parse(redactedPlan, p.Engine)
	if err != nil {
		return ""
	}
	plans[0].SQL = text.String()
	bind.Plan(plans[0], nil)
	if !plans[0].Bound() {
		return ""
	}
	return text.String()
}

// substitute is what stands for the tokens from some offset up to another.
type substitute struct {
	text string
	to   int
}

func (m *Mapping) sql(s *sql.Statement) string {
	substitutes := m.substitutes(s)
	keepStorage(s, substitutes)
	var out strings.Builder
	done := s.Root.From
	for _, t := range s.Tokens {
		if t.From < done {
			continue
		}
		out.WriteString(spacing(s.Text[done:t.From]))
		next, whole := substitutes[t.From]
		if !whole {
			next = substitute{m.sqlToken(t, t.In(s.Text)), t.To}
		}
		out.WriteString(next.text)
		done = next.to
	}
	return out.String() + ";"
}

// substitutes finds, by where they start, the nodes whose tokens cannot be told apart without the tree.
func (m *Mapping) substitutes(s *sql.Statement) map[int]substitute {
	found := map[int]substitute{}
	add := func(n *sql.Node, text string) {
		if n.To > n.From {
			found[n.From] = substitute{text, n.To}
		}
	}
	for n := range s.Root.NodesWhile(func(n *sql.Node) bool { return n.Kind != sql.Opaque }) {
		switch {
		case n.Kind == sql.Opaque:
			add(n, leftOut)
		case n.Kind == sql.Parameter && strings.Trim(n.Name, "$0123456789") == "":
			add(n, m.parameter(n.Name))
		case n.Kind == sql.Parameter:
			add(n, "?")
		case n.Kind == sql.GroupBy || n.Kind == sql.SortKey:
			for key := range n.Children(sql.Literal) {
				if place := key.In(s.Text); isSmallNumber(place) {
					add(key, place)
				}
			}
		case n.Kind == sql.Comparison && strings.HasSuffix(n.Name, "LIKE") && strings.HasPrefix(n.Args[1].In(s.Text), "'"):
			if n.Args[1].Kind == sql.Literal {
				pattern := sql.Unquote(n.Args[1].In(s.Text))
				add(n.Args[1], "'"+withWildcards(pattern, m.value(pattern))+"'")
			}
		}
	}
	return found
}

// keepStorage keeps how a new table is stored, because a finding about a slow write rests on it.
func keepStorage(s *sql.Statement, substitutes map[int]substitute) {
	for i := 2; i < len(s.Tokens); i++ {
		option, value := s.Tokens[i-2], s.Tokens[i]
		if option.Role != sql.Keyword || s.Tokens[i-1].In(s.Text) != "=" {
			continue
		}
		setting := strings.ToLower(option.In(s.Text) + "=" + sql.Unquote(value.In(s.Text)))
		level, isLevel := strings.CutPrefix(setting, "compresslevel=")
		if storageSettings()[setting] || isLevel && isSmallNumber(level) {
			_, plain, _ := strings.Cut(setting, "=")
			substitutes[value.From] = substitute{plain, value.To}
		}
	}
}

func isSmallNumber(text string) bool { return len(text) <= 2 && strings.Trim(text, "0123456789") == "" }

// spacing keeps the line breaks and the indentation of what lies between two tokens.
func spacing(between string) string {
	const deepest = 80
	last := strings.LastIndexByte(between, '\n')
	if last < 0 {
		return strings.Repeat(" ", min(len(between), 1))
	}
	line := between[last+1:]
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return strings.Repeat("\n", strings.Count(between, "\n")) + indent[:min(len(indent), deepest)]
}

func (m *Mapping) sqlToken(t sql.Token, text string) string {
	lower := strings.ToLower(text)
	switch {
	case t.Kind == sql.Sign:
		return text
	case t.Kind == sql.Number:
		return m.number(text)
	case t.Kind == sql.String:
		return "'" + m.value(strings.ReplaceAll(sql.Unquote(text), "'", "''")) + "'"
	case t.Kind == sql.QuotedName:
		return `"` + m.word(strings.ReplaceAll(text[1:len(text)-1], `""`, `"`), nil) + `"`
	case t.Kind != sql.Word:
		return leftOut
	case t.Role == sql.Keyword && sqlKeywords()[lower],
		t.Role == sql.TypeName && (types()[lower] || typeWords()[lower]),
		t.Role == sql.FunctionName && (sql.FunctionNamed(lower) != sql.UnknownFunction || lower == "pg_catalog"):
		return text
	}
	return m.name(text)
}
