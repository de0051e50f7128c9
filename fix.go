package planscope

// The best fix of a plan as SQL to run, and the way from there to a proof.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/proof"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
)

// BestFix returns the first fix of the first warning if it can be run, and else the first rewrite that keeps the result.
// The error says why there is neither.
func BestFix(p *plan.Plan) (*plan.Finding, plan.Fix, error) {
	warnings := slices.DeleteFunc(slices.Clone(p.Findings), func(f *plan.Finding) bool { return !f.Alarms() })
	if len(warnings) == 0 {
		return nil, plan.Fix{}, fmt.Errorf("there is no fix, since nothing warns. %s", p.Verdict)
	}
	first, best := warnings[0], plan.Fix{}
	if len(first.Fixes) > 0 {
		best = first.Fixes[0]
	}
	if best.Rewrite != nil || best.Kind == plan.StatementFix || best.Kind == plan.SettingFix {
		return first, best, nil
	}
	for _, finding := range warnings {
		for _, fix := range finding.Fixes {
			if fix.Rewrite != nil && fix.Rewrite.Result != plan.Changes {
				return finding, fix, nil
			}
		}
	}
	why := "there is no fix to run as it is"
	switch {
	case best.Kind == plan.CheckFix:
		why = "there is no fix yet, since the cause is only suspected"
	case p.SQLRefusal != "":
		why += ". " + strings.TrimSuffix(p.SQLRefusal, ".")
	case !p.Bound():
		why = "there is no fixed query, since the plan came without its SQL"
	}
	return nil, plan.Fix{}, errors.New(strings.TrimSpace(why + ". " + first.Headline + " " + best.Advice + "\n" + best.SQL))
}

// ProofScript returns a script that only reads. It checks a rewrite's assumptions, compares its rows with the original's
// and explains it. Read its output with WithFixedSQL, and compare that plan with p.
func ProofScript(p *plan.Plan, fix plan.Fix) (string, error) {
	if fix.Rewrite == nil {
		return "", errors.New("this fix leaves the query as it is, so there is no result to prove; " +
			"run it, explain the query again, and compare the two plans")
	}
	return proof.Script(p, fix)
}

// WithFixedSQL returns a proof script's output with the fixed query that its plan is of, for Read. The output has only
// that query's fingerprint, so it is looked for among the rewrites of the original plans. Any other text stays as it is.
func WithFixedSQL(output string, read *Report, originals ...*plan.Plan) string {
	var additions []parser.Added
	for i, p := range read.Plans {
		// If the client echoed the statement, that says best what was explained.
		echoed := p.Bound() && (p.Proof == nil || p.Proof.Explained != plan.SelectOnly && p.Engine != plan.Redshift)
		if p.Proof == nil || p.AddedSQL != "" || echoed {
			continue
		}
		for _, original := range originals {
			rewrite := proof.RewriteFor(original, p.Proof)
			if rewrite == nil {
				continue
			}
			additions = append(additions, parser.Added{SQL: original.Edited(rewrite), Plan: i + 1})
			if p.FactsText == "" && original.FactsText != "" {
				additions = append(additions, parser.Added{Facts: original.FactsText, Plan: i + 1})
			}
			break
		}
	}
	if additions == nil {
		return output
	}
	return parser.Add(cmp.Or(read.Plans[0].Source, output), additions...)
}
