package queryinfo

// Most of a query's JSON is of no use here, so only the members listed below are kept while it streams past.

import (
	"strings"
	"sync"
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
