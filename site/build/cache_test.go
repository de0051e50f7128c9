package main

import (
	"errors"
	"os"
	"strconv"
	"testing"
)

func TestAStepRunsAgainOnlyForOtherInputs(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir(".tools", 0o777); err != nil {
		t.Fatal(err)
	}
	runs := 0
	count := func() ([]byte, error) {
		runs++
		return []byte(strconv.Itoa(runs)), nil
	}
	fail := func() ([]byte, error) { return []byte("half"), errors.New("it failed") }
	for _, c := range []struct {
		first, second string
		step          func() ([]byte, error)
		want          string
	}{
		{"a", "bc", count, "1"}, {"a", "bc", count, "1"}, {"ab", "c", count, "2"},
		{"x", "y", fail, ""}, {"x", "y", count, "3"},
	} {
		got, err := cached("step", [][]byte{[]byte(c.first), []byte(c.second)}, c.step)
		if string(got) != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s and %s: got %q and %v, want %q", c.first, c.second, got, err, c.want)
		}
	}
}
