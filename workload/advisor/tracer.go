package advisor

// Reducing a plan to its trace.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
)

type tracer struct {
	*trace
	run       Run
	header    float64                // the bytes that a row gains when it is sent
	stepOf    map[*plan.Operator]int // of each scan
	results   map[*plan.Operator]int
	producers map[*plan.Operator]*plan.Operator // of each shared result's reader
	converted map[columnOfScan]bool
}

type columnOfScan struct {
	scan *plan.Operator
	name string
}

// convertedColumns finds the columns that are really cast to text, and do not only print so, as every varchar does in
// a condition. Storing a table by such a column does not put its rows where the text's hash would.
func convertedColumns(p *plan.Plan) map[columnOfScan]bool {
	if !profile.Of(p).KeyCastsAreReal {
		return nil
	}
	converted := map[columnOfScan]bool{}
	for _, x := range p.Exchanges {
		for _, key := range x.By {
			if bare := key.Bare(); bare != key.Meaning() {
				converted[columnOfScan{bare.Scan, bare.Name}] = true
			}
		}
	}
	return converted
}

func traceOf(run Run) *trace {
	t := &tracer{
		trace: &trace{query: run.Query, runs: 1, optimizer: run.Plan.Optimizer}, run: run,
		stepOf: map[*plan.Operator]int{}, results: map[*plan.Operator]int{},
		producers: map[*plan.Operator]*plan.Operator{}, converted: convertedColumns(run.Plan),
	}
	for _, x := range run.Plan.Exchanges {
		if x.Sender != nil {
			t.header = max(t.header, x.Bytes.Per(x.Rows).Value-width(x.Sender))
		}
	}
	for _, link := range run.Plan.Links {
		if link.Kind == plan.SharedLink {
			t.producers[link.To] = link.From
		}
	}
	for _, op := range run.Plan.Flow {
		if op.Consumer == nil {
			t.settle(t.visit(op))
		}
	}
	return t.trace
}

func width(op *plan.Operator) float64 { return op.EstimatedBytes.Per(op.EstimatedRows).Value }

// visit returns the step that stands for op's rows.
func (t *tracer) visit(op *plan.Operator) int {
	at := t.translate(op)
	if op.Sent != nil {
		at = t.send(op, t.settle(at))
	}
	return at
}

// result is visit for rows that no step takes directly: a subquery's, or a result with several readers.
func (t *tracer) result(op *plan.Operator) int {
	at, seen := t.results[op]
	switch {
	case op == nil, seen && at == none: // it is not in the paste, or it reads itself
		return t.add(nil, shape{kind: outsideStep})
	case !seen:
		t.results[op] = none
		at = t.settle(t.visit(op))
		t.results[op] = at
	}
	return at
}

func (t *tracer) translate(op *plan.Operator) int {
	if scan := t.partitionedScan(op); scan != nil {
		at := t.scan(op, scan)
		for _, partition := range t.run.Lineage.Scans(op) {
			t.stepOf[partition] = at
		}
		return at
	}
	if op.Variant == plan.Shared {
		source := cmp.Or(t.producers[op], op)
		if source.Variant == plan.Shared {
			source = source.Feed()
		}
		return t.add(op, shape{kind: relayStep, inputs: []int{t.result(source)}})
	}
	var inputs []int
	if op.Reads != nil { // a subquery of its filter may refer to it
		inputs = append(inputs, t.scan(op, op))
		t.stepOf[op] = inputs[0]
	}
	for i, in := range op.Inputs {
		switch {
		case in.Aside(), op.Variant == plan.OverPartitions && i < len(op.Inputs)-1:
			t.result(in)
		case op.Reads == nil:
			inputs = append(inputs, t.visit(in))
		}
	}
	switch {
	case len(inputs) == 0 && op.Kind == plan.Receive:
		return t.add(op, shape{kind: outsideStep})
	case len(inputs) == 0:
		return t.add(op, shape{kind: constantStep})
	case op.Joins != nil && len(inputs) == 2:
		return t.join(op, inputs)
	case len(inputs) > 1:
		for i := range inputs {
			inputs[i] = t.settle(inputs[i])
		}
		return t.add(op, shape{kind: unionStep, inputs: inputs})
	case op.Kind == plan.Write:
		return t.write(op, inputs[0])
	case (op.Kind == plan.Aggregate || op.Kind == plan.Window) && len(op.By) > 0 && !isFirstStage(op):
		return t.group(op, inputs[0])
	case t.isSilentGroup(op):
		return t.group(op, inputs[0])
	case op.Relays() || op.Kind == plan.Sort || op.Reads != nil:
		return inputs[0]
	}
	at := inputs[0]
	if op.Kind == plan.Aggregate || op.Kind == plan.Window || op.Kind == plan.Limit {
		at = t.settle(at)
	}
	if t.steps[at].moved == "" {
		t.measure(at, op)
	}
	return at
}

// partitionedScan returns one of op's scans if op is a union that only reads the partitions of one table, or else nil.
func (t *tracer) partitionedScan(op *plan.Operator) *plan.Operator {
	isOther := func(scan *plan.Operator) bool { return scan.Stage != op.Stage || scan.Reads.PartitionOf == "" }
	if op.Kind != plan.Union || slices.ContainsFunc(t.run.Lineage.Scans(op), isOther) {
		return nil
	}
	return t.run.Lineage.Base(op)
}

func (t *tracer) add(op *plan.Operator, s shape) int {
	if s.kind != scanStep && s.kind != insertStep && s.kind != modifyStep {
		s.table = none
	}
	for _, in := range s.inputs {
		s.countedOnce = s.countedOnce || t.steps[in].countedOnce
	}
	t.steps = append(t.steps, step{shape: s})
	if op != nil {
		t.measure(len(t.steps)-1, op)
	}
	return len(t.steps) - 1
}

func (t *tracer) measure(at int, op *plan.Operator) {
	s, rows := &t.steps[at], op.Output().Value
	s.output = Volume{rows, rows * (width(op) + t.header)}
	s.estimated = Volume{op.EstimatedRows.Value, op.EstimatedRows.Value * max(width(op), 1)}
}

func (t *tracer) scan(op, scan *plan.Operator) int {
	if scan.Table == "" || scan.Reads.External {
		return t.add(op, shape{kind: outsideStep})
	}
	s := shape{kind: scanStep, table: t.run.TableID(scan.Reads.Table), countedOnce: scan.Reads.Replicated}
	if scan.Stage.Workers.Value == 1 && !scan.Stage.Coordinator && !scan.Reads.Replicated {
		for _, name := range lookedUp(scan.Where, scan.Reads.Lookup) {
			s.keys = append(s.keys, column{scan: len(t.steps), name: strings.Clone(name)})
		}
	}
	return t.add(op, s)
}

// lookedUp names the columns that the conditions set equal to something.
func lookedUp(conditions ...*plan.Expr) (names []string) {
	const most = 100 // far more than an index or a distribution key has
	for _, condition := range conditions {
		left, _, _ := condition.Equalities()
		for _, e := range left {
			if e.Bare().Is(plan.ColumnRef) && len(names) < most {
				names = appendNew(names, e.Bare().Name)
			}
		}
	}
	return names
}

// Redshift's label for a join that gathers a whole side on one slice, because its outer table is replicated. Unlike
// other gathers, that depends on the keys.
const serialJoin = "DS_DIST_ALL_INNER"

// send notes the exchange that takes op's rows.
func (t *tracer) send(op *plan.Operator, at int) int {
	x := op.Sent
	switch {
	case x.Movement == plan.Gather && x.Label != serialJoin:
		return t.add(op, shape{kind: gatherStep, inputs: []int{at}, fromSeveral: op.Stage.Workers.Value > 1})
	case x.Movement == plan.Gather, x.Movement == plan.Redistribute, x.Movement == plan.Broadcast:
		t.measure(at, op)
		s := &t.steps[at]
		s.moved, s.movedBy, s.sentTo = x.Movement, t.columns(x.By, op), x.Copies.Value
		s.output = Volume{x.Rows.Value, x.Bytes.Value}
		return at
	}
	return t.add(op, shape{kind: outsideStep, inputs: []int{at}})
}

// settle makes a step of an exchange that no join or group accounts for, such as that of a DISTINCT aggregate.
func (t *tracer) settle(at int) int {
	moved := t.steps[at]
	s := shape{kind: groupStep, inputs: []int{at}, keys: moved.movedBy}
	switch {
	case moved.moved == "":
		return at
	case moved.moved == plan.Broadcast:
		s.kind = broadcastStep
	case len(moved.movedBy) == 0:
		s.kind = shuffleStep
	}
	settled := t.add(nil, s)
	t.steps[settled].output, t.steps[settled].estimated = moved.output, moved.estimated
	return settled
}

// isFirstStage reports whether an aggregate is finished by another one beyond an exchange. Up to Greenplum 6 nothing
// in its name says so, and a ROLLUP has a whole chain of them.
func isFirstStage(op *plan.Operator) bool {
	if op.Partial || op.Kind != plan.Aggregate {
		return op.Partial
	}
	const farthest = 40
	sent, direct, up := op.Sent != nil, true, op.Consumer
	for range farthest {
		switch {
		case up == nil:
			return false
		case up.Kind == plan.Aggregate && sent:
			return direct && len(up.By) == len(op.By) || subset(columnNames(op.By), columnNames(up.By))
		case up.Kind == plan.Aggregate, up.Kind == plan.Union, up.Variant == plan.GroupingSets:
			direct = false
		case !up.Relays() && up.Kind != plan.Sort:
			return false
		}
		sent, up = sent || up.Sent != nil, up.Consumer
	}
	return false
}

// columnNames leaves out the columns by which Greenplum numbers a ROLLUP's levels.
func columnNames(keys []*plan.Expr) (names []string) {
	for _, key := range keys {
		if name := key.Bare().Name; name != "grouping" && name != "group_id" {
			names = append(names, name)
		}
	}
	return names
}

func (t *tracer) group(op *plan.Operator, input int) int {
	if t.steps[input].moved == plan.Broadcast {
		input = t.settle(input)
	}
	at := t.add(op, shape{kind: groupStep, inputs: []int{input}, keys: t.columns(op.By, op)})
	if op.Kind == plan.Aggregate && t.steps[input].moved == "" {
		t.steps[at].partial, t.steps[at].silent = t.steps[at].output, t.isSilentGroup(op)
	}
	if len(op.By) > 0 {
		return at
	}
	t.steps[at].keys = []column{unprintedKey(at)}
	if sort := op.Feed(); sort != nil && sort.Kind == plan.Sort && len(sort.By) > 0 {
		t.steps[at].keys = t.columns(sort.By, sort)
	}
	return at
}

// isSilentGroup reports whether op is a GROUP BY of Redshift, which prints neither its keys nor the exchange within it.
func (t *tracer) isSilentGroup(op *plan.Operator) bool {
	return t.run.Plan.Engine == plan.Redshift && op.Kind == plan.Aggregate && op.Name != "Aggregate" &&
		op.Stage.Placement != plan.External && op.Stage.Placement != plan.Single
}

// unprintedKey stands for whatever a step groups by that the plan does not show.
func unprintedKey(step int) column {
	return column{scan: none, name: "\x00" + strconv.Itoa(step), computed: true}
}

// revealKeys takes the columns by which a silent group is joined to be among its keys. If its rows could stay where
// they were for the join, those are all the keys.
func (t *tracer) revealKeys(at int, joinedBy []column, stayed bool) {
	s := &t.steps[at]
	if len(joinedBy) == 0 || !slices.Equal(s.keys, []column{unprintedKey(at)}) {
		return
	}
	if stayed {
		s.keys = nil
	}
	s.keys = slices.Concat(joinedBy, s.keys)
}

func (t *tracer) join(op *plan.Operator, inputs []int) int {
	j := op.Joins
	s := shape{
		kind: joinStep, inputs: inputs, ends: t.run.Ends(op),
		keepsProbe: j.Type != "inner" && j.Type != "right", keepsBuild: j.Type == "right" || j.Type == "full",
		outer: j.Type == "left" || j.Type == "right" || j.Type == "full",
	}
	if !j.NotIn { // a null anywhere in the list decides it, so every worker needs the whole list
		probe, build := JoinKeys(t.run.Lineage, op)
		s.keys, s.buildKeys = t.columns(probe, op.Input(plan.Probe)), t.columns(build, op.Input(plan.Build))
	}
	byKey := t.steps[inputs[1]].moved != plan.Broadcast && !t.steps[inputs[1]].countedOnce
	t.revealKeys(inputs[0], s.keys, byKey && t.steps[inputs[0]].moved == "")
	t.revealKeys(inputs[1], s.buildKeys, byKey && t.steps[inputs[1]].moved == "")
	return t.add(op, s)
}

// JoinKeys returns the two sides of a join's equalities. A nested loop has them in its filter, or in its inner scan.
func JoinKeys(lineage *plan.Lineage, join *plan.Operator) (probe, build []*plan.Expr) {
	outer, inner := join.Input(plan.Probe), join.Input(plan.Build)
	if join.Joins.Method != plan.NestedLoop || outer == nil || inner == nil {
		return join.Joins.ProbeBy, join.Joins.BuildBy
	}
	conditions := []*plan.Expr{join.Joins.Residual}
	if scan := lineage.Base(inner); scan != nil {
		conditions = append(conditions, scan.Reads.Lookup, scan.Where)
	}
	from := func(e *plan.Expr, side *plan.Operator) bool {
		return e.Bare().Is(plan.ColumnRef) && e.Bare().Scan != nil && lineage.Feeds(e.Bare().Scan, side)
	}
	for _, condition := range conditions {
		left, right, _ := condition.Equalities()
		for i := range left {
			if from(left[i], outer) && from(right[i], inner) {
				probe, build = append(probe, left[i]), append(build, right[i])
			} else if from(right[i], outer) && from(left[i], inner) {
				probe, build = append(probe, right[i]), append(build, left[i])
			}
		}
	}
	return probe, build
}

func (t *tracer) write(op *plan.Operator, input int) int {
	if t.run.Target == none {
		return t.settle(input)
	}
	kind := modifyStep
	if op.Name == "Insert" {
		kind = insertStep
	} else if len(t.steps[input].movedBy) > 0 { // it changes the key itself
		return t.settle(input)
	}
	return t.add(op, shape{kind: kind, inputs: []int{input}, table: t.run.Target})
}

// columns translates the keys of the rows that come from source.
func (t *tracer) columns(keys []*plan.Expr, source *plan.Operator) []column {
	var columns []column
	for _, key := range keys {
		if bare := key.Bare(); t.converted[columnOfScan{bare.Scan, bare.Name}] {
			key = key.Meaning()
		} else {
			key = bare
		}
		if !key.Is(plan.ColumnRef) {
			columns = append(columns, column{scan: none, name: strings.Clone(key.Fingerprint()), computed: true})
			continue
		}
		c := column{scan: none, name: strings.Clone(key.Name)}
		if at, seen := t.stepOf[key.Scan]; seen && t.steps[at].kind == scanStep && !t.mayBeRenamed(key, source) {
			c.scan = at
		}
		columns = append(columns, c)
	}
	return columns
}

// mayBeRenamed reports whether a column that names no table could be a subquery's own, and none of its scan's.
func (t *tracer) mayBeRenamed(key *plan.Expr, source *plan.Operator) bool {
	switch bySide := key.Qualifier == "outer" || key.Qualifier == "inner"; {
	case bySide && t.optimizer == plan.ORCA: // it prints only computed columns so
		return true
	case !bySide && key.Qualifier != "":
		return false
	}
	for op := source; op != nil; op = op.Feed() {
		if op.Name == "Subquery Scan" {
			return true
		}
	}
	return false
}
