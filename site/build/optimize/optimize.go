// Package optimize makes a Go program for WebAssembly smaller and faster, and leaves what it does alone.
//
// Go's compiler spells out its own stack and its own jumps in WebAssembly, in long and fixed phrases. General tools
// such as wasm-opt cannot shorten them, since that takes knowing Go's conventions. Yet a browser must fetch, check
// and compile every instruction before a first graph appears.
package optimize

import "go/version"

// TestedGo is the release of Go whose output the rewriting has been tested on. It rests on conventions that any
// release may change without a word. To move on, change this and run ./build.sh test.
const TestedGo = "go1.26"

// Supports reports whether the output of a version of Go, such as "go1.26.8", can be rewritten.
func Supports(goVersion string) bool { return version.Lang(goVersion) == TestedGo }

// Module rewrites what Go's linker wrote. That of a version which it does not support is returned as it is.
func Module(module []byte, goVersion string) ([]byte, error) {
	if !Supports(goVersion) {
		return module, nil
	}
	module, err := rewriteCode(module, func(code []instruction) []instruction {
		return shortenPhrases(foldAddresses(shortenJumps(code)))
	})
	if err != nil {
		return nil, err
	}
	return rewriteData(module, shortenFunctionTable)
}
