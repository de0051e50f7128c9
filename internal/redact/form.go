package redact

// A line of figures is kept only as far as it follows, from its first character on, a form that an engine prints.
// So a remark, or another line that was joined to it, is cut off whatever it looks like.
//
// A form is written as the engine prints it, with these marks:
//
//	#        a number, or the engine's sign for an unknown one
//	<a|b|>   one of these texts, tried in order
//	^        a number that is not read, and so is left out
//	@        a segment's host, which is left out
//	~        the text may end here
//	a space  any number of spaces, since wrapping adds and removes them

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
)

var abbreviations = strings.NewReplacer(
	"{size}", "#<K bytes| bytes|B| kB|KB|kb|MB|GB|TB|PB>",
	"{cost}", "#<kB|MB|GB|TB|PB|B|k|M|G|T|P|>",
	"{time}", "# <ms|ns|us|s|m|h|d>",
	"{rows}", "# <rows|row|lines>~ (#<kB|MB|GB|TB|PB|B|>)",
	"{seg}", "(seg#@)",
)

// form is a line: an opening, and then clauses in any order, each once unless it starts with a plus.
type form struct {
	opening string
	clauses []string
}

func newForm(opening string, clauses ...string) form {
	f := form{opening: abbreviations.Replace(opening)}
	for _, clause := range clauses {
		f.clauses = append(f.clauses, abbreviations.Replace(clause))
	}
	return f
}

// keep returns the start of text that has one of the forms.
func keep(forms []form, text string) string {
	for _, f := range forms {
		if kept, _ := f.read(text); kept != "" {
			return kept
		}
	}
	return ""
}

// read returns what has the form, which may be nothing, and the text after it.
func (f form) read(text string) (kept, rest string) {
	opening, rest := match(f.opening, text)
	if opening == "" {
		return "", text
	}
	var out strings.Builder
	out.WriteString(opening)
	used := make([]bool, len(f.clauses))
	for {
		next := strings.TrimLeft(rest, " ,;.")
		separator := rest[:len(rest)-len(next)]
		clause, after := f.clause(next, used)
		switch {
		case clause != "":
			out.WriteString(separator + clause)
			rest = after
		case strings.ContainsAny(separator, ",;") && afterLabelled(next) != "":
			rest = afterLabelled(next)
		case strings.HasPrefix(rest, "."):
			return out.String() + ".", rest[1:]
		default:
			return out.String(), rest
		}
	}
}

func (f form) clause(text string, used []bool) (kept, rest string) {
	for i, clause := range f.clauses {
		pattern, repeats := strings.CutPrefix(clause, "+")
		kept, rest = match(pattern, text)
		if kept != "" && !used[i] {
			used[i] = !repeats
			return kept, rest
		}
	}
	return "", text
}

// afterLabelled passes over a "Label: value" of another release, and returns nothing if it is the last or none.
func afterLabelled(text string) string {
	const longest = 120
	end := strings.IndexAny(text[:min(len(text), longest)], ",;")
	if end < 0 || !strings.Contains(text[:end], ": ") || strings.ContainsAny(text[:end], `'"`) {
		return ""
	}
	return text[end:]
}

// match returns the start of text that fits the pattern, or nothing.
func match(pattern, text string) (kept, rest string) {
	var out []byte
	rest = text
	for at := text; ; {
		if pattern == "" {
			return string(out), at
		}
		mark, taken, fits := pattern[0], 0, true
		pattern = pattern[1:]
		switch mark {
		case '~':
			kept, rest = string(out), at
		case '@':
			if end := strings.IndexAny(at, ")/"); strings.HasPrefix(at, ":") && end > 0 {
				at = at[end:]
			}
		case '^':
			at = at[figureLength(at):]
		case '#':
			taken = figureLength(at)
			fits = taken > 0
		case '<':
			var choices string
			choices, pattern, _ = strings.Cut(pattern, ">")
			taken, fits = choose(choices, at)
		case ' ':
			taken = len(at) - len(strings.TrimLeft(at, " "))
		default:
			taken, fits = 1, at != "" && at[0] == mark
		}
		if !fits {
			return kept, rest
		}
		out, at = append(out, at[:taken]...), at[taken:]
	}
}

func choose(choices, text string) (length int, found bool) {
	for choice := range strings.SplitSeq(choices, "|") {
		if strings.HasPrefix(text, choice) {
			return len(choice), true
		}
		if bare := strings.TrimPrefix(choice, " "); strings.HasPrefix(text, bare) {
			return len(bare), true
		}
	}
	return 0, false
}

func figureLength(text string) int {
	if length, unknown := choose("?|NaN|∞|Infinity", text); unknown {
		return length
	}
	digits := strings.TrimPrefix(text, "-")
	if !scan.Digit(digits) {
		return 0
	}
	_, rest := scan.Number(digits)
	return len(text) - len(rest)
}
