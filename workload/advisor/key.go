package advisor

import (
	"errors"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/sqltext"
)

// Style is how a table's rows are spread over the workers.
type Style string

// The styles.
const (
	Unknown    Style = "unknown" // random, or by a key that no plan relies on
	Random     Style = "random"
	Hash       Style = "hash"
	Replicated Style = "replicated"
	Keep       Style = "keep" // only as advice
)

// Key is a table's distribution.
type Key struct {
	Style   Style    `json:"style"`
	Columns []string `json:"columns,omitempty"` // of a hash; their order matters
}

func hashOf(columns ...string) Key { return Key{Hash, columns} }

// Equal reports whether two keys place rows alike.
func (k Key) Equal(other Key) bool {
	return k.Style == other.Style && slices.Equal(k.Columns, other.Columns)
}

func (k Key) advisable() bool { return k.Style == Hash || k.Style == Replicated }

// String gives the columns, or else the style.
func (k Key) String() string {
	if k.Style == Hash {
		return strings.Join(k.Columns, ", ")
	}
	return string(k.Style)
}

func subset[T comparable](part, whole []T) bool {
	return !slices.ContainsFunc(part, func(item T) bool { return !slices.Contains(whole, item) })
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// Typed gives the key as ReadKey takes it.
func (k Key) Typed() string {
	if k.Style != Hash {
		return string(k.Style)
	}
	return "(" + k.quoted() + ")"
}

func (k Key) quoted() string {
	names := make([]string, len(k.Columns))
	for i, column := range k.Columns {
		names[i] = sqltext.Quote(column)
	}
	return strings.Join(names, ", ")
}

var errNoKey = errors.New("a key is columns with commas between them, or replicated, random or keep")

// ReadKey reads a key as a user types it: columns with commas between them, or replicated, random or keep.
func ReadKey(text string) (Key, error) {
	text = strings.TrimSpace(text)
	switch strings.ToLower(text) {
	case "replicated", "all":
		return Key{Style: Replicated}, nil
	case "random", "randomly", "even":
		return Key{Style: Random}, nil
	case "keep":
		return Key{Style: Keep}, nil
	}
	if !strings.HasPrefix(text, "(") {
		text = "(" + text + ")"
	}
	statements := slices.Collect(sql.Statements("ALTER TABLE t ADD UNIQUE "+text, ""))
	list := statements[0].Root.Option("add").Child(sql.Constraint).Option("unique")
	if len(statements) > 1 || list.Names() == nil || !list.Understood() || list.To != len(statements[0].Text) {
		return Key{}, errNoKey
	}
	return hashOf(list.Names()...), nil
}
