package scan

import (
	"strings"

	"github.com/planscope/planscope/plan"
)

// List reads a table of keys that is written with commas between them, over any number of lines.
func List(keys string) []string {
	list := strings.Split(keys, ",")
	for i, key := range list {
		list[i] = strings.TrimSpace(key)
	}
	return list
}

// Set is List for looking keys up.
func Set(keys string) map[string]bool {
	set := map[string]bool{}
	for _, key := range List(keys) {
		set[key] = true
	}
	return set
}

// Repeated returns the line of the second detail that has the given key, or 0.
func Repeated(details []plan.Detail, key string) int {
	seen := false
	for _, d := range details {
		if d.Key == key && seen {
			return d.Line
		}
		seen = seen || d.Key == key
	}
	return 0
}
