package rules_test

import (
	"fmt"
	"strings"
	"testing"
)

// Both tables move for a join on k. Further down, a was hashed by k before, and that showed how its values fall.
func TestATableIsNotDistributedByAKeyThatIsKnownToBeSkewed(t *testing.T) {
	motion := func(slice int, key, rows, ms string) string {
		return ran(fmt.Sprintf("Redistribute Motion 4:4  (slice%d; segments: 4)", slice), rows, ms) + "Hash Key: " + key + "\n"
	}
	for others, skewed := range map[string]bool{"100": true, "20000": false} {
		spread := strings.ReplaceAll("allstat: seg_firststart_total_ntuples/seg0_1 ms_1 ms_20000/seg1_1 ms_1 ms_#/seg2_1 ms_1 ms_#/seg3_1 ms_1 ms_#//end\n", "#", others)
		text := gathered("4", "2000.0") + ran("Hash Join", "1", "2000.0") + "Hash Cond: (a.k = b.k)\n" +
			motion(2, "a.k", "900000", "900.0") + ran("Seq Scan on a", "900000", "100.0") +
			ran("Hash", "900000", "1000.0") + motion(3, "b.k", "900000", "900.0") + ran("Seq Scan on b", "900000", "100.0") +
			"InitPlan 1 (returns $0)\n" + ran("Gather Motion 4:1  (slice4; segments: 4)", "4", "9.0") + ran("HashAggregate", "1", "9.0") + "Group Key: x.k\n" +
			motion(5, "x.k", "20000", "5.0") + spread + ran("Seq Scan on a x", "20000", "2.0")
		p := analyze(t, text)
		if finding(p, "redistribute") == nil || strings.Contains(said(p), "ALTER TABLE a SET DISTRIBUTED BY (k)") == skewed {
			t.Errorf("with %s rows on the other segments:\n%s", others, said(p))
		}
	}
}
