package workload

// In Trino's event log each line is a query's JSON. Each becomes a piece of its own, even if it has lost its start or its
// end, or the line before it has.

import (
	"bytes"
	"strings"

	"github.com/planscope/planscope/parser/queryinfo"
	"github.com/planscope/planscope/parser/scan"
)

const lostStart = "this line of JSON has lost its start"

type eventKind uint8

const (
	noEvent eventKind = iota
	startedEvent
	headlessEvent
)

// followEvents tells what a line is. text is its start.
func (s *splitter) followEvents(text string, whole []byte) (kind eventKind) {
	if text == "" {
		return noEvent
	}
	s.inList = s.inList || opensList(text)
	last := whole[len(whole)-1]
	switch {
	case s.inList:
		s.inList = text[0] != ']' && (text[0] != '[' || last != ']')
	case strings.Contains(text, `{"`) && queryinfo.Start(string(whole[:min(len(whole), queryinfo.HeadSize)])) >= 0:
		if text == scan.Unindent(text) { // otherwise it is a member of a larger document
			kind = startedEvent
		}
	case text[0] == '{' || last != '}':
	case s.afterEvent && s.previous == '}', len(whole) > telling && bytes.Contains(whole, []byte(`"createTime":`)):
		kind = headlessEvent
	}
	s.afterEvent = kind != noEvent
	return kind
}

// opensList tells a list in JSON from a log's prefix in brackets.
func opensList(text string) bool {
	rest := strings.TrimLeft(text, "[ ")
	return text[0] == '[' && (rest == "" || rest[0] == '{')
}
