package plan

import "strings"

// Proof is what a proof script printed above a plan. It names statements and checks only by their fingerprints, so it
// says nothing until it is held against the statements themselves.
type Proof struct {
	Line            int    // of its first record
	Original, Fixed string // the fingerprints of the two statements
	Explained       Explained
	Checks          []ProofCheck
	Counts          []ProofCount // one for each comparison; only a MERGE has several
	Missing         int          // steps whose record is not in the output
	Error           string       // the first that the engine gave
}

// Explained says what the plan below a proof is of. It is empty if the output does not say.
type Explained string

// What a script can explain without writing. The values are stored in links, so they never change.
const (
	WholeRun   Explained = "run"      // the fixed query, with actuals
	SelectOnly Explained = "select"   // the query whose rows a write would store
	NotRun     Explained = "estimate" // the fixed statement, without actuals
)

// ProofCheck is the answer to the check of one assumption.
type ProofCheck struct {
	Fingerprint string
	Holds       bool
}

// ProofCount compares two sets of rows.
type ProofCount struct {
	Original, Fixed int64 // the rows of each
	Common          int64 // that both have, once sums of floating-point numbers are rounded
	Exact           int64 // that both have without rounding
	Distinct        bool  // Common counts equal rows once, so it can be too low
}

// Place returns where in the plan's SQL the statement stands that a rewrite replaces.
func (p *Plan) Place(r *Rewrite) Excerpt {
	// It overlaps the bound statement, but has no EXPLAIN, and may have comments around it.
	from := max(strings.LastIndex(p.SQL[:min(p.Statement.To+len(r.Original)-1, len(p.SQL))], r.Original), 0)
	return Excerpt{from, min(from+len(r.Original), len(p.SQL))}
}

// Edited returns the plan's SQL with a rewrite in the place of its statement.
func (p *Plan) Edited(r *Rewrite) string {
	place := p.Place(r)
	return p.SQL[:place.From] + r.SQL + p.SQL[place.To:]
}
