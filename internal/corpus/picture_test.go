//go:build corpus

package corpus

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/render/graph"
)

// readable reads every file of the folder that holds plans, whatever its format and whether or not it has a truth.
func readable(t *testing.T) (samples []sample) {
	t.Helper()
	err := filepath.WalkDir(os.Getenv("CORPUS"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) == ".md" {
			return err
		}
		file, err := os.ReadFile(path)
		text, _ := planscope.Decode(file) // what is no text is refused below
		if report, refusal := planscope.Read(text, ""); refusal == nil {
			samples = append(samples, sample{name: path, report: report})
		}
		return err
	})
	if err != nil || len(samples) == 0 {
		t.Fatalf("no plans in CORPUS: %v", err)
	}
	return samples
}

func TestEveryPlanOpensWholeAndLegible(t *testing.T) {
	samples := readable(t)
	for name, room := range map[string]graph.Room{
		"a window of 1440 × 900": {Width: 1040, Height: 640},
		"a phone":                {Width: 388, Height: 420},
		"a column":               {Width: 688},
	} {
		plans, inFull, hotDrawn, turned := 0, 0, 0, 0
		count := func(counter *int, holds bool) {
			if holds {
				*counter++
			}
		}
		for _, s := range samples {
			for _, p := range s.report.Plans {
				scene := graph.New(p, graph.Options{Room: room})
				if err := scene.Layout(graphviz.Layout); err != nil || scene.Scale() < graph.Legible {
					t.Errorf("%s takes %.0f × %.0f in %s: %v", s.name, scene.Width, scene.Height, name, err)
				}
				hottest, _ := scene.Anchor(p.Hottest(1)[0])
				plans++
				count(&inFull, scene.Drawn() == len(p.Operators))
				count(&hotDrawn, hottest != "")
				count(&turned, scene.Sideways())
			}
		}
		t.Logf("in %s, of %d plans %d are drawn in full, %d show their hottest operator, and %d run left to right",
			name, plans, inFull, hotDrawn, turned)
	}
}
