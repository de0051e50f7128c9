package analyzer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// verdict says where the work is, then why and what to do.
func (a *pass) verdict() string {
	where := a.whereTheWorkIs()
	if len(a.findings) == 0 || !a.findings[0].Alarms() {
		if where != "" {
			where = "; " + where
		}
		return "Nothing wrong was found" + where + ". " + a.blindSpot()
	}
	cause := a.findings[0]
	story := cause.clause
	if len(a.findings) > 1 && a.findings[1].cause == cause {
		story += ", so " + a.findings[1].clause
	}
	if len(cause.Fixes) > 0 {
		advice := strings.TrimSuffix(cause.Fixes[0].Advice, ".")
		story += ": " + strings.ToLower(advice[:1]) + advice[1:]
	}
	if where == "" {
		return sentence(story)
	}
	return sentence(where) + " " + sentence(story)
}

// A place with less of the work than this is no answer to where it goes.
const leadingShare = 0.15

func (a *pass) whereTheWorkIs() string {
	if a.Work == "" || a.Work == plan.ByRows {
		return ""
	}
	spots := a.Hotspots(1)
	if len(spots) == 0 {
		return ""
	}
	spot := spots[0]
	top, place, share := spot.Top, wording.Hotspot(spot), spot.Share
	if x := arrival(top.Feed()); top.Kind == plan.Receive && x != nil && x.Receiver == top {
		place = "the " + string(x.Movement) + " of " + wording.Rows(a.Lineage, x.Sender)
		if x.Movement == plan.Gather && a.Engine == plan.Greenplum && a.Work == plan.ByTime {
			place = "waiting at " + place // for the slowest segment, which the lines below it need not show
		}
	}
	work := strings.TrimPrefix(wording.Metric(a.Work, a.Plan), "measured ")
	if share.Value < leadingShare {
		return fmt.Sprintf("the %s is spread widely, with at most %s in one place, %s", work, share.Percent(), place)
	}
	return fmt.Sprintf("%s of the %s goes to %s", share.Percent(), work, place)
}

// blindSpot says what this kind of plan could not have shown.
func (a *pass) blindSpot() string {
	switch {
	case a.Work == "":
		return "This plan has no figures, so only its shape could be judged; run EXPLAIN ANALYZE for more."
	case !a.Analyzed && a.Engine == plan.Redshift:
		return "This plan has only estimates, so it cannot show skew, spills or time; Redshift keeps those in its system views."
	case !a.Analyzed && a.Engine == plan.Kognitio:
		return "This plan has only estimates, so it cannot show skew, spills or time."
	case !a.Analyzed:
		return "This plan has only estimates, so it cannot show skew, spills or wrong estimates; run EXPLAIN ANALYZE for those."
	case a.Engine == plan.Greenplum && slices.ContainsFunc(a.Operators, func(op *plan.Operator) bool { return op.Rows.Precision == plan.AtMost }):
		return "This plan shows only each operator's busiest segment, so skew can hide; set gp_enable_explain_allstat to see them all."
	}
	return "A plan cannot show waits for locks, or what else the cluster was doing."
}
