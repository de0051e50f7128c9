package analyzer

import (
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

const (
	smallFileCount = 1000
	smallFileBytes = megabyte
)

var smallFiles = &Rule{
	ID: "small-files", Title: "Small files",
	Why:     "Listing, opening and scheduling each file takes longer than reading it.",
	When:    "A scan has 1,000 splits or more, and reads under 1 MB from each on average.",
	Engines: []plan.Engine{plan.Trino},
	run:     findSmallFiles,
}

func findSmallFiles(a *pass) {
	for _, op := range a.Operators {
		if op.Reads == nil || op.Reads.Splits.Value < smallFileCount {
			continue
		}
		if each := op.Reads.Bytes.Per(op.Reads.Splits); each.Value > 0 && each.Value < smallFileBytes {
			a.report(suspect{
				group: a.groupOf(op), operators: []*plan.Operator{op}, size: op.Reads.Splits.Value / smallFileCount,
				explain: func() *finding { return explainSmallFiles(op, each) },
			})
		}
	}
}

func explainSmallFiles(op *plan.Operator, each plan.Figure) *finding {
	var sql []string
	if name, _ := scan.NameParts(op.Qualified); len(name) > 0 {
		if op.Reads.Connector == "hive" && len(name) == 3 {
			sql = append(sql, "SET SESSION "+sqltext.Quote(name[0])+".non_transactional_optimize_enabled = true;")
		}
		sql = append(sql, "ALTER TABLE "+op.Qualified+" EXECUTE optimize(file_size_threshold => '128MB');")
	}
	return say(true, "%s is read from many small files", name(op)).at(op.Line, plan.Find(op.Details, "Input").Line).
		because("The scan has %s splits, and reads %s from each.", op.Reads.Splits.Full(), each.Bytes()).
		but("Reading a few narrow columns of large files looks the same.").
		rewrite("Compact the files, while nothing else writes to the table.", sql...).
		fix("Write in larger batches, or partition more coarsely.")
}
