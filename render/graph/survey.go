package graph

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// survey is what is worked out once for a plan, and shared by all the trial pictures of it.
// Its slices are indexed by operator.
type survey struct {
	plan    *plan.Plan
	options Options

	place    []int            // in plan.Flow, where all that feeds an operator follows it
	size     []int            // itself and all that feeds it
	interest []float64        // its share of the work, and more for a warning or a tag
	crowded  []bool           // it is, or feeds, an unremarkable one of many siblings
	source   []*plan.Operator // the scan that all its rows come from, if there is just one
	badges   map[*plan.Operator]*plan.Finding
	marked   []*plan.Operator // those with a badge, by the rank of its finding, and then those with a tag

	// Only a plan whose SQL has several steps has these.
	head         []*plan.Operator // with which its step starts
	stepInterest []float64        // of the step that it is the head of

	lineage *plan.Lineage // once a shared result has had to be named

	volume  func(*plan.Exchange) float64
	largest float64 // of the exchanges' volumes

	tables []string // sorted, once a name has had to be shortened
}

// What an operator's interest gains, beside shares of the work that add up to 1.
const (
	noteInterest         = 4
	firstWarningInterest = 2
	warningInterest      = 0.25
	tagInterest          = 0.03
	ownInterest          = 1e-9 // so that without figures, what does something comes before what relays
)

func newSurvey(p *plan.Plan, options Options) *survey {
	n := len(p.Operators)
	s := &survey{
		plan: p, options: options,
		place: make([]int, n), size: make([]int, n), interest: make([]float64, n), crowded: make([]bool, n),
		source: make([]*plan.Operator, n), badges: map[*plan.Operator]*plan.Finding{},
	}
	for i, op := range slices.Backward(p.Flow) {
		s.place[op.Index] = i
		s.size[op.Index]++
		if op.Consumer != nil {
			s.size[op.Consumer.Index] += s.size[op.Index]
		}
		if op.Reads != nil {
			s.source[op.Index] = op
		} else if feed := op.Feed(); feed != nil {
			s.source[op.Index] = s.source[feed.Index]
		} else if op.Kind == plan.Union || op.Variant == plan.OverPartitions {
			s.source[op.Index] = s.commonSource(op.Inputs)
		}
		s.interest[op.Index] = op.Share.Value
		if !op.Relays() {
			s.interest[op.Index] += ownInterest
		}
	}
	s.findMarks()
	s.findCrowds()
	s.findSteps()
	s.measureExchanges()
	return s
}

// commonSource returns a scan of the one table that all the inputs read, as partitions do.
func (s *survey) commonSource(inputs []*plan.Operator) (common *plan.Operator) {
	for _, in := range inputs {
		scan := s.source[in.Index]
		if scan == nil || common != nil && scan.Reads.Table != common.Reads.Table {
			return nil
		}
		common = scan
	}
	return common
}

func (s *survey) findMarks() {
	// A warning about more operators than this is about them as a whole, and singles out none.
	const few = 3
	bonus := float64(firstWarningInterest)
	for _, f := range s.plan.Findings {
		if !f.Alarms() || s.options.HideFindings || len(f.Operators) == 0 {
			continue
		}
		for _, op := range f.Operators {
			if s.badges[op] == nil {
				s.badges[op], s.marked = f, append(s.marked, op)
			}
			if len(f.Operators) <= few {
				s.interest[op.Index] += bonus
			}
		}
		bonus = warningInterest
	}
	if len(s.options.Tags) == 0 {
		return
	}
	for _, op := range s.plan.Operators {
		switch s.options.Tags[op].Class {
		case "":
			continue
		case Noted:
			s.interest[op.Index] += noteInterest
		default:
			s.interest[op.Index] += tagInterest
		}
		s.marked = append(s.marked, op)
	}
}

// findCrowds keeps many siblings together. To draw one with 3% of the work beside a card that holds the
// other 92% would send the eye to the wrong place.
func (s *survey) findCrowds() {
	// The stages that feed one stage are siblings too, as in a chain of joins, though it takes more to make a crowd.
	const crowdOfInputs, crowdOfStages = 7, 13
	below := slices.Clone(s.interest)
	senders := make([][]*plan.Operator, len(s.plan.Stages))
	for _, op := range slices.Backward(s.plan.Flow) {
		if up := op.Consumer; up != nil {
			below[up.Index] += below[op.Index]
			if up.Stage != op.Stage {
				senders[up.Stage.Index] = append(senders[up.Stage.Index], op)
			}
		}
	}
	gather := func(siblings []*plan.Operator, crowd int) {
		if len(siblings) < crowd {
			return
		}
		apart := outstanding(siblings, func(op *plan.Operator) float64 { return below[op.Index] })
		for _, op := range siblings {
			s.crowded[op.Index] = s.crowded[op.Index] || !slices.Contains(apart, op)
		}
	}
	for _, siblings := range senders {
		gather(siblings, crowdOfStages)
	}
	for _, op := range s.plan.Flow {
		gather(op.Inputs, crowdOfInputs)
		if op.Consumer != nil && s.crowded[op.Consumer.Index] {
			s.crowded[op.Index] = true
		}
	}
}

// outstanding returns the few siblings that outweigh all the others together, if there are such.
func outstanding(siblings []*plan.Operator, weight func(*plan.Operator) float64) []*plan.Operator {
	const few, least = 4, 0.1
	all, taken := 0.0, 0.0
	for _, op := range siblings {
		all += weight(op)
	}
	top := plan.Largest(siblings, few, weight)
	top = slices.DeleteFunc(top, func(op *plan.Operator) bool { return weight(op) < least*all })
	for _, op := range top {
		taken += weight(op)
	}
	if taken <= all/2 {
		return nil
	}
	return top
}

// measureExchanges weighs them by bytes where all have them, and otherwise by rows.
func (s *survey) measureExchanges() {
	// A row of no columns still takes room.
	s.volume = func(x *plan.Exchange) float64 { return max(x.BytesMoved().Value, x.RowsMoved().Value) }
	lacksBytes := func(x *plan.Exchange) bool { return x.Rows.Known() && !x.Bytes.Known() }
	if slices.ContainsFunc(s.plan.Exchanges, lacksBytes) {
		s.volume = func(x *plan.Exchange) float64 { return x.RowsMoved().Value }
	}
	s.largest = 100_000 // so that a few rows are thin even if nothing is larger
	for _, x := range s.plan.Exchanges {
		s.largest = max(s.largest, s.volume(x))
	}
}

// feeding lists op and all that feeds it, parents first.
func (s *survey) feeding(op *plan.Operator) []*plan.Operator {
	return s.plan.Flow[s.place[op.Index]:][:s.size[op.Index]]
}

// foremost returns up to n of the operators, the most interesting first.
func (s *survey) foremost(operators []*plan.Operator, n int) []*plan.Operator {
	return plan.Largest(operators, n, func(op *plan.Operator) float64 { return s.interest[op.Index] })
}

// uncrowded leaves out the operators that are better summed up with their siblings.
func (s *survey) uncrowded(operators []*plan.Operator) []*plan.Operator {
	return slices.DeleteFunc(slices.Clone(operators), func(op *plan.Operator) bool { return s.crowded[op.Index] })
}
