package workload_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planscope/planscope/workload"
)

const exportHeader = "query_id,child_query_sequence,plan_node_id,plan_parent_id,segment_id,step_id,step_name,table_name," +
	"duration,output_rows,database_name,query_type,execution_time,plan_node,plan_info\n"

// broadcastIn gives the rows of a query that copies a small table to every node.
func broadcastIn(database string, id int) string {
	return strings.NewReplacer("ID", fmt.Sprint(id), "DB", database).Replace(
		`ID,1,1,0,1,1,hashjoin,,9000000,90000000,DB,SELECT,10000000,XN Hash Join DS_BCAST_INNER  (cost=1.00..9.00 rows=90000000 width=40),"Hash Cond: (""outer"".account_id = ""inner"".account_id)"
ID,1,2,1,1,0,scan,DB.public.charges,9000000,90000000,DB,SELECT,10000000,->  XN Seq Scan on charges  (cost=0.00..5.00 rows=90000000 width=24),
ID,1,3,1,0,1,hash,,1000000,800000,DB,SELECT,10000000,->  XN Hash  (cost=1.00..1.00 rows=800000 width=40),
ID,1,4,3,0,0,scan,DB.public.accounts,1000000,800000,DB,SELECT,10000000,->  XN Seq Scan on accounts  (cost=0.00..1.00 rows=800000 width=40),
`)
}

func adviceFor(t *testing.T, export string) string {
	t.Helper()
	p := report(t, workload.Setup{Nodes: 8}, export).Engines[0].Distribution
	return strings.Join(p.Statements, "\n") + "\n" + p.Caveat
}

func TestATableThatIsLoadedIsNotReplicated(t *testing.T) {
	const replicate = "ALTER TABLE public.accounts ALTER DISTSTYLE ALL"
	selects := exportHeader + broadcastIn("dw", 1) + broadcastIn("dw", 2)
	if got := adviceFor(t, selects); !strings.Contains(got, replicate) || !strings.Contains(got, "distribution is AUTO") {
		t.Error(got)
	}
	for name, export := range map[string]string{
		"a COPY":               selects + "3,1,,,0,0,parse,,900,5,dw,COPY,900,,\n3,1,,,0,1,insert,dw.public.accounts,900,5,dw,COPY,900,,\n",
		"the list of targets":  selects + "1,-1,,,-1,-1,insert,accounts,-1,-1,dw,SELECT,10000000,,\n",
		"a target of no name":  selects + "1,-1,,,-1,-1,insert,,-1,-1,dw,SELECT,10000000,,\n",
		"a write of no target": selects + "3,1,1,0,0,0,scan,dw.public.feed,900,5,dw,INSERT,900,XN Seq Scan on feed  (cost=0.00..1.00 rows=5 width=8),\n",
		"the earlier export":   fixture(t, "redshift-hidden-writes.csv"),
	} {
		if got := adviceFor(t, export); strings.Contains(got, "DISTSTYLE ALL") || !strings.Contains(got, "ALTER DISTKEY account_id") {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestDatabasesKeepTheirTablesApart(t *testing.T) {
	export := exportHeader + broadcastIn("dw", 1) + broadcastIn("test", 2) +
		"1,-1,,,-1,-1,insert,test.public.accounts,-1,-1,dw,SELECT,10000000,,\n"
	got := adviceFor(t, export)
	if !strings.Contains(got, "dw.public.accounts ALTER DISTSTYLE ALL") || !strings.Contains(got, "test.public.accounts ALTER DISTKEY") {
		t.Error(got)
	}
	r, err := collect(workload.Options{Redact: true}, export).Report(workload.Setup{Nodes: 8})
	if err != nil {
		t.Fatal(err)
	}
	got = strings.Join(r.Engines[0].Distribution.Statements, "\n")
	if strings.Count(got, "DISTSTYLE ALL") != 1 || strings.Contains(got, "dw") || strings.Contains(got, "accounts") {
		t.Error(got)
	}
}

func TestTheExportAsPostgreSQLReturnsIt(t *testing.T) {
	r := report(t, workload.Setup{}, fixture(t, "redshift-steps.csv"))
	if section := r.Engines[0]; len(r.Unread) > 0 || len(section.Queries) != 2 || section.Time.Value != 46_000 {
		t.Errorf("%+v %+v", r.Unread, section)
	}
}
