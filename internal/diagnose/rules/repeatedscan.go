package rules

import (
	"hash/maphash"
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

// Two copies are often the plainest way to write a query, so they must waste more to warn.
const severalCopies = 3

var repeatedScan = &analyzer.Rule{
	ID: "repeated-scan", Title: "The same work is done several times",
	Answer: analyzer.NeedlessWork, Inherent: true,
	Why: "The engine keeps no result between the copies, so each costs as much as the first.",
	When: "Reported when the plan has copies of one subtree, or scans the same rows of a table %v times or " +
		"more. The saving is the work of all the copies but one. With only two copies, " +
		"it is a warning from %v of the work.",
	Thresholds: []any{severalCopies, percent(largeShare)},
	Run:        findRepeats,
}

func findRepeats(a *pass) {
	repeatOf := map[*operator]*operator{} // for each operator in a subtree that has been reported, the first copy
	for _, copies := range likeSubtrees(a) {
		copies = slices.DeleteFunc(copies, func(op *operator) bool { return repeatOf[op] != nil })
		if len(copies) < 2 {
			continue
		}
		var stake []*operator
		for _, root := range copies {
			stake = append(stake, subtree(root)...)
		}
		for _, op := range stake {
			repeatOf[op] = copies[0]
		}
		reportRepeat(a, copies, stake)
	}
	for _, scans := range likeScans(a) {
		unreported := func(group []*operator) bool {
			return repeatOf[group[0]] == nil || repeatOf[group[0]] != repeatOf[scans[0][0]]
		}
		if len(scans) < severalCopies || !slices.ContainsFunc(scans, unreported) {
			continue
		}
		var copies, stake, tops []*operator
		for _, group := range scans {
			read := reading(group)
			path := upToFork(read[len(read)-1])
			if write := slices.IndexFunc(path, isWrite); write > 0 { // each row is written once either way
				path = path[:write]
			}
			copies = append(copies, group[0])
			stake = append(append(stake, read...), path...)
			tops = append(tops, path[len(path)-1])
		}
		reportRepeat(a, copies, analyzer.Distinct(append(stake, repeatedJoins(tops)...)))
	}
}

func isWrite(op *operator) bool { return op.Kind == plan.Write }

// repeatedJoins lists the joins that the rows of every one of the operators go through. The optimizer may order them
// differently for each copy of a WITH query, so that the copies are not alike as subtrees.
func repeatedJoins(operators []*operator) (joins []*operator) {
	byCondition := map[string][]*operator{}
	var conditions []string
	for _, op := range operators {
		for op.Role == plan.Probe && op.Consumer != nil && op.Consumer.Kind == plan.Join {
			condition := op.Consumer.Joins.On.Fingerprint()
			conditions = append(conditions, condition)
			byCondition[condition] = append(byCondition[condition], op.Consumer)
			for op = op.Consumer; op.Consumer != nil && op.Consumer.Relays(); {
				op = op.Consumer
			}
		}
	}
	slices.Sort(conditions)
	for _, condition := range slices.Compact(conditions) {
		if len(byCondition[condition]) >= len(operators) {
			joins = append(joins, byCondition[condition]...)
		}
	}
	return analyzer.Distinct(joins)
}

// likeSubtrees groups the subtrees that do the same to the same tables, the highest first.
func likeSubtrees(a *pass) (groups [][]*operator) {
	seed := maphash.MakeSeed()
	hashes := make([]uint64, len(a.Operators))
	for _, op := range slices.Backward(a.Flow) {
		// Copies differ in which columns they carry, and so in their projections.
		if op.Relays() {
			hashes[op.Index] = hashes[op.Feed().Index]
			continue
		}
		var hash maphash.Hash
		hash.SetSeed(seed)
		maphash.WriteComparable(&hash, likeness(op))
		for _, input := range op.Inputs {
			maphash.WriteComparable(&hash, hashes[input.Index])
		}
		hashes[op.Index] = hash.Sum64()
	}
	index := map[uint64]int{}
	for _, op := range a.Flow {
		if op.Relays() || op.Reads != nil || op.NeverRan || len(a.Scans(op)) == 0 {
			continue
		}
		i, seen := index[hashes[op.Index]]
		if !seen {
			i, groups = len(groups), append(groups, nil)
			index[hashes[op.Index]] = i
		}
		groups[i] = append(groups[i], op)
	}
	return groups
}

// work is what two operators must have in common to be doing the same.
type work struct {
	kind              plan.Kind
	table             plan.Table
	partition, domain string
	filter, condition string
	keys              int
	rows              float64 // which tell apart two scans whose filters were pushed into storage
}

func likeness(op *operator) work {
	w := work{kind: op.Kind, partition: op.Table, filter: op.Where.Fingerprint(), keys: len(op.By)}
	if op.Reads != nil {
		w.table, w.domain, w.rows = op.Reads.Table, domainOf(op), op.Output().Value
	}
	if op.Joins != nil {
		w.condition = op.Joins.On.Fingerprint()
	}
	return w
}

// likeScans groups the scans that read the same rows of one table, whatever they then keep.
func likeScans(a *pass) (groups [][][]*operator) {
	index := map[work]int{}
	for _, scans := range a.ScanGroups {
		scan := scans[0]
		if scan.Table == "" || scan.Reads.Indexed || scan.NeverRan && len(scans) == 1 {
			continue
		}
		same := work{
			table: scan.Reads.Table, partition: scan.Table, domain: domainOf(scan),
			keys: len(scans), rows: scan.Reads.Rows.Value,
		}
		if scan.Reads.Pruned {
			same.filter = scan.Where.Fingerprint()
		}
		i, seen := index[same]
		if !seen {
			i, groups = len(groups), append(groups, nil)
			index[same] = i
		}
		groups[i] = append(groups[i], scans)
	}
	return groups
}

func reportRepeat(a *pass, copies, stake []*operator) {
	scans := slices.DeleteFunc(slices.Clone(stake), func(op *operator) bool { return op.Reads == nil })
	read, _ := tally(a, scans)
	if read.Value < fewRows {
		return
	}
	largest := plan.Largest(scans, 1, func(scan *operator) float64 { return a.Examined(scan).Value })[0]
	s := suspect{
		Group: largest.Reads.Table, Operators: copies, Stake: stake, Remains: 1 / float64(len(copies)),
		Size:    sizeOf(read, a.Profile.Limits.Handled*hugeSize),
		Explain: func() *finding { return describeGuessedRows(a, explainRepeat(a, copies, read), scans) },
	}
	if len(copies) < severalCopies {
		s.Least = largeShare
	}
	for _, op := range stake {
		if op.Share.Value >= analyzer.NoteShare/float64(len(copies)) {
			s.Operators = append(s.Operators, op)
		}
	}
	a.Report(s)
}

func explainRepeat(a *pass, copies []*operator, read plan.Figure) *finding {
	first := copies[0]
	if first.Reads != nil {
		f := say(a.Analyzed, "%s is scanned %d times", tableOf(first), len(copies)).At(first.Line, copies[1].Line).
			Because("Together the scans read %s.", read.Rows())
		if !slices.ContainsFunc(copies, func(scan *operator) bool { return !isPlainBranch(scan) }) {
			return f.Fix("Read it once: join the filters of the UNION's branches with OR, " +
				"and use CASE for the columns that differ.").
				But("A row that several branches return then comes only once.")
		}
		return f.Fix("Read it once: use conditional aggregates (CASE or FILTER), " +
			"GROUPING SETS or a window instead of a subquery for each figure.")
	}
	return say(a.Analyzed, "%s is computed %d times", a.Describe(first), len(copies)).At(first.Line, copies[1].Line).
		Because("The query asks for it in %d places, which together read %s.", len(copies), read.Rows()).
		Fix("Refer to it once, with conditional aggregates or a window, or write it to a table first.")
}

// isPlainBranch reports whether a filtered scan's rows go straight into a union, or into the table that it fills.
func isPlainBranch(scan *operator) bool {
	read := reading([]*operator{scan})
	user := workerAbove(read[len(read)-1])
	return scan.Where != nil && user != nil && (user.Kind == plan.Union || isWrite(user))
}

// describeGuessedRows says why the scans' rows are more than the summary's total, which counts only printed ones.
func describeGuessedRows(a *pass, f *finding, scans []*operator) *finding {
	if slices.ContainsFunc(scans, a.Guessed) {
		f.Because("That figure is inferred from the costs, as the plan does not print what a filter removed.")
	}
	return f
}
