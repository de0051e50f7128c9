package optimize

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"
)

func checkCode(t *testing.T, name string, got, want []instruction) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %x, want %x", name, got, want)
	}
}

func TestFoldAddresses(t *testing.T) {
	const load = 0x29
	address := func(offset int, then ...instruction) phrase {
		return append(phrase{op(opLocalGet, localSP), op(opWiden), op(opI64Const, offset), op(opI64Add), op(opNarrow)}, then...)
	}
	sp := op(opLocalGet, localSP)
	for name, c := range map[string]struct{ given, want phrase }{
		"a load":  {address(16, op(load, 3, 8)), phrase{sp, op(load, 3, 24)}},
		"a store": {address(16, op(opLocalGet, 2), op(opI64Store, 3, 0)), phrase{sp, op(opLocalGet, 2), op(opI64Store, 3, 16)}},
		"a store of what is loaded": {
			slices.Concat(address(16), address(40, op(load, 3, 0), op(opI64Store, 3, 0))),
			phrase{sp, sp, op(load, 3, 40), op(opI64Store, 3, 16)},
		},
		"no access": {address(16, op(opCall, 7)), phrase{sp, op(opI32Const, 16), op(opI32Add), op(opCall, 7)}},
		"below":     {address(-8, op(load, 3, 0)), address(-8, op(load, 3, 0))},
	} {
		checkCode(t, name, foldAddresses(c.given), c.want)
	}
}

func TestADoubleNegationGoesOnlyBeforeABranch(t *testing.T) {
	not := op(opI32IsZero)
	checkCode(t, "a branch", shortenPhrases(phrase{not, not, op(opBrIf, 2)}), phrase{op(opBrIf, 2)})
	checkCode(t, "a value", shortenPhrases(phrase{not, not, op(opWiden)}), phrase{not, not, op(opWiden)})
}

func TestInstructionsDecodeAsTheyWereEncoded(t *testing.T) {
	f := function{locals: []byte{1, 2, 0x7e}}
	for _, n := range []int{0, 63, 64, -1, -64, -65, 8192, math.MaxInt64, math.MinInt64} {
		f.code = append(f.code, op(opI64Const, n), op(opF64Const, n))
	}
	f.code = append(f.code, op(opBrTable, 2, 0, 200, 1), op(opPrefixed, 10, 0, 0), op(opEnd))
	got, err := decode(f.encode())
	if err != nil || !bytes.Equal(got.locals, f.locals) {
		t.Fatalf("got locals %x and %v", got.locals, err)
	}
	checkCode(t, "the code", got.code, f.code)

	if _, err := decode([]byte{0, 0xfd}); err == nil {
		t.Error("an unknown instruction was accepted")
	}
}
