package trino

// FORMAT JSON has each fragment's tree and no header; Athena's analyzed JSON adds figures. A node's "details" are
// the free text that it has in FORMAT TEXT. Its other members are taken as they are, and are also worded as lines,
// which are only for showing.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/tree"
	"github.com/planscope/planscope/plan"
)

// IsJSON reports whether a document is a plan.
func IsJSON(document *jsontree.Value) bool {
	return isNode(document) || len(document.Get("fragments").List()) > 0 ||
		slices.ContainsFunc(document.List(), func(member *jsontree.Value) bool { return rootOf(member) != nil })
}

func isNode(v *jsontree.Value) bool {
	return v.Get("children") != nil && (v.Get("name") != nil || v.Get("outputs") != nil)
}

// rootOf returns the tree of a member that is a fragment, or nil.
func rootOf(member *jsontree.Value) *jsontree.Value {
	if root := cmp.Or(member.Get("plan"), member); scan.Digit(member.Key) && isNode(root) { // PrestoDB has the "plan"
		return root
	}
	return nil
}

// ReadJSON fills in p from a document that IsJSON.
func ReadJSON(p *plan.Plan, document *jsontree.Value) error {
	var fragments []*fragment
	if isNode(document) { // a logical plan
		fragments = append(fragments, &fragment{line: document.LineOf("name")})
		fragments[0].addJSON(p, document, -1)
	}
	for _, member := range document.List() {
		if root := rootOf(member); root != nil {
			f := &fragment{id: member.Key, line: member.Line}
			f.addJSON(p, root, -1)
			fragments = append(fragments, f)
		}
	}
	for _, v := range document.Get("fragments").List() {
		fragments = append(fragments, athenaFragment(p, v))
	}
	nodes := 0
	for _, f := range fragments {
		nodes += max(len(f.nodes), 1)
		if nodes > plan.MaxOperators {
			return plan.ErrTooMany
		}
		if err := tree.Check(p, f.items()); err != nil {
			return err
		}
	}
	return build(p, fragments)
}

func athenaFragment(p *plan.Plan, v *jsontree.Value) *fragment {
	id, _ := scan.Digits(v.Field("id"))
	f := &fragment{id: id, line: v.Line, athena: true}
	if s := v.Get("stageStats"); s != nil {
		f.cpu, f.input = scan.Duration(s.Field("totalCpuTime")), s.Number("inputRows")
		f.sent = volume{s.Number("outputRows"), scan.Bytes(s.Field("outputDataSize"))}
		f.details = append(f.details, s.Detail("CPU", s.Field("totalCpuTime")+
			s.Fill(", Input: {inputRows} ({inputDataSize})")+s.Fill(", Data Scanned: {scannedDataSize}")+
			s.Fill("; per task: std.dev.: {stdDevInputRows}")+s.Fill(", Output: {outputRows} ({outputDataSize})")))
	}
	if layout := v.Get("outputLayout"); layout != nil {
		f.layout = scan.Split(layout.String(), ", ")
		f.details = append(f.details, layout.Detail("Output layout", "["+layout.String()+"]"))
	}
	for _, roots := range v.Get("logicalPlan").List() {
		for _, root := range roots.List() {
			f.addJSON(p, root, -1)
		}
	}
	return f
}

// addJSON adds a node and all below it. parent is an index in f.nodes, or -1 for a root.
func (f *fragment) addJSON(p *plan.Plan, v *jsontree.Value, parent int) {
	name := v.Get("name")
	if name == nil {
		p.NotifyLoss(v.Line, "Lines are missing: this node has no name, and is left out with its inputs.")
		return
	}
	if IsInitialPlan(v) {
		notifyInitialPlan(p, name.Line)
		return
	}
	n := jsonNode(v)
	n.parent = parent
	index := len(f.nodes)
	f.nodes = append(f.nodes, n)
	for _, child := range v.Get("children").List() {
		f.addJSON(p, child, index)
	}
}

// IsInitialPlan reports whether a node is the top of what an adaptive plan has replaced.
func IsInitialPlan(v *jsontree.Value) bool { return strings.HasPrefix(v.Field("name"), initialPlan) }

// Word gives a node that has a name as FORMAT TEXT prints it. The first detail is its layout.
func Word(v *jsontree.Value) (line string, details []plan.Detail) {
	n := jsonNode(v)
	return n.printed, n.details
}

func jsonNode(v *jsontree.Value) *node {
	name := v.Get("name")
	// Athena and PrestoDB have the arguments as printed, in the identifier or even in the name.
	printed := jsontree.OneLine(name.Text + v.Field("identifier"))
	n := &node{printed: printed + showDescriptor(v), head: parseHead(printed), line: name.Line}
	n.head.descriptor, n.presto = v.Get("descriptor"), v.Get("remoteSources") != nil
	n.takeOutputs(v)
	n.takeEstimates(v.Get("estimates"))
	n.takeAthenaActuals(v.Get("distributedNodeStats"))
	if details := v.Get("details"); details != nil { // a list of lines, or one string
		for _, item := range append([]*jsontree.Value{details}, details.List()...) {
			for text := range strings.Lines(item.Text) {
				n.addFreeText(plan.Line{Number: item.Line, Text: strings.TrimSpace(text)})
			}
		}
	}
	return n
}

func (n *node) addFreeText(line plan.Line) {
	if line.Text != "" {
		n.details = append(n.details, scan.Detail(line))
	}
}

func showDescriptor(v *jsontree.Value) string {
	descriptor := v.Get("descriptor")
	if descriptor == nil {
		return ""
	}
	var named []string
	for _, member := range descriptor.List() {
		if value := member.String(); value != "" && value != "[]" {
			named = append(named, member.Key+" = "+value)
		}
	}
	return "[" + jsontree.OneLine(strings.Join(named, ", ")) + "]"
}

func (n *node) takeOutputs(v *jsontree.Value) {
	var shown []string
	for _, output := range v.Get("outputs").List() {
		symbol := cmp.Or(output.Text, output.Field("symbol"), output.Field("name"))
		n.outputs = append(n.outputs, symbol)
		shown = append(shown, symbol+output.Fill(":{type}"))
	}
	n.details = append(n.details, v.Get("name").Detail("Layout", "["+strings.Join(shown, ", ")+"]"))
}

func (n *node) takeEstimates(estimates *jsontree.Value) {
	var shown []string
	for _, e := range estimates.List() {
		output := volume{e.Number("outputRowCount"), e.Number("outputSizeInBytes")}
		n.estimates = append(n.estimates, estimate{output, e.Number("cpuCost")})
		show := func(key, unit string) string {
			if !e.Number(key).Known() {
				return "?"
			}
			return e.Field(key) + unit
		}
		shown = append(shown, "{rows: "+show("outputRowCount", "")+" ("+show("outputSizeInBytes", "B")+
			"), cpu: "+show("cpuCost", "")+", memory: "+show("memoryCost", "B")+
			", network: "+show("networkCost", "B")+"}")
	}
	if shown != nil {
		n.details = append(n.details, estimates.Detail("Estimates", strings.Join(shown, "/")))
	}
}

func (n *node) takeAthenaActuals(s *jsontree.Value) {
	if s == nil {
		return
	}
	n.actuals = &actuals{
		line: s.Line, cpu: scan.Duration(s.Field("nodeCpuTime")), share: readShare(s.Field("nodeCpuFraction")),
		output: volume{s.Number("nodeOutputRows"), scan.Bytes(s.Field("nodeOutputDataSize"))},
	}
	n.details = append(n.details, s.Detail("CPU", s.Field("nodeCpuTime")+s.Fill(" ({nodeCpuFraction})")+
		s.Fill(", Output: {nodeOutputRows} ({nodeOutputDataSize})")))
	if inputs := s.Get("operatorInputRowsStats").List(); len(inputs) > 0 { // a join's first is its probe side
		first := inputs[0]
		n.drivers = driverSpread(first.Number("nodeInputRows"), first.Number("nodeInputRowsStdDev"), first.Line)
		shown := first.Fill("{nodeInputRows} rows, Input std.dev.: {nodeInputRowsStdDev}")
		n.details = append(n.details, first.Detail("Input avg.", shown))
	}
}
