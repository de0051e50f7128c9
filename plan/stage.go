package plan

import (
	"cmp"
)

// Placement says where a stage runs.
type Placement string

// The placements. A plan that does not say has none.
const (
	Single   Placement = "single" // one process
	Source   Placement = "source" // where the data lies
	Hashed   Placement = "hash"   // each worker has a share of the keys
	Parallel Placement = "parallel"
	External Placement = "external" // outside the cluster
)

// Stage is a part of the plan within which no rows cross the network.
type Stage struct {
	ID           string    `json:"id"`
	Name         string    `json:"name"`   // "Fragment 2"
	Inputs       []*Stage  `json:"inputs"` // those that send here through an exchange
	Line         int       `json:"line"`
	Missing      bool      `json:"missing,omitempty"` // named, but not in the paste
	Placement    Placement `json:"placement,omitempty"`
	Distribution string    `json:"distribution,omitempty"` // the placement in the engine's words
	Coordinator  bool      `json:"coordinator,omitempty"`  // it runs on the coordinator or the leader, not on a worker
	Workers      Figure    `json:"workers,omitzero"`
	CPU          Figure    `json:"cpu_ms,omitzero"`
	Scheduled    Figure    `json:"scheduled_ms,omitzero"`
	Blocked      Figure    `json:"blocked_ms,omitzero"`
	InputRows    Figure    `json:"input_rows,omitzero"`
	Memory       Figure    `json:"memory_bytes,omitzero"` // peak, over all its workers
	Spread       *Spread   `json:"spread,omitempty"`      // of InputRows
	Share        Figure    `json:"share,omitzero"`
	Critical     bool      `json:"critical,omitempty"` // on the chain of stages with the most work
	Details      []Detail  `json:"details,omitempty"`
	Tasks        []Task    `json:"tasks,omitempty"` // every attempt, from the record of a query

	Index     int         `json:"-"` // in Plan.Stages
	SkewLine  int         `json:"-"` // where Trino says that its input might be skewed
	Operators []*Operator `json:"-"`
	Roots     []*Operator `json:"-"` // more than one only in an excerpt or a repeated subplan
	Received  []*Exchange `json:"-"`
}

// Unreported is the CPU time of a stage that its operators do not show, because a task reports on its operators only
// when it ends. It is unknown for a query that finished.
func (p *Plan) Unreported(s *Stage) Figure {
	if !p.State.Partial() || !s.CPU.Known() {
		return Figure{}
	}
	rest := s.CPU.Value
	for _, op := range s.Operators {
		rest -= op.Time.Value
	}
	return Exactly(max(rest, 0))
}

// Movement is how an exchange routes rows.
type Movement string

// The movements.
const (
	Gather       Movement = "gather"
	Redistribute Movement = "redistribute"
	Broadcast    Movement = "broadcast"
	Fetch        Movement = "fetch"    // from outside the cluster
	Unlabelled   Movement = "exchange" // the plan does not say
)

// Exchange is rows crossing the network from one stage to another.
type Exchange struct {
	From     *Stage    `json:"from"`
	To       *Stage    `json:"to"`
	Movement Movement  `json:"kind"`
	Keys     []string  `json:"keys,omitempty"` // as printed
	By       []*Expr   `json:"-"`
	Label    string    `json:"label,omitempty"` // the engine's word
	Line     int       `json:"line"`
	Sender   *Operator `json:"sender"` // nil if the stage is missing
	Receiver *Operator `json:"receiver"`
	Measured bool      `json:"measured"`
	Rows     Figure    `json:"rows,omitzero"` // one copy
	Bytes    Figure    `json:"bytes,omitzero"`
	Copies   Figure    `json:"copies,omitzero"` // of a broadcast
	Stays    bool      `json:"stays,omitempty"` // the rows wait where they are for a later one of Redshift's segments
}

// RowsMoved counts every copy.
func (x *Exchange) RowsMoved() Figure { return x.Rows.Times(x.copies()) }

// BytesMoved counts every copy.
func (x *Exchange) BytesMoved() Figure { return x.Bytes.Times(x.copies()) }

func (x *Exchange) copies() Figure {
	if x.Stays {
		return Exactly(0)
	}
	if x.Movement == Broadcast {
		return x.Copies.Or(Figure{1, AtLeast})
	}
	return Exactly(1)
}

// Link is a dependency that is no exchange.
type Link struct {
	Kind LinkKind  `json:"kind"`
	From *Operator `json:"from"`
	To   *Operator `json:"to"`
}

// LinkKind tells links apart.
type LinkKind string

// The kinds of link.
const (
	InitPlanLink LinkKind = "initplan"
	SharedLink   LinkKind = "shared" // a CTE's producer to one of its readers
)

// ByVolume orders exchanges by the bytes that they move, and then by the rows.
func ByVolume(a, b *Exchange) int {
	byBytes := cmp.Compare(a.BytesMoved().Value, b.BytesMoved().Value)
	return cmp.Or(byBytes, cmp.Compare(a.RowsMoved().Value, b.RowsMoved().Value))
}
