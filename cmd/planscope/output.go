package main

import (
	"fmt"
	"hash/crc32"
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
		return "", fmt.Errorf("-o cannot write a %s file; write an .svg and convert it, or export a PNG from the page",
			extension)
	}
	return planscope.Text, nil
}

// overwrites reports whether the output file holds the input. Its content tells, however the input arrived: by
// name, through a link, redirected or piped.
func (o *options) overwrites(input fingerprint) bool {
	info, err := os.Stat(o.output)
	if err != nil || o.output == "-" || !info.Mode().IsRegular() || info.Size() != input.size {
		return false
	}
	content, err := os.ReadFile(o.output)
	return err == nil && crc32.ChecksumIEEE(content) == input.sum
}

// fingerprint stands for an input that is not kept whole.
type fingerprint struct {
	size int64
	sum  uint32
}

func (f *fingerprint) Write(part []byte) (int, error) {
	f.size, f.sum = f.size+int64(len(part)), crc32.Update(f.sum, crc32.IEEETable, part)
	return len(part), nil
}

func (o *options) write(document string) error {
	if o.output != "" && o.output != "-" {
		return os.WriteFile(o.output, []byte(document), 0o666)
	}
	_, err := io.WriteString(os.Stdout, document)
	return err
}
