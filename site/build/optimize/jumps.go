package optimize

// A goroutine must be able to resume in the middle of a function, so Go compiles each function as a loop around a
// br_table, and each jump as a trip through it:
//
//	i32.const 7; local.set 0; br <the loop>
//
// A jump forwards can leave the right block directly instead. Neither binaryen nor the browsers see that, and
// it makes the program a seventh faster and its download a twentieth smaller.

import "slices"

// nextBlock is the local that the br_table reads.
const nextBlock = 0

// shortenJumps rewrites one function. It leaves alone any that does not have exactly that form.
func shortenJumps(code []instruction) []instruction {
	rewritten := slices.Clone(code)
	var (
		open    []int // the index of each enclosing block's first instruction, innermost last
		loop    = -1
		targets []int // of the br_table
	)
	blockAt := func(depth int) int { return open[len(open)-1-depth] }
	for i, in := range code {
		switch {
		case in.opcode == opBlock || in.opcode == opLoop || in.opcode == opIf:
			open = append(open, i)
		case in.opcode == opEnd && len(open) > 0:
			open = open[:len(open)-1]
		case in.is(opLocalGet, nextBlock) && code[i+1].opcode != opCallPointer: // which borrows the local for a moment
			loop = dispatcher(code, i)
			if loop < 0 || targets != nil {
				return code
			}
			for _, depth := range code[i+1].numbers[1:] {
				targets = append(targets, blockAt(depth))
			}
		case (in.opcode == opBr || in.opcode == opBrIf) && in.numbers[0] < len(open) && blockAt(in.numbers[0]) == loop:
			if in.opcode != opBr || !code[i-1].is(opLocalSet, nextBlock) || code[i-2].opcode != opI32Const {
				return code
			}
			target := targets[min(code[i-2].numbers[0], len(targets)-1)]
			if at, ahead := slices.BinarySearch(open, target); ahead {
				branchDirectly(rewritten, i, len(open)-1-at)
			}
		}
	}
	return slices.DeleteFunc(rewritten, func(in instruction) bool { return in.opcode == opNop })
}

// dispatcher returns the index of the loop that has only blocks and then a br_table on code[get] at its start, or -1.
func dispatcher(code []instruction, get int) int {
	before := get - 1
	for before >= 0 && code[before].opcode == opBlock {
		before--
	}
	if before < 0 || code[before].opcode != opLoop || code[get+1].opcode != opBrTable {
		return -1
	}
	return before
}

// branchDirectly replaces the jump that ends at code[br]. If it is all that an if holds, it replaces that too.
func branchDirectly(code []instruction, br, depth int) {
	replaced, branch := code[br-2:br+1], op(opBr, depth)
	if code[br-3].opcode == opIf && code[br+1].opcode == opEnd {
		replaced, branch = code[br-3:br+2], op(opBrIf, depth-1)
	}
	for i := range replaced {
		replaced[i] = op(opNop)
	}
	code[br] = branch
}
