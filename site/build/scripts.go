package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/minify/v2"
	"github.com/tdewolff/minify/v2/css"
	"github.com/tdewolff/minify/v2/html"
	"github.com/tdewolff/minify/v2/svg"

	"github.com/planscope/planscope/render/scheme"
)

// settings is BUILD in site/src/build.d.ts.
type settings struct {
	Version   string   `json:"version"`
	Worker    string   `json:"worker"`
	Go        string   `json:"go"`
	Graphviz  string   `json:"graphviz"`
	Modules   string   `json:"modules"`
	Workbench string   `json:"workbench"`
	Inline    bool     `json:"inline"`
	Offline   []string `json:"offline"`
}

func minified(mediaType, text string) (string, error) {
	m := minify.New()
	m.AddFunc("text/css", css.Minify)
	m.AddFunc("image/svg+xml", svg.Minify)
	m.Add("text/html", &html.Minifier{
		KeepEndTags: true, KeepQuotes: true, KeepDocumentTags: true, KeepDefaultAttrVals: true,
	})
	return m.String(mediaType, text)
}

func run(options api.BuildOptions) (string, error) {
	options.Bundle, options.Charset, options.LegalComments = true, api.CharsetASCII, api.LegalCommentsNone
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return "", errors.New(strings.Join(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}), ""))
	}
	return string(result.OutputFiles[0].Contents), nil
}

// styleSheet resolves a file's imports, minifies it, and lowers light-dark().
func styleSheet(path string) (string, error) {
	text, err := run(api.BuildOptions{EntryPoints: []string{path}})
	if err != nil {
		return "", err
	}
	text, err = minified("text/css", text)
	return scheme.Both(text), err
}

// asText lets TypeScript import a style sheet or a template as a minified string.
var asText = api.Plugin{Name: "text", Setup: func(build api.PluginBuild) {
	build.OnLoad(api.OnLoadOptions{Filter: `\.(css|html)$`}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		source, err := os.ReadFile(args.Path)
		text := string(source)
		if err == nil && filepath.Ext(args.Path) == ".css" {
			text, err = styleSheet(args.Path)
		} else if err == nil {
			text, err = minified("text/html", text)
		}
		return api.OnLoadResult{Contents: &text, Loader: api.LoaderText}, err
	})
}}

const noTransition = "./site/src/no-transition.ts"

// script bundles one file of site/src as a classic script. before is JavaScript to run first.
func script(entry string, s settings, before []byte) (string, error) {
	define, err := json.Marshal(s)
	if err != nil {
		return "", err
	}
	return run(api.BuildOptions{
		Stdin:  &api.StdinOptions{Contents: string(before) + ";require('./" + entry + "')", ResolveDir: "site/src"},
		Define: map[string]string{"BUILD": string(define)}, Plugins: []api.Plugin{asText},
		Alias:  map[string]string{"d3-transition": noTransition, "d3-interpolate": noTransition},
		Format: api.FormatIIFE, Target: api.ES2022, MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
	})
}
