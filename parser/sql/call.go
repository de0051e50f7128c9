package sql

// Calls, with all that aggregates and window functions add to them.

import (
	"slices"
	"strings"
)

// The functions that the standard gives keywords in place of commas.
var callWords = map[string][]string{
	"extract":        {"from"},
	"position":       {"in"},
	"substring":      strings.Fields("from for similar escape"),
	"overlay":        strings.Fields("placing from for"),
	"trim":           strings.Fields("both leading trailing from"),
	"normalize":      strings.Fields("nfc nfd nfkc nfkd"),
	"listagg":        strings.Fields("on overflow error truncate with without count"),
	"table":          strings.Fields("scatter by randomly"),
	"json_array":     jsonWords,
	"json_exists":    jsonWords,
	"json_object":    jsonWords,
	"json_query":     jsonWords,
	"json_value":     jsonWords,
	"xmlattributes":  xmlWords,
	"xmlelement":     xmlWords,
	"xmlexists":      xmlWords,
	"xmlforest":      xmlWords,
	"xmlparse":       xmlWords,
	"xmlpi":          xmlWords,
	"xmlroot":        xmlWords,
	"xmlserialize":   xmlWords,
	"json_objectagg": jsonWords,
}

var (
	jsonWords = strings.Fields(`: key value format json encoding passing as returning with without conditional
		unconditional array wrapper keep omit quotes on scalar string error empty object default absent unique keys`)
	xmlWords = strings.Fields(`name as content document passing by ref version no value standalone yes preserve
		strip whitespace`)

	// Redshift's DATEADD(day, ...) and the standard's EXTRACT(day FROM ...) start with a word that is no column.
	takesDatePart = wordSet("extract dateadd datediff date_add date_diff date_part datepart pgdate_part")
	dateParts     = wordSet(`millennium mil century c cent decade dec epoch year y yr quarter qtr month mon mm week w
		day d dd dow dw weekday dayofweek day_of_week doy dy dayofyear day_of_year day_of_month isodow isoyear yow
		year_of_week hour h hr minute m min second s sec millisecond ms msec microsecond us usec
		timezone timezone_hour timezone_minute julian`)
)

// call reads what follows a function's name.
func (p *parser) call(name *Node) *Node {
	function := strings.ToLower(name.Name)
	outer := p.open()
	args := p.close(outer, p.arguments(function))
	name.Kind = Call
	n := p.extend(name, args...)
	for {
		switch {
		case p.sees("within", "group", "("):
			p.accept("within", "group")
			outer := p.open()
			n = p.node(Ordered, "", n.From, p.close(outer, []*Node{n, p.orderBy()})...)
		case p.sees("filter", "(", "where"):
			p.take(Keyword)
			outer := p.open()
			n = p.node(Filtered, "", n.From, p.close(outer, []*Node{n, p.condition(Where, "where")})...)
		case p.acceptNullTreatment(), p.peek(2).word == "over" && (p.accept("from", "first") || p.accept("from", "last")):
		case p.sees("over") && (p.peek(1).word == "(" || p.peek(1).isName() && !reserved[p.peek(1).word]):
			p.take(Keyword)
			return p.node(Over, "", n.From, n, p.window())
		default:
			return n
		}
	}
}

func (p *parser) acceptNullTreatment() bool {
	return p.accept("ignore", "nulls") || p.accept("respect", "nulls")
}

func (p *parser) arguments(function string) (args []*Node) {
	keywords := callWords[function]
	stops := func(p *parser) bool {
		return p.atComma() || p.sees("order", "by") || p.peek(1).word == "nulls" || slices.Contains(keywords, p.next().word)
	}
	from, worded := p.start(), false
	for p.more() && !p.sees("order", "by") && !p.acceptNullTreatment() {
		switch {
		case slices.Contains(keywords, p.next().word) && !p.seesColumnArgument(args):
			p.take(Keyword)
			worded = true
		case len(args) == 0:
			args = append(args, p.whole(func(p *parser) *Node { return p.firstArgument(function) }, stops))
		case p.accept(",") || worded && p.tokens[p.at-1].Role == Keyword:
			if !slices.Contains(keywords, p.next().word) || p.seesColumnArgument(nil) {
				args = append(args, p.whole((*parser).argument, stops))
			}
		default:
			return args
		}
	}
	if p.sees("order", "by") {
		args = append(args, p.orderBy())
	}
	if worded {
		return []*Node{p.node(Phrase, function, from, args...)}
	}
	return args
}

// seesColumnArgument tells the column in json_value(value, ...) from the keyword of that name.
func (p *parser) seesColumnArgument(before []*Node) bool {
	return len(before) == 0 && !reserved[p.next().word] && (p.peek(1).word == "," || p.peek(1).word == ".")
}

func (p *parser) firstArgument(function string) *Node {
	from, word, after := p.start(), p.next().word, p.peek(1).word
	switch {
	case takesDatePart[function] && (after == "," || after == "from") && isDatePart(word):
		p.take(Keyword)
		return p.node(Literal, "", from)
	case function == "position":
		return p.binary(comparison)
	case function == "convert" && p.next().Kind == Word && p.peek(p.typeLength()).word == ",":
		return p.typeAlone()
	case p.accept("distinct"):
		return p.node(Distinct, "", from, p.expression())
	}
	p.accept("all")
	return p.argument()
}

func isDatePart(word string) bool { return dateParts[word] || dateParts[strings.TrimSuffix(word, "s")] }

func (p *parser) argument() *Node {
	from := p.start()
	switch after := p.peek(1).word; {
	case p.next().isName() && (after == "=>" || after == ":="):
		name := p.identifier()
		p.take(0)
		return p.node(Phrase, "=>", from, name, p.argument())
	case p.accept("variadic"):
		return p.node(Phrase, "variadic", from, p.expression())
	case p.sees("select") && !p.printed: // in Greenplum's TABLE(SELECT ...)
		return p.query()
	case p.lambdas && p.next().isName() && after == "->":
		return p.lambda(from, []*Node{p.identifier()})
	case p.lambdas && p.sees("(") && p.peek(p.pastBracket(0)).word == "->":
		return p.lambda(from, p.bracketed((*parser).identifier))
	}
	return p.expression()
}

func (p *parser) lambda(from int, parameters []*Node) *Node {
	p.accept("->")
	return p.node(Lambda, "", from, append(parameters, p.expression())...)
}

var frameWords = strings.Fields("between and unbounded preceding following current row exclude group ties no others")

// window reads what follows OVER.
func (p *parser) window() *Node {
	from := p.start()
	if !p.sees("(") {
		return p.node(Window, p.identifier().Name, from)
	}
	outer := p.open()
	var name string
	var args []*Node
	if p.next().isName() && p.peek(1).word != "by" && !p.seesFrame() {
		name = p.identifier().Name
	}
	if start := p.start(); p.accept("partition", "by") {
		args = append(args, p.node(PartitionBy, "", start, p.list((*parser).expression)...))
	}
	if p.sees("order", "by") {
		args = append(args, p.orderBy())
	}
	if p.seesFrame() {
		args = append(args, p.frame())
	}
	return p.node(Window, name, from, p.close(outer, args)...)
}

func (p *parser) seesFrame() bool { return p.sees("rows") || p.sees("range") || p.sees("groups") }

func (p *parser) frame() *Node {
	unit := p.take(Keyword)
	var offsets []*Node
	for p.acceptAll(frameWords...); p.more() && len(offsets) < 2; p.acceptAll(frameWords...) {
		offsets = append(offsets, p.binary(comparison))
	}
	return p.node(Frame, unit.word, unit.From, offsets...)
}
