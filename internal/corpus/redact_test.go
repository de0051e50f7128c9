//go:build corpus

package corpus

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

var (
	literals = regexp.MustCompile(`'[^']*'`)
	words    = regexp.MustCompile(`[\pL\pN_$]+`)
)

// secrets lists what must not survive: tables, aliases, columns and the literals of filters.
func secrets(p *plan.Plan) (names, values []string) {
	for _, op := range p.Operators {
		names = append(names, op.Table, op.Alias)
		for e := range op.Expressions() {
			for node := range e.Nodes() {
				if node.Kind == plan.ColumnRef && node.Scan != nil {
					names = append(names, node.Name)
				}
			}
		}
		if op.Reads != nil {
			for _, column := range op.Reads.Columns {
				names = append(names, column.Name)
			}
		}
		for _, match := range literals.FindAllStringSubmatch(op.Predicate, -1) {
			values = append(values, match[0])
		}
	}
	return names, values
}

// expressions is the part of a redacted plan that could hold a name: all but its lines and groups of figures.
func expressions(p *plan.Plan) string {
	var text strings.Builder
	text.WriteString(p.SQL)
	for _, op := range p.Operators {
		text.WriteString(" " + op.Qualified + " " + op.Alias + " " + op.Predicate + " " + strings.Join(op.Keys, " "))
		if op.Joins != nil {
			text.WriteString(" " + op.Joins.Condition)
		}
	}
	// A column may share its name with a function or a type, which stay.
	return regexp.MustCompile(`\w+\(|::[a-z ]+|\w+ '`).ReplaceAllString(text.String(), " ")
}

func TestRedactionKeepsThePlanAndNoName(t *testing.T) {
	// Words of the engines' own that some plan also has as a name. They are looked for only among the expressions.
	ordinary := sqltext.Words(`a b c d e f g h i k m n o p s t x id name count sum avg min max rank date time text rows
		row bytes data size key type first start total value hash expr part parts query table width end cost filter
		lower upper length method status partition distribution group order source seg slice task location limit marker
		char int2 int4 int8 inner outer bytea json jsonb oid row_number percent_rank disk`)
	generated := regexp.MustCompile(`^(name|table|v|p|t)?\d+$|^\$`)
	for _, s := range load(t) {
		text := planscope.Redact(s.report)[0]
		redacted, err := planscope.Read(text, "")
		if err != nil || len(redacted.Plans) != len(s.report.Plans) {
			t.Errorf("%s: %v", s.name, err)
			continue
		}
		was, is := s.report.Plans[0], redacted.Plans[0]
		if diff := cmp.Diff(plantest.Evidence(was), plantest.Evidence(is)); diff != "" {
			t.Errorf("%s changed:\n%s", s.name, wording.Shorten(diff, 900))
		}
		if len(was.Notices) > 0 != (len(is.Notices) > 0) {
			t.Errorf("%s: the notices %v became %v", s.name, was.Notices, is.Notices)
		}
		everywhere := sqltext.Words(strings.Join(words.FindAllString(text, -1), " "))
		inExpressions := words.FindAllString(expressions(is), -1)
		names, values := secrets(was)
		for _, name := range names {
			survives := everywhere[name] && !ordinary[name] || slices.Contains(inExpressions, name)
			if survives && !generated.MatchString(name) {
				t.Errorf("%s: the name %q survives", s.name, name)
				break
			}
		}
		for _, value := range values {
			if strings.Contains(text, value) && len(value) > 2 {
				t.Errorf("%s: the literal %s survives", s.name, value)
			}
		}
	}
}

func TestRedactionKeepsEachComparison(t *testing.T) {
	pairs := 0
	for _, s := range load(t) {
		stem, isFirst := strings.CutSuffix(s.name, ".before")
		file, err := os.ReadFile(filepath.Join(os.Getenv("CORPUS"), stem+".after.txt")) // which may have no truth file
		if !isFirst || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		pairs++
		after, err := planscope.Read(string(file), "")
		if err != nil {
			t.Fatal(s.name, err)
		}
		redacted, err := planscope.Redacted(s.report, after)
		if err != nil {
			t.Fatal(s.name, err)
		}
		was, wasErr := planscope.Compare(s.report.Plans[0], after.Plans[0])
		is, isErr := planscope.Compare(redacted[0].Plans[0], redacted[1].Plans[0])
		if wasErr != nil || isErr != nil {
			t.Fatal(s.name, wasErr, isErr)
		}
		if diff := cmp.Diff(plantest.Judgement(was.Comparison), plantest.Judgement(is.Comparison)); diff != "" {
			t.Errorf("%s:\n%s\n%s\n%s", s.name, was.Verdict, is.Verdict, diff)
		}
	}
	if pairs == 0 {
		t.Error("no pairs")
	}
}
