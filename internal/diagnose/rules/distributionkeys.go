package rules

// Advice on how a table is spread over the workers. A table has only one way, so the findings must agree on it.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

// keyring keeps a report's advice on distribution keys from contradicting itself or the plan.
type keyring struct {
	// settled holds the tables whose key must stay: a join relies on it, a primary key fixes it, or another fix has
	// changed it.
	settled map[plan.Table]bool
	skewed  map[string]bool // the fingerprints of keys that piled rows up
}

func newKeyring(a *pass) *keyring {
	k := &keyring{settled: map[plan.Table]bool{}, skewed: map[string]bool{}}
	for _, op := range a.Operators {
		if op.Reads != nil && op.Reads.Indexed && strings.Contains(op.Printed, "_pkey") {
			k.settled[op.Reads.Table] = true
		}
		if !isWholeJoin(op) || slices.ContainsFunc(op.Inputs, isBroadcast) {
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

const chooseTogether = "To choose the keys for all your queries together, give their plans to planscope workload, " +
	"or drop them all on the page."

// A table with more rows than this takes too much room, and too long to load, to keep a copy on every worker.
const replicableRows = 5e6

// offerReplica advises a copy on every worker for a table that is known to be small and looks like a dimension.
func offerReplica(a *pass, f *finding, input *operator, against plan.Figure) *finding {
	const smaller = 5
	scan, k := a.Base(input), analyzer.Shared(a, newKeyring)
	if !managed(scan) || k.settled[scan.Reads.Table] || isStaging(scan) {
		return f
	}
	if scan.Where != nil || scan.Reads.Partitioned || scan.Reads.NoStatistics { // its rows may not be all that it has
		return f
	}
	if rows := scan.Output().Value; rows > replicableRows || rows*smaller > against.Value {
		return f
	}
	k.settled[scan.Reads.Table] = true
	return f.Run(a.Profile.Remedies.Replicate, target(scan)).But(chooseTogether)
}

// isStaging knows by its name a table that is loaded anew all the time, which copies would make slow.
func isStaging(scan *operator) bool {
	notLetter := func(r rune) bool { return r < 'a' || r > 'z' }
	for _, word := range strings.FieldsFunc(strings.ToLower(target(scan)), notLetter) {
		switch word {
		case "stg", "stage", "staging", "tmp", "temp", "raw":
			return true
		}
	}
	return false
}
