package main

// A Go program has a table of its functions, which the collector needs. It also holds the file and line of every
// instruction, which only a stack trace prints, and which are a twelfth of the download. The linker has no flag
// to leave those out. Without them a panic still names its functions, and the command line gives the lines.
//
// The layout is that of pcHeader and _func in package runtime, and its magic number changes when it does.

import (
	"bytes"
	"encoding/binary"
	"errors"
)

const tableMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

// Offsets within the table's header.
const (
	functionCountAt = 8
	fileListsAt     = 40
	sequencesAt     = 56
	functionsAt     = 64
)

// Offsets within a function's entry.
const (
	stackSizesAt = 16
	filesAt      = 20
	linesAt      = 24
	extraCountAt = 28
	fileListAt   = 32
	firstLineAt  = 36
	extrasAt     = 44

	liveArguments = 3 // the extra sequence that lets a stack trace mark dead arguments
)

// dropLineNumbers overwrites them with zeros, which stand for unknown, and which cost nothing to download.
func dropLineNumbers(memory []byte) error {
	start := bytes.Index(memory, []byte(tableMagic))
	if start < 0 {
		return errors.New("this version of Go has a function table of an unknown layout")
	}
	table := memory[start:]
	functions := table[word(table, functionsAt):]
	sequences := table[word(table, sequencesAt):word(table, functionsAt)]

	// Functions share sequences, so those that stay are copied, instead of the others cleared.
	kept := make([]byte, len(sequences))
	keep := func(offset int) {
		if offset != 0 {
			copy(kept[offset:], firstSequence(sequences[offset:]))
		}
	}
	for i := range word(table, functionCountAt) {
		entry := functions[word(functions, 8*i+4):]
		for _, at := range []int{filesAt, linesAt, fileListAt, firstLineAt} {
			clear(entry[at : at+4])
		}
		keep(word(entry, stackSizesAt))
		for extra := range word(entry, extraCountAt) {
			at := extrasAt + 4*extra
			if extra == liveArguments {
				clear(entry[at : at+4])
			}
			keep(word(entry, at))
		}
	}
	copy(sequences, kept)
	clear(table[word(table, fileListsAt):word(table, sequencesAt)])
	return nil
}

func word(data []byte, at int) int { return int(binary.LittleEndian.Uint32(data[at:])) }

// firstSequence returns pairs of numbers, up to a later pair that would start with zero.
func firstSequence(data []byte) []byte {
	r := reader{data}
	for {
		r.number()
		r.number()
		if r.rest[0] == 0 {
			return data[:len(data)-len(r.rest)]
		}
	}
}
