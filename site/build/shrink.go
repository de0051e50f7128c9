package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
)

// The download is mostly two WebAssembly modules. Each step here makes one smaller and leaves what it does alone.

// joinData rewrites Go's data section as one segment. The linker cuts it at every run of zeros, and the
// offsets of those tens of thousands of pieces compress far worse than the zeros would.
func joinData(module []byte) ([]byte, error) {
	const header, dataSection, i32Const, end = 8, 11, 0x41, 0x0b
	rest := module[header:]
	// Offsets are signed, but never negative, so they read the same as sizes.
	number := func() int {
		n, length := binary.Uvarint(rest)
		rest = rest[length:]
		return int(n)
	}
	take := func(n int) (taken []byte) {
		taken, rest = rest[:n], rest[n:]
		return taken
	}
	for rest[0] != dataSection {
		take(1)
		take(number())
	}
	take(1)
	before := module[:len(module)-len(rest)]
	number()
	var memory []byte
	for range number() {
		kind, offset, closing := take(2), number(), take(1)
		if kind[0] != 0 || kind[1] != i32Const || closing[0] != end {
			return nil, errors.New("the linker wrote a data segment of an unexpected kind")
		}
		data := take(number())
		memory = append(memory, make([]byte, max(offset+len(data)-len(memory), 0))...)
		copy(memory[offset:], data)
	}
	section := append(binary.AppendUvarint([]byte{1, 0, i32Const, 0, end}, uint64(len(memory))), memory...)
	return append(append(binary.AppendUvarint(append([]byte{}, before...), uint64(len(section))), section...), rest...), nil
}

// graphvizExports is the Exports interface of site/src/graphviz.ts. The page cannot draw if one is missing here.
var graphvizExports = []string{
	"agclose", "agmemread", "free", "gvAddLibrary", "gvContext", "gvFreeLayout", "gvLayout", "gvRenderData",
	"gvplugin_core_LTX_library", "gvplugin_dot_layout_LTX_library", "malloc", "memory",
}

// trimGraphviz writes the module without the functions that the page cannot reach.
func trimGraphviz(from, to string) error {
	const list = ".tools/graphviz-exports.json"
	var roots []map[string]any
	for _, name := range graphvizExports {
		roots = append(roots, map[string]any{"name": "page's " + name, "export": name, "root": true})
	}
	encoded, err := json.Marshal(roots)
	if err != nil {
		return err
	}
	if err := os.WriteFile(list, encoded, 0o666); err != nil {
		return err
	}
	command := exec.Command("node_modules/.bin/wasm-metadce", from, "--graph-file", list, "--output", to,
		"--enable-bulk-memory", "--enable-sign-ext", "--enable-mutable-globals", "--enable-nontrapping-float-to-int")
	command.Stderr = os.Stderr
	return command.Run()
}
