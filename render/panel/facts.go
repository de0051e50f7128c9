package panel

// The table facts in an operator's inspector.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// facts writes what is known of op's table, and of the functions that it calls.
func (w *Panel) facts(op *plan.Operator) {
	var list readingList
	if op.TableFacts != nil {
		list.addLayout(op)
		list.addSizes(op.TableFacts)
		list.addPartitions(op)
		list.addKeys(op.TableFacts)
	}
	list.addFunctions(w.Plan, op)
	if len(list) == 0 {
		return
	}
	w.Add(`<section class="facts"><h3>Table facts{}</h3>`, factsSubject(op))
	w.readings(list)
	w.Add(`</section>`)
}

func factsSubject(op *plan.Operator) markup.Raw {
	if op.TableFacts == nil {
		return ""
	}
	return markup.Of(`: {}`, strings.Join(op.TableFacts.Table.Parts(), "."))
}

type readingList []teach.Reading

// add passes over a value that is unknown.
func (l *readingList) add(name, value, meaning string) {
	const longest = 400
	if value != "" {
		*l = append(*l, teach.Reading{Name: name, Value: wording.Shorten(value, longest), Meaning: wording.Shorten(meaning, longest)})
	}
}

// worded gives "" for a figure that is unknown.
func worded(f plan.Figure, word func(plan.Figure) string) string {
	if !f.Known() {
		return ""
	}
	return word(f)
}

func listed(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

func sizeOf(s plan.Stored) string {
	return listed(worded(s.Rows(), plan.Figure.Rows), worded(s.Sizes[plan.StoredBytes], plan.Figure.Bytes))
}

func (l *readingList) addLayout(op *plan.Operator) {
	facts := op.TableFacts
	if facts.Kind != "table" {
		l.add("Kind", facts.Kind, "")
	}
	l.add("Storage", wording.Storage(op), "")
	l.add("Distribution", wording.Distribution(facts), "")
	l.add("Sort key", strings.Join(facts.SortedBy, ", "), "")
}

func (l *readingList) addSizes(facts *plan.TableFacts) {
	sizes := facts.Sizes
	l.add("Size", sizeOf(facts.Stored), "")
	if dead := sizes[plan.DeadRows]; dead.Value > 0 {
		l.add("Dead rows", listed(dead.Count(), worded(facts.DeadShare(), plan.Figure.Percent)), "Deleted or replaced, and still read by a scan.")
	} else if dead.Known() {
		l.add("Dead rows", "none", "")
	}
	if facts.Wasted().Value > facts.DeadShare().Value+0.5 {
		l.add("Empty space", facts.Wasted().Percent(), "The part of its files that the live rows do not need.")
	}
	l.add("Files", worded(sizes[plan.DataFiles], plan.Figure.Full),
		worded(sizes[plan.MostFiles], func(most plan.Figure) string { return "At most " + most.Full() + " in a partition." }))
	if deletes := sizes[plan.DeleteFiles]; deletes.Value > 0 {
		l.add("Delete files", deletes.Full(), "Each scan applies them to the rows that it reads.")
	}
	if skew := sizes[plan.StorageSkew]; skew.Value >= 1.2 {
		l.add("Skew", skew.Factor(), "How unevenly it is stored. Small tables are uneven by chance.")
	}
	l.add("Unsorted", worded(sizes[plan.UnsortedShare], plan.Figure.Percent), "")
	l.addStatistics(facts)
}

func (l *readingList) addStatistics(facts *plan.TableFacts) {
	sizes := facts.Sizes
	if facts.NoStatistics {
		l.add("Statistics", "none", "The planner has to guess its size.")
		return
	}
	age := worded(sizes[plan.AnalyzedDays], func(days plan.Figure) string {
		if days.Value < 1 {
			return "The last ANALYZE was within a day of these facts."
		}
		return "The last ANALYZE was " + wording.Plural(int(days.Value), "day") + " before these facts."
	})
	stale := worded(sizes[plan.StaleShare], func(off plan.Figure) string { return off.Percent() + " off" })
	l.add("Statistics", cmp.Or(worded(sizes[plan.AnalyzedRows], plan.Figure.Rows), stale), age)
}

func (l *readingList) addPartitions(op *plan.Operator) {
	facts := op.TableFacts
	key := ""
	if len(facts.PartitionedBy) > 0 {
		key = "by " + strings.Join(facts.PartitionedBy, ", ")
	}
	largest := ""
	if partition := facts.LargestPartition(); partition != nil {
		name := partition.Name
		if partition.Default {
			name = "the default partition, " + name
		}
		largest = "The largest is " + name + ": " + sizeOf(partition.Stored) + "."
	}
	l.add("Partitions", listed(worded(facts.Sizes[plan.PartitionCount], plan.Figure.Full), key), largest)
	if own := op.PartitionFacts; own != nil {
		meaning := ""
		if own.Default {
			meaning = "It is a default partition, which takes the rows that fit no other."
		}
		dead := ""
		if own.DeadShare().Value > 0 {
			dead = own.DeadShare().Percent() + " dead"
		}
		l.add("This partition", cmp.Or(listed(sizeOf(own.Stored), dead), own.Name), meaning)
	}
}

func (l *readingList) addKeys(facts *plan.TableFacts) {
	const mostIndexes = 30
	for _, index := range facts.Indexes[:min(len(facts.Indexes), mostIndexes)] {
		name := "Index"
		switch {
		case index.Primary:
			name = "Primary key"
		case index.Unique:
			name = "Unique"
		}
		columns := slices.Clone(index.Columns)
		for i := range columns {
			columns[i] = cmp.Or(columns[i], "an expression")
		}
		partial := ""
		if index.Partial {
			partial = "of some rows only"
		}
		l.add(name, strings.Join(columns, ", "), listed(index.Name, cmp.Or(index.Method, "not enforced"), partial))
	}
	l.add("NOT NULL", strings.Join(facts.NotNull, ", "), "")
}

func (l *readingList) addFunctions(p *plan.Plan, op *plan.Operator) {
	if len(p.Functions) == 0 {
		return
	}
	called := catalog.CallsOf(op)
	for _, f := range p.Functions {
		if !slices.Contains(called, f.Name) {
			continue
		}
		meaning := ""
		if f.Volatility == "volatile" {
			meaning = "It is called again for each row, and no partition or index can be chosen by it."
		}
		l.add(f.Name+"("+f.Arguments+")", listed(strings.ToUpper(f.Volatility), f.Language), meaning)
	}
}

// OfferFacts writes the dialog that gives the script, or says why there is none.
func (w *Panel) OfferFacts(script string, lack error) {
	w.Add(`<div class="takes-paste"><h2>Add table facts</h2>` +
		`<p>A plan does not show dead rows, file formats, keys or indexes. With them, Planscope need not guess.</p>`)
	if lack != nil {
		w.Add(`<p>{}.</p>`, wording.Capitalize(lack.Error()))
	} else {
		w.Add(`<h3>1. Run this script</h3><p class="quiet">It only reads, needs no superuser, and scans no large table.</p>`)
		w.code(script)
		w.Add(`<h3>2. Paste all of its output</h3>`)
	}
	w.Add(`<textarea aria-label="The facts to add" spellcheck="false" autocapitalize="off" ` +
		`placeholder="Paste here or anywhere on the page, or drop the file"></textarea>` +
		`<p class="buttons"><button class="primary" data-do="typed">Add them to the plan</button></p>` +
		`<p class="quiet">CREATE TABLE statements, a dump, SHOW TABLE, SHOW STATS and SVV_TABLE_INFO work too. ` +
		`Only what concerns this plan's tables is kept, and it goes into links and saved plans.</p></div>`)
}
