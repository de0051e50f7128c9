package pgtree

// FORMAT JSON holds what the text holds, so it is transcribed to text, line numbers kept, and read once.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// TotalsKey starts the footer line that marks a transcription, whose row estimates may be cluster totals.
const TotalsKey = "Transcribed from"

// FindJSON returns the results in a document: the objects that have a "Plan".
func FindJSON(v *jsontree.Value) (results []*jsontree.Value) {
	if v.Get("Plan").Get("Node Type") != nil {
		return []*jsontree.Value{v}
	}
	for _, item := range v.List() {
		results = append(results, FindJSON(item)...)
	}
	return results
}

type transcript struct{ jsontree.Transcript }

// Transcribe prints one result as text.
func Transcribe(result *jsontree.Value) []plan.Line {
	var t transcript
	root := result.Get("Plan")
	t.node(root, 0)
	// Only 7 and later have this key.
	t.Add(root, 0, TotalsKey+": JSON"+when(root.Get("Parallel Aware") == nil, " with total rows"))
	for _, v := range result.List() {
		t.footer(v)
	}
	return t.Lines
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// The keys that the node's own line, or another key's line, stands for.
var inHead = strings.Split("Node Type,Plans,Strategy,Partial Mode,Join Type,Operation,Command,Parent Relationship,Subplan Name,"+
	"Parallel Aware,Async Capable,Senders,Receivers,Slice,Segments,Gang Type,Relation Name,Schema,Alias,Index Name,Scan Direction,"+
	"Function Name,CTE Name,Relation,Dynamic Scan Id,Share ID,Slice ID,Startup Cost,Total Cost,Plan Rows,Plan Width,"+
	"Actual Startup Time,Actual Total Time,Actual Rows,Actual Loops,Sort Space Used,Sort Space Type,"+
	"Executor Memory Segments,Executor Max Memory,Executor Max Memory Segment,Hash Batches,Peak Memory Usage", ",")

func (t *transcript) node(v *jsontree.Value, column int) {
	at := v.Get("Node Type")
	if at == nil {
		at = v
	}
	if heading := v.Field("Subplan Name"); heading != "" {
		slice := when(v.Field("Parent Relationship") == "InitPlan" && v.Get("Slice") != nil && v.Get("Senders") == nil, "  (slice"+v.Field("Slice")+")")
		t.Add(at, column-4, heading+slice)
		column += 2
	}
	t.Add(at, max(column-4, 0), when(column > 0, "->  ")+nodeName(v)+nodeTarget(v)+nodeFigures(v))
	for _, member := range v.List() {
		if slices.Contains(inHead, member.Key) {
			continue
		}
		if text := detailText(v, member); text != "" {
			t.Add(member, column+2, text)
		}
	}
	for _, child := range v.Get("Plans").List() {
		t.node(child, column+6)
	}
}

func nodeName(v *jsontree.Value) string {
	name := v.Field("Node Type")
	switch join := v.Field("Join Type"); {
	case name == "Aggregate":
		name = map[string]string{"Hashed": "Hash", "Sorted": "Group", "Mixed": "Mixed"}[v.Field("Strategy")] + name
		if mode := v.Field("Partial Mode"); mode != "" && mode != "Simple" {
			name = mode + " " + name
		}
	case name == "SetOp":
		name = when(v.Field("Strategy") == "Hashed", "Hash") + "SetOp " + v.Field("Command")
	case name == "ModifyTable":
		name = v.Field("Operation")
	case join != "" && join != "Inner":
		name = strings.TrimSuffix(name, " Join") + " " + join + " Join"
	case v.Field("Scan Direction") == "Backward":
		name += " Backward"
	}
	if !scan.Upper(name) {
		name = "Unnamed " + name
	}
	return when(v.Field("Parallel Aware") == "true", "Parallel ") + name
}

func nodeTarget(v *jsontree.Value) string {
	var text string
	if v.Get("Senders") != nil {
		return " " + v.Field("Senders") + ":" + v.Field("Receivers") + "  (slice" + v.Field("Slice") + "; segments: " + v.Field("Segments") + ")"
	}
	if v.Get("Share ID") != nil {
		return " (share slice:id " + v.Field("Slice ID") + ":" + v.Field("Share ID") + ")"
	}
	name := v.Field("Relation Name") + v.Field("Function Name") + v.Field("CTE Name")
	if index := v.Field("Index Name"); index != "" {
		text = when(name != "", " using ") + when(name == "", " on ") + sqltext.Quote(index)
	}
	alias := v.Field("Alias")
	switch {
	case name != "":
		text += " on " + when(v.Get("Schema") != nil, sqltext.Quote(v.Field("Schema"))+".") + sqltext.Quote(name) + when(alias != "" && alias != name, " "+sqltext.Quote(alias))
	case alias != "":
		text += " on " + sqltext.Quote(alias)
	case v.Get("Relation") != nil:
		text += " for " + sqltext.Quote(v.Field("Relation"))
	}
	return text + when(v.Get("Dynamic Scan Id") != nil, " (dynamic scan id: "+v.Field("Dynamic Scan Id")+")")
}

func nodeFigures(v *jsontree.Value) string {
	text := when(v.Get("Total Cost") != nil, "  (cost="+v.Field("Startup Cost")+".."+v.Field("Total Cost")+" rows="+v.Field("Plan Rows")+" width="+v.Field("Plan Width")+")")
	switch v.Field("Actual Loops") {
	case "":
		return text
	case "0":
		return text + " (never executed)"
	}
	times := when(v.Get("Actual Total Time") != nil, "time="+v.Field("Actual Startup Time")+".."+v.Field("Actual Total Time")+" ")
	return text + " (actual " + times + "rows=" + v.Field("Actual Rows") + " loops=" + v.Field("Actual Loops") + ")"
}

func detailText(node, member *jsontree.Value) string {
	switch member.Key {
	case "Sort Method":
		return "Sort Method: " + member.Text + "  " + node.Field("Sort Space Type") + ": " + node.Field("Sort Space Used") + "kB"
	case "Executor Memory":
		return "Executor Memory: " + member.Text + "kB  Segments: " + node.Field("Executor Memory Segments") + "  Max: " + node.Field("Executor Max Memory") + "kB"
	case "work_mem":
		return "work_mem: " + member.Field("Used") + "kB  Segments: " + member.Field("Segments") + "  Max: " + member.Field("Max Memory") + "kB" +
			when(member.Get("Workfile Spilling") != nil, "  Workfile: ("+member.Field("Workfile Spilling")+" spilling)")
	case "Hash Buckets":
		return "Buckets: " + member.Text + "  Batches: " + node.Field("Hash Batches") + "  Memory Usage: " + node.Field("Peak Memory Usage") + "kB"
	case "HashAgg Batches":
		return "Batches: " + member.Text + "  Memory Usage: " + node.Field("Peak Memory Usage") + "kB" + when(node.Field("Disk Usage") > "0", "  Disk Usage: "+node.Field("Disk Usage")+"kB")
	case "Extra Text":
		return "Extra Text: " + strings.ReplaceAll(member.String(), "Extra Text=", "")
	case "Allstat":
		parts := []string{"allstat: seg_firststart_total_ntuples"}
		for _, segment := range member.List() {
			parts = append(parts, "seg"+segment.Field("Segment index")+"_"+segment.Field("Time To First Result")+" ms_"+segment.Field("Time To Total Result")+" ms_"+segment.Field("Tuples"))
		}
		return strings.Join(parts, "/") + "//end"
	case "Rows Removed by Filter", "Rows Removed by Join Filter":
		// The text leaves out a zero, which Greenplum 6 gives here for all but the coordinator.
		return when(member.Text != "0", member.Key+": "+member.Text)
	}
	return member.Key + ": " + member.String()
}

func (t *transcript) footer(v *jsontree.Value) {
	switch v.Key {
	case "Plan":
	case "Planning Time", "Execution Time", "Total Runtime":
		t.Add(v, 0, strings.Replace(v.Key, "Runtime", "runtime", 1)+": "+v.Text+" ms")
	case "Slice statistics":
		for _, slice := range v.List() {
			memory := slice.Get("Executor Memory")
			text := memory.String() + " bytes."
			if memory.Get("Average") != nil {
				text = memory.Field("Average") + " bytes avg x " + memory.Field("Workers") + " workers, " + memory.Field("Maximum Memory Used") + " bytes max."
			}
			t.Add(slice, 2, "(slice"+slice.Field("Slice")+")"+when(memory != nil, "    Executor memory: "+text))
		}
	case "Statement statistics":
		for _, member := range v.List() {
			t.Add(member, 0, member.Key+": "+member.String()+"kB")
		}
	case "Settings":
		for _, member := range v.List() {
			t.Add(member, 0, when(member.Key != "Optimizer" && member.Key != "Settings", "Settings: ")+member.Key+when(scan.Upper(member.Key), ": ")+when(!scan.Upper(member.Key), "=")+member.String())
		}
	default:
		if text := v.String(); text != "" {
			t.Add(v, 2, v.Key+": "+text)
		}
	}
}
