package bind

// Which blocks read which. An operator can carry out only a block that reads all of the tables below it.

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/planscope/planscope/parser/sql"
)

type block struct {
	*sql.Block
	index    int       // each block comes after those that it reads
	readers  blockSet  // those that read it, directly or not, and itself
	copies   int       // how often a planner that inlines every CTE runs it
	testedBy *sql.Node // the condition that it is a subquery of, or nil
	steps    []*step   // in the order in which SQL carries them out
}

// blockSet has a bit for each block. Nil stands for all of them. A set is never changed once it is shared.
type blockSet []uint64

func (s blockSet) has(b *block) bool { return s == nil || s[b.index/64]&(1<<(b.index%64)) != 0 }

func (s blockSet) and(other blockSet) blockSet {
	switch {
	case other == nil:
		return s
	case s == nil:
		return other
	}
	both := slices.Clone(s)
	for i := range both {
		both[i] &= other[i]
	}
	return both
}

func (s blockSet) addAll(other blockSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

// members yields the blocks of a set, the lowest first.
func (b *binder) members(s blockSet) iter.Seq[*block] {
	if s == nil {
		return slices.Values(b.ordered)
	}
	return func(yield func(*block) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(b.ordered[64*i+bits.TrailingZeros64(word)]) {
					return
				}
			}
		}
	}
}

func (b *binder) emptySet() blockSet { return make(blockSet, len(b.Blocks)/64+1) }

// readersOfAny returns the blocks that read at least one of the given ones.
func (b *binder) readersOfAny(blocks []*block) blockSet {
	switch len(blocks) {
	case 0:
		return nil
	case 1:
		return blocks[0].readers
	}
	set := b.emptySet()
	for _, each := range blocks {
		set.addAll(each.readers)
	}
	return set
}

func (b *binder) indexBlocks() {
	b.blocks = map[*sql.Block]*block{}
	for i, each := range b.Blocks {
		indexed := &block{Block: each, index: i, readers: b.emptySet()}
		indexed.readers[i/64] = 1 << (i % 64)
		b.blocks[each], b.ordered = indexed, append(b.ordered, indexed)
	}
	const manyCopies = 1 << 20
	b.blocks[b.Root].copies = 1
	for _, reader := range slices.Backward(b.ordered) {
		// A CTE that writes runs although nothing reads it.
		if reader.copies == 0 && reader.Node.Child(sql.Target) != nil {
			reader.copies = 1
			reader.readers.addAll(b.blocks[b.Root].readers)
		}
		for _, input := range reader.Inputs() {
			if read := b.blocks[input]; read.index < reader.index {
				read.readers.addAll(reader.readers)
				read.copies = min(read.copies+reader.copies, manyCopies)
			}
		}
	}
	b.gists.results = map[*sql.Result]*meaning{}
	b.terms = termIndex{byOrigin: map[termKey][]*term{}, byWord: map[word][]*term{}, names: map[string]bool{}}
	for _, each := range b.ordered {
		if each.copies > 0 { // a CTE that nothing reads is not in the plan
			b.indexTerms(each)
		}
	}
}
