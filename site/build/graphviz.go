package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/overview"
	"github.com/planscope/planscope/workload"
)

// buildGraphviz returns the part of go-graphviz's module that the page can use. The command line runs the
// same code, so both draw the same picture.
func buildGraphviz() ([]byte, error) {
	const tool, trimmed = ".tools/trim-graphviz.mjs", ".tools/graphviz.wasm"
	library, err := goOutput(nil, "list", "-m", "-f", "{{.Dir}}", "github.com/goccy/go-graphviz")
	if err != nil {
		return nil, err
	}
	source, err := run(api.BuildOptions{
		EntryPoints: []string{"site/build/trim-graphviz.ts"}, Outfile: tool, Write: true,
		Platform: api.PlatformNode, Format: api.FormatESModule, Packages: api.PackagesExternal,
	})
	if err != nil {
		return nil, err
	}
	packages, err := os.ReadFile("package-lock.json") // has the version of binaryen
	if err != nil {
		return nil, err
	}
	graphs, err := cached("graphs", nil, sampleGraphs)
	if err != nil {
		return nil, err
	}
	return cachedTool("graphviz", [][]byte{[]byte(library), []byte(source), packages, graphs}, func() ([]byte, error) {
		command := exec.Command("node", tool, filepath.Join(library, "internal/wasm/graphviz.wasm"), trimmed)
		command.Stdin, command.Stderr = bytes.NewReader(graphs), os.Stderr
		if err := command.Run(); err != nil {
			return nil, fmt.Errorf("trimming Graphviz: %w", err)
		}
		return os.ReadFile(trimmed)
	})
}

// sampleGraphs lists, as JSON, what Graphviz is asked for plans and join maps of many shapes. Any new use of
// Graphviz needs samples here.
func sampleGraphs() ([]byte, error) {
	const plans, mostOperators = 100, 60
	var graphs []string
	record := func(dot string) (string, error) {
		graphs = append(graphs, dot)
		return graphviz.Layout(dot)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range plans {
		report, err := planscope.Read(randomPlan(random, 3+random.IntN(mostOperators)), "")
		if err != nil {
			return nil, err
		}
		scene := graph.New(report.Plans[0], graph.Options{Expand: graph.All, Sideways: i%2 == 0})
		if err := scene.Layout(record); err != nil {
			return nil, err
		}
		if _, err := overview.Lay(randomJoins(random, 1+i%20), record); err != nil {
			return nil, err
		}
	}
	return json.Marshal(graphs)
}

// randomJoins may join a table to itself, and leave some apart from the others.
func randomJoins(random *rand.Rand, tables int) *workload.Section {
	section := &workload.Section{}
	for i := range tables {
		section.Tables = append(section.Tables, &workload.Table{Label: fmt.Sprint("table ", i)})
	}
	for i, first := range section.Tables {
		for _, second := range section.Tables[i:] {
			if random.IntN(tables) < 3 {
				join := &workload.Join{Tables: [2]string{first.Label, second.Label}}
				if random.IntN(2) == 0 { // so that the lines make cycles
					join.Tables = [2]string{second.Label, first.Label}
				}
				section.Joins = append(section.Joins, join)
			}
		}
	}
	return section
}

func randomPlan(random *rand.Rand, operators int) string {
	const figures = "  (cost=0.00..1.00 rows=1 width=4)\n"
	names := []string{"Append", "Hash", "Result", "Sort", "Redistribute Motion 8:8"}
	var text strings.Builder
	text.WriteString("Gather Motion 8:1" + figures)
	depth, mostRise := 0, 2+random.IntN(4)
	for range operators {
		text.WriteString(strings.Repeat(" ", 2+6*depth) + "->  " + names[random.IntN(len(names))] + figures)
		depth = max(depth+1-random.IntN(mostRise), 1)
	}
	return text.String()
}
