package sql

// A plan's conditions and keys are read by the same grammar, and then reduced to the small tree that the rules work
// on. What that tree has no kind for, such as a CASE, is opaque there, with the columns and calls inside it.

import (
	"strings"
	"sync"

	"github.com/planscope/planscope/plan"
)

const (
	mostPlanDepth = 200     // what lies deeper is opaque
	mostPlanItems = 512     // of one list; the rest is opaque
	mostPlanTerms = 100_000 // the same of an AND or an OR, whose terms the rules look at one by one
)

// room holds a short expression's tokens and nodes. A plan has thousands, and each tree is dropped once it is reduced.
type room struct {
	tokens [64]Token
	nodes  [32]Node
}

var rooms = sync.Pool{New: func() any { return new(room) }}

// PlanExpression reads one expression that a plan prints. Empty text gives nil.
func PlanExpression(text string) *plan.Expr {
	if len(text) > MaxBytes {
		return &plan.Expr{Text: text}
	}
	l := lexer{dialect: dialect{printed: true}, text: text}
	room := rooms.Get().(*room)
	defer rooms.Put(room)
	tokens := room.tokens[:0]
	for t := l.next(); t.Kind != noToken; t = l.next() {
		tokens = append(tokens, t)
	}
	if len(tokens) == 0 {
		return nil
	}
	p := newParser(text, l.dialect, tokens)
	p.spare = room.nodes[:]
	root := p.whole((*parser).expression, func(*parser) bool { return false })
	if p.tooDeep {
		return &plan.Expr{Text: text}
	}
	return reduce(root, text, 0)
}

// PlanKeys reads the keys of a grouping, a sort or an exchange.
func PlanKeys(keys []string) []*plan.Expr {
	var list []*plan.Expr
	for _, key := range keys {
		key = strings.TrimSuffix(strings.TrimSuffix(key, " NULLS LAST"), " NULLS FIRST")
		key, descending := strings.CutSuffix(key, " DESC")
		if e := PlanExpression(strings.TrimSuffix(key, " ASC")); e != nil {
			e.Descending = descending
			list = append(list, e)
		}
	}
	return list
}

func reduce(n *Node, text string, depth int) *plan.Expr {
	e := &plan.Expr{Text: n.In(text), Start: n.From}
	isBinaryConstant := n.Kind == Call && strings.HasPrefix(n.Name, "$literal$") // in Trino's own form
	if depth == mostPlanDepth || isBinaryConstant {
		return e
	}
	most := mostPlanItems
	if n.Kind == And || n.Kind == Or {
		most = mostPlanTerms
	}
	if len(n.Args) > 0 {
		e.Args = make([]*plan.Expr, 0, min(len(n.Args), most+1))
	}
	for i, arg := range n.Args {
		if i == most {
			e.Args = append(e.Args, &plan.Expr{Text: text[arg.From:n.Args[len(n.Args)-1].To], Start: arg.From})
			break
		}
		e.Args = append(e.Args, reduce(arg, text, depth+1))
	}
	classify(e, n)
	return e
}

// classify gives e its kind and name, unless it is to stay opaque.
func classify(e *plan.Expr, n *Node) {
	switch n.Kind {
	case Column:
		if len(n.Path) > 0 {
			e.Qualifier = n.Path[len(n.Path)-1]
		}
		if !InCapitals(e.Text) { // a keyword that the grammar does not know
			e.Kind, e.Name = plan.ColumnRef, n.Name
		}
	case Literal:
		e.Kind, e.Name = plan.Literal, n.Name
	case Parameter:
		e.Kind, e.Name = plan.Parameter, n.Name
	case Query:
		e.Kind, e.Name, e.Hashed = plan.Subquery, n.Name, strings.HasPrefix(e.Text, "hashed")
	case Call:
		classifyCall(e, strings.TrimPrefix(n.Name, "presto.default."))
	case Cast:
		e.Kind, e.Name = plan.Cast, n.Name
	case TryCast:
		e.Name = n.Name
	case Comparison:
		if len(e.Args) < 3 || !strings.HasSuffix(n.Name, "LIKE") { // an ESCAPE changes what the pattern means
			e.Kind, e.Name = plan.Comparison, n.Name
		}
	case Operation:
		if isOperator(n.Name) && (len(e.Args) == 2 || n.Name == "-") {
			e.Kind, e.Name = plan.Operation, n.Name
		}
	case And:
		e.Kind, e.Name = plan.And, "AND"
	case Or:
		e.Kind, e.Name = plan.Or, "OR"
	case Not:
		e.Kind, e.Name = plan.Not, "NOT"
	}
}

// classifyCall knows the operators that Trino and Presto print as calls.
func classifyCall(e *plan.Expr, name string) {
	switch count := len(e.Args); {
	case !strings.HasSuffix(e.Text, ")"): // CURRENT_DATE, or a line that was cut
	case name == "$like" && count == 2:
		e.Kind, e.Name = plan.Comparison, "LIKE"
	case (name == "not" || name == "$not") && count == 1:
		e.Kind, e.Name = plan.Not, "NOT"
	case name == "IS_NULL" && count == 1:
		e.Kind, e.Name = plan.Comparison, "IS NULL"
	default:
		e.Kind, e.Name = plan.Call, name
		if count == 1 && e.Args[0].Text == "*" {
			e.Args[0].Kind = plan.Literal
		}
	}
}
