package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/diagnose/fixes"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	unevenFactor = 4         // from which Amazon's guide advises another distribution
	unevenRows   = 1_000_000 // in the table. A few pages fall unevenly on many workers by chance
)

var unevenTable = &analyzer.Rule{
	ID: "uneven-table", Title: "A table is stored unevenly",
	Answer: analyzer.FewWorkers, Inherent: true,
	Why: "A scan ends when the worker that holds the most of its table does.",
	When: "Reported when the table facts give a skew of %v or more for a table of at least %v rows, " +
		"and the plan does not show how its scan was spread.",
	Thresholds: []any{unevenFactor, count(unevenRows)},
	Engines:    []plan.Engine{plan.Greenplum, plan.Redshift},
	Run:        findUnevenTables,
}

func findUnevenTables(a *pass) {
	for _, scans := range a.ScanGroups {
		scan := slowest(scans)
		facts := scan.TableFacts
		if facts == nil || len(facts.DistributedBy) == 0 || scan.Spread != nil || scan.Reads.Indexed {
			continue
		}
		factor := facts.Sizes[plan.StorageSkew]
		if factor.Value < unevenFactor || facts.Rows().Value < unevenRows {
			continue
		}
		a.Report(suspect{
			// Redshift's factor is against the emptiest slice, so it does not tell how much an even spread would save.
			Group: groupOf(scan), Operators: reading(scans), Remains: 0.5, Size: handledSize(a, scan.RowsRead()),
			HotKey:  fixes.Sample{Columns: facts.DistributedBy, Skew: factor.Value},
			Explain: func() *finding { return explainUnevenTable(a, scan, factor) },
		})
	}
}

func explainUnevenTable(a *pass, scan *operator, factor plan.Figure) *finding {
	against := "the average one"
	if a.Engine == plan.Redshift {
		against = "the emptiest"
	}
	anotherKey := plan.Fix{Advice: "Give the table a distribution key with many evenly spread values."}
	return say(true, "%s is stored unevenly by %s", tableOf(scan), wording.List(scan.TableFacts.DistributedBy)).
		Because("By the table facts its fullest %s holds %s as much as %s.", a.Profile.Worker, factor.Factor(), against).
		But("Joins on that key will then have to move its rows.").
		Offer(plan.SpreadEvenly, on(scan)).Otherwise(anotherKey)
}
