package figure

import (
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/markup"
)

// replies writes what a click on each card is told. It is in attributes, so that nothing shows it unasked.
func (f Figure) replies(w *markup.Writer, side int, scene *graph.Scene) {
	q := f.Asking(f.Asked)
	if !q.WantsClick() {
		return
	}
	for _, op := range f.Plans[side].Operators {
		if id, _ := scene.Anchor(op); id != "" {
			right, reply := q.Reply(op, side)
			w.Add(`<span data-for="{}" data-right="{}" data-reply="{}"></span>`, id, right, reply)
		}
	}
}
