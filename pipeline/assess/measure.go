package assess

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/checkout"
	"auditdesk/pipeline/assess/collect"
)

// measurement is what our collector found, and what it was asked.
type measurement struct {
	*collect.Result
	request collect.Request
}

// measures reports whether the run makes its own measurements. Ours are made anew on every run, so none is ever stale.
func (r *Run) measures() bool { return !r.folder.Imported || r.Measure }

// refuseIdleFlags stops a run whose flags would do nothing, as another collector's measurements are used.
func (r *Run) refuseIdleFlags() error {
	needsMeasuring := r.MeasureOnly || r.Coverage != "" || r.Mutation != ""
	if r.measures() || !needsMeasuring {
		return nil
	}
	return &model.Problem{
		File:   r.folder.Path(assess.ContextFile),
		Cause:  "was not written by auditdesk, and --measure-only, --coverage and --mutation would replace it",
		Remedy: "Add --measure to do so",
	}
}

// measure runs the collector, unless this very run has measured the same things, as it has at the moment of writing.
func (r *Run) measure(ctx context.Context, report func(model.Check)) (err error) {
	request := collect.Request{
		Dir: r.folder.Repo, Scope: r.folder.Scope, NoGit: r.NoGit,
		Coverage: r.Coverage, Mutation: r.Mutation, Version: r.Version,
	}
	if request.Earlier, err = r.folder.Optional(assess.StatsFile); err != nil {
		return err
	}
	if request.Prior, err = r.folder.Optional(assess.PriorFile); err != nil {
		return err
	}
	if r.measured.holds(ctx, request) {
		return nil
	}
	result, err := collect.Measure(ctx, request, func(p model.Progress) {
		if p.Total > 0 {
			p.Label += fmt.Sprintf(" (%d of %d)", p.Done, p.Total)
		}
		report(model.Running(checkMeasurements, p.Label))
	})
	if err == nil && len(result.Tracked) == 0 {
		err = &model.Problem{File: r.folder.Repo, Cause: "has no files to assess", Remedy: "Name the folder of a repository"}
	}
	if err != nil {
		if ctx.Err() == nil {
			report(model.CheckOf(checkMeasurements, model.CheckFailed, err))
		}
		return err
	}
	r.measured = &measurement{result, request}
	return nil
}

// holds reports whether a request would give this measurement again. A nil one never holds.
func (m *measurement) holds(ctx context.Context, request collect.Request) bool {
	if m == nil || !bytes.Equal(m.request.Earlier, request.Earlier) || !bytes.Equal(m.request.Prior, request.Prior) {
		return false
	}
	runID, err := collect.Identify(ctx, request)
	return err == nil && runID == m.Context.RunID
}

// load gives the measurements, and the repository where the collector has listed it.
func (r *Run) load(ctx context.Context, report func(model.Check)) (*assess.Context, *checkout.Checkout, error) {
	if !r.measures() {
		r.measured = nil
		c, err := r.folder.Context()
		return c, nil, err
	}
	if err := r.measure(ctx, report); err != nil {
		return nil, nil, err
	}
	c, err := r.folder.Decode(r.measured.ContextJSON, r.measured.StatsJSON)
	if err != nil {
		return nil, nil, err
	}
	repo, err := checkout.Of(r.folder.Repo, slices.Clone(r.measured.Tracked))
	return c, repo, err
}

// measuredFiles are the pictures and the collector's data. One that this run has no content for is obsolete.
func (r *Run) measuredFiles() []model.File {
	m := r.measured
	if m == nil {
		return nil
	}
	var heatmap, docMap []byte
	if len(m.Files) > 0 {
		heatmap = r.Render.Heatmap(r.folder.Name(), m.Context, m.Files)
	}
	if len(m.DocMap.Docs) > 0 {
		docMap = r.Render.DocMap(r.folder.Name(), m.Context, m.DocMap)
	}
	// The prior figures go to disk before those that they were copied from are replaced.
	files := []model.File{
		{Path: assess.HeatmapFile, Data: heatmap},
		{Path: assess.DocGraphFile, Data: docMap},
		{Path: assess.PriorFile, Data: m.PriorJSON},
		{Path: assess.StatsFile, Data: m.StatsJSON},
		{Path: assess.ContextFile, Data: m.ContextJSON},
	}
	for i := range files {
		files[i].Obsolete = files[i].Data == nil
		// With --measure the user has asked for another collector's files to be replaced.
		files[i].Absorbs = r.folder.Imported
	}
	return files
}

// Sources lists the files whose content the outputs tell of. It implements session.Sourced.
func (r *Run) Sources() []string {
	named := []string{r.Scorecard, r.Coverage, r.Mutation}
	sources := slices.DeleteFunc(named, func(name string) bool { return name == "" })
	if r.Inputs == nil {
		return sources
	}
	if r.measured == nil {
		sources = append(sources, r.folder.Path(assess.ContextFile), r.folder.Path(assess.StatsFile))
	} else {
		for _, file := range r.measured.Files {
			sources = append(sources, r.folder.InRepo(file.Path))
		}
		for _, doc := range r.measured.DocMap.Docs {
			sources = append(sources, r.folder.InRepo(doc.Path))
		}
	}
	for _, suggestion := range r.Inputs.suggestions {
		for _, source := range suggestion.Sources {
			sources = append(sources, r.folder.InRepo(source.Path))
		}
	}
	return sources
}
