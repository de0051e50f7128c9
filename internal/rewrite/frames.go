package rewrite

// Window frames that are aggregated afresh for each row.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

// mirroredFrames gives, for a frame that runs to the end of its partition, the same rows in the opposite order.
var mirroredFrames = map[string]string{
	"rows between current row and unbounded following":  "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW",
	"rows between 1 following and unbounded following":  "ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING",
	"range between current row and unbounded following": "RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW",
}

// growingFrame is for a frame that shrinks. One that grows only adds each row to its running result.
func growingFrame(q *query, b *sql.Block, n *sql.Node) *form {
	window := n.Child(sql.Window)
	frame, order := window.Child(sql.Frame), window.Child(sql.OrderBy)
	if n.Kind != sql.Over || frame == nil || order == nil || window.Name != "" || b.Sources == nil {
		return nil
	}
	mirror := mirroredFrames[q.signature(frame, nil)]
	byRows := frame.Name == "rows"
	if mirror == "" || byRows && b.Grouped || q.refuses("a window's function goes by the order", !q.aggregate(n.First()).simple) {
		return nil
	}
	keys := slices.Clone(window.Child(sql.PartitionBy).Arguments())
	var reversed []string
	for _, key := range order.Args {
		keys, reversed = append(keys, key.First()), append(reversed, q.reversed(key))
	}
	return &form{
		text:  q.text[n.From:order.From] + "ORDER BY " + strings.Join(reversed, ", ") + " " + mirror + q.text[frame.To:n.To],
		fault: "a window's frame runs to the end of its partition, and is aggregated afresh for each row",
		why:   "Reverse the window's order, so that its frame only grows.",
		assume: func(c *change) {
			if byRows {
				c.assumeNone(b, "No two rows have the same "+q.listed(keys)+".", repeats(q.joined(b, nil), q.each(keys)))
			}
		},
	}
}

// reversed writes a sort key in the opposite direction. Trino puts NULLs last in both, unless it is told otherwise.
func (q *query) reversed(key *sql.Node) string {
	written := q.signature(key, nil)
	descends := key.Name == "desc"
	nullsLast := strings.HasSuffix(written, " nulls last") || !strings.HasSuffix(written, " nulls first") && (q.trino || !descends)
	direction, nulls := " DESC", " NULLS LAST"
	if descends {
		direction = " ASC"
	}
	if nullsLast {
		nulls = " NULLS FIRST"
	}
	return q.operand(key.First()) + direction + nulls
}
