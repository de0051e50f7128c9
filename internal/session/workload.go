package session

// The page's workload. Its files arrive a few hundred kilobytes at a time, so that the page can show progress and stop
// between any two, and so that no file is ever held whole.

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/overview"
	"github.com/planscope/planscope/wording"
	"github.com/planscope/planscope/workload"
)

// workloadRequest is the argument of the action "workload". site/src/workload-client.ts writes it.
type workloadRequest struct {
	Step   string // start, read, report, export, seek, find or end
	Chunks []chunk
	Setup  workload.Setup
	Format planscope.Format
	Place  string // as overview.Reference wrote it
}

// chunk is the next bytes of a file.
type chunk struct {
	Name        string
	Size        int
	content     []byte // its part of the request's Bytes
	First, Last bool
	Failure     string // why the browser could not read it
}

// workloads holds one workload for each key.
type workloads map[string]*openWorkload

type openWorkload struct {
	collector *workload.Collector
	file      *workload.File
	finder    *workload.Finder

	report *workload.Report // nil if plans have come since
	setup  workload.Setup   // of the report, without its WhatIf
	page   *overview.Page
}

func (all *workloads) handle(request Request, graphviz graph.Graphviz) (Response, Parts) {
	parts, err := all.answer(request, graphviz)
	if err != nil {
		return Response{Error: wording.Capitalize(err.Error()) + "."}, nil
	}
	return Response{}, parts
}

func (all *workloads) answer(request Request, graphviz graph.Graphviz) (Parts, error) {
	var r workloadRequest
	if err := jsontree.Decode(request.Argument, &r); err != nil {
		return nil, err
	}
	for i, c := range r.Chunks {
		r.Chunks[i].content, request.Bytes = request.Bytes[:c.Size], request.Bytes[c.Size:]
	}
	if *all == nil {
		*all = workloads{}
	}
	w := (*all)[request.Key]
	switch {
	case r.Step == "start":
		(*all)[request.Key] = &openWorkload{collector: workload.New(workload.Options{Redact: request.Redact})}
		return nil, nil
	case r.Step == "end":
		delete(*all, request.Key)
		return nil, nil
	case w == nil:
		return nil, errors.New("the workload has to be read again; try once more")
	case r.Step == "read":
		w.read(r.Chunks)
		outdated := strconv.FormatBool(w.collector.Outdated())
		return Parts{"plans": wording.Plural(w.collector.Plans(), "plan"), "outdated": outdated}, nil
	case r.Step == "seek":
		return w.seek(r.Place)
	case r.Step == "find":
		return w.find(r.Chunks), nil
	}
	if err := w.bringUpTo(r.Setup, graphviz); err != nil {
		return nil, err
	}
	if r.Step == "export" {
		file, err := planscope.ExportWorkload(w.report, r.Format, graphviz)
		return Parts{"file": file}, err
	}
	return Parts{"report": string(w.page.HTML(w.report))}, nil
}

func (w *openWorkload) read(chunks []chunk) {
	w.report = nil
	for _, c := range chunks {
		if c.First {
			w.file = w.collector.Open(c.Name)
		}
		if c.Failure != "" {
			w.file.Fail(errors.New(c.Failure))
		}
		_, _ = w.file.Write(c.content) // the report lists what fails
		if c.Last {
			w.file.Close()
		}
	}
}

// bringUpTo searches again only if more than the keys to try has changed.
func (w *openWorkload) bringUpTo(setup workload.Setup, graphviz graph.Graphviz) error {
	whatIf := setup.WhatIf
	setup.WhatIf = nil
	if w.report == nil || !reflect.DeepEqual(setup, w.setup) {
		report, err := w.collector.Report(setup)
		if err != nil {
			return err
		}
		w.report, w.setup, w.page = report, setup, &overview.Page{Graphviz: graphviz, Live: true}
	}
	return w.collector.Try(w.report, whatIf)
}

// seek tells which file to send again, and which plan of the text that will be found is meant.
func (w *openWorkload) seek(reference string) (Parts, error) {
	place, ok := overview.PlaceOf(reference)
	if !ok {
		return nil, fmt.Errorf("there is no plan at %q", reference)
	}
	w.finder = workload.Find(place)
	return Parts{"file": strconv.Itoa(place.File), "index": strconv.Itoa(place.Index)}, nil
}

func (w *openWorkload) find(chunks []chunk) Parts {
	for _, c := range chunks {
		if _, err := w.finder.Write(c.content); err == nil && c.Last {
			_ = w.finder.Close() // the text tells whether it was found
		}
	}
	return Parts{"text": w.finder.Text}
}
