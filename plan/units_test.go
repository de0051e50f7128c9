package plan

import (
	"math"
	"testing"
)

func TestFormats(t *testing.T) {
	var gaps Sum
	gaps.Add(Exactly(5))
	gaps.Add(Figure{})
	for _, c := range [][2]string{
		{Exactly(9999).Count(), "9,999"},
		{Exactly(999_600).Count(), "1 M"},
		{Exactly(3.7e12).Count(), "3.7 tn"},
		{Exactly(1).Rows(), "1 row"},
		{Exactly(1536).Bytes(), "1.5 kB"},
		{Exactly(0.031).Duration(), "0.03 ms"},
		{Exactly(90_000).Duration(), "1.5 min"},
		{Exactly(0.001).Percent(), "<1%"},
		{Exactly(0.998).Percent(), ">99%"},
		{Exactly(40).As(AtMost).Scale(2).Count(), "≤80"},
		{Figure{}.Count(), "?"},
		{Exactly(math.Inf(1)).Count(), "?"},
		{Exactly(1).Per(Exactly(0)).Count(), "?"},
		{Exactly(2).Times(Figure{}).Count(), "?"},
		{gaps.Total().Count(), "≥5"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
