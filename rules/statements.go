package rules

// The statements that fixes share. They will be run in production, so each is left out where it could be wrong.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

// target is a scan's table in SQL.
func target(scan *operator) string { return sqltext.Table(scan.Reads.Table) }

// managed reports whether statements such as ANALYZE and ALTER apply to a scan's table.
func managed(scan *operator) bool {
	if scan == nil || scan.Table == "" || scan.Reads.Temporary || scan.Reads.External {
		return false
	}
	catalogs := strings.HasPrefix(scan.Table, "pg_") || strings.HasPrefix(scan.Table, "gp_")
	return !catalogs && !slices.Contains([]string{plan.System, plan.Generated, plan.JDBC}, scan.Reads.Connector)
}

// offerAnalyze adds an ANALYZE of each of the scans' tables that takes one.
func offerAnalyze(a *pass, f *finding, scans []*operator) *finding {
	const most = 20
	var statements []string
	for _, scan := range scans {
		statement := a.Profile.Remedies.Analyze.Statement(target(scan))
		if managed(scan) && len(statements) < most && !slices.Contains(statements, statement) {
			statements = append(statements, statement)
		}
	}
	if statements == nil {
		return f.Fix("Collect statistics where the table is kept, or copy it into a table that has them.")
	}
	return f.Offer(a.Profile.Remedies.Analyze, statements...)
}

// columnList writes keys as columns of scan's table, or returns "" if one is anything else.
func columnList(scan *operator, keys []*plan.Expr) string {
	var columns []string
	for _, key := range keys {
		key = key.Bare()
		if !key.Is(plan.ColumnRef) || key.Scan == nil || key.Scan.Reads.Table != scan.Reads.Table {
			return ""
		}
		if name := sqltext.Quote(key.Name); !slices.Contains(columns, name) {
			columns = append(columns, name)
		}
	}
	return strings.Join(columns, ", ")
}

// objectName makes a name for an index or statistics on a table's column.
func objectName(scan *operator, column *plan.Expr, suffix string) string {
	return sqltext.Quote(scan.Relation() + "_" + column.Name + "_" + suffix)
}

// hotValues is the query that finds the commonest values of a key, or "" if the key is not of one table.
func hotValues(keys []*plan.Expr) string {
	scans := scansOf(keys...)
	if len(scans) != 1 {
		return ""
	}
	var terms []string
	for _, key := range keys {
		terms = append(terms, sqltext.Expression(key))
	}
	if slices.Contains(terms, "") {
		return ""
	}
	list := strings.Join(terms, ", ")
	return "SELECT " + list + ", count(*) AS n FROM " + target(scans[0]) + " GROUP BY " + list + " ORDER BY n DESC LIMIT 10;"
}

// keyring keeps a report's advice on distribution keys from contradicting itself or the plan.
type keyring struct {
	settled map[plan.Table]bool // a join relies on the present key, a primary key fixes it, or another fix has changed it
	skewed  map[string]bool     // the fingerprints of keys that piled rows up
}

func newKeyring(a *pass) *keyring {
	k := &keyring{settled: map[plan.Table]bool{}, skewed: map[string]bool{}}
	for _, op := range a.Operators {
		if op.Reads != nil && op.Reads.Indexed && strings.Contains(op.Printed, "_pkey") {
			k.settled[op.Reads.Table] = true
		}
		if op.Kind != plan.Join || len(op.Inputs) < 2 || broadcastsFor(op) {
			continue
		}
		for _, side := range op.Inputs[:2] {
			if scan := a.Base(side); scan != nil && scan.Stage == op.Stage && !hasCopies(a, op, otherSide(op, side)) {
				k.settled[scan.Reads.Table] = true
			}
		}
	}
	return k
}

func broadcastsFor(join *operator) bool {
	return slices.ContainsFunc(join.Inputs, func(side *operator) bool {
		x := analyzer.Arrival(side)
		return x != nil && x.Movement == plan.Broadcast
	})
}

// hasCopies reports whether a join's side is on every worker already, so that the join relies on no key.
func hasCopies(a *pass, join, side *operator) bool {
	scan := a.Base(side)
	return join.Joins.Label == "DS_DIST_ALL_NONE" || scan != nil && scan.Reads.Replicated
}

// move is an input of a join, with the keys by which it would have to be stored so as to stay in place.
type move struct {
	input *operator
	keys  []*plan.Expr
}

// keyColumns returns the columns by which a move's table could be stored, or "" if its key must not be changed to them.
func keyColumns(a *pass, m move) string {
	scan, k := a.Base(m.input), analyzer.Shared(a, newKeyring)
	skewed := slices.ContainsFunc(m.keys, func(key *plan.Expr) bool { return k.skewed[key.Fingerprint()] })
	if !managed(scan) || k.settled[scan.Reads.Table] || len(m.keys) == 0 || skewed {
		return ""
	}
	if a.Profile.KeyIsOneColumn {
		return columnList(scan, m.keys[:1])
	}
	return columnList(scan, m.keys)
}

// distribute returns the statements that store the sides of one join by their keys, for the sides that allow one.
func distribute(a *pass, moves ...move) (statements []string) {
	if len(moves) == 2 && sameTable(a.Base(moves[0].input), a.Base(moves[1].input)) {
		if keyColumns(a, moves[0]) != keyColumns(a, moves[1]) { // it would need two keys
			return nil
		}
	}
	for _, m := range moves {
		if columns := keyColumns(a, m); columns != "" {
			scan := a.Base(m.input)
			analyzer.Shared(a, newKeyring).settled[scan.Reads.Table] = true
			statements = append(statements, a.Profile.Remedies.Distribute.Statement(target(scan), columns))
		}
	}
	return statements
}

func sameTable(x, y *operator) bool { return x != nil && y != nil && x.Reads.Table == y.Reads.Table }

const chooseTogether = "To choose the keys for all your queries together, give their plans to planscope workload, or drop them all on the page."

// A table with more rows than this takes too much room, and too long to load, to keep a copy on every worker.
const replicableRows = 5e6

// offerReplica advises a copy on every worker for a table that is known to be small and looks like a dimension.
func offerReplica(a *pass, f *finding, input *operator, against plan.Figure) *finding {
	const smaller = 5
	scan, k := a.Base(input), analyzer.Shared(a, newKeyring)
	if !managed(scan) || scan.Where != nil || scan.Reads.Partitioned || scan.Reads.NoStatistics || k.settled[scan.Reads.Table] {
		return f
	}
	staging := slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(target(scan)), func(r rune) bool { return r < 'a' || r > 'z' }),
		func(word string) bool {
			return slices.Contains([]string{"stg", "stage", "staging", "tmp", "temp", "raw"}, word)
		})
	if rows := scan.Output().Value; staging || rows > replicableRows || rows*smaller > against.Value {
		return f
	}
	k.settled[scan.Reads.Table] = true
	return f.Run(a.Profile.Remedies.Replicate, target(scan)).But(chooseTogether)
}

// A sorted Parquet file is skipped in row groups of this size.
const rowGroupBytes = 128 * megabyte

// offerOrder advises storing a table so that a test on its bare column can skip most of it.
func offerOrder(a *pass, f *finding, scan *operator, column *plan.Expr) *finding {
	remedies, name := a.Profile.Remedies, sqltext.Quote(column.Name)
	order := remedies.Order[scan.Reads.Connector]
	switch {
	case scan.Reads.Connector == plan.Iceberg && scan.Reads.Bytes.Known() && scan.Reads.Bytes.Value < rowGroupBytes:
		return f.Fix("Partition or bucket the table by " + name + ". It is too small for a sort order to let any of it be skipped.")
	case managed(scan) && order.Offered():
		return f.Run(order, target(scan), name, sqltext.String(name))
	case managed(scan) && remedies.Index.Offered():
		return f.Run(remedies.Index, target(scan), name, objectName(scan, column, "idx"))
	}
	return f.Fix("Write the table sorted or partitioned by " + wording.Expression(column) + ", so that most of it can be skipped.")
}
