package fixes

// The last step: a fix that stands gets its engine's sentence and statements.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

func (p Policy) remedy(fix *plan.Fix) profile.Remedy {
	connector := ""
	if len(fix.Targets) > 0 {
		connector = fix.Targets[0].Connector
	}
	return p.Remedies.For(fix.Action, connector)
}

// Word fills in a fix's kind, sentence and SQL. A sentence that its rule has given it is kept.
func (p Policy) Word(fix plan.Fix) plan.Fix {
	if fix.Action != 0 {
		remedy := p.remedy(&fix)
		fix.Kind, fix.Advice = fix.Action.Kind(), cmp.Or(fix.Advice, remedy.Advice)
		fix.SQL, fix.Rewrites = statements(remedy, fix), remedy.Rewrites
		fix.Sketch = remedy.Sketch && fix.SQL != ""
	}
	if fix.Rewrite == nil && (fix.SQL == "" || fix.Sketch) {
		fix.Kind = plan.AdviceFix
	}
	return fix
}

// Caveats lists what to know before making a fix.
func (p Policy) Caveats(fix plan.Fix) []string {
	caveats := []string{p.remedy(&fix).Caveat}
	for _, assumption := range fix.Assumes {
		caveats = append(caveats, assumption.Text)
	}
	if fix.Action.MovesLess() {
		caveats = append(caveats, "To choose the keys for all your queries together, "+
			"give their plans to planscope workload, or drop them all on the page.")
	}
	return slices.DeleteFunc(caveats, func(caveat string) bool { return caveat == "" })
}

// statements writes none for a table whose name is ambiguous, since it could change another table.
func statements(remedy profile.Remedy, fix plan.Fix) string {
	const most = 20
	switch {
	case !remedy.TakesArguments():
		return remedy.SQL
	case fix.Value != "":
		return remedy.Statement(fix.Value)
	}
	var list []string
	for _, target := range fix.Targets {
		if target.Table.Ambiguous && !target.Optional {
			return ""
		}
		if !target.Table.Ambiguous && len(list) < most {
			list = append(list, statement(remedy, fix.Action, target))
		}
	}
	return strings.Join(list, "\n")
}

func statement(remedy profile.Remedy, action plan.Action, target plan.Target) string {
	table, columns := sqltext.Table(target.Table), columnsOf(target)
	switch action {
	case plan.Compact:
		return remedy.Statement(table, sqltext.Quote(target.Table.Catalog))
	case plan.CopyByColumn:
		return remedy.Statement(table, beside(target, "_by_column"))
	case plan.CountFiles:
		return remedy.Statement(table, columns, beside(target, "$partitions"))
	case plan.ShowStorage:
		return remedy.Statement(table, beside(target, "$snapshots"), sqltext.String(table))
	case plan.ShowIndexes:
		return remedy.Statement(sqltext.String(table))
	case plan.Order:
		var quoted []string
		for _, column := range target.Columns {
			quoted = append(quoted, sqltext.String(sqltext.Quote(column)))
		}
		return remedy.Statement(table, columns, strings.Join(quoted, ", "))
	case plan.RelateColumns:
		return remedy.Statement(table, columns, objectName(target, "stats"))
	case plan.Index:
		if target.Expression != "" {
			return remedy.Statement(table, "("+columns+")", objectName(target, "expr_idx"))
		}
		return remedy.Statement(table, columns, objectName(target, "idx"))
	}
	return remedy.Statement(table, columns)
}

// beside names a table in the target's schema.
func beside(target plan.Target, suffix string) string {
	target.Table.Name += suffix
	return sqltext.Table(target.Table)
}

func columnsOf(target plan.Target) string {
	return cmp.Or(target.Expression, sqltext.Columns(target.Columns))
}

// objectName makes a name for an index or statistics on a table's column.
func objectName(target plan.Target, suffix string) string {
	return sqltext.Quote(target.Table.Name + "_" + target.Columns[0] + "_" + suffix)
}

// String tells the reader, who may well think of the statement, why it is not there.
func (r Refusal) String() string {
	table := wording.Table(r.Target.Table)
	what := "A statement for " + table
	switch r.Action {
	case plan.Distribute:
		what = "Distributing " + table + " by " + columnsOf(r.Target)
	case plan.Replicate:
		what = "Replicating " + table
	case plan.SpreadEvenly:
		what = "Giving " + table + " no key"
	case plan.Order:
		what = "Sorting " + table + " by " + columnsOf(r.Target)
	case plan.Index:
		what = "An index on " + columnsOf(r.Target) + " of " + table
	}
	return what + " is not suggested: " + r.Reason + "."
}
