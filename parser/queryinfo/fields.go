package queryinfo

// Most of a query's JSON is of no use here, so only the members listed below are kept while it streams past.

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/plan"
)

// members lists what is kept of each kind of object. "name:kind" is an object of that kind, a list of them, or a
// string that holds their JSON. "*" stands for any name.
var members = map[string]string{
	// Query info, an event, Athena's statistics, and the envelopes that they come in.
	"query": "queryId query state finalQueryInfo pruned retryPolicy version:version session:session " +
		"queryStats:totals outputStage:stage stages:stage inputs:input warnings:warning " +
		"errorCode:code failureInfo:failure " +
		"metadata:metadata statistics:totals context:session createTime executionStartTime endTime " +
		"timeline:timeline queryRuntimeStatistics:query queryCompletedEvent:query eventPayload:query queryInfo:query",
	"metadata": "queryId query queryState plan jsonPlan:fragments payload:stage",
	"version":  "version",
	"session": "systemProperties:any catalogProperties:catalogs sessionProperties:any " +
		"serverVersion retryPolicy",
	"totals": "createTime executionStartTime endTime elapsedTime wallTime queuedTime analysisTime planningTime " +
		"totalPlanningTime executionTime finishingTime totalCpuTime cpuTime failedCpuTime retriedCpuTime " +
		"peakUserMemoryReservation peakUserMemoryBytes peakTaskUserMemory " +
		"dynamicFiltersStats:filters operatorSummaries:summary planNodeStatsAndCosts:statistics",
	"timeline": "queryQueueTime queryPlanningTime engineExecutionTime serviceProcessingTime totalExecutionTime",
	"filters":  "dynamicFilterDomainStats:filter",
	"filter":   "dynamicFilterId simplifiedDomain collectionDuration",
	"input":    "planNodeId connectorInfo:table connectorMetadata:table",
	"table":    "partitionIds truncated",
	"warning":  "message",
	"code":     "name type",
	"failure":  "errorCode:code message failureMessage failureTask",

	// The flat list of later releases is an object with the stages in it.
	"stage": "stageId state plan:fragment stageStats:stageStats tasks:task subStages:stage failureCause:failure " +
		"stages:stage latestAttemptExecutionInfo:attempt previousAttemptsExecutionInfos:attempt " +
		"queryStagePlan:node inputRows inputBytes outputRows outputBytes executionTime",
	"attempt": "state stats:stageStats tasks:task failureCause:failure",
	"stageStats": "totalCpuTime totalScheduledTime totalBlockedTime processedInputPositions processedInputDataSize " +
		"outputPositions outputDataSize peakUserMemoryReservation operatorSummaries:summary",
	"task":   "taskId nodeId taskStatus:status stats:taskStats",
	"status": "taskId nodeId state failures:failure",
	"taskStats": "createTime firstStartTime endTime totalCpuTime totalScheduledTime processedInputPositions " +
		"peakUserMemoryReservation peakUserMemory fullGcTime",
	"summary": "stageId pipelineId operatorId planNodeId operatorType totalDrivers " +
		"addInputCpu getOutputCpu finishCpu additionalCpu isBlockedCpu addInputWall getOutputWall finishWall " +
		"blockedWall inputPositions inputDataSize sumSquaredInputPositions outputPositions outputDataSize " +
		"physicalInputDataSize rawInputDataSize physicalInputReadTime physicalWrittenDataSize spilledDataSize " +
		"peakUserMemoryReservation peakRevocableMemoryReservation " +
		"metrics:metrics connectorMetrics:metrics info:info",
	"metrics": "Input_rows_distribution:metric Filter_CPU_time:metric Projection_CPU_time:metric dataFiles:metric",
	"metric":  "max total duration",
	"info":    "connectorOutputMetadata:written",
	"written": "partitionNames commitMetrics:any",

	"fragment": "id jsonRepresentation:node root:step statsAndCosts:statistics partitioning:partitioning " +
		"outputPartitioningScheme:scheme partitioningScheme:scheme",
	"fragments": "*:node",
	"node": "id name identifier descriptor:any outputs:symbol details remoteSources children:node " +
		"estimates:estimate plan:node",
	"estimate": "outputRowCount outputSizeInBytes cpuCost maxMemory memoryCost networkCost",
	"step":     "id source:step sources:step left:step right:step filteringSource:step probeSource:step",
	"scheme":   "partitioning:partitioning outputLayout:symbol",
	"partitioning": "handle:partitioning connectorHandle:partitioning partitioning function scaleWriters " +
		"arguments:symbol",
	"symbol":     "symbol name type expression:symbol column:symbol variable:symbol",
	"statistics": "stats:byNode costs:byNode",
	"byNode":     "*:ofNode",
	"ofNode": "outputRowCount symbolStatistics:bySymbol variableStatistics:bySymbol " +
		"rootNodeLocalCostEstimate:estimate",
	"bySymbol": "*:ofSymbol",
	"ofSymbol": "nullsFraction averageRowSize",

	"catalogs": "*:any",
	"any":      "*",
}

// field is a member that is kept.
type field struct {
	name   string
	unit   string // to be put after a number
	fields fields // of an object
}

type fields map[string]field

// queryFields also takes the other spellings of each name. Athena starts with a capital, and Presto has numbers
// with the unit in their name where Trino has strings such as "12ms".
var queryFields = sync.OnceValue(func() fields {
	kinds := map[string]fields{}
	for kind := range members {
		kinds[kind] = fields{}
	}
	units := map[string]string{"": "", "InNanos": "ns", "InMillis": "ms", "InBytes": "B"}
	for kind, list := range members {
		for member := range strings.FieldsSeq(list) {
			name, inner, _ := strings.Cut(strings.ReplaceAll(member, "_", " "), ":")
			for suffix, unit := range units {
				f := field{name, unit, kinds[inner]}
				kinds[kind][name+suffix], kinds[kind][strings.ToUpper(name[:1])+name[1:]+suffix] = f, f
			}
		}
	}
	return kinds["query"]
})

// Each level of a plan or of its stages takes an object and a list.
const maxNesting = 2*plan.MaxDepth + 10

// No query within the other limits comes near this; it bounds the memory that short values can claim.
const maxValues = 2_500_000

// picker reads the listed members from a stream.
type picker struct {
	*jsontext.Decoder
	values *int // how many have been kept, also from within strings
}

func newPicker(r io.Reader, values *int) picker {
	return picker{jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)), values}
}

// value returns nil for null.
func (p picker) value(f field, depth int) (*jsontree.Value, error) {
	*p.values++
	switch {
	case depth > maxNesting:
		return nil, plan.ErrTooDeep
	case *p.values > maxValues:
		return nil, errTooManyValues
	}
	v := &jsontree.Value{Key: f.name}
	if kind := p.PeekKind(); kind == '{' || kind == '[' {
		return v, p.items(v, f, depth)
	}
	raw, err := p.ReadValue()
	switch {
	case err != nil, raw.Kind() == 'n':
		return nil, err
	case raw.Kind() != '"':
		v.Text = string(raw) + f.unit
		return v, nil
	}
	if f.fields == nil || raw[1] != '{' && raw[1] != '[' {
		v.Text = string(unquote(raw))
		return v, nil
	}
	inner, err := newPicker(&unquoter{rest: raw[1 : len(raw)-1]}, p.values).value(f, depth+1)
	if isSyntax(err) { // a listener may cut a long string short, and the rest of the document is still good
		return nil, nil
	}
	return inner, err
}

// items reads an object or a list into v.
func (p picker) items(v *jsontree.Value, f field, depth int) error {
	open, err := p.ReadToken()
	object := open.Kind() == '{'
	for err == nil && p.PeekKind() != '}' && p.PeekKind() != ']' {
		var item *jsontree.Value
		if object {
			item, err = p.member(f.fields, depth+1)
		} else {
			item, err = p.value(field{fields: f.fields}, depth+1)
		}
		if item != nil {
			v.Items = append(v.Items, item)
		}
	}
	if err == nil {
		_, err = p.ReadToken()
	}
	return err
}

// member returns nil for one that is not listed.
func (p picker) member(listed fields, depth int) (*jsontree.Value, error) {
	name, err := p.ReadValue()
	if err != nil {
		return nil, err
	}
	f, kept := listed[string(name[1:len(name)-1])]
	if !kept {
		if f, kept = listed["*"]; kept {
			f.name = string(unquote(name))
		}
	}
	if kept {
		return p.value(f, depth)
	}
	_, err = p.ReadValue()
	return nil, err
}

// unquote may return part of raw.
func unquote(raw []byte) []byte {
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	// The decoder has checked it, and bytes that are not UTF-8 only become U+FFFD.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw)
	return text
}

// unquoter serves a string's text piece by piece, since one string can be nearly all of an event.
type unquoter struct {
	rest          []byte // still escaped
	quoted, plain []byte
	served        int // of plain
}

func (u *unquoter) Read(buffer []byte) (int, error) {
	const piece = 32 << 10
	if u.served == len(u.plain) {
		if len(u.rest) == 0 {
			return 0, io.EOF
		}
		// A comma is never within an escape or a character.
		length := min(piece, len(u.rest))
		before, _, _ := bytes.Cut(u.rest[length:], []byte(","))
		length += len(before)
		u.quoted = append(append(append(u.quoted[:0], '"'), u.rest[:length]...), '"')
		u.plain, _ = jsontext.AppendUnquote(u.plain[:0], u.quoted) // as in unquote
		u.rest, u.served = u.rest[length:], 0
	}
	n := copy(buffer, u.plain[u.served:])
	u.served += n
	return n, nil
}
