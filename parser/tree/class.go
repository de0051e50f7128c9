package tree

import (
	"strings"

	"github.com/planscope/planscope/plan"
)

// Class is what a dialect knows of an operator from its name alone.
type Class struct {
	Kind  plan.Kind
	Arity Arity
}

// ClassOf is short for the tables that dialects keep.
func ClassOf(kind plan.Kind, arity Arity) Class { return Class{kind, arity} }

// ByName inverts a table that lists the names of each class or variant, with commas between them.
func ByName[T comparable](table map[T]string) map[string]T {
	byName := map[string]T{}
	for value, names := range table {
		for name := range strings.SplitSeq(names, ",") {
			byName[name] = value
		}
	}
	return byName
}
