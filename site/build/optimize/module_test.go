package optimize

import (
	"bytes"
	"slices"
	"testing"
)

func TestRewriteDataKeepsEveryByteAtItsAddress(t *testing.T) {
	start := []byte("\x00asm\x01\x00\x00\x00" + "\x05\x03\x01\x00\x01") // and a memory of one page
	custom := []byte("\x00\x02\x01n")
	segment := func(address, data string) []byte {
		return []byte("\x00\x41" + address + "\x0b" + string(rune(len(data))) + data)
	}
	module := func(segments ...[]byte) []byte {
		section := append([]byte{byte(len(segments))}, slices.Concat(segments...)...)
		return slices.Concat(start, []byte{11, byte(len(section))}, section, custom)
	}
	unchanged := func([]byte) error { return nil }

	far := segment("\x80\xc0\x00", "d") // 8,192 needs a third byte, to be positive
	got, err := rewriteData(module(segment("\x02", "ab"), segment("\x07", "c"), far), unchanged)
	want := module(segment("\x02", "ab\x00\x00\x00c"), far)
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}

	passive := segment("\x02", "ab")
	passive[0] = 1
	if _, err := rewriteData(module(passive), unchanged); err == nil {
		t.Error("a segment without an address was accepted")
	}
}
