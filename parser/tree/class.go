package tree

import (
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// Class is what a dialect knows of an operator from its name alone.
type Class struct {
	Kind  plan.Kind
	Arity Arity
}

// Classes has the class of each name that a dialect knows.
type Classes map[string]Class

// Add takes the names of one class, with commas between them.
func (c Classes) Add(kind plan.Kind, arity Arity, names string) {
	for _, name := range scan.List(names) {
		c[name] = Class{kind, arity}
	}
}
