package session

// What the user means by a paste: to open a plan, or to add to the text that is there.

import (
	"errors"

	"github.com/planscope/planscope/parser"
)

// checkPaste fails unless a paste is a plan of its own. Its texts are what stands before the paste, the paste, and
// what stands after it.
func checkPaste(c *call) error {
	if len(c.texts) != 3 {
		return errors.New("a paste needs the text on both sides of it")
	}
	head, paste, tail := c.texts[0], c.texts[1], c.texts[2]
	alone := count(paste)
	if alone.plans == 0 {
		return errors.New("the paste is no plan")
	}
	if completes(count(head+tail), alone, count(head+paste+tail)) {
		return errors.New("the paste is a part of the plan around it")
	}
	return nil
}

// completes reports whether a paste became part of a plan that was there. It cannot be told from the paste alone,
// since nearly any part of a plan reads as a plan.
func completes(without, alone, with contents) bool {
	joined := with.plans < max(without.plans, 1)+alone.plans
	// A line that was cut in two can count on both sides.
	grew := with.operators > alone.operators && with.operators >= without.operators+alone.operators-1
	mended := without.plans == 0 || with.flaws < without.flaws+alone.flaws
	return joined && grew && mended
}

// contents is how much a text holds. One that is refused holds nothing.
type contents struct{ plans, operators, flaws int }

func count(text string) (n contents) {
	plans, err := parser.Parse(text, "")
	if err != nil {
		return n
	}
	for _, p := range plans {
		n.plans++
		n.operators += len(p.Operators)
		n.flaws += len(p.Notices)
	}
	return n
}
