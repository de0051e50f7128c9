package rewrite

// Reading the many ways in which SQL names the day, month, quarter or year of a column, and the dates that such a period
// runs between.

import (
	"fmt"
	"strings"
	"time"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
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
	for n.Kind == sql.Cast && familyOf(n.Name) == integers || isCall(n, "trunc", 1) {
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
	case n.Kind == sql.Cast && familyOf(n.Name) == dates, n.Kind == sql.Call && n.Name == "date":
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
	from, fits := readDay(p.layout, text)
	months := monthsIn[p.unit]
	isStart := months == 0 || from.Day() == 1 && (int(from.Month())-1)%months == 0
	if !fits || q.refuses("a constant is not the start of a period", !isStart) {
		return from, to, false
	}
	if to = from.AddDate(0, months, 0); months == 0 {
		to = from.AddDate(0, 0, 1)
	}
	return from, to, to.Year() < 9999
}

// readDay does what time.Parse would, for layouts of a date alone. That function knows every layout, and the page would
// have to download them all.
func readDay(layout, text string) (day time.Time, fits bool) {
	if at := strings.Index(layout, "Jan"); at >= 0 {
		name := "Jan"
		if strings.Contains(layout, "January") {
			name = "January"
		}
		layout, text = strings.Replace(layout, name, "01", 1), withMonthNumber(text, at, name == "Jan")
	}
	if len(text) != len(layout) {
		return day, false
	}
	// Writing the date again shows that what stands between its fields is right too.
	fields, again := []string{"0001", "01", "01"}, layout
	for i, field := range []string{"2006", "01", "02"} {
		if at := strings.Index(layout, field); at >= 0 {
			fields[i] = text[at : at+len(field)]
			again = again[:at] + fields[i] + again[at+len(field):]
			layout = strings.Replace(layout, field, strings.Repeat("_", len(field)), 1)
		}
	}
	midnight, _ := scan.Time(strings.Join(fields, "-") + " 00:00:00")
	if again != text || !midnight.Known() {
		return day, false
	}
	return time.UnixMicro(int64(midnight.Value)).UTC(), true
}

// withMonthNumber puts two digits for the month's name that starts at an offset, or returns "".
func withMonthNumber(text string, at int, abbreviated bool) string {
	for month := time.January; month <= time.December; month++ {
		name := month.String()
		if abbreviated {
			name = name[:3]
		}
		if end := at + len(name); end <= len(text) && strings.EqualFold(text[at:end], name) {
			return fmt.Sprintf("%s%02d%s", text[:at], int(month), text[end:])
		}
	}
	return ""
}
