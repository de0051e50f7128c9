package views

// Which node of a plan each step carries out. STL_PLAN_INFO and the SYS views tell. Otherwise the guide pairs labels
// with operators, and a scan's label names its table. So each scan is found by its table, and from there the steps and
// the nodes above it are followed together.

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// stepFor gives the guide's label for an operator. Those without one do no work of their own, or only move rows.
func stepFor(n *pgtree.Node) Kind {
	switch name := n.Name; {
	case n.Site == "S3" || strings.HasSuffix(name, "PartitionInfo"):
		return ""
	case name == "Seq Scan" || name == "S3 Query Scan":
		return Scan
	case strings.HasPrefix(name, "Nested Loop"):
		return NestedLoop
	case strings.HasPrefix(name, "Merge "):
		return MergeJoin
	case strings.HasPrefix(name, "Hash "):
		return HashJoin
	case strings.HasSuffix(name, "Aggregate"):
		return Aggregate
	case name == "Hash" || name == "Unique" || name == "Sort" || name == "Merge" || name == "Window" || name == "Limit":
		return Kind(strings.ToLower(name))
	}
	return ""
}

// works reports whether a step is of a kind that has an operator of its own.
func (k Kind) works() bool { return k.joins() || k.holds() && k != Save || k == Merge || k == Limit }

// tree is a plan's nodes from one root, in printed order.
type tree []*pgtree.Node

// matching is where a query's steps go in one tree.
type matching struct {
	nodeOf  map[*Step]*pgtree.Node
	helps   map[*Step]bool // its time is the node's, but its rows are not the node's output
	unsure  map[*pgtree.Node]bool
	found   int // scans, or steps with an id, that have their node
	misfits int
	byText  bool // the ids are counted in EXPLAIN's text, which may be of another plan
}

func (r *Results) match(q *query, nodes tree) *matching {
	m := &matching{nodeOf: map[*Step]*pgtree.Node{}, helps: map[*Step]bool{}, unsure: map[*pgtree.Node]bool{}}
	steps := q.steps()
	if slices.ContainsFunc(steps, func(s *Step) bool { return s.Node > 0 }) {
		m.byText = r.rowOf[nodes[0]] == nil
		m.byID(steps, r.numbered(nodes))
	} else {
		m.byLabel(steps, nodes)
	}
	m.placeRest(steps)
	return m
}

// numbered gives nodes by their ids. Those of EXPLAIN's text run in printed order.
func (r *Results) numbered(nodes tree) map[int]*pgtree.Node {
	byID := map[int]*pgtree.Node{}
	for i, n := range nodes {
		if row := r.rowOf[n]; row != nil {
			byID[row.id] = n
		} else {
			byID[i+1] = n
		}
	}
	return byID
}

func (m *matching) byID(steps []*Step, byID map[int]*pgtree.Node) {
	for _, s := range steps {
		n := byID[s.Node]
		switch {
		case s.Node <= 0:
		case n == nil, s.scansTable() && n.Name == "Seq Scan" && !s.reads(n) && m.byText:
			m.misfits++
		default:
			m.nodeOf[s] = n
			m.found++
		}
	}
}

// scansTable reports whether a step reads a table that it names.
func (s *Step) scansTable() bool { return s.Kind == Scan && s.Table.Name != "" }

// reads reports whether n is the scan of the table that s names.
func (s *Step) reads(n *pgtree.Node) bool { return tableKey(s.Table.Name) == scanKey(n) }

// tableKey is the same for a table's name in a step and in a plan. Spectrum's steps have names of their own, and a
// child query's table has another in each run.
func tableKey(name string) string {
	switch {
	case strings.HasPrefix(name, "S3 "):
		return "S3"
	case isRewriteTable(name):
		return "Rewrite"
	}
	return strings.ToLower(name)
}

func scanKey(n *pgtree.Node) string {
	if n.Name == "S3 Query Scan" {
		return tableKey(n.Name)
	}
	return tableKey(scannedBy(n))
}

// isRewriteTable reports whether a table is one by which a child query hands its result to a later one.
func isRewriteTable(name string) bool { return scan.HasAnyPrefix(name, "volt_tt_", "merge_tt_") }

func scannedBy(n *pgtree.Node) string {
	parts, _ := scan.NameParts(strings.TrimPrefix(n.Target, "on "))
	return plan.TableOf(parts...).Name
}

func (m *matching) byLabel(steps []*Step, nodes tree) {
	scans := map[string]tree{} // by their key, and all of them under ""
	for _, n := range nodes {
		if stepFor(n) == Scan {
			scans[""], scans[scanKey(n)] = append(scans[""], n), append(scans[scanKey(n)], n)
		}
	}
	taken, doubtful := map[*pgtree.Node]bool{}, map[*pgtree.Node]bool{}
	for _, s := range steps {
		if s.Kind != Scan || len(s.Inputs) > 0 || s.worktable {
			continue
		}
		climbs := candidates(s, scans[tableKey(s.Table.Name)], taken)
		if climbs == nil {
			m.misfits += oneIf(s.scansTable())
			continue
		}
		best := climbs[0]
		for _, rival := range climbs[1:] {
			if rival.misfits == best.misfits {
				doubtful[best.scan], doubtful[rival.scan] = true, true
			}
		}
		// A merge join scans a table's sorted and unsorted rows apart, so one node may be taken twice.
		unsure := doubtful[best.scan] || taken[best.scan]
		taken[best.scan] = true
		m.found += oneIf(s.scansTable() || best.misfits == 0)
		for _, pair := range best.pairs {
			if m.nodeOf[pair.step] == nil {
				m.nodeOf[pair.step], m.helps[pair.step] = pair.node, pair.helps
				m.unsure[pair.node] = m.unsure[pair.node] || pair.unsure || unsure
			} else if pair.step.Kind.works() && m.nodeOf[pair.step] != pair.node {
				m.unsure[pair.node], m.unsure[m.nodeOf[pair.step]] = true, true
			}
		}
	}
}

// candidates lists the scans that s may be. First is the one whose operators fit the steps after s best, and of equals
// the one whose estimate is nearest.
func candidates(s *Step, scans []*pgtree.Node, taken map[*pgtree.Node]bool) (climbs []*climb) {
	const mostTries = 20
	for _, wantTaken := range []bool{false, true} {
		for _, n := range scans {
			if len(climbs) < mostTries && taken[n] == wantTaken {
				climbs = append(climbs, climbFrom(s, n))
			}
		}
		if climbs != nil || !s.scansTable() {
			break
		}
	}
	distance := func(c *climb) float64 { return math.Abs(math.Log((c.scan.Rows.Value + 1) / (s.rows.Value + 1))) }
	slices.SortStableFunc(climbs, func(a, b *climb) int {
		return cmp.Or(a.misfits-b.misfits, cmp.Compare(distance(a), distance(b)))
	})
	return climbs
}

// climb follows a scan's rows up through the steps and through the plan, until they reach the inner side of a join.
type climb struct {
	scan    *pgtree.Node
	pairs   []pair
	misfits int
}

type pair struct {
	step          *Step
	node          *pgtree.Node
	helps, unsure bool
}

func climbFrom(first *Step, from *pgtree.Node) *climb {
	var steps []*Step
	for s := first; s.Next != nil && s.Next.Inputs[0] == s && s.Kind != Hash; s = s.Next {
		steps = append(steps, s.Next)
	}
	var above []*pgtree.Node
	for n := from; n.Parent != nil && (!stepFor(n.Parent).joins() || n.Parent.Children[0] == n); n = n.Parent {
		above = append(above, n.Parent)
	}
	c := &climb{scan: from, pairs: []pair{{step: first, node: from}}}
	at, halfway, justStarted := from, false, false
	for i, s := range steps {
		next, unsure := nextNode(at, above, steps[i:], halfway)
		if s.Kind.works() {
			halfway, justStarted = false, next >= 0
		}
		halfway = halfway || justStarted && s.Kind.sends()
		if next >= 0 {
			skipped := countWorking(above[:next])
			c.misfits += skipped
			at, above, unsure = above[next], above[next+1:], unsure || skipped > 0
		}
		own := next >= 0 || s.Kind == stepFor(at) && s.Kind != Scan
		// The leader merges and limits again, and a sort hands on its runs through a merge.
		stray := s.Kind.works() && !own && s.Kind != Merge && s.Kind != Limit
		c.misfits += oneIf(stray)
		c.pairs = append(c.pairs, pair{s, at, !own, unsure || stray})
	}
	// Taking in rows at the start of a segment is work for the operator that needs them.
	for i := len(c.pairs) - 2; i > 0; i-- {
		this, next := &c.pairs[i], c.pairs[i+1]
		opens := !slices.ContainsFunc(this.step.Segment.Steps, func(s *Step) bool {
			return s.Number <= this.step.Number && s.Kind != Project && (s.Kind != Scan || s.Inputs == nil)
		})
		if opens && next.step.Segment == this.step.Segment {
			this.node = next.node
		}
	}
	if last := c.pairs[len(c.pairs)-1].step; last.Kind == Hash || last.Next != nil {
		c.misfits += countWorking(above) // the rows went into a join before they reached these
	}
	return c
}

// nextNode returns the index of the node above that the first of the steps starts, or -1 if it stays with the present one.
// That is halfway if it has had one working step, whose rows were then sent on.
func nextNode(at *pgtree.Node, above []*pgtree.Node, steps []*Step, halfway bool) (next int, unsure bool) {
	kind := steps[0].Kind
	for i, n := range above {
		switch {
		case kind.sends() && n.Name == "Network":
			return i, false
		case stepFor(n) == "":
		case stepFor(n) == kind && kind == stepFor(at) && !kind.joins():
			// An aggregate may take two steps, one on each side of the network. With one above another, that is only
			// certain if all of them do.
			left, nodes := alikeSteps(steps), alikeNodes(above[i:])
			if halfway && left > nodes {
				return -1, left != 2*nodes+1
			}
			return i, left > 2*nodes
		case stepFor(n) == kind && kind.works():
			return i, false
		case !kind.works() || kind == stepFor(at) || kind == Merge || kind == Limit || stepFor(n).joins():
			return -1, false
		}
	}
	return -1, false
}

// alikeSteps counts the working steps of the first one's kind, up to one of another.
func alikeSteps(steps []*Step) (count int) {
	for _, s := range steps {
		if s.Kind.works() && s.Kind != steps[0].Kind {
			break
		}
		count += oneIf(s.Kind.works())
	}
	return count
}

func alikeNodes(nodes []*pgtree.Node) (count int) {
	for _, n := range nodes {
		if stepFor(n) != "" && stepFor(n) != stepFor(nodes[0]) {
			break
		}
		count += oneIf(stepFor(n) != "")
	}
	return count
}

func countWorking(nodes []*pgtree.Node) (count int) {
	for _, n := range nodes {
		count += oneIf(stepFor(n).works())
	}
	return count
}

// placeRest gives a step that has no node to that of the step before it, or else of the one after.
func (m *matching) placeRest(steps []*Step) {
	for _, s := range steps {
		if m.nodeOf[s] == nil && len(s.Inputs) > 0 && m.nodeOf[s.Inputs[0]] != nil {
			m.nodeOf[s], m.helps[s] = m.nodeOf[s.Inputs[0]], true
		}
	}
	for _, s := range slices.Backward(steps) {
		if m.nodeOf[s] == nil && m.nodeOf[s.Next] != nil && s.Next.Segment == s.Segment {
			m.nodeOf[s], m.helps[s] = m.nodeOf[s.Next], true
		}
	}
}
