package redact

// A redacted plan is clean text, which would pass for whole and sound. So what was known only from the original
// is written above it, in lines that the parser reads back. A notice may quote the paste, so its own words are
// never printed: it only chooses among the sentences here.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
)

// A notice that holds the first text is told by the second.
var retellings = [][2]string{
	{"An error message was pasted", "An error message was pasted with the plan."},
	{"The engine warned", "The engine gave a warning."},
	{"figures are partial", "The query had not finished, so its figures are partial."},
	{"had only just ended", "The query had only just ended, so some tasks may not have reported their last figures."},
	{"no plan for stage", "The query's JSON had no plan for a stage."},
	{"no stages in its payload", "The event had no stages, so there are no figures for tasks."},
	{"was not understood", "A line was not understood and is left out."},
	{"are not part of a plan", "Some lines were not part of a plan and are left out."},
	{"other columns are left out", "The plan was one column of a table. The other columns are left out."},
	{"which is left out", "Text before the plan's lines is left out."},
	{"left out here", "Part of the plan is left out."},
	{"is an excerpt", "This is an excerpt: the top of the plan was not in the paste."},
	{"is not in the paste", "A part that the plan refers to was not in the paste."},
	{"those facts are left out", "There were facts of other tables, which are left out."},
	{"none of them was used", "Some table facts could not be used."},
	{"is cut off", "The plan is cut off."},
	{"Lines are missing", "Lines are missing from the plan."},
	{"is cut short", "A line was cut short, and the figures that it lost are unknown."},
	{"cut the long lines", "The client cut the long lines, so the figures at their ends are missing."},
	{"far fewer are here", "The client counted more rows than were pasted."},
	{"lines may be missing", "The client counted a few more rows than were pasted."},
	{"was rebuilt", "The indentation was lost or uneven, so the tree was rebuilt from the order of the operators."},
	{"is a guess", "More than one tree fitted, so the inputs of an operator are a guess."},
	{"does not fit where", "An operator did not fit where its indentation put it. Lines may be missing above it."},
	{"all on one line", "The plan was all on one line, and was broken into lines again."},
	{"been joined", "Lines were wrapped, and were joined again."},
	{"adaptive plan", "The initial version of an adaptive plan is left out."},
	{"with other figures", "A step was listed twice with different figures; only its first row was read."},
	{"is unsure for", "The match of some steps to operators is unsure."},
	{"child queries", "Redshift may have rewritten the statement into several child queries, not all of which are here."},
	{"fit no plan", "Some steps fit no plan, and are drawn by themselves."},
	{"fits no operator", "Some steps fit no operator, and their figures are left out."},
	{"number their segments", "The rows did not number their segments, so their order was used."},
	{"what each step does", "The rows did not say what each step does."},
	{"columns are not read", "Some columns of a system view's result were not read."},
	{"has a whole number", "A cell of a system view's result was not a whole number."},
	{"The query returned", "The client left out some of the result's rows."},
	{"listed again", "A node was listed twice; only its first row was read."},
	{"without its operator", "A key was listed without its operator, which is not drawn."},
	{"could not be read", "Some characters could not be read."},
	{"does not seem to be this plan's", "The SQL did not seem to be this plan's, and is left out."},
	{"moved to fit the timeline", "A worker's clock was wrong, so the starts of its tasks are a guess."},
	{"in several schemas", "A table may be any of several that have its name."},
	{"wrong encoding", "The text was saved in the wrong encoding."},
}

func retell(notice plan.Notice) string {
	for _, pair := range retellings {
		if strings.Contains(notice.Message, pair[0]) || strings.Contains(notice.Message, pair[1]) {
			return pair[1]
		}
	}
	return "Something was repaired, guessed, missing or not understood."
}

// preface says what p has that its redacted text does not show by itself.
func preface(p *plan.Plan, redacted string) string {
	shown := plan.New(p.Engine)
	if plans, err := parser.Parse(redacted, p.Engine); err == nil {
		shown = plans[0]
	}
	var text strings.Builder
	add := func(key, value string) { text.WriteString(key + ": " + value + "\n") }
	if p.Flavour != shown.Flavour && p.Flavour != "" {
		add(parser.FlavourKey, string(p.Flavour))
	}
	if p.Release != shown.Release {
		add(parser.ReleaseKey, strconv.Itoa(p.Release))
	}
	if p.Fallback.Line > 0 {
		add("INFO", parser.FallbackMessage)
	}
	if strings.Contains(p.Fallback.Value, profile.SeveralDistincts) { // any other reason may hold a name
		add("DETAIL", profile.SeveralDistincts)
	}
	var told []string
	for _, notice := range shown.Notices {
		told = append(told, retell(notice))
	}
	slices.Sort(told)
	told = slices.Compact(told)
	if p.Incomplete && !shown.Incomplete {
		add(parser.LossKey, "Part of the plan was missing from the paste.")
	}
	for _, notice := range p.Notices {
		if sentence := retell(notice); !slices.Contains(told, sentence) {
			told = append(told, sentence)
			add(parser.NoticeKey, sentence)
		}
	}
	return text.String()
}

// failure stands in for the error message, of which only the kind is kept.
func (w *printer) failure() {
	message := strings.ToLower(w.plan.Error)
	switch {
	case message == "":
	case scan.ContainsAny(message, "memory", "vmem"):
		w.line(0, "ERROR: the query ran out of memory (message redacted)")
	case scan.ContainsAny(message, "timeout", "time limit", "time_limit", "timed out"):
		w.line(0, "ERROR: the query reached its time limit or timeout (message redacted)")
	default:
		w.line(0, "ERROR: the query failed (message redacted)")
	}
}
