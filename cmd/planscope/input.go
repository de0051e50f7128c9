package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

func (o *options) analyze(arguments []string) (result, error) {
	diff := len(arguments) > 0 && arguments[0] == "diff"
	switch {
	case diff && len(arguments) != 3:
		return nil, errors.New("diff takes two files, BEFORE and AFTER")
	case diff:
		arguments = arguments[1:]
	case len(arguments) > 1:
		return nil, errors.New("give one file; to compare two, use planscope diff BEFORE AFTER, " +
			"and for many, planscope workload PATH")
	case len(arguments) == 0:
		arguments = []string{"-"}
	}
	reports := make([]*planscope.Report, len(arguments))
	var err error
	for i, path := range arguments {
		reports[i], err = o.read(path)
		if err != nil {
			return nil, err
		}
		if n := len(reports[i].Plans); diff && n > 1 {
			return nil, fmt.Errorf("%s holds %d plans; diff takes one in each file", path, n)
		}
	}
	if o.record && diff {
		return nil, errors.New("--record takes one file, and no diff")
	}
	if o.redact {
		o.texts = planscope.Redact(reports...)
		reports, err = planscope.Redacted(reports...)
		if err != nil {
			return nil, err
		}
	}
	// Only now, since the notices of the original may quote it.
	if o.format == string(planscope.SVG) || o.format == string(planscope.DOT) {
		for i, path := range arguments {
			printNotices(path, reports[i])
		}
	}
	if err := o.checkPins(reports); err != nil {
		return nil, err
	}
	if diff {
		return planscope.Compare(reports[0].Plans[0], reports[1].Plans[0])
	}
	return reports[0], nil
}

func (o *options) read(path string) (*planscope.Report, error) {
	file, name := os.Stdin, standardInput
	if path != "-" {
		var err error
		file, err = os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }() // it was only read
		name = path
	}
	if isTerminal(file) {
		fmt.Fprintln(os.Stderr, "planscope: paste the plan, then press Ctrl+D on an empty line")
	}
	if info, err := file.Stat(); err == nil && info.Size() > plan.MaxQueryBytes {
		return nil, fmt.Errorf("%s: %w", name, parser.TooLarge(file))
	}
	var input fingerprint
	text, err := planscope.Load(io.TeeReader(file, &input), nil)
	var report *planscope.Report
	if err == nil {
		report, err = planscope.Read(text, plan.Engine(o.engine))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if o.overwrites(input) {
		return nil, fmt.Errorf("-o would overwrite the plan in %s; choose another file", o.output)
	}
	o.texts = append(o.texts, text)
	return report, nil
}

// printNotices serves a picture, which has no place for notices and must not pass for the whole truth.
func printNotices(path string, report *planscope.Report) {
	if path == "-" {
		path = standardInput
	}
	for _, p := range report.Plans {
		for _, notice := range p.Notices {
			fmt.Fprintf(os.Stderr, "planscope: %s:%d: %s\n", path, notice.Line, wording.Printable(notice.Message))
		}
	}
}

const standardInput = "standard input"

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
