package main

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/planscope/planscope/site/build/optimize"
)

// modules holds the two WebAssembly modules, and the script that Go's needs.
type modules struct {
	planscope, graphviz, support []byte
}

func goOutput(env []string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), env...), os.Stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(output)), nil
}

var forWASM = []string{"GOOS=js", "GOARCH=wasm"}

func buildModules() (m modules, err error) {
	if m.planscope, err = buildGo(); err != nil {
		return m, err
	}
	if m.graphviz, err = buildGraphviz(); err != nil {
		return m, err
	}
	root, err := goOutput(nil, "env", "GOROOT")
	if err != nil {
		return m, err
	}
	m.support, err = os.ReadFile(filepath.Join(root, "lib/wasm/wasm_exec.js"))
	return m, err
}

// Inlining adds to the download and to a cold visit, so only the packages with the hottest loops get it.
var inlined = []string{
	"runtime", "internal/...", "strings", "unicode/...", "math/...", "slices", "strconv", "cmp",
	"github.com/go-json-experiment/...",
	"./plan", "./parser/scan", "./parser/sql", "./parser/unwrap", "./parser/pgtree", "./parser/greenplum", "./parser/trino",
	"./internal/diagnose/analyzer", "./render/markup", "./render/graph",
}

func buildGo() ([]byte, error) {
	const built = ".tools/planscope.wasm" // site/tests/modules.spec.ts compares the shipped module with this
	arguments := []string{"build", "-trimpath", "-ldflags=-s -w", "-o", built, "-gcflags=all=-l"}
	for _, packages := range inlined {
		arguments = append(arguments, "-gcflags="+packages+"=")
	}
	if _, err := goOutput(forWASM, append(arguments, "./wasm")...); err != nil {
		return nil, err
	}
	module, err := os.ReadFile(built)
	if err != nil {
		return nil, err
	}
	// build.sh compiles this program with the same Go as the module.
	if !optimize.Supports(runtime.Version()) {
		log.Printf("The WebAssembly rewriting is tested on %s, and this is %s, so the site is built without it. "+
			"It works the same, but is larger and a little slower.", optimize.TestedGo, runtime.Version())
	}
	return cached("planscope", [][]byte{module}, func() ([]byte, error) {
		return optimize.Module(module, runtime.Version())
	})
}

// script holds both modules as gzip and base64, for where they cannot be fetched.
func (m modules) script() ([]byte, error) {
	return cached("modules", [][]byte{m.planscope, m.graphviz}, m.pack)
}

func (m modules) pack() ([]byte, error) {
	var packed [2]string
	for i, module := range [][]byte{m.planscope, m.graphviz} {
		var buffer bytes.Buffer
		writer, err := gzip.NewWriterLevel(&buffer, gzip.BestCompression)
		if err != nil {
			return nil, err
		}
		if _, err := writer.Write(module); err != nil {
			return nil, err
		}
		if err := writer.Close(); err != nil {
			return nil, err
		}
		packed[i] = base64.StdEncoding.EncodeToString(buffer.Bytes())
	}
	return fmt.Appendf(nil, "globalThis.planscopeModules={go:%q,graphviz:%q};", packed[0], packed[1]), nil
}
