package main

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/planscope/planscope/plan"
)

// The rest of each file is zeros, so reading on would find broken JSON instead.
func TestAHugeFileIsRefusedByItsSize(t *testing.T) {
	for start, want := range map[string]error{
		`{"queryId":"20270101_000000_00001_aaaaa","state":"FINISHED","queryStats":{},`: plan.ErrQueryTooLarge,
		"Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n":                            plan.ErrTooLarge,
	} {
		path := filepath.Join(t.TempDir(), "input")
		if err := errors.Join(os.WriteFile(path, []byte(start), 0o666), os.Truncate(path, plan.MaxQueryBytes+1)); err != nil {
			t.Fatal(err)
		}
		if _, err := (&options{}).loadFile(path); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
