package plan

import "slices"

// Hotspot is work that belongs together: an operator with its partners, such as a join with its hash table or an
// aggregate with its partial step; and with them all the scans of its table, or all the joins on its key.
type Hotspot struct {
	Top   *Operator // of those that are counted, the one with the most work
	Count int       // partners do not count
	Share Figure
}

// Hotspots returns up to n places with the most work, most first.
func (p *Plan) Hotspots(n int) []Hotspot {
	type likeness struct {
		table     Table
		name, key string // of a join
		only      *Operator
	}
	var spots []Hotspot
	index := map[likeness]int{}
	for _, op := range p.Operators {
		lead := op.lead()
		like := likeness{only: lead}
		switch {
		case lead.Reads != nil && lead.Table != "":
			like = likeness{table: lead.Reads.Table}
		case lead.Kind == Join && len(lead.Joins.ProbeBy) > 0:
			like = likeness{name: lead.Name, key: lead.Joins.ProbeBy[0].Fingerprint()}
		}
		i, seen := index[like]
		if !seen {
			i, spots = len(spots), append(spots, Hotspot{Top: lead})
			index[like] = i
		}
		spot := &spots[i]
		spot.Share = spot.Share.Plus(op.Share)
		if op == lead {
			spot.Count++
		}
		if lead.Share.Value > spot.Top.Share.Value {
			spot.Top = lead
		}
	}
	share := func(spot Hotspot) float64 { return spot.Share.Value }
	return slices.DeleteFunc(Largest(spots, n, share), func(spot Hotspot) bool { return share(spot) == 0 })
}

// lead returns the operator that op is a partner of, or op itself.
func (op *Operator) lead() *Operator {
	const mostRelays = 8
	switch {
	case op.Kind == Hash && op.Consumer != nil:
		return op.Consumer
	case op.Variant == OverPartitions && len(op.Inputs) > 0:
		return op.Inputs[len(op.Inputs)-1]
	case op.Kind == Union && len(op.Inputs) > 0 && op.Inputs[0].Reads != nil && op.Inputs[0].Reads.PartitionOf != "":
		return op.Inputs[0]
	case op.Kind == Aggregate && !op.Partial:
		// The partial step has the rows, and so usually the time.
		below := op.Feed()
		for steps := 0; below != nil && below.Relays() && steps < mostRelays; steps++ {
			below = below.Feed()
		}
		if below != nil && below.Kind == Aggregate && below.Partial && below.Share.Value > op.Share.Value {
			return below
		}
	}
	return op
}
