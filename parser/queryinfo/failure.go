package queryinfo

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// kindOfCode is empty for a code that is not listed.
func kindOfCode(code string) plan.FailureKind {
	switch code {
	case "EXCEEDED_LOCAL_MEMORY_LIMIT", "EXCEEDED_GLOBAL_MEMORY_LIMIT", "CLUSTER_OUT_OF_MEMORY",
		"EXCEEDED_MEMORY_LIMIT", "EXCEEDED_REVOCABLE_MEMORY_LIMIT", "EXCEEDED_LOCAL_BROADCAST_JOIN_MEMORY_LIMIT",
		"EXCEEDED_HEAP_MEMORY_LIMIT", "NATIVE_EXECUTION_TASK_OUT_OF_MEMORY":
		return plan.OutOfMemory
	case "EXCEEDED_TIME_LIMIT", "EXCEEDED_CPU_LIMIT", "OPTIMIZER_TIMEOUT":
		return plan.TimedOut
	case "USER_CANCELED", "ABANDONED_QUERY", "ADMINISTRATIVELY_KILLED", "ADMINISTRATIVELY_PREEMPTED":
		return plan.Cancelled
	case "EXCEEDED_SCAN_LIMIT", "EXCEEDED_SPILL_LIMIT", "OUT_OF_SPILL_SPACE", "QUERY_HAS_TOO_MANY_STAGES",
		"HIVE_TOO_MANY_OPEN_PARTITIONS", "ICEBERG_TOO_MANY_OPEN_PARTITIONS", "HIVE_EXCEEDED_PARTITION_LIMIT",
		"HIVE_EXCEEDED_SPLIT_BUFFERING_LIMIT", "GENERIC_INSUFFICIENT_RESOURCES", "PAGE_TOO_LARGE":
		return plan.OverLimit
	case "REMOTE_HOST_GONE", "REMOTE_TASK_ERROR", "REMOTE_TASK_MISMATCH", "REMOTE_TASK_FAILED",
		"PAGE_TRANSPORT_TIMEOUT", "PAGE_TRANSPORT_ERROR", "TOO_MANY_REQUESTS_FAILED", "NO_NODES_AVAILABLE",
		"SERVER_SHUTTING_DOWN", "ABANDONED_TASK":
		return plan.NodeLost
	case "DIVISION_BY_ZERO", "INVALID_CAST_ARGUMENT", "INVALID_FUNCTION_ARGUMENT", "NUMERIC_VALUE_OUT_OF_RANGE",
		"SUBQUERY_MULTIPLE_ROWS", "MERGE_TARGET_ROW_MULTIPLE_MATCHES", "CONSTRAINT_VIOLATION":
		return plan.BadQuery
	}
	return ""
}

// Any other code goes by its type.
var kindsByType = map[string]plan.FailureKind{
	"USER_ERROR": plan.BadQuery, "INSUFFICIENT_RESOURCES": plan.OverLimit, "EXTERNAL": plan.SourceFailed,
}

// IsStandardCode reports whether the engines themselves define an error's code. A plugin's can be any name.
func IsStandardCode(code string) bool { return kindOfCode(code) != "" }

func errorText(f *plan.Failure) string {
	if f.Code == "" || f.Message == "" {
		return cmp.Or(f.Code, f.Message, "no reason is recorded")
	}
	return f.Code + ": " + f.Message
}

func (q *query) readFailure() {
	if q.State != plan.Failed {
		return
	}
	info := q.document.Get("failureInfo")
	code := cmp.Or(q.document.Get("errorCode"), info.Get("errorCode"))
	f := &plan.Failure{Code: code.Field("name"), Message: first(info, "message", "failureMessage").String()}
	f.Kind = cmp.Or(kindOfCode(f.Code), kindsByType[code.Field("type")], plan.OtherFailure)
	f.Task, _ = taskName(info.Field("failureTask"), q.Flavour)
	for _, s := range q.stages {
		if f.Stage == nil && s.attempt.Get("failureCause") != nil || s.ID == scan.Before(f.Task, ".") {
			f.Stage = s.Stage
		}
	}
	switch limit := scan.After(f.Message, "limit of "); f.Kind {
	case plan.OutOfMemory:
		f.Limit = scan.Bytes(limit)
		f.Consumers = consumers(scan.Before(scan.After(f.Message, "Top Consumers: {"), "}"), "=")
	case plan.TimedOut:
		f.Limit = scan.Duration(limit)
	default:
	}
	q.Failure = f
}

// consumers reads a list of names, each with its size after the separator.
func consumers(text, separator string) (list []plan.Consumer) {
	for item := range strings.SplitSeq(text, ", ") {
		name, held, _ := strings.Cut(item, separator)
		if bytes := scan.Bytes(held); bytes.Known() {
			list = append(list, plan.Consumer{Name: name, Bytes: bytes})
		}
	}
	sort.SliceStable(list, func(i, j int) bool { return list[i].Bytes.Value > list[j].Bytes.Value })
	return list
}

// findMemoryHolder marks the node of the class that the message names first. Otherwise it is the hungriest node of
// the hungriest stage. A stage's output buffer counts as its root's.
func (q *query) findMemoryHolder() {
	if q.Failure == nil || q.Failure.Kind != plan.OutOfMemory {
		return
	}
	top := ""
	if len(q.Failure.Consumers) > 0 {
		top = q.Failure.Consumers[0].Name
	}
	stages := slices.Clone(q.stages)
	slices.SortStableFunc(stages, func(a, b *stage) int { return cmp.Compare(b.Memory.Value, a.Memory.Value) })
	if strings.HasSuffix(top, "Buffer") {
		stages[0].holder = stages[0].root.Field("id")
		return
	}
	for _, s := range stages {
		s.holder = s.hungriest(func(class string) bool { return class+"Operator" == top })
		if s.holder != "" {
			return
		}
	}
	stages[0].holder = stages[0].hungriest(func(string) bool { return true })
}

// hungriest returns the id of the node that held the most in operators that pass the test, or "".
func (s *stage) hungriest(test func(class string) bool) (holder string) {
	most := 0.0
	for id, own := range s.summaries {
		if held := summaries(own).where(test).peakMemory().Value; held > most || held == most && id < holder {
			holder, most = id, held
		}
	}
	return holder
}
