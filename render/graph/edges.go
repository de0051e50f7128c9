package graph

import (
	"math"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

const (
	labelWidth  = cardWidth + 2*boxPadding
	labelHeight = 36
	labelGap    = 8 // between a label and its stage
	thinnest    = 2
	thickest    = 16
)

// volume is bytes where all exchanges have them, and otherwise rows.
func (s *Scene) volume() func(*plan.Exchange) float64 {
	for _, x := range s.plan.Exchanges {
		if x.Rows.Known() && !x.Bytes.Known() {
			return func(x *plan.Exchange) float64 { return x.RowsMoved().Value }
		}
	}
	// A row of no columns still takes room.
	return func(x *plan.Exchange) float64 { return max(x.BytesMoved().Value, x.RowsMoved().Value) }
}

func (s *Scene) drawExchanges(w *markup.Writer) {
	volume := s.volume()
	largest := 100_000.0 // so that a few rows are thin even if nothing is larger
	for _, x := range s.plan.Exchanges {
		largest = max(largest, volume(x))
	}
	for _, b := range s.boxes {
		if b.target == nil {
			continue
		}
		x := b.exchange
		if x == nil {
			w.Add(`<g class="exchange once">`)
			s.drawEdge(w, b, thinnest, "InitPlan", "runs once, first")
			continue
		}
		w.Add(`<g class="exchange{}" data-exchange="{}" data-op="{}">`, markup.If(s.flagged(x), " flagged"), string(x.Movement), x.Receiver.ID)
		s.drawEdge(w, b, thinnest+(thickest-thinnest)*math.Sqrt(volume(x)/largest), wording.Action(x), wording.Volume(x))
	}
}

// flagged reports whether a warning is about the exchange itself.
func (s *Scene) flagged(x *plan.Exchange) bool {
	f := s.badges[x.Receiver]
	return f != nil && (f.Rule == "large-broadcast" || f.Rule == "redistribute" || f.Rule == "skew")
}

// drawEdge runs from a box, under its label, through the gap to the lane of its target, and up that lane.
func (s *Scene) drawEdge(w *markup.Writer, b *box, thickness float64, action, volume string) {
	_, outer := s.spacings()
	gap := outer.chain
	if len(b.parent.children) > 1 {
		gap = outer.fork
	}
	t, head, slack := b.target, 5+thickness*0.5, s.slack(b)
	if !b.parent.open {
		head = min(head, boxPadding)
	}
	action, volume = fit(action, (labelWidth-14)/boldFactor), fit(volume, labelWidth-10)
	width := min(max(textWidth(action)*boldFactor, textWidth(volume))+14, labelWidth)
	var x, y float64 // the label's centre
	if s.options.Sideways {
		from, to, lane := b.x+b.w+labelGap+labelWidth, min(b.x+b.w+gap, t.x-head), t.y+t.h/2+t.laneU
		x, y = b.x+b.w+labelGap+labelWidth/2, min(max(lane, b.y+b.h/2-slack), b.y+b.h/2+slack)
		w.Add(`<path stroke-width="{}" d="M{} {}H{}C{} {} {} {} {} {}H{}"/><path class="head" d="M{} {}l-{} {}v-{}z"/>`,
			thickness, b.x+b.w, y, from, (from+to)/2, y, (from+to)/2, lane, to, lane, t.x-head+1, t.x, lane, head, head, 2*head)
	} else {
		lane := t.x + t.w/2 + t.laneU
		x, y = min(max(lane, b.x+b.w/2-slack), b.x+b.w/2+slack), b.y-labelGap-labelHeight/2
		from, to := b.y-labelGap-labelHeight, max(b.y-gap, t.y+t.h+head)
		w.Add(`<path stroke-width="{}" d="M{} {}V{}C{} {} {} {} {} {}V{}"/><path class="head" d="M{} {}l{} {}h-{}z"/>`,
			thickness, x, b.y, from, x, (from+to)/2, lane, (from+to)/2, lane, to, t.y+t.h+head-1, lane, t.y+t.h, head, head, 2*head)
	}
	w.Add(`<rect x="{}" y="{}" width="{}" height="{}" rx="6"/><text class="name" x="{}" y="{}">{}</text><text x="{}" y="{}">{}</text></g>`,
		x-width/2, y-labelHeight/2, width, labelHeight, x, y-3, action, x, y+12, volume)
}

// drawLinks draws what does not constrain the layout: shared results, and a second reader of one stage.
func (s *Scene) drawLinks(w *markup.Writer) {
	drawn := map[[2]*card]bool{}
	link := func(from, to *plan.Operator) {
		a, b := s.cards[from.Index], s.cards[to.Index]
		if a == b || drawn[[2]*card{a, b}] {
			return
		}
		drawn[[2]*card{a, b}] = true
		const bow = 48
		x1, x2, out, in := a.x+a.w, b.x, bow, -bow
		switch {
		case b.x+b.w < a.x:
			x1, x2, out, in = a.x, b.x+b.w, -bow, bow
		case b.x < a.x+a.w:
			x2, in = b.x+b.w, bow
		}
		y1, y2 := a.y+a.h/2, b.y+b.h/2
		w.Add(`<path class="shared" data-link="shared" d="M{} {}C{} {} {} {} {} {}"/><circle class="shared" cx="{}" cy="{}" r="4"/>`,
			x1, y1, x1+float64(out), y1, x2+float64(in), y2, x2, y2, x2, y2)
	}
	for _, l := range s.plan.Links {
		if l.Kind == plan.SharedLink {
			link(l.From, l.To)
		}
	}
	for _, x := range s.plan.Exchanges {
		if x.Sender != nil && x.Sender.Consumer != x.Receiver {
			link(x.Sender, x.Receiver)
		}
	}
}
