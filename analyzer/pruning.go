package analyzer

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

const prunablePartitions = 25

var noPruning = &Rule{
	ID: "no-pruning", Title: "No pruning",
	Why: "The whole table is read to keep a small part of it.",
	When: "Trino: a scan of a Hive table with all its partitions, or of an Iceberg table with no constraint, drops 95% of 1 million rows. " +
		"Greenplum: a filtered scan selects all partitions, a warning from 25; an Append of 25 is a warning only if the filter hides a column. " +
		"Redshift: a Spectrum scan has no partition filter, or a local scan drops 95% of 1 million rows.",
	run: findUnpruned,
}

func findUnpruned(a *pass) {
	// Only the run shows what a selector that is fed by a join skips.
	selector := !a.Analyzed && slices.ContainsFunc(a.Operators, func(op *plan.Operator) bool {
		return strings.HasPrefix(op.Name, "Partition Selector") && len(op.Children) > 0
	})
	for _, scans := range a.scanGroups {
		op, reads := scans[0], scans[0].Reads
		var size float64
		switch {
		case reads.Pruned:
			continue
		case a.Engine == plan.Trino && couldPrune(op), a.Engine == plan.Redshift && !reads.External:
			if size = wastedScan(op); size < 1 {
				continue
			}
		case a.Engine == plan.Redshift && reads.Partitioned:
			size = when(op.Predicate != "" || op.RowsRead().Value >= vastScanRows)
		case op.Predicate == "" || a.Engine != plan.Greenplum:
			continue
		case len(scans) >= prunablePartitions:
			size = when(hiddenColumn(op.Predicate) != "")
		case reads.TotalPartitions.Value > 1 && reads.Partitions.Known():
			size = when(!selector && reads.TotalPartitions.Value >= prunablePartitions)
		default:
			continue
		}
		a.report(suspect{group: target(op), operators: scans, size: size, explain: func() *finding { return a.explainUnpruned(scans) }})
	}
}

// groupScans lists the scans, with the partitions that one Append reads together.
func groupScans(p *plan.Plan) (groups [][]*plan.Operator) {
	type key struct {
		parent string
		union  *plan.Operator
	}
	index := map[key]int{}
	for _, op := range p.Operators {
		if op.Reads == nil {
			continue
		}
		union := op.Parent
		if union != nil && union.Kind != plan.Union {
			union = union.Parent
		}
		if k := (key{op.Reads.PartitionOf, union}); k.parent != "" && union != nil {
			if i, seen := index[k]; seen {
				groups[i] = append(groups[i], op)
				continue
			}
			index[k] = len(groups)
		}
		groups = append(groups, []*plan.Operator{op})
	}
	return groups
}

func couldPrune(op *plan.Operator) bool {
	return op.Reads.Partitioned && !op.Reads.Partitions.Known() || op.Reads.Connector == "iceberg" && op.Reads.PushedDown == ""
}

func (a *pass) explainUnpruned(scans []*plan.Operator) *finding {
	op, reads := scans[0], scans[0].Reads
	f := say(op.Rows.Known(), "the scan of %s skips no partition", name(op)).at(op.Line, filterLine(op))
	switch {
	case a.Engine == plan.Redshift && !reads.External:
		return explainWaste(say(true, "the scan of %s skips too few blocks", name(op)), op).
			rewrite("Sort the table by the column that the filter uses, and put no function around it.", a.sortBy(op)...)
	case a.Engine == plan.Redshift:
		return f.because("Its PartitionInfo has no filter, so every partition on S3 is read.").fix("Filter on the partition column.")
	case a.Engine == plan.Trino && reads.PartitionKeys != nil:
		catalog, _ := scan.NameParts(op.Qualified)
		return explainWaste(f, op).fix("Filter on the partition column, "+strings.Join(reads.PartitionKeys, ", ")+".").
			fix("Make Trino refuse queries that do not.", "SET SESSION "+sqltext.Quote(catalog[:min(len(catalog), 1)]...)+".query_partition_filter_required = true;")
	case a.Engine == plan.Trino:
		f = explainWaste(f, op)
	case len(scans) > 1:
		f = say(op.Rows.Known(), "the scan of %s reads %d partitions", name(op), len(scans)).at(op.Line, filterLine(op)).
			because("Each has the filter %s.", quoteFilter(op)).but("The plan does not say how many partitions the table has.")
	default:
		f = f.because("All %s are read, despite the filter %s.", reads.TotalPartitions.Count(), quoteFilter(op))
	}
	if hider := hiddenColumn(op.Predicate); hider != "" && a.Engine != plan.Trino {
		f = f.because("It puts %s around a column, which hides it from pruning.", hider)
	}
	return f.but("The plan does not name the partition key.").fix("Compare the bare partition key with constants of its own type, as a range if need be.")
}

// sortBy is the DDL for a Redshift sort key on the first column of a scan's filter.
func (a *pass) sortBy(op *plan.Operator) []string {
	parts, rest := scan.NameParts(strings.TrimLeft(op.Predicate, "("))
	if len(parts) == 0 || strings.HasPrefix(rest, "(") || op.Reads.Temporary {
		return nil
	}
	return []string{"ALTER TABLE " + target(op) + " ALTER SORTKEY (" + sqltext.Quote(parts[len(parts)-1]) + ");"}
}
