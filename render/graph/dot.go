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

// dotWriter writes one graph. Its Scene and heat are those of the figure that it has come to.
type dotWriter struct {
	*Scene
	strings.Builder
	heat     heat
	ids      map[*card]int
	clusters int
}

func (d *dotWriter) line(format string, args ...any) { fmt.Fprintf(&d.Builder, format+"\n", args...) }

// DOT writes the figures as one graph for Graphviz's own tools, which draw only one graph to a file. Each stage is a
// cluster, and so is each figure if there are several. It needs no layout.
func DOT(figures ...Figure) string {
	d := &dotWriter{ids: map[*card]int{}}
	direction := "BT"
	if figures[0].Scene.sideways {
		direction = "LR"
	}
	d.line("digraph plan {")
	d.line("  rankdir=%s; ordering=in; fontname=Helvetica;", direction)
	d.line(`  node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=11]; ` +
		`edge [fontname=Helvetica, fontsize=10];`)
	for i, f := range figures {
		if len(figures) == 1 {
			d.figure(f)
			continue
		}
		d.line("  subgraph cluster_plan%d {", i+1)
		d.figure(f)
		d.line("  }")
	}
	d.line("}")
	return d.String()
}

func (d *dotWriter) figure(f Figure) {
	d.Scene, d.heat = f.Scene, f.Scene.heat(f.Metric)
	d.line("  label=%s;", dotLabel(f.Caption, Legend(d.plan, f.Metric)))
	for _, note := range f.Notes {
		d.line("  // %s", strings.Join(strings.Fields(wording.Printable(note)), " "))
	}
	for _, b := range d.boxes {
		d.cluster(b)
	}
	d.edges()
}

func (d *dotWriter) cluster(b *box) {
	h := d.heat
	heading := dotLabel() // a summary's card has it
	if b.open {
		heading = dotLabel(b.stage.Name+" "+h.label(h.of(b.stage.Operators)), d.remarkOn(b.stage, 2*wideCard))
	}
	d.line("  subgraph cluster_%d {\n    style=rounded; label=%s;", d.clusters, heading)
	d.clusters++
	for _, c := range b.cards {
		if c.port {
			continue
		}
		d.ids[c] = len(d.ids)
		value := h.ofCard(c)
		lines := append([]string{c.title + " " + h.label(value)}, c.lines...)
		if c.slim && c.op != nil {
			lines = append(lines, d.figureLines(c.op)...)
		}
		for _, badge := range c.badges {
			lines = append(lines, "! "+badge.Rule)
		}
		lines = append(lines, c.tag.Text)
		d.line("    n%d [label=%s, fillcolor=%q];", d.ids[c], dotLabel(lines...), dotHeat[h.level(value)])
	}
	d.line("  }")
}

func (d *dotWriter) edges() {
	owner := map[*card]*card{} // of each port
	for _, b := range d.boxes {
		for _, c := range b.cards {
			for _, in := range c.inputs {
				owner[in] = c
				if !in.port {
					d.line("  n%d -> n%d [label=%s];", d.ids[in], d.ids[c], dotLabel(in.role))
				}
			}
		}
		target, label := b.target, d.labelOf(b, d.cardWidth)
		if len(b.exchanges) == 1 {
			label = []string{wording.Action(b.exchanges[0]), wording.Volume(b.exchanges[0])}
		}
		if target != nil && target.port {
			target, label = owner[target], append(label, target.role)
		}
		if target != nil {
			d.line(`  n%d -> n%d [label=%s, color="#2563c9", penwidth=2];`,
				d.ids[b.cards[0]], d.ids[target], dotLabel(label...))
		}
	}
	for _, l := range d.plan.Links {
		from, to := d.cards[l.From.Index], d.cards[l.To.Index]
		if l.Kind == plan.SharedLink && from != to {
			d.line("  n%d -> n%d [label=shared, style=dashed, constraint=false];", d.ids[from], d.ids[to])
		}
	}
}
