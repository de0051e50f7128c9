package rules

// Greenplum 6 computes several DISTINCT aggregates, and ORCA computes grouping sets, by writing the rows once as a
// shared result and aggregating all of them again for each.

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// passes is the aggregations of one shared result.
type passes struct {
	readers    []*operator
	aggregates []*operator // the first above each reader
	stake      []*operator
	appended   bool // their results are put one after another, as grouping sets are, rather than joined
}

func sharedPasses(a *pass) (all []*passes) {
	readers := map[*operator][]*operator{}
	for _, link := range a.Links {
		if link.Kind == plan.SharedLink {
			readers[link.From] = append(readers[link.From], link.To)
		}
	}
	for _, producer := range a.Operators {
		if readers[producer] == nil {
			continue
		}
		p := &passes{readers: readers[producer]}
		if producer.Variant == plan.Shared {
			p.readers = append(p.readers, producer)
		}
		for _, reader := range p.readers {
			p.add(upToFork(reader))
		}
		all = append(all, p)
	}
	return all
}

// marked lists the operators that a finding about the passes points to.
func (p *passes) marked() []*operator { return slices.Concat(p.aggregates, p.readers) }

// add takes in the way up from one reader, if an aggregate is on it.
func (p *passes) add(path []*operator) {
	first := slices.IndexFunc(path, func(op *operator) bool { return op.Kind == plan.Aggregate })
	if first < 0 {
		return
	}
	p.aggregates, p.stake = append(p.aggregates, path[first]), append(p.stake, path...)
	fork := path[len(path)-1].Consumer
	p.appended = p.appended || fork != nil && fork.Kind == plan.Union
}
