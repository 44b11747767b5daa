package publish

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model/publish"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/publish"
	campaignsrender "auditdesk/render/campaigns"
	render "auditdesk/render/publish"
	"auditdesk/ui/app/flow"
)

// workflow is how one run looks.
type workflow struct {
	*pipeline.Run
	// bodies prints every issue in full with the plan.
	bodies bool
}

func newWorkflow(env *flow.Env, o pipeline.Options, bodies bool) *flow.Workflow {
	o.Mode = env.Mode
	o.Reports = campaignsrender.Files
	o.Compose = func(source publish.Source) publish.Composer { return render.New(source) }
	w := &workflow{Run: pipeline.New(o), bodies: bodies}
	return &flow.Workflow{
		Pipeline: w.Run,
		Views: map[string]flow.View{
			pipeline.StepChoose: w.chooseView(),
			pipeline.StepPlan:   {Overview: w.planCard},
		},
		Send: &flow.Send{Verb: "publish", Drafts: w.drafts, Plan: w.planLines, Confirm: w.confirmation},
		Done: w.done,
	}
}

func (w *workflow) done() flow.Done {
	if w.Followed == nil {
		return flow.Done{Lines: []string{"Dry run, nothing sent."}}
	}
	verb := "Published"
	if w.Followed.Writes() == 0 {
		verb = "Nothing to send"
	}
	lines := []string{
		fmt.Sprintf("%s to %s: %s.", verb, w.Site.Name(), counts(w.Followed, "created", "updated")),
		"Parent issue: " + w.Result.Publication.Parent.URL,
	}
	if len(w.Result.Publication.Issues) > 0 {
		lines = append(lines, "The numbers are in "+flow.Shown(filepath.Join(w.Out, "CREATED_ISSUES.md"))+".")
	}
	for _, note := range w.Followed.Notes {
		// Without a terminal, the plan's own notes are a few lines up.
		if w.Mode.Interactive || !slices.Contains(w.Plan.Notes, note) {
			lines = append(lines, "Note: "+note+".")
		}
	}
	return flow.Done{Lines: lines}
}

func counts(plan *pipeline.Plan, create, update string) string {
	var parts []string
	words := []string{create, update, "unchanged", "left alone"}
	for i, action := range []pipeline.Action{pipeline.Create, pipeline.Update, pipeline.Unchanged, pipeline.Leave} {
		if n := plan.Count(action); n > 0 && parts == nil {
			parts = append(parts, wording.Count(n, "issue")+" "+words[i])
		} else if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, words[i]))
		}
	}
	return strings.Join(parts, ", ")
}
