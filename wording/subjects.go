package wording

import (
	"strings"

	"github.com/planscope/planscope/plan"
)

// AddSubjects completes what each card shows below its operator's name. A dialect starts a subject with what
// only it knows, such as "partial" or "DS_BCAST_INNER"; the keys and conditions follow once they are resolved.
func AddSubjects(p *plan.Plan) {
	for _, op := range p.Operators {
		op.Subject = strings.TrimSpace(op.Subject + " " + subject(op))
	}
}

func subject(op *plan.Operator) string {
	switch {
	case needsSchema(op):
		return Table(op.Reads.Table)
	case op.Reads != nil:
		return op.Table
	case op.Kind == plan.Join:
		return joinSubject(op.Joins)
	case len(op.By) > 0:
		return "by " + Keys(op.By)
	case op.Where != nil && op.Subject == "":
		return "where " + Expression(op.Where)
	}
	return ""
}

// joinSubject gives a join's keys in short: "on order_id", or "user_id = id" where the two sides differ.
func joinSubject(j *plan.Joins) string {
	terms := make([]string, len(j.ProbeBy))
	for i := range terms {
		probe, build := Expression(j.ProbeBy[i]), Expression(j.BuildBy[i])
		terms[i] = probe + " = " + build
		if probe == build {
			terms[i] = "on " + probe
		}
	}
	switch {
	case len(terms) > 0:
		return strings.Join(terms, ", ")
	case j.On != nil:
		return Expression(j.On)
	case j.Residual != nil:
		return Expression(j.Residual)
	}
	return ""
}
