package main

// Just enough of WebAssembly's binary format to rewrite the code and the data of what Go's linker writes.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

const codeSection, dataSection = 10, 11

// rewriteSection replaces the content of one section.
func rewriteSection(module []byte, id byte, rewrite func(*reader) ([]byte, error)) ([]byte, error) {
	const header = 8
	r := reader{module[header:]}
	for r.take(1)[0] != id {
		r.take(r.number())
	}
	before := module[:len(module)-len(r.rest)]
	content, err := rewrite(&reader{r.take(r.number())})
	return slices.Concat(before, sized(content), r.rest), err
}

// rewriteCode replaces the body of each function.
func rewriteCode(module []byte, rewrite func(body []byte) ([]byte, error)) ([]byte, error) {
	return rewriteSection(module, codeSection, func(r *reader) ([]byte, error) {
		count := r.number()
		content := appendNumber(nil, count)
		for range count {
			body, err := rewrite(r.take(r.number()))
			if err != nil {
				return nil, err
			}
			content = append(content, sized(body)...)
		}
		return content, nil
	})
}

// rewriteData lets edit change the memory that a module starts with.
func rewriteData(module []byte, edit func(memory []byte) error) ([]byte, error) {
	return rewriteSection(module, dataSection, func(r *reader) ([]byte, error) {
		var memory []byte
		for range r.number() {
			// Addresses are signed, but never negative, so they read the same as sizes.
			kind, address, closing := r.take(2), r.number(), r.take(1)
			if kind[0] != 0 || kind[1] != opI32Const || closing[0] != opEnd {
				return nil, errors.New("the linker wrote a data segment of an unexpected kind")
			}
			data := r.take(r.number())
			memory = append(memory, make([]byte, max(address+len(data)-len(memory), 0))...)
			copy(memory[address:], data)
		}
		err := edit(memory)
		return segments(memory), err
	})
}

// segments leaves out only long runs of zeros. The linker leaves out short ones too, and the addresses of its
// tens of thousands of pieces compress far worse than the zeros would.
func segments(memory []byte) []byte {
	longRun := make([]byte, 1024)
	var all []byte
	count := 0
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		data, after, _ := bytes.Cut(rest, longRun)
		all = appendSigned(append(all, 0, opI32Const), len(memory)-len(rest))
		all = append(append(all, opEnd), sized(data)...)
		rest = bytes.TrimLeft(after, "\x00")
	}
	return append(appendNumber(nil, count), all...)
}

func appendNumber(to []byte, n int) []byte { return binary.AppendUvarint(to, uint64(n)) }

// appendSigned takes a number that is not negative, and sees to it that its last byte has no sign bit.
func appendSigned(to []byte, n int) []byte {
	const more, sign = 0x80, 0x40
	to = appendNumber(to, n)
	if last := len(to) - 1; to[last]&sign != 0 {
		to[last] |= more
		to = append(to, 0)
	}
	return to
}

func sized(content []byte) []byte { return append(appendNumber(nil, len(content)), content...) }

// reader reads bytes, and numbers of varying length.
type reader struct{ rest []byte }

func (r *reader) number() int {
	length := 1 + slices.IndexFunc(r.rest, func(b byte) bool { return b < 0x80 })
	n, _ := binary.Uvarint(r.take(length)) // only negative constants overflow, and their value is not needed
	return int(n)
}

func (r *reader) take(n int) (taken []byte) {
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}
