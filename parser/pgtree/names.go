package pgtree

// Which names are the engines' own. classify goes by a name's ending, so that an unknown scan is still read as a scan;
// but such a name may hold words of the user's, so this goes by every word.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
)

// ownNames lists, besides those in classes, the names without their modifiers and the words that vary them.
var ownNames = []string{
	"Seq Scan", "Table Scan", "Append-only Scan", "Append-only Columnar Scan", "Parquet table Scan", "External Scan",
	"Index Scan", "Index Only Scan", "Tid Scan", "Tid Range Scan", "Sample Scan",
	"Bitmap Heap Scan", "Bitmap Table Scan",
	"Bitmap Append-Only Row-Oriented Scan", "Bitmap Append-Only Column-Oriented Scan",
	"Gather Motion", "Redistribute Motion", "Broadcast Motion", "Broadcast Workers Motion",
	"Explicit Gather Motion", "Explicit Redistribute Motion",
	"Hash Join", "Merge Join", "Nested Loop", "Nested Loop Join", "Hash Intersect Distinct", "SetOp", "HashSetOp",
}

// variations are the words for a join's type, a set operation or a scan's direction.
var variations = []string{
	"Left", "Right", "Full", "Semi", "Anti", "EXISTS", "NOT", "IN", "(Not-In)", "Intersect", "Except", "All", "Backward",
}

// IsOwnName reports whether every word of an operator's name is the engine's.
func IsOwnName(name string) bool {
	for !isListed(name) && (hasModifier(name) || scan.HasAnyPrefix(name, "Dynamic ", "S3 ")) {
		name = scan.After(name, " ")
	}
	plain := slices.DeleteFunc(strings.Fields(name), func(word string) bool { return slices.Contains(variations, word) })
	return isListed(name) || isListed(strings.Join(plain, " "))
}

func isListed(name string) bool {
	_, classed := classes[name]
	return classed || slices.Contains(ownNames, name)
}
