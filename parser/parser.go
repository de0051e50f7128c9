// Package parser turns a paste into plans: it unwraps the text, finds where each plan starts, and calls
// that engine's dialect.
package parser

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/internal/proof"
	"github.com/planscope/planscope/parser/greenplum"
	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/kognitio"
	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/queryinfo"
	"github.com/planscope/planscope/parser/redshift"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/trino"
	"github.com/planscope/planscope/parser/unwrap"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Decode turns a file into text: UTF-8, or UTF-16 if it has a byte-order mark.
func Decode(input []byte) (string, error) {
	if len(input) > plan.MaxBytes {
		return "", plan.ErrTooLarge
	}
	if err := notText(input); err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), input)
	return string(text), err
}

type parser struct {
	engine    plan.Engine // set by hand, or empty
	plans     []*plan.Plan
	extents   []extent
	operators int

	views    *views.Results
	awaiting []*views.Subject // Redshift's plans, which are built once it is known what the views add to them
}

// extent is the lines that some plans were read from.
type extent struct {
	from, to int
	plans    []*plan.Plan
}

// Parse returns the plans in text, of which there is at least one. An empty engine is detected.
func Parse(text string, engine plan.Engine) ([]*plan.Plan, error) {
	contents, err := Read(text, engine)
	if err != nil {
		return nil, err
	}
	return contents.Plans, nil
}

// Contents is what a text holds.
type Contents struct {
	Plans     []*plan.Plan
	Omissions []Omission // each is also a notice of the plan next to it
}

// Read is Parse for a caller that accounts for every statement.
func Read(text string, engine plan.Engine) (*Contents, error) {
	text, added, err := CutAdded(text)
	if err != nil {
		return nil, err
	}
	source, err := Reduce(text)
	if err != nil {
		return nil, err
	}
	rest, proofs, err := proof.Cut(source, isError)
	if err != nil {
		return nil, err
	}
	rest, output := catalog.Cut(rest)
	contents, err := parse(rest, engine)
	if last := len(proofs) - 1; err != nil && last >= 0 && (proofs[last].Error != "" || lacksPlan(err)) {
		return nil, proofs[last].Planless()
	}
	if lacksPlan(err) && proof.IsScript(source) {
		return nil, errProofScript
	}
	if output != "" && lacksPlan(err) {
		return nil, errFacts
	}
	if err != nil {
		return nil, err
	}
	for _, p := range contents.Plans {
		p.Given.Output = output
	}
	for _, run := range proofs {
		if !run.Give(contents.Plans) {
			contents.Plans[0].Notify(run.Line, wording.Capitalize(run.Planless().Error())+".")
		}
	}
	giveAdded(contents.Plans, added)
	if source != text {
		if added != nil {
			source = Add(source, added...)
		}
		for _, p := range contents.Plans {
			p.Source = source
		}
	}
	return contents, nil
}

// lacksPlan reports whether a text was refused only for having no plan.
func lacksPlan(err error) bool {
	return errors.Is(err, errEmpty) || errors.Is(err, errNoPlan) || errors.Is(err, errSQL)
}

func parse(text string, engine plan.Engine) (*Contents, error) {
	if len(text) > plan.MaxBytes {
		return nil, plan.ErrTooLarge
	}
	if engine != "" && !slices.Contains(plan.Engines, engine) {
		return nil, fmt.Errorf("there is no engine %q; choose from %v", engine, plan.Engines)
	}
	if queryinfo.Wrapped(text) {
		return nil, errWrappedQuery
	}
	paste, err := unwrapAroundRecords(text)
	if err != nil {
		return nil, err
	}
	if err := otherFormat(paste.Lines); err != nil {
		return nil, err
	}
	p := &parser{engine: engine, views: &paste.Views}
	lines := paste.Lines
	for at := 0; at < len(lines); {
		first := len(p.plans)
		used, err := p.planAt(lines[at:])
		if err != nil {
			return nil, err
		}
		if len(p.plans) > first {
			p.extents = append(p.extents, extent{at, at + used, p.plans[first:]})
		}
		at += max(used, 1)
	}
	if err := p.addViews(lines); err != nil {
		return nil, err
	}
	if len(p.plans) == 0 {
		return nil, noPlan(lines, engine)
	}
	around, from := surroundings{chat: paste.Chat, hasViews: paste.Views.Found()}, 0
	for _, e := range p.extents {
		around.read(lines[from:e.from], e.plans[0])
		around.previous, from = e.plans[len(e.plans)-1], e.to
	}
	around.read(lines[from:], nil)
	p.fileNotices(paste)
	return &Contents{p.plans, around.omissions}, nil
}

func (p *parser) allows(engines ...plan.Engine) bool {
	return p.engine == "" || slices.Contains(engines, p.engine)
}

// planAt reads the plan that lines start with, if they do, and returns the number of lines to move on by.
func (p *parser) planAt(lines []plan.Line) (used int, err error) {
	switch text := lines[0].Text; {
	case text == "" || text == scan.Break || scan.IsWholeQuery(text):
		return 0, nil
	case queryinfo.IsStart(text): // no other engine has one, whichever was set by hand
		return p.read(plan.Trino, queryinfo.Read, lines)
	case startsJSON(lines):
		return p.readJSON(lines)
	case p.allows(plan.Trino) && trino.Starts(lines):
		return p.read(plan.Trino, readTrino, lines)
	case p.allows(plan.Greenplum, plan.Redshift, plan.Postgres) && pgtree.Starts(lines):
		return p.read(p.engine, p.readArrowTree, lines)
	case p.allows(plan.Kognitio) && kognitio.Starts(lines):
		return p.read(plan.Kognitio, kognitio.Read, lines)
	}
	return 0, nil
}

// A dialect fills in a plan from the start of lines, and returns how many it used.
type dialect func(*plan.Plan, []plan.Line) (int, error)

func (p *parser) read(engine plan.Engine, fill dialect, lines []plan.Line) (int, error) {
	result := plan.New(engine)
	used, err := fill(result, lines)
	if err != nil {
		return 0, err
	}
	return used, p.add(result, lines[0].Number)
}

// add takes a plan that starts at the given line.
func (p *parser) add(result *plan.Plan, line int) error {
	result.Line = line
	p.plans = append(p.plans, result)
	return p.finish(result)
}

func (p *parser) finish(result *plan.Plan) error {
	p.operators += len(result.Operators)
	if p.operators > plan.MaxOperators {
		return plan.ErrTooMany
	}
	if result.Flow == nil {
		result.Connect()
	}
	wording.AddSubjects(result)
	return nil
}

// startsOther reports whether lines start with something that ends a plan of any engine.
func startsOther(lines []plan.Line) bool {
	text, prompted := cutPrompt(lines[0].Text)
	_, logged := scan.LoggedDuration(text)
	return prompted || logged || isError(text) || startsStatement(text) && scan.Detail(lines[0]).Key == "" ||
		startsJSON(lines) || queryinfo.IsStart(text)
}

func readTrino(p *plan.Plan, lines []plan.Line) (int, error) {
	return trino.Read(p, lines, func(rest []plan.Line) bool { return startsOther(rest) || pgtree.Starts(rest) })
}

func (p *parser) readArrowTree(result *plan.Plan, lines []plan.Line) (int, error) {
	out, err := pgtree.Read(result, lines, func(rest []plan.Line) bool { return startsOther(rest) || trino.Starts(rest) })
	if err != nil {
		return 0, err
	}
	p.buildArrowTree(result, out)
	return out.Lines, nil
}

func (p *parser) buildArrowTree(result *plan.Plan, out *pgtree.Output) {
	switch {
	case result.Engine != "":
	case redshift.Recognises(out):
		result.Engine = plan.Redshift
	case greenplum.Recognises(out):
		result.Engine = plan.Greenplum
	default:
		result.Engine = plan.Postgres
	}
	switch {
	case result.Engine != plan.Redshift:
		greenplum.Build(result, out)
	case p.views.Found():
		p.awaiting = append(p.awaiting, &views.Subject{Plan: result, Output: out})
	default:
		redshift.Build(result, out, nil)
	}
}

func startsJSON(lines []plan.Line) bool {
	if !scan.HasAnyPrefix(lines[0].Text, "[", "{") {
		return false
	}
	const lookAhead = 6
	for _, line := range lines[:min(len(lines), lookAhead)] {
		if text := strings.TrimLeft(line.Text, "[{ "); text != "" {
			return text[0] == '"'
		}
	}
	return false
}

func (p *parser) readJSON(lines []plan.Line) (int, error) {
	document, used, err := jsontree.Read(lines)
	if err != nil {
		return 0, err
	}
	if trino.IsJSON(document) && p.allows(plan.Trino) {
		result := plan.New(plan.Trino)
		if err := trino.ReadJSON(result, document); err != nil {
			return 0, err
		}
		return used, p.add(result, document.Line)
	}
	if !p.allows(plan.Greenplum, plan.Postgres, plan.Redshift) {
		return used, nil
	}
	for _, explained := range pgtree.FindJSON(document) {
		result := plan.New(p.engine)
		out, err := pgtree.ReadJSON(result, explained)
		if err != nil {
			return 0, err
		}
		p.buildArrowTree(result, out)
		result.SQL = strings.TrimSpace(explained.Field("Query Text")) // auto_explain's
		if err := p.add(result, out.Nodes[0].Line); err != nil {
			return 0, err
		}
	}
	return used, nil
}

// fileNotices gives each notice of the unwrapping to the plan that it falls in, and puts all in order.
func (p *parser) fileNotices(paste *unwrap.Paste) {
	around := func(line int) *plan.Plan {
		i := sort.Search(len(p.plans), func(i int) bool { return p.plans[i].Line >= line })
		if i == len(p.plans) || p.plans[i].Line > line {
			i = max(i-1, 0)
		}
		return p.plans[i]
	}
	for _, notice := range slices.Concat(paste.Notices, paste.Views.Notices) {
		around(notice.Line).Notify(notice.Line, notice.Message)
	}
	for _, loss := range slices.Concat(paste.Losses, paste.Views.Losses) {
		around(loss.Line).NotifyLoss(loss.Line, loss.Message)
	}
	for _, result := range p.plans {
		notices := result.Notices
		sort.SliceStable(notices, func(i, j int) bool { return notices[i].Line < notices[j].Line })
	}
}
