package scan

import "strings"

// Nesting tracks brackets and quotes through text. Round, square and curly brackets count alike, because
// ranges are printed as "[1994, 1995)".
type Nesting struct {
	Depth int
	Quote byte // the quote that is open, or 0
	last  byte
}

// Step takes in one byte.
func (n *Nesting) Step(c byte) {
	last := n.last
	n.last = c
	if n.Quote != 0 {
		if c == n.Quote {
			n.Quote = 0
		}
		return
	}
	switch c {
	case '\'':
		// Trino does not quote a name such as o'brien. No literal starts within a word, but for X'00' and its like.
		if inWord := last >= 'a' && last <= 'z' || last >= '0' && last <= '9' || last >= 0x80; !inWord {
			n.Quote = c
		}
	case '"':
		n.Quote = c
	case '(', '[', '{':
		n.Depth++
	case ')', ']', '}':
		n.Depth--
	}
}

// Read takes in text.
func (n *Nesting) Read(text string) {
	for i := range len(text) {
		n.Step(text[i])
	}
}

// Open reports whether a bracket or a quote is still to be closed.
func (n *Nesting) Open() bool { return n.Depth > 0 || n.Quote != 0 }

// NestingOf gives the state at the end of text.
func NestingOf(text string) *Nesting {
	var n Nesting
	n.Read(text)
	return &n
}

// Index finds the first sep that is outside all brackets and quotes, or returns -1.
func Index(text, sep string) int {
	if !strings.Contains(text, sep) { // as in most lines, and far quicker to tell
		return -1
	}
	var n Nesting
	for i := range len(text) {
		if text[i] == sep[0] && !n.Open() && strings.HasPrefix(text[i:], sep) {
			return i
		}
		n.Step(text[i])
	}
	return -1
}

// Split cuts text at each sep that is outside all brackets and quotes, and drops empty parts.
func Split(text, sep string) []string {
	var parts []string
	for text != "" {
		part := text
		if i := Index(text, sep); i >= 0 {
			part, text = text[:i], text[i+len(sep):]
		} else {
			text = ""
		}
		part = strings.TrimSpace(part)
		if part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// Group splits text, which starts with a bracket, into what that bracket holds and what follows it.
// A bracket that is never closed holds all the rest.
func Group(text string) (inside, rest string) {
	if text == "" {
		return "", ""
	}
	var n Nesting
	for i := range len(text) {
		n.Step(text[i])
		if !n.Open() && i > 0 {
			return text[1:i], text[i+1:]
		}
	}
	return text[1:], ""
}

// Unbracket removes the brackets that enclose all of text.
func Unbracket(text string) string {
	const most = 4 // more would cost a pass each on a line of nothing but brackets
	for range most {
		if !HasAnyPrefix(text, "(", "[") {
			break
		}
		inside, rest := Group(text)
		if rest != "" {
			break
		}
		text = inside
	}
	return text
}
