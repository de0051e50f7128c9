package teach

// Help's search. People type what a card or a plan shows, and that is seldom a term of the glossary: "XN Hash Left Join
// DS_DIST_BOTH" is made of four. So a name is first explained as a whole, as the inspector explains it.

import (
	"slices"
	"strings"
)

const (
	asName    = "By name"
	mostWords = 12 // of a name with its labels; the rest of a pasted line is figures
)

// LookUp returns what explains the words as a name, and then the other entries that have all of them.
func LookUp(words string) []Entry {
	var found []Entry
	fields := strings.Fields(punctuation.Replace(words))
	named, rest := explainName(fields[:min(len(fields), mostWords)])
	for _, entry := range Glossary() {
		isNamed := slices.ContainsFunc(named, func(e Entry) bool { return e.Text == entry.Text })
		if !isNamed && HasAll(strings.Join(entry.Terms, " ")+" "+entry.Text, words) {
			found = append(found, entry)
		}
	}
	// "Sort" does not explain "sort key", but "Seq Scan" is all that there is to say of "Seq Scan on shops".
	if len(rest) > 0 && len(found) > 0 {
		return append(found, named...)
	}
	return append(named, found...)
}

// punctuation is what stands between a name and its details, as in "ScanFilter[table = …]" and "loops=3".
var punctuation = strings.NewReplacer("[", " [", "=", " =", ":", " :")

// explainName explains the longest names that the words start with, and returns the words that are left.
func explainName(words []string) (named []Entry, rest []string) {
	for count := len(words); count > 0; count-- {
		name := strings.Join(words[:count], " ")
		if text := Define(name); text != "" {
			named, rest = explainName(words[count:])
			return append([]Entry{{asName, []string{name}, text}}, named...), rest
		}
	}
	return nil, words
}

// HasAll reports whether a text has each of the words, in any case and any order.
func HasAll(text, words string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(words)), func(word string) bool {
		return !strings.Contains(text, word)
	})
}
