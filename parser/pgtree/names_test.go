package pgtree

import (
	"maps"
	"slices"
	"testing"

	"github.com/planscope/planscope/internal/teach"
)

func TestIsOwnName(t *testing.T) {
	for name, own := range map[string]bool{
		"Parallel Index Only Scan Backward": true, "Nested Loop Left Anti Semi (Not-In) Join": true,
		"Streaming Partial HashAggregate": true, "Dynamic Seq Scan": true, "S3 Query Scan": true, "S3 Seq Scan": true,
		"HashSetOp Except All": true, "Hash Intersect Distinct": true, "Async Foreign Scan": true,
		"Salaries Scan": false, "Hash Salaries Join": false, "Salaries Motion": false, "SetOp Salaries": false,
		"Parallel Salaries": false, "Nested Loop Salaries": false, "Left": false, "": false,
	} {
		if IsOwnName(name) != own {
			t.Errorf("%q: want %v", name, own)
		}
	}
}

func TestTheGlossaryCoversTheEnginesNames(t *testing.T) {
	names := slices.AppendSeq(slices.Clone(ownNames), maps.Keys(classes))
	for _, word := range variations {
		names = append(names, "Hash "+word+" Join")
	}
	for _, name := range append(names, "Async Foreign Scan") {
		if teach.Define(name) == "" {
			t.Errorf("no entry for %q", name)
		}
	}
}
