package optimize

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The program needs all that must stay as it was: it moves its stack, collects, is resumed, and recovers.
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

func readsNil(w *word) (problem any) {
	defer func() { problem = recover() }()
	return w.text
}

//go:noinline
func fails() { panic("at the end") }

func main() {
	sum := new(int)
	deep(1000, sum)
	words := make(chan fmt.Stringer)
	go func() { words <- word{"resumed"} }()
	println((<-words).String(), readsNil(nil).(error).Error())
	println(*sum, fmt.Sprint((*word)(nil)), recovers().(error).Error())
	fails()
}
`

func TestAnOptimizedProgramStillRuns(t *testing.T) {
	source, built := filepath.Join(t.TempDir(), "program.go"), filepath.Join(t.TempDir(), "program.wasm")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.WriteFile(source, []byte(program), 0o666))
	build := exec.Command("go", "build", "-o", built, source)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	must(build.Run())
	module, err := os.ReadFile(built)
	must(err)
	module, err = Module(module)
	must(err)
	must(os.WriteFile(built, module, 0o666))
	root, err := exec.Command("go", "env", "GOROOT").Output()
	must(err)

	command := exec.Command("node", filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec_node.js"), built)
	command.Env = []string{"GODEBUG=gccheckmark=1"}
	output, _ := command.CombinedOutput() // it ends in a panic
	for _, want := range []string{
		"resumed runtime error: invalid memory address", "500500 <nil> runtime error: index out of range [1]",
		"panic: at the end",
	} {
		if !strings.Contains(string(output), want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
	if strings.Contains(string(output), "program.go") || strings.Contains(string(output), "fails") {
		t.Errorf("the file or the function is still named in:\n%s", output)
	}
}

func TestAnUnknownFunctionTableIsRefused(t *testing.T) {
	if shortenFunctionTable([]byte("\xf2\xff\xff\xff\x00\x00\x01\x08")) == nil {
		t.Error("it was accepted")
	}
}
