package main

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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
	const built, trimmed = ".tools/planscope.wasm", ".tools/graphviz.wasm"
	// Inlining adds a tenth to the download, so only the packages with the hottest loops get it.
	arguments := []string{"build", "-trimpath", "-ldflags=-s -w", "-o", built, "-gcflags=all=-l"}
	for _, hot := range []string{
		"runtime", "internal/...", "strings", "unicode/...", "math/...", "github.com/go-json-experiment/...", "./parser/scan", "./render/markup",
	} {
		arguments = append(arguments, "-gcflags="+hot+"=")
	}
	if _, err := goOutput(forWASM, append(arguments, "./wasm")...); err != nil {
		return m, err
	}
	root, err := goOutput(nil, "env", "GOROOT")
	if err != nil {
		return m, err
	}
	// The command line runs the same code, so both draw the same picture.
	library, err := goOutput(nil, "list", "-m", "-f", "{{.Dir}}", "github.com/goccy/go-graphviz")
	if err != nil {
		return m, err
	}
	if err := trimGraphviz(filepath.Join(library, "internal/wasm/graphviz.wasm"), trimmed); err != nil {
		return m, fmt.Errorf("trimming Graphviz: %w", err)
	}
	for path, content := range map[string]*[]byte{
		built:   &m.planscope,
		trimmed: &m.graphviz,
		filepath.Join(root, "lib/wasm/wasm_exec.js"): &m.support,
	} {
		if *content, err = os.ReadFile(path); err != nil {
			return m, err
		}
	}
	m.planscope, err = joinData(m.planscope)
	return m, err
}

// script holds both modules as gzip and base64, for where they cannot be fetched.
func (m modules) script() ([]byte, error) {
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
