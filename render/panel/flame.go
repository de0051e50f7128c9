package panel

import (
	"slices"
	"strconv"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

const (
	frameHeight      = 24
	thinnest         = 0.002 // of the work; a narrower frame cannot be seen
	charactersAcross = 120   // in a pane of the usual width
	thinnestSelected = 0.008
	mostFrames       = 1500
)

// Flame writes each operator as a frame as wide as its work and that of all its inputs.
func (w *Panel) Flame(at Place) {
	p := w.Plan
	if p.Work == "" {
		w.Add(`<p class="quiet">This plan has no figures to draw a flame graph from.</p>`)
		return
	}
	n := len(p.Operators)
	width, kept := frameWidths(p), selectedFrames(p, at)
	next, depth := make([]float64, n), make([]int, n) // next is where an operator's next input starts
	percent := func(part float64) string { return strconv.FormatFloat(part*100, 'f', 2, 64) + "%" }
	hottest := p.Hottest(1)[0].Share
	var frames, above markup.Writer
	var nextRoot float64
	drawn, deepest := 0, 0
	for _, op := range p.Flow {
		x := &nextRoot
		if up := op.Consumer; up != nil {
			x, depth[op.Index] = &next[up.Index], depth[up.Index]+1
		}
		next[op.Index] = *x
		if kept[op.Index] || width[op.Index] >= thinnest && drawn < mostFrames {
			layer, left, across := &frames, *x, width[op.Index]
			if kept[op.Index] && across < thinnestSelected {
				layer, left, across = &above, min(left, 1-thinnestSelected), thinnestSelected
			}
			label := wording.Title(op) + ", " + op.Share.Percent() + " own"
			layer.Add(`<svg class="card h{}{}" data-op="{}" x="{}" y="{}" width="{}" height="{}">`+
				`<title>{}</title><rect width="100%" height="100%"/>`,
				graph.Level(op.Share.Per(hottest).Value), markup.If(at.marks(op), " selected"), op.ID,
				percent(left), depth[op.Index]*frameHeight, percent(across), frameHeight-1, label)
			if across > 0.05 {
				layer.Add(`<text x="6" y="16">{}</text>`, wording.Shorten(label, int(across*charactersAcross)))
			}
			layer.Add(`</svg>`)
			drawn, deepest = drawn+1, max(deepest, depth[op.Index])
		}
		*x += width[op.Index]
	}
	w.Add(`<p class="quiet">A frame is as wide as the {} of an operator and its inputs, which lie below it. `+
		`Its colour is the operator's own share.`, wording.Metric(p.Work, p))
	if left := n - drawn; left > 0 {
		w.Add(` {} {} too narrow to draw.`, wording.Plural(left, "operator"), wording.IsOrAre(left))
	}
	w.Add(`</p>`)
	w.Add(`<svg class="plan flame" width="100%" height="{}" role="img" `+
		`aria-label="Flame graph; the outline has the same figures">{}{}</svg>`,
		(deepest+1)*frameHeight, frames.Raw(), above.Raw())
}

// frameWidths gives, by operator, its share of the work with that of all its inputs.
func frameWidths(p *plan.Plan) []float64 {
	width := make([]float64, len(p.Operators))
	for _, op := range slices.Backward(p.Flow) {
		width[op.Index] += op.Share.Value
		if op.Consumer != nil {
			width[op.Consumer.Index] += width[op.Index]
		}
	}
	return width
}

// selectedFrames marks the selection, which is drawn however narrow it is, and the frames that it hangs from.
func selectedFrames(p *plan.Plan, at Place) []bool {
	kept := make([]bool, len(p.Operators))
	for _, op := range slices.Backward(p.Flow) {
		kept[op.Index] = kept[op.Index] || op == at.Selected || at.marks(op) && op == op.Stage.Operators[0]
		if kept[op.Index] && op.Consumer != nil {
			kept[op.Consumer.Index] = true
		}
	}
	return kept
}
