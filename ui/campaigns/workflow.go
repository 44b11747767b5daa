package campaigns

import (
	"errors"
	"fmt"
	"strings"

	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/campaigns"
	render "auditdesk/render/campaigns"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
	importerui "auditdesk/ui/importer"
	publishui "auditdesk/ui/publish"
)

// workflow is how one run looks.
type workflow struct {
	*pipeline.Run
	env *flow.Env
	// demo keeps the run from publishing.
	demo bool
}

// options completes the options of a run with the mode and the renderer.
func options(env *flow.Env, o pipeline.Options) pipeline.Options {
	o.Mode = env.Mode
	o.ConfigFile, o.ConfigText = env.ConfigPath, env.ConfigText
	o.Render = render.Files
	o.Published = publishui.Published
	return o
}

// New returns a run of the workflow.
func New(env *flow.Env, o pipeline.Options) *flow.Workflow {
	return (&workflow{Run: pipeline.New(options(env, o)), env: env}).flow()
}

// In returns a run on the campaigns in a folder.
func In(env *flow.Env, dir string) *flow.Workflow {
	return New(env, pipeline.Options{Paths: []string{dir}, Config: env.Config})
}

// after returns the imports, followed by the run that they are for.
func after(env *flow.Env, imports pipeline.Imports) *flow.Workflow {
	run := func(campaignDirs []string) *flow.Workflow { return New(env, imports.With(campaignDirs)) }
	if len(imports.Jobs) == 0 {
		return run(nil)
	}
	return importerui.New(env, imports.Jobs, importerui.Next{Then: run})
}

func (w *workflow) flow() *flow.Workflow {
	return &flow.Workflow{
		Pipeline: w.Run,
		Views: map[string]flow.View{
			pipeline.StepList:       w.listView(),
			pipeline.StepDuplicates: (&pairs{engine: w.Duplicates}).view(),
		},
		Done: w.done,
	}
}

func (w *workflow) done() flow.Done {
	return flow.Done{Lines: headlines(w.Written.Result, len(w.Written.Grouping.Open)), Actions: w.publishing()}
}

// publishing offers the optional last step.
func (w *workflow) publishing() []flow.Action {
	actions := publishui.Actions(w.env, w.Written.Out, w.Written.Result.Publication)
	for i, action := range actions {
		if w.demo && action.Key != publishui.SkipKey {
			actions[i].Do = func() (flow.Outcome, error) {
				return flow.Outcome{}, errors.New("the demo sends nothing; on your own reports this key leads to a preview")
			}
		}
	}
	return actions
}

func headlines(r *campaigns.Result, open int) []string {
	const leaders = 5
	findings := 0
	for _, c := range r.Campaigns {
		findings += len(c.Findings)
	}
	var bySeverity []string
	for _, row := range r.Severities {
		if row.Count > 0 {
			bySeverity = append(bySeverity, fmt.Sprintf("%d %s", row.Count, row.Severity))
		}
	}
	lines := []string{fmt.Sprintf("%s from %s in %s.",
		escape.Count(len(r.Issues), "unique issue"), escape.Count(findings, "finding"), escape.Count(len(r.Campaigns), "campaign"))}
	if bySeverity != nil {
		lines = append(lines, strings.Join(bySeverity, ", ")+".")
	}
	if open > 0 {
		lines = append(lines, "Provisional: "+escape.Count(open, "possible duplicate is", "possible duplicates are")+" not reviewed.")
	}
	lines = append(lines, "")
	for _, a := range r.Auditors[:min(leaders, len(r.Auditors))] {
		lines = append(lines, fmt.Sprintf("%2d. %*s %8s points  %s", a.Rank, len(r.Rules.Pot.String()), a.Share, render.Points(a.Points), escape.Line(a.Name)))
	}
	if more := len(r.Auditors) - leaders; more > 0 {
		lines = append(lines, fmt.Sprintf("    and %d more in AUDITOR_SCORECARD.md", more))
	}
	return lines
}
