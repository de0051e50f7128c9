package trino

import (
	"maps"
	"slices"
	"testing"

	"github.com/planscope/planscope/internal/teach"
)

func TestTheGlossaryCoversTheEnginesNames(t *testing.T) {
	for _, name := range slices.AppendSeq(slices.Clone(unclassed), maps.Keys(classes)) {
		if !IsOwnName(name) || teach.Define(name) == "" {
			t.Errorf("no entry for %q", name)
		}
	}
}

func TestANameWithOtherWordsIsNotTheEngines(t *testing.T) {
	for _, name := range []string{"Salaries", "Salaries Unnest", ""} {
		if IsOwnName(name) {
			t.Errorf("%q was taken for one", name)
		}
	}
}
