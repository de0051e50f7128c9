package panel_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/wording"
)

func TestAScanShowsItsFacts(t *testing.T) {
	tags := regexp.MustCompile(`(<[^>]*>)+`)
	for _, c := range []struct{ plan, facts, table, card, inspector string }{
		{"greenplum/credit-score", "greenplum/credit-score.txt", "credit_score", "97% dead rows, AO row, by customer_id", "Storage append-optimized by row, zlib level 1|Dead rows 2.3 M, 97%|within a day"},
		{"greenplum/hub-health", "greenplum/hub-health.txt", "comms_log", "79% in default partition, AO row, by meter_id", "Dead rows none|Partitions 4, by log_date The largest is the default partition, comms_log_1_prt_other: 1.6 M rows|NOT NULL log_id, log_date"},
		{"greenplum/month-to-date", "greenplum/tuning.txt", "reading", "AO column, by meter_id", "open_period_start() VOLATILE, plpgsql"},
		{"greenplum/awkward", "greenplum/awkward.csv", "vacuumed", "95% empty, heap, by i", "Empty space 95%"},
		{"greenplum/awkward", "greenplum/awkward.csv", "two_levels_1_prt_old_2_prt_rest", "default partition, no statistics, AO column, random", "This partition 314 rows|Statistics none"},
		{"greenplum/awkward", "greenplum/awkward.csv", `it's | a \ "table";`, "75% dead rows, stale statistics, heap, by a, b", "Primary key a, b|Index an expression, c on_expression, btree, of some rows only"},
		{"trino/guild-chatter", "trino/tuning.csv", "chat_messages", "Parquet, 1,500 files", "Files 1,500 At most 1 in a partition."},
		{"trino/awkward", "trino/awkward.csv", "inventory", "88% dead rows, Parquet, 3 files", "Delete files 9"},
		{"redshift/tickit", "redshift/tickit.txt", "sales", "by listid", "Sort key dateid, eventid|Unsorted 13%|Statistics 3% off|not enforced"},
	} {
		p := analyzed.Plan(t, plantest.File(t, "facts/"+c.plan+".plan")+"\n"+plantest.Read(t, "facts/"+c.facts))
		card, inspector := "", ""
		for _, op := range p.Operators {
			if op.Table == c.table && op.Reads != nil {
				w := panel.Panel{Plan: p}
				w.Operator(op, true)
				card, inspector = strings.Join(wording.Notable(op), ", "), tags.ReplaceAllString(string(w.Raw()), " ")
			}
		}
		if strings.ReplaceAll(card, "~", "") != c.card {
			t.Errorf("the card of %s says %q", c.table, card)
		}
		for want := range strings.SplitSeq(c.inspector, "|") {
			if !strings.Contains(inspector, want) {
				t.Errorf("%s lacks %q:\n%s", c.table, want, inspector[max(strings.Index(inspector, "Table facts"), 0):])
			}
		}
	}
}
