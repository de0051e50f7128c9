package graph

import (
	"math"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
)

// drawing writes a scene's shapes. Every group is translated to its corner and starts with its rectangle,
// which is how the page finds it without asking the browser for a layout.
type drawing struct {
	*Scene
	markup.Writer
	heat  heat
	tiled bool
}

const baseline = 15 // of a card's title

func (d *drawing) draw() {
	// A label lies under its own box, and an arrow over the box that it enters. Parents come first.
	for _, b := range d.boxes {
		d.startTile(b.extent())
		if b.target != nil {
			d.drawExchange(b)
		}
		if b.open {
			d.drawStage(b)
			d.drawWires(b)
		}
		d.endTile()
		for cards := range slices.Chunk(b.cards, cardsPerTile) {
			d.startTile(extentOf(cards))
			d.drawCards(cards)
			d.endTile()
		}
	}
	d.drawLinks(&d.Writer)
}

func (d *drawing) drawCards(cards []*card) {
	for _, c := range cards {
		if !c.port {
			d.drawCard(c)
		} else if c.role != "" {
			x, y := d.rolePlace(c)
			d.Add(`<text class="dim" x="{}" y="{}">{}</text>`, c.x+x, c.y+y, c.role)
		}
	}
}

func (d *drawing) drawStage(b *box) {
	stage := b.stage
	d.Add(`<g class="stage{}" data-stage="{}" transform="translate({} {})"><rect width="{}" height="{}" rx="6"/>`,
		markup.If(stage.Critical, " critical"), stage.ID, b.x, b.y+b.band(), b.w, b.h-b.band())
	d.Add(`<path class="toggle" data-fold="s{}" d="M0 0h22v22H0z"/><path class="sign" d="M7 12h9"/>`, stage.ID)
	d.startText()
	indent := float64(textInset + signWidth)
	room := d.drawHeading(stage.Name, d.heat.of(stage.Operators), indent, b.w, baseline+1, true)
	const leastWorthShowing = 90 // less would cut into the first words, as in "8 segme…"
	remark := d.remarkOn(stage, room-2*textInset)
	if remark != "" && room >= min(textWidth(remark), leastWorthShowing)+2*textInset {
		d.Add(`<text class="dim" x="{}" y="{}">{}</text>`,
			indent+textWidth(stage.Name)*boldFactor+textInset, baseline+1, fit(remark, room-2*textInset))
	}
	d.endText()
}

// drawHeading writes a title and its figure, with the time if that is wanted and there is room.
// It returns the room that is left between them.
func (d *drawing) drawHeading(title string, value plan.Figure, indent, width float64, y int, timed bool) float64 {
	const gap = 3
	room, corner := width-indent-textInset-gap, d.heat.label(value)
	if long := d.heat.long(value); timed && textWidth(title)*boldFactor+textWidth(long) <= room {
		corner = long
	}
	room -= textWidth(corner)
	d.Add(`<text class="name" x="{}" y="{}">{}</text>`, indent, y, fit(title, room/boldFactor))
	if corner != "" {
		d.Add(`<text class="end" x="{}" y="{}">{}</text>`, width-textInset, y, corner)
	}
	return room - textWidth(title)*boldFactor
}

// drawWires joins each card to its inputs, with one path for the whole stage.
func (d *drawing) drawWires(b *box) {
	if len(b.cards) == 1 {
		return
	}
	inner, _ := d.spacings()
	d.Add(`<path class="wire" d="`)
	for _, c := range b.cards {
		for i, in := range c.inputs {
			bend := inner.chain / 2
			if in.role != "" || len(c.inputs) > 1 {
				bend = inner.fork - 7
			}
			// The outermost inputs' wires make the bar that the others join.
			outermost := i == 0 || i == len(c.inputs)-1
			switch {
			case d.sideways && outermost:
				d.Add("M{} {}h{}V{}H{}", in.x+in.w, in.y+in.h/2, bend, c.y+c.h/2, c.x)
			case d.sideways:
				d.Add("M{} {}h{}", in.x+in.w, in.y+in.h/2, bend)
			case outermost:
				d.Add("M{} {}v-{}H{}V{}", in.x+in.w/2, in.y, bend, c.x+c.w/2, c.y+c.h)
			default:
				d.Add("M{} {}v-{}", in.x+in.w/2, in.y, bend)
			}
		}
	}
	d.Add(`"/>`)
}

// rolePlace is where "probe" or "build" goes, from the card's corner: beside its wire, and within its stage.
func (s *Scene) rolePlace(c *card) (x, y float64) {
	if s.sideways {
		return c.w + 5, c.h/2 - 5
	}
	x = c.w/2 + 6
	if c.x+x+textWidth(c.role) > c.box.x+c.box.w-2 {
		x -= textWidth(c.role) + 12
	}
	return x, -5
}

func (d *drawing) drawCard(c *card) {
	b, value := c.box, d.heat.ofCard(c)
	d.Add(`<g class="card h{}{}{}`,
		d.heat.level(value), markup.If(c.slim, " slim"), markup.If(len(c.badges) > 0, " flagged"))
	if c.tag.Class != "" {
		d.Add(" {}", c.tag.Class)
	}
	switch {
	case c.op != nil:
		d.Add(`{}" data-operator="{}"`, markup.If(c.op.Idle(), " idle"), c.op.ID)
	case b.missing:
		d.Add(` missing" data-stage="{}"`, b.stage.ID)
	case b.open:
		d.Add(` folded" data-fold="{}"`, c.key)
	default:
		d.Add(` folded{}" data-fold="{}" data-stage="{}"`,
			markup.If(b.stage.Critical && !b.group, " critical"), c.key, b.stage.ID)
	}
	d.Add(` transform="translate({} {})"><rect width="{}" height="{}" rx="5"/>`, c.x, c.y, c.w, c.h)
	if b.group || c.roots > 1 {
		d.Add(`<path class="pile" d="M{} 5q3 0 3 4V{}q0 5-5 5H9q-4 0-4-3"/>`, c.w, c.h-2)
	}
	if bar := math.Round(d.heat.part(value) * (c.w - 6)); bar >= 2 && !c.slim {
		d.Add(`<path class="bar" d="M3 {}h{}"/>`, c.h-2, bar)
	}
	d.startText()
	d.drawFace(c, value)
	if c.role != "" {
		x, y := d.rolePlace(c)
		d.Add(`<text class="role" x="{}" y="{}">{}</text>`, x, y, c.role)
	}
	d.endText()
}

func (d *drawing) drawFace(c *card, value plan.Figure) {
	indent, y := float64(textInset), baseline
	if c.slim {
		y -= 2
	}
	if c.key != "" {
		indent += signWidth
		d.Add(`<path class="sign" d="M7 {}h9m-4.5-4.5v9"/>`, y-4)
	}
	if c.slim {
		d.Add(`<text class="dim middle" x="{}" y="{}">{}</text>`,
			(indent+c.w-textInset)/2, y, fit(c.title, c.w-indent-textInset))
		return
	}
	d.drawHeading(c.title, value, indent, c.w, y, c.op == nil)
	for i, line := range c.lines {
		y += lineHeight
		switch {
		case line == "":
		case i == 0 && c.named:
			d.Add(`<text class="name" x="7" y="{}">{}</text>`, y, fit(line, d.textRoom()/boldFactor))
		default:
			d.Add(`<text x="7" y="{}">{}</text>`, y, fit(line, d.textRoom()))
		}
	}
	if c.tag.Text != "" {
		y += lineHeight
		d.Add(`<text class="name tag" x="7" y="{}">{}</text>`, y, fit(c.tag.Text, d.textRoom()/boldFactor))
	}
	for _, badge := range c.badges {
		text := fit("! "+strings.ReplaceAll(badge.Rule, "-", " "), (d.textRoom()-12)/boldFactor)
		d.Add(`<g class="badge" data-finding="{}"><rect x="6" y="{}" width="{}" height="15" rx="7"/>`,
			badge.Rule, y+5, textWidth(text)*boldFactor+12)
		d.Add(`<text x="13" y="{}">{}</text></g>`, y+17, text)
		y += badgeHeight
	}
}
