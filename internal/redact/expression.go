package redact

// An expression is printed from its tree, so that a word is kept only in the part that the grammar gave it:
// a column called "date" or "count" is a name like any other.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// expression redacts the text of one expression.
func (m *Mapping) expression(text string) string {
	// Each of these starts a remark, which no engine prints.
	for _, mark := range []string{" --", " <- ", " <--", " /*", " //", " <<<", " ##"} {
		if at := scan.Index(text, mark); at >= 0 {
			text = text[:at]
		}
	}
	text = strings.TrimSpace(text)
	e := sql.PlanExpression(text)
	if e == nil {
		return ""
	}
	return m.around(&plan.Expr{Text: text, Args: []*plan.Expr{e}}, 0, len(text), false)
}

// node redacts e, which may be the pattern of a LIKE.
func (m *Mapping) node(e *plan.Expr, isPattern bool) string {
	switch e.Kind {
	case plan.ColumnRef:
		return m.column(e)
	case plan.Literal:
		return m.literal(e, isPattern)
	case plan.Parameter:
		return m.parameter(e.Name)
	case plan.Subquery:
		name := m.subplan(strings.TrimPrefix(e.Name, "SubPlan"))
		if e.Hashed {
			return "hashed " + name
		}
		return name
	case plan.Call:
		return m.call(e)
	case plan.Cast:
		return m.cast(e, isPattern)
	case plan.Opaque:
		return m.opaque(e, isPattern)
	default:
		return m.around(e, 0, len(e.Text), false)
	}
}

func (m *Mapping) parameter(name string) string { return "$" + m.serial("parameter", name) }

func (m *Mapping) subplan(number string) string {
	number = strings.TrimSpace(number)
	if number == "" {
		return "SubPlan"
	}
	return "SubPlan " + m.serial("subplan", number)
}

// around redacts the part of e's text between two offsets, which holds all of its arguments.
func (m *Mapping) around(e *plan.Expr, from, to int, isPattern bool) string {
	var keywords []string // those by which the grammar knew the node
	if e.Kind == plan.Comparison || e.Kind == plan.And || e.Kind == plan.Or || e.Kind == plan.Not {
		keywords = append(strings.Fields(e.Name), "AND", "$like", "not", "$not", "IS_NULL")
	}
	var out strings.Builder
	for i, arg := range e.Args {
		start := arg.Start - e.Start
		out.WriteString(m.tokens(e.Text[from:start], keywords))
		follows := e.Kind == plan.Comparison && i == 1 && strings.HasSuffix(e.Name, "LIKE")
		out.WriteString(m.node(arg, follows || isPattern && e.Kind == plan.Cast))
		from = start + len(arg.Text)
	}
	return out.String() + m.tokens(e.Text[from:to], keywords)
}

// tokens replaces every word but the given ones, and every number and string. Punctuation stays.
func (m *Mapping) tokens(text string, keywords []string) string {
	var out strings.Builder
	done := 0
	for t := range sql.PlanTokens(text) {
		out.WriteString(strings.Repeat(" ", t.From-done))
		out.WriteString(m.token(t.Kind, t.In(text), keywords))
		done = t.To
	}
	return out.String() + strings.Repeat(" ", len(text)-done)
}

func (m *Mapping) token(kind sql.TokenKind, text string, keywords []string) string {
	switch kind {
	case sql.Cut: // the line was cut, so this is no name or value
		return "?"
	case sql.String:
		inside, _ := scan.CutQuoted(text)
		return "'" + m.value(inside) + "'"
	case sql.QuotedName:
		parts, _ := scan.NameParts(text)
		return `"` + m.word(parts[0], keywords) + `"`
	case sql.Number:
		return m.number(text)
	case sql.Sign:
		return text
	}
	switch {
	case slices.Contains(keywords, text) || !sql.InCapitals(text): // as no name is
		return m.word(text, keywords)
	case opaqueKeywords()[text]:
		return text
	}
	// It must stay a word that is read as no column.
	return "WORD_" + strings.Map(func(digit rune) rune { return digit - '0' + 'A' }, m.serial("word", text))
}

func (m *Mapping) word(word string, keywords []string) string {
	if slices.Contains(keywords, word) {
		return word
	}
	return m.names(strings.Split(word, ".")) // Trino's symbol for a field of a row is dotted
}

func (m *Mapping) column(e *plan.Expr) string {
	name := e.Name
	switch {
	case strings.HasPrefix(name, "?"): // "?column2?" is how Redshift names something computed
		name = `"?` + m.name(name) + `?"`
	case strings.HasSuffix(e.Text, `"`):
		name = `"` + m.word(name, nil) + `"`
	default:
		name = m.name(name)
	}
	switch {
	case e.Qualifier == "":
		return name
	case strings.HasPrefix(e.Text, `"outer".`) || strings.HasPrefix(e.Text, `"inner".`): // a join's sides
		return e.Text[:len(`"outer".`)] + name
	case strings.Count(e.Text, ".") > 1:
		return m.tokens(e.Text, nil)
	}
	return m.name(e.Qualifier) + "." + name
}

func (m *Mapping) literal(e *plan.Expr, isPattern bool) string {
	if slices.Contains([]string{"true", "false", "null", "NULL", "*"}, e.Text) {
		return e.Text
	}
	quoted := strings.TrimLeft(e.Text[len(e.Name):], " ")
	if !strings.HasPrefix(quoted, "'") {
		return m.number(e.Text)
	}
	inside, rest := scan.CutQuoted(quoted)
	text := m.value(inside)
	switch {
	case strings.HasSuffix(e.Name, "INT"): // BIGINT '7' is the 7 of the statement. The sign shows that it stands in
		text = "+" + m.number(inside)
	case isPattern && e.Name == "LikePattern":
		text = "[" + withWildcards(strings.TrimPrefix(inside, "["), text) + "]"
	case isPattern:
		text = withWildcards(inside, text)
	}
	text = "'" + text + "'" + m.tokens(rest, []string{"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "TO"})
	if e.Name != "" {
		return m.typeName(e.Name) + " " + text
	}
	return text
}

// withWildcards keeps whether a pattern starts with a wildcard, and whether it has one later.
func withWildcards(pattern, replacement string) string {
	fixed := strings.TrimLeft(pattern, "%_")
	if len(fixed) < len(pattern) {
		replacement = "%" + replacement
	}
	if strings.Contains(fixed, "%") {
		replacement += "%"
	}
	return replacement
}

func (m *Mapping) call(e *plan.Expr) string {
	_, arguments := scan.NameParts(e.Text)
	open := len(e.Text) - len(arguments)
	name := e.Text[:open]
	bare := strings.ToLower(strings.ReplaceAll(name, `"`, ""))
	bare = strings.TrimPrefix(strings.TrimPrefix(bare, "pg_catalog."), "presto.default.")
	if sql.FunctionNamed(bare) == sql.UnknownFunction && !printedCalls()[bare] {
		name = m.tokens(name, nil)
	}
	return name + m.around(e, open, len(e.Text), false)
}

// cast also serves the casts that are opaque for their type or for being a TRY_CAST.
func (m *Mapping) cast(e *plan.Expr, isPattern bool) string {
	value := e.Args[0]
	after := e.Text[value.Start-e.Start+len(value.Text):]
	if typed, ok := strings.CutPrefix(strings.TrimLeft(after, ") "), "AS "); ok {
		function := "CAST("
		if strings.HasPrefix(e.Text, "TRY_CAST") {
			function = "TRY_CAST("
		}
		return function + m.node(value, isPattern) + " AS " + m.typeName(strings.TrimSuffix(typed, ")")) + ")"
	}
	if !strings.HasSuffix(after, e.Name) {
		return m.around(e, 0, len(e.Text), isPattern)
	}
	return m.around(e, 0, len(e.Text)-len(e.Name), isPattern) + m.typeName(e.Name)
}

func (m *Mapping) opaque(e *plan.Expr, isPattern bool) string {
	switch {
	case e.Name != "" && len(e.Args) == 1:
		return m.cast(e, isPattern)
	case len(e.Args) == 0 && strings.HasPrefix(strings.TrimPrefix(e.Text, `"`), "$literal$"):
		return `"$literal$"('` + m.value(e.Text) + `')`
	case len(e.Args) == 0 && (e.Text == `"outer"` || e.Text == `"inner"`):
		return e.Text
	}
	return m.around(e, 0, len(e.Text), false)
}

// typeName keeps the engines' own types, without their lengths: that of a literal's type is the literal's.
func (m *Mapping) typeName(text string) string { return m.nestedType(text, 0) }

func (m *Mapping) nestedType(text string, depth int) string {
	const deepest = 8
	bare, isArray := strings.CutSuffix(text, "[]")
	var inside string
	if open := strings.IndexAny(bare, "(<"); open >= 0 {
		var after string
		if bare[open] == '(' {
			inside, after = scan.Group(bare[open:])
		}
		bare = bare[:open] + after
	}
	kind := strings.ToLower(strings.Trim(bare, `"`))
	switch {
	case !types()[kind] || depth > deepest:
		bare = m.name(text)
	case inside != "" && (kind == "array" || kind == "map" || kind == "row"):
		bare += "(" + each(scan.Split(inside, ", "), ", ", func(member string) string {
			if field, rest := scan.NameParts(member); kind == "row" && strings.HasPrefix(rest, " ") {
				return m.names(field) + " " + m.nestedType(rest[1:], depth+1)
			}
			return m.nestedType(member, depth+1)
		}) + ")"
	}
	if isArray {
		return bare + "[]"
	}
	return bare
}

// ordered redacts a key, and keeps the direction after it.
func ordered(key string, redact func(string) string) string {
	bare := key
	for _, endings := range [][]string{
		{" NULLS FIRST", " NULLS LAST", "_NULLS_FIRST", "_NULLS_LAST"}, {" ASC", " DESC"},
	} {
		for _, ending := range endings {
			if cut, found := strings.CutSuffix(bare, ending); found {
				bare = cut
				break
			}
		}
	}
	return redact(bare) + key[len(bare):]
}
