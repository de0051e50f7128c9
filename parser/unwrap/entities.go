package unwrap

import (
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/scan"
)

// entities decodes HTML entities, if one stands where no name or literal could.
func entities(p *Paste) bool {
	return p.some(hasBareEntity) && p.edit(decodeEntities)
}

func hasBareEntity(text string) bool {
	if strings.IndexByte(text, '&') < 0 {
		return false
	}
	var n scan.Nesting
	for i := range len(text) {
		if text[i] == '&' && (n.Quote == 0 || strings.HasSuffix(text[:i], " -")) &&
			scan.HasAnyPrefix(text[i:], "&gt;", "&lt;", "&quot;", "&nbsp;", "&#") {
			return true
		}
		n.Step(text[i])
	}
	return false
}

// The entities that escaping gives a name. Package html knows two thousand more, which add 15 kB to the download.
var namedEntities = map[string]string{"gt": ">", "lt": "<", "amp": "&", "quot": `"`, "apos": "'", "nbsp": " "}

func decodeEntities(text string) string {
	pieces := strings.Split(text, "&")
	for i, piece := range pieces[1:] {
		name, rest, ended := strings.Cut(piece, ";")
		if character := entity(name); ended && character != "" {
			pieces[i+1] = character + rest
		} else {
			pieces[i+1] = "&" + piece
		}
	}
	return strings.ReplaceAll(strings.Join(pieces, ""), "\u00a0", " ")
}

// entity returns the character that a name or a number stands for, or "".
func entity(name string) string {
	number, numbered := strings.CutPrefix(strings.ToLower(name), "#")
	if !numbered {
		return namedEntities[name]
	}
	base := 10
	if hex, found := strings.CutPrefix(number, "x"); found {
		number, base = hex, 16
	}
	code, err := strconv.ParseUint(number, base, 21)
	if err != nil {
		return ""
	}
	return string(rune(code))
}
