package redact

// A fingerprint would let someone test a guess at the real statement, so a proof gets those of the redacted ones. One
// that was not of these plans gets none, and still proves nothing.

import (
	"github.com/planscope/planscope/internal/proof"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

func (m *Mapping) proof(p *plan.Plan) string {
	if p.Proof == nil {
		return ""
	}
	original := ""
	for _, other := range m.plans {
		if original == "" {
			original = m.fingerprint(other, p.Proof.Original)
		}
	}
	return proof.Records(p.Proof, original, m.fingerprint(p, p.Proof.Fixed))
}

// fingerprint gives that of a plan's redacted statement, if the real one's is as expected.
func (m *Mapping) fingerprint(p *plan.Plan, expected string) string {
	if proof.FingerprintOf(p) == expected {
		for s := range sql.Statements(p.Statement.In(p.SQL), p.Engine) {
			return proof.Fingerprint(m.sql(s), p.Engine)
		}
	}
	return ""
}
