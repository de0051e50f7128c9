// Package jsontree reads JSON into a tree that keeps the order of keys and the line of each value.
package jsontree

import (
	"cmp"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// Value is any JSON value. Its methods accept nil, which stands for a value that is absent.
type Value struct {
	Key   string // in the enclosing object
	Line  int
	Text  string   // of a string, a number or a boolean
	Items []*Value // of an array or an object
}

// Get returns the member with the given key.
func (v *Value) Get(key string) *Value {
	for _, item := range v.List() {
		if item.Key == key {
			return item
		}
	}
	return nil
}

// List returns the items of an array or the members of an object.
func (v *Value) List() []*Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// Field is the member with the given key, as text.
func (v *Value) Field(key string) string { return v.Get(key).String() }

// String gives a scalar as it is, and an array or an object as a list.
func (v *Value) String() string {
	if v == nil {
		return ""
	}
	if len(v.Items) == 0 {
		return v.Text
	}
	var text strings.Builder
	v.writeItems(&text)
	return text.String()
}

func (v *Value) writeItems(text *strings.Builder) {
	for i, item := range v.Items {
		if i > 0 {
			text.WriteString(", ")
		}
		if item.Key != "" {
			text.WriteString(item.Key + "=")
		}
		text.WriteString(item.Text)
		item.writeItems(text)
	}
}

// Number is the member with the given key as a figure. It is unknown if it is absent, or a string such as "NaN".
func (v *Value) Number(key string) plan.Figure {
	member := v.Get(key)
	if member == nil {
		return plan.Figure{}
	}
	number, _ := scan.Number(member.Text)
	return number
}

// LineOf is the line of the member with the given key, or v's own if it has none. v must not be nil.
func (v *Value) LineOf(key string) int { return cmp.Or(v.Get(key), v).Line }

// Fill replaces each "{key}" in a template with that member. If one is absent, it returns "".
func (v *Value) Fill(template string) string {
	var text strings.Builder
	for {
		before, rest, found := strings.Cut(template, "{")
		text.WriteString(before)
		if !found {
			return text.String()
		}
		key, after, _ := strings.Cut(rest, "}")
		member := v.Get(key)
		if member == nil {
			return ""
		}
		text.WriteString(member.String())
		template = after
	}
}

// Detail makes the one line that shows v. v must not be nil.
func (v *Value) Detail(key, value string) plan.Detail {
	return plan.Detail{Key: key, Value: OneLine(value), Line: v.Line}
}

// OneLine is for a string that is shown as a line, and may hold line breaks.
func OneLine(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "\n", " ") }
