package main

import "fmt"

const (
	opBlock    = 0x02
	opLoop     = 0x03
	opIf       = 0x04
	opEnd      = 0x0b
	opBr       = 0x0c
	opBrIf     = 0x0d
	opBrTable  = 0x0e
	opLocalGet = 0x20
	opLocalSet = 0x21
	opI32Const = 0x41
	opPrefixed = 0xfc
)

// instruction is an opcode with the numbers that follow it.
type instruction struct {
	opcode  byte
	numbers []int
	encoded []byte
}

func (i instruction) is(opcode byte, number int) bool {
	return i.opcode == opcode && i.numbers[0] == number
}

// decode splits a function's body into its declarations of locals and its instructions.
func decode(body []byte) (locals []byte, code []instruction, err error) {
	r := reader{body}
	for range 2 * r.number() {
		r.number()
	}
	locals = body[:len(body)-len(r.rest)]
	for len(r.rest) > 0 {
		start := r.rest
		next := instruction{opcode: r.take(1)[0]}
		count, err := r.numbersAfter(next.opcode)
		if err != nil {
			return nil, nil, err
		}
		for range count {
			next.numbers = append(next.numbers, r.number())
		}
		next.encoded = start[:len(start)-len(r.rest)]
		code = append(code, next)
	}
	return locals, code, nil
}

// numbersAfter says how many numbers follow an opcode, and passes over anything else that does.
func (r *reader) numbersAfter(opcode byte) (int, error) {
	switch {
	case opcode <= 0x01, opcode == 0x05, opcode == opEnd, opcode == 0x0f: // unreachable, nop, else, return
		return 0, nil
	case opcode == 0x1a, opcode == 0x1b, opcode >= 0x45 && opcode <= 0xc4: // drop, select, arithmetic
		return 0, nil
	case opcode <= opIf, opcode == opBr, opcode == opBrIf, opcode == 0x10: // and call
		return 1, nil
	case opcode >= opLocalGet && opcode <= 0x24, opcode >= 0x3f && opcode <= 0x42: // variables, memory size, integers
		return 1, nil
	case opcode == 0x11, opcode >= 0x28 && opcode <= 0x3e: // call_indirect, loads and stores
		return 2, nil
	case opcode == opBrTable:
		return r.number() + 1, nil
	case opcode == 0x43: // f32.const
		r.take(4)
		return 0, nil
	case opcode == 0x44: // f64.const
		r.take(8)
		return 0, nil
	case opcode == opPrefixed:
		const lastConversion, memoryCopy, memoryFill = 7, 10, 11
		switch second := r.number(); {
		case second <= lastConversion:
			return 0, nil
		case second == memoryCopy:
			return 2, nil
		case second == memoryFill:
			return 1, nil
		}
	}
	return 0, fmt.Errorf("this version of Go uses the unknown instruction %#x", opcode)
}
