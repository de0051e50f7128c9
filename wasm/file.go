//go:build js && wasm

package main

import (
	"errors"
	"io"
	"syscall/js"

	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
)

// file is a function of the Worker that returns at most so many more bytes, or an Error.
type file struct{ next js.Value }

func (f file) Read(buffer []byte) (int, error) {
	chunk := f.next.Invoke(len(buffer))
	if message := chunk.Get("message"); message.Truthy() {
		return 0, errors.New("the file could not be read; open it again (" + message.String() + ")")
	}
	if chunk.Length() == 0 && len(buffer) > 0 {
		return 0, io.EOF
	}
	return js.CopyBytesToGo(buffer, chunk), nil
}

// decode reads a file as a stream, so that a query's JSON is never in memory whole.
func decode(_ js.Value, args []js.Value) any {
	input, size := file{args[0]}, args[1].Float()
	if size > plan.MaxQueryBytes {
		return jsError(parser.TooLarge(input))
	}
	text, err := parser.Load(input, nil)
	if err != nil {
		return jsError(err)
	}
	return text
}
