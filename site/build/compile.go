package main

// How the compiler is asked for a small module. Its options are not promised to stay, so a release of Go that has not
// been tested gets only the one for inlining.

import (
	"runtime"
	"slices"
	"strings"

	"github.com/planscope/planscope/site/build/optimize"
)

// Inlining adds to the download and to a cold visit, so only the packages with the hottest loops, or with tiny functions, get it.
var inlined = []string{
	"sync/...", "strings", "bytes", "unicode/...", "math/...", "slices", "strconv", "cmp", "./plan", "./parser/scan",
}

// Three things that the compiler does add 50 kB to the download. It keeps short slices on the stack, with more code at
// every append. It checks each loop over an iterator for misuse, which the native tests still do. And it moves a loop's
// test to its end, which spares a processor a jump but WebAssembly nothing.
const smallerCode = "-d=variablemakethreshold=0,rangefunccheck=0,ssa/loop_rotate/off"

// A write barrier, at every store of a pointer, lets a program run while the collector marks. With one thread that gains
// nothing. So the module runs with GODEBUG=gcstoptheworld=1, under which the scheduler holds back every goroutine of
// the program until marking is over, and wasm/main.go refuses to start without it.
const noBarriers = "-wb=false"

// These still run while the collector marks, and so keep their barriers: the runtime's own goroutines, and the
// finalizers of syscall/js. Any other finalizer or cleanup would be unsafe. Those of os are for files, and the page opens none.
var besideCollector = []string{"runtime", "internal/...", "syscall/js"}

// compile writes the module as Go's linker leaves it.
func compile(to string) error {
	system, program := "", ""
	if optimize.Supports(runtime.Version()) { // build.sh compiles this program with the same Go as the module
		system, program = smallerCode, smallerCode+" "+noBarriers
	}
	arguments := slices.Concat(
		[]string{"build", "-trimpath", "-ldflags=-s -w", "-o", to},
		flagsFor([]string{"all"}, "-l", program), flagsFor(inlined, program), flagsFor(besideCollector, system),
	)
	_, err := goOutput(forWASM, append(arguments, "./wasm")...)
	return err
}

// flagsFor gives packages their flags, in the place of any that came before.
func flagsFor(packages []string, flags ...string) (arguments []string) {
	for _, pattern := range packages {
		arguments = append(arguments, "-gcflags="+pattern+"="+strings.Join(flags, " "))
	}
	return arguments
}
