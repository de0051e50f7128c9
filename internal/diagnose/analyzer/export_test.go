package analyzer

import "math/rand/v2"

// WordInAnotherOrder is a last rule that has the findings of all the others worded at once, in a random order.
func WordInAnotherOrder(random *rand.Rand) *Rule {
	return &Rule{Run: func(a *Pass) {
		for _, i := range random.Perm(len(a.cases)) {
			suspect := a.cases[i].first
			worded := suspect.Explain()
			suspect.Explain = func() *Finding { return worded }
		}
	}}
}
