package optimize

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// The program needs all that must stay as it was: it moves its stack, collects, is resumed, and recovers.
const program = `package main

import (
	"fmt"
	"reflect"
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

// Each of these two is called through a stub of package reflect, and makes the runtime walk over that stub's frame.
func (w word) Deep(sum *int) { deep(1500, sum) }

func made(arguments []reflect.Value) []reflect.Value {
	deep(2000, arguments[0].Interface().(*int))
	return nil
}

func throughStub(call func(*int)) {
	sum := new(int)
	call(sum)
	println(runtime.FuncForPC(reflect.ValueOf(call).Pointer()).Name(), *sum)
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
	throughStub(reflect.ValueOf(word{}).MethodByName("Deep").Interface().(func(*int)))
	throughStub(reflect.MakeFunc(reflect.TypeFor[func(*int)](), made).Interface().(func(*int)))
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
	raw, err := os.ReadFile(built)
	must(err)
	module, err := Module(raw, runtime.Version())
	must(err)
	must(os.WriteFile(built, module, 0o666))
	root, err := exec.Command("go", "env", "GOROOT").Output()
	must(err)

	command := exec.Command("node", filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec_node.js"), built)
	command.Env = []string{"GODEBUG=gccheckmark=1"}
	output, _ := command.CombinedOutput() // it ends in a panic
	for _, want := range []string{
		"resumed runtime error: invalid memory address", "500500 <nil> runtime error: index out of range [1]",
		"reflect.methodValueCall 1125750", "reflect.makeFuncStub 2001000", "panic: at the end",
	} {
		if !strings.Contains(string(output), want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
	if !Supports(runtime.Version()) {
		t.Logf("the rewriting is not tested on %s, so the program ran as it was built", runtime.Version())
		if !bytes.Equal(module, raw) {
			t.Error("it was rewritten all the same")
		}
		return
	}
	if strings.Contains(string(output), "program.go") || strings.Contains(string(output), "fails") {
		t.Errorf("the file or the function is still named in:\n%s", output)
	}
}

func TestOnlyTheTestedReleaseIsRewritten(t *testing.T) {
	for _, tested := range []string{TestedGo + ".0", TestedGo + ".12"} {
		if !Supports(tested) {
			t.Errorf("%s is not supported", tested)
		}
	}
	unreadable := []byte("a module of a form that is yet to come")
	for _, other := range []string{"go1.99.0", "go1.99rc1", TestedGo + "0.1", "devel go1.99-0a1b2c3", ""} {
		if got, err := Module(unreadable, other); err != nil || !bytes.Equal(got, unreadable) {
			t.Errorf("%q: got %q and %v", other, got, err)
		}
	}
}

func TestAnUnknownFunctionTableIsRefused(t *testing.T) {
	if shortenFunctionTable([]byte("\xf2\xff\xff\xff\x00\x00\x01\x08")) == nil {
		t.Error("it was accepted")
	}
}
