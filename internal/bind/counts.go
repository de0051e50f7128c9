package bind

// A plan reads a table as often as the SQL does, by and large. That settles what the columns leave open.

import (
	"slices"

	"github.com/planscope/planscope/parser/sql"
)

// sureReaders lists the readers that have one candidate, by that. Partitions are many scans of one source.
func (b *binder) sureReaders() map[*sql.Source][]*operator {
	taken := map[*sql.Source][]*operator{}
	for _, reader := range b.readers {
		if len(reader.sources) == 1 && !reader.behindView && (reader.Reads == nil || reader.Reads.PartitionOf == "") {
			taken[reader.sources[0]] = append(taken[reader.sources[0]], reader)
		}
	}
	return taken
}

// dropTaken drops the candidates that other scans surely read, as often as the SQL reads them.
func (b *binder) dropTaken() (dropped bool) {
	taken := b.sureReaders()
	isFree := func(source *sql.Source) bool { return len(taken[source]) < b.blocks[source.Owner].copies }
	for _, reader := range b.readers {
		if len(reader.sources) < 2 {
			continue
		}
		b.comparisons -= len(reader.sources)
		free := filter(reader.sources, isFree)
		if len(free) > 0 && len(free) < len(reader.sources) {
			reader.sources, dropped = free, true
		}
	}
	return dropped
}

// fillUnread mends the case that one source got a scan too many, and another of the same table none. Of those scans,
// the one that loses least by it goes to the other.
func (b *binder) fillUnread() {
	taken, mayBeRead := b.sureReaders(), map[*sql.Source]bool{}
	for _, reader := range b.readers {
		b.comparisons -= len(reader.sources)
		for _, source := range reader.sources[:min(len(reader.sources), mostSpans)] {
			mayBeRead[source] = true
		}
	}
	for _, reader := range b.readers {
		if len(reader.sources) != 1 || len(reader.named) > few || b.comparisons < 0 {
			continue
		}
		crowded := reader.sources[0]
		unread := filter(reader.named, func(source *sql.Source) bool { return !mayBeRead[source] })
		if len(unread) != 1 || len(taken[crowded]) <= b.blocks[crowded.Owner].copies {
			continue
		}
		losses := make([]float64, len(taken[crowded]))
		for i, rival := range taken[crowded] {
			losses[i] = b.supportIf(rival, crowded) - b.supportIf(rival, unread[0])
		}
		moved := slices.Index(losses, slices.Min(losses))
		if rival := taken[crowded][moved]; slices.Contains(rival.named, unread[0]) {
			rival.sources, mayBeRead[unread[0]] = unread, true
			taken[crowded] = slices.Delete(taken[crowded], moved, moved+1)
		}
	}
}
