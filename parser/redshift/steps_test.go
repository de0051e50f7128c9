package redshift

import (
	"testing"

	"github.com/planscope/planscope/internal/teach"
)

func TestTheGlossaryCoversTheSteps(t *testing.T) {
	names := []string{"Scan", "Worktable Scan", "All steps"}
	for _, known := range stepOperators {
		names = append(names, known.name)
	}
	for _, name := range names {
		if teach.Define(name) == "" {
			t.Errorf("no entry for %q", name)
		}
	}
}
