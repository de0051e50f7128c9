package rewrite

import (
	"testing"
	"time"
)

func TestADayIsReadAsTheLibraryReadsIt(t *testing.T) {
	layouts := []string{"2006", "2006-01", "200601", "012006", "2006-01-02", "20060102", "02012006", "02/01/2006", "January 2006", "02-Jan-2006"}
	texts := []string{
		"", "2024", "2024-02", "2024/02", "202402", "022024", "2024-13", "2024-02-29", "2023-02-29", "20240131", "31012024",
		"31/01/2024", "MARCH 2024", "Mar 2024", "may 2024", "05-may-2024", "05-March-2024", "2024-2-03", "20x4",
	}
	for _, layout := range layouts {
		for _, text := range texts {
			want, err := time.Parse(layout, text)
			if got, fits := readDay(layout, text); fits != (err == nil) || !got.Equal(want) {
				t.Errorf("%q as %q: %v, %v", text, layout, got, fits)
			}
		}
	}
}
