// Command planscope explains EXPLAIN output in the terminal, and draws it for documents.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/wording"
)

const usage = `Planscope reads the EXPLAIN output of Trino, Greenplum, Redshift or PostgreSQL, or the JSON of a query
that ran on Trino, and says where the work is, what is wrong and how to fix it. Nothing leaves this machine.

Usage:
  planscope [OPTIONS] [FILE]               reads standard input if there is no FILE
  planscope diff [OPTIONS] BEFORE AFTER    compares two plans
  planscope workload [OPTIONS] PATH...     reports on many plans; it has its own --help

Options:
%s
Examples:
  psql -c 'EXPLAIN ANALYZE SELECT ...' | planscope
  planscope -o plan.svg plan.txt
  planscope --redact --format md plan.txt
  planscope diff --fail-on warning before.txt after.txt

Exit status: 0 done, 1 the --fail-on level was reached, 2 refused or misused.
`

const (
	exitReached = 1
	exitRefused = 2
)

type options struct {
	format, output, engine, failOn          string
	expand, direction, metric, theme, query string
	redact, record, version, help           bool
	room                                    graph.Room
	authored                                figure.Authored
	script                                  string

	texts []string // what the lines of each input count in
}

func main() {
	reached, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "planscope:", wording.Printable(err.Error()))
		if errors.Is(err, views.ErrNoPlan) || errors.Is(err, views.ErrNoRows) {
			fmt.Fprintln(os.Stderr, "Print them with --redshift-query provisioned or --redshift-query serverless.")
		}
		os.Exit(exitRefused)
	}
	if reached {
		os.Exit(exitReached)
	}
}

func parseFlags(arguments []string) (*options, *pflag.FlagSet, error) {
	o := &options{}
	flags := pflag.NewFlagSet("planscope", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.StringVarP(&o.output, "output", "o", "", "write to `FILE` instead of standard output")
	var choices []error
	choice := func(target *string, name, help string, values ...string) {
		flags.Func(name, fmt.Sprintf("%s: `one` of %v", help, values), func(value string) error {
			*target = value
			if !slices.Contains(values, value) {
				choices = append(choices, fmt.Errorf("--%s cannot be %q; choose from %v", name, value, values))
			}
			return nil
		})
	}
	choice(&o.format, "format", "what to write, if -o's extension does not say", names(planscope.Formats)...)
	choice(&o.engine, "engine", "skip detection", names(plan.Engines)...)
	choice(&o.failOn, "fail-on", "exit 1 on such a finding; in a diff, on a new one",
		string(plan.Warning), string(plan.Critical))
	flags.BoolVar(&o.redact, "redact", false, "replace names, literals, paths and the SQL")
	flags.BoolVar(&o.record, "record", false,
		"print the text that line numbers refer to: for a query's JSON, its record")
	choice(&o.expand, "expand", "how much to draw", "auto", string(graph.All), string(graph.Stages))
	flags.Func("fit", "summarise the picture to fit `WIDTH[xHEIGHT]` pixels", func(value string) (err error) {
		o.room, err = graph.ParseRoom(value)
		return err
	})
	choice(&o.direction, "direction", "how rows flow in the picture", "up", "right")
	choice(&o.metric, "heat", "what colours the picture", names(plan.Metrics)...)
	choice(&o.theme, "theme", "of an SVG or an embed", string(graph.Light), string(graph.Dark))
	o.addAuthorFlags(flags)
	choice(&o.query, "redshift-query", "print the query that gets a plan with actuals", "provisioned", "serverless")
	flags.BoolVar(&o.version, "version", false, "print the version")
	flags.BoolVarP(&o.help, "help", "h", false, "print this help")
	if err := flags.Parse(arguments); err != nil {
		return nil, nil, fmt.Errorf("%w; see planscope --help", err)
	}
	if o.format == "" {
		format, err := formatOf(o.output)
		o.format, choices = string(format), append(choices, err)
	}
	return o, flags, errors.Join(append(choices, o.checkAuthorFlags())...)
}

func names[T ~string](values []T) (list []string) {
	for _, value := range values {
		list = append(list, string(value))
	}
	return list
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
	o, flags, err := parseFlags(arguments)
	switch {
	case err != nil:
		return false, err
	case o.help, len(arguments) == 0 && isTerminal(os.Stdin):
		return false, o.write(fmt.Sprintf(usage, flags.FlagUsagesWrapped(110)))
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
