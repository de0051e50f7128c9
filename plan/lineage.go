package plan

import "slices"

// Lineage answers, in constant time, where an operator's rows come from.
type Lineage struct {
	position, size []int       // of each operator's subtree in Flow
	scans          []*Operator // in the order of Flow
	scansBefore    []int       // by position
	joins          []bool      // whether the subtree has one
	naming
}

// NewLineage indexes a connected plan.
func NewLineage(p *Plan) *Lineage {
	n := len(p.Operators)
	l := &Lineage{position: make([]int, n), size: make([]int, n), scansBefore: make([]int, n+1), joins: make([]bool, n)}
	for i, op := range p.Flow {
		l.position[op.Index] = i
		if op.Reads != nil {
			l.scans = append(l.scans, op)
		}
		l.scansBefore[i+1] = len(l.scans)
	}
	for _, op := range slices.Backward(p.Flow) {
		l.size[op.Index]++
		l.joins[op.Index] = l.joins[op.Index] || op.Kind == Join
		if up := op.Consumer; up != nil {
			l.size[up.Index] += l.size[op.Index]
			l.joins[up.Index] = l.joins[up.Index] || l.joins[op.Index]
		}
	}
	l.indexNames(p)
	return l
}

// Feeds reports whether op is top or lies below it.
func (l *Lineage) Feeds(op, top *Operator) bool {
	offset := l.position[op.Index] - l.position[top.Index]
	return offset >= 0 && offset < l.size[top.Index]
}

// Scans lists the scans at or below op.
func (l *Lineage) Scans(op *Operator) []*Operator {
	start := l.position[op.Index]
	return l.scans[l.scansBefore[start]:l.scansBefore[start+l.size[op.Index]]]
}

// Tables lists the tables at or below op. In a vast subtree it looks only at the first scans and the last.
func (l *Lineage) Tables(op *Operator) []Table {
	const most = 32
	scans := l.Scans(op)
	if len(scans) > most {
		scans = append(scans[:most:most], scans[len(scans)-1])
	}
	var tables []Table
	for _, scan := range scans {
		if table := scan.Reads.Table; table.Name != "" && !slices.Contains(tables, table) {
			tables = append(tables, table)
		}
	}
	return tables
}

// Joined reports whether there is a join at or below op.
func (l *Lineage) Joined(op *Operator) bool { return l.joins[op.Index] }

// Base returns a scan if op's rows are simply rows of its one table, filtered or not. Otherwise it is nil.
func (l *Lineage) Base(op *Operator) *Operator {
	for op != nil && op.Reads == nil {
		switch {
		case op.Kind == Union || op.Variant == OverPartitions:
			if len(l.Tables(op)) != 1 || l.joins[op.Index] {
				return nil
			}
			op = op.Inputs[len(op.Inputs)-1]
		case op.remakesRows():
			return nil
		default:
			op = op.Feed()
		}
	}
	if op == nil || op.Table == "" {
		return nil
	}
	return op
}
