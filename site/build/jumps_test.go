package main

import (
	"slices"
	"testing"
)

func TestShortenJumps(t *testing.T) {
	const void, drop = 0x40, 0x1a
	// function has three blocks of code, with the given one in the middle.
	function := func(middle ...byte) []byte {
		start := []byte{0, opLoop, void, opBlock, void, opBlock, void, opBlock, void, opLocalGet, 0, opBrTable, 2, 0, 1, 2}
		return slices.Concat(start, []byte{opEnd, opEnd}, middle, []byte{opEnd, opEnd, opEnd})
	}
	jump := func(block, loopDepth byte) []byte { return []byte{opI32Const, block, opLocalSet, 0, opBr, loopDepth} }
	condition := []byte{opLocalGet, 1}
	for name, c := range map[string]struct{ given, want []byte }{
		"forwards": {jump(2, 1), []byte{opBr, 0}},
		"forwards, on a condition": {
			slices.Concat(condition, []byte{opIf, void}, jump(2, 2), []byte{opEnd}),
			slices.Concat(condition, []byte{opBrIf, 0}),
		},
		"backwards":                    {given: jump(0, 1)},
		"to its own start":             {given: jump(1, 1)},
		"the local is read again":      {given: append(jump(2, 1), opLocalGet, 0, drop)},
		"a jump does not set it first": {given: append(jump(2, 1), opBr, 1)},
	} {
		if c.want == nil {
			c.want = c.given
		}
		got, err := shortenJumps(function(c.given...))
		if err != nil || !slices.Equal(got, function(c.want...)) {
			t.Errorf("%s: got % x and %v", name, got, err)
		}
	}
	if _, err := shortenJumps(function(0xfd)); err == nil {
		t.Error("an unknown instruction was accepted")
	}
}
