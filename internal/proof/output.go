package proof

// A script's output is kept in links and in the history, so its records are a stored format. Each is one short line,
// which no client needs to wrap, quote or escape:
//
//	planscope-proof1 ORIGINAL FIXED 1/4 start end
//	planscope-proof1 ORIGINAL FIXED 2/4 check CHECK holds end
//	planscope-proof1 ORIGINAL FIXED 3/4 rows 120 120 120 118 end
//	planscope-proof1 ORIGINAL FIXED 4/4 plan run end
//
// The capitals are fingerprints, and the four numbers are those of plan.ProofCount. The plan follows the last record.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	recordName   = "planscope-proof"
	version      = "1"
	recordEnd    = "end" // without it, the last number may have been cut short
	recordColumn = "planscope_proof"

	countRecord, distinctRecord = "rows", "distinct"
	holds, fails                = "holds", "fails"
)

// Holds reports whether a text may hold a script's output.
func Holds(text string) bool { return strings.Contains(text, recordName) }

// Run is what one run of a script printed above its plan.
type Run struct {
	*plan.Proof
	step, steps int
	lastLine    int // that has a record
	until       int // the line above which its plan must start
}

// Cut takes the runs out of a text, with all that the client printed between their records, and leaves empty lines.
// isError tells the first line of an engine's error message.
func Cut(text string, isError func(line string) bool) (rest string, runs []*Run, err error) {
	if !Holds(text) {
		return text, nil, nil
	}
	lines := strings.Split(text, "\n")
	var open *Run
	for i, line := range lines {
		r, err := readRecord(line)
		switch {
		case err != nil:
			return "", nil, plan.AtLine(i+1, fmt.Errorf("line %d %w", i+1, err))
		case r != nil:
			if !open.continuesWith(r) {
				open.end(i + 1)
				open = &Run{Proof: &plan.Proof{Line: i + 1, Original: r.original, Fixed: r.fixed, Missing: r.steps}, until: math.MaxInt}
				runs = append(runs, open)
			}
			open.add(r, i+1)
		case open != nil && isError(strings.TrimSpace(line)):
			const longest = 300
			open.Error = cmp.Or(open.Error, wording.Shorten(strings.TrimSpace(line), longest))
			if open.Explained != "" { // the EXPLAIN failed, so a plan further down is another statement's
				open.end(i + 1)
			}
		}
	}
	for _, run := range runs {
		from, to := run.Line-1, run.lastLine
		for from > 0 && isFrame(lines[from-1]) {
			from--
		}
		for to < len(lines) && isFrame(lines[to]) {
			to++
			if strings.TrimSpace(lines[to-1]) == "" { // a border below an empty line is the plan's
				break
			}
		}
		clear(lines[from:to])
	}
	return strings.Join(lines, "\n"), runs, nil
}

// isFrame reports whether a line is a part of the table that a client draws around a record.
func isFrame(line string) bool {
	inner := strings.Trim(line, " \t\r-+|=─│┌┐└┘├┤")
	return inner == "" || inner == "(1 row)" || strings.Contains(line, recordColumn) || strings.HasPrefix(inner, "[ RECORD 1 ]")
}

type record struct {
	original, fixed string
	step, steps     int
	words           []string // its kind, then its values
}

// readRecord returns nil for a line that has no whole record.
func readRecord(line string) (*record, error) {
	_, text, found := strings.Cut(line, recordName)
	if !found {
		return nil, nil
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r != '/' && (r < '0' || r > '9') && (r < 'a' || r > 'z') })
	const heading = 4
	end := slices.Index(words, recordEnd)
	if end <= heading {
		return nil, nil
	}
	r := &record{original: words[1], fixed: words[2], words: words[heading:end]}
	step, steps, _ := strings.Cut(words[3], "/")
	r.step, _ = strconv.Atoi(step)
	r.steps, _ = strconv.Atoi(steps)
	switch {
	case r.step < 1 || r.step > r.steps:
		return nil, nil
	case words[0] != version:
		return nil, errors.New("is of a proof from a newer release of Planscope; open it with that release")
	}
	return r, nil
}

func (run *Run) continuesWith(r *record) bool {
	return run != nil && r.original == run.Original && r.fixed == run.Fixed && r.steps == run.steps && r.step > run.step
}

func (run *Run) end(line int) {
	if run != nil {
		run.until = min(run.until, line)
	}
}

// add leaves a record that it cannot read among the missing.
func (run *Run) add(r *record, line int) {
	run.step, run.steps, run.lastLine = r.step, r.steps, line
	switch kind, values := r.words[0], r.words[1:]; {
	case kind == "start":
	case kind == "check" && len(values) == 2 && (values[1] == holds || values[1] == fails):
		run.Checks = append(run.Checks, plan.ProofCheck{Fingerprint: values[0], Holds: values[1] == holds})
	case kind == "plan" && len(values) == 1 && explainComments[plan.Explained(values[0])] != "":
		run.Explained = plan.Explained(values[0])
	case (kind == countRecord || kind == distinctRecord) && len(values) == 4:
		count := plan.ProofCount{Distinct: kind == distinctRecord}
		for i, number := range []*int64{&count.Original, &count.Fixed, &count.Common, &count.Exact} {
			var err error
			if *number, err = strconv.ParseInt(values[i], 10, 64); err != nil {
				return
			}
		}
		if count.Common > min(count.Original, count.Fixed) || count.Exact > count.Common {
			return
		}
		run.Counts = append(run.Counts, count)
	default:
		return
	}
	run.Missing--
}

// Give hands a run to the plan that follows it, and reports whether there is one.
func (run *Run) Give(plans []*plan.Plan) bool {
	i := slices.IndexFunc(plans, func(p *plan.Plan) bool { return p.Line > run.lastLine && p.Line < run.until })
	if i >= 0 {
		plans[i].Proof = run.Proof
	}
	return i >= 0
}

// Planless says what a run that has no plan comes to, as an error.
func (run *Run) Planless() error {
	said := "this output of a proof script has no plan, so nothing is proved"
	if differences := describeDifferences(run.Counts); differences != "" {
		said += ". " + strings.TrimSuffix(differences, ".")
	}
	if run.Error != "" {
		return plan.AtLine(run.Line, fmt.Errorf("%s. A statement failed with “%s”", said, run.Error))
	}
	return plan.AtLine(run.Line, fmt.Errorf("%s. Run the whole script, and paste all of its output", said))
}

// Records prints a proof again, for other fingerprints. It leaves out the error, and which assumption each check is of.
func Records(p *plan.Proof, original, fixed string) string {
	bodies := []string{"start"}
	for _, check := range p.Checks {
		bodies = append(bodies, "check 0 "+map[bool]string{true: holds, false: fails}[check.Holds])
	}
	for _, c := range p.Counts {
		kind := map[bool]string{false: countRecord, true: distinctRecord}[c.Distinct]
		bodies = append(bodies, fmt.Sprintf("%s %d %d %d %d", kind, c.Original, c.Fixed, c.Common, c.Exact))
	}
	if p.Explained != "" {
		bodies = append(bodies, "plan "+string(p.Explained))
	}
	var text strings.Builder
	for i, body := range bodies {
		fmt.Fprintf(&text, "%s%s %s %s %d/%d %s %s\n", recordName, version, cmp.Or(original, "0"), cmp.Or(fixed, "0"),
			i+1, len(bodies)+p.Missing, body, recordEnd)
	}
	return text.String() + "\n"
}
