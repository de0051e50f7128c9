package fixes

// What may be done to a table. The fixes of one plan and the workload's advisor both ask here.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
)

const (
	skewLimit       = 1.3  // the fullest worker over the mean
	leastValues     = 1000 // of a key, and on a large cluster
	valuesPerWorker = 20

	// TinyRows is the size up to which a table can be replicated, whatever its part in the joins.
	TinyRows = 10_000
	// A table with more rows than this takes too much room, and too long to load, to keep a copy on every worker.
	replicableRows = 5e6
	smallerBy      = 5 // than the largest table, as a dimension is
)

// Policy judges actions for one cluster.
type Policy struct {
	*profile.Profile
	Workers float64 // 0 if that is unknown
}

// FewValues is the number of values below which a key cannot be trusted to spread rows evenly.
func (p Policy) FewValues() float64 { return max(leastValues, valuesPerWorker*p.Workers) }

// Objection says why an action on a table would fail or do harm. It is empty if nothing speaks against it.
func (p Policy) Objection(t *Table, action plan.Action, columns []string) string {
	if action.Kind() != plan.StatementFix || action == plan.CountExternal { // the others work on any table
		return ""
	}
	switch {
	case t.Kind == catalog.View:
		return "it is a view"
	case t.Kind == catalog.External && !p.ManagesExternal:
		return "it is an external table"
	case t.Unmanaged:
		return "it is external, temporary or the engine's own"
	}
	switch action {
	case plan.Distribute:
		return cmp.Or(t.FixedLayout(), p.objectionToKey(t, columns), p.uniqueKeyAgainst(t, columns), t.reliance())
	case plan.Replicate:
		return cmp.Or(t.FixedLayout(), p.objectionToCopies(t), t.reliance())
	case plan.SpreadEvenly:
		if p.UniqueKeysBind && (t.Unique != nil || t.HasPrimary) {
			return "its primary key or unique index needs a distribution key"
		}
		return t.FixedLayout()
	case plan.Order: // an interleaved sort key can be replaced
		if t.Kind == catalog.MaterializedView {
			return t.FixedLayout()
		}
	}
	return ""
}

// FixedLayout says why no statement can change where the table's rows lie, or is empty.
func (t *Table) FixedLayout() string {
	switch {
	case t.Kind == catalog.MaterializedView:
		return "it is a materialized view, which has to be created again with another key"
	case t.IsPartition:
		return "a partition has the distribution of its table"
	case t.SortKey.Interleaved:
		return "Redshift cannot change the distribution of a table that has an interleaved sort key"
	}
	return ""
}

func (t *Table) reliance() string {
	if t.Relied {
		return "another join relies on its present key"
	}
	return ""
}

func (p Policy) objectionToKey(t *Table, key []string) string {
	for _, s := range t.Samples {
		switch {
		case !subset(key, s.Columns): // fewer columns spread no better, but others may
		case s.Skew >= skewLimit:
			return fmt.Sprintf("one %s got %s the mean rows", p.Worker, plan.Exactly(s.Skew).Factor())
		case s.Values > 0 && s.Values < p.FewValues():
			return "it has only about " + plan.Exactly(s.Values).Count() + " values"
		}
	}
	return ""
}

func (p Policy) uniqueKeyAgainst(t *Table, key []string) string {
	lacksKey := func(unique []string) bool { return !subset(key, unique) }
	switch {
	case !p.UniqueKeysBind:
		return ""
	case slices.ContainsFunc(t.Unique, lacksKey):
		return "it is not part of the table's primary key or unique index"
	case t.HasPrimary && t.Unique == nil && lacksKey(t.Primary):
		return "the table has a primary key, which may not hold it"
	}
	return ""
}

func (p Policy) objectionToCopies(t *Table) string {
	switch rows := t.Rows.Value; {
	case !p.Remedies.Replicate.Offered():
		return "this release has no replicated tables"
	case t.Written:
		return "the workload writes to it"
	case t.Partitioned:
		return "it is partitioned"
	case !t.Rows.Known() || t.Rows.Precision == plan.AtLeast:
		return "no plan shows its size"
	case rows > replicableRows || rows > TinyRows && rows*smallerBy > t.Largest:
		return "it is too large"
	}
	return ""
}

// Has reports whether the table is already as the action would leave it.
func (t *Table) Has(action plan.Action, target plan.Target) bool {
	switch action {
	case plan.Distribute:
		return t.Key.Style == catalog.Hash && slices.Equal(t.Key.Columns, target.Columns)
	case plan.Replicate:
		return t.Key.Style == catalog.Replicated
	case plan.SpreadEvenly:
		return t.Key.Style == catalog.Random
	case plan.Order:
		return slices.Index(t.SortKey.Columns, target.Columns[0]) == 0 && !t.SortKey.Interleaved
	case plan.Index:
		return target.Expression == "" && slices.Contains(t.Indexed, target.Columns[0])
	}
	return false
}

func subset(part, whole []string) bool {
	return !slices.ContainsFunc(part, func(item string) bool { return !slices.Contains(whole, item) })
}
