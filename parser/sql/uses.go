package sql

// Which columns a statement needs. A column that it names is used, even in an expression whose own result is not.
// One that a star or a set operation hands on is used only if something uses it there.

import "slices"

func use(column Reference) {
	if column.Result != nil {
		column.Result.Used = true
	}
	if column.Source != nil && column.Source.Used != nil && column.Name != "" {
		column.Source.Used[column.Name] = true
	}
}

func useAll(b *Block) { b.allUsed = true }

func useAllOf(source *Source) {
	if source.Used != nil {
		source.Used["*"] = true
	}
	if source.Block != nil {
		useAll(source.Block)
	}
}

// followUses goes from the result down, so that each block is seen after all that read it.
func (r *resolver) followUses() {
	for _, b := range slices.Backward(r.Blocks) {
		// Rows that are compared are compared in all their columns.
		compares := b.Node.Kind == SetOperation && b.Node.Name != "union all" || b.isDistinct()
		b.allUsed = b.allUsed || compares || r.steps <= 0
		for _, result := range b.Results {
			result.Used = result.Used || b.allUsed
			if result.Used {
				use(result.Of)
			}
		}
		for _, source := range b.Open {
			if b.allUsed || len(b.Open) > 1 {
				useAllOf(source)
			}
		}
		for _, branch := range b.Branches {
			useByPlace(b, branch)
		}
		r.useSubqueries(b)
	}
}

func useByPlace(b, branch *Block) {
	if b.allUsed || len(b.Open) > 0 || len(branch.Open) > 0 || len(branch.Results) != len(b.Results) || b.Recursive {
		useAll(branch)
		return
	}
	for i, result := range branch.Results {
		result.Used = result.Used || b.Results[i].Used
	}
}

// useSubqueries leaves out only the columns under EXISTS, which nothing reads.
func (r *resolver) useSubqueries(b *Block) {
	tested := map[*Block]bool{}
	for n := range b.Nodes() {
		if n.Kind == Exists {
			tested[r.Subqueries[n.First()]] = true
		}
	}
	for _, subquery := range b.Subqueries {
		if !tested[subquery] {
			useAll(subquery)
		}
	}
	for _, source := range b.Sources {
		if source.renamed != nil && len(source.renamed) == 0 { // which name is which column is not known
			useAllOf(source)
		}
	}
}
