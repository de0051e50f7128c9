package teach_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/wording"
)

func TestLookUp(t *testing.T) {
	for words, want := range map[string]string{
		"Dynamic Seq Scan":               "what storage can skip. Which partitions it reads",
		"finalize aggregate":             "This is the last step",
		"XN Seq Scan":                    "what storage can skip. It runs on Redshift's compute nodes.",
		"XN Hash Left Join DS_DIST_BOTH": "It keeps unmatched left rows.",
		"Gather Motion 3:1  (slice1)":    "All workers send",
		"ScanFilter[table = t]":          "drops the rows that fail",
		"loops=3":                        "How often one worker",
		"Width":                          "size of a row in bytes",
		"hash":                           "Builds the hash table",
		"HASH":                           "Each task takes",
		"hash table build":               "Holds the build side",
		"Step 4":                         "smallest unit of work",
		"stragg":                         "ends so much later",
	} {
		if found := teach.LookUp(words); len(found) == 0 || !strings.Contains(found[0].Text, want) {
			t.Errorf("%s: %v", words, found)
		}
	}
	if found := teach.LookUp("Quantum Scan"); len(found) > 0 {
		t.Error(found)
	}
	if len(teach.LookUp(" ")) != len(teach.Glossary()) {
		t.Error("no words should find every entry")
	}
}

func TestLookUpFindsEveryCard(t *testing.T) {
	for _, name := range plantest.Names(t) {
		for _, op := range analyzed.Plan(t, plantest.File(t, name)).Operators {
			if found := teach.LookUp(op.Name); len(found) == 0 || found[0].Text != teach.Define(op.Name) {
				t.Errorf("%s: %v", op.Name, found)
			}
			if len(teach.LookUp(wording.Title(op))) == 0 {
				t.Errorf("nothing is found for %s", wording.Title(op))
			}
		}
	}
}
