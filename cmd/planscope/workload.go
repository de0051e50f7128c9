package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
	"github.com/planscope/planscope/workload"
)

const workloadUsage = `Reads many plans, and says which queries and tables cost the most, what to fix first, and how to
distribute the tables of Greenplum or Redshift.

Usage:
  planscope workload [OPTIONS] PATH...    files and folders; - is standard input

Options:
%s
A KEY is columns with commas between them, or replicated, random or keep.
`

type workloadOptions struct {
	options
	ddl          []string
	keys, whatIf []string
	nodes        int
	exportQuery  bool

	names map[string]string // the first that was given for each file, by its real path
}

func runWorkload(arguments []string) error {
	o := &workloadOptions{names: map[string]string{}}
	flags := pflag.NewFlagSet("planscope workload", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.StringVarP(&o.output, "output", "o", "", "write to `FILE` instead of standard output")
	flags.StringVar(&o.format, "format", "", "the `FORMAT` to write: "+oneOf(planscope.WorkloadFormats))
	flags.StringVar(&o.engine, "engine", "", "set the `ENGINE` instead of detecting it: "+oneOf(plan.Engines))
	flags.BoolVar(&o.redact, "redact", false, "replace names and literals, and leave out the SQL and the paths")
	flags.StringArrayVar(&o.ddl, "ddl", nil, "read the tables' DDL from `FILE`; it can be repeated")
	flags.Var(flags.Lookup("ddl").Value, "facts", "the same as --ddl `FILE`")
	flags.StringArrayVar(&o.keys, "key", nil, "correct a present key: `TABLE=KEY`; it can be repeated")
	flags.StringArrayVar(&o.whatIf, "what-if", nil, "predict with this key instead of the advised one: `TABLE=KEY`")
	flags.IntVar(&o.nodes, "nodes", 0, "the `NUMBER` of a Redshift cluster's nodes, which its plans do not show")
	flags.BoolVar(&o.exportQuery, "redshift-query", false, "print the query that exports many plans from Redshift")
	flags.BoolVarP(&o.help, "help", "h", false, "print this help")
	if err := flags.Parse(arguments); err != nil {
		return fmt.Errorf("%w; see planscope workload --help", err)
	}
	switch {
	case o.help:
		return o.write(fmt.Sprintf(workloadUsage, describe(flags)))
	case o.exportQuery:
		return o.write(views.Workload)
	case flags.NArg() == 0:
		return errors.New("workload takes files or folders, or - for standard input; see planscope workload --help")
	}
	return o.report(flags.Args())
}

func (o *workloadOptions) report(paths []string) error {
	format, err := o.check()
	if err != nil {
		return err
	}
	setup, err := o.setup()
	if err != nil {
		return err
	}
	collector := workload.New(workload.Options{Engine: plan.Engine(o.engine), Redact: o.redact})
	for _, path := range paths {
		if err := o.collect(collector, path); err != nil {
			return err
		}
	}
	showProgress("")
	report, err := collector.Report(setup)
	if err != nil {
		return err
	}
	document, err := planscope.ExportWorkload(report, format, graphviz.Layout)
	if err != nil {
		return err
	}
	return o.write(document)
}

// check refuses a misuse before any time goes to reading.
func (o *workloadOptions) check() (format planscope.Format, err error) {
	format = planscope.Format(o.format)
	if format == "" {
		format, err = formatOf(o.output)
	}
	switch {
	case err != nil:
	case !slices.Contains(planscope.WorkloadFormats, format):
		err = fmt.Errorf("a workload cannot be written as %q; choose %s", format, oneOf(planscope.WorkloadFormats))
	case o.engine != "" && !slices.Contains(plan.Engines, plan.Engine(o.engine)):
		err = fmt.Errorf("--engine cannot be %q; choose %s", o.engine, oneOf(plan.Engines))
	case o.nodes < 0:
		err = errors.New("--nodes cannot be negative")
	}
	return format, err
}

func (o *workloadOptions) setup() (setup workload.Setup, err error) {
	setup.Nodes = o.nodes
	choices := func(values []string) (list []workload.Choice) {
		for _, value := range values {
			table, key, found := strings.Cut(value, "=")
			if !found {
				err = fmt.Errorf("%q is not of the form TABLE=KEY", value)
			}
			list = append(list, workload.Choice{Table: table, Key: key})
		}
		return list
	}
	setup.Keys, setup.WhatIf = choices(o.keys), choices(o.whatIf)
	if err != nil {
		return setup, err
	}
	for _, path := range o.ddl {
		if o.isOutput(os.Stat(path)) {
			return setup, fmt.Errorf("-o would overwrite the DDL in %s; choose another file", o.output)
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return setup, err
		}
		text, err := planscope.Decode(content)
		if errors.Is(err, plan.ErrTooLarge) {
			err = errors.New("the DDL is over the limit of 32 MB; leave the data out, as pg_dump --schema-only does")
		}
		if err != nil {
			return setup, fmt.Errorf("%s: %w", path, err)
		}
		setup.DDLFiles = append(setup.DDLFiles, workload.DDLFile{Name: path, Text: text})
	}
	return setup, nil
}

func (o *workloadOptions) isOutput(info fs.FileInfo, err error) bool {
	output, outputErr := os.Stat(o.output)
	return err == nil && outputErr == nil && output.Mode().IsRegular() && os.SameFile(info, output)
}

// collect reads a file, or all the files in a folder but the hidden ones.
func (o *workloadOptions) collect(c *workload.Collector, root string) error {
	if root == "-" {
		return o.collectFile(c, standardInput, os.Stdin)
	}
	info, err := os.Stat(root)
	if err == nil && info.IsDir() {
		root += string(filepath.Separator) // so that a link to a folder is followed
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		hidden := err == nil && path != root && strings.HasPrefix(entry.Name(), ".")
		switch {
		case hidden && entry.IsDir():
			return filepath.SkipDir
		case hidden, err == nil && entry.IsDir():
			return nil
		case err == nil && path != root && entry.Type()&^fs.ModeSymlink != 0: // a pipe would never end
			err = errors.New("it is not a regular file")
		}
		var file *os.File
		if err == nil {
			file, err = os.Open(path)
		}
		if err != nil {
			c.Open(path).Fail(err)
			return nil
		}
		defer func() { _ = file.Close() }() // it was only read
		return o.collectFile(c, o.nameOf(path), file)
	})
}

// nameOf gives a file one name, however it is reached. A plan without times is known only by its file.
func (o *workloadOptions) nameOf(path string) string {
	resolved, err := filepath.Abs(path)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil { // as for the pipe of a shell's <(...)
		return path
	}
	if o.names[resolved] == "" {
		o.names[resolved] = path
	}
	return o.names[resolved]
}

func (o *workloadOptions) collectFile(c *workload.Collector, name string, file *os.File) error {
	if o.isOutput(file.Stat()) {
		return fmt.Errorf("-o would overwrite %s, which is part of the input; choose another file", o.output)
	}
	c.Add(name, progressReader{file, c})
	return nil
}

type progressReader struct {
	io.Reader
	collector *workload.Collector
}

func (r progressReader) Read(buffer []byte) (int, error) {
	if n := r.collector.Plans(); n > 0 {
		showProgress("planscope: read " + wording.Plural(n, "plan"))
	}
	return r.Reader.Read(buffer)
}

// showProgress replaces the terminal's present line.
func showProgress(text string) {
	if isTerminal(os.Stderr) {
		fmt.Fprintf(os.Stderr, "\r%-40s\r", text)
	}
}
