package planscope

// A plan's table facts come from the DDL and the results that were pasted with it, from what was added to its text,
// and from files. They are read in that order, and the later wins.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/bind"
	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/internal/factscript"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Facts is a text that tells of tables: the output of the script that FactsQuery gives, DDL, a dump, or a result such
// as that of SHOW TABLE.
type Facts struct {
	Name string // of its file, for notices
	Text string
}

// FactsQuery returns a read-only script whose output tells of the tables and functions that the plans use.
func FactsQuery(plans ...*plan.Plan) (string, error) { return factscript.For(plans...) }

// WithFacts returns a plan's text with what the facts tell of its tables, for Read. Nothing else of them is kept, and
// the plan's lines keep their numbers. The notices say what was left out, and why.
func WithFacts(text string, engine plan.Engine, facts ...Facts) (joined string, notices []string, err error) {
	before, err := parser.Parse(text, engine)
	if err != nil {
		return "", nil, err
	}
	old, _ := bindAll(before, nil) // only a file can be refused
	plans, _ := parser.Parse(text, engine)
	known, err := bindAll(plans, facts)
	if err != nil {
		return "", nil, err
	}
	for _, notice := range known.notices {
		if !slices.Contains(old.notices, notice) {
			notices = append(notices, notice.Message)
		}
	}
	if slices.EqualFunc(before, plans, func(a, b *plan.Plan) bool { return a.FactsText == b.FactsText }) {
		return text, notices, nil
	}
	return parser.AddFacts(cmp.Or(plans[0].Source, text), plans), notices, nil
}

// knowledge is what the facts come to for the plans of a text.
type knowledge struct {
	plans    []*plan.Plan
	catalogs []*catalog.Catalog // of each plan, or nil. Plans that have the same facts share one
	notices  []plan.Notice
}

// sources is what a plan's catalog is read from, apart from the files.
type sources struct {
	engine             plan.Engine // each reads DDL in its own way
	ddl, output, added string
}

// bindAll binds each plan to its SQL, and gives it the facts of its tables.
func bindAll(plans []*plan.Plan, files []Facts) (*knowledge, error) {
	k := &knowledge{plans: plans}
	// DDL below the plans describes their tables only if it creates them. Otherwise it may be a fix that was tried later.
	last := plans[len(plans)-1]
	below, creates := catalog.DDLIn(last.Given.Below, last.Engine)
	if !creates {
		below = ""
	}
	var tables *catalog.Catalog
	var previous sources
	above := ""
	for _, p := range plans {
		// A table may be changed between two plans, so DDL above a plan holds only until there is more.
		own, _ := catalog.DDLIn(p.Given.Above, p.Engine)
		withSQL, _ := catalog.DDLIn(p.AddedSQL, p.Engine)
		above = cmp.Or(own, above)
		from := sources{p.Engine, below + above + withSQL, p.Given.Output, p.Given.Added}
		if from != previous {
			var err error
			if tables, err = k.read(from, files); err != nil {
				return nil, err
			}
		}
		bind.Plan(p, tables)
		tables.Attach(p)
		k.catalogs, previous = append(k.catalogs, tables), from
	}
	k.notifyOthers()
	return k, nil
}

// read returns nil if there is nothing to read.
func (k *knowledge) read(from sources, files []Facts) (*catalog.Catalog, error) {
	if from == (sources{engine: from.engine}) && len(files) == 0 {
		return nil, nil
	}
	tables := catalog.New(from.engine)
	// read gives the error that is not a notice. locate tells where in the plan's text a notice belongs.
	read := func(facts Facts, locate func(catalog.Notice) plan.Notice) error {
		err := tables.Read(facts.Name, facts.Text, k.plans...)
		notices := tables.Notices
		if unused, isNotice := errors.AsType[catalog.Notice](err); isNotice {
			notices, err = append(notices, unused), nil
		}
		for _, notice := range notices {
			k.notify(locate(notice))
		}
		tables.Notices = nil
		return err
	}
	top := k.plans[0].Line
	atTop := func(n catalog.Notice) plan.Notice { return plan.Notice{Line: top, Message: n.Message} }
	inPlace := func(n catalog.Notice) plan.Notice { return plan.Notice{Line: n.Line, Message: n.Message} }
	inFile := func(n catalog.Notice) plan.Notice { return plan.Notice{Line: top, Message: n.String()} }
	// The plan's own text need have no facts.
	_ = read(Facts{Text: from.ddl}, atTop)
	_ = read(Facts{Text: from.output}, inPlace)
	_ = read(Facts{Text: from.added}, atTop)
	for _, file := range files {
		err := errScript
		if !factscript.Is(file.Text) || catalog.Holds(file.Text) { // a client may echo it above its output
			err = read(file, inFile)
		}
		if err != nil {
			return nil, inFileNamed(file.Name, err)
		}
	}
	return tables, nil
}

func inFileNamed(name string, err error) error {
	if name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

var errScript = errors.New("this is the script itself; run it in your database, and give its output")

func (k *knowledge) notify(notice plan.Notice) {
	if !slices.Contains(k.notices, notice) {
		k.notices = append(k.notices, notice)
	}
}

// notifyOthers names the tables that have facts and are in none of the plans.
func (k *knowledge) notifyOthers() {
	seen := map[plan.Table]bool{}
	for _, p := range k.plans {
		for _, facts := range p.Tables {
			seen[facts.Table] = true
		}
	}
	var others []string
	for _, tables := range slices.Compact(slices.Clone(k.catalogs)) {
		for _, name := range tables.Names() {
			if !seen[name] {
				others, seen[name] = append(others, strings.Join(name.Parts(), ".")), true
			}
		}
	}
	if others == nil {
		return
	}
	slices.Sort(others)
	k.notify(plan.Notice{
		Line: k.plans[0].Line, Message: "The plan does not use " + wording.List(others) + ", so those facts are left out.",
	})
}
