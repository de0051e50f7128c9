package views_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/planscope/planscope"
)

// Whatever is done to the rows, they are read or refused, and what is read can be redacted and read again.
func TestDamagedRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cells := []string{"", "-1", "0", "1", "2", "7", "hash", "hjoin", "nloop", "mjoin", "bcast", "return", "insert", "window", "sort", "scan", "limit"}
	const joined = `query_id,child_query_sequence,plan_node_id,plan_parent_id,segment_id,step_id,slice,step_name,start_us,end_us,output_rows,data_skewness,alert,plan_node
70,1,1,0,0,1,0,hashjoin,5,9000000,70000,90,,XN Hash Join DS_BCAST_INNER  (cost=9.00..9.00 rows=1 width=4)
70,1,2,1,0,0,0,scan,5,9000000,70000,90,Very selective query filter,XN Seq Scan on visits  (cost=0.00..5.00 rows=500 width=4)
70,1,3,1,1,1,0,hash,1,5,70000,90,Broadcasted a large number of rows,XN Hash  (cost=1.00..1.00 rows=1 width=4)
70,1,4,3,1,0,0,scan,1,5,70000,90,Scanned a large number of deleted rows,XN Seq Scan on shops  (cost=0.00..1.00 rows=1 width=4)
`
	parts := []string{explained, summary, detail, planInfo, joined, history + "70,failed,9000000,5,8000000,\n"}
	for range 500 {
		var lines []string
		for range 1 + random.IntN(3) {
			lines = append(lines, strings.Split(parts[random.IntN(len(parts))], "\n")...)
		}
		for range random.IntN(12) {
			at := random.IntN(len(lines))
			row := strings.Split(lines[at], ",")
			row[random.IntN(len(row))] = cells[random.IntN(len(cells))]
			lines[at] = strings.Join(row, ",")
		}
		text := strings.Join(lines, "\n")
		report, err := planscope.Read(text, "")
		if err != nil {
			continue
		}
		redacted := planscope.Redact(report)[0]
		if _, err := planscope.Read(redacted, ""); err != nil || strings.Contains(redacted, "visits") {
			t.Fatalf("%v\n%s\nredacted as\n%s", err, text, redacted)
		}
	}
}
