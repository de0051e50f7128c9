package graph

import (
	_ "embed"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/render/scheme"
	"github.com/planscope/planscope/wording"
)

// Style is the picture's style sheet, which the site shares.
//
//go:embed graph.css
var Style string

// SVG draws the scene for a page that has Style, with heat by the given metric.
func (s *Scene) SVG(metric plan.Metric) markup.Raw {
	const mostAtOnce, vast = 40, 1200 // cards; in a vast picture, shapes stay hidden while they are out of sight
	d := drawing{Scene: s, heat: s.heat(metric), tiled: s.count > mostAtOnce && s.Scale() < Legible}
	d.Add(`<svg class="plan{}{}" width="{}" height="{}" viewBox="0 0 {} {}" aria-hidden="true">`,
		markup.If(d.tiled, " opening"), markup.If(d.tiled && s.count > vast, " vast"),
		s.Width, s.Height, s.Width, s.Height)
	d.draw()
	d.Add(`</svg>`)
	return d.Raw()
}

// Theme is a colour scheme. The empty one follows the reader's.
type Theme string

// The themes.
const (
	Light Theme = "light"
	Dark  Theme = "dark"
)

// Figure is a scene with its heat and caption.
type Figure struct {
	Scene   *Scene
	Metric  plan.Metric
	Caption string
	Notes   []string // an author's, written in full under the picture
}

// File draws scenes side by side as a self-contained image, each under its caption and legend.
func File(theme Theme, figures ...Figure) markup.Raw {
	const header = 20
	var body markup.Writer
	width, height := 0.0, 0.0
	for _, f := range figures {
		caption := strings.TrimSpace(f.Caption + " " + Legend(f.Scene.plan, f.Metric))
		body.Add(`<g transform="translate({} {})"><text class="dim" x="{}">{}</text>`, width, header, margin, caption)
		body.Add(`{}`, f.Scene.Shapes(f.Metric))
		across, down := max(f.Scene.Width, textWidth(caption)+2*margin), f.Scene.Height
		for _, note := range f.Notes {
			lines, _ := wrap(note, across-2*margin, len(note)+1)
			for _, line := range lines {
				down += lineHeight
				body.Add(`<text x="{}" y="{}">{}</text>`, margin, down-textInset/2, line)
			}
			down += textInset
		}
		body.Add(`</g>`)
		width, height = width+across, max(height, down+header)
	}
	return markup.Of(`<svg xmlns="http://www.w3.org/2000/svg" class="plan" width="{}" height="{}" `+
		`viewBox="0 0 {} {}" role="img">`+
		`<title>{}</title><style>{}</style><rect class="paper" width="100%" height="100%"/>{}</svg>`+"\n",
		width, height, width, height, figures[0].Scene.plan.Verdict, styleFor(theme), body.Raw())
}

// Legend says what the heat stands for, and whether the stages are the engine's.
func Legend(p *plan.Plan, metric plan.Metric) string {
	text := "Heat: " + wording.Metric(metric, p) + "."
	if metric == "" {
		text = "No heat: the plan has no figures."
	}
	if p.StagesInferred && len(p.Stages) > 1 {
		text += " Stages are inferred."
	}
	return text
}

// styleFor gives a fixed theme plain colours, since few programs but browsers know variables.
func styleFor(theme Theme) string {
	style := strings.Join(strings.Fields(Style), " ")
	switch theme {
	case "":
		return ":root{color-scheme:light dark}" + scheme.Both(style)
	case Dark:
		return scheme.Dark(style)
	default:
		return scheme.Light(style)
	}
}

// Minimap draws only the boxes, and the cards that stand out. The page stretches it to its place.
func (s *Scene) Minimap(metric plan.Metric) markup.Raw {
	h := s.heat(metric)
	var boxes, hot, flagged markup.Writer
	outline := func(w *markup.Writer, n *node) { w.Add("M{} {}h{}v{}h-{}z", n.x, n.y, n.w, n.h, n.w) }
	for _, b := range s.boxes {
		outline(&boxes, &b.node)
		for _, c := range b.cards {
			if len(c.badges) > 0 {
				outline(&flagged, &c.node)
			} else if h.level(h.ofCard(c)) > 1 {
				outline(&hot, &c.node)
			}
		}
	}
	// The window has a layer of its own, so that moving it does not paint the rest again.
	layer := markup.Of(`<svg class="map" viewBox="0 0 {} {}" preserveAspectRatio="none" aria-hidden="true">`,
		s.Width, s.Height)
	return markup.Of(`{}<path class="boxes" d="{}"/><path class="hot" d="{}"/><path class="warned" d="{}"/></svg>`+
		`{}<rect class="window"/></svg>`, layer, boxes.Raw(), hot.Raw(), flagged.Raw(), layer)
}

// Shapes draws the scene with all its text, for an svg element of the class "plan" that the caller writes.
func (s *Scene) Shapes(metric plan.Metric) markup.Raw {
	d := drawing{Scene: s, heat: s.heat(metric)}
	d.draw()
	return d.Raw()
}
