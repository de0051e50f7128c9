package workload_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/workload"
)

func TestTheAdvisorTakesATablesSizeAndKeyFromItsFacts(t *testing.T) {
	const facts = `planscope-facts/1 1/1 {"table":["sales","items"],"distribution":"hash","distributed_by":["sku"],"sizes":{"rows":87000000}}`
	for ddl, want := range map[string]bool{"": false, facts: true} {
		text := prose(t, report(t, workload.Setup{DDL: ddl}, joinOf("", "items")))
		if strings.Contains(text, "87 M") != want || strings.Contains(text, "sku") != want {
			t.Errorf("with %q:\n%s", ddl, text)
		}
	}
}
