// Package rewritetest runs rewrites on a real engine, before and after, over generated queries and small awkward tables.
// Wherever the checks of a rewrite's assumptions pass, the two must have the same columns and rows.
package rewritetest

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/internal/rewrite"
	"github.com/planscope/planscope/plan"
)

//go:embed queries.txt
var queries string

// Outcome is what a statement returned: the names of its columns and then its rows, or an error.
type Outcome struct {
	Lines []string
	Error string
}

// Engine runs statements in a schema, each whatever became of the one before.
type Engine func(schema string, statements []string) []Outcome

// Tables gives the catalog of the tables that the queries read.
func Tables(t testing.TB, engine plan.Engine) *catalog.Catalog {
	t.Helper()
	partitioned := " PARTITION BY RANGE (d)"
	if engine == plan.Trino {
		partitioned = " WITH (partitioned_by = ARRAY['d'])"
	}
	tables := catalog.New(engine)
	ddl := "CREATE TABLE a " + columns + ";\nCREATE TABLE b " + columns + ";\nCREATE TABLE c " + columns + partitioned + ";"
	if err := tables.Read("tables.sql", ddl); err != nil {
		t.Fatal(err)
	}
	return tables
}

const columns = "(id integer, k integer, x integer, n decimal(6,2), s varchar, t timestamp, d date)"

// awkwardness is how a set of tables is made.
type awkwardness struct {
	nulls     float64 // of the values
	uniqueIDs bool
	uniqueKey bool // b and c have each k once
	emptied   string
}

var datasets = []awkwardness{
	{nulls: 0.2},
	{nulls: 0.15, uniqueIDs: true},
	{uniqueIDs: true},
	{uniqueIDs: true, uniqueKey: true},
	{nulls: 0.1, uniqueIDs: true, emptied: "b"},
	{emptied: "a"},
}

func (w awkwardness) statements(random *rand.Rand) (statements []string) {
	const keys = 5
	for _, table := range []string{"a", "b", "c"} {
		statements = append(statements, "CREATE TABLE "+table+" "+columns)
		isLookup, count := w.uniqueKey && table != "a", 14
		if isLookup {
			count = keys
		}
		var rows []string
		for i := range count {
			id, key := i, i
			if !w.uniqueIDs {
				id = random.IntN(count / 2)
			}
			if !isLookup {
				key = random.IntN(keys)
			}
			day := []string{"2023-12-31", "2024-01-01", "2024-01-31", "2024-02-01", "2024-02-29", "2024-03-15", "2025-01-01"}[random.IntN(7)]
			values := []string{
				fmt.Sprint(id), fmt.Sprint(key), fmt.Sprint(random.IntN(7) - 1), fmt.Sprintf("%d.%d0", random.IntN(9), random.IntN(4)),
				[]string{"'ab'", "'abc'", "'b'", "''", "'12'", "'1.5'"}[random.IntN(6)],
				fmt.Sprintf("TIMESTAMP '%s %02d:%d0:00'", day, 23*random.IntN(2), random.IntN(6)), "DATE '" + day + "'",
			}
			for column := range values {
				if random.Float64() < w.nulls && (column > 0 || !w.uniqueIDs) {
					values[column] = "NULL"
				}
			}
			rows = append(rows, "("+strings.Join(values, ", ")+")")
		}
		if table != w.emptied {
			statements = append(statements, "INSERT INTO "+table+" VALUES "+strings.Join(rows, ", "))
		}
	}
	return statements
}

var innermostChoice = regexp.MustCompile(`\{[^{}]*\}`)

// generate makes some queries from each template that is for the engine. The head of queries.txt explains them.
func generate(random *rand.Rand, engine plan.Engine, each int) (generated []string) {
	for _, template := range strings.Split(queries, "\n\n")[1:] {
		if only, rest, found := strings.Cut(template, " only:\n"); found && only != string(engine) {
			continue
		} else if found {
			template = rest
		}
		for range each {
			query := strings.TrimSpace(template)
			for innermostChoice.MatchString(query) {
				query = innermostChoice.ReplaceAllStringFunc(query, func(choice string) string {
					options := strings.Split(choice[1:len(choice)-1], "¦")
					return options[random.IntN(len(options))]
				})
			}
			if !slices.Contains(generated, query) {
				generated = append(generated, query)
			}
		}
	}
	return generated
}

// trials lists every rewrite of each query, and one rewrite of a rewrite. Half are made without knowing the tables.
func trials(t testing.TB, random *rand.Rand, engine plan.Engine, each int) (all []*rewrite.Proposal) {
	known := Tables(t, engine)
	for _, query := range generate(random, engine, each) {
		tables := known
		if engine != plan.Trino && random.IntN(2) == 0 { // whose plans tell the types
			tables = nil
		}
		proposals := rewrite.Every(engine, query, tables)
		all = append(all, proposals...)
		if proposals == nil {
			continue
		}
		first := proposals[random.IntN(len(proposals))]
		if again := rewrite.Every(engine, first.SQL, tables); again != nil {
			second := again[random.IntN(len(again))]
			second.Original, second.Assumes = query, slices.Concat(first.Assumes, second.Assumes)
			all = append(all, second)
		}
	}
	return all
}

// Check fails the test if a rewrite changes a result or cannot be run. It makes so many queries from each template, and
// returns how often each kind of rewrite was shown to keep a result that has rows.
func Check(t *testing.T, engine plan.Engine, run Engine, seed uint64, each int) (proved map[string]int) {
	random := rand.New(rand.NewPCG(seed, 0))
	proposals := trials(t, random, engine, each)
	var statements []string
	places := map[string]int{}
	for _, p := range proposals {
		wanted := []string{p.Original, p.SQL}
		for _, assumption := range p.Assumes {
			wanted = append(wanted, assumption.Check)
		}
		for _, statement := range wanted {
			if _, seen := places[statement]; !seen {
				places[statement], statements = len(statements), append(statements, statement)
			}
		}
	}
	proved, failed := map[string]int{}, map[*rewrite.Proposal]bool{}
	for i, dataset := range datasets {
		schema := fmt.Sprintf("awkward_%d_%d", seed, i)
		for _, outcome := range run(schema, append([]string{"CREATE SCHEMA " + schema}, dataset.statements(random)...)) {
			if outcome.Error != "" {
				t.Fatal(outcome.Error)
			}
		}
		outcomes := run(schema, statements)
		for _, p := range proposals {
			fault, hasRows := judge(p, func(statement string) Outcome { return outcomes[places[statement]] })
			if fault != "" && !failed[p] {
				failed[p] = true
				t.Errorf("%s on %+v: %s\n%s\n-- became\n%s\n", p.Steps[0].Kind, dataset, fault, p.Original, p.SQL)
			}
			if hasRows {
				proved[p.Steps[0].Kind]++
			}
		}
	}
	t.Logf("%d rewrites on %d sets of tables: %v", len(proposals), len(datasets), proved)
	return proved
}

func judge(p *rewrite.Proposal, outcomeOf func(string) Outcome) (fault string, hasRows bool) {
	before, after := outcomeOf(p.Original), outcomeOf(p.SQL)
	switch {
	case strings.Contains(before.Error, "than one row") || strings.Contains(before.Error, "multiple rows"):
		return "", false // these tables do not suit its subquery
	case before.Error != "":
		return "the query itself fails: " + before.Error, false
	}
	for _, assumption := range p.Assumes {
		switch check := outcomeOf(assumption.Check); {
		case check.Error != "" || len(check.Lines) != 2:
			return "a check fails: " + check.Error + "\n" + assumption.Check, false
		case check.Lines[1] != "t" && check.Lines[1] != "true":
			return "", false
		}
	}
	if after.Error != "" {
		return "it fails: " + after.Error, false
	}
	sorted := func(lines []string) []string { return append(lines[:1:1], slices.Sorted(slices.Values(lines[1:]))...) }
	if was, is := sorted(before.Lines), sorted(after.Lines); !slices.Equal(was, is) {
		return fmt.Sprintf("the result differs\n%q\n%q", was, is), false
	}
	return "", len(before.Lines) > 1
}
