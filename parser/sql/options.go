package sql

// Reads the clauses of DDL by the forms in forms.go.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
)

// Says reports whether a statement or an Option of DDL has the given optional keywords, such as "if exists".
func (n *Node) Says(keywords string) bool { return n != nil && slices.Contains(n.Path, keywords) }

// Option returns n's first Option of the given name, or nil.
func (n *Node) Option(name string) *Node {
	for option := range n.Children(Option) {
		if option.Name == name {
			return option
		}
	}
	return nil
}

// keywords are some that follow each other. Each is a choice of words.
type keywords [][]string

// form is one way to write a clause.
type form struct {
	start keywords
	rest  []piece
}

// piece is either keywords or a part.
type piece struct {
	keywords keywords
	part     string
	optional bool
}

func formsOf(lists ...string) (forms []form) {
	for line := range strings.Lines(strings.Join(lists, "\n")) {
		if words := strings.Fields(line); len(words) > 0 {
			forms = append(forms, formOf(words))
		}
	}
	return forms
}

func formOf(words []string) (f form) {
	inBracket := false
	for _, word := range words {
		choice := strings.Split(strings.Trim(word, "[]"), "|")
		opens := strings.HasPrefix(word, "[")
		switch {
		case scan.Upper(word):
			part, optional := strings.CutSuffix(word, "?")
			f.rest = append(f.rest, piece{part: part, optional: optional})
		case inBracket:
			last := &f.rest[len(f.rest)-1]
			last.keywords = append(last.keywords, choice)
		case opens || f.rest != nil:
			f.rest = append(f.rest, piece{keywords: keywords{choice}, optional: opens})
		default:
			f.start = append(f.start, choice)
		}
		inBracket = (inBracket || opens) && !strings.HasSuffix(word, "]")
	}
	return f
}

func (p *parser) seesKeywords(wanted keywords) bool {
	for i, choice := range wanted {
		if !slices.Contains(choice, p.peek(i).word) {
			return false
		}
	}
	return true
}

func (p *parser) takeKeywords(count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = p.take(Keyword).word
	}
	return strings.Join(words, " ")
}

// formAhead finds the form that comes next. It looks at the first part too, which tells a table's COMMENT 'x' from
// the statement COMMENT ON.
func (p *parser) formAhead(forms []form) *form {
	for i := range forms {
		f := &forms[i]
		if !p.seesKeywords(f.start) {
			continue
		}
		if len(f.rest) == 0 || f.rest[0].optional {
			return f
		}
		p.at += len(f.start)
		fits := p.seesPart(f.rest[0].part)
		p.at -= len(f.start)
		if fits {
			return f
		}
	}
	return nil
}

// option reads one clause. If none of the forms comes next, it is missing.
func (p *parser) option(forms []form) *Node {
	f := p.formAhead(forms)
	if f == nil || !p.descend() {
		return p.missing()
	}
	defer p.ascend()
	from := p.start()
	name := p.takeKeywords(len(f.start))
	var said []string
	var args []*Node
	for _, piece := range f.rest {
		switch {
		case piece.part != "" && p.seesPart(piece.part):
			args = append(args, p.part(piece.part)...)
		case piece.part == "" && p.seesKeywords(piece.keywords):
			said = append(said, p.takeKeywords(len(piece.keywords)))
		case !piece.optional:
			args = append(args, p.missing())
		}
	}
	n := p.node(Option, name, from, args...)
	n.Path = said
	return n
}

// options reads clauses, in any order, for as long as one comes next.
func (p *parser) options(forms []form) (options []*Node) {
	for p.more() && p.formAhead(forms) != nil {
		options = append(options, p.option(forms))
	}
	return options
}

// optionsUntil reads on past a clause that it does not know, which is opaque up to the next one that it does.
func (p *parser) optionsUntil(forms []form, ends func(*parser) bool) []*Node {
	options := p.options(forms)
	for p.more() && !ends(p) {
		from := p.start()
		for p.skip(); p.more() && !ends(p) && (p.sees("(") || p.formAhead(forms) == nil); {
			p.skip()
		}
		options = append(options, p.node(Opaque, "", from))
		options = append(options, p.options(forms)...)
	}
	return options
}

// The parts that are any number of clauses.
var optionParts = map[string][]form{
	"TABLE_OPTIONS": tableForms, "REDSHIFT_OPTIONS": redshiftForms, "PARTITION_OPTIONS": partitionForms,
	"CONSTRAINT_OPTIONS": constraintForms, "LIKE_OPTIONS": likeForms, "CONVERSION": conversionForms,
}

func (p *parser) seesPart(part string) bool {
	if forms := optionParts[part]; forms != nil {
		return p.formAhead(forms) != nil
	}
	switch next := p.next(); part {
	case "NAME", "TABLE", "TYPE", "COLUMN":
		return next.isName()
	case "NAMES", "TABLES", "KEYS", "HIVE_KEYS", "VALUES", "PROPERTIES", "ELEMENTS", "PARTITIONS":
		return p.sees("(") && (!next.opensQuery || p.peek(1).word == "values")
	case "STRING": // Hive's may be in double quotes
		return next.Kind == String || next.Kind == QuotedName
	case "NUMBER":
		return next.Kind == Number
	case "CONSTRAINT":
		return p.formAhead(constraintStartForms) != nil
	case "PARTITION":
		return p.sees("(") || next.isName() && p.formAhead(partitionForms) == nil
	}
	return p.more()
}

func (p *parser) part(part string) []*Node {
	if forms := optionParts[part]; forms != nil {
		return p.options(forms)
	}
	switch part {
	case "NAMES":
		return p.bracketed((*parser).identifier)
	case "TABLES":
		return p.bracketed((*parser).object)
	case "KEYS":
		return p.bracketed((*parser).indexKey)
	case "HIVE_KEYS":
		return p.bracketed((*parser).hiveKey)
	case "VALUES":
		return p.bracketed((*parser).expression)
	case "ELEMENTS":
		return p.bracketed((*parser).element)
	case "PARTITIONS":
		return p.bracketed((*parser).partition)
	case "PROPERTIES":
		return p.properties()
	case "ASSIGNMENTS":
		return p.list((*parser).property)
	case "PARTITION":
		return p.whichPartition()
	}
	return []*Node{p.singlePart(part)}
}

func (p *parser) singlePart(part string) *Node {
	switch part {
	case "NAME":
		return p.identifier()
	case "TABLE":
		return p.object()
	case "TYPE":
		return p.columnType()
	case "STRING", "NUMBER":
		return p.node(Literal, "", p.take(Name).From)
	case "COLUMN":
		return p.columnDefinition()
	case "CONSTRAINT":
		return p.constraint()
	case "ACTION":
		return p.action()
	case "COLUMN_ACTION":
		return p.option(columnActionForms)
	}
	return p.expression()
}
