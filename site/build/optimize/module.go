package optimize

// Just enough of WebAssembly's binary format to rewrite the code and the data of what Go's linker writes.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

const codeSection, dataSection = 10, 11

// findSection returns a reader that starts at a section's size.
func findSection(module []byte, id byte) *reader {
	const header = 8
	r := &reader{module[header:]}
	for r.take(1)[0] != id {
		r.take(r.number())
	}
	return r
}

// rewriteSection replaces the content of one section.
func rewriteSection(module []byte, id byte, rewrite func(*reader) ([]byte, error)) ([]byte, error) {
	r := findSection(module, id)
	before := module[:len(module)-len(r.rest)]
	content, err := rewrite(&reader{r.take(r.number())})
	return slices.Concat(before, sized(content), r.rest), err
}

// rewriteCode replaces the code of each of a module's functions.
func rewriteCode(module []byte, rewrite func([]instruction) []instruction) ([]byte, error) {
	return rewriteSection(module, codeSection, func(r *reader) ([]byte, error) {
		count := r.number()
		content := appendNumber(nil, count)
		for range count {
			f, err := decode(r.take(r.number()))
			if err != nil {
				return nil, err
			}
			f.code = rewrite(f.code)
			content = append(content, sized(f.encode())...)
		}
		return content, nil
	})
}

// rewriteData lets edit change the memory that a module starts with.
func rewriteData(module []byte, edit func(memory []byte) error) ([]byte, error) {
	return rewriteSection(module, dataSection, func(r *reader) ([]byte, error) {
		var memory []byte
		for range r.number() {
			kind, address, closing := r.take(2), r.signed(), r.take(1)
			if kind[0] != 0 || kind[1] != opI32Const || closing[0] != opEnd {
				return nil, errors.New("the linker wrote a data segment of an unexpected kind")
			}
			data := r.take(r.number())
			memory = append(memory, make([]byte, max(address+len(data)-len(memory), 0))...)
			copy(memory[address:], data)
		}
		err := edit(memory)
		return segments(memory), err
	})
}

// segments leaves out only long runs of zeros. The linker leaves out short ones too, and the addresses of its
// tens of thousands of pieces compress far worse than the zeros would.
func segments(memory []byte) []byte {
	longRun := make([]byte, 64)
	var all []byte
	count := 0
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		data, after, _ := bytes.Cut(rest, longRun)
		all = appendSigned(append(all, 0, opI32Const), len(memory)-len(rest))
		all = append(append(all, opEnd), sized(data)...)
		rest = bytes.TrimLeft(after, "\x00")
	}
	return append(appendNumber(nil, count), all...)
}

func appendNumber(to []byte, n int) []byte { return binary.AppendUvarint(to, uint64(n)) }

// A number is written seven bits at a time. In a signed one, the last byte's highest bit is the sign.
const more, sign = 0x80, 0x40

func appendSigned(to []byte, n int) []byte {
	for ; n < -sign || n >= sign; n >>= 7 {
		to = append(to, byte(n)|more)
	}
	return append(to, byte(n)&^more)
}

func sized(content []byte) []byte { return append(appendNumber(nil, len(content)), content...) }

// reader reads bytes, and numbers of varying length.
type reader struct{ rest []byte }

func (r *reader) number() int {
	n, length := binary.Uvarint(r.rest)
	r.take(length)
	return int(n)
}

func (r *reader) numbers(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = r.number()
	}
	return numbers
}

func (r *reader) signed() (n int) {
	for shift := 0; ; shift += 7 {
		b := int(r.take(1)[0])
		if b&more == 0 {
			return n + (b-2*(b&sign))<<shift
		}
		n += (b &^ more) << shift
	}
}

func (r *reader) take(n int) (taken []byte) {
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}
