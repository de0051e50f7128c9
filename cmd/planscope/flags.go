package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
	"github.com/planscope/planscope/render/graph"
)

const usage = `Planscope reads the EXPLAIN output of Trino, Greenplum, Redshift or PostgreSQL, or the JSON of a query
that ran on Trino, and says where the work is, what is wrong and how to fix it. Nothing leaves this machine.

Usage:
  planscope [OPTIONS] [FILE] [SQL]         reads standard input if there is no FILE
  planscope fix [OPTIONS] [FILE] [SQL]     prints the fixed query, a diff or its proof; it has its own --help
  planscope diff [OPTIONS] BEFORE AFTER    compares two plans, or a plan with the output of its fix's proof
  planscope workload [OPTIONS] PATH...     reports on many plans; it has its own --help

Options:
%s
Examples:
  psql -c 'EXPLAIN ANALYZE SELECT ...' | planscope
  planscope --sql model.sql plan.txt
  planscope --facts-query plan.txt | psql -X > facts.txt; planscope --facts facts.txt plan.txt
  planscope -o plan.svg plan.txt
  planscope --redact --format md plan.txt
  planscope diff --fail-on warning before.txt after.txt

Exit status: 0 done, 1 the --fail-on level was reached, 2 refused or misused.
`

type options struct {
	format, output, engine, failOn          string
	expand, direction, metric, theme, query string
	redact, record, version, help           bool
	factsQuery                              bool
	room                                    graph.Room
	authored                                figure.Authored
	script                                  string
	sqlPaths, factPaths                     []string

	sqlName string   // of the file that the last SQL came from
	texts   []string // what the lines of each input count in
}

func parseFlags(arguments []string) (*options, *pflag.FlagSet, error) {
	o := &options{}
	flags := pflag.NewFlagSet("planscope", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.StringVarP(&o.output, "output", "o", "", "write to `FILE` instead of standard output")
	var choices []error
	choice := func(target *string, name, help string, values ...string) {
		flags.Func(name, help+": "+oneOf(values), func(value string) error {
			*target = value
			if !slices.Contains(values, value) {
				choices = append(choices, fmt.Errorf("--%s cannot be %q; choose %s", name, value, oneOf(values)))
			}
			return nil
		})
	}
	choice(&o.format, "format", "the `FORMAT`, if -o's extension does not say", names(planscope.Formats)...)
	choice(&o.engine, "engine", "set the `ENGINE` instead of detecting it", names(plan.Engines)...)
	flags.Func("sql", "read the plan's statement from `FILE`; a diff takes one for both plans, or two", appendTo(&o.sqlPaths))
	flags.BoolVar(&o.factsQuery, "facts-query", false, "print a read-only script that asks for the facts of the plan's tables")
	flags.Func("facts", "read that script's output, or the tables' DDL, from `FILE`; it can be repeated", appendTo(&o.factPaths))
	flags.Func("ddl", "the same as --facts `FILE`", appendTo(&o.factPaths))
	choice(&o.failOn, "fail-on", "exit 1 on a finding of this `LEVEL`, or in a diff on a new one",
		string(plan.Warning), string(plan.Critical))
	flags.BoolVar(&o.redact, "redact", false, "replace names, literals and paths, in the SQL too")
	flags.BoolVar(&o.record, "record", false,
		"print the text that line numbers refer to: for a query's JSON, its record")
	choice(&o.expand, "expand", "how much `DETAIL` to draw", "auto", string(graph.All), string(graph.Stages))
	flags.Func("fit", "summarise the picture to fit `WIDTH[xHEIGHT]` pixels", func(value string) (err error) {
		o.room, err = graph.ParseRoom(value)
		return err
	})
	choice(&o.direction, "direction", "which `WAY` rows flow in the picture", "up", "right")
	choice(&o.metric, "heat", "the `METRIC` that colours the picture", names(plan.Metrics)...)
	choice(&o.theme, "theme", "the `THEME` of an SVG or an embed", string(graph.Light), string(graph.Dark))
	o.addAuthorFlags(flags)
	choice(&o.query, "redshift-query", "print the query for actuals on this `KIND` of Redshift",
		"provisioned", "serverless")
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

func appendTo(list *[]string) func(string) error {
	return func(value string) error {
		*list = append(*list, value)
		return nil
	}
}

func names[T ~string](values []T) (list []string) {
	for _, value := range values {
		list = append(list, string(value))
	}
	return list
}

// oneOf lists two values or more, as in "a, b or c".
func oneOf[T ~string](values []T) string {
	last := len(values) - 1
	return strings.Join(names(values[:last]), ", ") + " or " + string(values[last])
}

// describe lists the flags, without the value that pflag shows after each switch although none needs one.
func describe(flags *pflag.FlagSet) string {
	const switchValue = "[=true|false]"
	return strings.ReplaceAll(flags.FlagUsagesWrapped(110), switchValue, strings.Repeat(" ", len(switchValue)))
}
