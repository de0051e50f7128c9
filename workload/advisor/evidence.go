package advisor

// What the plans show about each table: its size, its columns, and which of them would make a poor key.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/fixes"
	"github.com/planscope/planscope/plan"
)

// facts are gathered for one table over all plans.
type facts struct {
	columns map[string]bool
	samples []sample

	written        bool
	engines        bool     // no DDL applies: it is a catalog, temporary or external
	primary        []string // columns of its primary key, as far as lookups show them
	hasPrimary     bool
	seenReplicated bool
	looksWhole     bool // each worker read exactly the rows that the optimizer knows of
	storedSkewed   bool
	lookedUpOften  bool // some join matches each of its rows several times, as with a dimension
	refersToLarge  bool // it looks up the rows of a table that is not tiny, as facts do
	outer          bool // some join returns its rows without a match
}

// sample is what some rows showed about a set of columns.
type sample struct {
	columns []string
	rows    float64
	skew    float64 // the busiest worker's rows over the mean, or 0
	values  float64 // about how many distinct ones, or 0
}

// note keeps, for each set of columns, the spread of the most rows and the highest count of values.
func (f *facts) note(s sample) {
	if len(s.columns) == 0 {
		return
	}
	at := slices.IndexFunc(f.samples, func(old sample) bool {
		return len(old.columns) == len(s.columns) && subset(old.columns, s.columns)
	})
	if at < 0 {
		for i := range s.columns {
			s.columns[i] = strings.Clone(s.columns[i])
		}
		f.samples = append(f.samples, s)
		return
	}
	old := &f.samples[at]
	old.values = max(old.values, s.values)
	if s.skew > 0 && s.rows > old.rows {
		old.rows, old.skew = s.rows, s.skew
	}
}

const (
	sampleRows = 10_000 // fewer are uneven by chance
	repeats    = 10     // a count of values says little unless each came this often
	fanOut     = 2

	dimensionTables = 3
)

type witness struct {
	*Evidence
	Run
}

func (w witness) of(scan *plan.Operator) *facts { return w.facts(w.TableID(scan.Reads.Table)) }

func (w witness) look() {
	for _, op := range w.Plan.Operators {
		w.workers = max(w.workers, op.Stage.Workers.Value)
		switch {
		case op.Reads != nil && op.Table != "":
			w.lookAtScan(op)
		case op.Joins != nil && op.Input(plan.Probe) != nil && op.Input(plan.Build) != nil:
			w.lookAtJoin(op)
		case op.Kind == plan.Aggregate && len(op.By) > 0:
			w.lookAtGroups(op)
		}
	}
	for _, x := range w.Plan.Exchanges {
		if x.Movement == plan.Redistribute && x.Sender != nil {
			w.lookAtSpread(x)
		}
	}
	for _, finding := range w.Plan.Findings {
		if finding.Rule == "skew" && len(finding.Operators) > 0 {
			if scan := finding.Operators[0]; scan.Reads != nil && scan.Table != "" && scan.Where == nil {
				w.of(scan).storedSkewed = true
			}
		}
	}
}

func (w witness) lookAtScan(scan *plan.Operator) {
	f := w.of(scan)
	f.seenReplicated = f.seenReplicated || scan.Reads.Replicated
	f.engines = f.engines || scan.Reads.Temporary || scan.Reads.External
	if fixes.UsesPrimaryKey(scan) {
		f.hasPrimary = true
		for _, name := range lookedUp(scan.Reads.Lookup) {
			f.primary = appendNew(f.primary, strings.Clone(name))
		}
	}
	if s := scan.Spread; s != nil && scan.Where == nil && s.Max.Value > 1 {
		f.looksWhole = f.looksWhole || s.Max.Value == scan.EstimatedRows.Per(s.Workers).Value
	}
	for _, c := range scan.Where.Columns() {
		if c.Scan == scan {
			f.learn(c.Name)
		}
	}
}

func (f *facts) learn(column string) {
	if !f.columns[column] {
		f.columns[strings.Clone(column)] = true
	}
}

// oneTable returns the scan whose plain columns the keys are, and their names. It returns nil if a filter has
// narrowed them, as the rows then say little about the table.
func oneTable(keys []*plan.Expr) (scan *plan.Operator, names []string) {
	var filtered []*plan.Expr
	for _, key := range keys {
		key = key.Bare()
		if !key.Is(plan.ColumnRef) || key.Scan == nil || key.Scan.Table == "" || scan != nil && key.Scan != scan {
			return nil, nil
		}
		if scan == nil {
			filtered = append(key.Scan.Where.Columns(), key.Scan.Reads.Lookup.Columns()...)
		}
		scan, names = key.Scan, appendNew(names, key.Name)
		if slices.ContainsFunc(filtered, key.SameColumn) {
			return nil, nil
		}
	}
	return scan, names
}

func (w witness) lookAtJoin(join *plan.Operator) {
	probeKeys, buildKeys := JoinKeys(w.Lineage, join)
	sides := []*plan.Operator{join.Input(plan.Probe), join.Input(plan.Build)}
	kind := join.Joins.Type
	kept := []bool{kind != "inner" && kind != "right", kind == "right" || kind == "full"}
	for i, partnerKeys := range [][]*plan.Expr{buildKeys, probeKeys} {
		// A dimension may have been joined to its own dimensions first.
		if len(w.Lineage.Tables(sides[i])) <= dimensionTables {
			for _, scan := range w.Lineage.Scans(sides[i]) {
				if scan.Table != "" && join.Output().Value >= fanOut*scan.Output().Value {
					w.of(scan).lookedUpOften = true
				}
			}
		}
		base := w.Lineage.Base(sides[i])
		if base == nil {
			continue
		}
		w.of(base).outer = w.of(base).outer || kept[i]
		// A column that refers to a small table has no more values than that has rows.
		partner, names := oneTable(partnerKeys)
		values, matched := base.Output().Value, join.Output().Value
		if partner != nil && values > tinyRows && matched >= fanOut*values {
			w.of(partner).refersToLarge = true
		}
		whole := base.Where == nil && !base.Reads.Indexed && !base.Reads.NoStatistics && base.Reads.PartitionOf == ""
		if partner != nil && whole && matched >= repeats*values && 2*matched >= partner.Output().Value {
			w.of(partner).note(sample{columns: names, values: values})
		}
	}
}

func (w witness) lookAtGroups(op *plan.Operator) {
	scan, names := oneTable(op.By)
	input := op.Feed()
	if scan == nil || input == nil {
		return
	}
	// Behind a filter, a few groups may be all that is left of many.
	values, rows := op.Output().Value, input.Output().Value
	if rows >= sampleRows && rows >= repeats*values && 2*rows >= scan.Output().Value || values >= sampleRows {
		w.of(scan).note(sample{columns: names, values: values})
	}
}

func (w witness) lookAtSpread(x *plan.Exchange) {
	scan, names := oneTable(x.By)
	spread := x.Receiver.Spread
	if scan == nil || spread == nil || x.Rows.Value < sampleRows {
		return
	}
	// A join that repeats a table's rows can pile them up by a key that spreads the table itself evenly.
	if x.Rows.Value > fanOut*scan.Output().Value && scan.Reads.PartitionOf == "" {
		return
	}
	if skew := spread.Max.Per(x.Rows.Per(spread.Workers)); skew.Known() {
		w.of(scan).note(sample{columns: names, rows: x.Rows.Value, skew: skew.Value})
	}
}
