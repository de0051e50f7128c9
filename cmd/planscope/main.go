// Command planscope explains EXPLAIN output in the terminal, and draws it for documents.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/wording"
)

const (
	exitReached = 1
	exitNoFix   = 1
	exitRefused = 2
)

func main() {
	reached, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "planscope:", wording.Printable(err.Error()))
		if errors.Is(err, views.ErrNoPlan) || errors.Is(err, views.ErrNoRows) {
			fmt.Fprintln(os.Stderr, "Print them with --redshift-query provisioned or --redshift-query serverless.")
		}
		if errors.As(err, &noFixError{}) {
			os.Exit(exitNoFix)
		}
		os.Exit(exitRefused)
	}
	if reached {
		os.Exit(exitReached)
	}
}

// result is a report or a diff.
type result interface {
	Export(planscope.Format, planscope.Drawing) (string, error)
	Reaches(plan.Severity) bool
}

func run(arguments []string) (reached bool, err error) {
	if len(arguments) > 0 && arguments[0] == "workload" {
		return false, runWorkload(arguments[1:])
	}
	if len(arguments) > 0 && arguments[0] == "fix" {
		return false, runFix(arguments[1:])
	}
	o, flags, err := parseFlags(arguments)
	switch {
	case err != nil:
		return false, err
	case o.help, len(arguments) == 0 && isTerminal(os.Stdin):
		return false, o.write(fmt.Sprintf(usage, describe(flags)))
	case o.version:
		return false, o.write("planscope " + planscope.Version + "\n")
	case o.query == "provisioned":
		return false, o.write(views.Provisioned)
	case o.query == "serverless":
		return false, o.write(views.Serverless)
	}
	r, err := o.analyze(flags.Args())
	if err != nil {
		return false, err
	}
	if o.factsQuery {
		return false, o.writeFactsQuery(r)
	}
	reached = o.failOn != "" && r.Reaches(plan.Severity(o.failOn))
	if o.record {
		return reached, o.write(wording.Printable(strings.ReplaceAll(o.texts[0], "\r\n", "\n")))
	}
	drawing := planscope.Drawing{
		Graphviz: graphviz.Layout, Room: o.room, Sideways: o.direction == "right", Upright: o.direction == "up",
		Metric: plan.Metric(o.metric), Theme: graph.Theme(o.theme), Authored: o.authored, Page: o.page(),
	}
	if o.expand != "auto" {
		drawing.Expand = graph.Expand(o.expand)
	}
	document, err := r.Export(planscope.Format(o.format), drawing)
	if err != nil {
		return false, err
	}
	return reached, o.write(document)
}

func (o *options) writeFactsQuery(r result) error {
	report, single := r.(*planscope.Report)
	if !single || o.redact {
		return errors.New("--facts-query takes one file, and neither a diff nor --redact")
	}
	script, err := planscope.FactsQuery(report.Plans...)
	if err != nil {
		return err
	}
	return o.write(script)
}
