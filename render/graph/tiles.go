package graph

// A picture that is larger than its room is cut into tiles, so that the browser can skip those that are out of
// sight. Laying out text is most of its work, so a tile's text is inside comments, which the page opens.

import "github.com/planscope/planscope/render/markup"

const cardsPerTile = 8

type extent struct{ left, top, right, bottom float64 }

func (n *node) bounds() extent { return extent{n.x, n.y, n.x + n.w, n.y + n.h} }

func (e extent) with(other extent) extent {
	return extent{
		min(e.left, other.left), min(e.top, other.top), max(e.right, other.right), max(e.bottom, other.bottom),
	}
}

// extent takes in the card that the box's arrow points to, since the arrow is needed wherever it passes.
func (b *box) extent() extent {
	if b.target == nil {
		return b.bounds()
	}
	return b.bounds().with(b.target.bounds())
}

// extentOf leaves room for the role that is written beside a card.
func extentOf(cards []*card) extent {
	const roleRoom = 100
	all := cards[0].bounds()
	for _, c := range cards[1:] {
		all = all.with(c.bounds())
	}
	return extent{all.left - roleRoom, all.top - lineHeight, all.right + roleRoom, all.bottom}
}

// startTile uses a link without an address, because Chromium styles and lays out all that a hidden g holds.
func (d *drawing) startTile(e extent) {
	if d.tiled {
		d.Add(`<a data-tile="{} {} {} {}">`, e.left, e.top, e.right-e.left, e.bottom-e.top)
	}
}

func (d *drawing) endTile() { d.Add(markup.If(d.tiled, "</a>")) }

func (d *drawing) startText() { d.Add(markup.If(d.tiled, "<!--")) }

// endText also ends the group. Escaped text has no ">", so it cannot end the comment.
func (d *drawing) endText() {
	d.Add(markup.If(d.tiled, "-->"))
	d.Add("</g>")
}
