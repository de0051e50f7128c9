package unwrap

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// fences ends plans at Markdown's and Jira's code fences, and marks the text outside them as chat.
// Jira and Slack let the text start right after one fence and end right before the other.
func fences(p *Paste) bool {
	if !p.some(func(text string) bool { _, opens, closes := cutFences(text); return opens || closes }) {
		return false
	}
	inside := false
	p.Chat = map[int]bool{}
	lines := p.Lines
	p.Lines = make([]plan.Line, 0, len(lines))
	fence := func(number int) {
		p.Lines, inside = append(p.Lines, plan.Line{Number: number, Text: scan.Break}), !inside
	}
	for _, line := range lines {
		text, before, after := cutFences(line.Text)
		if before {
			fence(line.Number)
		}
		if !inside {
			p.Chat[line.Number] = true
		}
		if trim(text) != "" || !before && !after {
			p.Lines = append(p.Lines, plan.Line{Number: line.Number, Text: text})
		}
		if after {
			fence(line.Number)
		}
	}
	return true
}

// cutFences removes the fences before and after the text of a line.
func cutFences(text string) (rest string, before, after bool) {
	switch body := scan.Unindent(text); {
	case scan.HasAnyPrefix(body, "```", "~~~"):
		text, before = strings.TrimLeft(body, "`~"), true
		if !strings.ContainsAny(trim(text), " [{") { // it names the language
			text = ""
		}
	case scan.HasAnyPrefix(body, "{code}", "{code:", "{noformat}", "{noformat:"):
		text, before = scan.After(body, "}"), true
	case strings.HasPrefix(body, "[code]"):
		text, before = scan.After(body, "]"), true
	}
	for _, fence := range []string{"```", "{code}", "{noformat}", "[/code]"} {
		if start, found := strings.CutSuffix(trimRight(text), fence); found {
			return start, before, true
		}
	}
	return text, before, false
}

// comments removes the marks of a block comment.
func comments(p *Paste) bool {
	opens := func(text string) bool {
		text = trim(text)
		return text == "/*" ||
			strings.HasPrefix(text, "/*") && (planLike(scan.Before(text, "*/")) || !strings.Contains(text, "*/"))
	}
	return p.some(opens) && p.edit(func(text string) string {
		if strings.HasPrefix(scan.Unindent(text), "/*") && !opens(text) {
			return text
		}
		if opens(text) {
			text = strings.Replace(text, "/*", "  ", 1)
		}
		if rest, closes := strings.CutSuffix(trimRight(text), "*/"); closes {
			return rest
		}
		return text
	})
}

// tags removes HTML tags around a plan, and those that open a line or follow its arrow. Others may be part of a name.
func tags(p *Paste) bool {
	return p.edit(func(text string) string {
		if strings.IndexByte(text, '<') < 0 {
			return text
		}
		start := strings.TrimLeft(text, drawing+"->")
		for _, tag := range []string{"b", "strong", "i", "em", "u", "mark", "p", "div", "tr", "td"} {
			inner, opens := strings.CutPrefix(start, "<"+tag+">")
			end := strings.LastIndex(inner, "</"+tag+">")
			if opens && end >= 0 && !strings.Contains(inner, tag+"> := ") {
				return text[:len(text)-len(start)] + inner[:end] + inner[end+len("</>")+len(tag):]
			}
		}
		body := trim(text)
		indent := text[:len(text)-len(scan.Unindent(text))]
		if scan.HasAnyPrefix(body, "<pre>", "<pre ", "<code>", "<code ") {
			return indent + scan.After(body, ">")
		}
		for _, tag := range []string{"</pre>", "</code>", "<br>", "<br/>", "<br />"} {
			if rest, ok := strings.CutSuffix(body, tag); ok {
				return indent + rest
			}
		}
		return text
	})
}

// escapes removes the backslashes that Markdown puts before punctuation, if one stands outside all quotes.
func escapes(p *Paste) bool {
	return p.some(hasBareEscape) && p.edit(withoutEscapes)
}

func hasBareEscape(text string) bool {
	if strings.IndexByte(text, '\\') < 0 || !planLike(text) && scan.Detail(plan.Line{Text: trim(text)}).Key == "" {
		return false
	}
	var n scan.Nesting
	for i := range len(text) - 1 {
		if text[i] == '\\' && n.Quote == 0 && strings.IndexByte("_([*>-", text[i+1]) >= 0 {
			return true
		}
		n.Step(text[i])
	}
	return false
}

func withoutEscapes(text string) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) &&
			strings.IndexByte("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", text[i+1]) >= 0 {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// emphasis removes the asterisks with which Markdown stresses lines of a plan.
func emphasis(p *Paste) bool {
	stressed := func(text string) bool {
		return strings.IndexByte(text, '*') >= 0 &&
			scan.HasAnyPrefix(strings.TrimLeft(text, " ->"), "*->", "**->", "*XN", "**XN")
	}
	return p.some(stressed) && p.edit(func(text string) string {
		if stressed(text) {
			head := scan.Before(text, `"`)
			text = strings.ReplaceAll(head, "*", "") + text[len(head):]
		}
		if rest := strings.TrimRight(text, "* "); strings.HasSuffix(rest, ")") {
			return rest
		}
		return text
	})
}
