package plan

// Hotspot is work that belongs together: an operator with its partners, such as a join with its hash table or an
// aggregate with its partial step; and with them all the scans of its table, or all the joins on its key.
type Hotspot struct {
	Top       *Operator   // of those that are counted, the one with the most work
	Count     int         // partners do not count
	Operators []*Operator // partners included
	Share     Figure
}

// Stages lists the stages that hold the operators, in the order of the plan.
func (h Hotspot) Stages() (stages []*Stage) {
	seen := map[*Stage]bool{}
	for _, op := range h.Operators {
		if !seen[op.Stage] {
			seen[op.Stage], stages = true, append(stages, op.Stage)
		}
	}
	return stages
}

// Hotspots returns up to n places with the most work, most first.
func (p *Plan) Hotspots(n int) []Hotspot {
	var spots []*Hotspot
	byLead := make([]*Hotspot, len(p.Operators))
	byLikeness := map[string]*Hotspot{}
	for _, op := range p.Operators {
		lead := op.lead()
		spot := byLead[lead.Index]
		if spot == nil {
			like := lead.likeness()
			spot = byLikeness[like]
			if spot == nil || like == "" {
				spot = &Hotspot{Top: lead}
				spots, byLikeness[like] = append(spots, spot), spot
			}
			byLead[lead.Index] = spot
		}
		spot.Operators = append(spot.Operators, op)
		spot.Share = spot.Share.Plus(op.Share)
		if op == lead {
			spot.Count++
		}
		if lead.Share.Value > spot.Top.Share.Value {
			spot.Top = lead
		}
	}
	var largest []Hotspot
	for _, spot := range Largest(spots, n, func(spot *Hotspot) float64 { return spot.Share.Value }) {
		if spot.Share.Value != 0 {
			largest = append(largest, *spot)
		}
	}
	return largest
}

// likeness is the same for the scans of one table, and for the joins on one key. Other operators have none.
func (op *Operator) likeness() string {
	switch {
	case op.Reads != nil && op.Table != "":
		table := op.Reads.Table
		return table.Catalog + "\n" + table.Schema + "\n" + table.Name
	case op.Kind == Join && len(op.Joins.ProbeBy) > 0:
		return op.Name + " on " + op.Joins.ProbeBy[0].Fingerprint()
	}
	return ""
}

// lead returns the operator that op is a partner of, or op itself.
func (op *Operator) lead() *Operator {
	const mostRelays = 8
	switch {
	case op.Kind == Hash && op.Consumer != nil:
		return op.Consumer
	case op.Variant == OverPartitions && len(op.Inputs) > 1:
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
