// Package planscope reads the EXPLAIN output of Trino, Greenplum, Redshift and PostgreSQL, finds what is
// wrong with it, and draws it. The web page and the command line both call this package.
package planscope

import (
	"fmt"
	"io"
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/internal/redact"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
)

// Version is this release's.
const Version = "0.1.0"

// Schema is the version of the JSON. Fields may be added within one version.
const Schema = 1

// Report holds the plans of one input. There is at least one.
type Report struct {
	Schema int          `json:"schema"`
	Plans  []*plan.Plan `json:"plans"`
}

// Decode turns a file into text: UTF-8, or UTF-16 if it has a byte-order mark.
func Decode(file []byte) (string, error) { return parser.Decode(file) }

// Load reads a file as a stream, and returns the text to pass to Read. A query's JSON, of up to 128 MB, comes back
// as its record: readable text with only what is used. progress may be nil, and is told the bytes read so far.
func Load(file io.Reader, progress func(read int64)) (string, error) {
	return parser.Load(file, progress)
}

// WithSQL returns a plan's text with the statement that it is of, for Read. The plan's lines keep their numbers.
func WithSQL(text, sql string) string { return parser.Add(text, parser.Added{SQL: sql}) }

// Read parses and analyzes the plans in text, with what the facts tell of their tables. An empty engine is detected.
// The error, if any, names the cause and the next step in words for the user.
func Read(text string, engine plan.Engine, facts ...Facts) (*Report, error) {
	plans, err := parser.Parse(text, engine)
	if err != nil {
		return nil, err
	}
	known, err := bindAll(plans, facts)
	if err != nil {
		return nil, err
	}
	for i, p := range plans {
		analyzer.Context{Catalog: known.catalogs[i]}.Analyze(p, rules.All)
	}
	plans[0].Notices = append(plans[0].Notices, known.notices...)
	return &Report{Schema, plans}, nil
}

// Redact returns, for each report, text that reads as the same plans with every name, literal and path
// replaced. A name gets the same replacement in all of them.
func Redact(reports ...*Report) []string {
	var plans []*plan.Plan
	for _, r := range reports {
		plans = append(plans, r.Plans...)
	}
	mapping := redact.NewMapping(plans...)
	texts := make([]string, len(reports))
	for i, r := range reports {
		texts[i] = mapping.Text(r.Plans...)
	}
	return texts
}

// Redacted returns the reports as they read after Redact.
func Redacted(reports ...*Report) ([]*Report, error) {
	redacted := make([]*Report, len(reports))
	for i, text := range Redact(reports...) {
		// An engine that was set by hand would not be detected. Plans of several engines were.
		engine := reports[i].Plans[0].Engine
		if slices.ContainsFunc(reports[i].Plans, func(p *plan.Plan) bool { return p.Engine != engine }) {
			engine = ""
		}
		var err error
		if redacted[i], err = Read(text, engine); err != nil {
			return nil, fmt.Errorf("the redacted plan cannot be read: %w", err)
		}
	}
	return redacted, nil
}

// Reaches reports whether a finding is at least as severe as level.
func (r *Report) Reaches(level plan.Severity) bool {
	for _, p := range r.Plans {
		for _, f := range p.Findings {
			if f.Severity.Level() >= level.Level() {
				return true
			}
		}
	}
	return false
}
