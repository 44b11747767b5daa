package zeroize

import (
	pipeline "auditdesk/pipeline/zeroize"
	render "auditdesk/render/zeroize"
	"auditdesk/ui/app/flow"
)

// workflow is how one run looks.
type workflow struct{ *pipeline.Run }

func newWorkflow(env *flow.Env, o pipeline.Options) *workflow {
	o.Mode = env.Mode
	o.ConfigPath = env.ConfigPath
	o.Render = pipeline.Renderer{Reports: render.Files, FinalResults: render.FinalResults, ErrorReport: render.ErrorReport}
	return &workflow{pipeline.New(o)}
}

func (w *workflow) flow() *flow.Workflow {
	browse := []flow.Action{w.browseAction(true)}
	f := &flow.Workflow{
		Pipeline: w.Run,
		Views: map[string]flow.View{
			pipeline.StepFindings: {
				Card: w.verdictCard, Line: w.verdictLine, Overview: w.overview, Actions: browse, Passing: w.Task == pipeline.PoCsStage,
			},
			pipeline.StepConsent: {Card: w.consentCard, Line: w.consentLine, Overview: w.waitingOverview, Passing: true},
			pipeline.StepRun:     {Overview: w.waitingOverview, Passing: true},
			pipeline.StepReview:  {Card: w.reviewCard, Line: w.reviewLine, Overview: w.pocOverview, Actions: browse},
		},
		Repairs: w.repairs,
		Done:    w.done,
	}
	return f
}

func (w *workflow) repairs() []flow.Action {
	if !w.CanMakeDatabase {
		return nil
	}
	const help = "run the project's build system, confined and outside the tree, to get a compile database"
	return []flow.Action{{Key: makeDatabaseKey, Label: "make the database", Help: help, Do: func() (flow.Outcome, error) {
		options := w.Options
		options.MakeCompileDB = true
		return flow.Outcome{Start: (&workflow{pipeline.New(options)}).flow()}, nil
	}}}
}
