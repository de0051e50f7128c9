package graph

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
)

// Shapes draws the scene with all its text, for an svg element of the class "plan" that the caller writes.
func (s *Scene) Shapes(metric plan.Metric) markup.Raw {
	d := drawing{Scene: s, heat: s.heat(metric)}
	d.draw()
	return d.Raw()
}
