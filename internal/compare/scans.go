package compare

import (
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// A reading is how much of a table one scan reads, or all the scans of a plan, by each of these measures.
// The most telling come first.
const (
	partitionsRead = iota
	timesRead
	loopsRun
	rowsScanned
	splitsRead
	columnsRead
	bytesRead
	rowWidth
	readingMeasures
)

type reading [readingMeasures]plan.Figure

var quantities = [readingMeasures]struct {
	subject, unit string
	gap           gap
	format        func(plan.Figure) string
	adds          bool // over the scans of a table; otherwise the largest counts
}{
	partitionsRead: {"The number of partitions read from", "partitions", anyQuantity, plan.Figure.Count, true},
	timesRead:      {"The number of scans of", "scans", anyQuantity, plan.Figure.Count, true},
	loopsRun:       {"The number of lookups in", "loops", gap{10, 1000}, plan.Figure.Count, false},
	rowsScanned:    {"The number of rows read from", "rows read", gap{2, 10_000}, plan.Figure.Count, true},
	splitsRead:     {"The number of splits of", "splits", manySplits, plan.Figure.Count, true},
	columnsRead:    {"The number of columns read from", "columns", anyQuantity, plan.Figure.Count, false},
	bytesRead:      {"The data read from", "read", manyBytes, plan.Figure.Bytes, true},
	rowWidth:       {"The width of the rows taken from", "a row", gap{2, 8}, plan.Figure.Bytes, false},
}

// reading gives a scan's figures in the terms that both plans have.
func (c *Comparison) reading(scan *plan.Operator) (r reading) {
	reads := scan.Reads
	r[partitionsRead], r[timesRead] = reads.Partitions, plan.Exactly(1)
	if reads.PartitionOf != "" {
		r[partitionsRead], r[timesRead] = plan.Exactly(1), plan.Figure{}
	}
	r[rowsScanned] = reads.EstimatedRows
	if c.Measured() {
		r[rowsScanned], r[splitsRead], r[bytesRead] = reads.Rows, reads.Splits, reads.Bytes
		r[loopsRun] = scan.Loops
	}
	if len(reads.Columns) > 0 {
		r[columnsRead] = plan.Exactly(float64(len(reads.Columns)))
	} else {
		r[rowWidth] = scan.EstimatedBytes.Per(scan.EstimatedRows)
	}
	return r
}

// readings adds up a plan's scans by table, and lists for each table the operators that do the reading.
func (m *matching) readings(s *side) (totals []reading, readers [][]*plan.Operator) {
	totals, readers = make([]reading, len(m.tables)), make([][]*plan.Operator, len(m.tables))
	collected := map[*plan.Operator]bool{}
	for _, scan := range scans(s.Plan) {
		id := m.role(scan)
		readers[id] = append(readers[id], scan)
		// The time of a table's partitions is often booked to the Append that collects them.
		if up := scan.Consumer; up != nil && up.Kind == plan.Union && !collected[up] {
			readers[id] = append(readers[id], up)
			collected[up] = true
		}
		// A second scan brings with it all the work that is done a second time.
		for up := scan.Consumer; up != nil && s.repeats[up.Index] && !collected[up]; up = up.Consumer {
			readers[id] = append(readers[id], up)
			collected[up] = true
		}
		for i, figure := range m.reading(scan) {
			if quantities[i].adds {
				totals[id][i] = totals[id][i].Plus(figure)
			} else {
				totals[id][i] = totals[id][i].Larger(figure)
			}
		}
	}
	return totals, readers
}

// scanChanges names the tables that are read in another's place, and those of which more or less is read.
func (m *matching) scanChanges() (changes []Change) {
	before, readersBefore := m.readings(m.before)
	after, readersAfter := m.readings(m.after)
	for id, table := range m.tables {
		if copied, ok := m.copies[id]; ok {
			changes = append(changes, m.change("table", readersBefore[copied], readersAfter[copied],
				"The plan reads %s in place of %s.", wording.Table(m.tables[copied]), wording.Table(table)).minor())
		}
		var candidates []Change
		for i, q := range quantities {
			if s := m.shift(q.gap, before[id][i], after[id][i]); s.moved() {
				was, is := s.was, s.is
				change := m.change("pruning", readersBefore[id], readersAfter[id],
					"%s %s went from %s to %s.", q.subject, wording.Table(table), q.format(was), q.format(is))
				candidates = append(candidates, change.pointing(is.Value-was.Value))
			}
		}
		if len(candidates) > 0 { // one is enough: the first that went the same way as the work
			telling := slices.IndexFunc(candidates, func(change Change) bool { return change.growth != 0 })
			changes = append(changes, candidates[max(telling, 0)])
		}
	}
	return changes
}
