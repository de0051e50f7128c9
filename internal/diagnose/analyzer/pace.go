package analyzer

// How long an operator takes for each row tells dear rows from many rows.

import "github.com/planscope/planscope/plan"

// Examined is the number of rows that a scan read. Where the plan shows only the rows that passed the filter,
// the optimizer's cost gives a cautious guess.
func (a *Pass) Examined(scan *plan.Operator) plan.Figure {
	read := scan.RowsRead()
	if scan.Where == nil || scan.Reads.Indexed || scan.Reads.Rows.Known() {
		return read
	}
	return read.Larger(a.AssumedSize(scan).Times(Loops(scan)))
}

// Guessed reports whether Examined is the optimizer's guess, which a sentence must then not give as measured.
func (a *Pass) Guessed(scan *plan.Operator) bool {
	return a.Examined(scan).Value > scan.RowsRead().Value
}

// AssumedSize is the number of rows that the optimizer expected a scan to read, before its filter.
func (a *Pass) AssumedSize(scan *plan.Operator) plan.Figure {
	if scan.Where == nil {
		return scan.Reads.EstimatedRows.Or(scan.EstimatedRows)
	}
	guess := scan.Cost.Per(plan.Exactly(a.Profile.ScanRowCost)).As(plan.Approximate)
	if a.Profile.CostPerWorker {
		guess = guess.Times(scan.Stage.Workers)
	}
	return scan.Reads.EstimatedRows.Or(guess.Larger(scan.EstimatedRows.Per(Loops(scan))))
}

// timedRows counts op's rows over the same workers as its time: all of them for CPU time, and otherwise the busiest.
func (a *Pass) timedRows(op *plan.Operator) float64 {
	switch {
	case a.Profile.TimeIsCPU:
		return op.Rows.Value
	case op.Spread != nil && op.Spread.Max.Known():
		return op.Spread.Max.Value
	}
	return op.Rows.Value / max(op.Stage.Workers.Value, 1)
}

// Handled is the number of rows that op's time was spent on.
func (a *Pass) Handled(op *plan.Operator) plan.Figure {
	if !op.Rows.Known() {
		return plan.Figure{}
	}
	out, in := a.timedRows(op), 0.0
	for _, input := range op.Inputs {
		if input.Stage == op.Stage {
			in += a.timedRows(input)
		}
	}
	switch {
	case op.Reads != nil && a.Profile.TimeIsCPU:
		in = a.Examined(op).Value
	case op.Reads != nil:
		in = a.Examined(op).Value / max(op.Stage.Workers.Value, 1)
	case op.Kind == plan.Join:
		in += out
	}
	return plan.Exactly(max(in, out, 1))
}

// MicrosPerRow is op's own time for each row that it handled.
func (a *Pass) MicrosPerRow(op *plan.Operator) plan.Figure {
	return op.Time.Scale(1000).Per(a.Handled(op)).As(plan.Approximate)
}

// Dearness is how many times longer op took for a row than its kind usually does, or 0 if that is unknown.
func (a *Pass) Dearness(op *plan.Operator) float64 { return a.dearness[op.Index] }

// measurePace works out each operator's dearness once, since most rules ask for it.
func (a *Pass) measurePace() {
	a.dearness = make([]float64, len(a.Operators))
	for i, op := range a.Operators {
		if op.Time.Known() && !a.mayHoldLostTime(op) && !stoppedAtOnce(op) {
			a.dearness[i] = a.MicrosPerRow(op).Per(plan.Exactly(a.Profile.UsualMicros[op.Kind])).Value
		}
	}
}

// stoppedAtOnce reports whether a LIMIT ended a plain scan after the first rows of each split. Opening the files is
// then all of its time, and a time per row means nothing.
func stoppedAtOnce(scan *plan.Operator) bool {
	const firstRows = 1024
	if scan.Reads == nil || scan.Where != nil || len(scan.Computes) > 0 || scan.Drivers == nil {
		return false
	}
	op := scan
	for op.Consumer != nil && (op.Consumer.Relays() || op.Role == plan.Probe) {
		op = op.Consumer
	}
	limit := op.Consumer
	filled := limit != nil && limit.Kind == plan.Limit && limit.Variant == 0 && limit.Rows.Value < op.Rows.Value
	return filled && scan.Drivers.Mean.Value <= firstRows
}

// mayHoldLostTime reports whether op may have an input that is not in the paste. An operator's own time is its
// elapsed time less its inputs', so it would be left with the time of that input.
func (a *Pass) mayHoldLostTime(op *plan.Operator) bool {
	switch {
	case !a.Incomplete || a.Profile.TimeIsCPU || op.Reads != nil:
		return false
	case op.Kind == plan.Union:
		return true
	case op.Kind == plan.Join || op.Variant == plan.OverPartitions:
		return len(op.Inputs) < 2
	}
	return len(op.Inputs) == 0
}

// Pace words op's time for a row: "~0.3 µs a row".
func (a *Pass) Pace(op *plan.Operator) string {
	pace := a.MicrosPerRow(op).Micros() + " a row"
	if op.Reads != nil && a.Guessed(op) {
		return pace + " (by the table's estimated size)"
	}
	return pace
}
