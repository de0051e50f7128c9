package graph

import (
	_ "embed"
	"math"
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
	var w markup.Writer
	w.Add(`<svg class="plan" width="{}" height="{}" viewBox="0 0 {} {}" aria-hidden="true">`, s.Width, s.Height, s.Width, s.Height)
	s.draw(&w, s.heat(metric))
	w.Add(`</svg>`)
	return w.Raw()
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
}

// File draws scenes side by side as a self-contained image, each under its caption and legend.
func File(theme Theme, figures ...Figure) markup.Raw {
	const header = 20
	var body markup.Writer
	width, height := 0.0, 0.0
	for _, f := range figures {
		caption := strings.TrimSpace(f.Caption + " " + Legend(f.Scene.plan, f.Metric))
		body.Add(`<g transform="translate({} {})"><text class="dim" x="{}">{}</text>`, width, header, margin, caption)
		f.Scene.draw(&body, f.Scene.heat(f.Metric))
		body.Add(`</g>`)
		width, height = width+max(f.Scene.Width, textWidth(caption)+2*margin), max(height, f.Scene.Height+header)
	}
	return markup.Of(`<svg xmlns="http://www.w3.org/2000/svg" class="plan" width="{}" height="{}" viewBox="0 0 {} {}" role="img">`+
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

func (s *Scene) draw(w *markup.Writer, h heat) {
	for _, b := range s.boxes {
		s.drawBox(w, b, h)
	}
	s.drawLinks(w)
	s.drawExchanges(w)
	for _, b := range s.boxes {
		s.drawConnectors(w, b)
		for _, c := range b.cards {
			if !c.port {
				drawCard(w, c, h)
			}
		}
	}
}

func (s *Scene) drawBox(w *markup.Writer, b *box, h heat) {
	const toggle = 22
	stage := b.stage
	w.Add(`<g class="stage{}{}" data-stage="{}" transform="translate({} {})"><rect width="{}" height="{}" rx="8"/>`,
		markup.If(stage.Critical, " critical"), markup.If(b.root == nil, " missing"), stage.ID, b.x, b.y, b.w, b.h)
	indent := float64(boxPadding)
	if b.open {
		indent += toggle - 6
		w.Add(`<path class="toggle" data-fold="s{}" d="M3 2h22v22H3z"/><path class="sign" d="M10 13h9"/>`, stage.ID)
	}
	share := h.label(h.of(stage.Operators))
	w.Add(`<text class="name" x="{}" y="17">{}</text>`, indent, fit(stage.Name, b.w-indent-boxPadding-textWidth(share)-12))
	if share != "" {
		w.Add(`<text class="name end" x="{}" y="17">{}</text>`, b.w-boxPadding, share)
	}
	facts, room := "", b.w-2*boxPadding
	if b.root != nil && b.root.Output().Known() {
		facts = s.estimated() + b.root.Output().Rows()
	}
	if facts != "" && stage.Distribution != "" {
		facts = " · " + facts
	}
	w.Add(`<text class="dim" x="{}" y="33">{}{}</text></g>`, boxPadding, fit(stage.Distribution, room-textWidth(facts)), facts)
}

// drawConnectors joins each card to its inputs, with one path for the whole stage.
func (s *Scene) drawConnectors(w *markup.Writer, b *box) {
	if len(b.cards) == 1 {
		return
	}
	inner, _ := s.spacings()
	w.Add(`<path class="wire" d="`)
	for _, c := range b.cards {
		for _, in := range c.inputs {
			bend := inner.chain / 2
			if in.role != "" || len(c.inputs) > 1 {
				bend = inner.fork - 9
			}
			if s.options.Sideways {
				w.Add("M{} {}h{}V{}H{}", in.x+in.w, in.y+in.h/2, bend, c.y+c.h/2, c.x)
			} else {
				w.Add("M{} {}v-{}H{}V{}", in.x+in.w/2, in.y, bend, c.x+c.w/2, c.y+c.h)
			}
		}
	}
	w.Add(`"/>`)
	for _, c := range b.cards {
		if c.role == "" {
			continue
		}
		x, y := c.x+c.w/2+6, c.y-6
		if s.options.Sideways {
			x, y = c.x+c.w+6, c.y+c.h/2-5
		} else if overhang := x + textWidth(c.role) - (b.x + b.w - 2); overhang > 0 {
			x -= textWidth(c.role) + 12
		}
		w.Add(`<text class="dim" x="{}" y="{}">{}</text>`, x, y, c.role)
	}
}

func drawCard(w *markup.Writer, c *card, h heat) {
	const pad, sign = 8, 16
	value := h.ofCard(c)
	w.Add(`<g class="card h{}`, h.level(value))
	if c.badge != nil {
		w.Add(" flagged")
	}
	if c.tag.Class != "" {
		w.Add(" {}", c.tag.Class)
	}
	switch {
	case c.op != nil:
		w.Add(`{}" data-operator="{}"`, markup.If(c.op.NeverRan, " idle"), c.op.ID)
	case c.key != "":
		w.Add(` folded" data-fold="{}"`, c.key)
	default:
		w.Add(` idle"`)
	}
	w.Add(` transform="translate({} {})"><rect width="{}" height="{}" rx="4"/>`, c.x, c.y, c.w, c.h)
	if bar := math.Round(h.part(value) * (c.w - 4)); bar >= 1 {
		w.Add(`<path class="bar" d="M2 {}h{}"/>`, c.h-2, bar)
	}
	corner, style, indent := h.label(value), markup.Raw("name"), float64(pad)
	if c.slim {
		corner, style = "", "dim"
		if rows := c.op.Output(); rows.Known() {
			corner = string(markup.If(!c.op.Rows.Known(), "est. ")) + rows.Rows()
		}
	}
	if c.key != "" {
		indent += sign
		if c.op != nil {
			w.Add(`<path class="toggle" data-fold="{}" d="M0 0h22v22H0z"/>`, c.key)
		}
		w.Add(`<path class="sign" d="M8 11h10{}"/>`, markup.If(c.op == nil, "m-5-5v10"))
	}
	room := c.w - indent - pad - textWidth(corner)*boldFactor - 4
	if !c.slim {
		room /= boldFactor
	}
	w.Add(`<text class="{}" x="{}" y="15">{}</text>`, style, indent, fit(c.title, room))
	if corner != "" {
		w.Add(`<text class="{} end" x="{}" y="15">{}</text>`, style, c.w-pad, corner)
	}
	y := 15
	for _, line := range c.lines {
		y += lineHeight
		w.Add(`<text x="8" y="{}">{}</text>`, y, fit(line, c.w-2*pad))
	}
	if c.tag.Text != "" {
		y += lineHeight
		w.Add(`<text class="name tag" x="8" y="{}">{}</text>`, y, fit(c.tag.Text, (c.w-2*pad)/boldFactor))
	}
	if c.badge != nil {
		text := fit("! "+strings.ReplaceAll(c.badge.Rule, "-", " "), c.w-4*pad)
		w.Add(`<g class="badge" data-finding="{}"><rect x="6" y="{}" width="{}" height="15" rx="7"/><text x="14" y="{}">{}</text></g>`,
			c.badge.Rule, y+5, textWidth(text)*boldFactor+12, y+17, text)
	}
	w.Add(`</g>`)
}

// Minimap draws only the stages and the cards that stand out.
func (s *Scene) Minimap(metric plan.Metric) markup.Raw {
	h, scale := s.heat(metric), min(150/s.Width, 120/s.Height)
	var w markup.Writer
	w.Add(`<svg class="plan map" width="{}" height="{}" viewBox="0 0 {} {}" aria-hidden="true"><path class="boxes" d="`,
		max(s.Width*scale, 24), max(s.Height*scale, 24), s.Width, s.Height)
	for _, b := range s.boxes {
		w.Add("M{} {}h{}v{}h-{}z", b.x, b.y, b.w, b.h, b.w)
	}
	w.Add(`"/>`)
	for _, b := range s.boxes {
		for _, c := range b.cards {
			if level := h.level(h.ofCard(c)); level > 1 || c.badge != nil {
				w.Add(`<g class="card h{}{}"><rect x="{}" y="{}" width="{}" height="{}"/></g>`, level, markup.If(c.badge != nil, " flagged"), c.x, c.y, c.w, c.h)
			}
		}
	}
	w.Add(`<rect class="window"/></svg>`)
	return w.Raw()
}
