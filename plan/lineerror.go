package plan

// LineError is a refusal that is about one line of the input, so that an editor can go there.
// Its message names the line too.
type LineError struct {
	Line int
	Err  error
}

// AtLine ties an error to a line, counted from 1.
func AtLine(line int, err error) error { return &LineError{Line: line, Err: err} }

func (e *LineError) Error() string { return e.Err.Error() }

func (e *LineError) Unwrap() error { return e.Err }
