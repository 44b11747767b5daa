package assess

import (
	"context"
	"errors"
	"fmt"

	"auditdesk/model"
	"auditdesk/model/assess"
	pipeline "auditdesk/pipeline/assess"
	"auditdesk/pipeline/assess/workdir"
	render "auditdesk/render/assess"
	"auditdesk/ui/app/flow"
)

// desk holds one run between the calls of the front end.
type desk struct {
	env     *flow.Env
	run     *pipeline.Run
	answers model.Answers
	result  *pipeline.Result
}

func newWorkflow(env *flow.Env, repo, scope string, options pipeline.Options) *flow.Workflow {
	d := &desk{env: env}
	return &flow.Workflow{
		Locate: func() (dir string, err error) {
			options.Folder, err = workdir.Locate(repo, scope)
			return options.Folder.Path(""), err
		},
		Preflight: func(ctx context.Context, _ model.Answers, report func(model.Check)) error {
			run, err := pipeline.Open(ctx, options, report)
			if err == nil {
				d.run = run
			}
			return err
		},
		Apply: func(answers model.Answers) error {
			d.answers, d.result = answers, d.run.Apply(answers)
			return nil
		},
		Steps: []flow.Step{d.layersStep(), d.topStep()},
		Files: d.files,
		// The copy of an unreadable actions.json has to outlive the run that made it.
		Partial: true,
		Done:    d.done,
	}
}

func (d *desk) files() ([]model.File, error) {
	result, err := d.run.Final(d.answers)
	if err != nil {
		return nil, err
	}
	report, reportErr := render.Report(&result.Report, d.env.Version)
	actions, actionsErr := render.Actions(&result.Report)
	scorecard, scorecardErr := render.Scorecard(&result.Report)
	if err := errors.Join(reportErr, actionsErr, scorecardErr); err != nil {
		return nil, err
	}
	files := []model.File{
		{Path: assess.ReportFile, Data: report, Figures: render.Figures(result.Context)},
		{Path: assess.ActionsFile, Data: actions, Absorbs: true},
		{Path: assess.ScorecardFile, Data: scorecard, Absorbs: d.run.ReplacesScorecard},
	}
	if kept := d.run.Earlier.Unreadable; kept != nil {
		// First, so that the copy is on disk before the original is replaced.
		files = []model.File{files[0], {Path: assess.KeptActionsFile, Data: kept}, files[1], files[2]}
	}
	return files, result.Check(pipeline.Written{Report: report, Actions: actions, Scorecard: scorecard})
}

func (d *desk) done() (flow.Done, error) {
	lines := []string{"Score: " + d.result.Score.String()}
	for i, row := range d.result.Rows {
		lines = append(lines, fmt.Sprintf("%d. %s%s", i+1, row.Action, progress(row)))
	}
	return flow.Done{Lines: append(lines, d.result.Notices...)}, nil
}

func record(message string, decisions ...model.Decision) flow.Outcome {
	return flow.Outcome{Record: decisions, Message: message}
}

// sourcePane shows a tracked file. It is false for a folder, or a file that cannot be read.
func (d *desk) sourcePane(source assess.Source) (flow.Pane, bool) {
	content, err := d.run.Repo.Read(source.Path)
	return flow.Pane{
		Title: source.Path, Text: content, Language: source.Path, FirstLine: 1, Line: source.Line, Path: d.run.Folder.InRepo(source.Path),
	}, err == nil
}
