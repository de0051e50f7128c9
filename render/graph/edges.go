package graph

import (
	"math"
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

const (
	thinnest = 2
	thickest = 12
)

// labelOf words the exchanges by which a box's rows leave. A small one gets a single line.
func (s *Scene) labelOf(b *box, width float64) []string {
	const small = 0.05 // of the largest
	room := width - 2*textInset
	switch {
	case b.target == nil:
		return nil
	case len(b.exchanges) == 0:
		return []string{"InitPlan · runs once, first"}
	case len(b.exchanges) > 1:
		return joinInLines([]string{countExchanges(b.exchanges), rowsMoved(b.exchanges)}, room)
	}
	x := b.exchanges[0]
	action := wording.Action(x)
	if !x.Rows.Known() {
		return []string{action}
	}
	full := joinInLines([]string{action, wording.Volume(x)}, room)
	if len(full) == 1 || s.volume(x) >= small*s.largest || s.flagged(x) {
		return full
	}
	for _, brief := range []string{action, string(x.Movement)} {
		if lines := joinInLines([]string{brief, rowsOf(x.Rows, x.Measured)}, room); len(lines) == 1 {
			return lines
		}
	}
	return full
}

// countExchanges says "18 broadcasts" if they are all of a kind.
func countExchanges(exchanges []*plan.Exchange) string {
	movement := exchanges[0].Movement
	noun := map[plan.Movement]string{
		plan.Gather: "gather", plan.Broadcast: "broadcast", plan.Redistribute: "redistribution",
	}[movement]
	if noun == "" || slices.ContainsFunc(exchanges, func(x *plan.Exchange) bool { return x.Movement != movement }) {
		noun = "exchange"
	}
	return wording.Plural(len(exchanges), noun)
}

func rowsMoved(exchanges []*plan.Exchange) string {
	var rows plan.Sum
	measured := true
	for _, x := range exchanges {
		rows.Add(x.RowsMoved())
		measured = measured && x.Measured
	}
	return rowsOf(rows.Total(), measured)
}

func rowsOf(rows plan.Figure, measured bool) string {
	switch {
	case !rows.Known():
		return ""
	case !measured:
		return "est. " + rows.Rows()
	}
	return rows.Rows()
}

// band is the height of a box's label.
func (b *box) band() float64 {
	if len(b.label) == 0 {
		return 0
	}
	return float64(len(b.label)*lineHeight + 3)
}

// flagged reports whether a warning is about the exchange itself.
func (s *Scene) flagged(x *plan.Exchange) bool {
	f := s.badges[x.Receiver]
	return f != nil && (f.Rule == "large-broadcast" || f.Rule == "redistribute" || f.Rule == "skew")
}

// drawExchange draws a box's label, and its arrow: through the gap to the lane of its target, and up that lane.
func (d *drawing) drawExchange(b *box) {
	volume := 0.0
	for _, x := range b.exchanges {
		volume += d.volume(x)
	}
	if len(b.exchanges) == 0 {
		d.Add(`<g class="exchange once"`)
	} else {
		x := b.exchanges[0]
		d.Add(`<g class="exchange{}" data-exchange="{}" data-op="{}"`,
			markup.If(slices.ContainsFunc(b.exchanges, d.flagged), " flagged"), string(x.Movement), x.Receiver.ID)
	}
	// The label reaches under the box, whose corners are round.
	d.Add(` transform="translate({} {})"><rect width="{}" height="{}" rx="6"/>`, b.x, b.y, b.w, b.band()+12)
	d.drawArrow(b, thinnest+(thickest-thinnest)*math.Sqrt(min(volume/d.largest, 1)))
	d.startText()
	for i, line := range b.label {
		d.Add(`<text x="{}" y="{}">{}</text>`, b.w/2, 13+i*lineHeight, fit(line, b.w-2*textInset))
	}
	d.endText()
}

// drawArrow measures from the box's corner.
func (d *drawing) drawArrow(b *box, thickness float64) {
	_, outer := d.spacings()
	gap := outer.chain
	if len(b.parent.children) > 1 {
		gap = outer.fork
	}
	t, head, slack := b.target, 4+thickness*0.5, b.slack(outer)
	if d.sideways {
		lane, tip := b.parent.y+b.parent.h/2+b.entry-b.y, t.x-b.x
		y, to := min(max(lane, b.h/2-slack), b.h/2+slack), min(b.w+gap, tip-head)
		d.Add(`<path stroke-width="{}" d="M{} {}C{} {} {} {} {} {}H{}"/><path class="head" d="M{} {}l-{} {}v-{}z"/>`,
			thickness, b.w, y, (b.w+to)/2, y, (b.w+to)/2, lane, to, lane, tip-head+1, tip, lane, head, head, 2*head)
		return
	}
	lane, tip := b.parent.x+b.parent.w/2+b.entry-b.x, t.y+t.h-b.y
	x, to := min(max(lane, b.w/2-slack), b.w/2+slack), max(-gap, tip+head)
	d.Add(`<path stroke-width="{}" d="M{} 0C{} {} {} {} {} {}V{}"/><path class="head" d="M{} {}l{} {}h-{}z"/>`,
		thickness, x, x, to/2, lane, to/2, lane, to, tip+head-1, lane, tip, head, head, 2*head)
}
