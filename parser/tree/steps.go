package tree

import "github.com/planscope/planscope/plan"

// CheckSteps notices an operator that is indented by two levels or more, so that the one above it is lost.
// step is the columns that the engine adds for each level. The parents must be those of the indentation.
func CheckSteps(p *plan.Plan, items []Item, step int) {
	var wide []Item
	regular := 0
	for _, item := range items {
		if item.Parent < 0 {
			continue
		}
		if skipsLevels(items, item, step) {
			wide = append(wide, item)
		} else {
			regular++
		}
	}
	const style = 3 // as many wide steps and no other: an editor has widened them all
	if regular == 0 && len(wide) >= style {
		return
	}
	if wide != nil {
		p.NotifyLoss(wide[0].Line,
			"Lines are missing above this one: it is indented more than one level below its parent.")
	}
}

// skipsLevels asks for whole levels, since tabs and hands make steps of any other width.
func skipsLevels(items []Item, item Item, step int) bool {
	parent := items[item.Parent]
	columns := item.Column - parent.Column
	switch {
	case parent.Role != "": // its column is its heading's, two to the left of its own
		return columns == 2*step+2
	case item.Parent == 0: // a paste's first line often loses its leading space
		return columns >= 2*step && columns%step <= 1
	}
	return columns >= 2*step && columns%step == 0
}
