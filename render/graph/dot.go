package graph

import (
	"fmt"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Graphviz reads backslashes and entities in a label.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", " ")

func dotLabel(lines ...string) string {
	var kept []string
	for _, line := range lines {
		if line != "" {
			kept = append(kept, dotEscapes.Replace(wording.Printable(wording.Shorten(line, 60))))
		}
	}
	return `"` + strings.Join(kept, `\n`) + `"`
}

// The light side of the heat ramp in graph.css.
var dotHeat = [...]string{"#ffffff", "#fff3d6", "#ffdd99", "#ffb75e", "#ff8a3d"}

// DOT writes the figure for Graphviz's own tools, with a cluster for each stage. It needs no layout.
func (f Figure) DOT() string {
	s, metric := f.Scene, f.Metric
	h := s.heat(metric)
	direction := "BT"
	if s.sideways {
		direction = "LR"
	}
	var dot strings.Builder
	line := func(format string, args ...any) { dot.WriteString(fmt.Sprintf(format, args...) + "\n") }
	line("digraph plan {\n  rankdir=%s; ordering=in; fontname=Helvetica; label=%s;", direction, dotLabel(f.Caption, Legend(s.plan, metric)))
	for _, note := range f.Notes {
		line("  // %s", strings.Join(strings.Fields(wording.Printable(note)), " "))
	}
	line(`  node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=11]; edge [fontname=Helvetica, fontsize=10];`)
	ids := map[*card]int{}
	for i, b := range s.boxes {
		heading := dotLabel() // a summary's card has it
		if b.open {
			heading = dotLabel(b.stage.Name+" "+h.label(h.of(b.stage.Operators)), b.stage.Distribution)
		}
		line("  subgraph cluster_%d {\n    style=rounded; label=%s;", i, heading)
		for _, c := range b.cards {
			if c.port {
				continue
			}
			ids[c] = len(ids)
			lines := append([]string{c.title + " " + h.label(h.ofCard(c))}, c.lines...)
			if c.slim && c.op != nil {
				lines = append(lines, s.figureLines(c.op)...)
			}
			for _, badge := range c.badges {
				lines = append(lines, "! "+badge.Rule)
			}
			line("    n%d [label=%s, fillcolor=%q];", ids[c], dotLabel(append(lines, c.tag.Text)...), dotHeat[h.level(h.ofCard(c))])
		}
		line("  }")
	}
	owner := map[*card]*card{} // of each port
	for _, b := range s.boxes {
		for _, c := range b.cards {
			for _, in := range c.inputs {
				if owner[in] = c; !in.port {
					line("  n%d -> n%d [label=%s];", ids[in], ids[c], dotLabel(in.role))
				}
			}
		}
		target, label := b.target, s.labelOf(b, s.cardWidth)
		if len(b.exchanges) == 1 {
			label = []string{wording.Action(b.exchanges[0]), wording.Volume(b.exchanges[0])}
		}
		if target != nil && target.port {
			target, label = owner[target], append(label, target.role)
		}
		if target != nil {
			line(`  n%d -> n%d [label=%s, color="#2563c9", penwidth=2];`, ids[b.cards[0]], ids[target], dotLabel(label...))
		}
	}
	for _, l := range s.plan.Links {
		if from, to := s.cards[l.From.Index], s.cards[l.To.Index]; l.Kind == plan.SharedLink && from != to {
			line("  n%d -> n%d [label=shared, style=dashed, constraint=false];", ids[from], ids[to])
		}
	}
	line("}")
	return dot.String()
}
