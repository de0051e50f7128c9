package rewrite

// Joins on a range. The range is first joined to the few distinct values, or buckets of values, that the other table
// has. That table then joins by equality.

import (
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// rangeJoin is a table whose rows each match a range of one column of another.
type rangeJoin struct {
	ranges, points *sql.Source
	point          *sql.Node
	conditions     []*sql.Node
	low, high      *sql.Node // if the conditions bound the point on both sides
	hasKey         bool
}

func (j *rangeJoin) isBounded() bool { return j.low != nil && j.high != nil }

func (q *query) rangeJoin(source *sql.Source) *rangeJoin {
	j := &rangeJoin{ranges: source}
	for _, c := range q.conditionsOn(source) {
		others := q.distinctColumns([]*sql.Node{c.Node}, func(other *sql.Source) bool { return other != source })
		switch {
		case q.equates(c.Node, source) != nil:
			j.hasKey = true
		case len(others) != 1 || has(c.Node, sql.Query) || !q.repeatable(c.Node) || q.mayFail(c.Node):
		case j.point == nil || q.same(j.point, others[0]):
			j.point, j.conditions = others[0], append(j.conditions, c.Node)
			j.noteBounds(q, c.Node)
		}
	}
	if j.point == nil {
		return nil
	}
	j.points = q.References[j.point].Source
	if j.points.Owner != source.Owner || !standsAlone(source) || !isRelation(j.points) || source.Alias == "" ||
		q.refuses("a bucket would show", showsAllOf(source)) ||
		q.refuses("a NULL may be in a range", !q.rejectNull(j.conditions, j.point)) {
		return nil
	}
	return j
}

func (j *rangeJoin) noteBounds(q *query, n *sql.Node) {
	isOwn := func(side *sql.Node) bool { return q.readsOnly(side, j.ranges) }
	if n.Name == "BETWEEN" && n.First().Kind == sql.Column && !isOwn(n.First()) && isOwn(n.Args[1]) && isOwn(n.Args[2]) {
		j.low, j.high = n.Args[1], n.Args[2]
	}
	switch link := q.links(n, j.ranges); {
	case link == nil || link.other.Kind != sql.Column || link.operator == "<>":
	case link.operator[0] == '<':
		j.low = link.own
	case link.operator[0] == '>':
		j.high = link.own
	}
}

func keyRangeJoins(q *query, b *sql.Block) {
	if len(b.Sources) < 2 || !q.isPlain(b) {
		return
	}
	for _, source := range b.Sources {
		j := q.rangeJoin(source)
		if j == nil || q.rowsOf(source) > q.rowsOf(j.points) && !q.exhaustive {
			continue
		}
		kind, isBounded := q.likelyFamily(j.point), j.isBounded()
		isNumber := kind == integers || kind == decimals || kind == floats || kind == unknownFamily && q.postgres()
		c := q.begin(q.savedByRangeKey(j))
		switch {
		case c == nil:
			continue
		case isBounded && (kind == timestamps || kind == zoned && !q.trino):
			c.bucketByHour(j)
		case isBounded && isNumber && isRelation(source) && !j.points.Nullable && !showsAllOf(j.points):
			c.bucketByWidth(j)
		default:
			c.joinByValue(j)
		}
		c.offer("the join of "+called(source)+" has only a range to go by, so each row meets many",
			"First match "+called(source)+" with the few distinct values or buckets of "+q.in(j.point)+
				", which gives the join a key to hash on.")
	}
}

// savedByRangeKey is most of a join that has no key. One that has a key may still test many ranges for each row.
func (q *query) savedByRangeKey(j *rangeJoin) saving {
	const fewRanges = 1e5
	const withManyValues = 0.7 // which an open range must all be matched with
	kind, joins := q.likelyFamily(j.point), ofKind(q.at(j.conditions...), plan.Join)
	worth := q.savedByKey(j.conditions...)
	if j.hasKey && kind == dates && q.rowsOf(j.ranges) < fewRanges { // it tests all the ranges of a key
		worth = saving{operators: joins, remains: q.pairsKept(j)}
	}
	slow := q.savedAtUsualPace(joins)
	if j.hasKey && j.isBounded() && slow.remains < worth.remains {
		worth = slow // the key is too coarse to help
	}
	if kind != dates && !j.isBounded() && !q.hasFewValues(j.point) {
		worth.remains = max(worth.remains, withManyValues)
	}
	return worth
}

// pairsKept guesses what part of the pairs with one key pass the range. Few do, if it ends where the next starts.
func (q *query) pairsKept(j *rangeJoin) float64 {
	const few = 0.4
	if len(j.conditions) < 2 && !j.isBounded() {
		return 1
	}
	if j.high != nil && q.rowsJoined(j.ranges.Owner) > 2*q.rowsOf(j.points) {
		return 1
	}
	return few
}

// spread replaces the ranges by one row for each value that a range holds, and returns that value's column.
func (c *change) spread(j *rangeJoin, values *summary, value, from string, conditions []string) string {
	join := joining("JOIN", values.named(from), conditions)
	filters := where(c.terms(c.filtersOn(j.ranges)))
	c.wrap(j.ranges, c.columnsFor(j.ranges, value)+newLine+"FROM "+c.in(j.ranges.Node)+join+filters)
	return qualifier(j.ranges) + strings.TrimPrefix(value, values.alias)
}

// addKey puts an equality before the conditions on the range. Those stay, since a bucket only narrows the search.
func (c *change) addKey(j *rangeJoin, left, right string) {
	c.insert(c.withBrackets(j.conditions[0]).From, left+" = "+right+newLine+"  AND ")
}

func (c *change) joinByValue(j *rangeJoin) {
	values := c.summary(c.name(j.point.Name + "_values"))
	value := values.key(c.in(j.point), "for_"+j.point.Name)
	var conditions []string
	for _, n := range j.conditions {
		conditions = append(conditions, term(n, c.print(n, func(column *sql.Node) string {
			if column.Kind == sql.Column && c.same(column, j.point) {
				return value
			}
			return ""
		})))
	}
	c.drop(j.conditions[1:]...)
	c.replace(j.conditions[0].Span, c.spread(j, values, value, c.from(j.points), conditions)+" = "+c.in(j.point))
}

func (c *change) bucketByHour(j *rangeJoin) {
	if c.familyOf(j.point) == unknownFamily {
		b := j.ranges.Owner
		c.assumeOfTypes(b, c.brief(j.point)+" is a timestamp.", c.typeIn(b, j.point)+" LIKE 'timestamp%'")
	}
	hours := c.summary(c.name(j.point.Name + "_hours"))
	hourOf := "date_trunc('hour', " + c.in(j.point) + ")"
	hour := hours.key(hourOf, "for_hour")
	conditions := []string{hour + " <= " + c.operand(j.high), hour + " + INTERVAL '1' HOUR > " + c.operand(j.low)}
	if !c.trino {
		conditions[1] = hour + " + INTERVAL '1 hour' > " + c.operand(j.low)
	}
	c.addKey(j, c.spread(j, hours, hour, c.from(j.points), conditions), hourOf)
}

// bucketByWidth cuts the span of the ranges' starts into a thousand buckets. Any width would give the same rows.
func (c *change) bucketByWidth(j *rangeJoin) {
	b, float := j.ranges.Owner, "double precision"
	if c.trino {
		float = "double"
	}
	if c.familyOf(j.point) == unknownFamily {
		const numbers = "('smallint', 'integer', 'bigint', 'numeric', 'double precision')"
		c.assumeOfTypes(b, c.brief(j.point)+" is a number.", c.typeIn(b, j.point)+" IN "+numbers)
	}
	asFloat := func(value string) string { return "CAST(" + value + " AS " + float + ")" }
	scale := c.summary(c.name("scale"))
	span := asFloat("max("+c.in(j.low)+")") + " - " + asFloat("min("+c.in(j.low)+")")
	width := scale.column("coalesce(nullif("+span+", 0) / 1000, 1)", "bucket_width")
	bucketOf := func(n *sql.Node, width string) string { return "floor(" + asFloat(c.in(n)) + " / " + width + ")" }
	withScale := joining("", scale.named(c.from(j.ranges)), nil)
	scaled := newLine + "FROM " + c.in(j.points.Node) + withScale + where(c.terms(c.filtersOn(j.points)))
	buckets := c.summary(c.name(j.point.Name + "_buckets"))
	bucket, kept := buckets.key(bucketOf(j.point, width), "for_bucket"), buckets.key(width, "width")
	own := c.name("bucket")
	c.wrap(j.points, c.columnsFor(j.points, bucketOf(j.point, width)+" AS "+own)+scaled)
	holds := bucket + " BETWEEN " + bucketOf(j.low, kept) + " AND " + bucketOf(j.high, kept)
	c.addKey(j, c.spread(j, buckets, bucket, scaled, []string{holds}), qualifier(j.points)+"."+own)
}
