package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/planscope/planscope"
)

// formatOf gives the format that a file's name asks for.
func formatOf(path string) (planscope.Format, error) {
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".json":
		return planscope.JSON, nil
	case ".md", ".markdown":
		return planscope.Markdown, nil
	case ".html", ".htm":
		return planscope.HTML, nil
	case ".svg":
		return planscope.SVG, nil
	case ".dot", ".gv":
		return planscope.DOT, nil
	case ".png", ".jpg", ".jpeg", ".pdf":
		return "", fmt.Errorf("-o cannot write a %s file; write an .svg and convert it, or export a PNG from the page", extension)
	}
	return planscope.Text, nil
}

// overwrites reports whether the output file holds the input. Its content tells, however the input arrived: by
// name, through a link, redirected or piped.
func (o *options) overwrites(input []byte) bool {
	info, err := os.Stat(o.output)
	if err != nil || o.output == "-" || !info.Mode().IsRegular() || info.Size() != int64(len(input)) {
		return false
	}
	content, err := os.ReadFile(o.output)
	return err == nil && bytes.Equal(content, input)
}

func (o *options) write(document string) error {
	if o.output != "" && o.output != "-" {
		return os.WriteFile(o.output, []byte(document), 0o666)
	}
	_, err := io.WriteString(os.Stdout, document)
	return err
}
