package optimize

import "slices"

// Go keeps its stack pointer in a global, and each function keeps a copy in a local.
const globalSP, localSP = 0, 1

// phrase is a run of instructions. As a pattern, an instruction without its numbers matches any.
type phrase []instruction

func (pattern phrase) starts(code []instruction) bool {
	return len(code) >= len(pattern) && slices.EqualFunc(code[:len(pattern)], pattern,
		func(in, wanted instruction) bool { return in.is(wanted.opcode, wanted.numbers...) })
}

// replace puts what shorter returns in the place of each match.
func (pattern phrase) replace(code []instruction, shorter func(found phrase) phrase) []instruction {
	rewritten := make([]instruction, 0, len(code))
	for len(code) > 0 {
		if pattern.starts(code) {
			rewritten, code = append(rewritten, shorter(code[:len(pattern)])...), code[len(pattern):]
		} else {
			rewritten, code = append(rewritten, code[0]), code[1:]
		}
	}
	return rewritten
}

var growSP = phrase{
	op(opLocalGet, localSP), op(opI32Const), op(opI32Add), op(opLocalTee, localSP), op(opGlobalSet, globalSP),
}

// shortenPhrases mostly undoes Go's habit of computing everything in 64 bits.
func shortenPhrases(code []instruction) []instruction {
	code = phrase{op(opWiden), op(opNarrow)}.replace(code, func(phrase) phrase { return nil })
	code = phrase{op(opWiden), op(opI64IsZero)}.replace(code, func(phrase) phrase { return phrase{op(opI32IsZero)} })
	code = phrase{op(opI64Const), op(opNarrow)}.replace(code, func(found phrase) phrase {
		return phrase{op(opI32Const, int(int32(found[0].numbers[0])))}
	})
	for _, branch := range []byte{opIf, opBrIf} {
		twice := phrase{op(opI32IsZero), op(opI32IsZero), op(branch)}
		code = twice.replace(code, func(found phrase) phrase { return found[2:] })
	}
	// A function drops its frame, then its return address, and returns.
	leave := slices.Concat(growSP, growSP, phrase{op(opI32Const, 0), op(opReturn)})
	return leave.replace(code, func(found phrase) phrase {
		size := found[1].numbers[0] + found[len(growSP)+1].numbers[0]
		return phrase{
			op(opLocalGet, localSP), op(opI32Const, size), op(opI32Add), op(opGlobalSet, globalSP),
			op(opI32Const, 0), op(opReturn),
		}
	})
}
