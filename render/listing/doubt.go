package listing

import (
	"strings"

	"github.com/planscope/planscope/plan"
)

// Doubt says why the plan's work is not placed in the SQL that it was given last. It is empty if it is, or if there is
// no SQL.
func Doubt(p *plan.Plan) string {
	given := p.SQL != "" || p.AddedSQL != ""
	if p.Bound() && (p.AddedSQL == "" || p.AddedSQL == p.SQL) {
		return ""
	}
	// Binding gives its reasons as notices at the plan's first line.
	for _, notice := range p.Notices {
		isReason := strings.HasPrefix(notice.Message, "The SQL ") || strings.HasPrefix(notice.Message, "The statement ")
		if isReason && notice.Line == p.Line {
			return notice.Message
		}
	}
	if given {
		return "The SQL holds no query that this plan can be of, so none of it is marked."
	}
	return ""
}
