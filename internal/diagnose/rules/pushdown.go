package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

// The parts of the rows read that a scan may keep and still count as wasteful.
const (
	wastedKept = 0.05  // where the filter's form stops storage from applying it
	lookupKept = 0.001 // for a plain filter; a warehouse is built to scan, so only a lookup is out of place
	sourceKept = 0.2   // of rows that were fetched from another database
)

var noPushdown = &analyzer.Rule{
	ID: "no-pushdown", Title: "No pushdown",
	Answer: analyzer.TooManyRows,
	Why:    "Rows are read and decoded only to be thrown away; storage could have skipped them.",
	When: "Reported when a scan keeps %v of its rows or less, and its filter puts a function or a cast around " +
		"the column. With a filter on the bare column, it must keep %v%% or less. For a table in another database, " +
		"it is reported when a filter, join or aggregate keeps %v or less of the rows that were fetched. " +
		"In Redshift, it is reported when a filter runs in the cluster instead of in Spectrum.",
	Thresholds: []any{percent(wastedKept), lookupKept * 100, percent(sourceKept)},
	Fallback:   true,
	Run:        findMissedPushdowns,
}

func findMissedPushdowns(a *pass) {
	for _, op := range a.Operators {
		if op.Variant == plan.Fetches && op.Where != nil && op.Feed() != nil {
			reportSpectrumFilter(a, op)
		}
	}
	for _, scans := range a.ScanGroups {
		switch scan := scans[0]; {
		case scan.Reads.Connector == plan.JDBC:
			reportSourceWork(a, scan)
		case scan.Where == nil || !scan.Rows.Known() || scan.Reads.Indexed:
		case !a.Profile.SkipsBlocks && readsFiles(scan) && !inSubPlan(scan):
			reportWastedScan(a, scans)
		}
	}
}

func reportWastedScan(a *pass, scans []*operator) {
	scan := scans[0]
	read, kept := tally(a, scans)
	part := kept.Per(read).Value
	if read.Value < skewRows || part > wastedKept {
		return
	}
	t, found := firstTest(scan.Where, func(t test) bool { return t.wrapped() && t.seeks() })
	// A heap is read whole whatever the filter's form, so there only an index would help.
	hidden := found && !a.Profile.Remedies.Index.Offered()
	if !hidden && (part > lookupKept || storageSkipped(scan)) {
		return
	}
	// Advice on a bare column needs no change to the query.
	bare, hasBare := firstTest(scan.Where, test.seeksBare)
	if hasBare && !hidden && (!found || bare.equality()) {
		t, found = bare, true
	}
	a.Report(suspect{
		Group: groupOf(scan), Operators: reading(scans), Remains: part, Size: handledSize(a, read),
		Explain: func() *finding { return explainWastedScan(a, scans, t, found) },
	})
}

func explainWastedScan(a *pass, scans []*operator, t test, found bool) *finding {
	scan := scans[0]
	_, kept := tally(a, scans)
	f := describeWaste(a, say(true, "all of %s is read to find %s", tableOf(scan), kept.Rows()), scans)
	switch {
	case !found:
		return f.Fix("No index or sort order can serve this filter; add a condition on the partition key, " +
			"or store what it tests in a column.")
	case t.wrapped():
		f.Because("The filter puts %s around %s, which hides it from storage.", wrapper(t.subject), t.column.Name).
			Sketch("Compare "+t.column.Name+
				" itself with constants of its own type, so that storage or an index can apply the filter.",
				sketchBareTest(t)).
			But("The result stays only if the bare test matches the same rows.")
		if a.Profile.Remedies.Index.Offered() && a.Managed(scan) {
			return offerExpressionIndex(f, scan, t)
		}
	case scan.Reads.Partitioned:
		f.Because("No partition can be skipped by %s.", t.column.Name)
	}
	return offerOrder(f, scan)
}

// offerExpressionIndex advises an index that serves a wrapped test as it is written, which one on the column does not.
func offerExpressionIndex(f *finding, scan *operator, t test) *finding {
	target := on(scan, t.column.Name)
	target.Expression = sqltext.Expression(t.subject)
	// An index takes only immutable functions. concat is not one, and those of dates and the user's own may not be.
	mayVary := contains(t.subject, func(node *plan.Expr) bool {
		return node.Is(plan.Call) && node.Name == "concat" || mayBeOwn(node)
	})
	if target.Expression == "" || mayVary || isTemporal(t.condition, dateColumns{}) {
		return f.Fix("If such lookups are frequent, also give the table an index on " + t.column.Name + ".")
	}
	return f.Offer(plan.Index, target)
}

// reportSourceWork finds a filter, join or aggregate that the other database could have done before sending its rows.
func reportSourceWork(a *pass, scan *operator) {
	read := scan.RowsRead()
	reducer := scan
	if scan.Rows.Value > sourceKept*read.Value {
		reducer = workerAbove(scan)
	}
	if read.Value < skewRows || reducer == nil || !reducer.Rows.Known() || !inOneSource(a, reducer, scan) {
		return
	}
	above := charged(reducer)
	few := sourceKept * read.Value
	reducedAbove := reducer.Kind == plan.Join && above[len(above)-1].Rows.Value <= few
	if reducer.Rows.Value > few && !reducedAbove {
		return
	}
	a.Report(suspect{
		Group: scan.Reads.Table.Catalog, Operators: []*operator{scan, reducer}, Size: handledSize(a, read),
		Explain: func() *finding { return explainSourceWork(scan, reducer) },
	})
}

// inOneSource reports whether all the tables below op are in scan's database.
func inOneSource(a *pass, op, scan *operator) bool {
	for _, table := range a.Tables(op) {
		if table.Catalog != scan.Reads.Table.Catalog {
			return false
		}
	}
	return true
}

func explainSourceWork(scan, reducer *operator) *finding {
	step := "filter"
	if reducer.Kind != plan.Scan {
		step = string(reducer.Kind)
	}
	f := say(true, "the %s on %s is not pushed down to the source database", step, tableOf(scan)).
		At(scan.Line, reducer.Line).
		Because("%s are fetched over one connection, and the %s leaves %s.",
			scan.RowsRead().Rows(), step, reducer.Rows.Count())
	if reducer.Where != nil {
		f.Because("The filter is %s.", wording.Expression(reducer.Where)).
			Fix("Write the filter as plain comparisons on bare columns, which the database can apply; functions, " +
				"ORs and ranges of text often cannot be pushed.")
	}
	return f.Fix("Let the source database do the " + step + ": put it in a view there, and query the view.")
}

func reportSpectrumFilter(a *pass, op *operator) {
	fetched := op.Feed().Output()
	a.Report(suspect{
		Operators: []*operator{op}, Stake: subtree(op), Size: handledSize(a, fetched),
		Explain: func() *finding {
			return say(false, "the filter on %s runs in the cluster, not in Spectrum", tablesOf(a, op)).
				At(filterLine(op)).
				Because("Spectrum is expected to send %s, which are then filtered by %s.",
					fetched.Rows(), wording.Expression(op.Where)).
				Fix("Use plain comparisons or LIKE on bare columns, which Spectrum can apply itself.")
		},
	})
}
