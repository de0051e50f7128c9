package optimize

import (
	"encoding/binary"
	"fmt"
	"slices"
)

const (
	opNop         = 0x01
	opBlock       = 0x02
	opLoop        = 0x03
	opIf          = 0x04
	opEnd         = 0x0b
	opBr          = 0x0c
	opBrIf        = 0x0d
	opBrTable     = 0x0e
	opReturn      = 0x0f
	opCall        = 0x10
	opCallPointer = 0x11
	opLocalGet    = 0x20
	opLocalSet    = 0x21
	opLocalTee    = 0x22
	opGlobalGet   = 0x23
	opGlobalSet   = 0x24
	opFirstLoad   = 0x28
	opLastLoad    = 0x35
	opI64Store    = 0x37
	opLastStore   = 0x3e
	opI32Const    = 0x41
	opI64Const    = 0x42
	opF32Const    = 0x43
	opF64Const    = 0x44
	opI32IsZero   = 0x45
	opI64IsZero   = 0x50
	opI32Add      = 0x6a
	opI64Add      = 0x7c
	opNarrow      = 0xa7 // i32.wrap_i64
	opWiden       = 0xad // i64.extend_i32_u
	opPrefixed    = 0xfc
)

// instruction is an opcode with the numbers that follow it. A float's number is its bits.
type instruction struct {
	opcode  byte
	numbers []int
}

func op(opcode byte, numbers ...int) instruction { return instruction{opcode, numbers} }

// is compares only as many numbers as it is given.
func (in instruction) is(opcode byte, numbers ...int) bool {
	return in.opcode == opcode && slices.Equal(in.numbers[:len(numbers)], numbers)
}

func (in instruction) loads() bool  { return in.opcode >= opFirstLoad && in.opcode <= opLastLoad }
func (in instruction) stores() bool { return in.opcode > opLastLoad && in.opcode <= opLastStore }

type function struct {
	locals []byte // their declarations
	code   []instruction
}

func decode(body []byte) (f function, err error) {
	r := reader{body}
	for range 2 * r.number() {
		r.number()
	}
	f.locals = body[:len(body)-len(r.rest)]
	for len(r.rest) > 0 {
		opcode := r.take(1)[0]
		numbers, err := r.numbersAfter(opcode)
		if err != nil {
			return f, err
		}
		f.code = append(f.code, instruction{opcode, numbers})
	}
	return f, nil
}

func (r *reader) numbersAfter(opcode byte) ([]int, error) {
	switch {
	case opcode <= opNop, opcode == 0x05, opcode == opEnd, opcode == opReturn: // with unreachable and else
		return nil, nil
	case opcode == 0x1a, opcode == 0x1b, opcode >= opI32IsZero && opcode <= 0xc4: // drop, select, arithmetic
		return nil, nil
	case opcode <= opIf, opcode == opBr, opcode == opBrIf, opcode == opCall:
		return r.numbers(1), nil
	case opcode >= opLocalGet && opcode <= opGlobalSet, opcode == 0x3f, opcode == 0x40: // with the memory's size
		return r.numbers(1), nil
	case opcode == opCallPointer, opcode >= opFirstLoad && opcode <= opLastStore:
		return r.numbers(2), nil
	case opcode == opBrTable:
		count := r.number()
		return append([]int{count}, r.numbers(count+1)...), nil
	case opcode == opI32Const, opcode == opI64Const:
		return []int{r.signed()}, nil
	case opcode == opF32Const:
		return []int{int(binary.LittleEndian.Uint32(r.take(4)))}, nil
	case opcode == opF64Const:
		return []int{int(binary.LittleEndian.Uint64(r.take(8)))}, nil
	case opcode == opPrefixed:
		const lastConversion, memoryCopy, memoryFill = 7, 10, 11
		switch second := int(r.rest[0]); {
		case second <= lastConversion:
			return r.numbers(1), nil
		case second == memoryFill:
			return r.numbers(2), nil
		case second == memoryCopy:
			return r.numbers(3), nil
		}
	}
	return nil, fmt.Errorf("this version of Go uses the unknown instruction %#x", opcode)
}

func (f function) encode() []byte {
	body := slices.Clone(f.locals)
	for _, in := range f.code {
		body = append(body, in.opcode)
		for _, n := range in.numbers {
			switch in.opcode {
			case opI32Const, opI64Const:
				body = appendSigned(body, n)
			case opF32Const:
				body = binary.LittleEndian.AppendUint32(body, uint32(n))
			case opF64Const:
				body = binary.LittleEndian.AppendUint64(body, uint64(n))
			default:
				body = appendNumber(body, n)
			}
		}
	}
	return body
}
