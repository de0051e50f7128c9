package advisor

// No plan names a table's key. But a side that stayed in place for a join must have lain right, and one that moved
// must not have. The present keys are taken to be those that leave the least of this unexplained.

import "github.com/planscope/planscope/plan"

// What is held against a guess. A key that no plan calls for stays unknown, and two hashed tables are likelier than a
// replicated one, unless the table's rows look like a whole copy.
const (
	missedMove     = 10.0 // rows that had to move stayed
	needlessMove   = 4.0  // optimizers do make these
	guessedHash    = 0.45
	perColumn      = 0.05 // less, since a key of more columns claims less
	guessedReplica = 1.0
	guessedWhole   = 0.1
	tieBreak       = 1e-3
)

// misfit follows the plan's own exchanges under a design, and scores what they contradict.
func (f *flow) misfit(d design) (score float64) {
	count := func(wrong bool, penalty float64) {
		if wrong {
			score += penalty
		}
	}
	arrivedAs := func(at int, lying layout) layout {
		switch n := &f.nodes[at]; n.moved {
		case plan.Gather:
			return layout{place: together}
		case plan.Broadcast:
			count(lying.place == everywhere && len(n.scans) > 0, missedMove)
			return layout{place: everywhere}
		case plan.Redistribute:
			count(lying.place == everywhere && len(n.scans) > 0 || lying.equal(hashedBy(n.sentBy)), needlessMove)
			return hashedBy(n.sentBy)
		}
		return lying
	}
	arrived := func(at int) layout { return arrivedAs(at, f.lying[at]) }
	for i := range f.nodes {
		n := &f.nodes[i]
		switch n.kind {
		case joinStep:
			probe, build := arrivedAs(n.inputs[0], f.offered(n, 0)), arrivedAs(n.inputs[1], f.offered(n, 1))
			result, met := n.meetInPlace(probe, build)
			if !met {
				// ORCA shows a replicated side that must be there only once as staying in place.
				count(!probe.within(n.by) && probe.place != everywhere, missedMove)
				count(!build.within(n.by) && build.place != everywhere, missedMove)
				count(probe.within(n.by) && build.within(n.by) && !probe.equal(build), missedMove)
				if probe.place == everywhere {
					result = build
				}
			}
			f.lying[i] = f.joined(n, result)
		case groupStep:
			if n.silent { // it says nothing of the keys
				f.lying[i], _ = f.replanGroup(n)
				continue
			}
			input, lying := n.inputs[0], f.offered(n, 0)
			count(f.nodes[input].moved != "" && lying.within(n.by), needlessMove)
			f.lying[i] = arrivedAs(input, lying)
			count(f.nodes[input].moved == "" && !f.lying[i].groups(n.by), missedMove)
		case broadcastStep, shuffleStep, insertStep, modifyStep:
			f.lying[i] = arrived(n.inputs[0])
		default:
			f.lying[i] = f.passOn(i, d)
			count(n.kind == scanStep && len(n.by) > 0 && !f.lying[i].groups(n.by), needlessMove)
			gathersCopies := n.fromSeveral && f.lying[n.inputs[0]].place == everywhere
			count(gathersCopies && !n.countedOnce && len(n.scans) > 0, missedMove)
		}
	}
	return score
}

func (a *Advisor) inferPresent() {
	p := a.problem(func(f *flow, d design) float64 { return f.misfit(d) })
	for i, t := range a.all {
		for option, key := range t.options {
			if cost, possible := a.doubt(t, key); possible {
				p.choices[i] = append(p.choices[i], choice{option, cost + tieBreak*float64(option)})
			}
		}
	}
	a.present, _ = p.solve()
}

// doubt is what speaks against a key being the present one, before any plan is asked.
func (a *Advisor) doubt(t *table, key Key) (cost float64, possible bool) {
	switch {
	case t.keyIsDeclared():
		return 0, key.Equal(t.declared.Key)
	case key.Style == Replicated && t.seenReplicated:
		return 0, true
	case t.seenReplicated:
		return missedMove, key.Style != Random
	case key.Style == Replicated && t.looksWhole:
		return guessedWhole, a.infersReplicas()
	case key.Style == Replicated:
		return guessedReplica, a.infersReplicas()
	case key.Style == Hash:
		return guessedHash - perColumn*float64(len(key.Columns)), true
	}
	return 0, key.Style == Unknown
}
