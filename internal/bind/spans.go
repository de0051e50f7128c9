package bind

// Which text to mark for a part of the tree. A subquery has marks of its own, so only its first line stands for it.

import (
	"sort"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

// spansOf marks an expression.
func (b *binder) spansOf(n *sql.Node) (spans []sql.Span) {
	const longList = 10 // values; the line that starts it says more than all the rest
	if n.Kind == sql.Comparison && len(n.Args) > longList {
		return []sql.Span{b.firstLine(n.Span)}
	}
	from := n.From
	for inner := range n.OwnNodes() {
		if inner.Kind != sql.Query {
			continue
		}
		if first := b.firstLine(inner.Span); first != inner.Span {
			spans, from = append(spans, sql.Span{From: from, To: first.To}), inner.To
		}
	}
	if rest := (sql.Span{From: from, To: n.To}); strings.Trim(rest.In(b.statement.Text), ") \t\r\n") != "" {
		spans = append(spans, rest)
	}
	return spans
}

func (b *binder) firstLine(s sql.Span) sql.Span {
	line, _, _ := strings.Cut(s.In(b.statement.Text), "\n")
	return sql.Span{From: s.From, To: s.From + len(strings.TrimRight(line, " \t\r"))}
}

// sourceSpan marks a table with its alias, or else the alias of a subquery.
func (b *binder) sourceSpan(source *sql.Source) sql.Span {
	n := source.Node
	if alias := n.Child(sql.Alias); n.Kind == sql.Derived && alias != nil {
		return alias.Span
	}
	return b.firstLine(n.Span)
}

// keywordsBetween marks the words between two nodes, without brackets and comments.
func (b *binder) keywordsBetween(before, after *sql.Node) (span sql.Span) {
	tokens := b.statement.Tokens
	first := sort.Search(len(tokens), func(i int) bool { return tokens[i].From >= before.To })
	for _, t := range tokens[first:] {
		switch {
		case t.To > after.From:
			return span
		case t.Role == sql.Keyword && span.To == 0:
			span = t.Span
		case t.Role == sql.Keyword:
			span.To = t.To
		}
	}
	return span
}

func (b *binder) setOperators(operation *sql.Node) (spans []sql.Span) {
	for i := 1; i < len(operation.Args); i++ {
		spans = append(spans, b.keywordsBetween(operation.Args[i-1], operation.Args[i]))
	}
	return spans
}

// termSpans marks a term. A join's condition comes with the JOIN that it is of.
func (b *binder) termSpans(t *term, withJoin bool) []sql.Span {
	spans := b.spansOf(t.node)
	if t.join == nil || !withJoin {
		return spans
	}
	heading := b.keywordsBetween(t.join.Args[0], t.join.Args[1])
	if right := t.join.Args[1]; right.Kind == sql.Table {
		heading.To = right.To
	}
	return append([]sql.Span{heading}, spans...)
}

// writeSpans marks the table that the statement writes, with how it is stored or which columns are set.
func (b *binder) writeSpans(in *block) (spans []sql.Span) {
	write := in.Node
	if made := b.statement.Explained(); in.Block == b.Root && made.Kind == sql.Create {
		write = made
	}
	for _, n := range write.Args {
		switch {
		case n.Kind == sql.Target && write.Kind != sql.Select:
			spans = append(spans, sql.Span{From: write.From, To: n.To})
		case n.Kind == sql.Target || n.Kind == sql.Assignment || n.Kind == sql.MergeCase:
			spans = append(spans, b.spansOf(n)...)
		case write.Kind == sql.Create && n.Kind != sql.Query:
			spans = append(spans, n.Span)
		}
	}
	return spans
}
