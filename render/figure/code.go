package figure

import (
	"cmp"
	"strings"

	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// The widths that a figure is drawn for ahead of time: the text column of a usual documentation theme, and of a phone.
const (
	Column = 688
	phone  = 328
)

// Attribute is one of the <plan-scope> element's. It is left out if it has no value.
type Attribute struct{ Name, Value string }

// Page is what embed code needs besides the figure.
type Page struct {
	Script     string   // the address of planscope.js; empty for planscope/planscope.js
	Texts      []string // that the plans were read from, for the workbench
	Attributes []Attribute
}

// Code writes HTML to paste into a text column of the given width. It shows the figure with no script, and holds
// all that the workbench needs.
//
// It has to come through Markdown unchanged. So it is inside a div, which every dialect leaves alone, and on one
// line, since a blank line would end that.
func (f Figure) Code(page Page, width float64) (string, error) {
	written, err := f.Write(width, phone)
	if err != nil {
		return "", err
	}
	var w markup.Writer
	w.Add(`<div class="planscope-embed"><plan-scope`)
	for _, a := range append(f.attributes(), page.Attributes...) {
		if a.Value != "" {
			w.Add(` {}="{}"`, a.Name, a.Value)
		}
	}
	// A style element's text would end up in the site's search, as it does in MkDocs.
	w.Add(`><link rel="stylesheet" href="data:text/css,{}">{}`, inAddress.Replace(string(written.Style)), written.Markup)
	for side, text := range page.Texts {
		// A parser drops the first line break of a pre.
		text = wording.Printable(verbatim.Replace(text))
		w.Add("<pre hidden{}>\n{}</pre>", markup.If(side == 1, " data-after"), markup.Raw(text))
	}
	for _, note := range f.Notes {
		w.Add(`<plan-note hidden operator="{}"{}>{}</plan-note>`, note.Operator, sideAttribute(note.Side), note.Text)
	}
	for _, q := range f.Questions() {
		w.Add(`<plan-question hidden answer="{}"{}>{}`, q.Answer, sideAttribute(q.Side), q.Text)
		for _, feedback := range q.Feedback {
			// As text it would show in a feed or a site's search, which ignore "hidden".
			w.Add(`<plan-feedback operator="{}" text="{}"></plan-feedback>`, feedback.Operator, feedback.Text)
		}
		for _, choice := range q.Choices {
			w.Add(`<plan-choice text="{}" feedback="{}"{}`, choice.Text, choice.Feedback, markup.If(choice.Right, " right"))
			text := strings.ReplaceAll(wording.Printable(verbatim.Replace(choice.Plan)), `"`, "&quot;")
			w.Add(`{}></plan-choice>`, markup.If(text != "", markup.Of(` plan="{}"`, markup.Raw(text))))
		}
		w.Add(`</plan-question>`)
	}
	w.Add(`</plan-scope></div>`)
	script := markup.Of(`<script defer src="{}"></script>`, cmp.Or(page.Script, "planscope/planscope.js"))
	return string(script) + "\n" + strings.ReplaceAll(string(w.Raw()), "\n", "&#10;") + "\n", nil
}

// verbatim escapes a text that will be read again, so it keeps the control characters that the parser knows. It also
// escapes the braces of Trino's plans, which the templates of Jekyll and others would act on.
var verbatim = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;", "{", "&#123;", "\x1b", "&#27;",
)

// inAddress escapes the two characters of a style sheet that have a meaning in a data URL.
var inAddress = strings.NewReplacer("%", "%25", "#", "%23")

func sideAttribute(side int) markup.Raw { return markup.If(side == 1, ` side="after"`) }

// attributes make the element draw this figure again.
func (f Figure) attributes() []Attribute {
	attributes := []Attribute{{"heat", string(f.Metric)}}
	if f.Options.Expand != graph.Auto {
		attributes = append(attributes, Attribute{"expand", string(f.Options.Expand)})
	}
	if f.Options.Sideways {
		attributes = append(attributes, Attribute{"direction", "right"})
	} else if f.Options.Upright {
		attributes = append(attributes, Attribute{"direction", "up"})
	}
	if f.HideFindings {
		attributes = append(attributes, Attribute{"findings", "hidden"})
	}
	return attributes
}
