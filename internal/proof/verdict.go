package proof

// What an output proves of two plans. The result is called the same only if every step is there, every check holds,
// no row differs, and the fingerprints are those of the two plans' own statements.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Status is what a proof comes to.
type Status string

// The statuses.
const (
	Same             Status = "same"
	Different        Status = "different"
	AssumptionFailed Status = "assumption_failed" // though the rows may be the same for today's data
	Unproved         Status = "unproved"
)

// Verdict is what a proof says of two plans.
type Verdict struct {
	Status   Status `json:"status"`
	Headline string `json:"headline"` // without a full stop
	Detail   string `json:"detail"`
	Rounded  bool   `json:"rounded,omitempty"` // sums of floating-point numbers agree only after rounding

	OfThese bool `json:"-"` // the proof is of these two plans' statements
}

// Judge returns nil unless the second plan came from a proof script.
func Judge(before, after *plan.Plan) *Verdict {
	p := after.Proof
	if p == nil {
		return nil
	}
	if doubt := doubtOf(before, after); doubt != "" {
		return &Verdict{Status: Unproved, Headline: "Not proved", Detail: doubt}
	}
	statement := parse(before.Statement.In(before.SQL), before.Engine)
	rewrite := RewriteFor(before, p)
	v := &Verdict{OfThese: true}
	failed, differences := describeFailures(before, rewrite, p.Checks), describeDifferences(p.Counts)
	switch {
	case differences != "":
		v.Status, v.Headline, v.Detail = Different, "Different result", differences+" "+failed
		if failed == "" {
			v.Detail += innocentCause(statement)
		}
	case failed != "":
		v.Status, v.Headline, v.Detail = AssumptionFailed, "An assumption fails", failed+" So the fix is not safe to use."
	case p.Missing > 0 || p.Counts == nil || p.Explained == "":
		v.Status, v.Headline, v.Detail = Unproved, "Not proved", describeGap(p)
	case slices.ContainsFunc(p.Counts, func(c plan.ProofCount) bool { return c.Common < c.Original }):
		v.Status, v.Headline = Unproved, "Not proved"
		v.Detail = "Both queries give as many rows, but some either differ or repeat. " +
			"On Redshift, the script can tell which only if the query lists its columns in place of *."
	default:
		v.confirm(p, rewrite, statement.Writes() != nil)
	}
	v.Detail = strings.TrimSpace(v.Detail)
	return v
}

// doubtOf says why a proof cannot be taken for one of these two plans, or nothing.
func doubtOf(before, after *plan.Plan) string {
	switch p := after.Proof; {
	case !before.Bound():
		return "The first plan lacks its SQL, so the proof cannot be matched to it. Add the SQL."
	case FingerprintOf(before) != p.Original:
		return "This output is from the proof of another query. Make the script for this one, and run that."
	case after.SQL == "":
		return "This output is from the proof of another fix than those offered now. Add the SQL of that fix to the second plan."
	case FingerprintOf(after) != p.Fixed:
		return "The second plan is not of the query that the script compared."
	}
	return ""
}

// RewriteFor finds the rewrite of a plan that a proof is of, or returns nil.
func RewriteFor(of *plan.Plan, p *plan.Proof) *plan.Rewrite {
	for _, finding := range of.Findings {
		for _, fix := range finding.Fixes {
			r := fix.Rewrite
			if r != nil && Fingerprint(r.SQL, of.Engine) == p.Fixed && Fingerprint(r.Original, of.Engine) == p.Original {
				return r
			}
		}
	}
	return nil
}

func (v *Verdict) confirm(p *plan.Proof, rewrite *plan.Rewrite, writes bool) {
	v.Status, v.Headline = Same, "Same result"
	sum := total(p.Counts)
	switch {
	case writes && sum.Original == 0:
		v.Detail = "Neither statement would change a row now, so this shows little."
	case writes:
		v.Detail = "Both statements would write the same " + rows(sum.Original) + "."
	case sum.Original == 0:
		v.Detail = "Neither query returns a row, so this shows little."
	default:
		v.Detail = "Both queries return the same " + rows(sum.Original) + "."
	}
	if inexact := sum.Common - sum.Exact; inexact > 0 {
		v.Rounded = true
		v.Detail += " In " + rows(inexact) + ", sums of floating-point numbers agree only to " + roundedDigits +
			" digits, since their terms are added in another order."
	}
	switch n := len(p.Checks); {
	case n == 1:
		v.Detail += " The assumption holds."
	case n == 2:
		v.Detail += " Both assumptions hold."
	case n > 2:
		v.Detail += " All " + wording.Plural(n, "assumption") + " hold."
	}
	if rewrite == nil {
		return
	}
	for _, assumption := range rewrite.Assumes {
		if assumption.Check == "" {
			v.Detail += " This could not be checked: " + assumption.Text
		}
	}
	if rewrite.Result == plan.Changes {
		v.Detail += " On other data, this fix can change the result."
	}
}

func total(counts []plan.ProofCount) (sum plan.ProofCount) {
	for _, c := range counts {
		sum.Original, sum.Fixed = sum.Original+c.Original, sum.Fixed+c.Fixed
		sum.Common, sum.Exact = sum.Common+c.Common, sum.Exact+c.Exact
		sum.Distinct = sum.Distinct || c.Distinct
	}
	return sum
}

func rows(n int64) string { return wording.Plural(int(n), "row") }

// describeDifferences is empty unless the rows surely differ.
func describeDifferences(counts []plan.ProofCount) string {
	differs := func(c plan.ProofCount) bool { return c.Original != c.Fixed || !c.Distinct && c.Common < c.Original }
	sum := total(counts)
	switch {
	case !slices.ContainsFunc(counts, differs):
		return ""
	case sum.Distinct:
		return fmt.Sprintf("The original gives %s, and the fixed query %s.", rows(sum.Original), rows(sum.Fixed))
	}
	return fmt.Sprintf("The original gives %s. The fixed query lacks %s of them, and has %s that the original does not.",
		rows(sum.Original), wording.Number(int(sum.Original-sum.Common)), rows(sum.Fixed-sum.Common))
}

// describeFailures quotes the assumptions that do not hold. The rewrite may be nil.
func describeFailures(of *plan.Plan, rewrite *plan.Rewrite, checks []plan.ProofCheck) string {
	var sentences []string
	for i, check := range checks {
		if check.Holds {
			continue
		}
		sentence := fmt.Sprintf("Assumption %d of the script does not hold.", i+1)
		if rewrite != nil {
			for _, assumption := range rewrite.Assumes {
				if Fingerprint(assumption.Check, of.Engine) == check.Fingerprint {
					sentence = "This does not hold: “" + strings.TrimSuffix(assumption.Text, ".") + "”."
				}
			}
		}
		sentences = append(sentences, sentence)
	}
	return strings.Join(sentences, " ")
}

func describeGap(p *plan.Proof) string {
	gap := "The output lacks the comparison of the rows"
	if p.Counts != nil {
		gap = "The output lacks " + wording.Plural(max(p.Missing, 1), "step") + " of the script"
	}
	if p.Error != "" {
		return gap + ". A statement failed with “" + p.Error + "”."
	}
	return gap + ". Run the whole script, and paste all of its output."
}

// innocentCause names what can make two runs of even the same statement differ, or nothing.
func innocentCause(s *sql.Statement) string {
	const twoRuns = "Two runs of the original can differ too, because "
	cause := ""
	for n := range s.Root.Nodes() {
		switch {
		case n.Is(sql.Limit), n.Is(sql.Offset):
			return twoRuns + "its LIMIT may keep any of the rows that tie. To be sure, order by a unique column too, and prove that."
		case !n.Is(sql.Call):
		case n.Function() == sql.Volatile:
			cause = twoRuns + n.Name + "() gives another value each time."
		case n.Function() == sql.Picking, n.Function() == sql.Numbering:
			cause = twoRuns + n.Name + "() depends on the order of rows that tie."
		}
	}
	return cause
}
