package workload

// What the SQL that came with a plan tells. It may be several statements, of which only one is the plan's.

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/internal/bind"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

type statement struct {
	shape digest
	text  string // in one line, or empty
	name  string // that a tool gave it in a comment
	// ownTo is where the plan's own statement ends in the SQL, or 0 if it is not known which that is.
	ownTo        int
	qualified    map[string]bool // for each table that it names
	writes       []plan.Table    // by any statement that came with the plan
	target       int             // the index of the plan's own among them, or -1
	writesHidden bool            // it may write a table that is not among those
	temporary    []plan.Table    // that any of them creates
	planless     []string        // the other EXPLAINs, whose plans are not there
	// tested has the names that follow a WHERE. It is nil if the statement is not known.
	tested map[string]bool
}

const longestStatement = 400

func readStatement(p *plan.Plan) statement {
	s := statement{target: -1, shape: logicalShape(p)}
	all := statementsOf(p)
	own, certain := ownStatement(all, p)
	var searched []string
	for _, each := range all {
		if each != own && explains(each) {
			s.planless = append(s.planless, textOf(each))
			continue
		}
		if schemas, sets := each.SearchPath(); sets {
			searched = schemas
		}
		for _, table := range each.Writes() {
			if each == own {
				s.target = len(s.writes)
			}
			s.noteWrite(table, searched)
		}
		made := each.Explained()
		if target := made.Child(sql.Target); target != nil && (made.Says("temp") || made.Says("temporary")) {
			s.temporary = append(s.temporary, target.Table())
		}
	}
	at := slices.IndexFunc(p.Operators, func(op *plan.Operator) bool { return op.Kind == plan.Write })
	if s.target < 0 && at >= 0 {
		if table := tableNamed(p.Operators[at].Subject, p.Engine); table.Name != "" {
			s.target = len(s.writes)
			s.noteWrite(table, nil)
		}
	}
	switch {
	case own == nil:
	case certain:
		s.name, s.text, s.tested = own.Label(), textOf(own), testedNames(own)
		s.qualified, s.ownTo = tablesIn(own), own.Root.To
		s.shape = digestOf(own.Shape(), s.name)
	default: // it goes by its plan, so that two statements never pass for one whose plan changed
		shapes := []string{s.shape.String(), physicalShape(p).String(), widths(p)}
		for _, each := range all {
			shapes = append(shapes, each.Shape())
		}
		s.shape, s.text = digestOf(shapes...), "One of these statements: "+oneLine(p.SQL)
	}
	return s
}

// tablesIn tells, for each table's name, whether the statement ever gives it a schema.
func tablesIn(s *sql.Statement) map[string]bool {
	qualified := map[string]bool{}
	for n := range s.Root.Nodes() {
		if n.Kind == sql.Table || n.Kind == sql.Target {
			qualified[n.Name] = qualified[n.Name] || n.Path != nil
		}
	}
	return qualified
}

// noteWrite takes the search_path that the table was named under.
func (s *statement) noteWrite(table plan.Table, searched []string) {
	table.Name, _, _ = plan.PartitionParent(table.Name)
	if table.Schema == "" && len(searched) == 1 && !strings.ContainsAny(searched[0], "$,") {
		table.Schema = searched[0]
	}
	s.writes = append(s.writes, table)
}

// bind ties the plan to its own statement, which gives its tables their schemas and its findings their rewrites.
func (s *statement) bind(p *plan.Plan) {
	if s.ownTo > 0 {
		p.SQL = p.SQL[:s.ownTo] // bind takes the last statement for the plan's
		bind.Plan(p, nil)
	}
}

// statementsOf leaves out what could not be read at the end of a statement, as where a log has cut it short.
func statementsOf(p *plan.Plan) (all []*sql.Statement) {
	for s := range sql.Statements(p.SQL, p.Engine) {
		if start := s.Root.First(); s.Root.Is(sql.Opaque) && start != nil {
			s.Root = start
		}
		all = append(all, s)
	}
	return all
}

func explains(s *sql.Statement) bool { return s.Root.Is(sql.Explain) }

// dealStatements shares out the EXPLAINs that stand before one plan, if as many plans follow without any between them.
func dealStatements(plans []*plan.Plan) {
	for i, p := range plans {
		if p.SQL == "" || i+1 == len(plans) || plans[i+1].SQL != "" {
			continue
		}
		var scripts []string // each EXPLAIN, after the other statements that precede it
		from := 0
		for _, s := range statementsOf(p) {
			if explains(s) {
				to := s.Tokens[len(s.Tokens)-1].To
				scripts, from = append(scripts, strings.TrimLeft(p.SQL[from:to], "; \n")+";"), to
			}
		}
		hasOwn := func(p *plan.Plan) bool { return p.SQL != "" }
		if len(scripts) < 2 || i+len(scripts) > len(plans) || slices.ContainsFunc(plans[i+1:i+len(scripts)], hasOwn) {
			continue
		}
		for at, script := range scripts {
			plans[i+at].SQL = script
		}
	}
}

// ownStatement returns the statement that a plan is of, or nil. A log gives all the statements that a client sent
// together, with each of their plans. A transcript has an EXPLAIN without a plan wherever one failed.
func ownStatement(all []*sql.Statement, p *plan.Plan) (own *sql.Statement, certain bool) {
	explained := slices.ContainsFunc(all, explains)
	traits := traitsOf(p)
	best := math.MinInt
	for _, s := range all {
		if explains(s) != explained || s.Query() == nil {
			continue
		}
		switch fit := traits.fit(s); {
		case fit > best:
			own, best, certain = s, fit, true
		case fit == best: // of two EXPLAINs, the later one stands right above the plan
			own, certain = s, explained || certain && s.Shape() == own.Shape()
		}
	}
	return own, certain
}

// traits is what a plan shows that its statement must show too.
type traits struct {
	names           map[string]bool // of tables and columns
	filters, writes bool
	groups, limits  bool
}

func traitsOf(p *plan.Plan) traits {
	t := traits{names: map[string]bool{}}
	for _, op := range p.Operators {
		if op.Reads != nil {
			alias, _, _ := plan.CutSymbol(op.Alias) // PostgreSQL numbers a table's partitions so
			t.names[op.Relation()], t.names[alias] = true, true
			t.filters = t.filters || op.Reads.Indexed
		}
		for e := range op.Expressions() {
			for _, column := range e.Columns() {
				t.names[column.Name] = true
			}
		}
		t.filters = t.filters || op.Where != nil
		t.writes, t.limits = t.writes || op.Kind == plan.Write, t.limits || op.Kind == plan.Limit
		t.groups = t.groups || op.Kind == plan.Aggregate && len(op.By) > 0
	}
	return t
}

// fit counts the names that a statement shares with the plan, less the clauses that only one of them has.
func (t traits) fit(s *sql.Statement) int {
	shared, has := map[string]bool{}, map[sql.Kind]bool{}
	for n := range s.Root.Nodes() {
		has[n.Kind] = true
		if n.Name != "" && t.names[n.Name] {
			shared[n.Name] = true
		}
	}
	fit := len(shared)
	for _, agrees := range []bool{
		t.filters == has[sql.Where], t.groups == (has[sql.GroupBy] || has[sql.Distinct]), t.limits == has[sql.Limit],
		t.writes == (s.Writes() != nil),
	} {
		if !agrees {
			fit--
		}
	}
	return fit
}

// widths tells apart two statements that differ only in the columns that they select.
func widths(p *plan.Plan) string {
	var all []string
	for _, op := range p.Operators {
		all = append(all, strconv.Itoa(int(math.Round(op.EstimatedBytes.Per(op.EstimatedRows).Value))))
	}
	return strings.Join(slices.Compact(all), " ")
}

// textOf gives a statement in one line, without its EXPLAIN.
func textOf(s *sql.Statement) string {
	return strings.Join(strings.Fields(s.Text[s.Explained().From:s.Tokens[len(s.Tokens)-1].To]), " ")
}

// testedNames returns the columns that a statement's WHERE clauses test.
func testedNames(s *sql.Statement) map[string]bool {
	names := map[string]bool{}
	for clause := range s.Root.Nodes() {
		if clause.Kind != sql.Where {
			continue
		}
		for n := range clause.OwnNodes() {
			if n.Kind == sql.Column {
				names[n.Name] = true
			}
		}
	}
	return names
}
