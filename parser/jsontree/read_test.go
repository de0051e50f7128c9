package jsontree

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/plan"
)

func TestOnlyValuesCountTowardsTheLimit(t *testing.T) {
	// Each member has a key and a closing bracket too, and the text after the document is not its own.
	members := func(n int) []plan.Line {
		return []plan.Line{{Text: "{" + strings.Repeat(`"a":[],`, n-1) + `"a":[]}`}, {Text: "[1,2,3]"}}
	}
	if hasTooManyValues(members(MaxValues - 1)) { // and the object itself
		t.Error("as many as the limit were too many")
	}
	if !hasTooManyValues(members(MaxValues)) {
		t.Error("one more was not too many")
	}
}
