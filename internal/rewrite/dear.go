package rewrite

// Dear expressions: computed once for the statement, once for each distinct argument, or in a cheaper form.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// computing lists the operators that work out an expression for their rows.
func (q *query) computing(nodes ...*sql.Node) []*plan.Operator {
	return such(q.at(nodes...), func(op *plan.Operator) bool { return op.Kind != plan.Receive && op.Kind != plan.Local })
}

// callOnce makes a subquery of a call without columns, which PostgreSQL repeats for each row if it is VOLATILE.
func callOnce(q *query, b *sql.Block) {
	for _, call := range nodesOf(b, sql.Call) {
		isConstant := len(q.columnsIn(call.Span)) == 0 && !has(call, sql.Star) && !has(call, sql.Query)
		if !q.postgres() || b.Sources == nil || call.Function() != sql.UnknownFunction || !isConstant || !within(call, filtersOf(b)) {
			continue
		}
		operators := such(q.computing(call), func(op *plan.Operator) bool { return strings.Contains(op.Predicate, call.Name+"(") })
		c := q.begin(saving{operators: operators, remains: 0.2})
		if c == nil {
			continue
		}
		c.replace(call.Span, "(SELECT "+q.in(call)+")")
		c.assume(b, q.brief(call)+" gives the same each time that it is called, and changes nothing.",
			"SELECT count(DISTINCT coalesce(("+q.in(call)+")::text, '')) = 1 FROM generate_series(1, 20)")
		c.offer(q.brief(call)+" is called again for every row", "Call "+q.brief(call)+" once, in a subquery.")
	}
}

// isDear reports whether a function is slow enough to be worth looking up instead.
func isDear(n *sql.Node) bool {
	const dear = "sequence filter transform reduce levenshtein_distance similarity to_tsvector pgp_sym_decrypt " +
		"date_parse parse_datetime format_datetime date_format to_char to_timestamp try"
	isParser := strings.HasPrefix(n.Name, "regexp_") || strings.HasPrefix(n.Name, "url_") || strings.HasPrefix(n.Name, "json")
	if n.Kind == sql.Comparison || n.Kind == sql.Operation {
		return oneOf(n.Name, "~ ~* !~ !~* ILIKE") || n.Name == "SIMILAR TO"
	}
	return n.Kind == sql.Call && (oneOf(n.Name, dear) || isParser || n.Function() == sql.UnknownFunction)
}

// dearParts lists the largest expressions in a block's outputs and filters that hold something dear, and read one table.
func (q *query) dearParts(b *sql.Block) (parts []*sql.Node) {
	isPart := func(n *sql.Node) bool {
		dear := false
		for inner := range n.Nodes() {
			kind := inner.Function()
			if inner.Kind == sql.Query || inner.Kind == sql.Over || inner.Kind == sql.Star ||
				inner.Kind == sql.Call && kind != sql.Scalar && kind != sql.UnknownFunction {
				return false
			}
			dear = dear || isDear(inner)
		}
		isValue := n.Kind >= sql.Column && n.Kind <= sql.Case && n.Kind != sql.And
		return dear && isValue && q.soleSource(n) != nil && !q.isPerGroup(b, n)
	}
	clauses := append(outputsOf(b.Node), b.Node.Child(sql.Where), b.Node.Child(sql.GroupBy))
	for _, clause := range clauses {
		for n := range clause.NodesWhile(func(n *sql.Node) bool {
			return n.Kind != sql.Query && n.Kind != sql.Lambda && !slices.Contains(parts, n)
		}) {
			if isPart(n) {
				parts = append(parts, n)
			}
		}
	}
	return parts
}

// hasFewValues reports whether a column is likely to repeat its values many times.
func (q *query) hasFewValues(column *sql.Node) bool {
	if known := q.declared(column); known != nil && known.Distinct.Known() {
		return known.Distinct.Value < 0.1*q.rowsOf(q.References[column].Source)
	}
	const labels = "agent ua referrer referer domain host type code status currency country city tz zone category " +
		"channel source version region postcode zip model name title label path page url tag tags sku"
	return q.likelyFamily(column) == dates || endsWith(column, labels)
}

// computeOnce works dear expressions out once for each distinct value of their columns, and joins the results.
func computeOnce(q *query, b *sql.Block) {
	if !q.isPlain(b) || b.Outer != nil {
		return
	}
	for _, source := range b.Sources {
		parts := slices.DeleteFunc(q.dearParts(b), func(n *sql.Node) bool {
			hasMany := func(column *sql.Node) bool {
				return q.References[column].Name == "" || !q.hasFewValues(column) && !q.exhaustive
			}
			return q.soleSource(n) != source || slices.ContainsFunc(q.distinctColumns([]*sql.Node{n}, is(source)), hasMany) ||
				q.refuses("a guard keeps it from some rows", q.mayFail(n) && (len(b.Sources) > 1 || within(n, nodesOf(b, sql.When))))
		})
		columns := q.distinctColumns(parts, is(source))
		if len(parts) == 0 || len(columns) > 2 || source.Nullable || !isRelation(source) {
			continue
		}
		hasManyForms := func(column *sql.Node) bool {
			return slices.Contains([]family{decimals, floats, zoned}, q.familyOf(column))
		}
		if q.refuses("equal values may be written differently", slices.ContainsFunc(columns, hasManyForms)) {
			continue
		}
		c := q.begin(saving{operators: q.computing(parts...), remains: 0.3})
		if c == nil {
			continue
		}
		c.lookUp(source, parts, columns)
	}
}

func (c *change) lookUp(source *sql.Source, parts, columns []*sql.Node) {
	b := source.Owner
	values, results := c.summary(c.name("distinct_"+called(source))), c.summary(c.name("computed"))
	var on []string
	for _, column := range columns {
		value := values.key(c.in(column), "each_"+column.Name)
		on = append(on, results.column(value, "for_"+column.Name)+" = "+c.in(column))
	}
	filters := slices.DeleteFunc(c.filtersOn(source), func(n *sql.Node) bool {
		return slices.ContainsFunc(parts, func(p *sql.Node) bool { return n.Holds(p.Span) })
	})
	for _, n := range parts {
		computed := c.print(n, func(column *sql.Node) string {
			if i := slices.IndexFunc(columns, func(other *sql.Node) bool { return c.same(column, other) }); i >= 0 && c.References[column].Source != nil {
				return values.columns[c.in(columns[i])]
			}
			return ""
		})
		result := results.column(computed, c.wishFor("from", n))
		// A NULL matches nothing, so its row computes the expression itself.
		if !nullWith(n, anyColumn) || len(columns) > 1 {
			result = "CASE WHEN " + strings.Join(c.each(columns), " IS NULL OR ") + " IS NULL THEN " + c.in(n) + " ELSE " + result + " END"
		}
		c.replaceValue(n, result)
		if !c.repeatable(n) {
			c.agrees(source, c.brief(n)+" gives the same for the same arguments, and changes nothing.", c.operand(n), c.operand(n))
		}
	}
	from := newLine + "FROM " + values.named(newLine+"FROM "+c.in(source.Node)+where(c.terms(filters)))
	if c.postgres() { // which would otherwise merge the subquery, and compute after the join
		from += newLine + "OFFSET 0"
	}
	c.joinTo(b, joining("LEFT JOIN", results.named(from), on))
	c.Ordinary = true
	c.offer(c.brief(parts[0])+" is computed for every row, although its arguments repeat",
		"Compute "+c.brief(parts[0])+" once for each distinct "+c.listed(columns)+", and join the results.")
}

// form is a cheaper way to write an expression.
type form struct {
	text    string
	fault   string
	why     string
	remains float64
	assume  func(*change)
}

var forms = []func(*query, *sql.Block, *sql.Node) *form{topOfArray, sizeOfSet, fieldOfRow, guardedCast, plainSearch}

// cheaperForms replaces all the expressions of one form in a block together.
func cheaperForms(q *query, b *sql.Block) {
	if b.Node.Kind != sql.Select || b.Sources == nil {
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
			c.agrees(source, "The numbers in "+q.in(column)+" are written plainly, with no space around them.", q.in(n), text)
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
	for _, word := range strings.Split(pattern, "|") {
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
