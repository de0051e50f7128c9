package rewrite

// JSON that is parsed again for each value that is taken from it.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

// Parsing a whole document costs about as much as this many lookups in its text.
const lookupsForAParse = 3

// keyOf returns the key that n looks up at the top of a column of JSON text, or "".
func (q *query) keyOf(n *sql.Node) string {
	if len(n.Args) != 2 || !n.First().Is(sql.Column) {
		return ""
	}
	key, _ := q.quoted(n.Args[1])
	if q.postgres() && n.Name == "->>" && q.typeOf(n.First()) != "jsonb" {
		return key
	}
	field, atTop := strings.CutPrefix(key, "$.")
	if q.trino && isCall(n, "json_extract_scalar", 2) && q.familyOf(n.First()) == texts && atTop && field == quote(field) {
		return field
	}
	return ""
}

// lookupsIn lists a block's lookups in the first column that has any, and their keys.
func (q *query) lookupsIn(b *sql.Block) (lookups []*sql.Node, keys []string) {
	for n := range b.Nodes() {
		key := q.keyOf(n)
		if key == "" || lookups != nil && !q.same(n.First(), lookups[0].First()) {
			continue
		}
		lookups = append(lookups, n)
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return lookups, keys
}

func parseOnce(q *query, b *sql.Block) {
	lookups, keys := q.lookupsIn(b)
	if b.Sources == nil || len(keys) <= lookupsForAParse || !q.isPlain(b) {
		return
	}
	column := lookups[0].First()
	source := q.soleSource(column)
	if source == nil || source.Owner != b || !isRelation(source) {
		return
	}
	if q.refuses("the parsed column would show", showsAllOf(source)) {
		return
	}
	c := q.begin(saving{operators: q.computing(b, lookups...), remains: lookupsForAParse / float64(len(keys)+1)})
	if c == nil {
		return
	}
	parsed := q.in(column) + "::jsonb"
	safeValues := "not objects or arrays, nor numbers with an exponent"
	if q.trino {
		parsed = "TRY(CAST(json_parse(" + q.in(column) + ") AS row(" + strings.Join(keys, " varchar, ") + " varchar)))"
		safeValues = "strings or whole numbers, under keys that differ in more than case"
	}
	take := func(document string, lookup *sql.Node) string {
		if q.trino {
			return document + "." + q.keyOf(lookup)
		}
		return document + " ->> " + q.in(lookup.Args[1])
	}
	name := c.name("parsed_" + column.Name)
	var differences []string
	for _, lookup := range lookups {
		c.replaceValue(lookup, take(qualifier(source)+"."+name, lookup))
		differences = append(differences, q.differ("("+q.in(lookup)+")", "("+take(parsed, lookup)+")"))
	}
	assumption := "The values that are taken from " + q.in(column) + " are " + safeValues + "."
	c.assumeNone(b, assumption, "SELECT 1 AS found FROM "+q.in(source.Node)+clause("WHERE", differences, newLine+"   OR "))
	c.computeFirst(source, parsed+" AS "+name, lookups)
	c.offer(q.in(column)+" is parsed again for each of "+strconv.Itoa(len(keys))+" values",
		"Parse "+q.in(column)+" once, in a subquery, and take the values from that.")
}
