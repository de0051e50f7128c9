// Package rules knows why queries are slow. A rule is one value in one file, with its thresholds beside it.
// To add one, write the file and list the value in All; docs/rules.md is generated from that list.
//
// A rule fires on ratios and says whose work its fix could save; the analyzer turns that share into a severity.
// So a plan gets the same diagnosis at a thousand times its size. Sizes matter only in a plan without times.
package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

// All lists the rules, each cause before its effects. Where two claim the same time, the earlier has the first claim.
var All = []*analyzer.Rule{
	// What ended the query.
	outOfMemory, queryFailed,
	// What misled the optimizer.
	plannerSettings, orcaFallback, missingStats,
	// Too many rows.
	correlatedSubplan, joinExplosion, rowExpansion, misestimate, notIn, crossJoin, joinFilter, repeatedNode,
	// Needless work.
	manyDistincts, needlessDistinct, repeatedScan,
	// Too few workers.
	skew, unevenTable, singleNode, oneSplit,
	// Windows, and work in the wrong order.
	windowFrame, windowForOneValue, lateFilter, lateAggregate, needlessWork, largeSort, largeResult,
	// Reading too much, and dear rows.
	smallFiles, noPruning, computedJoinKey, costlyExpression, largePartition, noPushdown, dominantScan, partitionCount,
	dearStep, bloatedTable,
	// Movement and memory.
	largeBroadcast, buildSide, redistribute, wideRows, spill,
	// Waiting.
	slowStart, garbageCollection, retries, slowNode, sourceWait, slowWrite, slowWorker, idleTime,
	engineWarning, engineAlert, avoidableWork, unneededRows, unexplained,
	// Notes.
	idleDynamicFilter, motionCount, sliceCount, childPartition, blockedTime,
}

// The short names that every rule uses.
type (
	pass     = analyzer.Pass
	suspect  = analyzer.Suspect
	finding  = analyzer.Finding
	operator = plan.Operator
)

var say = analyzer.Say

var (
	trinoOnly     = []plan.Engine{plan.Trino}
	greenplumOnly = []plan.Engine{plan.Greenplum}
	// The engines that run PostgreSQL's executor, and print its loops and its settings.
	executorEngines = []plan.Engine{plan.Greenplum, plan.Postgres}
)

// Fewer rows than these keep no worker busy, however they are handled.
const fewRows = 1000

// Every query joins, groups or sorts something, so a finding about one such step must have this much at stake to warn.
const largeShare = 0.35

// sizeOf measures a figure against a limit, which is 0 where the engine has none.
func sizeOf(figure plan.Figure, limit float64) float64 { return figure.Per(plan.Exactly(limit)).Value }

// handledSize measures rows against the engine's limit for one operator.
func handledSize(a *pass, rows plan.Figure) float64 { return sizeOf(rows, a.Profile.Limits.Handled) }

// sizeIf is the size of a finding that, in a plan without times, either warns or is a note.
func sizeIf(warns bool) float64 {
	if warns {
		return 1
	}
	return analyzer.NoteSize
}

// The units in which the manual prints a threshold.
type (
	percent      float64 // a share of 1
	count        float64
	milliseconds float64
	byteSize     float64
)

func (share percent) String() string   { return plan.Exactly(float64(share)).Percent() }
func (n count) String() string         { return plan.Exactly(float64(n)).Full() }
func (ms milliseconds) String() string { return plan.Exactly(float64(ms)).Duration() }
func (size byteSize) String() string   { return plan.Exactly(float64(size)).Bytes() }

// expects words a figure that may be an estimate: "delivers" or "is expected to deliver".
func expects(measured bool, verb string) string {
	if measured {
		return verb + "s"
	}
	return "is expected to " + verb
}
