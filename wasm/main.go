//go:build js && wasm

// Command wasm is the bridge between the page's Worker and package session.
//
// The Worker provides graphviz(dot), which returns the layout or an Error. This program provides
// planscope(request, bytes, text, after), which returns {response, parts}, and decode(next, size), which
// returns a string or an Error.
package main

import (
	"encoding/json"
	"errors"
	"os"
	"runtime/debug"
	"strings"
	"syscall/js"

	"github.com/planscope/planscope/internal/session"
	"github.com/planscope/planscope/parser/jsontree"
)

func main() {
	// The module is compiled without write barriers (see site/build/compile.go). Any other collection would corrupt memory.
	// The runtime has read the setting before it could first collect, and the last of a name counts.
	if !strings.HasSuffix(","+os.Getenv("GODEBUG"), ",gcstoptheworld=1") {
		panic("this module must be started with a GODEBUG that ends in gcstoptheworld=1")
	}
	// WebAssembly has one thread, so every collection is a pause; but it never gives memory back either.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(320 << 20)
	server := &session.Server{Graphviz: graphviz}
	js.Global().Set("planscope", js.FuncOf(func(_ js.Value, args []js.Value) any { return handle(server, args) }))
	js.Global().Set("decode", js.FuncOf(decode))
	select {}
}

func handle(server *session.Server, args []js.Value) any {
	var request session.Request
	if err := jsontree.Decode(args[0].String(), &request); err != nil {
		return jsError(err)
	}
	if bytes := args[1]; bytes.Truthy() {
		request.Bytes = make([]byte, bytes.Length())
		js.CopyBytesToGo(request.Bytes, bytes)
	}
	var texts []string
	for _, text := range args[2:] {
		texts = append(texts, text.String())
	}
	response, parts := server.Handle(request, texts)
	encoded, err := json.Marshal(response)
	if err != nil {
		return jsError(err)
	}
	object := map[string]any{}
	for name, part := range parts {
		object[name] = part
	}
	return map[string]any{"response": string(encoded), "parts": object}
}

func graphviz(dot string) (string, error) {
	result := js.Global().Call("graphviz", dot)
	if result.Type() != js.TypeString {
		return "", errors.New(result.Get("message").String())
	}
	return result.String(), nil
}

func jsError(err error) js.Value { return js.Global().Get("Error").New(err.Error()) }
