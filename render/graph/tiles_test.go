package graph

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
)

// The page shows a tile only while it is in sight, so what reached out of its tile would go missing.
func TestEveryGroupIsWithinItsTile(t *testing.T) {
	group := regexp.MustCompile(`<g [^>]*translate\((\d+) (\d+)\)"><rect width="(\d+)" height="(\d+)"`)
	read := func(numbers string) (n node) {
		if _, err := fmt.Sscan(numbers, &n.x, &n.y, &n.w, &n.h); err != nil {
			t.Fatal(err)
		}
		return n
	}
	for _, tree := range []*plantest.Node{plantest.Deep(120), plantest.Wide(120)} {
		for _, sideways := range []bool{false, true} {
			s := draw(t, plantest.Print(plan.Greenplum, tree), Options{Room: desktop, Expand: All, Sideways: sideways})
			svg, cards := string(s.SVG("")), 0
			for _, text := range strings.Split(svg, `<a data-tile="`)[1:] {
				numbers, content, _ := strings.Cut(text, `"`)
				tile := read(numbers)
				cards += strings.Count(content, "data-operator")
				for _, match := range group.FindAllStringSubmatch(content, -1) {
					const rounding = 1
					g := read(strings.Join(match[1:], " "))
					past := max(tile.x-g.x, tile.y-g.y, g.x+g.w-tile.x-tile.w, g.y+g.h-tile.y-tile.h)
					if past > rounding {
						t.Errorf("%s reaches out of the tile %s", match[0], numbers)
					}
				}
			}
			if cards != len(s.plan.Operators) {
				t.Errorf("the tiles hold %d of %d operators", cards, len(s.plan.Operators))
			}
		}
	}
}
