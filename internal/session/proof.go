package session

// Proving a fix: the script goes out through a dialog, and its output comes back as the plan to compare with.

import (
	"errors"
	"strconv"
	"strings"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/proof"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/panel"
)

// namedFix reads the argument, which is a finding's ID and the index of a fix that has a rewrite.
func (c *call) namedFix() (*plan.Plan, plan.Fix, error) {
	p := c.sides[max(min(c.Side, len(c.sides)-1), 0)].plan
	id, number, _ := strings.Cut(c.Argument, " ")
	for _, finding := range p.Findings {
		for i, fix := range finding.Fixes {
			if finding.ID == id && strconv.Itoa(i) == number && fix.Rewrite != nil {
				return p, fix, nil
			}
		}
	}
	return nil, plan.Fix{}, errors.New("the plan has no such fix")
}

func showChange(c *call) error {
	p, fix, err := c.namedFix()
	if err != nil {
		return err
	}
	return c.dialog(func(w *panel.Panel) {
		w.Plan = p
		w.Change(fix)
	})
}

func offerProof(c *call) error {
	p, fix, err := c.namedFix()
	if err != nil {
		return err
	}
	script, lack := planscope.ProofScript(p, fix)
	return c.dialog(func(w *panel.Panel) { w.OfferProof(fix, script, lack) })
}

// findOriginal says which plan that is shown an output is to be compared with. The argument is the output. One that is
// of neither stays with the first, whose comparison then says so.
func findOriginal(c *call) error {
	_, runs, _ := proof.Cut(c.Argument, func(string) bool { return false })
	for i, s := range c.sides {
		if runs != nil && runs[len(runs)-1].Original == proof.FingerprintOf(s.plan) {
			c.response.Side = i
			break
		}
	}
	return nil
}

// The script would pass for a plan's SQL.
var proofScript = supplement{
	name: "The script",
	is:   func(text string) bool { return proof.IsScript(text) && !holdsPlan(text) },
	add: func(text, _ string, _ plan.Engine, _ int) (string, []string) {
		return text, []string{"This is the proof script itself. Run it in your database, and paste its output."}
	},
	doubt: func(*plan.Plan) string { return "" },
}

// addFixedSQL gives the output of a proof its fixed query. The page keeps that text in place of the one that was pasted,
// so that a link still proves the same when a later release rewrites the query in another way.
func (c *call) addFixedSQL(i int, report, first *planscope.Report) (*planscope.Report, error) {
	text := planscope.WithFixedSQL(c.texts[i], report, first.Plans...)
	if text == c.texts[i] {
		return report, nil
	}
	c.texts[i], c.parts["record"+strconv.Itoa(i)] = text, text
	return planscope.Read(text, c.view.Engine)
}
