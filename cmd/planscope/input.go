package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/term"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/proof"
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
	case len(arguments) > 2:
		return nil, errManyFiles
	case len(arguments) == 0:
		arguments = []string{"-"}
	}
	inputs, err := o.load(arguments)
	if err == nil && !diff && len(inputs) == 2 {
		inputs, err = o.joinPlanAndSQL(inputs[0], inputs[1])
	}
	if err != nil {
		return nil, err
	}
	reports, err := o.read(inputs)
	if err != nil {
		return nil, err
	}
	for i, report := range reports {
		if n := len(report.Plans); diff && n > 1 {
			return nil, fmt.Errorf("%s holds %d plans; diff takes one in each file", inputs[i].name, n)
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
		for i, in := range inputs {
			printNotices(in.name, reports[i])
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

var errManyFiles = errors.New("give one plan, with or without its SQL; to compare two, use planscope diff BEFORE AFTER, " +
	"and for many, planscope workload PATH")

// input is a file's text.
type input struct{ name, text string }

// joinPlanAndSQL takes two files in either order.
func (o *options) joinPlanAndSQL(first, second input) ([]input, error) {
	for _, in := range []input{first, second} {
		if parser.IsFacts(in.text) {
			return nil, fmt.Errorf("%s tells of tables; give it with --facts", in.name)
		}
	}
	if parser.IsSQL(first.text) {
		first, second = second, first
	}
	if !parser.IsSQL(second.text) {
		return nil, errManyFiles
	}
	o.sqlName = second.name
	return []input{{first.name, planscope.WithSQL(first.text, second.text)}}, nil
}

// read analyzes each input, with the SQL and the facts that the options name.
func (o *options) read(inputs []input) (reports []*planscope.Report, err error) {
	if len(o.sqlPaths) > len(inputs) {
		return nil, errors.New("--sql takes one file for each plan")
	}
	more, err := o.load(slices.Concat(o.sqlPaths, o.factPaths))
	if err != nil {
		return nil, err
	}
	statements := more[:len(o.sqlPaths)]
	var facts []planscope.Facts
	for _, file := range more[len(o.sqlPaths):] {
		facts = append(facts, planscope.Facts{Name: file.name, Text: file.text})
	}
	for i, in := range inputs {
		if i > 0 {
			in.text = withFixedSQL(in.text, plan.Engine(o.engine), reports[0])
		}
		// One file serves both plans, unless the second is of the first one's fix.
		if i < len(statements) || len(statements) > 0 && !proof.Holds(in.text) {
			statement := statements[min(i, len(statements)-1)]
			in.text, o.sqlName = planscope.WithSQL(in.text, statement.text), statement.name
		}
		report, text, err := o.readWithFacts(in.text, facts)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", in.name, err)
		}
		reports, o.texts = append(reports, report), append(o.texts, text)
	}
	return reports, nil
}

// withFixedSQL leaves a text that is refused to the reading that follows.
func withFixedSQL(text string, engine plan.Engine, original *planscope.Report) string {
	if !proof.Holds(text) {
		return text
	}
	read, err := planscope.Read(text, engine)
	if err != nil {
		return text
	}
	return planscope.WithFixedSQL(text, read, original.Plans...)
}

// readWithFacts also returns the plan's text with its facts.
func (o *options) readWithFacts(text string, facts []planscope.Facts) (*planscope.Report, string, error) {
	engine := plan.Engine(o.engine)
	// A page is made to be passed on, and the notices may name other tables.
	if facts != nil && (o.format == string(planscope.Embed) || o.format == string(planscope.HTML)) {
		joined, notices, err := planscope.WithFacts(text, engine, facts...)
		if err != nil {
			return nil, "", err
		}
		for _, notice := range notices {
			fmt.Fprintln(os.Stderr, "planscope:", wording.Printable(notice))
		}
		text, facts = joined, nil
	}
	report, err := planscope.Read(text, engine, facts...)
	if err == nil && facts != nil {
		text = parser.AddFacts(cmp.Or(report.Plans[0].Source, text), report.Plans)
	}
	return report, text, err
}

func (o *options) load(paths []string) ([]input, error) {
	inputs := make([]input, len(paths))
	for i, path := range paths {
		var err error
		inputs[i], err = o.loadFile(path)
		if err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

func (o *options) loadFile(path string) (input, error) {
	file, name := os.Stdin, standardInput
	if path != "-" {
		var err error
		file, err = os.Open(path)
		if err != nil {
			return input{}, err
		}
		defer func() { _ = file.Close() }() // it was only read
		name = path
	}
	if isTerminal(file) {
		fmt.Fprintln(os.Stderr, "planscope: paste the plan, then press Ctrl+D on an empty line")
	}
	if info, err := file.Stat(); err == nil && info.Size() > plan.MaxQueryBytes {
		return input{}, fmt.Errorf("%s: %w", name, parser.TooLarge(file))
	}
	var content fingerprint
	text, err := planscope.Load(io.TeeReader(file, &content), nil)
	if err != nil {
		return input{}, fmt.Errorf("%s: %w", name, err)
	}
	if o.overwrites(content) {
		return input{}, fmt.Errorf("-o would overwrite the input in %s; choose another file", o.output)
	}
	return input{name, text}, nil
}

// printNotices serves a picture, which has no place for notices and must not pass for the whole truth.
func printNotices(name string, report *planscope.Report) {
	for _, p := range report.Plans {
		for _, notice := range p.Notices {
			fmt.Fprintf(os.Stderr, "planscope: %s:%d: %s\n", name, notice.Line, wording.Printable(notice.Message))
		}
	}
}

const standardInput = "standard input"

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
