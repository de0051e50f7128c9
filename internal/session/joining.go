package session

// A supplement is a text that is not a plan but joins one, as its SQL does. It goes into the plan's own text, so links,
// saved plans, history and embeds keep it without knowing of it.
//
// The page tells no kinds apart. It opens whatever it is given, learns from the refusal that the text is a supplement,
// and then asks for "join". So pasting a plan costs no more for it. A new kind needs only an entry in supplements.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/listing"
	"github.com/planscope/planscope/wording"
)

type supplement struct {
	name    string // as a sentence starts with it
	joined  string // says that it has
	tab     string // that shows it, if one does
	several bool   // a plan can take more than one
	is      func(text string) bool
	// add returns the plan's text with the supplement, and what the user should hear of that. number counts its plans
	// from 1, and 0 is for all of them.
	add func(text, supplement string, engine plan.Engine, number int) (joined string, notices []string)
	// doubt says why the plan makes no use of it, or is empty.
	doubt func(*plan.Plan) string
}

// A dump would pass for SQL, so facts come first.
var supplements = []supplement{proofScript, tableFacts, {
	name: "The SQL", joined: "The SQL has joined its plan.", tab: sqlTab, is: parser.IsSQL, doubt: listing.Doubt,
	add: func(text, sql string, _ plan.Engine, number int) (string, []string) {
		return parser.Add(text, parser.Added{SQL: sql, Plan: number}), nil
	},
}}

// supplementIn returns the kind of supplement that text is, or nil.
func supplementIn(text string) *supplement {
	for i := range supplements {
		if supplements[i].is(text) {
			return &supplements[i]
		}
	}
	return nil
}

// awaitsPlan reports whether a refused text is a supplement. SQL with a damaged plan or an error message below it is
// not, since the user needs to hear of that.
func awaitsPlan(text string, refusal error) bool {
	_, atLine := errors.AsType[*plan.LineError](refusal)
	ofPlans := []error{plan.ErrTooLarge, plan.ErrTooMany, plan.ErrTooDeep, views.ErrNoPlan, views.ErrNoRows}
	isOfPlan := slices.ContainsFunc(ofPlans, func(err error) bool { return errors.Is(refusal, err) })
	return !atLine && !isOfPlan && supplementIn(text) != nil
}

// Joined says what came of "join". The joined text is the part "text".
type Joined struct {
	Message string `json:"message"`
	Fits    bool   `json:"fits"`
	Tab     string `json:"tab"`     // that shows what was added, or empty
	Changed bool   `json:"changed"` // the text has
}

// join makes one text of a plan and its supplements, which may come in any order. The argument is the number of the
// plan that they are for, if the text has several; without one they are for all.
func join(c *call) error {
	text, pieces, err := sortOut(c.texts)
	if err != nil {
		return err
	}
	plans, err := parser.Parse(text, c.view.Engine)
	if err != nil {
		return err
	}
	number := min(c.number(), len(plans))
	if len(plans) == 1 {
		number = 0
	}
	text = cmp.Or(plans[0].Source, text) // of a query's JSON, only its record is kept
	// Which facts are kept depends on the SQL, so they are added last.
	sort.SliceStable(pieces, func(i, j int) bool { return !pieces[i].several && pieces[j].several })
	before := text
	var notices []string
	for _, p := range pieces {
		var more []string
		text, more = p.add(text, p.text, c.view.Engine, number)
		notices = append(notices, more...)
	}
	report, err := planscope.Read(text, c.view.Engine)
	if err != nil {
		return err
	}
	if number > 0 {
		report.Plans = report.Plans[number-1 : number]
	}
	joined := describeJoin(pieces, report.Plans)
	joined.Changed = text != before
	if !joined.Changed && notices != nil {
		joined.Message, joined.Fits = "Nothing was added.", false
	}
	const mostNotices = 2
	for _, notice := range notices[:min(len(notices), mostNotices)] {
		joined.Message += " " + wording.Capitalize(notice)
	}
	if more := len(notices) - mostNotices; more > 0 {
		joined.Message += " There " + wording.IsOrAre(more) + " " + wording.Plural(more, "more problem") + "."
	}
	c.parts["text"], c.response.Joined = text, joined
	return nil
}

type piece struct {
	*supplement
	text string
}

// sortOut finds the one text that is no supplement.
func sortOut(texts []string) (planText string, pieces []piece, err error) {
	var others []string
	for _, text := range texts {
		kind := supplementIn(text)
		switch {
		case kind == nil:
			others = append(others, text)
		case !kind.several && slices.ContainsFunc(pieces, func(p piece) bool { return p.supplement == kind }):
			return "", nil, fmt.Errorf("%s is given twice; a plan takes it once", kind.name)
		default:
			pieces = append(pieces, piece{kind, text})
		}
	}
	if len(others) != 1 || len(pieces) == 0 {
		return "", nil, errors.New("that is not SQL that a plan can be of; add the query that was explained, by itself")
	}
	return others[0], pieces, nil
}

// describeJoin tells of the first piece that fits none of the plans, or else of the first.
func describeJoin(pieces []piece, plans []*plan.Plan) *Joined {
	for _, p := range pieces {
		if !slices.ContainsFunc(plans, func(of *plan.Plan) bool { return p.doubt(of) == "" }) {
			return &Joined{Message: p.doubt(plans[0]), Tab: p.tab}
		}
	}
	return &Joined{Message: pieces[0].joined, Fits: true, Tab: pieces[0].tab}
}
