package greenplum

// What Motions move, where it is not simply their rows times their width.

import (
	"math"

	"github.com/planscope/planscope/plan"
)

// countWorkerCopies serves Cloudberry's Broadcast Workers Motion, which sends a row to one of each segment's
// workers. The number of segments is not printed, but the estimates show it.
func countWorkerCopies(x *plan.Exchange) {
	x.Copies = x.Copies.As(plan.AtMost)
	if x.Sender == nil {
		return
	}
	if ratio := x.Receiver.EstimatedRows.Per(x.Sender.EstimatedRows); ratio.Known() {
		x.Copies = plan.Exactly(min(max(math.Round(ratio.Value), 1), x.Copies.Value)).As(plan.Approximate)
	}
}

// countUpdatesOnce halves the rows of an UPDATE that a Split has turned into a delete and an insert each.
// Both do cross the Motion between them.
func countUpdatesOnce(write *plan.Operator) {
	below := write.Feed()
	for below != nil && (below.Relays() || below.Kind == plan.Sort || below.Kind == plan.Filter) {
		below = below.Feed()
	}
	if below != nil && below.Name == "Split" {
		for _, figure := range []*plan.Figure{&write.Rows, &write.Bytes, &write.EstimatedRows, &write.EstimatedBytes} {
			figure.Value = math.Ceil(figure.Value / 2)
		}
		write.Spread = nil
	}
}

// weigh takes an exchange's volume from its Motion, which counts every copy that arrives.
func (d *dialect) weigh(x *plan.Exchange) {
	motion := x.Receiver
	x.Measured, x.Rows = motion.Rows.Known(), motion.Output()
	if x.Movement == plan.Broadcast {
		x.Rows = x.Rows.Per(x.Copies)
	}
	x.Bytes = x.Rows.Times(d.sentWidth(d.nodes[motion.Index].Width))
	if x.Measured { // the width is an estimate
		x.Bytes = x.Bytes.As(plan.Approximate)
	}
}

// sentWidth is the bytes that a row takes on the interconnect, where a narrow one is mostly header (tupser.c).
func (d *dialect) sentWidth(width plan.Figure) plan.Figure {
	const (
		chunkHeader  = 4
		tupleHeader6 = 8  // and the columns are padded to as much
		tupleHeader7 = 10 // a length, and the end of a minimal tuple's header
	)
	switch {
	case !width.Known():
		return width
	case width.Value == 0: // a row without columns is an empty chunk
		return plan.Exactly(chunkHeader)
	case d.Release >= 7:
		return plan.Exactly(chunkHeader + tupleHeader7 + width.Value)
	}
	return plan.Exactly(chunkHeader + tupleHeader6 + math.Ceil(width.Value/tupleHeader6)*tupleHeader6)
}
