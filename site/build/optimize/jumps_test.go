package optimize

import (
	"slices"
	"testing"
)

func TestShortenJumps(t *testing.T) {
	// function has three blocks of code, with the given one in the middle.
	function := func(middle phrase) phrase {
		start := phrase{op(opLoop), op(opBlock), op(opBlock), op(opBlock), op(opLocalGet, 0), op(opBrTable, 2, 0, 1, 2)}
		return slices.Concat(start, phrase{op(opEnd), op(opEnd)}, middle, phrase{op(opEnd), op(opEnd), op(opEnd)})
	}
	jump := func(block, loopDepth int) phrase {
		return phrase{op(opI32Const, block), op(opLocalSet, 0), op(opBr, loopDepth)}
	}
	throughPointer := phrase{op(opLocalSet, 0), op(opI32Const, 0), op(opLocalGet, 0), op(opCallPointer, 0, 0)}
	for name, c := range map[string]struct{ given, want phrase }{
		"forwards": {jump(2, 1), phrase{op(opBr, 0)}},
		"forwards, on a condition": {
			slices.Concat(phrase{op(opLocalGet, 1), op(opIf)}, jump(2, 2), phrase{op(opEnd)}),
			phrase{op(opLocalGet, 1), op(opBrIf, 0)},
		},
		"after a call through a pointer": {
			slices.Concat(throughPointer, jump(2, 1)), slices.Concat(throughPointer, phrase{op(opBr, 0)}),
		},
		"backwards":                    {given: jump(0, 1)},
		"to its own start":             {given: jump(1, 1)},
		"the local is read again":      {given: append(jump(2, 1), op(opLocalGet, 0), op(opLocalSet, 1))},
		"a jump does not set it first": {given: append(jump(2, 1), op(opBr, 1))},
	} {
		if c.want == nil {
			c.want = c.given
		}
		checkCode(t, name, shortenJumps(function(c.given)), function(c.want))
	}
}
