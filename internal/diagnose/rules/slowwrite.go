package rules

// A plan hardly shows what a write costs. Greenplum prints no operator for CREATE TABLE AS, and often no time for an
// Update. The time then lies outside the operators, and in Motions whose senders have to wait until the write takes
// their rows.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

// The part of a write's time that must be more than Motions' waits, which a slow sender would cause as well.
const directWriteShare = 0.3

var slowWrite = &analyzer.Rule{
	ID: "slow-write", Title: "A slow write",
	Answer: analyzer.DearRows,
	Why:    "Compressing or sorting rows, updating indexes and running triggers take time that no other operator shows.",
	When: "Reported when a statement writes %v rows or more, in at least %v, at %v times the usual time for a row. " +
		"In Trino that is the writer's CPU time. Elsewhere it is the write's own time, the time outside the operators, " +
		"and that of Motions that wait on the way to the write; the first two must be %v of it. " +
		"It is a warning from %v of the time.",
	Thresholds: []any{
		count(skewRows), milliseconds(longWaitMs), unusualPace, percent(directWriteShare), percent(dominantShare),
	},
	NeedsWholeRun: true,
	Run:           findSlowWrite,
}

// writing is where the time of a write may lie.
type writing struct {
	op     *operator   // the write, or the top operator if none is printed
	source *operator   // of the rows that are written
	own    plan.Figure // the write's own time, with that outside the operators
	waits  plan.Figure // of the Motions that hand it rows
	stake  []*operator

	statement written
}

func (w writing) time() plan.Figure { return w.own.Plus(w.waits).As(plan.Approximate) }

// microsPerRow goes by the busiest worker, as the times do.
func (w writing) microsPerRow() plan.Figure {
	rows := w.source.Rows.Per(w.source.Stage.Workers.Larger(plan.Exactly(1)))
	if w.source.Spread != nil {
		rows = w.source.Spread.Max.Or(rows)
	}
	return w.time().Scale(1000).Per(rows).As(plan.Approximate)
}

// isSlowWrite allows for the width of the rows.
func isSlowWrite(a *pass, microsPerRow plan.Figure, source *operator) bool {
	widths := max(source.OutputBytes().Per(source.Rows).Value/wideRowBytes, 1)
	return microsPerRow.Value >= unusualPace*a.Profile.UsualMicros[plan.Write]*widths
}

func findSlowWrite(a *pass) {
	for _, op := range a.Operators {
		measured := a.Profile.TimeIsCPU && op.Kind == plan.Write && op.Feed() != nil && op.Time.Value >= longWaitMs
		if measured && op.Feed().Rows.Value >= skewRows && isSlowWrite(a, a.MicrosPerRow(op), op.Feed()) {
			a.Report(suspect{
				Operators: []*operator{op}, Least: dominantShare, Explain: func() *finding { return explainSlowWriter(a, op) },
			})
		}
	}
	w, found := longWrite(a)
	if !found || !isSlowWrite(a, w.microsPerRow(), w.source) {
		return
	}
	// An UPDATE or a DELETE may have waited for a row's lock instead. Tables are locked before the clock starts.
	unproved := isWrite(w.op) && !strings.HasPrefix(w.op.Name, "Insert") && !w.statement.hasReason()
	a.Report(suspect{
		Operators: []*operator{w.op}, Stake: w.stake, Wait: w.time(), Least: dominantShare, Unproved: unproved,
		Explain: func() *finding { return explainSlowWrite(a, w, unproved) },
	})
}

// longWrite finds a write of many rows that may have taken much time, at whatever pace.
func longWrite(a *pass) (w writing, found bool) {
	if !a.Timed || a.Incomplete || !slices.Contains(executorEngines, a.Engine) {
		return w, false
	}
	w = writingAt(a, a.Flow[0])
	long := w.time().Value >= longWaitMs && w.own.Value >= directWriteShare*w.time().Value
	if !long || w.source == nil || w.source.Rows.Value < skewRows {
		return w, false
	}
	w.statement = writtenBy(a)
	return w, isWrite(w.op) || staysOnWorkers(a) || w.statement.table.Name != ""
}

// staysOnWorkers reports whether a Greenplum plan's rows are never gathered, so that they can only be written.
func staysOnWorkers(a *pass) bool {
	top := a.Flow[0].Stage
	return a.Engine == plan.Greenplum && !top.Coordinator && top.Workers.Value > 1
}

func writingAt(a *pass, top *operator) writing {
	w := writing{op: top, source: top, own: a.Phase(plan.Unexplained), stake: []*operator{}}
	if below := top.Feed(); top.Kind == plan.Receive && below != nil && isWrite(below) { // it has a RETURNING
		w.op = below
	}
	if isWrite(w.op) {
		w.source, w.own, w.stake = w.op.Feed(), w.own.Plus(w.op.Time), []*operator{w.op}
	}
	for op := w.source; op != nil && len(w.stake) < mostAtStake; op = streamedInput(op) {
		if !op.Waited.Known() && a.Wait(op).Known() {
			w.waits, w.stake = w.waits.Plus(a.Wait(op)), append(w.stake, op)
		}
	}
	return w
}

// streamedInput returns the input that op reads only as fast as its own rows are taken, or nil.
func streamedInput(op *operator) *operator {
	switch op.Kind {
	case plan.Join:
		return op.Input(plan.Probe)
	case plan.Sort, plan.Aggregate:
		return nil
	}
	return op.Feed()
}

func explainSlowWriter(a *pass, writer *operator) *finding {
	return say(true, "the time goes to writing %s", writtenBy(a).name(writer)).
		Because("%s takes %s for %s of %s each.", writer.Name, a.Pace(writer), writer.Feed().Rows.Rows(),
			writer.Feed().OutputBytes().Per(writer.Feed().Rows).Bytes()).
		Fix("Write only the rows and columns that you need. Look at the table's format, sorted_by and partitioning, " +
			"and at the catalog's compression_codec: text formats, sorting and GZIP are all slow to write.")
}

func explainSlowWrite(a *pass, w writing, unproved bool) *finding {
	f := say(true, "the time goes to writing %s", w.statement.name(w.op))
	if unproved {
		f = say(true, "the time may go to writing %s", w.statement.name(w.op)).
			Check("To confirm it, run it again while nothing else writes to the table.", "").
			But("A wait for rows that another transaction has locked looks the same.")
	}
	f.Because("The statement writes %s.", w.source.Rows.Rows())
	if isWrite(w.op) && w.op.Time.Value >= analyzer.NoteShare*w.own.Value {
		f.Because("%s itself takes %s.", w.op.Name, w.op.Time.Duration())
	}
	if outside := a.Phase(plan.Unexplained); outside.Value >= analyzer.NoteShare*w.own.Value {
		f.Because("Of its %s, %s pass outside the operators.", a.Clock.Elapsed.Duration(), outside.As(plan.Exact).Duration())
	}
	if w.waits.Known() {
		f.Because("Its Motions also wait, as they do when a write is slow to take their rows.")
	}
	return offerCheaperWrite(f, w.statement)
}
