// Package optimize makes a Go program for WebAssembly smaller and faster, and leaves what it does alone.
//
// Go's compiler spells out its own stack and its own jumps in WebAssembly, in long and fixed phrases. General tools
// such as wasm-opt cannot shorten them, since that takes knowing Go's conventions. Yet a browser must fetch, check
// and compile every instruction before a first graph appears.
package optimize

// Module rewrites what Go's linker wrote.
func Module(module []byte) ([]byte, error) {
	module, err := rewriteCode(module, func(functions []function, firstIndex int) {
		for i := range functions {
			f := &functions[i]
			f.code = shortenPhrases(foldAddresses(shortenJumps(f.code)))
		}
		shortenCalls(functions, firstIndex)
	})
	if err != nil {
		return nil, err
	}
	return rewriteData(module, shortenFunctionTable)
}
