package optimize

// A Go program has a table of its functions, which the collector needs. It also holds their names, and the file
// and line of every instruction. Only a stack trace prints those, they are a ninth of the download, and the linker
// has no flag to leave them out. To see where a panic is, repeat it on the command line or in a test.
//
// The layout is that of pcHeader and _func in package runtime, and its magic number changes when it does.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
)

const tableMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

var errUnknownTable = errors.New("this version of Go has a function table of an unknown layout")

// Offsets within the table's header.
const (
	functionCountAt = 8
	namesAt         = 32
	fileListsAt     = 40
	sequencesAt     = 56
	functionsAt     = 64
)

// Offsets within a function's entry.
const (
	nameAt       = 4
	stackSizesAt = 16
	filesAt      = 20
	linesAt      = 24
	extraCountAt = 28
	fileListAt   = 32
	firstLineAt  = 36
	dataCountAt  = 43 // one byte
	extrasAt     = 44 // the offsets of the extra sequences, and then those of the data
)

// The extra sequences that are of no use here, by their indexes in package internal/abi.
const (
	unsafePoints  = 0 // where a signal may not interrupt; WebAssembly has no signals
	liveArguments = 3 // lets a stack trace mark dead arguments
)

// shortenFunctionTable overwrites what the program does not need with zeros, which cost nothing to download.
func shortenFunctionTable(memory []byte) error {
	start := bytes.Index(memory, []byte(tableMagic))
	if start < 0 {
		return errUnknownTable
	}
	table := memory[start:]
	part := func(from, to int) []byte { return table[word(table, from):word(table, to)] }
	functions := table[word(table, functionsAt):]
	entries := make([][]byte, word(table, functionCountAt))
	for i := range entries {
		entries[i] = functions[word(functions, 8*i+4):]
	}
	dropNames(entries, part(namesAt, fileListsAt))
	dropLines(entries, part(sequencesAt, functionsAt))
	dropArguments(entries)
	clear(part(fileListsAt, sequencesAt))
	return dropUnusedHints(functions, len(entries))
}

// dropUnusedHints thins out the index that leads from an address to its function. It has an entry for every 4,096
// addresses, and a function has 65,536, which makes two megabytes. Yet only each function's first entry is read.
// The others are only where a search starts, so a zero there would be slow, and not wrong.
func dropUnusedHints(table []byte, functions int) error {
	const entrySize, perFunction = 20, 16
	var full []byte
	for i := range functions - 1 { // the last has fewer
		entry := make([]byte, entrySize)
		binary.LittleEndian.PutUint32(entry, uint32(i))
		full = append(full, bytes.Repeat(entry, perFunction)...)
	}
	start := bytes.Index(table, full)
	if start < 0 {
		return errUnknownTable
	}
	for hints := range slices.Chunk(table[start:start+len(full)], entrySize*perFunction) {
		clear(hints[entrySize:])
	}
	return nil
}

// isLookedUp reports whether the runtime knows a function by its name. It does so with its own goroutines, and with
// the two stubs of package reflect, whose arguments it could otherwise neither collect nor move.
func isLookedUp(name string) bool {
	return strings.HasPrefix(name, "runtime.") || name == "reflect.makeFuncStub" || name == "reflect.methodValueCall"
}

// dropNames gives all the functions that are not looked up one name. It has a method's form, because the runtime
// takes a name apart when a method is called on nil.
func dropNames(entries [][]byte, names []byte) {
	const sharedAt = 1 // 0 stands for no name
	kept := []byte("\x00main.(*some).function\x00")
	for _, entry := range entries {
		name, _, _ := bytes.Cut(names[word(entry, nameAt):], []byte{0})
		at := sharedAt
		if isLookedUp(string(name)) {
			at, kept = len(kept), append(append(kept, name...), 0)
		}
		binary.LittleEndian.PutUint32(entry[nameAt:], uint32(at))
	}
	clear(names)
	copy(names, kept)
}

// dropLines copies the sequences that stay, instead of clearing the others, since functions share them.
func dropLines(entries [][]byte, sequences []byte) {
	kept := make([]byte, len(sequences))
	keep := func(offset int) {
		if offset != 0 {
			copy(kept[offset:], firstSequence(sequences[offset:]))
		}
	}
	for _, entry := range entries {
		for _, at := range []int{filesAt, linesAt, fileListAt, firstLineAt} {
			clear(entry[at : at+4])
		}
		keep(word(entry, stackSizesAt))
		for extra := range word(entry, extraCountAt) {
			at := extrasAt + 4*extra
			if extra == unsafePoints || extra == liveArguments {
				clear(entry[at : at+4])
			}
			keep(word(entry, at))
		}
	}
	copy(sequences, kept)
}

// dropArguments removes the offsets of the data by which a stack trace prints a function's arguments.
func dropArguments(entries [][]byte) {
	const shapes, liveness, absent = 5, 6, math.MaxUint32
	for _, entry := range entries {
		data := entry[extrasAt+4*word(entry, extraCountAt):]
		for _, index := range []byte{shapes, liveness} {
			if index < entry[dataCountAt] {
				binary.LittleEndian.PutUint32(data[4*index:], absent)
			}
		}
	}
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
