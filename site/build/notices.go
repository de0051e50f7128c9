package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The Go modules that end up in the two WebAssembly modules.
var linked = []string{
	"golang.org/x/text", "github.com/go-json-experiment/json", "github.com/rogpeppe/go-internal",
	"github.com/goccy/go-graphviz",
}

// The npm packages that end up in the scripts: fzstd, and d3-zoom with what it imports.
var bundled = strings.Fields("d3-dispatch d3-drag d3-selection d3-zoom fzstd")

// thirdPartyNotices is THIRD_PARTY_NOTICES.md with the licence of everything that the site ships.
func thirdPartyNotices() (string, error) {
	root, err := goOutput(nil, "env", "GOROOT")
	if err != nil {
		return "", err
	}
	listed, err := goOutput(nil, append([]string{"list", "-m", "-f", "{{.Path}} {{.Dir}}"}, linked...)...)
	if err != nil {
		return "", err
	}
	licences := [][2]string{
		{"Planscope", "LICENSE"}, {"Overview", "THIRD_PARTY_NOTICES.md"}, {"Go", filepath.Join(root, "LICENSE")},
	}
	for line := range strings.SplitSeq(listed, "\n") {
		module, dir, _ := strings.Cut(line, " ")
		licences = append(licences, [2]string{module, filepath.Join(dir, "LICENSE")})
	}
	for name := range slices.Values(bundled) {
		licences = append(licences, [2]string{name, filepath.Join("node_modules", name, "LICENSE")})
	}
	var text strings.Builder
	for _, licence := range licences {
		content, err := os.ReadFile(licence[1])
		if err != nil {
			return "", err
		}
		text.WriteString("== " + licence[0] + " ==\n\n" + string(content) + "\n")
	}
	return text.String(), nil
}
