package pgtree

import (
	"strings"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/tree"
	"github.com/planscope/planscope/plan"
)

// Node is one operator of the arrow tree, with its figures as printed.
type Node struct {
	Line    int
	Printed string
	Name    string // "Hash Join", "Broadcast Motion"
	Target  string // what follows the name: "using ix on t alias"
	Site    string // Redshift: XN, LD or S3
	Label   string // Redshift: DS_BCAST_INNER
	class   tree.Class
	known   bool // the name is one that we know

	Senders, Receivers plan.Figure // of a Motion
	Slice              string      // the sending slice of a Motion, or the own slice of a DML root
	Segments           plan.Figure

	Cost, Rows, Width     plan.Figure // Cost includes the children's
	FirstRow              plan.Figure
	Time, Actual, Loops   plan.Figure // Time includes the children's; it and Actual are per loop
	NeverRan, HasEstimate bool
	clipped               bool

	JSON *jsontree.Value // nil in FORMAT TEXT

	Heading  string // the line above the root of a subplan
	OwnSlice string // that an InitPlan opens
	Role     plan.Role
	Details  []plan.Detail
	Parent   *Node
	Children []*Node
	Index    int
	column   int
}

// Detail returns the value of the first detail with the given key.
func (n *Node) Detail(key string) string { return plan.Find(n.Details, key).Value }

// Motion reports whether n is one of Greenplum's Motions.
func (n *Node) Motion() bool { return strings.HasSuffix(n.Name, " Motion") }

// FiguresAt finds where a node's line stops naming things and starts giving figures.
func FiguresAt(text string) int {
	quoted := false
	for i := range len(text) {
		switch {
		case text[i] == '"':
			quoted = !quoted
		case text[i] == '(' && !quoted && startsFigures(text[i:]):
			return i
		}
	}
	if i := strings.LastIndex(text, "(cost="); quoted && i >= 0 {
		return i
	}
	return len(text)
}

func startsFigures(text string) bool {
	const cost = "(cost"
	return scan.HasAnyPrefix(text, cost, "(actual", "(never exec", "(slice", "(rows=", "(..", "(…") ||
		len(text) < len(cost) && text == cost[:len(text)]
}

// parseHead reads a node's own line, without its arrow.
func parseHead(text string, line int) *Node {
	n := &Node{Line: line, Printed: text}
	at := FiguresAt(text)
	n.readName(strings.TrimSpace(text[:at]))
	n.class, n.known = classify(n.Name)
	for figures := text[at:]; ; {
		open := strings.IndexByte(figures, '(')
		if open < 0 {
			return n
		}
		group, rest, closed := strings.Cut(figures[open+1:], ")")
		if !closed { // half a number is a wrong number
			n.clipped = true
			group = strings.TrimRight(group, "0123456789.…")
		}
		n.readFigures(withoutElisions(group))
		figures = rest
	}
}

// withoutElisions drops the figures that an author has shortened, as in "(... rows=5 width=4)" or "rows=12…".
func withoutElisions(group string) string {
	if !scan.ContainsAny(group, "...", "…") && !strings.HasPrefix(group, "..") {
		return group
	}
	kind := "cost"
	if scan.ContainsAny(group, "actual", "loops=") {
		kind = "actual"
	}
	kept := []string{kind}
	for figure := range strings.FieldsSeq(group) {
		// A figure that follows the dots is whole: "cost=...rows=5".
		for _, dots := range []string{"…", "..."} {
			if at := strings.LastIndex(figure, dots); at >= 0 {
				figure = strings.TrimLeft(figure[at+len(dots):], ".")
			}
		}
		if strings.Contains(figure, "=") {
			kept = append(kept, figure)
		}
	}
	return strings.Join(kept, " ")
}

func (n *Node) readFigures(group string) {
	switch {
	case strings.HasPrefix(group, "slice"):
		n.Slice, _ = scan.Digits(group[len("slice"):])
		n.Segments = scan.NumberAfter(group, "segments:")
	case strings.HasPrefix(group, "never"):
		n.NeverRan = true
	case strings.HasPrefix(group, "actual"):
		n.FirstRow, n.Time = scan.NumberAfter(group, "time="), scan.NumberAfter(group, "..")
		n.Actual = scan.NumberAfter(group, "rows=")
		n.Loops = scan.NumberAfter(group, "loops=")
		lostTime := !n.Time.Known() && strings.Contains(group, "time")
		n.clipped = n.clipped || lostTime || !n.Actual.Known() || !n.Loops.Known()
	case scan.HasAnyPrefix(group, "cost", "rows="):
		n.HasEstimate = true
		n.Cost = scan.NumberAfter(group, "..")
		n.Rows = scan.NumberAfter(group, "rows=")
		n.Width = scan.NumberAfter(group, "width=")
		// A cost with digits may still be unknown, since engines print a huge one for infinity.
		lostCost := !n.Cost.Known() && strings.HasPrefix(group, "cost") && !scan.Digit(scan.After(group, ".."))
		n.clipped = n.clipped || lostCost || !n.Rows.Known() || !n.Width.Known()
	}
}

func (n *Node) readName(text string) {
	if scan.HasAnyPrefix(text, "XN ", "LD ") {
		n.Site, text = text[:2], strings.TrimLeft(text[3:], " ")
	} else if strings.HasPrefix(text, "S3 ") {
		n.Site = "S3"
	}
	end := nameLength(text)
	n.Name, n.Target = text[:end], strings.TrimLeft(text[end:], " ")
	switch {
	case strings.HasPrefix(n.Target, "DS_"):
		n.Label, n.Target = scan.Before(n.Target, " "), ""
	case n.Motion():
		n.Senders, _ = scan.Number(n.Target)
		n.Receivers = scan.NumberAfter(n.Target, ":")
	}
}

// nameLength finds where an operator's name ends: before a preposition or a label, or after a word that ends names.
func nameLength(text string) int {
	for i := range len(text) {
		if text[i] == ' ' && scan.HasAnyPrefix(text[i+1:], "on ", "using ", "for ", "of ", "DS_", `"`, "(selector") {
			text = text[:i]
			break
		}
	}
	for _, lastWord := range []string{"Scan PartitionInfo ", "Scan Backward ", "Scan ", " Motion "} {
		if strings.HasSuffix(text, "Backward") || strings.HasSuffix(text, "PartitionInfo") {
			break
		}
		if i := strings.Index(text, lastWord); i >= 0 {
			text = text[:i+len(lastWord)-len(" ")]
		}
	}
	return len(text)
}
