// Package tree finds each operator's parent: from the indentation where that makes sense, and otherwise
// from the printed order, each operator's number of inputs and its cost.
package tree

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Many is the Most of an operator that takes any number of inputs.
const Many = plan.MaxOperators

// Arity is the number of inputs that an operator takes.
type Arity struct{ Least, Most int }

// The usual arities.
var (
	Leaf     = Arity{0, 0}
	Unary    = Arity{1, 1}
	Binary   = Arity{2, 2}
	Optional = Arity{0, 1}
	Several  = Arity{1, Many}
	Any      = Arity{0, Many} // of an operator that we do not know
)

// Item is one printed operator.
type Item struct {
	Name   string
	Line   int
	Column int
	Arity  Arity
	Cost   plan.Figure // including its inputs'
	Role   plan.Role   // SubPlan or InitPlan, for the root of one: it is no input
	Parent int         // the result: an index, or -1
}

// Owns reports whether the operator at one index refers to the subplan whose root is at another.
type Owns func(operator, subplan int) bool

// Build sets the Parent of each item, and reports on p what it had to repair and what is missing.
// There must be an item. owns may be nil if none has a Role.
func Build(p *plan.Plan, items []Item, owns Owns) error {
	byColumn(items)
	misfit, starved := firstMisfit(items)
	if misfit == 0 && starved == 0 {
		return Check(p, items)
	}
	rebuilt := slices.Clone(items)
	guessed, whole := byArity(rebuilt, owns)
	switch {
	case whole || misfit > 0 && flat(items):
		copy(items, rebuilt)
		p.Rebuilt = true
		p.Notify(cmp.Or(misfit, starved), "The indentation is lost or uneven, so the tree was rebuilt "+
			"from the order of the operators and the number of inputs that each takes.")
		for _, i := range guessed {
			p.Notify(items[i].Line, "More than one tree fits: which operators feed this "+items[i].Name+" is a guess.")
		}
	case misfit > 0:
		p.NotifyLoss(misfit, "This operator does not fit where its indentation puts it. "+
			"Lines may be missing above it; it is drawn as printed.")
	}
	return Check(p, items)
}

func byColumn(items []Item) {
	for i := range items {
		parent := i - 1
		for parent >= 0 && items[parent].Column >= items[i].Column {
			parent = items[parent].Parent
		}
		items[i].Parent = parent
	}
}

// firstMisfit returns the line of the first operator that is a second root or an input too many, and that
// of the first with too few inputs. Either is 0 if there is none.
func firstMisfit(items []Item) (misfit, starved int) {
	inputs := make([]int, len(items))
	for i, item := range items[1:] {
		if item.Parent >= 0 && item.Role == "" {
			inputs[item.Parent]++
		}
		if item.Parent < 0 || inputs[item.Parent] > items[item.Parent].Arity.Most {
			return items[i+1].Line, 0
		}
	}
	for i, item := range items {
		if inputs[i] < item.Arity.Least {
			return 0, item.Line
		}
	}
	return 0, 0
}

// flat reports whether the indentation says nothing at all.
func flat(items []Item) bool {
	for _, item := range items[1:] {
		if item.Column != items[1].Column {
			return false
		}
	}
	return true
}

// Check reports on p the inputs that are missing from a tree whose parents are set, and refuses one that is too deep.
func Check(p *plan.Plan, items []Item) error {
	inputs, depth := make([]int, len(items)), make([]int, len(items))
	for i, item := range items {
		if item.Parent < 0 {
			continue
		}
		depth[i] = depth[item.Parent] + 1
		if depth[i] >= plan.MaxDepth {
			return plan.ErrTooDeep
		}
		if item.Role == "" {
			inputs[item.Parent]++
		}
	}
	for i, item := range items {
		if inputs[i] < item.Arity.Least {
			p.NotifyLoss(item.Line, item.Name+" takes "+wording.Plural(item.Arity.Least, "input")+" and has "+
				strconv.Itoa(inputs[i])+" here: the plan is cut off or an excerpt.")
		}
	}
	return nil
}
