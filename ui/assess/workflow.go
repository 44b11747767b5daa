package assess

import (
	"fmt"

	"auditdesk/model"
	"auditdesk/model/assess"
	pipeline "auditdesk/pipeline/assess"
	render "auditdesk/render/assess"
	"auditdesk/ui/app/flow"
)

// workflow is how one run looks.
type workflow struct{ *pipeline.Run }

func newWorkflow(env *flow.Env, options pipeline.Options) *flow.Workflow {
	options.Version = env.Version
	options.Render = pipeline.Renderers{
		Report: render.Report, Actions: render.Actions, Scorecard: render.Scorecard,
		Figures: render.Figures, Heatmap: render.Heatmap, DocMap: render.DocMap,
	}
	w := &workflow{pipeline.New(options)}
	return &flow.Workflow{
		Pipeline: w.Run,
		Views: map[string]flow.View{
			pipeline.StepLayers: {Card: w.layerCard, Line: w.layerLine, Overview: w.scorecardCard, Sequential: true},
			pipeline.StepTop:    {Card: w.reopenCard, Line: w.reopenLine, Overview: w.topCard},
		},
		Done: w.done,
	}
}

func (w *workflow) done() flow.Done {
	if w.MeasureOnly {
		return flow.Done{Lines: []string{w.Inputs.Keyhole.Text, "Run auditdesk assess for a report on these measurements."}}
	}
	lines := []string{"Score: " + w.Result.Score.String()}
	for i, row := range w.Result.Rows {
		lines = append(lines, fmt.Sprintf("%d. %s%s", i+1, row.Action, progress(row)))
	}
	return flow.Done{Lines: append(lines, w.Result.Notices...)}
}

func record(message string, decisions ...model.Decision) flow.Outcome {
	return flow.Outcome{Record: decisions, Message: message}
}

// sourcePane shows a tracked file. It is false for a folder, or a file that cannot be read.
func (w *workflow) sourcePane(source assess.Source) (flow.Pane, bool) {
	content, err := w.Inputs.Repo.Read(source.Path)
	return flow.Pane{
		Title: source.Path, Text: content, Language: source.Path, FirstLine: 1, Line: source.Line,
		Path: w.Inputs.Folder.InRepo(source.Path),
	}, err == nil
}
