package rewrite

// A bare range in place of a function of a date. Storage can skip partitions and blocks only by the column itself.

import (
	"slices"
	"strings"
	"time"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// day writes a date to compare a column with. PostgreSQL reads a plain string as of the column's own type.
func (q *query) day(column *sql.Node, day time.Time) string {
	if text := "'" + day.Format(time.DateOnly) + "'"; !q.trino || q.familyOf(column) == texts {
		return text
	}
	return "DATE '" + day.Format(time.DateOnly) + "'"
}

func (q *query) between(column *sql.Node, from, to time.Time) string {
	var tests []string
	if !from.IsZero() {
		tests = append(tests, q.in(column)+" >= "+q.day(column, from))
	}
	if !to.IsZero() {
		tests = append(tests, q.in(column)+" < "+q.day(column, to))
	}
	return strings.Join(tests, " AND ")
}

// bareRange writes a condition on a period as one on its column, or returns "".
func (q *query) bareRange(n *sql.Node, others []condition) (text string, p *period, month *sql.Node) {
	operator, constants := n.Name, n.Args[1:]
	if p = q.period(n.First()); p == nil && mirrored[n.Name] != "" {
		operator, constants, p = mirrored[n.Name], n.Args[:1], q.period(n.Args[1])
	}
	if p == nil || !oneOf(operator, "= < <= > >= BETWEEN IN") ||
		q.refuses("a text does not sort as its date", p.isLoose && !oneOf(operator, "= IN")) {
		return "", nil, nil
	}
	var ranges []string
	var first, never time.Time
	for i, constant := range constants {
		from, to, ok := q.bounds(p, constant)
		switch {
		case !ok:
			return "", nil, nil
		case operator == "BETWEEN" && i == 0:
			first = from
			continue
		case operator == "BETWEEN":
			from = first
		case operator == "=" && p.unit == "year":
			if number, test := q.monthOf(p.column, others); test != nil {
				from, to, month = from.AddDate(0, number-1, 0), from.AddDate(0, number, 0), test
			}
		case operator == "<":
			from, to = never, from
		case operator == "<=":
			from = never
		case operator == ">":
			from, to = to, never
		case operator == ">=":
			to = never
		}
		ranges = append(ranges, q.between(p.column, from, to))
	}
	if len(ranges) > 1 {
		return "(" + strings.Join(ranges, " OR ") + ")", p, nil
	}
	return ranges[0], p, month
}

// monthOf finds the condition that gives the month of a column.
func (q *query) monthOf(column *sql.Node, conditions []condition) (month int, test *sql.Node) {
	for _, c := range conditions {
		if !isComparison(c.Node, "=") {
			continue
		}
		unit, of := q.datePart(c.First())
		if number, _ := q.integer(c.Args[1]); unit == "month" && q.same(of, column) && number >= 1 && number <= 12 {
			return number, c.Node
		}
	}
	return 0, nil
}

func bareRanges(q *query, b *sql.Block) {
	conditions := conditionsOf(b)
	for _, c := range conditions {
		if c.Kind != sql.Comparison {
			continue
		}
		beside := slices.DeleteFunc(slices.Clone(conditions), func(other condition) bool { return other.join != c.join })
		text, p, month := q.bareRange(c.Node, beside)
		source := q.soleSource(c.Node)
		if text == "" || source == nil || source.Owner != b || !isRelation(source) {
			continue
		}
		known := q.familyOf(p.column)
		change := q.begin(q.savedByRange(source, c.Node))
		mayBeDate := slices.Contains([]family{unknownFamily, dates, timestamps, zoned, texts}, known)
		if change == nil || q.refuses("the column is no date", !mayBeDate) {
			continue
		}
		old := q.in(c.Node)
		change.replace(c.Span, text)
		if month != nil {
			change.drop(month)
			old += " AND " + q.in(month)
		}
		// Text may be in another layout, each of Trino's values has its own zone, and to_char gives NULL for infinity.
		acceptsText := (p.unit == "day" || p.isText) && !oneOf(c.First().Name, "to_char date_trunc")
		mayBeText := known == texts || known == unknownFamily && acceptsText
		mayHaveZone := q.trino && known != dates && known != timestamps
		isOpen := !strings.Contains(text, " AND ")
		if mayBeText || mayHaveZone || p.isText && isOpen || p.isLoose {
			change.agrees(source, "The range keeps the same rows as "+q.brief(c.Node)+".", "("+old+")", "("+text+")")
		}
		change.offer("a function hides "+q.in(p.column)+" from the filter on "+called(source),
			"Filter on "+q.in(p.column)+" itself, so that the engine can skip partitions and blocks, and estimate the rows.")
	}
}

// savedByRange is most of a scan, and something of what was planned from its poor estimate.
func (q *query) savedByRange(source *sql.Source, condition *sql.Node) saving {
	scans := q.reading(source)
	if source.Block != nil {
		scans = q.at(condition)
	}
	const inTheRange = 0.2
	s := saving{operators: scans, remains: inTheRange}
	for _, scan := range ofKind(scans, plan.Scan) {
		if q.trino && scan.Where == nil { // it has worked the function out for each partition
			s.remains = 1
		}
	}
	return s
}
