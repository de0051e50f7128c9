package trino

import (
	"strings"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/tree"
	"github.com/planscope/planscope/plan"
)

// head is an operator's own line, taken apart: Name(step)[argument, ...][...] => outputs.
type head struct {
	name       string
	step       string          // FINAL or PARTIAL, in the old style
	arguments  []string        // of the first bracket that has any
	descriptor *jsontree.Value // JSON has the named arguments apart
	tree.Class
}

func parseHead(text string) head {
	text = strings.TrimPrefix(text, currentPlan)
	h := head{name: operatorName(text), Class: tree.Class{Kind: plan.Other, Arity: tree.Any}}
	if c, known := classes[h.name]; known {
		h.Class = c
	} else if strings.HasSuffix(h.name, " Unnest") {
		h.Arity = tree.Unary
	}
	rest := text[len(h.name):]
	if condition, ok := strings.CutPrefix(rest, " on "); ok { // LeftJoin Unnest on true[unnest = ...]
		rest = condition[max(scan.Index(condition, "["), 0):]
	}
	for scan.HasAnyPrefix(rest, "(", "[") && h.arguments == nil {
		round := rest[0] == '('
		var inside string
		inside, rest = scan.Group(rest)
		switch {
		case round:
			h.step += inside
		case !strings.HasPrefix(inside, "PlanNodeId "):
			h.arguments = scan.Split(inside, ", ")
		}
	}
	return h
}

func (h head) arity() tree.Arity {
	if h.name == "RemoteMerge" && h.sources() == nil { // in a logical plan it has its input below it
		return tree.Several
	}
	return h.Arity
}

// partial reports whether a later step finishes the operator's work.
func (h head) partial() bool {
	step := h.value("type")
	return strings.Contains(h.name, "Partial") || scan.ContainsAny(h.step, "Partial", "PARTIAL") ||
		strings.Contains(step, "PARTIAL") || step == "INTERMEDIATE"
}

// value returns a named argument.
func (h head) value(name string) string {
	if value := h.descriptor.Field(name); value != "" && value != "[]" {
		return jsontree.OneLine(value)
	}
	for _, argument := range h.arguments {
		if rest, ok := strings.CutPrefix(argument, name); ok && strings.HasPrefix(rest, " = ") {
			return rest[len(" = "):]
		}
	}
	return ""
}

// first returns a named argument, or the first one of a version that did not name them.
func (h head) first(name string) string {
	if value := h.value(name); value != "" || len(h.arguments) == 0 {
		return value
	}
	if key, _, named := strings.Cut(h.arguments[0], " = "); named && operatorName(key) == key && h.Kind != plan.Join {
		return ""
	}
	return h.arguments[0]
}

func (h head) list(name string) []string { return readList(h.value(name)) }

// sources lists the fragments that the operator reads.
func (h head) sources() (ids []string) {
	if h.name != "RemoteSource" && h.name != "RemoteMerge" {
		return nil
	}
	listed := h.list("sourceFragmentIds")
	if listed == nil {
		listed = h.arguments
	}
	for _, text := range listed {
		for part := range strings.SplitSeq(text, ",") {
			if id, rest := scan.Digits(strings.TrimSpace(part)); id != "" && rest == "" {
				ids = append(ids, id)
			}
		}
	}
	return ids
}
