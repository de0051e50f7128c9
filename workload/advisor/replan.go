package advisor

// Planning a query again under other keys. The order of its joins and the rows of each step stay as they were; only
// the exchanges are chosen anew, from the bottom up, as the engine would choose them.

import (
	"cmp"
	"math"
	"slices"

	"github.com/planscope/planscope/plan"
)

type place uint8

const (
	scattered place = iota
	hashed
	everywhere
	together // on one worker
)

// layout is how a step's rows lie.
type layout struct {
	place place
	by    []class
	// padded says that an outer join has since added rows with nulls, which lie wherever their other side did.
	padded bool
}

func hashedBy(keys []class) layout { return layout{place: hashed, by: keys} }

// offered gives how an input's rows lie, as far as step n can use that. After an outer join, the two columns that it
// set equal are still alike to a join, in which a null matches nothing, unless the plan shows that the optimizer does
// not see it. But a group needs its nulls together.
func (f *flow) offered(n *node, side int) layout {
	lying := f.lying[n.inputs[side]]
	needsSolid := n.kind == groupStep || f.nodes[n.inputs[side]].moved == plan.Redistribute
	if lying.padded && needsSolid && lying.within(n.by) && !lying.within(n.solid[side]) {
		return layout{}
	}
	return lying
}

// joined gives the layout of a join's result.
func (f *flow) joined(n *node, result layout) layout {
	result.padded = n.outer || f.lying[n.inputs[0]].padded || f.lying[n.inputs[1]].padded
	return result
}

// within reports whether rows that agree on the keys are on one worker because of their hash.
func (l layout) within(keys []class) bool { return l.place == hashed && subset(l.by, keys) }

func (l layout) equal(other layout) bool {
	return l.place == other.place && slices.Equal(l.by, other.by)
}

func (l layout) groups(keys []class) bool {
	return l.place == everywhere || l.place == together || l.within(keys)
}

// design holds the chosen option of each table.
type design []int

// replan returns what the query would move. If each is not nil, it is told the part of every step.
func (f *flow) replan(d design, each func(n *node, moved Volume)) (total Volume) {
	for i := range f.nodes {
		n := &f.nodes[i]
		var moved Volume
		switch n.kind {
		case joinStep:
			f.lying[i], moved = f.replanJoin(n)
			f.lying[i] = f.joined(n, f.lying[i])
		case groupStep:
			f.lying[i], moved = f.replanGroup(n)
		case broadcastStep:
			f.lying[i] = layout{place: everywhere}
			if f.lying[n.inputs[0]].place != everywhere {
				moved = f.nodes[n.inputs[0]].output.times(f.copies)
			}
		case shuffleStep:
			f.lying[i], moved = layout{}, f.nodes[n.inputs[0]].output
		case insertStep, modifyStep:
			f.lying[i], moved = layout{}, f.replanWrite(n, d)
		default:
			f.lying[i] = f.passOn(i, d)
		}
		total = total.plus(moved)
		if each != nil {
			each(n, moved)
		}
	}
	return total
}

// passOn gives the layout of a step that moves nothing which counts.
func (f *flow) passOn(at int, d design) layout {
	n := &f.nodes[at]
	switch n.kind {
	case scanStep:
		return f.stored(at, d[n.table])
	case constantStep:
		return layout{place: everywhere}
	case gatherStep:
		return layout{place: together}
	case relayStep:
		return f.lying[n.inputs[0]]
	case unionStep: // a plan does not print which columns of the branches line up, so their names decide
		first := f.lying[n.inputs[0]]
		sameName := func(a, b class) bool { return f.names[a] == f.names[b] }
		for _, in := range n.inputs[1:] {
			if f.lying[in].place != first.place || !slices.EqualFunc(f.lying[in].by, first.by, sameName) {
				return layout{}
			}
		}
		return first
	}
	return layout{}
}

// The planner aggregates in two stages if that sends less, and ORCA only if it sends less than half.
const orcaTwoStageGain = 2

func (f *flow) replanGroup(n *node) (layout, Volume) {
	input, lying := &f.nodes[n.inputs[0]], f.offered(n, 0)
	if lying.groups(n.by) {
		return lying, Volume{}
	}
	moved := input.output
	firstStage, gain := n.partial.times(f.copies), 1.0
	if f.optimizer == plan.ORCA {
		gain = orcaTwoStageGain
	}
	if firstStage.Rows > 0 && firstStage.Rows*gain < moved.Rows {
		moved = firstStage
	}
	return hashedBy(f.hashKey(n, input)), moved
}

// hashKey is what an exchange for n would hash by: as in the plan, which may use only a part of the keys.
func (f *flow) hashKey(n, input *node) []class {
	switch {
	case len(input.sentBy) > 0 && subset(input.sentBy, n.by):
		return input.sentBy
	case f.profile.KeyIsOneColumn && !n.silent:
		return n.by[:min(len(n.by), 1)]
	}
	return n.by
}

// route is one way to bring a join's sides together.
type route struct {
	result layout
	moved  Volume
	price  float64 // to the optimizer, which goes by its estimates
}

var impossible = route{result: layout{place: together}, price: math.Inf(1)}

func cheaper(a, b route) route {
	if b.price < a.price {
		return b
	}
	return a
}

// meetInPlace gives the layout of a join that needs no key, because a side is everywhere or both are on one worker.
func (n *node) meetInPlace(probe, build layout) (layout, bool) {
	switch {
	case build.place == everywhere && (!n.keepsBuild || probe.place >= everywhere):
		return probe, true
	case probe.place == everywhere && (!n.keepsProbe || build.place == together):
		return build, true
	}
	return probe, probe.place == together && build.place == together
}

func (f *flow) replanJoin(n *node) (layout, Volume) {
	probe, build := &f.nodes[n.inputs[0]], &f.nodes[n.inputs[1]]
	if result, met := n.meetInPlace(f.lying[n.inputs[0]], f.lying[n.inputs[1]]); met {
		return result, Volume{}
	}
	if f.isSerial(n) {
		return layout{place: together}, build.output
	}
	byKey, copyProbe, copyBuild := f.redistribute(n), impossible, impossible
	if !n.keepsProbe {
		copyProbe = f.broadcast(probe, f.lying[n.inputs[1]])
	}
	if !n.keepsBuild {
		copyBuild = f.broadcast(build, f.lying[n.inputs[0]])
	}
	// The plan shows what the optimizer preferred. That stands unless the new keys speak against it.
	chosen := byKey
	switch {
	case build.moved == plan.Broadcast && !n.keepsBuild && byKey.price >= n.presentPrice:
		chosen = copyBuild
	case probe.moved == plan.Broadcast && !n.keepsProbe && byKey.price >= n.presentPrice:
		chosen = copyProbe
	case build.moved == plan.Broadcast, probe.moved == plan.Broadcast, byKey.price > n.presentPrice, len(n.by) == 0:
		chosen = cheaper(byKey, cheaper(copyBuild, copyProbe))
	}
	if n.keepsProbe && n.keepsBuild && chosen.result.place == hashed { // either side's key can be null
		chosen.result = layout{}
	}
	return chosen.result, chosen.moved
}

// isSerial reports whether a join must gather its rows on one worker. It returns each row of a replicated side only
// once, which Greenplum can share out by the join's key, if there is one.
func (f *flow) isSerial(n *node) bool {
	probe, build := f.lying[n.inputs[0]], f.lying[n.inputs[1]]
	keepsCopies := n.keepsProbe && probe.place == everywhere && len(f.nodes[n.inputs[0]].scans) > 0
	return keepsCopies && build.place < everywhere && (f.outerReplicaIsSerial() || len(n.by) == 0)
}

// runsOnOneWorker reports whether a design leaves a join, or the whole query, to one worker. The second happens when
// all its tables are replicated, as any worker then has every row.
func (f *flow) runsOnOneWorker(d design) bool {
	f.replan(d, nil)
	scans, replicated := 0, 0
	for i := range f.nodes {
		switch n := &f.nodes[i]; n.kind {
		case joinStep:
			if f.isSerial(n) {
				return true
			}
		case outsideStep, insertStep, modifyStep:
			scans++
		case scanStep:
			scans++
			if f.lying[i].place == everywhere && len(n.by) == 0 { // a lookup by the key has always had one worker
				replicated++
			}
		default:
		}
	}
	return scans > 0 && replicated == scans
}

func (f *flow) redistribute(n *node) route {
	if len(n.by) == 0 {
		return impossible
	}
	sendBy := func(by []class) route {
		r := route{result: hashedBy(by)}
		for side, in := range n.inputs {
			// ORCA has each segment keep its share of a replicated table.
			filtered := f.lying[in].place == everywhere && f.optimizer == plan.ORCA
			if !filtered && !f.offered(n, side).equal(r.result) {
				r.moved, r.price = r.moved.plus(f.nodes[in].output), r.price+f.nodes[in].estimated.Bytes
			}
		}
		return r
	}
	best := impossible
	for side := range n.inputs {
		if lying := f.offered(n, side); lying.within(n.by) {
			best = cheaper(best, sendBy(lying.by))
		}
	}
	return cheaper(best, sendBy(f.hashKey(n, &f.nodes[n.inputs[0]])))
}

// ORCA charges about 16 times as much to send a byte to all segments as to one. Each segment adds about 3 more, for
// receiving it and hashing it. Above its limit of rows it broadcasts only where nothing else works.
const (
	orcaBroadcastPrice = 16
	orcaPricePerCopy   = 3
	orcaPenalty        = 1e9
)

func (f *flow) broadcast(side *node, other layout) route {
	price := side.estimated.Bytes * f.copies
	if f.optimizer == plan.ORCA {
		price = side.estimated.Bytes * (orcaBroadcastPrice + orcaPricePerCopy*f.copies)
		if side.estimated.Rows/f.runs > f.profile.Limits.Broadcast {
			price *= orcaPenalty
		}
	}
	return route{other, side.output.times(f.copies), price}
}

func (f *flow) replanWrite(n *node, d design) Volume {
	input, lying := &f.nodes[n.inputs[0]], f.lying[n.inputs[0]]
	key := f.all[n.table].options[d[n.table]]
	var inPlace bool
	switch {
	case key.Style == Replicated && lying.place != everywhere:
		return input.output.times(f.copies)
	case key.Style == Replicated:
		inPlace = true
	case n.kind == modifyStep:
		inPlace = slices.ContainsFunc(n.scans, func(scan int) bool {
			return f.nodes[scan].table == n.table && f.lying[scan].equal(lying)
		})
	case d[n.table] == f.present[n.table] && input.moved == "":
		inPlace = lying.equal(n.presentInput)
	case d[n.table] == f.present[n.table]:
		inPlace = len(input.sentBy) > 0 && slices.Equal(lying.by, input.sentBy)
	default: // a plan does not print which value goes into which column
		inPlace = key.Style == Hash &&
			slices.EqualFunc(lying.by, key.Columns, func(c class, name string) bool { return f.names[c] == name })
	}
	if inPlace {
		return Volume{}
	}
	return input.output
}

// calibrate notes how the query stands under the present keys, and counts one copy of the rows that the parser did
// not know to be on every worker.
func (f *flow) calibrate() {
	f.misfit(f.present)
	for i := range f.nodes {
		n := &f.nodes[i]
		if f.lying[i].place == everywhere && len(n.scans) > 0 && !n.countedOnce && n.moved == "" {
			n.output, n.estimated = n.output.times(1/f.copies), n.estimated.times(1/f.copies)
		}
		switch n.kind {
		case joinStep:
			n.presentPrice = f.redistribute(n).price
		case groupStep:
			if n.silent {
				_, n.unseen = f.replanGroup(n)
			}
		case insertStep:
			n.presentInput = f.lying[n.inputs[0]]
		}
	}
}

// observed is what the plan's own exchanges brought to a step, and those that it does not print.
func (f *flow) observed(n *node) (moved Volume) {
	for _, in := range n.inputs {
		switch input := &f.nodes[in]; input.moved {
		case plan.Redistribute, plan.Gather:
			moved = moved.plus(input.output)
		case plan.Broadcast:
			moved = moved.plus(input.output.times(cmp.Or(input.sentTo, f.copies)))
		}
	}
	return moved.plus(n.unseen)
}
