package listing_test

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/listing"
)

var (
	rowPattern = regexp.MustCompile(`(?s)<div class="row[^"]*" data-row="(\d+)"( data-sql-line="\d+")?>.*?<code>(.*?)</code>.*?</div>`)
	tagPattern = regexp.MustCompile(`<[^>]*>`)
)

// words is what a reader sees of some markup, with a space for each tag.
func words(markup string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tagPattern.ReplaceAllString(markup, " "))), " ")
}

func page(p *plan.Plan) string { return string(listing.New(p).HTML(listing.Options{})) }

func row(t *testing.T, markup string, number int) string {
	t.Helper()
	for _, found := range rowPattern.FindAllStringSubmatch(markup, -1) {
		if found[1] == fmt.Sprint(number) {
			return found[0]
		}
	}
	t.Fatalf("no row %d in %s", number, markup)
	return ""
}

func ran(ms, rows int) string {
	return fmt.Sprintf("  (cost=0.00..1.00 rows=%d width=4) (actual time=0.010..%d.000 rows=%[1]d loops=1)\n", rows, ms)
}

func joinOf(t *testing.T, sql string) *plan.Plan {
	t.Helper()
	return analyzed.Plan(t, planscope.WithSQL("Hash Join"+ran(100, 7)+"  Hash Cond: (o.store = s.id)\n"+
		"  ->  Seq Scan on orders o"+ran(30, 500)+"  ->  Hash"+ran(20, 9)+"        ->  Seq Scan on stores s"+ran(10, 9), sql))
}

func TestThePagesHoldTheWholeSQLAsText(t *testing.T) {
	const query = "select o.id from orders o join stores s on s.id = o.store"
	for name, sql := range map[string]string{
		"markup":         "/* <script>\n&amp; {} */ " + query + " -- </code>",
		"one long line":  strings.Replace(query, "o.id", strings.Repeat("o.id, 'é', ", 60_000)+"1", 1),
		"one long token": query + " -- " + strings.Repeat("€", 100_000),
		"many lines":     "select 1;" + strings.Repeat("\n", 12_000) + query,
	} {
		p := joinOf(t, sql)
		l, lines, rows := listing.New(p), []string{}, 0
		for more := true; more; {
			markup := string(l.HTML(listing.Options{Row: rows + 1}))
			if more = strings.Contains(markup, ">Later<"); len(markup) > 3<<20 || strings.Contains(markup, "<script") {
				t.Fatalf("%s: a page of %d bytes", name, len(markup))
			}
			for _, found := range rowPattern.FindAllStringSubmatch(markup, -1) {
				if rows++; found[2] != "" {
					lines = append(lines, "")
				}
				lines[len(lines)-1] += html.UnescapeString(tagPattern.ReplaceAllString(found[3], ""))
			}
		}
		if strings.Join(lines, "\n") != sql {
			t.Errorf("%s: the listing differs from the SQL", name)
		}
	}
}

func TestColoursFollowTheGrammar(t *testing.T) {
	got := row(t, page(joinOf(t, "select date, count(*), 'x' /* why */ from orders o join stores s on s.id = o.store")), 1)
	want := `<span class="keyword">select</span> date, <span class="function">count</span>(*), ` +
		`<span class="literal">'x'</span> <span class="comment">/* why */</span>`
	if !strings.Contains(got, want) {
		t.Error(got)
	}
}

func TestTheMarginHasOwnTimeAndTheRowsThatLeave(t *testing.T) {
	markup := page(joinOf(t, "select *\nfrom orders o\njoin stores s on s.id = o.store"))
	for number, want := range map[int]string{1: "1 select", 2: "30 ms 30% 500 2 from", 3: "70 ms 70% 7 3 join"} {
		if got := words(row(t, markup, number)); !strings.HasPrefix(got, want) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
	if !strings.Contains(row(t, markup, 3), "hottest heat4") || strings.Contains(markup, "Not placed") {
		t.Error(markup)
	}
}

func TestEstimatesAreNotShownAsMeasured(t *testing.T) {
	p := analyzed.Plan(t, planscope.WithSQL("Seq Scan on t  (cost=0.00..9.00 rows=5 width=4)", "select * from t"))
	if markup := page(p); strings.Contains(markup, "timed") || !strings.Contains(words(markup), "Cost Est. rows 100% 5 1 select") {
		t.Error(markup)
	}
}

func TestUnsureAndUnplacedWorkIsShownAsSuch(t *testing.T) {
	p := joinOf(t, "select *\nfrom orders o\njoin stores s on s.id = o.store")
	join, scan := p.Operators[0], p.Operators[1]
	join.Binding = plan.Binding{}
	scan.Unsure, scan.Spans = true, append(scan.Spans, plan.Excerpt{From: 0, To: 6})
	l, markup := listing.New(p), page(p)
	for _, want := range []string{"Not placed 50%", "Not placed: 1 operator", "Hash Join on store", "? 1 select", "500 ? 2 from"} {
		if !strings.Contains(words(markup), want) {
			t.Errorf("%q is not in %s", want, words(markup))
		}
	}
	for op, want := range map[*plan.Operator]string{join: "could not be placed", scan: "selected unsure"} {
		if marks := string(l.Marks(listing.Options{}, listing.Selection{Operators: []*plan.Operator{op}})); !strings.Contains(marks, want) {
			t.Error(marks)
		}
	}
}

func TestAnExerciseHidesTheFindings(t *testing.T) {
	l := listing.New(analyzed.Plan(t, plantest.File(t, "lessons/no-pruning")))
	for _, hidden := range []bool{false, true} {
		if strings.Contains(string(l.HTML(listing.Options{HideFindings: hidden})), "flag") == hidden {
			t.Errorf("hidden is %v", hidden)
		}
	}
}

func TestFindsNamesThatTrinoDoesNotPrint(t *testing.T) {
	l := listing.New(analyzed.Plan(t, plantest.File(t, "sql/came-back")))
	for word, want := range map[string]string{"IT": "alias it 17 items", "s": "alias s 6 sessions", "order": "CTE orders 3 purchases"} {
		found := l.Find(word)[0]
		kind, table := want[:strings.LastIndex(want, " ")], want[strings.LastIndex(want, " ")+1:]
		reads := false
		for _, op := range found.Operators {
			reads = reads || op.Table == table
		}
		if got := fmt.Sprint(found.Kind, " ", found.Name, " ", found.Line); got != kind || !reads {
			t.Errorf("want %s, got %s; it reads the table: %v", want, got, reads)
		}
	}
}
