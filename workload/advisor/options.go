package advisor

// The keys that each table could have, and why some of them must not be advised.

import (
	"cmp"
	"math"
	"slices"

	"github.com/planscope/planscope/internal/diagnose/fixes"
	"github.com/planscope/planscope/plan"
)

// table is what the advisor knows of one table.
type table struct {
	Table
	*facts
	declared Declaration
	options  []Key   // the first is Unknown
	flows    []*flow // that use it
	// skewedKey is the present key, if it piles the rows up.
	skewedKey Key
	// partnerRows has, for each column, the rows of the largest table that joins tie it to.
	partnerRows map[string]float64
}

func (t *table) keyIsDeclared() bool { return t.declared.Key.Style != "" }

func (t *table) has(column string) bool {
	return t.columns[column] || slices.Contains(t.declared.Columns, column)
}

// option returns the index of a key, which it adds if it is new.
func (t *table) option(key Key) int {
	at := slices.IndexFunc(t.options, key.Equal)
	if at < 0 {
		at, t.options = len(t.options), append(t.options, key)
	}
	return at
}

const (
	mostOptions    = 24 // for one table
	mostKeyColumns = 4
)

func (a *Advisor) offer(t *table, columns []string) {
	fits := len(columns) == 1 || len(columns) > 1 && len(columns) <= mostKeyColumns && !a.profile.KeyIsOneColumn
	if fits && len(t.options) < mostOptions {
		t.option(hashOf(columns...))
	}
}

// listOptions finds the keys that would spare some step its exchange. The queries that move the most come first,
// so that theirs are kept where a table has too many.
func (a *Advisor) listOptions() {
	wanted := make([][][]string, len(a.all))
	for _, f := range a.flows {
		for i := range f.nodes {
			n := &f.nodes[i]
			// What one side of a join was sent by shows the key of the side that stayed.
			keys := [][]class{n.by}
			for _, in := range n.inputs {
				keys = append(keys, f.nodes[in].sentBy)
			}
			for _, at := range n.scans {
				scan := &f.nodes[at]
				for _, by := range keys {
					columns := scan.columnsIn(by)
					wanted[scan.table] = appendWanted(wanted[scan.table], columns)
				}
			}
		}
	}
	for i, t := range a.all {
		for _, columns := range wanted[i] {
			a.offer(t, columns)
		}
		a.offerParts(t, wanted[i])
	}
	// Twice, so that a key reaches a partner's partner.
	for range 2 {
		for _, f := range a.flows {
			a.offerToPartners(f)
			a.offerToTargets(f)
		}
	}
}

func appendWanted(wanted [][]string, columns []string) [][]string {
	const most = 4 * mostOptions
	same := func(old []string) bool { return slices.Equal(old, columns) }
	if len(columns) == 0 || len(wanted) >= most || slices.ContainsFunc(wanted, same) {
		return wanted
	}
	return append(wanted, columns)
}

// offerParts adds the single columns that could serve several steps, or a step whose whole key cannot be one.
// Any other part of a key is no better than the whole, and may have few values.
func (a *Advisor) offerParts(t *table, wanted [][]string) {
	for _, columns := range wanted {
		for _, name := range columns {
			shared := slices.ContainsFunc(wanted, func(other []string) bool {
				return slices.Contains(other, name) && !subset(other, columns)
			})
			if shared || a.profile.KeyIsOneColumn || len(columns) > mostKeyColumns {
				a.offer(t, []string{name})
			}
		}
	}
}

// offerToPartners gives each table the keys that match those of the tables it is joined to, column for column.
func (a *Advisor) offerToPartners(f *flow) {
	for i := range f.nodes {
		join := &f.nodes[i]
		if join.kind != joinStep {
			continue
		}
		for _, from := range join.scans {
			for option := range a.all[f.nodes[from].table].options {
				lying := f.stored(from, option)
				if !lying.within(join.by) {
					continue
				}
				for _, to := range join.scans {
					if columns := f.nodes[to].columnsIn(lying.by); len(columns) == len(lying.by) {
						a.offer(a.all[f.nodes[to].table], columns)
					}
				}
			}
		}
	}
}

// offerToTargets gives the table of an INSERT the keys of its sources, where it is known to have such columns.
func (a *Advisor) offerToTargets(f *flow) {
	for i := range f.nodes {
		insert := &f.nodes[i]
		if insert.kind != insertStep {
			continue
		}
		target := a.all[insert.table]
		for _, from := range insert.scans {
			for _, key := range a.all[f.nodes[from].table].options {
				if !slices.ContainsFunc(key.Columns, func(name string) bool { return !target.has(name) }) {
					a.offer(target, key.Columns)
				}
			}
		}
	}
}

// notePartners looks at the joins on one column. Through them, a column is also tied to its partners' partners.
func (a *Advisor) notePartners(f *flow) {
	var single []class
	var scans []*node
	for i := range f.nodes {
		if n := &f.nodes[i]; n.kind == joinStep && len(n.by) == 1 {
			single = appendNew(single, n.by[0])
		} else if n.kind == scanStep && len(scans) < mostScans {
			scans = append(scans, n)
		}
	}
	for _, own := range scans {
		for _, c := range own.columns {
			for _, other := range scans {
				if other == own || !slices.Contains(single, c.class) || other.columnsIn([]class{c.class}) == nil {
					continue
				}
				rows, known := math.Inf(1), a.all[other.table].Rows
				if known.Known() && known.Precision != plan.AtLeast {
					rows = known.Value
				}
				partners := a.all[own.table].partnerRows
				partners[c.name] = max(partners[c.name], rows)
			}
		}
	}
}

const tinyRows = fixes.TinyRows

// objection says why a key must not be advised for a table, or is empty. It adds what only many plans can show to the
// policy that holds for a single one too.
func (a *Advisor) objection(t *table, key Key) string {
	policy := fixes.Policy{Profile: a.profile, Workers: a.copies}
	switch {
	case key.Style == Replicated:
		return cmp.Or(policy.Objection(a.known(t), plan.Replicate, nil), a.objectionToCopies(t))
	case key.Style != Hash:
		return ""
	case t.skewedKey.Style == Hash && subset(key.Columns, t.skewedKey.Columns):
		return "the table is stored unevenly by it"
	}
	return cmp.Or(policy.Objection(a.known(t), plan.Distribute, key.Columns), t.objectionByPartners(key, policy.FewValues()))
}

// known is a table as the policy sees it.
func (a *Advisor) known(t *table) *fixes.Table {
	known := &fixes.Table{
		Partitioned: t.Partitioned, Written: t.written, Rows: t.Rows, Largest: a.largest,
		HasPrimary: t.hasPrimary, Primary: t.primary, Unique: t.declared.Unique,
	}
	for _, s := range t.samples {
		known.Samples = append(known.Samples, fixes.Sample{Columns: s.columns, Skew: s.skew, Values: s.values})
	}
	return known
}

func (t *table) objectionByPartners(key Key, fewValues float64) string {
	// A dozen values can fall evenly on a few workers, so only a count speaks for the column.
	counted := slices.ContainsFunc(t.samples, func(s sample) bool {
		return s.values > 0 && slices.Equal(s.columns, key.Columns)
	})
	partner := t.partnerRows[key.Columns[0]]
	if len(key.Columns) == 1 && !counted && partner > 0 && partner < fewValues && partner*repeats < t.Rows.Value {
		return "it is only ever matched with tables of up to " + plan.Exactly(partner).Rows() +
			", so it may have few values"
	}
	return ""
}

func (a *Advisor) objectionToCopies(t *table) string {
	switch rows := t.Rows.Value; {
	case a.writesHidden:
		return "the export does not show which tables are written, so it may be loaded all the time. " +
			"Planscope's present query for workloads asks for that"
	case rows > tinyRows && !t.lookedUpOften:
		return "its rows match larger tables one to one, so it probably grows with them"
	case rows > tinyRows && t.refersToLarge:
		return "many of its rows refer to each row of another large table, so it probably holds facts and grows"
	case t.outer && a.outerReplicaIsSerial():
		return "an outer join keeps its rows, and would run on one " + a.profile.Worker
	}
	return ""
}

// Redshift's labels name every replicated side, and it runs an outer join from a replicated table on one slice
// (DS_DIST_ALL_INNER).
func (a *Advisor) infersReplicas() bool {
	return a.engine != plan.Redshift && a.profile.Remedies.Replicate.Offered()
}
func (a *Advisor) outerReplicaIsSerial() bool { return a.engine == plan.Redshift }
