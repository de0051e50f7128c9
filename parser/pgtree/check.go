package pgtree

// An arrow tree says some things twice. Where the two do not agree, part of it is not in the paste.

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// A child's name is this many columns to the right of its parent's.
const levelColumns = 6

func (r *reader) check() {
	r.checkClipping()
	r.checkDetails()
	r.checkSubPlans()
}

func (r *reader) checkClipping() {
	for _, n := range r.Nodes {
		if n.clipped || r.Nodes[0].HasEstimate && !n.HasEstimate {
			r.plan.NotifyLoss(n.Line,
				"This line is cut short or garbled, and others may be; the figures that they lost are unknown.")
			break
		}
	}
	if r.heading.Text != "" {
		r.plan.NotifyLoss(r.heading.Number, "The plan is cut off after this heading.")
	}
}

// A node has each of these at most once.
var singleKeys = []string{"Filter", "Output", "Hash Cond", "Index Cond", "Rows out"}

// checkDetails finds the details of a lost node, which have fallen to the node above.
func (r *reader) checkDetails() {
	for _, n := range r.Nodes {
		for _, d := range n.Details {
			if n.Site != "" && n.Name != "Network" && strings.HasPrefix(d.Value, "Send to ") {
				r.plan.NotifyLoss(d.Line, "Lines are missing above this one: it belongs to a Network.")
				return
			}
		}
		for _, key := range singleKeys {
			if again := scan.Repeated(n.Details, key); again > 0 {
				r.plan.NotifyLoss(again,
					"Lines are missing above this one: it is the second “"+key+"” of one operator.")
				return
			}
		}
	}
}

// checkSubPlans looks for the heading of each SubPlan that a condition uses.
func (r *reader) checkSubPlans() {
	printed := map[string]bool{}
	for _, n := range r.Nodes {
		if n.Role == plan.SubPlan {
			id, _ := scan.Digits(scan.After(n.Heading, "SubPlan "))
			printed[id] = true
		}
	}
	for _, n := range r.Nodes {
		for _, d := range n.Details {
			before, after, found := strings.Cut(d.Value, "SubPlan ")
			// Redshift's join filters are subplans too, and are never printed.
			if !found || !strings.HasSuffix(d.Key, "Filter") || n.Site != "" {
				continue
			}
			// Of alternatives, only the one that was chosen may be printed.
			inCondition := scan.NestingOf(before).Quote == 0 && !strings.Contains(before, "alternatives")
			if id, _ := scan.Digits(after); id != "" && inCondition && !printed[id] {
				r.plan.NotifyLoss(d.Line, "SubPlan "+id+" is used here but is not in the paste.")
				return
			}
		}
	}
}
