package graph

// Dotted lines show what does not constrain the layout: shared results, and a second reader of one stage.

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
)

// link is a line from a producer to a reader. It has two pieces, one at each end, if no way was found between them.
type link struct {
	pieces [][]point
}

func (l link) end() point {
	last := l.pieces[len(l.pieces)-1]
	return last[len(last)-1]
}

// linkedCards lists each producer with a reader once.
func (s *Scene) linkedCards() (pairs [][2]*card) {
	seen := map[[2]*card]bool{}
	add := func(from, to *plan.Operator) {
		pair := [2]*card{s.cards[from.Index], s.cards[to.Index]}
		if pair[0] != pair[1] && !seen[pair] {
			seen[pair], pairs = true, append(pairs, pair)
		}
	}
	for _, l := range s.plan.Links {
		if l.Kind == plan.SharedLink {
			add(l.From, l.To)
		}
	}
	for _, x := range s.plan.Exchanges {
		if x.Sender != nil && x.Sender.Consumer != x.Receiver {
			add(x.Sender, x.Receiver)
		}
	}
	return pairs
}

// routeLinks finds each line a way around all the text.
func (s *Scene) routeLinks() {
	s.links = nil
	pairs := s.linkedCards()
	if len(pairs) == 0 {
		return
	}
	var doors []door
	for _, pair := range pairs {
		doors = append(append(doors, s.doors(pair[0])...), s.doors(pair[1])...)
	}
	streets := newStreets(s.obstacles(), doors, s.Width, s.Height)
	for _, pair := range pairs {
		from, to := s.doors(pair[0]), s.doors(pair[1])
		pieces := [][]point{streets.route(from, to, pair[0])}
		if pieces[0] == nil {
			pieces = [][]point{{from[1].at, from[1].outside}, {to[0].outside, to[0].at}}
		}
		s.links = append(s.links, link{pieces})
	}
}

// obstacles lists all that has text: cards, their roles, the labels of exchanges and the headings of stages.
func (s *Scene) obstacles() (all []extent) {
	for _, b := range s.boxes {
		top := b.band()
		if b.open {
			top += boxHeader - clearance
		}
		if top > 0 {
			all = append(all, extent{b.x, b.y, b.x + b.w, b.y + top})
		}
		for _, c := range b.cards {
			if !c.port {
				all = append(all, c.bounds())
			}
			if c.role != "" {
				const ascent = 10
				x, y := s.rolePlace(c)
				all = append(all, extent{c.x + x, c.y + y - ascent, c.x + x + textWidth(c.role), c.y + y})
			}
		}
	}
	return all
}

// doors are on the left and the right of a card. Where wires meet the middles of those, the doors are lower down.
func (s *Scene) doors(c *card) []door {
	const aboveCorner = 8
	y := c.y + c.h/2
	if s.sideways {
		y = max(c.y+c.h-aboveCorner, y+clearance)
	}
	return []door{{point{c.x, y}, point{c.x - clearance, y}}, {point{c.x + c.w, y}, point{c.x + c.w + clearance, y}}}
}

func (s *Scene) drawLinks(w *markup.Writer) {
	for _, l := range s.links {
		w.Add(`<path class="shared" data-link="shared" d="`)
		for _, piece := range l.pieces {
			w.Add(`M{} {}`, piece[0].x, piece[0].y)
			for _, p := range piece[1:] {
				w.Add(`L{} {}`, p.x, p.y)
			}
		}
		w.Add(`"/><circle class="shared" cx="{}" cy="{}" r="4"/>`, l.end().x, l.end().y)
	}
}
