package main

import (
	"encoding/base64"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/klauspost/compress/zstd"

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

func buildGo() ([]byte, error) {
	const built = ".tools/planscope.wasm" // site/tests/modules.spec.ts compares the shipped module with this
	if err := compile(built); err != nil {
		return nil, err
	}
	module, err := os.ReadFile(built)
	if err != nil {
		return nil, err
	}
	if !optimize.Supports(runtime.Version()) {
		log.Printf("The WebAssembly rewriting is tested on %s, and this is %s, so the site is built without it. "+
			"It works the same, but is larger and a little slower.", optimize.TestedGo, runtime.Version())
	}
	return cached("planscope", [][]byte{module}, func() ([]byte, error) {
		return optimize.Module(module, runtime.Version())
	})
}

// script holds both modules, for where they cannot be fetched.
func (m modules) script() (string, error) {
	packed, err := cached("modules", [][]byte{m.planscope, m.graphviz}, m.pack)
	if err != nil {
		return "", err
	}
	planscope, graphviz, _ := strings.Cut(string(packed), " ")
	return script("unpack.ts", settings{Go: planscope, Graphviz: graphviz}, nil)
}

// pack gives both modules in Zstandard and base64, with a space between them.
func (m modules) pack() ([]byte, error) {
	const window = 16 << 20 // bytes, so that all of a module is in sight
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithWindowSize(window))
	if err != nil {
		return nil, err
	}
	packed := base64.StdEncoding.AppendEncode(nil, encoder.EncodeAll(m.planscope, nil))
	return base64.StdEncoding.AppendEncode(append(packed, ' '), encoder.EncodeAll(m.graphviz, nil)), nil
}
