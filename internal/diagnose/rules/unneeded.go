package rules

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Reading a table to find fewer of its rows than this is no longer a scan's job.
const neededKept = 0.005

var unneededRows = &analyzer.Rule{
	ID: "unneeded-rows", Title: "Rows are read that the result does not need",
	Answer: analyzer.TooManyRows,
	Why:    "However quickly a row is read and moved, that work is lost if the row is then thrown away.",
	When: "Reported when a table's filter, and the joins that its rows go on to, keep %v%% of the rows read or less. " +
		"It is a warning if reading and moving them takes %v of the work. " +
		"Rows that a join drops where they lie, without moving them, make only a note.",
	Thresholds: []any{neededKept * 100, percent(analyzer.CriticalShare)},
	Fallback:   true, NeedsWholeRun: true,
	Run: findUnneededRows,
}

func findUnneededRows(a *pass) {
	joined := map[*operator]*drop{}
	for _, d := range drops(a) {
		for _, end := range d.ends {
			if scan := a.Base(end); scan != nil && d.op.Kind == plan.Join && d.input == largerSide(d.op) {
				joined[scan] = d
			}
		}
	}
	for _, scans := range a.ScanGroups {
		scan := scans[len(scans)-1]
		read, kept := tally(a, scans)
		marked, stake, d := reading(scans), reading(scans), joined[scan]
		if d != nil {
			kept, marked, stake = kept.Scale(d.kept), append(marked, d.op), slices.Concat(stake, d.stake, []*operator{d.op})
		}
		skips := scan.Reads.Indexed || scan.Reads.Pruned || storageSkipped(scan)
		unsure := !scan.Rows.Known() || a.Guessed(scan) && d == nil || !readsFiles(scan) || inSubPlan(scan)
		if skips || unsure || read.Value < a.Profile.Limits.Handled || kept.Value > neededKept*read.Value {
			continue
		}
		standing := analyzer.Weighed
		if d != nil && !slices.ContainsFunc(d.stake, isExchange) { // which is how a join is meant to search a table
			standing = analyzer.Aside
			if analyzer.SumShares(stake) < analyzer.CriticalShare {
				continue
			}
		}
		a.Report(suspect{
			Standing: standing, Group: groupOf(scan), Operators: marked, Stake: stake, Least: analyzer.CriticalShare,
			Size: sizeOf(read, a.Profile.Limits.Handled*hugeSize),
			Explain: func() *finding {
				f := say(true, "%s of %s are read, and the result needs only %s",
					read.Rows(), tableOf(scan), kept.As(plan.Approximate).Count())
				return offerReadingLess(a, describeGuessedRows(a, f, scans), scan, d)
			},
		})
	}
}

func isExchange(op *operator) bool { return op.Kind == plan.Receive }

// offerReadingLess says what drops the rows of a scan, and how storage could skip them. The drop may be nil.
func offerReadingLess(a *pass, f *finding, scan *operator, d *drop) *finding {
	const skips = ", so that storage can skip the other rows."
	if scan.Where != nil {
		f.Because("Its filter is %s.", wording.Expression(scan.Where)).At(filterLine(scan))
	}
	if d == nil {
		return f.Fix("Also filter on the partition key, or partition or sort the table by " +
			wording.Keys(scan.Where.Columns()) + skips)
	}
	f.Because("The join with %s keeps %s of the %s that reach it.",
		partnerOf(a, d.op, d.input), d.op.Rows.Count(), d.input.Rows.Rows()).At(scan.Line, d.op.Line)
	if user := workerAbove(d.op); user != nil && strings.HasPrefix(user.Name, "Merge") && user.Kind != plan.Join {
		return f.Fix("Add a range of the target's partition key to the MERGE's ON, as constants" + skips).
			But("A target row outside that range is then not matched, and its source row would be inserted again.")
	}
	return f.Fix("Filter " + tableOf(scan) + " itself, on its partition key if it has one" + skips).
		Fix("Or sort or index the table by " + wording.Keys(d.by) + ", if such joins are frequent.").
		But("The result stays only if that filter keeps every row that has a match.")
}
