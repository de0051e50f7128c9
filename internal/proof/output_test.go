package proof_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/internal/proof"
	"github.com/planscope/planscope/plan"
)

// stored gives a plan, and the output of its proof as a link keeps it.
func stored(t *testing.T) (original, output string) {
	t.Helper()
	return plantest.File(t, "stored/proof-original-v1"), plantest.File(t, "stored/proof-output-v1")
}

func TestAStoredProofStillProves(t *testing.T) {
	original, output := stored(t)
	expect(t, judge(t, analyzed.Plan(t, original), output),
		"Same result,  … × faster. Both queries return the same 1,286 rows. The assumption holds.")
}

func TestAnOutputThatLacksAnyPartOfARecordProvesNothing(t *testing.T) {
	original, output := stored(t)
	before, records := analyzed.Plan(t, original), 0
	for line := range strings.Lines(output) {
		if !proof.Holds(line) {
			continue
		}
		records++
		for length := range len(strings.TrimRight(line, " \n")) {
			cut := strings.Replace(output, line, line[:length]+"\n", 1)
			if verdict := judge(t, before, cut); strings.Contains(verdict, "Same result") {
				t.Errorf("%q gives %s", line[:length], verdict)
			}
		}
	}
	if records != 4 {
		t.Errorf("%d records", records)
	}
}

func TestAnOutputProvesOnlyItsOwnStatements(t *testing.T) {
	original, output := stored(t)
	edit := func(text, old, replacement string) string {
		at := strings.LastIndex(text, old)
		return text[:at] + replacement + text[at+len(old):]
	}
	for _, c := range []struct{ name, original, output, want string }{
		{"another layout", edit(original, "FROM visits", "from   visits -- all"), output, "Same result"},
		{"another original", edit(original, "03-17", "03-18"), output, "Not proved. This output is from the proof of another query."},
		{"another fixed query", original, edit(output, "03-17", "03-18"), "Not proved. The second plan is not of the query"},
		{"a newer version", original, strings.ReplaceAll(output, "-proof1", "-proof2"), "line 3 is of a proof from a newer release"},
		{"swapped", output, original, "The second run is"},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, judge(t, analyzed.Plan(t, c.original), c.output), c.want) })
	}
}

func TestRedactionKeepsTheVerdictAndNothingOfTheStatements(t *testing.T) {
	original, output := stored(t)
	failed := strings.Replace(output, " holds end\n", " hol\nERROR:  permission denied for table visits\n", 1)
	for want, output := range map[string]string{
		"Same result": output, "Not proved": failed, "An assumption fails": strings.Replace(output, "holds", "fails", 1),
	} {
		reports := []*planscope.Report{analyzed.Report(t, original), analyzed.Report(t, output)}
		p := reports[1].Plans[0].Proof
		secrets := []string{"visits", "ticket", "seen_on", "2024-03", p.Original, p.Fixed}
		for _, check := range p.Checks {
			secrets = append(secrets, check.Fingerprint)
		}
		redacted, err := planscope.Redacted(reports...)
		if err != nil {
			t.Fatal(err)
		}
		diff, err := planscope.Compare(redacted[0].Plans[0], redacted[1].Plans[0])
		if err != nil {
			t.Fatal(err)
		}
		expect(t, diff.Verdict, want)
		texts := planscope.Redact(reports...)
		for _, format := range planscope.Formats {
			text, err := diff.Export(format, planscope.Drawing{Graphviz: graphviz.Layout})
			if err != nil {
				t.Fatal(err)
			}
			texts = append(texts, text)
		}
		for _, secret := range secrets {
			if all := strings.Join(texts, "\n"); strings.Contains(all, secret) {
				t.Errorf("%s: %q survives", want, secret)
			}
		}
	}
}

func scriptFor(engine plan.Engine, original, fixed string, assumes ...plan.Assumption) (string, error) {
	p := &plan.Plan{Engine: engine}
	return planscope.ProofScript(p, withRewrite(p, original, fixed, assumes...))
}

func TestThereIsNoScriptThatCouldWriteOrMislead(t *testing.T) {
	for _, c := range []struct{ original, fixed, check, want string }{
		{"WITH d AS (DELETE FROM t RETURNING a) SELECT a FROM d", "SELECT a FROM t", "", "writes or locks"},
		{"SELECT a FROM t FOR UPDATE", "SELECT a FROM t FOR UPDATE", "", "writes or locks"},
		{"SELECT nextval('s') FROM t", "SELECT nextval('s') FROM t", "", "writes or locks"},
		{"SELECT a FROM t", "SELECT a FROM t", "DELETE FROM t RETURNING true", "writes or locks"},
		{"SELECT a FROM t", "SELECT a FROM t; DROP TABLE t", "", "cannot be turned"},
		{"SELECT a FROM t WHERE a = $1", "SELECT a FROM t WHERE $1 = a", "", "parameters"},
		{"SELECT a, b FROM t", "SELECT b, a FROM t", "", "other columns"},
		{"INSERT INTO u SELECT a FROM t", "INSERT INTO v SELECT a FROM t", "", "different places"},
		{"UPDATE t SET a = 1", "UPDATE t SET b = 1", "", "different places"},
		{"UPDATE t SET a = DEFAULT", "UPDATE t SET a = DEFAULT WHERE b", "", "cannot be turned"},
	} {
		script, err := scriptFor(plan.Greenplum, c.original, c.fixed, plan.Assumption{Check: c.check})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: want %q, got %v\n%s", c.original, c.want, err, script)
		}
	}
}

func TestRedshiftGetsAPlainScript(t *testing.T) {
	for _, statement := range []string{"SELECT a, sum(b) FROM t GROUP BY 1", "SELECT * FROM t", "UPDATE t SET a = b"} {
		script, err := scriptFor(plan.Redshift, statement, statement)
		if err != nil || !strings.Contains(script, "\nEXPLAIN\n") {
			t.Fatal(err, script)
		}
		for _, unknown := range []string{"EXPLAIN ANALYZE", "INTERSECT ALL", "DISTINCT FROM", "pg_typeof", "ROW(", "ctid"} {
			if strings.Contains(script, unknown) {
				t.Errorf("%s in:\n%s", unknown, script)
			}
		}
	}
}
