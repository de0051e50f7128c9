package planscope_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
)

const explained = `XN Hash Join DS_BCAST_INNER  (cost=37500.00..9600412500.00 rows=18000000 width=20)
  Hash Cond: ("outer".customer_id = "inner".customer_id)
  ->  XN Seq Scan on visits  (cost=0.00..180000.00 rows=18000000 width=12)
  ->  XN Hash  (cost=30000.00..30000.00 rows=3000000 width=16)
        ->  XN Seq Scan on customers  (cost=0.00..30000.00 rows=3000000 width=16)`

func mustRead(text string) *planscope.Report {
	report, err := planscope.Read(text, "")
	if err != nil {
		log.Fatal(err)
	}
	return report
}

func ExampleRead() {
	report, err := planscope.Read(explained, "")
	if err != nil {
		log.Fatal(err)
	}
	finding := report.Plans[0].Findings[0]
	fmt.Println(finding.Headline)
	fmt.Println(finding.Fixes[0].SQL)
	// Output:
	// customers is copied to every node.
	// ALTER TABLE customers ALTER DISTKEY customer_id;
	// ALTER TABLE visits ALTER DISTKEY customer_id;
}

func ExampleReport_Export() {
	svg, err := mustRead(explained).Export(planscope.SVG, planscope.Drawing{Graphviz: graphviz.Layout})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Count(svg, "data-stage="), "stages")
	// Output: 2 stages
}

func ExampleCompare() {
	tuned := strings.Replace(explained, "DS_BCAST_INNER", "DS_DIST_NONE", 1)
	diff, err := planscope.Compare(mustRead(explained).Plans[0], mustRead(tuned).Plans[0])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(diff.Verdict)
	// Output: The broadcast of customers is gone. Estimated rows moved fell from ≥3 M to 0. The earlier warning is no longer shown, but the plans do not prove a fix.
}

func ExampleRedact() {
	fmt.Print(planscope.Redact(mustRead("XN Seq Scan on patients  (cost=0.00..9.00 rows=1 width=8)\n  Filter: (ssn = '078-05-1120'::text)"))[0])
	// Output:
	// XN Seq Scan on table1  (cost=0.00..9.00 rows=1 width=8)
	//   Filter: (name1 = 'v1'::text)
}
