package workload

// Trino takes a filter on a Hive partition key out of the plan, and prints the partitions that are left. It prints them
// for a scan without any filter too. So the statement must tell the two apart, or else the table's other scans.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// keyScan is the reading of one partition key by a run whose statement is not known.
type keyScan struct {
	key    string
	run    int
	values int // that it read
}

// Hive prints a range instead of a list of very many values.
const manyValues = 1 << 30

func (t *tableTally) countPartitionFilters(r run, op *plan.Operator, number int) {
	for _, key := range op.Reads.PartitionKeys {
		switch {
		case r.tested[key]:
			t.filters.count(key, number)
		case t.filters.has(key, number):
		case r.tested == nil:
			t.keyScans = append(t.keyScans, keyScan{strings.Clone(key), number, valuesRead(op, key)})
		}
		t.mostValues[strings.Clone(key)] = max(t.mostValues[key], valuesRead(op, key))
	}
	// Iceberg and the databases name the columns whose filters they took over.
	if list, isList := strings.CutPrefix(op.Reads.PushedDown, "["); isList {
		for column := range strings.SplitSeq(strings.TrimSuffix(list, "]"), ", ") {
			t.filters.count(column, number)
		}
	}
}

// valuesRead counts the values in the line ":: [[a], [b]]" below a partition key. It is 0 if there is none.
func valuesRead(op *plan.Operator, key string) int {
	at := slices.IndexFunc(op.Details, func(d plan.Detail) bool {
		handle := d.Value
		if _, assigned, found := strings.Cut(handle, " := "); found {
			handle = assigned
		}
		return strings.HasPrefix(handle, key+":") && strings.Contains(handle, ":PARTITION_KEY")
	})
	if at < 0 || at+1 == len(op.Details) || !strings.HasPrefix(op.Details[at+1].Value, ":: ") {
		return 0
	}
	domain, _ := scan.Group(scan.After(op.Details[at+1].Value, ":: "))
	values := scan.Split(domain, ", ")
	if len(values) == 1 && strings.Contains(values[0], ", ") {
		return manyValues
	}
	return len(values)
}

// filterUses adds the scans without a statement that read one value of a key, or far fewer than another scan did.
// A few more can come with time alone.
func (t *tableTally) filterUses() []Use {
	var all uses
	all.absorb(t.filters)
	for _, s := range t.keyScans {
		if s.values == 1 || s.values > 0 && s.values <= t.mostValues[s.key]/2 {
			all.count(s.key, s.run)
		}
	}
	return all.ranked()
}
