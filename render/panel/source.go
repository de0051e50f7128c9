package panel

import (
	"cmp"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

const sourcePage = 400

// Source writes the pasted text, with each line tied to its operator and the notices in the margin.
// at.From is a line's number, which is marked.
func (w *Panel) Source(paste string, at Place) {
	paste = strings.TrimRight(strings.ReplaceAll(strings.ReplaceAll(paste, "\r\n", "\n"), "\r", "\n"), "\n")
	target := at.From
	if at.Selected != nil {
		target = cmp.Or(target, at.Selected.Line)
	}
	v := window(strings.Count(paste, "\n")+1, sourcePage, cmp.Or(target, w.Plan.Line)-1)
	owners := make([]*plan.Operator, v.to-v.from)
	for _, op := range w.Plan.Operators {
		for line := max(op.Line, v.from+1); line <= min(op.LastLine, v.to); line++ {
			if i := line - 1 - v.from; owners[i] == nil || op == at.Selected {
				owners[i] = op
			}
		}
	}
	notices := map[int][]string{}
	for _, notice := range w.Plan.Notices {
		notices[notice.Line] = append(notices[notice.Line], notice.Message)
	}
	w.pager(v, "Lines")
	w.Add(`<div class="source">`)
	number := 0
	for line := range strings.SplitSeq(paste, "\n") {
		if number++; number <= v.from {
			continue
		} else if number > v.to {
			break
		}
		w.Add(`<div class="line{}`, markup.If(number == at.From, " target"))
		if op := owners[number-1-v.from]; op != nil {
			w.Add(`{}" data-op="{}`, markup.If(op == at.Selected, " selected"), op.ID)
		}
		w.Add(`"><i>{}</i>{}</div>`, number, wording.Shorten(strings.TrimRight(line, " "), longestLine))
		for _, message := range notices[number][:min(len(notices[number]), 5)] {
			w.Add(`<div class="margin"><i>!</i>{}</div>`, message)
		}
	}
	w.Add(`</div>`)
	w.pager(v, "Lines")
}
