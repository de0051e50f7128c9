package main

import (
	"bytes"
	"slices"
	"testing"
)

func TestRewriteDataKeepsEveryByteAtItsAddress(t *testing.T) {
	start := []byte("\x00asm\x01\x00\x00\x00" + "\x05\x03\x01\x00\x01") // and a memory of one page
	custom := []byte("\x00\x02\x01n")
	segment := func(address byte, data string) []byte {
		return append([]byte{0, 0x41, address, 0x0b, byte(len(data))}, data...)
	}
	module := func(segments ...[]byte) []byte {
		section := append([]byte{byte(len(segments))}, slices.Concat(segments...)...)
		return slices.Concat(start, []byte{11, byte(len(section))}, section, custom)
	}

	unchanged := func([]byte) error { return nil }
	got, err := rewriteData(module(segment(2, "ab"), segment(7, "c")), unchanged)
	want := module(segment(0, "\x00\x00ab\x00\x00\x00c"))
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}

	passive := segment(2, "ab")
	passive[0] = 1
	if _, err := rewriteData(module(passive), unchanged); err == nil {
		t.Error("a segment without an address was accepted")
	}
}
