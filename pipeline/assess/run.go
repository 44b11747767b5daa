// Package assess makes the readiness report's content from a repository's measurements and a person's answers.
package assess

import (
	"context"
	"errors"
	"os"
	"path/filepath"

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
	// Repo is the repository's folder, and Scope the slug of a subtree's measurements, if any.
	Repo, Scope string
	// Scorecard is a file that takes the place of the layer questions.
	Scorecard string
	// Exported takes every file as tracked, for samples that have no history.
	Exported bool
	// Render makes the three outputs.
	Render func(*assess.Report) (Written, error)
}

// Written is the three outputs as they would go to disk.
type Written struct {
	Report, Actions, Scorecard []byte
	// Figures stand in for the report's images in the preview.
	Figures []model.Figure
}

// Run is one assessment. It is a session.Workflow.
type Run struct {
	Options
	// Inputs and Result are nil until the preflight has passed.
	Inputs *Inputs
	Result *Result

	folder  workdir.Folder
	answers model.Answers
}

// New returns a run that has read nothing yet.
func New(options Options) *Run { return &Run{Options: options} }

// Locate finds the folder of the measurements.
func (r *Run) Locate(context.Context) (output session.Output, err error) {
	r.folder, err = workdir.Locate(r.Repo, r.Scope)
	// Partial, because other tools write to the folder too.
	return session.Output{Dir: r.folder.Path(""), Partial: true}, err
}

// Preflight reads and checks the inputs.
func (r *Run) Preflight(ctx context.Context, _ model.Answers, report func(model.Check)) error {
	inputs, err := Open(ctx, r.folder, r.Options, report)
	if err != nil {
		return err
	}
	r.Inputs = inputs
	return nil
}

// Apply works out the report.
func (r *Run) Apply(_ context.Context, answers model.Answers) error {
	r.answers, r.Result = answers, r.Inputs.Apply(answers)
	return nil
}

// Steps are the nine layers, then the Top 3 actions.
func (r *Run) Steps() []session.Step {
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

// Files returns the report, the actions and the scorecard.
func (r *Run) Files(context.Context) ([]model.File, error) {
	result, err := r.Inputs.Final(r.answers)
	if err != nil {
		return nil, err
	}
	written, err := r.Render(&result.Report)
	if err != nil {
		return nil, err
	}
	return []model.File{
		{Path: assess.ReportFile, Data: written.Report, Figures: written.Figures},
		{Path: assess.ActionsFile, Data: written.Actions, Absorbs: r.Inputs.Earlier.Replaceable},
		{Path: assess.ScorecardFile, Data: written.Scorecard, Absorbs: r.Inputs.ReplacesScorecard},
	}, nil
}

// Nearby is what a quick look at a repository finds.
type Nearby struct {
	// Measurements is their folder, from the repository. It is empty where no single run was found.
	Measurements string
	// HasFolder is set where there is a folder for measurements, and Answered where the run has decisions.
	HasFolder, Answered bool
}

// Look finds a repository's measurements, and writes nothing.
func Look(repo string) Nearby {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	nearby := Nearby{HasFolder: exists(filepath.Join(repo, assess.Folder))}
	if folder, err := workdir.Locate(repo, ""); err == nil {
		nearby.Measurements = folder.Sub
		nearby.Answered = exists(folder.Path(assess.DecisionsFile))
	}
	return nearby
}
