package pgtree

// A node from JSON is shown, searched and redacted in the words of FORMAT TEXT, which users know and which take
// a line where JSON takes five. Conditions and keys are the engine's own strings in either format. The lines that
// are put together here are only for showing: the model's figures come from the JSON.

import (
	"cmp"
	"strings"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// The keys that the node's own line, or another key's line, stands for.
var shownElsewhere = scan.Set(`Node Type, Plans, Strategy, Partial Mode, Join Type, Operation, Command,
	Parent Relationship, Subplan Name, Parallel Aware, Async Capable, Senders, Receivers, Slice, Segments, Gang Type,
	Relation Name, Schema, Alias, Index Name, Scan Direction, Function Name, CTE Name, Relation, Dynamic Scan Id,
	Share ID, Slice ID, Startup Cost, Total Cost, Plan Rows, Plan Width, Actual Startup Time, Actual Total Time,
	Actual Rows, Actual Loops, Sort Space Used, Sort Space Type, Executor Memory Segments, Executor Max Memory,
	Executor Max Memory Segment, Hash Batches, Peak Memory Usage, Disk Usage`)

func showHead(n *Node) string {
	v := n.JSON
	text := strings.TrimSpace(n.Name + " " + n.Target)
	switch {
	case n.Segments.Known():
		text += v.Fill("  (slice{Slice}; segments: {Segments})")
	case n.Slice != "":
		text += v.Fill("  (slice{Slice})")
	}
	text += v.Fill("  (cost={Startup Cost}..{Total Cost} rows={Plan Rows} width={Plan Width})")
	if n.NeverRan {
		return text + " (never executed)"
	}
	return text + cmp.Or(
		v.Fill(" (actual time={Actual Startup Time}..{Actual Total Time} rows={Actual Rows} loops={Actual Loops})"),
		v.Fill(" (actual rows={Actual Rows} loops={Actual Loops})"))
}

func showTarget(v *jsontree.Value) string {
	if text := cmp.Or(v.Fill("{Senders}:{Receivers}"), v.Fill("(share slice:id {Slice ID}:{Share ID})")); text != "" {
		return text
	}
	var text string
	add := func(word, name string) {
		if name != "" {
			text += word + sqltext.Quote(name)
		}
	}
	name, alias := cmp.Or(v.Field("Relation Name"), v.Field("Function Name"), v.Field("CTE Name")), v.Field("Alias")
	if name == "" {
		add(" on ", cmp.Or(v.Field("Index Name"), alias))
		add(" for ", v.Field("Relation"))
	} else {
		add(" using ", v.Field("Index Name"))
		if schema := v.Field("Schema"); schema != "" {
			text += " on " + sqltext.Quote(schema, name)
		} else {
			add(" on ", name)
		}
		if alias != name {
			add(" ", alias)
		}
	}
	return strings.TrimSpace(text + v.Fill(" (dynamic scan id: {Dynamic Scan Id})"))
}

func showDetails(v *jsontree.Value) (details []plan.Detail) {
	for _, member := range v.List() {
		if shownElsewhere[member.Key] {
			continue
		}
		if key, value := showMember(v, member); value != "" {
			details = append(details, member.Detail(key, value))
		}
	}
	return details
}

func showMember(node, member *jsontree.Value) (key, value string) {
	switch member.Key {
	case "Sort Method":
		return member.Key, member.Text + node.Fill("  {Sort Space Type}: {Sort Space Used}kB")
	case "Executor Memory":
		return member.Key, member.Text + "kB" +
			node.Fill("  Segments: {Executor Memory Segments}  Max: {Executor Max Memory}kB")
	case "work_mem":
		return member.Key, member.Fill("{Used}kB  Segments: {Segments}  Max: {Max Memory}kB") +
			member.Fill("  Workfile: ({Workfile Spilling} spilling)")
	case "Hash Buckets":
		return "Buckets", member.Text + node.Fill("  Batches: {Hash Batches}  Memory Usage: {Peak Memory Usage}kB")
	case "HashAgg Batches":
		value = member.Text + node.Fill("  Memory Usage: {Peak Memory Usage}kB")
		if node.Number("Disk Usage").Value > 0 {
			value += node.Fill("  Disk Usage: {Disk Usage}kB")
		}
		return "Batches", value
	case "Extra Text":
		return member.Key, strings.ReplaceAll(member.String(), "Extra Text=", "")
	case "Allstat":
		parts := []string{"seg_firststart_total_ntuples"}
		for _, segment := range member.List() {
			const entry = "seg{Segment index}_{Time To First Result} ms_{Time To Total Result} ms_{Tuples}"
			parts = append(parts, segment.Fill(entry))
		}
		return "allstat", strings.Join(parts, "/") + "//end"
	case "Rows Removed by Filter", "Rows Removed by Join Filter":
		if member.Text == "0" { // the text leaves it out
			return "", ""
		}
	}
	return member.Key, member.String()
}

func showFooter(result *jsontree.Value) (footer []plan.Detail) {
	for _, v := range result.List() {
		switch v.Key {
		case "Plan":
		case "Planning Time", "Execution Time", "Total Runtime":
			key := v.Key
			if !ParallelAware(result) { // the text got its capitals later still
				key = key[:1] + strings.ToLower(key[1:])
			}
			footer = append(footer, v.Detail(key, v.Text+" ms"))
		case "Slice statistics":
			for _, slice := range v.List() {
				footer = append(footer, slice.Detail("", showSlice(slice)))
			}
		case "JIT":
			footer = append(footer, v.Detail("", "JIT:"))
			if total := v.Get("Timing").Field("Total"); total != "" {
				footer = append(footer, v.Detail("Timing", "Total "+total+" ms"))
			}
		case "Statement statistics":
			for _, member := range v.List() {
				footer = append(footer, member.Detail(member.Key, member.String()+"kB"))
			}
		case "Settings":
			for _, member := range v.List() {
				if scan.Upper(member.Key) { // Greenplum's "Optimizer" and "Settings"
					footer = append(footer, member.Detail(member.Key, member.String()))
				} else {
					footer = append(footer, member.Detail("Settings", member.Key+"="+member.String()))
				}
			}
		default:
			if text := v.String(); text != "" {
				footer = append(footer, v.Detail(v.Key, text))
			}
		}
	}
	return footer
}

func showSlice(slice *jsontree.Value) string {
	text := slice.Fill("(slice{Slice})")
	if memory := ShowSliceMemory(slice); memory != "" {
		text += "    Executor memory: " + memory
	}
	return text
}

// ShowSliceMemory words an entry of "Slice statistics", whose memory is a number or an object.
func ShowSliceMemory(slice *jsontree.Value) string {
	const severalWorkers = "{Average} bytes avg x {Workers} workers, {Maximum Memory Used} bytes max."
	return cmp.Or(slice.Get("Executor Memory").Fill(severalWorkers), slice.Fill("{Executor Memory} bytes."))
}
