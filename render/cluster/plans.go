package cluster

// Pictures of a plan. No plan holds rows, so the drawn ones are invented. How many of them each worker gets follows the
// plan's figures, as far as it has any, and the caption says which it has.

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

const (
	drawnRows = 12
	drawnKeys = 6
)

// Operator draws what the workers have to do with op: the exchange that it receives, a join for which nothing moves,
// or the rows that a scan found on each. For any other operator it is empty.
func Operator(p *plan.Plan, op *plan.Operator) markup.Raw {
	for _, x := range op.Stage.Received {
		if x.Receiver == op {
			return Exchange(p, x)
		}
	}
	return InPlace(p, op)
}

// Stored draws a table that is spread over three of p's kind of workers.
func Stored(p *plan.Plan) markup.Raw {
	noun, byKey := profile.Of(p).Worker, profile.Of(p).StoresByKey
	s := sketch{picture: picture{kind: "stored", workers: numbered(noun, drawnWorkers)}}
	rows := lettered(drawnRows, drawnKeys)
	for i, r := range rows {
		rows[i].worker = i % drawnWorkers
		if byKey {
			rows[i].worker = s.byKey(r)[0]
		}
	}
	s.moments = []moment{{name: "rows", rows: rows}}
	s.say("One table on three ", noun, "s. Each circle is a row, and its letter is its value in one column.")
	if byKey {
		s.say("That column is the table's key: it decides where a row is stored.")
	}
	return s.figure()
}

// InPlace is Operator without the exchanges.
func InPlace(p *plan.Plan, op *plan.Operator) markup.Raw {
	s := sketch{words: profile.Of(p).Words}
	switch {
	case op.NeverRan:
		return ""
	case op.Reads != nil && op.Spread != nil && len(op.Spread.Each) > 1:
		s.chooseWorkers(s.words.Worker, op.Stage.Workers, op.Spread)
		s.start("stored", "read", s.load("reads", op.Spread, op.Rows, op.Stage), lettered(drawnRows, drawnKeys))
		s.say("Each ", s.words.Worker, " reads its own rows of ", wording.Table(op.Reads.Table), ".")
	case teach.JoinsInPlace(p, op):
		s.joinInPlace(plan.NewLineage(p), op)
	default:
		return ""
	}
	return s.figure()
}

// Exchange draws x, unless the plan does not say how its rows are routed, or it had none.
func Exchange(p *plan.Plan, x *plan.Exchange) markup.Raw {
	routed := x.Movement == plan.Gather || x.Movement == plan.Broadcast || x.Movement == plan.Redistribute
	if !routed || x.Stays || x.Sender == nil || x.Measured && x.Rows.Known() && x.Rows.Value == 0 {
		return ""
	}
	s := sketch{words: profile.Of(p).Words}
	noun, workers := s.words.Worker, x.To.Workers
	arrived := arrivals(x)
	switch x.Movement {
	case plan.Broadcast:
		noun, workers, arrived = s.words.Host, x.Copies, nil
	case plan.Gather:
		workers, arrived = x.From.Workers, nil
	}
	s.chooseWorkers(noun, workers, arrived, x.Sender.Spread)
	received := s.load("receives", arrived, x.Rows, x.To)
	rows := "the rows of " + wording.Rows(plan.NewLineage(p), x.Sender)
	partial := teach.PartialStep(x)
	if partial != nil {
		s.aggregate(x, partial)
		rows = "those partial results"
	} else {
		s.start(string(x.Movement), "before", s.load("sends", x.Sender.Spread, x.Rows, x.From), s.invent(x, received))
	}
	if x.Movement == plan.Gather && partial == nil { // keys play no part, so a colour can say where a row is from
		for i, r := range s.last().rows {
			s.last().rows[i].key, s.last().rows[i].label = r.worker, ""
		}
	}
	if x.From.Coordinator && partial == nil {
		s.last().apart = s.words.Coordinator
	}
	s.move(x, rows, received)
	return s.figure()
}

// arrivals is how an exchange's rows fall on the workers that receive them, or nil.
func arrivals(x *plan.Exchange) *plan.Spread {
	if x.Receiver.Kind == plan.Receive && x.Receiver.Spread != nil {
		return x.Receiver.Spread
	}
	// Trino gives the spread of all that a stage takes in.
	const nearlyAll = 0.9
	if x.To.InputRows.Known() && x.Rows.Value >= nearlyAll*x.To.InputRows.Value {
		return x.To.Spread
	}
	return nil
}

// sketch is a picture of a plan, with its caption.
type sketch struct {
	picture
	words   profile.Words
	noun    string   // for the picture's workers
	listed  []string // their names in the plan's spreads, if it has such
	caption strings.Builder
	sources []string // what the plan says of the workers' loads
}

func (s *sketch) say(parts ...string) {
	s.caption.WriteString(strings.Join(parts, "") + " ")
}

func (s *sketch) figure() markup.Raw {
	return s.captioned(markup.Of(`{}<span class="quiet">The rows drawn are only an illustration. {}</span>`,
		s.caption.String(), strings.Join(s.sources, " ")))
}

func (p *picture) captioned(caption markup.Raw) markup.Raw {
	return markup.Of(`<figure class="cluster" data-cluster="{}">{}<figcaption>{}{}</figcaption></figure>`,
		p.kind, p.svg(), markup.If(len(p.moments) > 1, `<label><input type="checkbox"> Pause</label>`), caption)
}

// chooseWorkers names the columns, after the first of the spreads that lists its workers.
func (s *sketch) chooseWorkers(noun string, count plan.Figure, spreads ...*plan.Spread) {
	s.noun, s.workers = noun, numbered(noun, drawnWorkers)
	if count.Precision == plan.Exact && count.Value >= 1 && count.Value < drawnWorkers {
		s.workers = s.workers[:int(count.Value)]
	}
	which := ""
	for _, spread := range spreads {
		if spread == nil || len(spread.Each) < 2 {
			continue
		}
		each := spread.Each
		count = plan.Exactly(float64(len(each)))
		if len(each) > drawnWorkers {
			each, which = extremes(each), ": the busiest, the median and the least busy"
		}
		for _, worker := range each {
			s.listed = append(s.listed, worker.Name)
		}
		s.workers = s.listed
		if strings.HasPrefix(s.listed[0], "task ") { // which is of one stage, while a column is a worker in both
			s.workers = numbered(noun, len(each))
		}
		break
	}
	if count.Value > drawnWorkers {
		s.sources = append(s.sources, "Of "+count.Count()+" "+noun+"s, three are drawn"+which+".")
	}
}

func extremes(workers []plan.Worker) (three []plan.Worker) {
	rows := make([]float64, len(workers))
	for i, worker := range workers {
		rows[i] = worker.Rows
	}
	slices.Sort(rows)
	for _, wanted := range []float64{rows[len(rows)-1], rows[len(rows)/2], rows[0]} {
		at := slices.IndexFunc(workers, func(w plan.Worker) bool { return w.Rows == wanted && !slices.Contains(three, w) })
		three = append(three, workers[max(at, 0)])
	}
	return three
}

// load is how rows fall on the drawn workers.
type load struct {
	weights []float64
	figures []string // if the plan has one for each
}

// load reads a spread of total rows over a stage's workers. Without one, the rows are drawn evenly. The verb says what
// a worker does with its rows.
func (s *sketch) load(verb string, spread *plan.Spread, total plan.Figure, stage *plan.Stage) (l load) {
	for _, name := range s.listed {
		if spread == nil {
			break
		}
		if at := slices.IndexFunc(spread.Each, func(w plan.Worker) bool { return w.Name == name }); at >= 0 {
			l.weights = append(l.weights, spread.Each[at].Rows)
			l.figures = append(l.figures, plan.Exactly(spread.Each[at].Rows).Rows())
		}
	}
	if len(l.figures) == len(s.workers) {
		return l
	}
	l = load{weights: make([]float64, len(s.workers))}
	for i := range l.weights {
		hasTask := stage.Workers.Precision != plan.Exact || float64(i) < stage.Workers.Value
		if i == 0 || hasTask && !stage.Coordinator {
			l.weights[i] = 1
		}
	}
	if spread == nil || spread.Workers.Value < 2 {
		return l
	}
	others := spread.Workers.Value - 1
	mean, busiest := spread.Mean.Or(total.Per(spread.Workers)), spread.Max.Value
	switch {
	case spread.Max.Known():
		s.sources = append(s.sources, "The busiest "+s.words.Worker+" "+verb+" "+spread.Max.Rows()+".")
	case spread.StdDev.Known():
		// That is the busiest one's load if the others are alike. Among many workers, two deviations are a fair guess.
		busiest = mean.Value + spread.StdDev.Value*min(math.Sqrt(others), 2)
		s.sources = append(s.sources, "On average a task of "+stage.Name+" takes in "+mean.Rows()+
			", with a standard deviation of "+spread.StdDev.Count()+".")
	}
	if mean.Value > 0 && busiest > mean.Value {
		rest := max(mean.Value*(others+1)-busiest, 0) / others
		for i := range l.weights {
			l.weights[i] *= rest
		}
		l.weights[0] = busiest
	}
	return l
}

// shares deals out rows in proportion to the weights, one at a time to whoever is furthest behind. A worker that has
// any rows is dealt one first, so that it does not look idle.
func (l load) shares(rows int) []int {
	counts := make([]int, len(l.weights))
	owed := func(count int) float64 {
		if count == 0 {
			return math.SmallestNonzeroFloat32
		}
		return float64(count) + 0.5
	}
	for range rows {
		next := 0
		for i, weight := range l.weights {
			if weight*owed(counts[next]) > l.weights[next]*owed(counts[i]) {
				next = i
			}
		}
		counts[next]++
	}
	return counts
}

func letter(key int) row { return row{key: key, label: string(rune('A' + key))} }

// lettered gives rows with the given number of keys, in the order of those.
func lettered(count, keys int) []row {
	rows := make([]row, count)
	for i := range rows {
		rows[i] = letter(i * keys / count)
	}
	return rows
}

// invent gives the rows that x is shown to carry. Those of a redistribution have keys whose hashes make the load.
func (s *sketch) invent(x *plan.Exchange, received load) (rows []row) {
	count := drawnRows
	if x.Movement == plan.Broadcast {
		count = drawnWorkers
	}
	if x.Measured && x.Rows.Known() && x.Rows.Value < float64(count) {
		count = int(math.Ceil(x.Rows.Value))
	}
	if x.Movement != plan.Redistribute {
		return lettered(count, min(count, drawnKeys))
	}
	for worker, share := range received.shares(count) {
		for i := range share {
			// A worker has two keys. If it has more than its share of the rows, one of them is hot.
			isSecond := i >= share/2 && share <= drawnRows/len(s.workers)+1 || i > 0 && i == share-1
			if isSecond {
				rows = append(rows, letter(worker+len(s.workers)))
			} else {
				rows = append(rows, letter(worker))
			}
		}
	}
	return rows
}

// start deals the rows to the workers in turn, so that each gets a mix of keys.
func (s *sketch) start(kind, name string, l load, rows []row) {
	room, worker := l.shares(len(rows)), 0
	for i := range rows {
		for room[worker] == 0 {
			worker = (worker + 1) % len(room)
		}
		rows[i].worker = worker
		room[worker]--
		worker = (worker + 1) % len(room)
	}
	s.kind, s.moments = kind, []moment{{name: name, rows: rows, figures: l.figures}}
}

// aggregate shows the first step of an aggregate, whose results x then moves.
func (s *sketch) aggregate(x *plan.Exchange, partial *plan.Operator) {
	keys, feed := len(s.workers), cmp.Or(partial.Feed(), partial)
	result := "one for each value of " + wording.Keys(partial.By)
	if len(partial.By) == 0 {
		keys, result = 1, "a partial result"
	}
	l, rows := s.load("starts with", feed.Spread, feed.Output(), x.From), 0
	for _, weight := range l.weights {
		if weight > 0 {
			rows += drawnKeys
		}
	}
	s.start("two-stage", "rows", l, lettered(max(rows, drawnKeys), keys))
	s.combine("partial")
	s.say("First each ", s.noun, " reduces its own rows to ", result, ".")
}

// move adds the exchange itself. rows names what it carries.
func (s *sketch) move(x *plan.Exchange, rows string, received load) {
	volume := ""
	if x.Rows.Known() {
		volume = string(markup.If(!x.Measured, "est. ")) + x.Rows.Rows()
	}
	switch {
	case x.Movement == plan.Gather:
		place := "one " + s.noun
		if x.To.Coordinator {
			place = s.words.Coordinator
		}
		s.send("after", toFirst)
		s.last().apart, received.figures = place, []string{volume}
		s.say("All ", rows, " go to ", place, ".")
	case x.Movement == plan.Broadcast:
		s.send("after", s.toAll)
		received.figures = []string{volume, volume, volume}[:len(s.workers)]
		s.say("Every ", s.noun, " gets a copy of all ", rows, ".")
	case len(x.By) == 0:
		dealt := 0
		s.send("after", func(row) []int { dealt++; return []int{dealt / 2 % len(s.workers)} })
		s.say(wording.Capitalize(rows), " are shared out among the ", s.noun, "s.")
	default:
		s.send("after", s.byKey)
		s.say(wording.Capitalize(rows), " move so that equal values of ", wording.Keys(x.By),
			", drawn as letters, meet on one ", s.noun, ".")
	}
	if volume != "" {
		s.last().figures = received.figures
	}
	if x.Movement != plan.Redistribute {
		return
	}
	if s.kind == "two-stage" && received.figures != nil { // the drawn results are too few to follow them
		s.last().figures = nil
		s.sources = append(s.sources, "The "+s.noun+"s receive "+wording.List(received.figures)+".")
	}
	const skewed = 2 * drawnRows / 3
	if len(s.workers) == drawnWorkers && s.kind != "two-stage" && slices.Max(received.shares(drawnRows)) >= skewed {
		s.kind = "skew"
		s.say("Here one ", s.noun, " gets far more than its share.")
	}
	if arrivals(x) == nil {
		s.sources = append(s.sources, "The plan does not say how evenly they arrive.")
	}
}

// joinInPlace shows two tables whose matching rows are on the same worker already.
func (s *sketch) joinInPlace(lineage *plan.Lineage, join *plan.Operator) {
	spread, other := join.Input(plan.Probe), join.Input(plan.Build)
	if teach.Replicated(lineage.Base(spread)) {
		spread, other = other, spread
	}
	isCopied := teach.Replicated(lineage.Base(other))
	noun, keys, holders := s.words.Worker, drawnKeys, s.byKey
	if isCopied {
		noun, keys, holders = s.words.Host, drawnWorkers, s.toAll
	}
	s.chooseWorkers(noun, join.Stage.Workers)
	rows := lettered(drawnRows, keys)
	for i, r := range rows {
		possible := holders(r)
		rows[i].worker = possible[i%len(possible)]
	}
	for _, r := range lettered(keys, keys) {
		for _, worker := range holders(r) {
			r.worker, r.square = worker, true
			rows = append(rows, r)
		}
	}
	s.kind, s.moments = "colocated", []moment{{name: "before", rows: rows}}
	s.send("joined", stay)
	second := wording.Rows(lineage, other)
	s.say("Circles are rows of ", wording.Rows(lineage, spread), ", and squares of ", second, ". Each letter is a value of ",
		wording.Keys(join.Joins.ProbeBy), ".")
	if isCopied {
		s.say("Every ", s.words.Host, " has all of ", second, ", so no row moves.")
		return
	}
	s.say("Rows that match are on the same ", s.noun, " already, so none moves.")
	if join.Joins.Label == "" {
		s.sources = append(s.sources, "The plan would look the same if one table were replicated.")
	}
}
