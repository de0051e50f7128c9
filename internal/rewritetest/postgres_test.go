package rewritetest

import (
	"flag"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/pgtest"
	"github.com/planscope/planscope/plan"
)

var (
	seed = flag.Uint64("seed", 1, "of the queries and the tables")
	each = flag.Int("each", 8, "queries to make from each template")
)

func TestRewritesKeepTheResultOnPostgreSQL(t *testing.T) {
	server := pgtest.Start(t)
	run := func(schema string, statements []string) (outcomes []Outcome) {
		var script strings.Builder
		script.WriteString("SET search_path = " + schema + ";\n")
		for _, statement := range statements {
			if strings.HasPrefix(statement, "UPDATE") { // whose result is its table
				statement = "BEGIN;\n" + statement + ";\nSELECT * FROM a;\nROLLBACK"
			}
			script.WriteString("\\echo @@\n" + statement + ";\n")
		}
		printed, err := server.Psql(script.String(), "-qA", "-P", "footer=off", "-P", "null=NULL")
		if err != nil {
			t.Fatal(err, printed)
		}
		for _, text := range strings.Split(printed, "@@\n")[1:] {
			outcome := Outcome{Lines: strings.Split(strings.TrimSuffix(text, "\n"), "\n")}
			if strings.Contains(text, "ERROR:") {
				outcome.Error = text
			}
			outcomes = append(outcomes, outcome)
		}
		return outcomes
	}
	proved := Check(t, plan.Postgres, run, *seed, *each)
	const kinds = 31 // all but Greenplum's compression
	if len(proved) < kinds {
		t.Errorf("only %d kinds of rewrite were tried, of %d", len(proved), kinds)
	}
}
