package optimize

// A Go function has one parameter, which says where to resume it and is 0 for a new call. Before each call, the
// caller pushes its return address on Go's stack, in eight instructions. Here it passes the address as that
// parameter instead, and the function pushes it. An address is always larger than a place to resume at, so a function
// can tell the two apart, and calls of the old form still work. A new call also skips the br_table (see jumps.go).

import "slices"

const (
	addressSize     = 8
	lastResumePoint = 1<<16 - 1
)

var (
	loadSP       = phrase{op(opGlobalGet, globalSP), op(opLocalSet, localSP)}
	storeAddress = op(opI64Store, 3, 0) // aligned to 2³ bytes, with no offset

	// roomForAddress leaves the place of the address on WebAssembly's stack.
	roomForAddress = phrase{
		op(opLocalGet, localSP), op(opI32Const, addressSize), op(opI32Sub), op(opLocalTee, localSP),
		op(opGlobalSet, globalSP), op(opLocalGet, localSP),
	}

	longCall = slices.Concat(roomForAddress, phrase{op(opI64Const), storeAddress, op(opI32Const, 0), op(opCall)}, loadSP)

	takeShortCall = slices.Concat(
		phrase{op(opLocalGet, nextBlock), op(opI32Const, lastResumePoint), op(opI32Above), op(opIf, noResult)},
		roomForAddress,
		phrase{op(opLocalGet, nextBlock), op(opWiden), storeAddress, op(opBr, 1), op(opEnd)},
	)
)

// shortenCalls takes the index that calls know the first function by.
func shortenCalls(functions []function, firstIndex int) {
	addressAt, callAt := len(roomForAddress), len(roomForAddress)+3
	called := map[int]bool{}
	for i, f := range functions {
		functions[i].code = longCall.replace(f.code, func(found phrase) phrase {
			callee := found[callAt].numbers[0] - firstIndex
			if !called[callee] && entryOf(functions[callee].code) < 0 {
				return found
			}
			called[callee] = true
			address := int(int32(found[addressAt].numbers[0]))
			return slices.Concat(phrase{op(opI32Const, address)}, found[callAt:])
		})
	}
	for i := range called {
		code := functions[i].code
		functions[i].code = slices.Insert(code, entryOf(code), takeShortCall...)
	}
}

// entryOf returns the index at which a function chooses the block to start with. It is -1 unless the function
// opens in the usual way, and a new call starts after the innermost block.
func entryOf(code []instruction) int {
	if !loadSP.starts(code) {
		return -1
	}
	at := len(loadSP)
	for code[at].is(opBlock) || code[at].is(opLoop) {
		at++
	}
	chooses := phrase{op(opBlock), op(opLocalGet, nextBlock), op(opBrTable)}.starts(code[at-1:])
	if !chooses || code[at+1].numbers[1] != 0 {
		return -1
	}
	return at
}
