package session

// The SQL tab, and the small view of the statement that the other tabs have beside them.

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/listing"
	"github.com/planscope/planscope/render/panel"
)

const sqlTab = "sql"

func (c *call) listing() *listing.Listing {
	s := c.current()
	if s.listing == nil {
		s.listing = listing.New(s.plan)
	}
	return s.listing
}

// inSQL lists the operators whose SQL is marked.
func (c *call) inSQL() []*plan.Operator {
	if stage := c.selectedStage(); stage != nil {
		return slices.DeleteFunc(slices.Clone(stage.Operators), (*plan.Operator).Relays)
	}
	// A finding lists first what it is about, and then what only suffers from it.
	operators := c.subject()
	if i := slices.IndexFunc(operators, func(op *plan.Operator) bool { return !op.Relays() }); i >= 0 {
		kind := operators[i].Kind
		return slices.DeleteFunc(slices.Clone(operators), func(op *plan.Operator) bool { return op.Kind != kind })
	}
	return operators
}

// statement gives way to the SQL tab.
func (c *call) statement(w *panel.Panel) {
	if w.Plan.SQL != "" && c.view.Tab != sqlTab {
		w.Statement(c.inSQL())
	}
}

func (c *call) listingOptions() listing.Options {
	return listing.Options{Row: cmp.Or(c.view.From, c.listing().RowOf(c.inSQL())), HideFindings: c.view.HideFindings}
}

func (c *call) sqlPane(w *panel.Panel) {
	w.Add(`{}`, c.listing().HTML(c.listingOptions()))
	if w.Plan.SQL == "" {
		w.InviteSQL()
	}
}

// markRows writes the rows of the SQL tab that the selection and the search change.
func (c *call) markRows(matches []match) {
	if c.view.Tab != sqlTab {
		return
	}
	l := c.listing()
	selection := listing.Selection{Operators: c.inSQL(), Target: c.view.From}
	for _, m := range matches {
		if m.name != nil {
			selection.Matches = append(selection.Matches, m.name.Row)
		} else if m.operator != nil {
			selection.Matches = append(selection.Matches, l.RowOf([]*plan.Operator{m.operator}))
		}
	}
	c.parts["rows"] = string(l.Marks(c.listingOptions(), selection))
}

// chooseInRow selects the operator that is so many places after the selected one in a row, or else the row's first.
func (c *call) chooseInRow(row, offset int) {
	operators := c.listing().At(row)
	if len(operators) == 0 {
		return
	}
	at := slices.Index(operators, c.selected())
	if at < 0 {
		at, offset = 0, 0
	}
	c.choosePlace(operators[(at+offset+len(operators))%len(operators)].ID)
}

// moveInSQL follows an arrow key: up and down among the rows that have work, and sideways among one row's operators.
func moveInSQL(c *call) {
	l := c.listing()
	row := cmp.Or(c.view.From, l.RowOf(c.inSQL()))
	switch {
	case row == 0:
		c.chooseInRow(cmp.Or(l.Hottest(), l.Beside(0, true)), 0)
	case c.Argument == "Left":
		c.chooseInRow(row, -1)
	case c.Argument == "Right":
		c.chooseInRow(row, 1)
	default:
		c.chooseInRow(l.Beside(row, c.Argument == "Down"), 0)
	}
}
