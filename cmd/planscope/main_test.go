package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/planscope/planscope/internal/plantest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"planscope": main}) }

// shellBlocks joins the shell examples of a page of the manual.
func shellBlocks(t *testing.T, page string) string {
	text, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
	if err != nil {
		t.Fatal(err)
	}
	var script strings.Builder
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(text, -1) {
		script.Write(block[1])
	}
	return script.String()
}

func TestScripts(t *testing.T) {
	files := map[string]string{
		"plan.txt": plantest.File(t, "lessons/large-broadcast"), "before.txt": plantest.File(t, "lessons/no-pruning"),
		"after.txt": plantest.File(t, "lessons/partition-pruning"), "trino.txt": plantest.File(t, "lessons/group-by"),
		"manual.sh": shellBlocks(t, "cli.md"),
	}
	for _, name := range []string{"plan.txt", "revenue.sql", "proof.txt"} {
		files["tutorial-"+name] = plantest.Read(t, "../examples/tutorial/"+name)
	}
	cache := t.TempDir() // Graphviz is compiled into it once
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("XDG_CACHE_HOME", cache)
		for name, content := range files {
			if err := os.WriteFile(filepath.Join(env.WorkDir, name), []byte(content), 0o666); err != nil {
				return err
			}
		}
		return nil
	}})
}
