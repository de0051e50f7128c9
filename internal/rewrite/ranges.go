package rewrite

// Filters that storage can use: a bare range in place of a function of a date, and the partition filter that a filter on
// a timestamp implies.

import (
	"slices"
	"strings"
	"time"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// period is a function of a column that gives the same for all of a day, a month, a quarter or a year.
type period struct {
	column *sql.Node
	unit   string
	layout string // of the constants that it is compared with
	isText bool   // its result, or for all we know its argument
	// Its text does not sort as its dates do, or has names that depend on the locale. So only an equality is rewritten,
	// and checked.
	isLoose bool
}

// layouts turns the engines' formats into Go's. The first match wins, so the names of months come before MM.
var layouts = strings.NewReplacer(
	"YYYY", "2006", "yyyy", "2006", "%Y", "2006",
	"FMMONTH", "January", "MMMM", "January", "%M", "January",
	"MON", "Jan", "MMM", "Jan", "%b", "Jan",
	"MM", "01", "%m", "01",
	"DD", "02", "dd", "02", "%d", "02",
)

// monthsIn gives the length of each unit but the day.
var monthsIn = map[string]int{"month": 1, "quarter": 3, "year": 12}

// setFormat reads a format that has a year, perhaps its month, and perhaps that month's day. Any other sets no unit.
func (p *period) setFormat(format string) {
	p.layout, p.isText = layouts.Replace(format), true
	fields := strings.NewReplacer("January", "01", "Jan", "01", "-", "", "/", "", ".", "", " ", "").Replace(p.layout)
	switch fields {
	case "2006":
		p.unit = "year"
	case "200601", "012006":
		p.unit = "month"
	case "20060102", "02012006", "01022006":
		p.unit = "day"
	}
	p.isLoose = !strings.HasPrefix(fields, "2006") || strings.Contains(p.layout, "Jan")
}

// datePart reads a call that takes the year or the month from a column, with the casts that BI tools put around it.
func (q *query) datePart(n *sql.Node) (unit string, column *sql.Node) {
	for n.Kind == sql.Cast && familyOf(strings.ToLower(n.Name)) == integers || isCall(n, "trunc", 1) {
		n = n.First()
	}
	args := n.Args
	if n.First().Is(sql.Phrase) {
		args = n.First().Args
	}
	switch {
	case isCall(n, "year", 1) || isCall(n, "month", 1):
		return n.Name, n.First()
	case n.Kind == sql.Call && len(args) == 2 && oneOf(n.Name, "extract date_part"):
		return q.unitOf(args[0]), args[1]
	}
	return "", nil
}

// numberedMonth reads year * 100 + month, and returns its column.
func (q *query) numberedMonth(n *sql.Node) *sql.Node {
	hundreds := n.First()
	if n.Name != "+" || len(n.Args) != 2 || hundreds.Name != "*" || len(hundreds.Args) != 2 || q.in(hundreds.Args[1]) != "100" {
		return nil
	}
	year, column := q.datePart(hundreds.First())
	if month, other := q.datePart(n.Args[1]); year != "year" || month != "month" || !q.same(column, other) {
		return nil
	}
	return column
}

func (q *query) period(n *sql.Node) *period {
	args := n.Args
	if n.First().Is(sql.Phrase) {
		args = n.First().Args
	}
	p := &period{column: n.First(), layout: time.DateOnly}
	switch unit, column := q.datePart(n); {
	case unit == "year":
		p.column, p.unit, p.layout = column, unit, "2006"
	case q.numberedMonth(n) != nil:
		p.column, p.unit, p.layout = q.numberedMonth(n), "month", "200601"
	case n.Kind == sql.Cast && familyOf(strings.ToLower(n.Name)) == dates, n.Kind == sql.Call && n.Name == "date":
		p.unit = "day"
		if inner := q.period(n.First()); inner != nil && inner.layout == time.DateOnly && !inner.isText {
			return inner
		}
	case n.Kind != sql.Call || n.Path != nil:
	case changesCase(n):
		if inner := q.period(n.First()); inner != nil && inner.isText {
			inner.isLoose = true
			return inner
		}
	case len(args) == 2 && n.Name == "date_trunc":
		p.column, p.unit = args[1], q.unitOf(args[0])
	case len(args) == 2 && oneOf(n.Name, "to_char date_format format_datetime"):
		format, _ := q.quoted(args[1])
		if n.Name == "to_char" {
			format = strings.ToUpper(format)
		}
		// Only date_format marks its fields with %. To format_datetime, Y is the year of the era and D the day of the year.
		isOwnNotation := (n.Name == "date_format") == strings.Contains(format, "%")
		hasOtherFields := n.Name == "format_datetime" && strings.ContainsAny(format, "YD")
		if isOwnNotation && !hasOtherFields {
			p.setFormat(format)
		}
	case len(args) == 3 && oneOf(n.Name, "substr substring") && q.in(args[1]) == "1" && args[0].Is(sql.Cast):
		length, _ := q.integer(args[2])
		p.setFormat("YYYY-MM-DD"[:min(max(length, 0), len(time.DateOnly))])
		p.column = args[0].First()
	}
	if !oneOf(p.unit, "day month quarter year") || !p.column.Is(sql.Column) {
		return nil
	}
	return p
}

func changesCase(n *sql.Node) bool { return isCall(n, "upper", 1) || isCall(n, "lower", 1) }

func (q *query) unitOf(n *sql.Node) string { return strings.ToLower(strings.Trim(q.in(n), "'")) }

// bounds gives the first day of the period that a constant stands for, and the day after its last.
func (q *query) bounds(p *period, constant *sql.Node) (from, to time.Time, ok bool) {
	if constant.Is(sql.Cast) && !p.isText || isCall(constant, "date", 1) || p.isLoose && changesCase(constant) {
		constant = constant.First()
	}
	text, isQuoted := q.quoted(constant)
	if !isQuoted {
		text = q.in(constant)
	}
	if !p.isText {
		text = strings.TrimSuffix(text, " 00:00:00")
	}
	from, err := time.Parse(p.layout, text)
	months := monthsIn[p.unit]
	isStart := months == 0 || from.Day() == 1 && (int(from.Month())-1)%months == 0
	if err != nil || q.refuses("a constant is not the start of a period", !isStart) {
		return from, to, false
	}
	if to = from.AddDate(0, months, 0); months == 0 {
		to = from.AddDate(0, 0, 1)
	}
	return from, to, to.Year() < 9999
}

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

// impliedRanges adds a filter on the partition key where the statement filters only on a time that goes with it.
func impliedRanges(q *query, b *sql.Block) {
	if !q.isPlain(b) {
		return
	}
	for _, source := range b.Sources {
		key, kind := q.partitionKey(source)
		filters := q.filtersOn(source)
		namesKey := func(column *sql.Node) bool { return q.References[column].Name == key }
		if key == "" || slices.ContainsFunc(q.distinctColumns(filters, is(source)), namesKey) {
			continue
		}
		column, from, to, tests := q.timeRange(filters)
		if column == nil {
			continue
		}
		const inThosePartitions = 0.25
		c := q.begin(saving{operators: q.reading(source), remains: inThosePartitions})
		if c == nil {
			continue
		}
		// A day on each side allows for time zones, and for rows that arrive after midnight.
		name, prefix := qualifier(source)+"."+quote(key), ""
		if q.trino && kind != texts {
			prefix = "DATE "
		}
		var implied []string
		if !from.IsZero() {
			implied = append(implied, name+" >= "+prefix+from.AddDate(0, 0, -1).Format("'2006-01-02'"))
		}
		if !to.IsZero() {
			implied = append(implied, name+" < "+prefix+to.AddDate(0, 0, 2).Format("'2006-01-02'"))
		}
		text := strings.Join(implied, " AND ")
		c.requireOf(source, text)
		c.assumeNone(b, "The rows in that range of "+q.in(column)+" have a "+key+" within a day of it.",
			"SELECT 1 AS found FROM "+q.in(source.Node)+where(append(q.terms(tests), "NOT coalesce("+text+", false)")))
		c.offer(called(source)+" is filtered on "+q.in(column)+" but partitioned by "+key+", so every partition is read",
			"Add the range of "+key+" that the filter implies, so that other partitions are skipped.")
	}
}

// partitionKey returns the column by which a table is split into days, or "".
func (q *query) partitionKey(source *sql.Source) (string, family) {
	var keys []string
	table, _ := q.tables.Lookup(source.Table)
	if table != nil {
		for _, key := range table.Partitioning.Value {
			keys = append(keys, key.Column)
		}
	}
	for _, scan := range ofKind(q.at(source.Node), plan.Scan) {
		if scan.Reads != nil {
			keys = append(keys, scan.Reads.PartitionKeys...)
		}
	}
	for _, key := range keys {
		kind := familyOf(q.scannedType(source, key))
		if column := table.Column(key); column != nil {
			kind = familyOf(column.Type.Value)
		}
		isNamedSo := endsWith(&sql.Node{Kind: sql.Column, Name: key}, "date day dt ds")
		if source.Block == nil && (kind == dates || isNamedSo && (kind == texts || kind == unknownFamily && !q.trino)) {
			return key, kind
		}
	}
	return "", unknownFamily
}

// timeRange finds the constant bounds that filters put on one column.
func (q *query) timeRange(filters []*sql.Node) (column *sql.Node, from, to time.Time, tests []*sql.Node) {
	dayOf := func(constant *sql.Node) time.Time {
		text, _ := q.quoted(constant)
		if constant.Is(sql.Cast) {
			text, _ = q.quoted(constant.First())
		}
		day, _ := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
		return day
	}
	for _, n := range filters {
		if n.Kind != sql.Comparison || !oneOf(n.Name, "= < <= > >= BETWEEN") || n.First().Kind != sql.Column {
			continue
		}
		low, high := dayOf(n.Args[1]), dayOf(n.Args[len(n.Args)-1])
		if low.IsZero() || high.IsZero() || high.Year() > 9000 || column != nil && !q.same(column, n.First()) {
			continue
		}
		column, tests = n.First(), append(tests, n)
		if n.Name[0] != '<' {
			from = low
		}
		if n.Name[0] != '>' {
			to = high
		}
	}
	return column, from, to, tests
}
