// Package plantest supplies plans to tests and benchmarks: the project's fixtures, and generated ones of any size.
package plantest

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/plan"
)

func root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// File reads a fixture by its name, such as "trino/six-way-join.analyze" or "lessons/skew".
func File(tb testing.TB, name string) string {
	tb.Helper()
	return Read(tb, name+".txt")
}

// Read is File for a name with its extension.
func Read(tb testing.TB, name string) string {
	tb.Helper()
	folder := "testdata"
	if strings.HasPrefix(name, "lessons/") {
		folder = "internal/teach"
	}
	text, err := os.ReadFile(filepath.Join(root(), folder, name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

// Query reads the JSON of a query that ran, by its name in testdata/queries.
func Query(tb testing.TB, name string) string {
	tb.Helper()
	packed, err := os.ReadFile(filepath.Join(root(), "testdata", "queries", name+".json.gz"))
	if err != nil {
		tb.Fatal(err)
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		tb.Fatal(err)
	}
	text, err := io.ReadAll(unpacked)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

// Names lists the fixtures that are plans.
func Names(tb testing.TB) (names []string) {
	tb.Helper()
	for _, folder := range []string{
		"internal/teach/lessons", "testdata/trino", "testdata/greenplum", "testdata/redshift", "testdata/postgres",
		"testdata/slow", "testdata/healthy",
	} {
		paths, err := filepath.Glob(filepath.Join(root(), folder, "*.txt"))
		if err != nil || len(paths) == 0 {
			tb.Fatalf("no fixtures in %s: %v", folder, err)
		}
		for _, path := range paths {
			names = append(names, filepath.Base(folder)+"/"+strings.TrimSuffix(filepath.Base(path), ".txt"))
		}
	}
	return names
}

// Outline prints a plan's tree, stages and figures, without its names: what must survive wrapping and redaction.
func Outline(p *plan.Plan) string {
	var text strings.Builder
	fmt.Fprintln(&text, p.Engine, p.Analyzed, p.Incomplete, p.Totals)
	for _, op := range p.Operators {
		parent := ""
		if op.Parent != nil {
			parent = op.Parent.ID
		}
		fmt.Fprintln(&text, op.ID, parent, op.Stage.ID, op.Kind, op.Role,
			op.EstimatedRows, op.Rows, op.Bytes, op.Time, op.Cost, op.Memory, op.Spilled)
	}
	for _, x := range p.Exchanges {
		fmt.Fprintln(&text, x.From.ID, x.To.ID, x.Movement, len(x.Keys), x.Rows, x.Copies)
	}
	return text.String()
}

// Rules lists a plan's findings as "severity rule".
func Rules(p *plan.Plan) (rules []string) {
	for _, f := range p.Findings {
		rules = append(rules, string(f.Severity)+" "+f.Rule)
	}
	return rules
}

// Differences lists, in a fixed order, all that a comparison found.
func Differences(c *compare.Comparison) []string { return differences(c, false) }

// Mirror is what Differences must give if the two plans are swapped.
func Mirror(c *compare.Comparison) []string { return differences(c, true) }

func differences(c *compare.Comparison, swap bool) (list []string) {
	add := func(what, before, after string) {
		if swap {
			before, after = after, before
		}
		list = append(list, what+": "+before+" / "+after)
	}
	id := func(op *plan.Operator) string {
		if op == nil {
			return "none"
		}
		return op.ID
	}
	for _, pair := range c.Pairs {
		if pair.Status != compare.Same {
			add("operator", id(pair.Before), id(pair.After))
		}
	}
	for _, w := range c.Warnings {
		if w.Before == nil || w.After == nil {
			add(w.Rule, w.BeforeID, w.AfterID)
		}
	}
	for _, total := range c.Totals {
		if total.Trend != compare.Steady {
			add(total.Name, total.Before.Full(), total.After.Full())
		}
	}
	for _, change := range c.Changes {
		add(change.Kind, "", "")
	}
	slices.Sort(list)
	return list
}
