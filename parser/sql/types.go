package sql

// A type is kept as it was written. It is measured before it is read, because in "date '2024-03-01'" only what
// follows tells it from a column.

import "strings"

// The words that may follow the first of a type's name.
var typeEndings = map[string][][]string{
	"double":    {{"precision"}},
	"character": {{"varying"}},
	"char":      {{"varying"}},
	"nchar":     {{"varying"}},
	"bit":       {{"varying"}},
	"binary":    {{"varying"}, {"large", "object"}},
	"national":  {{"character"}, {"char"}, {"varying"}},
	"time":      {{"with", "time", "zone"}, {"without", "time", "zone"}},
	"timestamp": {{"with", "time", "zone"}, {"without", "time", "zone"}},
	"interval":  {{"year"}, {"month"}, {"day"}, {"hour"}, {"minute"}, {"second"}, {"to"}},
}

// typeLength counts the tokens of the type that comes next: "timestamp(3) with time zone", "public.money", "text[]"
// or "map(varchar, row(a bigint))".
func (p *parser) typeLength() int {
	if !p.next().isName() || reserved[p.next().word] {
		return 0
	}
	first := strings.ToLower(p.next().In(p.text))
	length := 1
	for p.peek(length).word == "." && p.peek(length+1).isName() {
		length += 2
	}
	for sized := false; ; {
		t := p.peek(length)
		switch ending := p.endingLength(first, length); {
		case ending > 0:
			length += ending
		case t.word == "(" && !sized && p.sizesType(first, length), t.word == "[" && p.pastBracket(length) <= length+3:
			if int(t.closedAt) >= p.end {
				return length
			}
			length, sized = p.pastBracket(length), true
		case t.word == "<" && (first == "array" || first == "map" || first == "struct") && length == 1:
			return p.pastAngles(length)
		case t.word == "array" && p.peek(length+1).word != "(":
			length++
		default:
			return length
		}
	}
}

// endingLength compares the text itself, because a plan prints types in lower case.
func (p *parser) endingLength(first string, ahead int) int {
	if p.peek(ahead).Kind != Word {
		return 0
	}
	for _, ending := range typeEndings[first] {
		matched := 0
		for matched < len(ending) && strings.EqualFold(p.peek(ahead+matched).In(p.text), ending[matched]) {
			matched++
		}
		if matched == len(ending) {
			return matched
		}
	}
	return 0
}

// sizesType reports whether a bracket holds a type's size or members, and not a function's arguments.
func (p *parser) sizesType(first string, ahead int) bool {
	switch first {
	case "array", "map", "row", "varchar", "geometry", "geography", "qdigest":
		return true
	}
	return p.peek(ahead+1).Kind == Number
}

// pastAngles finds the end of Hive's "array<struct<a:int>>", in which >> is one token.
func (p *parser) pastAngles(ahead int) int {
	open := 0
	for at := ahead; ; at++ {
		t := p.peek(at)
		open += strings.Count(t.word, "<") - strings.Count(t.word, ">")
		switch {
		case open <= 0:
			return at + 1
		case t.Kind == noToken || t.Kind == String || open > 20 || at-ahead > 10_000:
			return ahead
		case t.closedAt > 0:
			at = p.pastBracket(at) - 1
		}
	}
}

// typeName reads a type, and returns "" if none comes next.
func (p *parser) typeName() string {
	from, length := p.start(), p.typeLength()
	for range length {
		p.take(TypeName)
	}
	if length == 0 {
		return ""
	}
	return p.text[from:p.done()]
}

func (p *parser) typeAlone() *Node {
	from := p.start()
	name := p.typeName()
	if name == "" {
		return p.missing()
	}
	return p.node(Phrase, name, from)
}
