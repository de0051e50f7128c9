package rewrite

// Expressions that have a cheaper form.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/sqltext"
)

// form is a cheaper way to write an expression.
type form struct {
	text     string
	fault    string
	why      string
	remains  float64 // the part of the work that would still be done, roughly; 0 if the operators would return to their usual pace
	assume   func(*change)
	ordinary bool
}

var forms = []func(*query, *sql.Block, *sql.Node) *form{
	topOfArray, sizeOfSet, anyRow, manyPercentiles, fieldOfRow, guardedTry, plainSearch, tighterPattern, byBytes,
	growingFrame,
}

// cheaperForms replaces all the expressions of one form in a block together.
func cheaperForms(q *query, b *sql.Block) {
	if b.Node.Kind != sql.Select {
		return
	}
	for _, match := range forms {
		var nodes []*sql.Node
		var found []*form
		for n := range b.Nodes() {
			if f := match(q, b, n); f != nil && !within(n, nodes) {
				nodes, found = append(nodes, n), append(found, f)
			}
		}
		if found == nil {
			continue
		}
		worth := saving{operators: q.computing(b, nodes...), remains: found[0].remains}
		if worth.remains == 0 {
			worth = q.savedAtUsualPace(worth.operators)
		}
		c := q.begin(worth)
		if c == nil {
			continue
		}
		for i, f := range found {
			c.replaceValue(nodes[i], f.text)
			if f.assume != nil {
				f.assume(c)
			}
		}
		c.Ordinary = found[0].ordinary
		c.offer(found[0].fault, found[0].why)
	}
}

func isCall(n *sql.Node, name string, arguments int) bool {
	return n.Is(sql.Call) && n.Name == name && n.Path == nil && len(n.Args) == arguments
}

// fieldOfRow is for a row that is turned into JSON to get at one of its fields.
func fieldOfRow(q *query, _ *sql.Block, n *sql.Node) *form {
	const withoutJSON = 0.15
	if !q.trino || !isCall(n, "json_extract_scalar", 2) || !n.First().Is(sql.Cast) || !strings.EqualFold(n.First().Name, "json") {
		return nil
	}
	row := n.First().First()
	path, _ := q.quoted(n.Args[1])
	field := strings.TrimPrefix(path, "$.")
	words := strings.FieldsFunc(q.typeOf(row), func(r rune) bool { return strings.ContainsRune("<>(),: ", r) })
	place := slices.Index(words, field)
	isNested := func(word string) bool { return oneOf(word, "struct row array map") }
	isFlat := len(words) > 0 && oneOf(words[0], "struct row") && !slices.ContainsFunc(words[1:], isNested)
	if !isFlat || place < 1 || place+1 == len(words) || field == path || field != quote(field) {
		return nil
	}
	if kind := familyOf(words[place+1]); q.refuses("JSON writes the field in its own way", kind != texts && kind != integers) {
		return nil
	}
	return &form{
		text: "CAST(" + q.operand(row) + "." + field + " AS varchar)", remains: withoutJSON,
		fault: q.in(row) + " is turned into JSON and parsed again for every row",
		why:   "Read the fields of " + q.in(row) + " directly, which also spares reading its other fields.",
	}
}

// guardedTry is for a TRY that raises and catches an error for each text that is no number, or no date in some format.
func guardedTry(q *query, _ *sql.Block, n *sql.Node) *form {
	const withoutErrors = 0.3
	column, pattern, wanted := q.tried(n)
	if !q.trino || pattern == "" || column.Kind != sql.Column || q.familyOf(column) != texts || q.parents[n].Name == "if" {
		return nil
	}
	source := q.soleSource(column)
	if source == nil || !isRelation(source) {
		return nil
	}
	text := "IF(regexp_like(" + q.in(column) + ", '" + pattern + "'), " + q.in(n) + ")"
	return &form{
		text: text, remains: withoutErrors,
		fault: "each value of " + q.in(column) + " that cannot be converted raises an error, which TRY then catches",
		why:   "Try the conversion only on values that look right.",
		assume: func(c *change) {
			assumption := "The values of " + q.in(column) + " that are " + wanted +
				" are written plainly, with no space around them."
			c.agrees(source, assumption, q.in(n), text)
		},
	}
}

// tried gives what a TRY converts, a pattern for the texts with which it can succeed, and a phrase for those.
func (q *query) tried(n *sql.Node) (value *sql.Node, pattern, wanted string) {
	if isCall(n, "try", 1) {
		n = n.First()
	} else if n.Kind != sql.TryCast {
		return nil, "", ""
	}
	if isCall(n, "date_parse", 2) {
		format, _ := q.quoted(n.Args[1])
		return n.First(), digitsFor(format), "in the format " + q.in(n.Args[1])
	}
	if n.Kind != sql.Cast && n.Kind != sql.TryCast {
		return nil, "", ""
	}
	for n.First().Is(sql.Cast) {
		n = n.First()
	}
	const number, year = `^[-+]?[0-9.]`, `^[0-9]+-`
	patterns := map[family]string{integers: `^[-+]?[0-9]+$`, decimals: number, floats: number, dates: year, timestamps: year}
	return n.First(), patterns[familyOf(n.Name)], "of type " + n.Name
}

// digitsFor writes a pattern for a format of date_parse that has only numbers and what stands between them, or gives "".
func digitsFor(format string) string {
	const number = "[0-9]+"
	fields := strings.NewReplacer("%Y", number, "%m", number, "%d", number, "%H", number, "%i", number, "%s", number)
	pattern := fields.Replace(format)
	if pattern == format || strings.Trim(strings.ReplaceAll(pattern, number, ""), "-/:. T") != "" {
		return ""
	}
	return "^" + strings.ReplaceAll(pattern, ".", "[.]") + "$"
}

func matchesPattern(n *sql.Node) bool {
	return isCall(n, "regexp_like", 2) || n.Name == "~" && len(n.Args) == 2
}

// tighterPattern is for a regular expression that starts with ".*". A match may start anywhere without it, and with it
// the rest of the text is gone through again from each position.
func tighterPattern(q *query, _ *sql.Block, n *sql.Node) *form {
	if !matchesPattern(n) || !strings.HasPrefix(q.in(n.Args[1]), "'") {
		return nil
	}
	pattern, _ := q.quoted(n.Args[1])
	rest, found := strings.CutPrefix(pattern, ".*")
	if !found {
		rest, found = strings.CutPrefix(pattern, "(.*)")
	}
	if !found || rest == "" || q.refuses("the wildcard is part of more", strings.ContainsAny(rest[:1], "?*+{|") || strings.Contains(rest, `\`)) {
		return nil
	}
	return &form{
		text:  q.text[n.From:n.Args[1].From] + sqltext.String(rest) + q.text[n.Args[1].To:n.To],
		fault: "a regular expression that starts with .* is tried again from every position",
		why:   "Leave out the .* at the start of the pattern, which matches the same texts without it.",
	}
}

// plainSearch is for a regular expression that only looks for fixed words.
func plainSearch(q *query, _ *sql.Block, n *sql.Node) *form {
	const mostWords = 3 // each LIKE goes through the text again
	const withLike = 0.5
	if !matchesPattern(n) {
		return nil
	}
	pattern, _ := q.quoted(n.Args[1])
	var tests []string
	for word := range strings.SplitSeq(pattern, "|") {
		start := "%"
		if word = strings.TrimSuffix(word, ".*"); strings.HasPrefix(word, "^") {
			start, word = "", word[1:]
		} else {
			word = strings.TrimPrefix(word, ".*")
		}
		if word == "" || q.refuses("the pattern is more than words", strings.ContainsAny(word, `\.^$*+?()[]{}%_'`)) {
			return nil
		}
		tests = append(tests, q.operand(n.First())+" LIKE '"+start+word+"%'")
	}
	if len(tests) > mostWords || !q.repeatable(n) {
		return nil
	}
	return &form{
		text: "(" + strings.Join(tests, " OR ") + ")", remains: withLike,
		fault: "a regular expression is run on every row to look for fixed text", why: "Use LIKE, which is far cheaper.",
	}
}

const textNames = "key url email name path ref token hash address street city title description text agent sku"

// byBytes is for text that a window sorts only to bring equal values together, for which the locale's rules are no use.
func byBytes(q *query, b *sql.Block, n *sql.Node) *form {
	const withoutLocale = 0.6
	known := q.familyOf(n)
	isText := known == texts || known == unknownFamily && endsWith(n, textNames)
	if !q.postgres() || n.Kind != sql.Column || !q.parents[n].Is(sql.PartitionBy) || !isText || b.Sources == nil {
		return nil
	}
	return &form{
		text: q.in(n) + ` COLLATE "C"`, remains: withoutLocale, ordinary: true,
		fault: "a window sorts " + q.in(n) + " by the rules of the locale",
		why:   "Compare " + q.in(n) + " byte by byte, which makes the same partitions and is quicker than a locale's rules.",
		assume: func(c *change) {
			if known != texts {
				c.assumeOfTypes(b, q.in(n)+" is text.", q.typeIn(b, n)+" IN ('text', 'character varying', 'character')")
			}
		},
	}
}
