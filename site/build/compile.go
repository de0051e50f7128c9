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
var inlined = []string{"unicode/utf8", "math/...", "cmp", "./parser/scan"}

// Several things that the compiler does add 60 kB to the download. It keeps short slices on the stack, with more code at
// every append. It checks each loop over an iterator for misuse, which the native tests still do. It writes deferred
// calls out in place. And it arranges loops, branches and registers in ways that help a processor, but not WebAssembly.
const smallerCode = "-d=variablemakethreshold=0,rangefunccheck=0,noopendefer=1," +
	"ssa/loop_rotate/off,ssa/likelyadjust/off,ssa/branchelim/off,ssa/lowered_cse/off"

// A write barrier, at every store of a pointer, lets a program run while the collector marks. With one thread that gains
// nothing. So the module runs with GODEBUG=gcstoptheworld=1, under which the scheduler holds back every goroutine of
// the program until marking is over, and wasm/main.go refuses to start without it.
const noBarriers = "-wb=false"

// The runtime's own goroutines still run while the collector marks, and so it keeps its barriers. The scheduler counts
// finalizers and cleanups as the program's, but a timer fires within the scheduler: the page must not start any.
var besideCollector = []string{"runtime", "internal/..."}

// A check for nil or for an index is a call in WebAssembly, and they are a tenth of the runtime. There they could catch
// only a fault of Go's own, so they are left out. That also holds for the standard packages that check their arguments
// themselves and parse nothing of the user's. All other code keeps them.
const noChecks = "-B -d=disablenil=1"

var unchecked = []string{"runtime", "internal/runtime/maps"}

var uncheckedLibraries = []string{
	"embed", "encoding/json", "fmt", "io/fs", "os", "path", "reflect", "syscall/...", "time",
	"internal/bisect", "internal/fmtsort", "internal/godebug", "internal/poll", "internal/reflectlite",
}

// The newer collector is made for many processors, and a random address for the heap means nothing here.
const olderRuntime = "GOEXPERIMENT=nogreenteagc,norandomizedheapbase64"

// compile writes the module as Go's linker leaves it.
func compile(to string) error {
	environment := forWASM
	flags := slices.Concat(flagsFor([]string{"all"}, "-l"), flagsFor(inlined), flagsFor(besideCollector))
	if optimize.Supports(runtime.Version()) { // build.sh compiles this program with the same Go as the module
		environment = append(environment, olderRuntime)
		flags = slices.Concat(
			flagsFor([]string{"all"}, "-l", smallerCode, noBarriers),
			flagsFor(inlined, smallerCode, noBarriers),
			flagsFor(besideCollector, smallerCode),
			flagsFor(unchecked, smallerCode, noChecks),
			flagsFor(uncheckedLibraries, "-l", smallerCode, noBarriers, noChecks),
		)
	}
	command := []string{"build", "-trimpath", "-ldflags=-s -w", "-o", to}
	_, err := goOutput(environment, slices.Concat(command, flags, []string{"./wasm"})...)
	return err
}

// flagsFor gives packages their flags, in the place of any that came before.
func flagsFor(packages []string, flags ...string) (arguments []string) {
	for _, pattern := range packages {
		arguments = append(arguments, "-gcflags="+pattern+"="+strings.Join(flags, " "))
	}
	return arguments
}
