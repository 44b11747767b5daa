// Package assess measures a repository, and makes the readiness report's content from that and a person's answers.
package assess

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/workdir"
	"auditdesk/pipeline/shared/session"
)

// The steps of a run.
const (
	StepLayers = "Layers"
	StepTop    = "Top 3"
)

// Options say what is assessed.
type Options struct {
	// Repo is the repository's folder, and Scope a folder inside it, if any.
	Repo, Scope string
	// Scorecard is a file that takes the place of the layer questions.
	Scorecard string
	// Coverage and Mutation are reports of test runs.
	Coverage, Mutation string
	// Measure replaces another collector's measurements. MeasureOnly writes the measurements and no report.
	Measure, MeasureOnly bool
	// NoGit measures the files as they are, even inside a checkout.
	NoGit bool
	// Version is the program's.
	Version string
	Render  Renderers
}

// Renderers turn a run's results into bytes.
type Renderers struct {
	Report             func(r *assess.Report, version string) ([]byte, error)
	Actions, Scorecard func(*assess.Report) ([]byte, error)
	// Figures stand in for the report's images in the preview.
	Figures func(*assess.Context) []model.Figure
	Heatmap func(name string, c *assess.Context, files []assess.FileStats) []byte
	DocMap  func(name string, c *assess.Context, m assess.DocMap) []byte
}

// Run is one assessment. It is a session.Workflow.
type Run struct {
	Options
	// Inputs and Result are nil until the preflight has passed.
	Inputs *Inputs
	Result *Result

	folder workdir.Folder
	// measured is nil where the measurements are another collector's.
	measured *measurement
	answers  model.Answers
}

// New returns a run that has read nothing yet.
func New(options Options) *Run { return &Run{Options: options} }

// Locate finds the output folder.
func (r *Run) Locate(ctx context.Context) (output session.Output, err error) {
	r.folder, err = workdir.Locate(ctx, workdir.Target{Repo: r.Repo, Scope: r.Scope, Measure: r.Measure, NoGit: r.NoGit})
	if err != nil {
		return output, err
	}
	// Partial, because measuring alone leaves the report, and reading another collector's files leaves ours.
	return session.Output{Dir: r.folder.Path(""), Partial: true}, r.refuseIdleFlags()
}

// Preflight measures the repository or reads its measurements, and checks the other inputs.
func (r *Run) Preflight(ctx context.Context, _ model.Answers, report func(model.Check)) error {
	c, repo, err := r.load(ctx, report)
	if err != nil {
		return err
	}
	inputs := &Inputs{Folder: r.folder, Repo: repo}
	inputs.Context = c
	inputs.checkMeasurements(report)
	if !r.MeasureOnly {
		if err := inputs.read(ctx, r.Scorecard, report); err != nil {
			return err
		}
	}
	r.Inputs = inputs
	return nil
}

// Apply works out the report.
func (r *Run) Apply(_ context.Context, answers model.Answers) error {
	if !r.MeasureOnly {
		r.answers, r.Result = answers, r.Inputs.Apply(answers)
	}
	return nil
}

// Steps are the nine layers, then the Top 3 actions.
func (r *Run) Steps() []session.Step {
	if r.MeasureOnly {
		return nil
	}
	return []session.Step{{
		Name:   StepLayers,
		Kinds:  []string{KindLayer, KindLayerText},
		Queue:  model.ListQueue(func() []model.Question { return r.Result.LayerQuestions }),
		Decide: r.decideLayer,
	}, {
		Name:  StepTop,
		Kinds: []string{KindPath, KindRow, KindAttach, KindReopen, KindSummary},
		Queue: model.ListQueue(func() []model.Question { return r.Result.Reopenings }),
	}}
}

func (r *Run) decideLayer(q model.Question, answer, note string) ([]model.Decision, error) {
	if refusal := r.Result.Refusal(r.Result.LayerOf(q).Number, assess.Status(answer)); refusal != "" {
		return nil, errors.New(refusal)
	}
	return []model.Decision{q.Decide(answer, note)}, nil
}

// Files returns the report, the actions and the scorecard, then our measurements.
func (r *Run) Files(context.Context) ([]model.File, error) {
	measured := r.measuredFiles()
	if r.MeasureOnly {
		return measured, nil
	}
	result, err := r.Inputs.Final(r.answers)
	if err != nil {
		return nil, err
	}
	result.Outputs = r.outputs(measured)
	report, reportErr := r.Render.Report(&result.Report, r.Version)
	actions, actionsErr := r.Render.Actions(&result.Report)
	scorecard, scorecardErr := r.Render.Scorecard(&result.Report)
	files := []model.File{
		{Path: assess.ReportFile, Data: report, Figures: r.Render.Figures(result.Context)},
		{Path: assess.ActionsFile, Data: actions, Absorbs: r.Inputs.Earlier.Replaceable},
		{Path: assess.ScorecardFile, Data: scorecard, Absorbs: r.Inputs.ReplacesScorecard},
	}
	return append(files, measured...), errors.Join(reportErr, actionsErr, scorecardErr)
}

// outputs names the files of this run that the folder holds once it is written.
func (r *Run) outputs(measured []model.File) []string {
	names := []string{assess.ReportFile, assess.ActionsFile, assess.ScorecardFile}
	onDisk := []string{assess.SettingsFile}
	if r.measured == nil {
		onDisk = append(onDisk, assess.ContextFile, assess.StatsFile, assess.PriorFile, assess.HeatmapFile, assess.DocGraphFile)
	}
	for _, name := range onDisk {
		if r.folder.Has(name) {
			names = append(names, name)
		}
	}
	for _, file := range measured {
		if !file.Obsolete {
			names = append(names, file.Path)
		}
	}
	if len(r.answers.All()) > 0 || r.folder.Has(assess.DecisionsFile) {
		names = append(names, assess.DecisionsFile)
	}
	slices.Sort(names)
	return names
}

// Nearby is what a quick look at a folder finds.
type Nearby struct {
	// Checkout is set at the top of a git checkout, and Measured where the folder has measurements.
	Checkout, Measured bool
	// Imported is set where those are another collector's, and Answered where they have decisions.
	Imported, Answered bool
}

// Look runs no program and writes nothing.
func Look(dir string) Nearby {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	nearby := Nearby{Checkout: err == nil}
	if folder, err := workdir.Locate(context.Background(), workdir.Target{Repo: dir, NoGit: true}); err == nil {
		nearby.Measured = folder.Has(assess.ContextFile)
		nearby.Imported = folder.Imported
		nearby.Answered = folder.Has(assess.DecisionsFile)
	}
	return nearby
}
