package compare

// If the second plan is the output of a proof script, what that proves comes before all else.

import (
	"github.com/planscope/planscope/internal/proof"
	"github.com/planscope/planscope/plan"
)

// proved reports whether a proof shows the same result.
func (c *Comparison) proved() bool { return c.Proof != nil && c.Proof.Status == proof.Same }

// Disproved reports whether there is a proof, and it does not show the same result.
func (c *Comparison) Disproved() bool { return c.Proof != nil && !c.proved() }

// skipsWrite reports whether one plan is of a whole write, and the other of its SELECT alone.
func (c *Comparison) skipsWrite() bool {
	selectsOnly := func(p *plan.Plan) bool { return p.Proof != nil && p.Proof.Explained == plan.SelectOnly }
	return selectsOnly(c.Before) != selectsOnly(c.After)
}

func (c *Comparison) proofSentences() []string {
	if c.Proof == nil {
		return nil
	}
	return []string{c.Proof.Headline + c.gain() + ".", c.Proof.Detail}
}

// gain ends the headline of a proof. How fast a wrong answer comes is no news.
func (c *Comparison) gain() string {
	if !c.proved() {
		return ""
	}
	switch wall, cpu := c.total(wallTime), c.total(cpuTime); c.Outcome {
	case Faster:
		return ", " + wall.times() + "faster"
	case Slower:
		return ", but " + wall.times() + "slower"
	case Cheaper:
		return ", with " + cpu.times() + "less work"
	case Dearer:
		return ", but with " + cpu.times() + "more work"
	case Unchanged:
		return ", but no faster"
	}
	return ""
}
