package wording

import "testing"

func TestText(t *testing.T) {
	for _, c := range [][2]string{
		{Shorten("größe", 4), "grö…"},
		{Printable("a\x1b[2J\u202eb"), "a\uFFFD[2J\uFFFDb"},
		{List([]string{"a", "b", "c", "d"}), "a, b and 2 more"},
		{Capitalize("über all"), "Über all"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
