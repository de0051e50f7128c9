// Package teach explains plans to people who are new to them: a glossary, the meaning of each figure,
// a walk through a plan in execution order, and lessons.
package teach

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed glossary.txt
var glossaryText string

// Entry explains one or several terms.
type Entry struct {
	Section string
	Terms   []string
	Text    string
}

// Glossary lists the entries in reading order.
var Glossary = sync.OnceValue(func() (entries []Entry) {
	section := ""
	for line := range strings.Lines(glossaryText) {
		line = strings.TrimSpace(line)
		if heading, ok := strings.CutPrefix(line, "# "); ok {
			section = heading
		} else if terms, text, ok := strings.Cut(line, ": "); ok {
			entries = append(entries, Entry{section, strings.Split(terms, ", "), text})
		}
	}
	return entries
})

// byTerm has each term as it is written, and in lower case. Where two differ only in case, as Trino's HASH and the
// Hash operator do, the later entry has the lower-case key.
var byTerm = sync.OnceValue(func() map[string]string {
	texts := map[string]string{}
	for _, entry := range Glossary() {
		for _, term := range entry.Terms {
			texts[strings.ToLower(term)] = entry.Text
		}
	}
	for _, entry := range Glossary() {
		for _, term := range entry.Terms {
			texts[term] = entry.Text
		}
	}
	return texts
})

// The words within a join's or a set operation's name, and what each adds to the plain operator.
var variants = map[string]string{
	"left":     "It keeps unmatched left rows.",
	"right":    "It keeps unmatched right rows.",
	"full":     "It keeps the unmatched rows of both sides.",
	"semi":     "It only asks whether there is a match.",
	"exists":   "It only asks whether there is a match.",
	"anti":     "It keeps the rows that have no match.",
	"not":      "It keeps the rows that have no match.",
	"(not-in)": "A NULL on the build side matches everything, so every segment needs all of that side.",
	"backward": "It reads the index from the end.",
	"in":       "", "intersect": "", "except": "", "all": "",
}

// The words that may stand before any operator's name. Each has its own entry in the glossary.
var prefixes = []string{"parallel", "partial", "finalize", "streaming", "async", "dynamic", "s3", "xn", "ld"}

// Define explains an operator's name or a distribution label, in any case.
// It returns "" for a name with any unknown word.
func Define(name string) string {
	if text, ok := byTerm()[name]; ok {
		return text
	}
	name = strings.ToLower(name)
	name = strings.Replace(name, "left anti semi", "anti", 1) // Greenplum's name for one kind of join, not three
	var plain, notes []string
	for word := range strings.FieldsSeq(name) {
		note, variant := variants[word]
		if plain == nil && slices.Contains(prefixes, word) {
			note, variant = byTerm()[word], true
		}
		if !variant {
			plain = append(plain, word)
		} else if note != "" {
			notes = append(notes, note)
		}
	}
	base := strings.Replace(strings.Join(plain, " "), "nested loop join", "nested loop", 1)
	if byTerm()[base] == "" {
		return ""
	}

	return strings.Join(append([]string{byTerm()[base]}, notes...), " ")
}
