package planscope

import (
	"errors"
	"fmt"

	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/report"
	"github.com/planscope/planscope/workload"
)

// WorkloadFormats lists the formats of a report on many plans.
var WorkloadFormats = []Format{Text, JSON, Markdown, HTML}

// ExportWorkload writes the report of a workload.Collector as one document. Only HTML needs graphviz.
func ExportWorkload(r *workload.Report, format Format, graphviz graph.Graphviz) (string, error) {
	switch {
	case format == HTML && graphviz == nil:
		return "", errors.New("the join map needs Graphviz")
	case format == HTML:
		return string(report.WorkloadHTML(r, graphviz)), nil
	case format == Text || format == Markdown || format == JSON:
		return document{data: r, prose: func(w *report.Prose) { w.Workload(r) }}.export(format, Drawing{})
	}
	return "", fmt.Errorf("a workload has no format %q; choose from %v", format, WorkloadFormats)
}
