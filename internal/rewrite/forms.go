package rewrite

// Expressions that have a cheaper form.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

// form is a cheaper way to write an expression.
type form struct {
	text     string
	fault    string
	why      string
	remains  float64
	assume   func(*change)
	ordinary bool
}

var forms = []func(*query, *sql.Block, *sql.Node) *form{topOfArray, sizeOfSet, fieldOfRow, guardedCast, plainSearch, anyRow, manyPercentiles, byBytes}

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
		c := q.begin(saving{operators: q.computing(nodes...), remains: found[0].remains})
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

// topOfArray is for the first elements of a sorted array_agg.
func topOfArray(q *query, b *sql.Block, n *sql.Node) *form {
	isFirst := (n.Kind == sql.Subscript || isCall(n, "element_at", 2)) && len(n.Args) == 2 && q.in(n.Args[1]) == "1"
	isSlice := q.trino && isCall(n, "slice", 3) && q.in(n.Args[1]) == "1"
	if !isFirst && !isSlice || !isCall(n.First(), "array_agg", 2) || n.First().First().Is(sql.Distinct) || hasGroupingSets(b) {
		return nil
	}
	value, order := n.First().First(), n.First().Child(sql.OrderBy)
	if len(order.Arguments()) != 1 {
		return nil
	}
	key, function := order.First().First(), map[string]string{"desc": "max", "": "min"}[order.First().Name]
	arguments, count := q.in(value), 1
	isOwnKey := q.same(value, key)
	if !isOwnKey {
		function, arguments = function+"_by", arguments+", "+q.in(key)
	}
	if isSlice {
		count, _ = q.integer(n.Args[2])
		arguments += ", " + strconv.Itoa(count)
	}
	if count < 1 || count > 10_000 || !isOwnKey && (!q.trino || isSlice) {
		return nil
	}
	return &form{
		text: function + "(" + arguments + ")", remains: 0.15,
		fault: "array_agg collects and sorts every value of a group, to keep " + strconv.Itoa(count),
		why:   "Use " + function + "(" + arguments + "), which holds only the best so far.",
		assume: func(c *change) {
			c.neverNull(b, []*sql.Node{key}, nil)
			if _, written := q.sortKeys(order); !isOwnKey {
				c.assumeNoTies(b, "No rows of a group tie for first place by "+q.brief(key)+".", q.joined(b, nil), q.each(q.keysOf(b)), written, 1)
			}
		},
	}
}

// sizeOfSet is for an array that is made only to count its distinct elements.
func sizeOfSet(q *query, b *sql.Block, n *sql.Node) *form {
	if !q.trino || !isCall(n, "cardinality", 1) || !isCall(n.First(), "array_distinct", 1) || !isCall(n.First().First(), "array_agg", 1) {
		return nil
	}
	value := n.First().First().First()
	if value.Is(sql.Distinct) {
		value = value.First()
	}
	return &form{
		text: "nullif(count(DISTINCT " + q.in(value) + "), 0)", remains: 0.5,
		fault:  "array_agg collects every value of a group, only for them to be counted",
		why:    "Count the distinct values without building an array.",
		assume: func(c *change) { c.neverNull(b, []*sql.Node{value}, nil) },
	}
}

// fieldOfRow is for a row that is turned into JSON to get at one of its fields.
func fieldOfRow(q *query, _ *sql.Block, n *sql.Node) *form {
	if !q.trino || !isCall(n, "json_extract_scalar", 2) || !n.First().Is(sql.Cast) || !strings.EqualFold(n.First().Name, "json") {
		return nil
	}
	row := n.First().First()
	path, _ := q.quoted(n.Args[1])
	field := strings.TrimPrefix(path, "$.")
	words := strings.FieldsFunc(q.typeOf(row), func(r rune) bool { return strings.ContainsRune("<>(),: ", r) })
	place := slices.Index(words, field)
	isFlat := len(words) > 0 && oneOf(words[0], "struct row") && !slices.ContainsFunc(words[1:], func(word string) bool { return oneOf(word, "struct row array map") })
	if !isFlat || place < 1 || place+1 == len(words) || field == path || field != quote(field) {
		return nil
	}
	if kind := familyOf(words[place+1]); q.refuses("JSON writes the field in its own way", kind != texts && kind != integers) {
		return nil
	}
	return &form{
		text: "CAST(" + q.operand(row) + "." + field + " AS varchar)", remains: 0.15,
		fault: q.in(row) + " is turned into JSON and parsed again for every row",
		why:   "Read the fields of " + q.in(row) + " directly, which also spares reading its other fields.",
	}
}

// guardedCast is for TRY(CAST(text AS a number)), which raises and catches an error for each value that is none.
func guardedCast(q *query, _ *sql.Block, n *sql.Node) *form {
	cast := n
	if isCall(n, "try", 1) && n.First().Is(sql.Cast) {
		cast = n.First()
	} else if n.Kind != sql.TryCast {
		return nil
	}
	for cast.First().Is(sql.Cast) {
		cast = cast.First()
	}
	column := cast.First()
	pattern := map[family]string{integers: `^[-+]?[0-9]+$`, decimals: `^[-+]?[0-9.]`, floats: `^[-+]?[0-9.]`}[familyOf(strings.ToLower(cast.Name))]
	source := q.soleSource(column)
	if !q.trino || pattern == "" || column.Kind != sql.Column || q.familyOf(column) != texts || source == nil || !isRelation(source) || q.parents[n].Name == "if" {
		return nil
	}
	text := "IF(regexp_like(" + q.in(column) + ", '" + pattern + "'), " + q.in(n) + ")"
	return &form{
		text: text, remains: 0.3,
		fault: "each value of " + q.in(column) + " that is no number raises an error, which TRY then catches",
		why:   "Try the cast only on values that look like numbers.",
		assume: func(c *change) {
			c.agrees(source, "The values of "+q.in(column)+" that are of type "+cast.Name+" are written plainly, with no space around them.", q.in(n), text)
		},
	}
}

// plainSearch is for a regular expression that only looks for fixed words.
func plainSearch(q *query, _ *sql.Block, n *sql.Node) *form {
	if !isCall(n, "regexp_like", 2) && (n.Name != "~" || len(n.Args) != 2) {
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
	if len(tests) > 3 || !q.repeatable(n) {
		return nil
	}
	return &form{
		text: "(" + strings.Join(tests, " OR ") + ")", remains: 0.5,
		fault: "a regular expression is run on every row to look for fixed text", why: "Use LIKE, which is far cheaper.",
	}
}

// anyRow is for a count that is only compared with zero.
func anyRow(q *query, _ *sql.Block, n *sql.Node) *form {
	test := compares(n, func(side *sql.Node) bool { return side.Kind == sql.Query })
	if test == nil {
		return nil
	}
	sub := q.Subqueries[test.own]
	prefix, isAny := map[string]string{"> 0": "", ">= 1": "", "<> 0": "", "= 0": "NOT ", "< 1": "NOT "}[test.operator+" "+q.in(test.other)]
	if !isAny || sub.Node.Kind != sql.Select || sub.Sources == nil || hasWith(sub) || len(sub.Results) != 1 || !isCall(sub.Results[0].Value, "count", 1) {
		return nil
	}
	if q.refuses("a count is not of all the rows", q.aggregate(sub.Results[0].Value).value != nil || sub.Query.To != sourcesOf(sub).To) {
		return nil
	}
	text := prefix + "EXISTS (SELECT 1 " + sourcesOf(sub).In(q.text) + ")"
	if sub.Outer == nil { // Greenplum stops its segments only for a LIMIT
		text = "(SELECT count(*) FROM (SELECT 1 AS found " + sourcesOf(sub).In(q.text) + " LIMIT 1) first_row) " + test.operator + " " + q.in(test.other)
	}
	return &form{
		text: text, remains: 0.1,
		fault: "all the matching rows of " + called(sub.Sources[0]) + " are counted, only to learn whether there is one",
		why:   "Stop at the first row of " + called(sub.Sources[0]) + " that matches.",
	}
}

// manyPercentiles is for percentiles of one value, each of which sorts or digests the rows again. The engines work equal
// calls out once.
func manyPercentiles(q *query, b *sql.Block, n *sql.Node) *form {
	fraction := q.fractionOf(n)
	if fraction == nil {
		return nil
	}
	without := func(n, fraction *sql.Node) (before, after string) {
		return q.text[n.From:fraction.From], q.text[fraction.To:n.To]
	}
	before, after := without(n, fraction)
	var fractions []string
	for _, a := range q.aggregatesOf(b) {
		if other := q.fractionOf(a.Node); other != nil && !slices.Contains(fractions, q.in(other)) {
			if start, end := without(a.Node, other); start == before && end == after {
				fractions = append(fractions, q.in(other))
			}
		}
	}
	if len(fractions) < 2 {
		return nil
	}
	place := strconv.Itoa(slices.Index(fractions, q.in(fraction)) + 1)
	return &form{
		text: "(" + before + "ARRAY[" + strings.Join(fractions, ", ") + "]" + after + ")[" + place + "]", remains: 0.1 + 1/float64(len(fractions)),
		fault: "each of " + strconv.Itoa(len(fractions)) + " percentiles goes through the same values again",
		why:   "Ask for all the percentiles in one call, with an array of fractions.",
	}
}

// fractionOf returns the constant of a percentile, or nil.
func (q *query) fractionOf(n *sql.Node) (fraction *sql.Node) {
	switch {
	case !isAggregate(q, n):
	case q.trino && isCall(n, "approx_percentile", 2):
		fraction = n.Args[1]
	case q.postgres() && n.Kind == sql.Ordered && oneOf(n.First().Name, "percentile_cont percentile_disc"):
		fraction = n.First().First()
	}
	if !fraction.Is(sql.Literal) {
		return nil
	}
	return fraction
}

// byBytes is for text that a window sorts only to bring equal values together, for which the locale's rules are no use.
func byBytes(q *query, b *sql.Block, n *sql.Node) *form {
	known := q.familyOf(n)
	isText := known == texts || known == unknownFamily && endsWith(n, "key url email name path ref token hash")
	if !q.postgres() || n.Kind != sql.Column || !q.parents[n].Is(sql.PartitionBy) || !isText || b.Sources == nil {
		return nil
	}
	return &form{
		text: q.in(n) + ` COLLATE "C"`, remains: 0.6, ordinary: true,
		fault: "a window sorts " + q.in(n) + " by the rules of the locale",
		why:   "Compare " + q.in(n) + " byte by byte, which makes the same partitions and is quicker than a locale's rules.",
		assume: func(c *change) {
			if known != texts {
				c.assumeOfTypes(b, q.in(n)+" is text.", q.typeIn(b, n)+" IN ('text', 'character varying', 'character')")
			}
		},
	}
}
