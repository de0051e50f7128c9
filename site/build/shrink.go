package main

import (
	"encoding/binary"
	"errors"
	"slices"
)

// rewriteData lets edit change the memory that a module starts with, and writes that as one segment. Go's linker
// cuts it at every run of zeros, and the offsets of those tens of thousands of pieces compress far worse.
func rewriteData(module []byte, edit func(memory []byte) error) ([]byte, error) {
	const header, dataSection, i32Const, end = 8, 11, 0x41, 0x0b
	r := reader{module[header:]}
	for r.rest[0] != dataSection {
		r.take(1)
		r.take(r.number())
	}
	r.take(1)
	before := module[:len(module)-len(r.rest)]
	r.number() // the section's size
	var memory []byte
	for range r.number() {
		// Offsets are signed, but never negative, so they read the same as sizes.
		kind, offset, closing := r.take(2), r.number(), r.take(1)
		if kind[0] != 0 || kind[1] != i32Const || closing[0] != end {
			return nil, errors.New("the linker wrote a data segment of an unexpected kind")
		}
		data := r.take(r.number())
		memory = append(memory, make([]byte, max(offset+len(data)-len(memory), 0))...)
		copy(memory[offset:], data)
	}
	if err := edit(memory); err != nil {
		return nil, err
	}
	oneSegmentAtZero := []byte{1, 0, i32Const, 0, end}
	section := slices.Concat(oneSegmentAtZero, sized(memory))
	return slices.Concat(before, sized(section), r.rest), nil
}

func sized(content []byte) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(content))), content...)
}

// reader reads bytes, and numbers of varying length.
type reader struct{ rest []byte }

func (r *reader) number() int {
	n, length := binary.Uvarint(r.rest)
	r.rest = r.rest[length:]
	return int(n)
}

func (r *reader) take(n int) (taken []byte) {
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}
