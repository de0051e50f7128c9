// Package profile holds what differs between engines, as one value for each. Code elsewhere asks the profile
// rather than test the engine, so that a new engine gets no other engine's words, limits or SQL.
package profile

import "github.com/planscope/planscope/plan"

// Profile describes an engine, in one of its flavours.
type Profile struct {
	Name        string
	Stage       string // what it calls a stage
	Worker      string // one of the processes that share a stage's work
	Coordinator string // where work runs that is not shared
	Time        string // what an operator's time measures
}

// For returns the profile of an engine's usual flavour. An engine that it does not know gets neutral words.
func For(engine plan.Engine) *Profile {
	switch engine {
	case plan.Trino:
		return &Profile{Name: "Trino", Stage: "Fragment", Worker: "worker", Coordinator: "one node", Time: "CPU time"}
	case plan.Greenplum:
		return &Profile{Name: "Greenplum", Stage: "Slice", Worker: "segment", Coordinator: "the coordinator", Time: "time"}
	case plan.Redshift:
		return &Profile{Name: "Redshift", Stage: "Stage", Worker: "slice", Coordinator: "the leader", Time: "time"}
	case plan.Postgres:
		return &Profile{Name: "PostgreSQL", Stage: "Stage", Worker: "process", Coordinator: "one server", Time: "time"}
	case plan.Kognitio:
		return &Profile{Name: "Kognitio", Stage: "Stage", Worker: "node", Coordinator: "one node", Time: "time"}
	}
	return &Profile{Name: string(engine), Stage: "Stage", Worker: "worker", Coordinator: "one worker", Time: "time"}
}

// Of returns the profile of the engine that printed p.
func Of(p *plan.Plan) *Profile { return For(p.Engine) }
