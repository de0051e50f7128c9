package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The program needs all that must stay in the table: it moves its stack, collects, and recovers.
const program = `package main

import (
	"fmt"
	"runtime"
)

type word struct{ text string }

func (w word) String() string { return w.text }

func deep(n int, sum *int) {
	mine := &n
	if n == 0 {
		runtime.GC()
		return
	}
	deep(n-1, sum)
	*sum += *mine
}

func recovers() (problem any) {
	defer func() { problem = recover() }()
	return make([]int, 1)[runtime.NumCPU()]
}

//go:noinline
func fails() { panic("at the end") }

func main() {
	sum := new(int)
	deep(1000, sum)
	println(*sum, fmt.Sprint((*word)(nil)), recovers().(error).Error())
	fails()
}
`

func TestAShrunkProgramStillRuns(t *testing.T) {
	source, built := filepath.Join(t.TempDir(), "program.go"), filepath.Join(t.TempDir(), "program.wasm")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.WriteFile(source, []byte(program), 0o666))
	_, err := goOutput(forWASM, "build", "-o", built, source)
	must(err)
	module, err := os.ReadFile(built)
	must(err)
	module, err = shrink(module)
	must(err)
	must(os.WriteFile(built, module, 0o666))
	root, err := goOutput(nil, "env", "GOROOT")
	must(err)

	command := exec.Command("node", filepath.Join(root, "lib/wasm/wasm_exec_node.js"), built)
	command.Env = []string{"GODEBUG=gccheckmark=1"}
	output, _ := command.CombinedOutput() // it ends in a panic
	for _, want := range []string{"500500 <nil> runtime error: index out of range [1]", "panic: at the end"} {
		if !strings.Contains(string(output), want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
	if strings.Contains(string(output), "program.go") || strings.Contains(string(output), "fails") {
		t.Errorf("the file or the function is still named in:\n%s", output)
	}
}

func TestAnUnknownFunctionTableIsRefused(t *testing.T) {
	if dropTraces([]byte("\xf2\xff\xff\xff\x00\x00\x01\x08")) == nil {
		t.Error("it was accepted")
	}
}
