package rules

// What the table facts settle, where a plan alone leaves a rule to guess.

import "github.com/planscope/planscope/plan"

// With less waste than this, a scan is not even twice as slow for it.
const bloatShare = 0.5

// knownBloated reports whether the facts show that most of what a scan reads is waste.
func knownBloated(scan *operator) bool { return scan.Stored().Wasted().Value >= bloatShare }

// mayBeBloated is also true if there are no facts to tell.
func mayBeBloated(scan *operator) bool { return knownBloated(scan) || !scan.Stored().Wasted().Known() }

// filesPerPartition is unknown unless the table is known to have partitions.
func filesPerPartition(scan *operator) plan.Figure {
	sizes := scan.Stored().Sizes
	return sizes[plan.DataFiles].Per(sizes[plan.PartitionCount])
}
