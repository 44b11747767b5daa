package campaigns

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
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
			pipeline.StepDuplicates: withJudges(w.Judges, (&pairs{engine: w.Duplicates}).view()),
			pipeline.StepIssues:     (&issues{Issues: w.Issues, duplicates: w.Duplicates}).view(),
		},
		Actions: []flow.Action{{Key: "+", Label: "add report", Help: "add a late report, or a campaign", Do: w.addPath}},
		Notes:   w.notes,
		Done:    w.done,
	}
}

// notes say what writing would change, and how far the result can be trusted.
func (w *workflow) notes() []string {
	return append([]string{wording.Sentence(render.DuplicatesLeft(w.Written.Grouping))}, w.Written.Changes...)
}

func (w *workflow) done() flow.Done {
	lines := headlines(w.Written)
	if changes := w.Written.Changes; changes != nil {
		lines = append(append(lines, "", "Since the last writing:"), wording.Each(changes, escape.Line)...)
	}
	return flow.Done{Lines: lines, Actions: w.publishing()}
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

func headlines(written *pipeline.Aggregation) []string {
	r, open := written.Result, len(written.Grouping.Open)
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
		wording.Count(len(r.Issues), "unique issue"), wording.Count(findings, "finding"), wording.Count(len(r.Campaigns), "campaign"))}
	if bySeverity != nil {
		lines = append(lines, strings.Join(bySeverity, ", ")+".")
	}
	if _, total := r.ByStatus(); total.Open < len(r.Issues) {
		lines = append(lines, fmt.Sprintf("%d open, %d fixed, %d accepted.", total.Open, total.Fixed, total.Accepted))
	}
	if len(r.Excluded) > 0 {
		lines = append(lines, wording.Count(len(r.Excluded), "finding is", "findings are")+" ruled out.")
	}
	if written.Grouping.ProbablyLeft() > 0 {
		lines = append(lines, wording.Sentence(render.DuplicatesLeft(written.Grouping)))
	}
	if open > 0 {
		lines = append(lines, "Provisional: "+wording.Count(open, "pair of findings is", "pairs of findings are")+" not yet reviewed.")
	}
	return slices.Concat(lines, []string{""}, leaderboard(r))
}

func leaderboard(r *campaigns.Result) (lines []string) {
	const leaders = 5
	for _, a := range r.Auditors[:min(leaders, len(r.Auditors))] {
		who := escape.Line(a.Name)
		if !a.Paid {
			who += " (unpaid)"
		}
		width := len(r.Rules.Pot.String())
		lines = append(lines, fmt.Sprintf("%2d. %*s %8s points  %s", a.Rank, width, a.Share, render.Points(a.Points), who))
	}
	if more := len(r.Auditors) - leaders; more > 0 {
		lines = append(lines, fmt.Sprintf("    and %d more in AUDITOR_SCORECARD.md", more))
	}
	return lines
}
