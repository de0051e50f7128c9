package teach_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/plan"
)

func steps(p *plan.Plan) (list []teach.Step) {
	walk := teach.NewWalk(p)
	for i := range walk.Len() {
		list = append(list, walk.Step(i))
	}
	return list
}

// told gives all that a reader of the walk sees.
func told(p *plan.Plan) string {
	var parts []string
	for _, step := range steps(p) {
		parts = append(parts, step.Text)
		for _, f := range step.Findings {
			parts = append(parts, f.Headline, f.Evidence)
		}
	}
	return strings.Join(parts, " ")
}

func TestAHashedSubqueryIsKnownWhateverItsHeading(t *testing.T) {
	const costs = "  (cost=0.00..1.00 rows=1 width=4)\n"
	for _, heading := range []string{"SubPlan 1", "SubPlan 1  (slice1; segments: 3)"} {
		text := "Gather Motion 3:1  (slice1; segments: 3)" + costs +
			"  ->  Seq Scan on a" + costs +
			"        Filter: (hashed SubPlan 1)\n" +
			"        " + heading + "\n" +
			"          ->  Seq Scan on b" + costs
		if got := told(analyzed.Plan(t, text)); !strings.Contains(got, "goes into a hash table") {
			t.Errorf("%s: %s", heading, got)
		}
	}
}

func TestWalkGoesInExecutionOrder(t *testing.T) {
	walk := teach.NewWalk(analyzed.Plan(t, plantest.File(t, "lessons/large-broadcast")))
	var titles []string
	for i := range walk.Len() {
		titles = append(titles, walk.Step(i).Title)
	}
	if got := strings.Join(titles, ", "); got != "Seq Scan on refunds_stale, Broadcast, Hash, Seq Scan on shipments, Hash Join on order_id, Aggregate, Gather, Aggregate" {
		t.Error(got)
	}
	if got := walk.Step(1).Text; !strings.HasPrefix(got, "Slice 1 sends a full copy of 600 k rows of refunds_stale to every segment. Any row") {
		t.Error(got)
	}
}

func TestPartitionsAreOneStep(t *testing.T) {
	walk := teach.NewWalk(analyzed.Plan(t, plantest.File(t, "greenplum/gp6-planner-large-366-partitions")))
	if walk.Len() > 10 || !strings.Contains(walk.Step(0).Text, "lists 366 partitions") {
		t.Error(walk.Len(), walk.Step(0).Text)
	}
}

// Links store a step's number. These are the operators that the steps were about in the first release.
func TestStepsKeepTheirNumbers(t *testing.T) {
	for name, want := range map[string]string{
		"lessons/skew":               "10,8,9,6,5,4,3,1",
		"lessons/partition-pruning":  "5,6,4,3,2,1",
		"lessons/correlated-subplan": "7,6,5,4,3,2,1,1",
		"lessons/ds-moving":          "14,13,13,12,11,11,10,9,9,8,7,7,6,5,4,3,2,1",
		"lessons/order-by":           "4,3,2,1",
	} {
		var ids []string
		for _, step := range steps(analyzed.Plan(t, plantest.File(t, name))) {
			ids = append(ids, step.Operators[0].ID)
		}
		if got := strings.Join(ids, ","); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

// For each lesson: the rule of its verdict, if it has a fault, and what its walk must say.
var points = map[string][2]string{
	"full-scan":          {"", "It needs 8 columns. It returns 150 k rows."},
	"projection":         {"", "It needs c_acctbal and c_name."},
	"predicate":          {"", "It reads 150 k rows and keeps"},
	"order-by":           {"", "merges the sorted runs of its threads.*A last stage.*merges the workers' streams"},
	"group-by":           {"", "only partial.*cuts 150 k rows to 25 before they move.*combines the partial results"},
	"partitioned-join":   {"", "hash of c_custkey picks.*hash of o_custkey picks. Rows can only be joined"},
	"broadcast-join":     {"", "full copy of .* to every worker.*that side need not move"},
	"motions":            {"", "sends a full copy.*a hash of.*to the coordinator"},
	"direct-dispatch":    {"", "^One segment uses an index"},
	"partition-pruning":  {"", "^Before the scan starts.*left with 1 of the 36 partitions"},
	"correlated-subplan": {"correlated-subplan", "runs 1,003 times on one segment.*runs again for each row of products"},
	"ds-collocated":      {"", "reads regions. Every node holds a full copy.*DS_DIST_NONE. Nothing moves.*DS_DIST_ALL_NONE"},
	"ds-moving":          {"redistribute", "to every node.*DS_DIST_BOTH.*DS_DIST_INNER.*DS_BCAST_INNER"},
	"ds-serial":          {"single-node", "DS_DIST_OUTER.*to one slice.*DS_DIST_ALL_INNER"},
	"large-broadcast":    {"misestimate", "expected 60 rows.*sends a full copy of 600 k rows"},
	"skew":               {"skew", "skewed on user_id: one task gets"},
	"redistribute":       {"redistribute", "Both sides of the join on order_id are moved"},
	"cross-join":         {"cross-join", "goes through customer for each.*no equality to hash on"},
	"join-explosion":     {"join-explosion", "multiplies its rows"},
	"missing-stats":      {"missing-stats", "uses an index to look up the rows of orders.*import_raw has no statistics"},
	"misestimate":        {"misestimate", `puts length\(\) around ref`},
	"spill":              {"spill", "spills to disk"},
	"small-files":        {"small-files", "3,000 small files"},
	"no-pushdown":        {"no-pushdown", `It reads 1.5 M rows and keeps 1\..*hides it from storage`},
	"no-pruning":         {"no-pruning", `all 36 partitions.*to_char\(\) hides sale_date`},
	"single-node":        {"single-node", "to one worker.*without PARTITION BY"},
	"stored-skew":        {"skew", "stored unevenly"},
	"needless-distinct":  {"needless-distinct", "UNION .* removes no rows"},
	"costly-expression":  {"costly-expression", "regexp_extract runs for every row"},
	"dominant-scan":      {"dominant-scan", "very wide rows"},
	"bloated-table":      {"bloated-table", "bloated with dead rows"},
	"large-result":       {"large-result", "2 M rows to the client"},
	"timed-out":          {"query-failed", "^This query had not run to its end.*no equality to hash on.*The query failed"},
	"repeated-join":      {"repeated-scan", "is computed 5 times"},
	"repeated-cte":       {"repeated-scan", "purchases is scanned 5 times"},
	"before-and-after":   {"misestimate", "copied to every segment"},
}

func TestEachLessonReachesItsPoint(t *testing.T) {
	for _, lesson := range teach.Lessons {
		text, _, err := lesson.Texts()
		if err != nil {
			t.Fatal(err)
		}
		p, rule := analyzed.Plan(t, text), ""
		if len(p.Findings) > 0 && p.Findings[0].Alarms() {
			rule = p.Findings[0].Rule
		}
		point, listed := points[lesson.ID]
		if !listed || rule != point[0] || !regexp.MustCompile(point[1]).MatchString(told(p)) {
			t.Errorf("%s: the verdict is of %q, and the walk says: %s", lesson.ID, rule, told(p))
		}
	}
}

func TestOperatorsAreToldAsWhatTheyAre(t *testing.T) {
	const figures = "  (cost=0.00..9.00 rows=10 width=4)"
	// arrows makes a Greenplum plan of nodes and their details. Each leading dot is a level.
	arrows := func(lines ...string) string {
		text := "Gather Motion 3:1  (slice1; segments: 3)" + figures
		indent := ""
		for _, line := range lines {
			name := strings.TrimLeft(line, ".")
			if name == line {
				text += "\n" + indent + "      " + line
				continue
			}
			indent = strings.Repeat(" ", 6*(len(line)-len(name))-4)
			text += "\n" + indent + "->  " + name + figures
		}
		return text
	}
	join := func(name string) string {
		return arrows("."+name, "Hash Cond: (a.k = b.k)", "..Seq Scan on a", "..Hash", "...Seq Scan on b")
	}
	aggregates := func(upper, lower string) string {
		return arrows(".HashAggregate", "Group Key: "+upper, "..Redistribute Motion 3:3  (slice2; segments: 3)",
			"Hash Key: "+upper, "...HashAggregate", "Group Key: "+lower, "....Seq Scan on a")
	}
	for _, c := range []struct{ text, says, never string }{
		{join("Hash Anti Join"), "keeps only the rows of a that have no match", "semi"},
		{join("Hash Right Anti Join"), "keeps only the rows of b that have no match", "outer"},
		{join("Hash Left Anti Semi (Not-In) Join"), "one NULL in the subquery", "outer"},
		{join("Hash Semi Join"), "only asks whether a row of a has a match", "no match"},
		{join("Hash Right Join"), "also keeps the rows of b", "rows of a that"},
		{join("Hash Join"), "neither has to move", "no match"},
		{aggregates("k", "k"), "combines the partial results by k", "aggregates the rows"},
		{aggregates("k", "j, k"), "aggregates its rows by j, k", "partial"},
		{arrows(".Seq Scan on a", "Filter: ((k ="), "cut short in the paste", "k ="},
		{arrows(".Unique", "..Seq Scan on a"), "removes the duplicates", "aggregates"},
		{arrows(".HashSetOp Intersect", "..Seq Scan on a"), "rows that both inputs have", "aggregates"},
		{arrows(".Update", "..Split", "...Seq Scan on a"), "a delete and an insert", "Trino"},
		{arrows(".Seq Scan on a", "Filter: (hashed SubPlan 1)", "SubPlan 1", "...Seq Scan on b"), "goes into a hash table", "again"},
		{"XN Hash Join DS_BCAST_INNER" + figures + "\n  Hash Cond: (\"outer\".k = \"inner\".k)", "copied to every node", "to move"},
		{plantest.File(t, "lessons/ds-collocated"), "reads regions.", "its part of regions"},
		{plantest.File(t, "lessons/partition-pruning"), "1 of the 36", "never ran"},
		{plantest.File(t, "postgres/parallel-join"), "combines the partial results", "times"},
	} {
		if got := told(analyzed.Plan(t, c.text)); !strings.Contains(got, c.says) || strings.Contains(got, c.never) {
			t.Errorf("want %q and not %q in: %s", c.says, c.never, got)
		}
	}
}

func TestAnUnfinishedQueryHasNoResult(t *testing.T) {
	for _, state := range []plan.State{plan.Failed, plan.Running} {
		p := analyzed.Plan(t, plantest.File(t, "lessons/direct-dispatch"))
		p.State = state
		if got := told(p); !strings.HasPrefix(got, "This query had not run to its end") || strings.Contains(got, "client") {
			t.Errorf("%s: %s", state, got)
		}
	}
}

func TestTheFailedLessonHasATimeline(t *testing.T) {
	p := analyzed.Plan(t, plantest.File(t, "lessons/records/timed-out"))
	if p.State != plan.Failed || p.Timeline == nil || !p.Timeline.Failed.Known() || len(p.Timeline.Tracks) != 3 {
		t.Errorf("%s: %+v", p.State, p.Timeline)
	}
}

func TestFragmentsThatReadEachOtherHaveAWalk(t *testing.T) {
	fragment := func(id, source string) string {
		return "Fragment " + id + " [HASH]\n    Output layout: [a]\n    Output partitioning: HASH [a]\n" +
			"    RemoteSource[sourceFragmentIds = [" + source + "]]\n        Layout: [a:bigint]\n\n"
	}
	for _, step := range steps(analyzed.Plan(t, fragment("1", "2")+fragment("2", "1"))) {
		if hole.MatchString(step.Text) {
			t.Errorf("%s: %q", step.Title, step.Text)
		}
	}
}

func BenchmarkWalk(b *testing.B) {
	for _, size := range []int{1_000, 10_000} {
		report, err := planscope.Read(plantest.Print(plan.Greenplum, plantest.Balanced(size)), "")
		if err != nil {
			b.Fatal(err)
		}
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				steps(report.Plans[0])
			}
		})
	}
}

// allFixtures adds to the usual ones the slow, healthy and awkward plans of the diagnosis.
func allFixtures(t *testing.T) []string {
	names := append(plantest.Names(t), "lessons/records/timed-out")
	for _, folder := range []string{"slow", "healthy", "advice"} {
		paths, err := filepath.Glob(filepath.Join("..", "..", "testdata", folder, "*.txt"))
		if err != nil || len(paths) == 0 {
			t.Fatalf("no fixtures in %s: %v", folder, err)
		}
		for _, path := range paths {
			names = append(names, folder+"/"+strings.TrimSuffix(filepath.Base(path), ".txt"))
		}
	}
	return names
}

// A hole is where a name, a key or a figure was to go.
var hole = regexp.MustCompile(`^$|^[^A-Z]|[^.]$|%!|[a-z]  [a-z]| [.,]|\b(by|of|for|where|with|up|to) ?…?[.,]( |$)|, rows,|\? (rows|of)|\? ?\.`)

func TestNoSentenceHasAHole(t *testing.T) {
	for _, text := range []string{"It looks up .", "It is sorted by .", "The result, rows, goes.", "It keeps rows where ….", "It returns ? rows.", ""} {
		if !hole.MatchString(text) {
			t.Errorf("%q passes for whole", text)
		}
	}
	// Without its figures and detail lines, a plan lacks all that a sentence might count on.
	extras := regexp.MustCompile(`(?m) +\((cost|actual)[^)]*\)|^ +[A-Za-z ]+(Key|Cond|Filter):.*\n`)
	for _, name := range allFixtures(t) {
		text := plantest.File(t, name)
		plans := []*plan.Plan{analyzed.Plan(t, text)}
		if plans[0].Engine == plan.Greenplum && strings.Contains(text, "Motion") && !strings.Contains(text, "Node Type") {
			plans = append(plans, analyzed.Plan(t, extras.ReplaceAllString(text, "")))
		}
		for _, p := range plans {
			for _, step := range steps(p) {
				if hole.MatchString(step.Text) || step.Title == "" {
					t.Errorf("%s: %s: %q", name, step.Title, step.Text)
				}
			}
		}
	}
}

// The text must not change with the diagnosis, or it would give away the answer to an exercise.
func TestFindingsAreToldOnceAndApartFromTheText(t *testing.T) {
	for _, name := range allFixtures(t) {
		p := analyzed.Plan(t, plantest.File(t, name))
		findings, diagnosed := p.Findings, steps(p)
		p.Findings, p.Strengths, p.Verdict = nil, nil, ""
		times := map[*plan.Finding]int{}
		for i, bare := range steps(p) {
			step := diagnosed[i]
			if step.Text != bare.Text || step.Title != bare.Title {
				t.Errorf("%s: %q depends on the diagnosis", name, step.Text)
			}
			for _, f := range step.Findings {
				times[f]++
				if len(f.Operators) > 0 && !slices.Contains(step.Operators, f.Operators[0]) {
					t.Errorf("%s: %q is told at %s", name, f.Headline, step.Title)
				}
			}
		}
		for _, f := range findings {
			if f.Alarms() && times[f] != 1 {
				t.Errorf("%s: %q is told %d times", name, f.Headline, times[f])
			}
		}
	}
}

func TestASelectorOfPartitionsIsIdleOnlyIfItsScanIs(t *testing.T) {
	text := plantest.File(t, "lessons/partition-pruning")
	skipped := regexp.MustCompile(`((?:Sequence|Dynamic Seq Scan) .*)\(actual.*`).ReplaceAllString(text, "$1(never executed)")
	for text, idle := range map[string]bool{text: false, skipped: true} {
		p := analyzed.Plan(t, text)
		if selector := p.Operators[4]; selector.Variant != plan.SelectsPartitions || selector.Idle() != idle {
			t.Errorf("%s: idle is not %v", selector.Name, idle)
		}
	}
}

func TestNoWalkClaimsThatAWorkerHasOnlyAPartOfATableThatMayBeReplicated(t *testing.T) {
	said := told(analyzed.Plan(t, plantest.File(t, "lessons/motions")))
	if strings.Contains(said, "its part of") || !strings.Contains(said, "what it stores of regions") {
		t.Error(said)
	}
}
