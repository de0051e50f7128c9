package cluster

// The playground runs one query on two small tables. It chooses and counts its exchanges as the workload's advisor
// does, and a test holds the two together for every setup.

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

const (
	joinKey    = "customer_id"
	replicated = "replicated"
)

// The customer of each order, from 1. With these sizes, each way to join the tables is the cheapest for some keys.
const (
	usualOrders = "123456241635312"
	hotOrders   = "111415112161311"
)

// The first three customers live in one city, and the rest in the other.
var cities = []string{"Lima", "Oslo"}

const (
	customers = 6
	perCity   = 3
)

// Setup is what the student has chosen: a value for each of the controls.
type Setup [len(controls)]string

const (
	ordersKey = iota
	customersKey
	hotValue
	partialAggregate
)

type control struct {
	name, question string // the name is an attribute of <plan-playground>
	values, labels []string
}

// The first value of each is the default.
var controls = [...]control{
	ordersKey: {"orders", "Store the 15 orders (circles)", []string{"order_id", joinKey, replicated},
		[]string{"by order_id", "by customer_id", "replicated"}},
	customersKey: {"customers", "Store the 6 customers (squares)", []string{joinKey, "city", replicated},
		[]string{"by customer_id", "by city", "replicated"}},
	hotValue: {"hot", "A hot value", []string{"no", "yes"}, []string{"none", "customer 1 has 10 orders"}},
	partialAggregate: {"partial", "Partial aggregation", []string{"no", "yes"},
		[]string{"off", "count before moving"}},
}

// ReadSetup takes words such as "orders=customer_id hot=yes", and passes over those that name no control.
func ReadSetup(text string) (s Setup, err error) {
	for i, c := range controls {
		s[i] = c.values[0]
		for word := range strings.FieldsSeq(text) {
			if value, ok := strings.CutPrefix(word, c.name+"="); ok {
				s[i] = value
			}
		}
		if !slices.Contains(c.values, s[i]) {
			return s, errors.New("the playground's “" + c.name + "” must be one of " + strings.Join(c.values, ", "))
		}
	}
	return s, nil
}

func (s Setup) String() string {
	words := make([]string, len(s))
	for i, value := range s {
		words[i] = controls[i].name + "=" + value
	}
	return strings.Join(words, " ")
}

// Run is the query under one setup.
type Run struct {
	// JoinMoved and GroupMoved count as a plan does: every copy, and also a row that is sent to its own worker.
	JoinMoved, GroupMoved int
	Busiest               int // the most orders that one worker joins
	join, group           picture
	joinSaid, groupSaid   string
}

// Run stores the tables, joins them, and counts the orders of each city.
func (s Setup) Run() *Run {
	r := &Run{join: s.store()}
	r.joinTables(s)
	r.countByCity(s)
	return r
}

func (s Setup) store() picture {
	p := picture{kind: "join", workers: numbered("worker", drawnWorkers)}
	var rows []row
	add := func(customer int, square bool, key string, hashes map[string]int) {
		for worker := range drawnWorkers {
			if key == replicated || worker == hashes[key]%drawnWorkers {
				rows = append(rows, row{key: customer, label: strconv.Itoa(customer + 1), square: square, worker: worker})
			}
		}
	}
	orders := usualOrders
	if s[hotValue] == "yes" {
		orders = hotOrders
	}
	for id, digit := range orders {
		customer := int(digit - '1')
		add(customer, false, s[ordersKey], map[string]int{"order_id": id, joinKey: customer})
	}
	for id := range customers {
		add(id, true, s[customersKey], map[string]int{joinKey: id, "city": id / perCity})
	}
	p.moments = []moment{{name: "stored", rows: rows}}
	return p
}

// joinTables takes the way that moves the fewest rows.
func (r *Run) joinTables(s Setup) {
	p := &r.join
	var ofOrders, ofCustomers route = stay, stay
	var moving []string
	if s[ordersKey] != joinKey {
		ofOrders, moving, r.JoinMoved = p.byKey, append(moving, "the orders"), len(usualOrders)
	}
	if s[customersKey] != joinKey {
		ofCustomers, moving, r.JoinMoved = p.byKey, append(moving, "the customers"), r.JoinMoved+customers
	}
	switch {
	case s[ordersKey] == replicated && s[customersKey] == replicated:
		onFirst := func(r row) []int { return []int{0}[:max(1-r.worker, 0)] }
		ofOrders, ofCustomers, r.JoinMoved = onFirst, onFirst, 0
		r.joinSaid = "Every worker has both tables whole, so one runs the query alone."
	case s[ordersKey] == replicated || s[customersKey] == replicated:
		ofOrders, ofCustomers, r.JoinMoved = stay, stay, 0
		r.joinSaid = "Every worker stores all of one table, so nothing moves. That table takes three times the space."
	case r.JoinMoved == 0:
		r.joinSaid = "The join is co-located: each order is stored with its customer, so nothing moves."
	case r.JoinMoved > customers*drawnWorkers:
		ofOrders, ofCustomers, r.JoinMoved = stay, p.toAll, customers*drawnWorkers
		r.joinSaid = "The customers are broadcast. Three copies of 6 rows are fewer than the 21 rows of both tables."
	default:
		r.joinSaid = wording.Capitalize(wording.List(moving)) + " are redistributed by customer_id, to meet their matches."
	}
	p.send("to join", func(r row) []int {
		if r.square {
			return ofCustomers(r)
		}
		return ofOrders(r)
	})
}

func (r *Run) countByCity(s Setup) {
	var joined []row
	met, load := r.join.last(), make([]int, drawnWorkers)
	for _, order := range met.rows {
		matches := func(c row) bool { return c.square && c.key == order.key && c.worker == order.worker }
		if !order.square && slices.ContainsFunc(met.rows, matches) {
			city := order.key / perCity
			joined = append(joined, row{key: customers + city, label: cities[city][:1], worker: order.worker})
			load[order.worker]++
		}
	}
	for _, orders := range load {
		met.figures = append(met.figures, "joins "+strconv.Itoa(orders))
	}
	r.Busiest = slices.Max(load)

	r.group = picture{kind: "group", workers: r.join.workers, moments: []moment{{name: "joined", rows: joined}}}
	p := &r.group
	if s[ordersKey] == replicated && s[customersKey] != joinKey {
		p.combine("result")
		r.groupSaid = "All the rows of a city are on one worker already, so nothing moves."
		return
	}
	r.groupSaid = "Every joined row is redistributed by city, and counted where it arrives."
	if s[partialAggregate] == "yes" {
		p.combine("partial")
		r.groupSaid = "Each worker counts its own rows first, so only those counts are redistributed by city."
	}
	p.send("moved", p.byKey)
	r.GroupMoved = len(p.last().rows)
	p.combine("result")
}

// Playground writes the controls and the run. Each button has the setup that it leads to as its argument.
func Playground(s Setup) markup.Raw {
	var w markup.Writer
	w.Add(`<div class="playground"><pre>SELECT city, count(*) FROM orders JOIN customers USING (customer_id) ` +
		`GROUP BY city</pre><div class="cl-choices">`)
	for i, c := range controls {
		w.Add(`<div role="group" aria-label="{}"><b>{}</b>`, c.question, c.question)
		for n, value := range c.values {
			next := s
			next[i] = value
			w.Add(`<button data-act="playground" data-arg="{}" data-key="{}={}" aria-pressed="{}">{}</button>`,
				next.String(), c.name, value, value == s[i], c.labels[n])
		}
		w.Add(`</div>`)
	}
	r := s.Run()
	w.Add(`</div><p class="cl-totals" role="status"><b>Rows moved: {}</b> ({} to join, {} to group). `+
		`<b>Busiest worker: {} of 15 orders.</b></p><div class="cl-steps">`,
		r.JoinMoved+r.GroupMoved, r.JoinMoved, r.GroupMoved, r.Busiest)
	w.Add(`<div><h3>1. Join</h3>{}</div>`,
		r.join.captioned(markup.Of(`{} <span class="quiet">Each digit is a customer_id.</span>`, r.joinSaid)))
	w.Add(`<div><h3>2. Group by city</h3>{}</div>`,
		r.group.captioned(markup.Of(`{} <span class="quiet">Customers 1 to 3 are in Lima (L), and 4 to 6 in Oslo (O).</span>`,
			r.groupSaid)))
	w.Add(`</div><p class="quiet">As in a plan, every row that is sent counts as moved, even if its hash picks ` +
		`the worker that it is on.</p></div>`)
	return w.Raw()
}
