package optimize

// Go reaches most arguments and results by adding to the stack pointer in 64 bits, although a load or a store can
// carry the offset itself.

var stackAddress = phrase{op(opLocalGet, localSP), op(opWiden), op(opI64Const), op(opI64Add), op(opNarrow)}

func foldAddresses(code []instruction) []instruction {
	rewritten := make([]instruction, 0, len(code))
	for len(code) > 0 {
		rewritten = append(rewritten, code[0])
		if !stackAddress.starts(code) || code[2].numbers[0] < 0 {
			code = code[1:]
			continue
		}
		offset := code[2].numbers[0]
		code = code[len(stackAddress):]
		if access := accessThrough(code); access != nil {
			access.numbers[1] += offset
		} else {
			rewritten = append(rewritten, op(opI32Const, offset), op(opI32Add))
		}
	}
	return rewritten
}

// accessThrough finds the load or the store whose address was computed just before code. It gives up at any
// instruction that is not usual between the two.
func accessThrough(code []instruction) *instruction {
	above := 0 // values on top of the address
	for i, in := range code {
		switch {
		case in.loads() && above == 0, in.stores() && above == 1:
			return &code[i]
		case in.is(opLocalGet), in.is(opGlobalGet), in.is(opI64Const):
			above++
		case above >= 2 && in.is(opI64Add):
			above--
		case above >= 1 && (in.loads() || in.is(opWiden) || in.is(opNarrow)):
		default:
			return nil
		}
	}
	return nil
}
