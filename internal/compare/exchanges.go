package compare

import (
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

// flow is the rows of some tables, as they are before or after being aggregated. Nearly every plan ends by
// gathering its result, which must not pass for an exchange between workers.
type flow struct {
	tables            uint64
	reduced, gathered bool
}

// flows gives the largest exchange of each flow.
func (s *side) flows() (order []flow, exchanges map[flow]*plan.Exchange) {
	reduced := make([]bool, len(s.Operators))
	for _, op := range slices.Backward(s.Flow) {
		feed := op.Feed()
		reduced[op.Index] = op.Kind == plan.Aggregate || op.Kind == plan.Limit || feed != nil && reduced[feed.Index]
	}
	exchanges = map[flow]*plan.Exchange{}
	for _, x := range s.Exchanges {
		if x.Sender == nil {
			continue
		}
		f := flow{s.feeds[x.Sender.Index], reduced[x.Sender.Index], x.Movement == plan.Gather}
		if exchanges[f] == nil {
			order = append(order, f)
		}
		if exchanges[f] == nil || x.RowsMoved().Value > exchanges[f].RowsMoved().Value {
			exchanges[f] = x
		}
	}
	return order, exchanges
}

var movements = map[plan.Movement]struct{ noun, participle string }{
	plan.Broadcast:    {"broadcast", "broadcast"},
	plan.Redistribute: {"redistribution", "redistributed"},
	plan.Gather:       {"gather", "gathered"},
	plan.Fetch:        {"fetch", "fetched"},
	plan.Unlabelled:   {"exchange", "sent"},
}

// exchangeChanges names the rows that travel differently.
func (m *matching) exchangeChanges() (changes []Change) {
	add := func(was, is *plan.Exchange, format string, args ...any) {
		change := m.change("distribution", m.served(m.before, was), m.served(m.after, is), format, args...)
		if m.alike() {
			change = m.weighMoved(change, was, is)
		}
		changes = append(changes, change)
	}
	order, before := m.before.flows()
	orderAfter, after := m.after.flows()
	told := map[flow]bool{}
	for _, f := range order {
		was, is, twin := before[f], after[f], flow{f.tables, !f.reduced, f.gathered}
		name, rows := movements[was.Movement].noun, m.before.rowsOf(was.Sender)
		switch {
		case is == nil && before[twin] == nil && after[twin] != nil:
			told[twin] = true
			when := "now"
			if f.reduced {
				when = "no longer"
			}
			add(was, after[twin], "The rows of %s are %s reduced before they move.",
				m.before.tablesOf(was.Sender), when)
		case is == nil:
			add(was, nil, "The %s of %s is gone.", name, rows)
		case was.Movement == plan.Unlabelled || is.Movement == plan.Unlabelled:
		case was.Movement != is.Movement:
			add(was, is, "The %s of %s is gone, and it is %s instead.", name, rows, movements[is.Movement].participle)
		case !f.reduced && was.By != nil && is.By != nil && m.before.set(was.By) != m.after.set(is.By):
			add(was, is, "The %s of %s is by %s instead of %s.", name, rows, wording.Keys(is.By), wording.Keys(was.By))
		case m.alike():
			if moved := m.shift(movedMuch, was.RowsMoved(), is.RowsMoved()); moved.moved() {
				add(was, is, "The %s of %s moves %s instead of %s.", name, rows, moved.is.Rows(), moved.was.Count())
			}
		}
	}
	for _, f := range orderAfter {
		if is := after[f]; before[f] == nil && !told[f] {
			add(nil, is, "There is a new %s of %s.",
				movements[is.Movement].noun, m.after.rowsOf(is.Sender))
		}
	}
	return changes
}

// An exchange of fewer rows than this costs next to nothing, whatever time is spent around it.
var movedMuch = gap{2, 10_000}

// weighMoved lets a change of an exchange explain only the direction in which its rows went.
func (m *matching) weighMoved(change Change, was, is *plan.Exchange) Change {
	moved := func(x *plan.Exchange) plan.Figure {
		if x == nil {
			return plan.Exactly(0)
		}
		return x.RowsMoved()
	}
	before, after := moved(was), moved(is)
	switch {
	case !before.Known() || !after.Known():
		return change
	case !m.timed():
		change.growth = after.Value - before.Value
	case max(before.Value, after.Value) < movedMuch.amount:
		change = change.minor()
	}
	if was == nil || is == nil || movedMuch.parts(before, after) {
		return change.pointing(after.Value - before.Value)
	}
	return change
}

// served lists the operators whose work an exchange decides: its receiver, up to the first that uses the rows.
func (m *matching) served(s *side, x *plan.Exchange) (operators []*plan.Operator) {
	if x == nil {
		return nil
	}
	if profile.Of(s.Plan).TimeIsCPU && m.sendsAlike(s, x) { // splitting up the rows counts as the sender's work
		operators = append(operators, x.Sender)
	}
	op := x.Receiver
	for ; op != nil && op.Stage == x.To && (op.Relays() || op.Kind == plan.Receive); op = op.Consumer {
		operators = append(operators, op)
	}
	if op == nil || op.Stage != x.To {
		return operators
	}
	return append(operators, m.heldUp(s, op, x)...)
}

// sendsAlike reports whether an exchange's sender has as much to do in the other plan, apart from sending.
func (m *matching) sendsAlike(s *side, x *plan.Exchange) bool {
	pair := s.pairOf[x.Sender.Index]
	if pair.Before == nil || pair.After == nil || m.busier(pair) {
		return false
	}
	return slices.Equal(calls(pair.Before), calls(pair.After))
}

// heldUp lists op, unless it changed in its own right, or the exchange's rows are too few to have cost it anything.
func (m *matching) heldUp(s *side, op *plan.Operator, x *plan.Exchange) []*plan.Operator {
	partner, moved := s.partner[op.Index], x.RowsMoved()
	few := m.timed() && moved.Known() && moved.Value < movedMuch.amount
	if partner == nil || partner.Name != op.Name || few {
		return nil
	}
	return []*plan.Operator{op}
}
