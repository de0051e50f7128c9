// Package figure writes a plan as a figure for someone else's page: the whole graph at its own height, with the
// verdict as its caption and the author's notes in full.
//
// A <plan-scope> element asks for that markup when it has only text. Code writes the same markup ahead of time.
package figure

import (
	_ "embed"
	"math"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/render/scheme"
	"github.com/planscope/planscope/wording"
)

//go:embed figure.css
var style string

// Figure is one plan or a comparison, and how to show it.
type Figure struct {
	Authored
	Plans      []*plan.Plan        // one, or the two of Comparison
	Comparison *compare.Comparison // or nil
	Among      int                 // how many plans the text has, if more than are shown
	Graphviz   graph.Graphviz
	Options    graph.Options     // only Expand and the direction are used
	Folds      []map[string]bool // for each plan, the summaries that the reader has opened
	Height     float64           // the most that a picture may have, as on a slide; 0 where the page grows to hold it
	Asked      int               // the index of the question that is shown
	Metric     plan.Metric
	Selected   *plan.Operator
}

// Written is a figure's markup and the style sheet that it needs. They are apart because a page's
// Content-Security-Policy may forbid a style element, but not a sheet that a script constructs.
type Written struct{ Markup, Style markup.Raw }

const border = 2 // pixels of the figure's width that the picture does not get

// Write draws the figure for a container of the given width. With a narrow width too, a picture that would not be
// legible there gets a second form, and the style sheet chooses between them.
func (f Figure) Write(width, narrow float64) (Written, error) {
	var w, css markup.Writer
	css.Add(baseStyle())
	if len(f.Question.Choices) > 0 || len(f.More) > 0 {
		css.Add(markup.Raw(strings.Join(strings.Fields(ChoiceStyle), " ")))
	}
	// Pages keep this markup, and later scripts must show it. data-format tells them which kind it is.
	w.Add(`<figure class="planscope" data-format="2"><div class="ps-pictures">`)
	for side := range f.Plans {
		scene, err := f.scene(side, width)
		if err != nil {
			return Written{}, err
		}
		w.Add(`<div class="ps-side" data-side="{}">`, side)
		if f.Comparison != nil {
			w.Add(`<b>{}</b>`, panel.Sides[side])
		}
		f.limitShrinking(&css, scene)
		least := int(math.Floor(min(scene.Width*graph.Legible, width-border)))
		if narrow == 0 || float64(least) <= narrow-border || f.Options.Expand != graph.Auto {
			w.Add(`{}</div>`, f.picture(side, scene))
			continue
		}
		small, err := f.scene(side, narrow)
		if err != nil {
			return Written{}, err
		}
		if small.Width == scene.Width && small.Drawn() == scene.Drawn() {
			w.Add(`{}</div>`, f.picture(side, scene))
			continue
		}
		f.limitShrinking(&css, small)
		w.Add(`<div class="ps-from{}">{}</div><div class="ps-under{}" hidden>{}</div></div>`,
			least, f.picture(side, scene), least, f.picture(side, small))
		css.Add(`@container (max-width:{}px){.planscope .ps-from{}{display:none}`+
			`.planscope .ps-side>.ps-under{}{display:block!important}}`, least-1, least, least)
	}
	w.Add(`</div><figcaption>`)
	f.caption(&w)
	w.Add(`</figcaption></figure>`)
	return Written{w.Raw(), css.Raw()}, nil
}

// limitShrinking is for a picture that shows more than fits. It shrinks a little, and past that it scrolls sideways.
// The rule finds it by its width, because a page's Content-Security-Policy may forbid a style attribute.
func (f Figure) limitShrinking(css *markup.Writer, scene *graph.Scene) {
	const leastScale = 0.75
	if f.Options.Expand == graph.Auto && scene.Scale() < graph.Legible {
		css.Add(`@media screen{.planscope svg.plan[width="{}"]{min-width:{}px}}`,
			scene.Width, math.Floor(scene.Width*leastScale))
	}
}

// baseStyle has every rule twice. A browser that knows light-dark() follows the page's color-scheme with no script,
// and an older one keeps the light colours.
func baseStyle() markup.Raw {
	// Every rule of the graph starts with ".plan ", which is too common a class to style in another's page.
	css := strings.ReplaceAll(graph.Style, ".plan ", ".planscope .plan ") + withoutComments(style)
	css = strings.Join(strings.Fields(css), " ")
	css = strings.NewReplacer(" { ", "{", "; } ", "}", ": ", ":", "; ", ";", ", ", ",").Replace(css)
	return markup.Raw(scheme.Light(css) + css)
}

func withoutComments(css string) string {
	before, rest, found := strings.Cut(css, "/*")
	if !found {
		return css
	}
	_, after, _ := strings.Cut(rest, "*/")
	return before + withoutComments(after)
}

func (f Figure) scene(side int, width float64) (*graph.Scene, error) {
	scene := f.fold(side, width)
	return scene, scene.Layout(f.Graphviz)
}

// fold chooses what is drawn. Where a click answers that is every operator, so that no card stands out as the answer.
// In a large plan it is the usual overview, and the reader opens its summaries.
func (f Figure) fold(side int, width float64) *graph.Scene {
	options := graph.Options{
		Room:   graph.Room{Width: width - border, Height: f.Height},
		Expand: f.Options.Expand, HideFindings: f.HideFindings,
		Sideways: f.Options.Sideways, Upright: f.Options.Upright || f.Comparison != nil,
		Tags: f.Tags(f.Plans, f.Comparison), Whole: slices.ContainsFunc(f.Questions(), Question.WantsClick),
	}
	// A tag without text does not show, and still gets its operator a card.
	if f.Selected != nil && options.Tags[f.Selected].Text == "" {
		options.Tags[f.Selected] = graph.Tag{Class: graph.Noted}
	}
	if side < len(f.Folds) {
		options.Folds = f.Folds[side]
	}
	return graph.New(f.Plans[side], options)
}

// Unfold answers a click on a summary, whose data-fold is key, with the folds to open.
func (f Figure) Unfold(side int, key string, width float64) []string {
	keys, _ := f.fold(side, width).Toggle(key)
	return keys
}

// unstyled keeps a picture readable where its style sheet is removed, as in a feed. Any style overrides these.
var unstyled = strings.NewReplacer(
	`<rect `, `<rect fill="#fff" stroke="#999" `,
	`<path class="toggle"`, `<path display="none" class="toggle"`,
	`<path `, `<path fill="none" stroke="#999" `,
	`<text class="end"`, `<text text-anchor="end" class="end"`,
	`<text class="dim middle"`, `<text text-anchor="middle" class="dim middle"`,
	`<g class="exchange`, `<g text-anchor="middle" class="exchange`,
)

func (f Figure) picture(side int, scene *graph.Scene) markup.Raw {
	p := f.Plans[side]
	metric := f.Metric.Or(p)
	shapes := unstyled.Replace(string(scene.Shapes(metric)))
	if op := f.Selected; op != nil && op.Index < len(p.Operators) && p.Operators[op.Index] == op {
		attribute := string(markup.Of(` data-operator="{}"`, op.ID))
		if id, fold := scene.Anchor(op); id == "" {
			attribute = string(markup.Of(` data-fold="{}"`, fold))
		}
		shapes = strings.Replace(shapes, `"`+attribute, ` selected"`+attribute, 1)
	}
	var w markup.Writer
	w.Add(`<div class="ps-graph"><svg class="plan" width="{}" height="{}" viewBox="0 0 {} {}" font-size="12" font-family="sans-serif" `+
		`role="img" aria-label="Stage graph of {}">{}</svg></div>`,
		scene.Width, scene.Height, scene.Width, scene.Height, wording.Plural(len(p.Operators), "operator"),
		markup.Raw(shapes))
	w.Add(`<small>{}`, graph.Legend(p, metric))
	if folded := len(p.Operators) - scene.Drawn(); folded > 0 {
		w.Add(` Summarised: {} of {}.`, wording.Number(folded), wording.Plural(len(p.Operators), "operator"))
	}
	w.Add(`</small>`)
	f.replies(&w, side, scene)
	return w.Raw()
}

func (f Figure) caption(w *markup.Writer) {
	if q := f.Asking(f.Asked); q.Text != "" {
		w.Add(`<p class="question">{}</p>`, q.Prompt(f.Plans))
		q.WriteChoices(w, 0)
		f.WriteSteps(w, f.Asked)
	}
	switch {
	case f.HideFindings:
	case f.Comparison != nil:
		w.Add(`<p class="verdict{}">{}</p>`, markup.If(f.Comparison.Alarming(), " sick"), f.Comparison.Verdict)
		for _, caution := range f.Comparison.Cautions {
			w.Add(`<p class="caution">{}</p>`, caution)
		}
	default:
		w.Add(`<p class="verdict {}">{}</p>`, string(f.Plans[0].Health), panel.Sentence(f.Plans[0], f.Plans[0].Verdict))
	}
	for _, note := range f.Notes {
		place := note.Place(f.Plans)
		w.Add(`<p class="note">{}{}</p>`, markup.If(place != "", markup.Of(`<b>{}:</b> `, place)), note.Text)
	}
	for side, p := range f.Plans {
		if len(p.Notices) == 0 {
			continue
		}
		w.Add(`<p class="caution">{}{}, from line {}: {}</p>`,
			markup.If(f.Comparison != nil, markup.Of("{}: ", panel.Sides[side])),
			wording.Plural(len(p.Notices), "notice"), p.Notices[0].Line, p.Notices[0].Message)
	}
	if f.Among > len(f.Plans) {
		w.Add(`<p class="caution">The text has {} plans, and this shows {} of them.</p>`, f.Among, len(f.Plans))
	}
}
