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

var byTerm = sync.OnceValue(func() map[string]string {
	texts := map[string]string{}
	for _, entry := range Glossary() {
		for _, term := range entry.Terms {
			texts[term] = entry.Text
		}
	}
	return texts
})

// The words within a join's or a set operation's name, and what each adds to the plain operator.
var variants = map[string]string{
	"Left":     "It keeps unmatched left rows.",
	"Right":    "It keeps unmatched right rows.",
	"Full":     "It keeps the unmatched rows of both sides.",
	"Semi":     "It only asks whether there is a match.",
	"EXISTS":   "It only asks whether there is a match.",
	"Anti":     "It keeps the rows that have no match.",
	"NOT":      "It keeps the rows that have no match.",
	"(Not-In)": "A NULL on the build side matches everything, so every segment needs all of that side.",
	"Backward": "It reads the index from the end.",
	"IN":       "", "Intersect": "", "Except": "", "All": "",
}

// The words that may stand before any operator's name. Each has its own entry in the glossary.
var prefixes = []string{"Parallel", "Partial", "Finalize", "Streaming", "Async", "Dynamic", "S3"}

// Define explains an operator's name or a distribution label. It returns "" for a name with any unknown word.
func Define(name string) string {
	if text, ok := byTerm()[name]; ok {
		return text
	}
	name = strings.Replace(name, "Left Anti Semi", "Anti", 1) // Greenplum's name for one kind of join, not three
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
	base := strings.Replace(strings.Join(plain, " "), "Nested Loop Join", "Nested Loop", 1)
	if byTerm()[base] == "" {
		return ""
	}

	return strings.Join(append([]string{byTerm()[base]}, notes...), " ")
}
