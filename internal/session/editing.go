package session

// A view names operators, stages and findings by their numbers, which an edit of the text changes. This finds what
// became of each, so that the view stays on the same things.

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
)

// edit is one text before and after it was edited.
type edit struct {
	was, is []*plan.Plan
	heirs   map[*plan.Operator]*plan.Operator // what each operator has become, unless it is gone
}

// followEdit carries the view over an edit. Its texts are the first before and after the edit, and then the second.
func followEdit(c *call) error {
	if len(c.texts) != 2 && len(c.texts) != 4 {
		return errors.New("an edit needs each text as it was and as it is")
	}
	v := c.view
	v.Folds, v.Notes, v.More = slices.Clone(v.Folds), slices.Clone(v.Notes), slices.Clone(v.More)
	for side := range len(c.texts) / 2 {
		was, is := c.texts[2*side], c.texts[2*side+1]
		if was == is {
			continue
		}
		e, err := readEdit(was, is, v.Engine)
		if err != nil {
			return err
		}
		if side == 1 {
			v.AfterPlan = e.carry(v, 1, v.AfterPlan)
			continue
		}
		if v.Pair {
			e.carry(v, 1, v.Plan+1)
		}
		v.Plan = e.carry(v, 0, v.Plan)
	}
	return nil
}

func readEdit(was, is string, engine plan.Engine) (*edit, error) {
	after, err := planscope.Read(is, engine)
	if err != nil {
		return nil, err
	}
	e := &edit{is: after.Plans, heirs: map[*plan.Operator]*plan.Operator{}}
	before, err := planscope.Read(was, engine)
	if err == nil { // otherwise nothing has an heir
		e.was = before.Plans
		e.match(strings.Split(was, "\n"), strings.Split(is, "\n"))
	}
	return e, nil
}

// likeness is what an operator shares with its heir.
type likeness struct {
	place int // its line, counted from the top if above the edit and from the bottom if below; 0 within the edit
	words string
}

// match pairs the operators by their place, which tells identical lines apart, and then by their words.
func (e *edit) match(was, is []string) {
	shorter, above, below := min(len(was), len(is)), 0, 0
	same := func(a, b string) bool { return strings.TrimSuffix(a, "\r") == strings.TrimSuffix(b, "\r") }
	for above < shorter && same(was[above], is[above]) {
		above++
	}
	for above+below < shorter && same(was[len(was)-1-below], is[len(is)-1-below]) {
		below++
	}
	place := func(op *plan.Operator, lines []string) int {
		switch {
		case op.Line <= above:
			return op.Line
		case op.Line > len(lines)-below:
			return op.Line - len(lines) - 1
		}
		return 0
	}
	taken := map[*plan.Operator]bool{}
	passes := []func(*plan.Operator) string{
		func(op *plan.Operator) string { return op.Printed },
		func(op *plan.Operator) string { return op.Name + "\n" + op.Table },
		func(*plan.Operator) string { return "" }, // its name is being typed
	}
	for pass, words := range passes {
		gone, come := map[likeness][]*plan.Operator{}, map[likeness][]*plan.Operator{}
		for _, op := range operatorsOf(e.was) {
			if key := (likeness{place(op, was), words(op)}); e.heirs[op] == nil {
				gone[key] = append(gone[key], op)
			}
		}
		for _, op := range operatorsOf(e.is) {
			if key := (likeness{place(op, is), words(op)}); !taken[op] {
				come[key] = append(come[key], op)
			}
		}
		for key, ops := range gone {
			// Where that would be a guess, it is better to select nothing.
			if len(ops) != len(come[key]) || pass == len(passes)-1 && len(ops) > 1 {
				continue
			}
			for i, heir := range come[key] {
				e.heirs[ops[i]], taken[heir] = heir, true
			}
		}
	}
}

func operatorsOf(plans []*plan.Plan) (all []*plan.Operator) {
	for _, p := range plans {
		all = append(all, p.Operators...)
	}
	return all
}

// carry brings up to date what the view says of one side, whose plan had that index. It returns the plan's new index.
func (e *edit) carry(v *View, side, index int) int {
	r := renumbering{was: plan.New(""), is: e.is[0], heirs: e.heirs}
	if index >= 0 && index < len(e.was) {
		r.was = e.was[index]
	}
	for i, p := range e.is {
		r.is = p
		if r.firstHeir(r.was.Operators) != nil {
			index = i
			break
		}
	}
	r.is = e.is[max(min(index, len(e.is)-1), 0)]
	r.apply(v, side)
	return index
}

// renumbering takes the numbers of one plan to those of the same plan after an edit.
type renumbering struct {
	was, is *plan.Plan
	heirs   map[*plan.Operator]*plan.Operator
}

func (r renumbering) apply(v *View, side int) {
	if side == v.Side {
		v.Finding, v.Step = r.finding(v.Finding), r.step(v.Step)
		if figure.Find(r.was, v.Selected) != nil {
			v.Selected = r.operator(v.Selected)
		} else {
			v.Selected = r.key(v.Selected)
		}
	}
	if side < len(v.Folds) {
		folds := map[string]bool{}
		for key, open := range v.Folds[side] {
			folds[r.key(key)] = open
		}
		delete(folds, "")
		v.Folds[side] = folds
	}
	for i, note := range v.Notes {
		if note.Side == side {
			v.Notes[i].Operator = r.operator(note.Operator)
		}
	}
	r.question(&v.Question, side)
	for i := range v.More {
		r.question(&v.More[i], side)
	}
}

func (r renumbering) question(q *figure.Question, side int) {
	if q.Side != side {
		return
	}
	q.Answer, q.Feedback = r.operator(q.Answer), slices.Clone(q.Feedback)
	for i, note := range q.Feedback {
		q.Feedback[i].Operator = r.operator(note.Operator)
	}
}

// firstHeir returns what became of the first of the operators that is still in the plan, or nil.
func (r renumbering) firstHeir(operators []*plan.Operator) *plan.Operator {
	for _, op := range operators {
		heir := r.heirs[op]
		if heir != nil && heir.Index < len(r.is.Operators) && r.is.Operators[heir.Index] == heir {
			return heir
		}
	}
	return nil
}

// operator takes a reference as figure.Find does. A name stays as it is, and the number of what is gone becomes "".
func (r renumbering) operator(reference string) string {
	number, err := strconv.Atoi(reference)
	if err != nil {
		return reference
	}
	if number < 1 || number > len(r.was.Operators) {
		return ""
	}
	if heir := r.firstHeir(r.was.Operators[number-1 : number]); heir != nil {
		return heir.ID
	}
	return ""
}

// key takes a letter and the id of a stage or an operator, as in the folds of graph.Options.
func (r renumbering) key(key string) string {
	const ofStages = "stb"
	if key == "" {
		return ""
	}
	letter, id := key[:1], r.operator(key[1:])
	if strings.Contains(ofStages, letter) {
		id = r.stage(key[1:])
	}
	if id == "" {
		return ""
	}
	return letter + id
}

func (r renumbering) stage(id string) string {
	i := slices.IndexFunc(r.was.Stages, func(s *plan.Stage) bool { return s.ID == id })
	if i < 0 {
		return ""
	}
	if r.was.Stages[i].Missing { // it has no operators, but the engine printed its id
		return id
	}
	if heir := r.firstHeir(r.was.Stages[i].Operators); heir != nil {
		return heir.Stage.ID
	}
	return ""
}

func (r renumbering) finding(id string) string {
	i := slices.IndexFunc(r.was.Findings, func(f *plan.Finding) bool { return f.ID == id })
	if i < 0 {
		return ""
	}
	old := r.was.Findings[i]
	heir := r.firstHeir(old.Operators)
	for _, f := range r.is.Findings {
		if f.Rule == old.Rule && (len(old.Operators) == 0 || slices.Contains(f.Operators, heir)) {
			return f.ID
		}
	}
	return ""
}

// step takes the number of a step of the walk-through, or 0 for none.
func (r renumbering) step(number int) int {
	if number <= 0 || len(r.was.Operators) == 0 {
		return 0
	}
	was, is := teach.NewWalk(r.was), teach.NewWalk(r.is)
	old := was.Step(min(number, was.Len()) - 1)
	heir := r.firstHeir(old.Operators)
	for i := range is.Len() {
		if step := is.Step(i); step.Exchange == old.Exchange && step.Operators[0] == heir {
			return i + 1
		}
	}
	return 0
}
