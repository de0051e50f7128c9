package main

// planscope fix. Standard output has only SQL or a patch, and all that explains it goes to standard error.

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/proof"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/wording"
)

const fixUsage = `Prints the best fix of a slow query as SQL: the whole query, rewritten, or a statement to run before it.
Why it helps, and what it assumes, go to standard error.

Usage:
  planscope fix [OPTIONS] [FILE] [SQL]     reads standard input if there is no FILE

Options:
%s
Examples:
  planscope fix plan.txt model.sql
  planscope fix --diff plan.txt model.sql | patch model.sql
  planscope fix --prove plan.txt model.sql | psql -X > proof.txt 2>&1
  planscope diff --sql model.sql plan.txt proof.txt

Exit status: 0 done, 1 there is no fix, 2 refused or misused.
`

type fixOptions struct {
	options
	diff, prove bool
}

// noFixError wraps the reason why there is nothing to print.
type noFixError struct{ error }

func runFix(arguments []string) error {
	o := &fixOptions{}
	flags := pflag.NewFlagSet("planscope fix", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.BoolVar(&o.diff, "diff", false, "print a unified diff of the SQL, for patch")
	flags.BoolVar(&o.prove, "prove", false, "print a read-only script whose output proves the fix; give that to planscope diff")
	flags.StringVarP(&o.output, "output", "o", "", "write to `FILE` instead of standard output")
	flags.StringVar(&o.engine, "engine", "", "set the `ENGINE` instead of detecting it: "+oneOf(plan.Engines))
	flags.Func("sql", "read the plan's statement from `FILE`", appendTo(&o.sqlPaths))
	flags.Func("facts", "read the tables' facts or DDL from `FILE`; it can be repeated", appendTo(&o.factPaths))
	flags.Func("ddl", "the same as --facts `FILE`", appendTo(&o.factPaths))
	flags.BoolVarP(&o.help, "help", "h", false, "print this help")
	switch err := flags.Parse(arguments); {
	case err != nil:
		return fmt.Errorf("%w; see planscope fix --help", err)
	case o.help, len(arguments) == 0 && isTerminal(os.Stdin):
		return o.write(fmt.Sprintf(fixUsage, describe(flags)))
	case o.diff && o.prove:
		return errors.New("choose either --diff or --prove")
	case flags.Arg(0) == "diff":
		return errors.New("for a diff of the SQL, write planscope fix --diff FILE")
	}
	read, err := o.analyze(flags.Args())
	if err != nil {
		return err
	}
	plans := read.(*planscope.Report).Plans
	if len(plans) > 1 {
		return fmt.Errorf("the input holds %d plans; fix takes one", len(plans))
	}
	return o.printFix(plans[0])
}

func (o *fixOptions) printFix(p *plan.Plan) error {
	for _, notice := range p.Notices {
		tell(fmt.Sprintf("Line %d: %s", notice.Line, notice.Message))
	}
	finding, fix, err := planscope.BestFix(p)
	if err != nil {
		return noFixError{err}
	}
	explain(p, finding, fix)
	var text string
	switch {
	case o.prove:
		text, err = planscope.ProofScript(p, fix)
	case o.diff:
		text, err = o.patch(p, fix)
	default:
		text = fixedSQL(p, fix)
	}
	if err != nil {
		return noFixError{err}
	}
	// A literal must reach a file or a database as it was, but must not steer a terminal.
	if (o.output == "" || o.output == "-") && isTerminal(os.Stdout) {
		text = wording.Printable(strings.ReplaceAll(text, "\r\n", "\n"))
	}
	return o.write(text)
}

func tell(sentences ...string) {
	fmt.Fprintln(os.Stderr, wording.Printable(strings.TrimSpace(strings.Join(sentences, " "))))
}

func explain(p *plan.Plan, finding *plan.Finding, fix plan.Fix) {
	tell(finding.Headline)
	tell("Fix:", fix.Advice, panel.Proviso(p, fix))
	if finding.Caveat != "" {
		tell(finding.Caveat)
	}
	if fix.Rewrite != nil {
		tell(panel.Promise(fix.Rewrite))
		for _, sentence := range panel.Assumptions(fix.Rewrite) {
			tell("-", sentence)
		}
	}
}

// fixedSQL gives all that there is to run: the settings under which the query ran, the fix's statements, and the query.
func fixedSQL(p *plan.Plan, fix plan.Fix) string {
	text := proof.Settings(p)
	if fix.SQL != "" {
		text += fix.SQL + "\n"
	}
	query := explained(p).In(p.SQL)
	if fix.Rewrite != nil {
		query = fix.Rewrite.SQL
	}
	if query == "" {
		return text
	}
	return text + query + ";\n"
}
