// Package graphviz runs Graphviz natively. The browser runs the same graphviz.wasm itself.
package graphviz

import (
	"context"
	"strings"
	"sync"

	"github.com/goccy/go-graphviz"

	"github.com/planscope/planscope/graphviz/internal/cache"
)

// By now go-graphviz has been initialised.
func init() { cache.Finish() }

// go-graphviz has one WebAssembly instance for the whole process.
var instance sync.Mutex

// Layout lays out a graph with dot, and returns the result in the "plain" format.
func Layout(dot string) (string, error) {
	instance.Lock()
	defer instance.Unlock()
	ctx := context.Background()
	engine, err := graphviz.New(ctx)
	if err != nil {
		return "", err
	}
	parsed, err := graphviz.ParseBytes([]byte(dot))
	if err != nil {
		return "", err
	}
	var plain strings.Builder
	if err := engine.Render(ctx, parsed, "plain", &plain); err != nil {
		return "", err
	}
	if err := parsed.Close(); err != nil {
		return "", err
	}
	return plain.String(), engine.Close()
}
