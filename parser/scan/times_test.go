package scan

import (
	"fmt"
	"testing"
	"time"
)

func TestTimesAreReadAsTheStandardLibraryReadsThem(t *testing.T) {
	for year := 1999; year <= 2000; year++ {
		for month := range 14 {
			for day := range 33 {
				date := fmt.Sprintf("%d-%02d-%02d", year, month, day)
				_, err := time.Parse(time.DateOnly, date)
				if IsDate(date) != (err == nil) {
					t.Errorf("IsDate(%q) = %v", date, IsDate(date))
				}
			}
		}
	}
	for _, clock := range []string{"00:00:00", "23:59:59", "24:00:00", "12:60:00", "12:00:60", "12:00", "1x:00:00"} {
		for _, fraction := range []string{"", ".5", ",025", ".123456789", "."} {
			for _, zone := range []string{"Z", "+05:30", "-00:45", "+5", "UTC"} {
				text := "2024-02-29T" + clock + fraction + zone
				want, err := time.Parse(time.RFC3339, text)
				at, rest := Time(text)
				ahead := Zone(rest)
				known := at.Known() && ahead.Known()
				if known != (err == nil) || known && at.Value-ahead.Value != float64(want.UnixMicro()) {
					t.Errorf("%q is read as %v, %v ahead", text, at, ahead)
				}
			}
		}
	}
}
