// Package views turns rows of Redshift's system views into the text of a plan.
//
// STL_EXPLAIN and SYS_QUERY_EXPLAIN have a row for each node. The queries in this package add columns with
// what the node really did, which become a detail line under it. They also add rows with no plan text, which tell
// what segments a node ran in and when those ran. These become detail lines too: the times go under the root.
package views

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// ActualsKey starts the detail line that holds a node's actuals, as "name=number" pairs.
const ActualsKey = "Actuals"

// The columns that Provisioned and Serverless add. Their earlier versions have only the first list.
var (
	nodeColumns = scan.List(`actual_rows, actual_bytes, rows_read, slices, max_slice_rows, skewness, time_us,
		spilled, spilled_mb, query_us`)
	rootColumns    = scan.List(`elapsed_us, lock_us, planning_us, queue_us, compile_us, aborted`)
	segmentColumns = scan.List(`segment, slice, start_us, end_us, slice_rows`)

	// ActualColumns are all the names that a line of actuals can have.
	ActualColumns = slices.Concat(nodeColumns, rootColumns, segmentColumns)
)

// ErrNoPlan refuses rows of the views that hold only steps.
var ErrNoPlan = errors.New("these rows of a Redshift system view have figures but no plan to put them on; " +
	"run one of Planscope's two queries, which return both together, and paste its result")

// ErrNoRows refuses a table of the views that has only its header.
var ErrNoRows = errors.New("this result from Redshift's system views has no rows. STL_EXPLAIN has none for a query " +
	"that ran on a concurrency scaling cluster: use Planscope's query of the SYS views, with the id from " +
	"SYS_QUERY_HISTORY. Otherwise check the id, and that the query is your own, is recent, and was not " +
	"answered from the result cache")

type node struct {
	plan, id, parent string
	lines            []plan.Line
	children         []*node
}

// query gives the id that the plans of all its child queries share.
func (n *node) query() string { return scan.Before(n.plan, "/") }

// rows is what a table holds.
type rows struct {
	nodes    []*node
	segments []*node // rows about segments, each with one line and the id of its node, or 0
	promised int     // how many rows the query returned, if it says
	used     int     // lines
}

// Transcribe returns lines with the first table of view rows replaced by plan text, or nil if there is none.
func Transcribe(lines []plan.Line) ([]plan.Line, []plan.Notice, error) {
	for start, line := range lines {
		t, ok := header(line.Text)
		if !ok || !t.isTree() || !t.startsRows(lines[start+1:]) {
			continue
		}
		r, err := t.readRows(lines[start+1:])
		if err != nil {
			return nil, nil, err
		}
		if len(r.nodes) == 0 {
			continue
		}
		cut := r.attachSegments(line.Number)
		text, notices := write(r.nodes)
		return slices.Concat(lines[:start], text, lines[start+1+r.used:]), append(notices, cut...), nil
	}
	return nil, nil, nil
}

// Starts reports whether lines start with a table from any of the views, with or without a plan.
func Starts(lines []plan.Line) bool {
	t, ok := header(lines[0].Text)
	return ok && t.startsRows(lines[1:])
}

// Empty reports whether lines are the header of a view's table, and nothing else but its rules and its count.
func Empty(lines []plan.Line) bool {
	_, ok := header(lines[0].Text)
	return ok && !slices.ContainsFunc(lines[1:], func(line plan.Line) bool {
		text := strings.Trim(line.Text, " -+|")
		return text != "" && text != scan.Break && text != "(0 rows)"
	})
}

func (t table) readRows(lines []plan.Line) (r rows, err error) {
	// The guide's own examples select substring(plannode, ...), which loses the column's name.
	textAt := t.column("plannode", "substring", "trim", "btrim", "rtrim")
	if textAt < 0 {
		return r, errors.New("these rows lack the column with the plan's text; select plannode or plan_node too")
	}
	for ; r.used < len(lines); r.used++ {
		line := lines[r.used]
		if strings.TrimSpace(line.Text) == "" && line.Text != scan.Break {
			continue
		}
		cells := t.cells(line.Text)
		cell := func(at int) string {
			if at < 0 || at >= len(cells) {
				return ""
			}
			return strings.TrimSpace(cells[at])
		}
		number := func(names ...string) string { return integer(cell(t.column(names...))) }
		n := &node{
			plan:   number("query", "query_id") + "/" + number("child_query_sequence"),
			id:     number("nodeid", "plan_node_id"),
			parent: number("parentid", "plan_parent_id"),
		}
		if t.has("result_rows") && scan.Digit(n.id) && scan.Digit(number("segment")) {
			n.lines = []plan.Line{{Text: actuals(number, segmentColumns)}}
			r.segments = append(r.segments, n)
			continue
		}
		if !scan.Digit(n.id) || cell(textAt) == "" {
			break
		}
		if len(r.nodes) == plan.MaxOperators {
			return r, plan.ErrTooMany
		}
		r.promised, _ = strconv.Atoi(number("result_rows"))
		columns := nodeColumns
		if n.id == rootID {
			columns = slices.Concat(nodeColumns, rootColumns)
		}
		n.lines = []plan.Line{{Number: line.Number, Text: strings.TrimLeft(cell(textAt), "-> ")}}
		info := t.column("info", "plan_info", "node_info")
		if info < 0 && t.columns[textAt] == "substring" {
			info = textAt + 1
		}
		for _, detail := range append(splitInfo(cell(info)), actuals(number, columns)) {
			if detail != "" {
				n.lines = append(n.lines, plan.Line{Number: line.Number, Text: detail})
			}
		}
		r.nodes = append(r.nodes, n)
	}
	return r, nil
}

// Redshift numbers a plan's nodes from its root.
const rootID = "1"

// attachSegments puts the rows about segments under their nodes, unless some are missing, as a timeline with
// only its first segments would mislead.
func (r rows) attachSegments(header int) []plan.Notice {
	if count := len(r.nodes) + len(r.segments); count < r.promised {
		return []plan.Notice{{Line: header, Message: fmt.Sprintf("The query returned %d rows and %d are here, so "+
			"there is no timeline. Lift the client's limit on rows, and copy them all.", r.promised, count)}}
	}
	byID := map[[2]string]*node{}
	for _, n := range slices.Backward(r.nodes) {
		byID[[2]string{n.plan, n.id}] = n
	}
	for _, segment := range r.segments {
		owner := cmp.Or(byID[[2]string{segment.plan, segment.id}], byID[[2]string{segment.plan, rootID}], r.nodes[0])
		owner.lines = append(owner.lines, plan.Line{Number: owner.lines[0].Number, Text: segment.lines[0].Text})
	}
	return nil
}

// integer undoes what clients do to whole numbers, which all the views' figures are: grids group their digits,
// and pandas writes a column that has a NULL with ".0".
func integer(cell string) string {
	groups := strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(",.' \u00a0\u202f", r) })
	if len(groups) > 1 && !slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 }) {
		return strings.Join(groups, "")
	}
	return strings.TrimSuffix(cell, ".0")
}

func actuals(number func(...string) string, columns []string) string {
	var pairs []string
	for _, name := range columns {
		if value := number(name); scan.Digit(value) {
			pairs = append(pairs, name+"="+value)
		}
	}
	if pairs == nil {
		return ""
	}
	return ActualsKey + ": " + strings.Join(pairs, " ")
}

var infoKeys = scan.List("Hash Cond:, Merge Cond:, Join Filter:, Inner Dist Key:, Outer Dist Key:, Order:, Remarks:")

// splitInfo parts the details that the view keeps in one cell.
func splitInfo(info string) []string {
	for _, key := range infoKeys {
		info = strings.ReplaceAll(info, " "+key, "\n"+key)
	}
	details := strings.Split(strings.ReplaceAll(info, ") Filter:", ")\nFilter:"), "\n")
	for i, detail := range details {
		if key, value, found := strings.Cut(detail, ":"); found {
			details[i] = key + ": " + strings.TrimSpace(value)
		}
	}
	return details
}

// write prints each query's tree by its ids, which run in printed order whatever the order of the rows.
func write(nodes []*node) (lines []plan.Line, notices []plan.Notice) {
	order := map[string]int{}
	for _, n := range nodes {
		if _, seen := order[n.query()]; !seen {
			order[n.query()] = len(order)
		}
	}
	byNumber := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	slices.SortStableFunc(nodes, func(a, b *node) int {
		return cmp.Or(order[a.query()]-order[b.query()], byNumber(a.plan, b.plan), byNumber(a.id, b.id))
	})
	byID := map[[2]string]*node{}
	var roots []*node
	for _, n := range nodes {
		if byID[[2]string{n.plan, n.id}] != nil {
			message := "Node " + n.id + " is listed again; only its first row was read."
			notices = append(notices, plan.Notice{Line: n.lines[0].Number, Message: message})
			continue
		}
		if parent := byID[[2]string{n.plan, n.parent}]; parent != nil {
			parent.children = append(parent.children, n)
		} else {
			roots = append(roots, n)
		}
		byID[[2]string{n.plan, n.id}] = n
	}
	for _, root := range roots {
		lines = root.write(append(lines, plan.Line{Number: root.lines[0].Number}), 0)
	}
	return lines, notices
}

func (n *node) write(lines []plan.Line, depth int) []plan.Line {
	for i, line := range n.lines {
		line.Indent = 6*depth + 2
		if i == 0 && depth == 0 {
			line.Indent = 0
		} else if i == 0 {
			line.Indent, line.Text = 6*depth-4, "->  "+line.Text
		}
		lines = append(lines, line)
	}
	if depth > plan.MaxDepth { // deep enough to be refused by the reader of the text
		return lines
	}
	for _, child := range n.children {
		lines = child.write(lines, depth+1)
	}
	return lines
}
