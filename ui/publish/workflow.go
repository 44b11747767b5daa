package publish

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/publish"
	"auditdesk/pipeline/publish/github"
	"auditdesk/pipeline/shared/input"
	campaignsrender "auditdesk/render/campaigns"
	"auditdesk/render/escape"
	render "auditdesk/render/publish"
	"auditdesk/ui/app/flow"
)

// workflow is the state of one run.
type workflow struct {
	options
	env      *flow.Env
	out      string
	result   *campaigns.Result
	grouping campaigns.Grouping
	log      *pipeline.Log
	chooser  pipeline.Chooser
	choice   pipeline.Choice
	// site is the repository as last read, under the name siteFor.
	site    *pipeline.Site
	siteFor string
	// plan is what the preview shows, and followed what a run has since carried out, in whole or in part.
	plan, followed *pipeline.Plan
}

func newWorkflow(env *flow.Env, o options) *flow.Workflow {
	w := &workflow{options: o, env: env}
	return &flow.Workflow{
		Locate: func() (_ string, err error) {
			w.out, err = locate(context.Background(), w.path)
			return w.out, err
		},
		Preflight: w.preflight,
		Apply:     w.apply,
		Steps:     []flow.Step{w.chooseStep(), {Name: "Plan", Work: w.makePlan, Overview: w.planCard}},
		Send: &flow.Send{
			Verb: "publish", Drafts: w.drafts, Plan: w.planLines, Confirm: w.confirmation, Unattended: w.unattended, Run: w.send,
		},
		Files:   w.files,
		Partial: true,
		Done:    w.done,
	}
}

func (w *workflow) open(ctx context.Context, name string, progress func(model.Progress)) error {
	if name == "" {
		remedy := "Pass --repo OWNER/NAME"
		if w.env.Interactive {
			remedy = "Go back with esc, and name one with r"
		}
		return &model.Problem{Cause: "no repository is chosen yet", Remedy: remedy}
	}
	site, err := pipeline.Open(ctx, name, w.log, w.clock, progress)
	if err == nil {
		w.site, w.siteFor = site, name
	}
	return err
}

func (w *workflow) apply(answers model.Answers) (err error) {
	w.result.Publication = w.log.Publication(w.result.Issues, answers)
	w.choice, err = w.chooser.Choose(w.result.Issues, w.log, answers)
	return err
}

func (w *workflow) makePlan(ctx context.Context, progress func(model.Progress)) (err error) {
	// On a terminal, the repository may have changed since the preflight, or be another one.
	if w.env.Interactive || w.siteFor != w.choice.Repository {
		if err := w.open(ctx, w.choice.Repository, progress); err != nil {
			return err
		}
	}
	w.followed = nil
	w.plan, err = w.site.Plan(ctx, pipeline.Request{
		Issues: w.result.Issues, Chosen: w.choice.Chosen, Parent: w.choice.Parent, ParentOnly: w.choice.ParentOnly,
		Overwrite: w.env.Overwrite, Recreate: w.recreate,
		Compose: func(listed []*campaigns.Issue) (pipeline.Composer, error) {
			return render.New(w.result, w.grouping, listed, render.Options{
				Host: w.site.Host(), MaxTitle: github.MaxTitle, MaxPart: pipeline.MaxPart, Decode: input.Text,
			})
		},
	}, progress)
	return err
}

func (w *workflow) unattended() error {
	switch {
	case w.plan.Writes() == 0:
	case w.site.Public() && !w.allowPublic:
		return &flow.Exit{Status: flow.StatusAnswersNeeded, Message: w.site.Name() +
			" is public, and these may be unfixed vulnerabilities, so nothing was sent. To disclose them, pass --confirm and --allow-public"}
	case !w.confirm:
		return &flow.Exit{Status: flow.StatusAnswersNeeded, Message: "nothing was sent. To carry out this plan, pass --confirm"}
	}
	return nil
}

func (w *workflow) send(ctx context.Context, progress func(model.Progress)) error {
	followed, err := w.plan.Run(ctx, progress)
	if followed != nil {
		w.followed = followed
	}
	return err
}

func (w *workflow) files() ([]model.File, error) {
	files, err := campaignsrender.Files(w.result, w.grouping)
	return slices.DeleteFunc(files, func(file model.File) bool { return !pipeline.Records(file.Path) }), err
}

func (w *workflow) done() (flow.Done, error) {
	if w.followed == nil {
		return flow.Done{Lines: []string{"Dry run, nothing sent."}}, nil
	}
	verb := "Published"
	if w.followed.Writes() == 0 {
		verb = "Nothing to send"
	}
	lines := []string{
		fmt.Sprintf("%s to %s: %s.", verb, w.site.Name(), counts(w.followed, "created", "updated")),
		"Parent issue: " + w.result.Publication.Parent.URL,
	}
	if len(w.result.Publication.Issues) > 0 {
		lines = append(lines, "The numbers are in "+flow.Shown(filepath.Join(w.out, "CREATED_ISSUES.md"))+".")
	}
	for _, note := range w.followed.Notes {
		// Without a terminal, the plan's own notes are a few lines up.
		if w.env.Interactive || !slices.Contains(w.plan.Notes, note) {
			lines = append(lines, "Note: "+note+".")
		}
	}
	return flow.Done{Lines: lines}, nil
}

func counts(plan *pipeline.Plan, create, update string) string {
	var parts []string
	words := []string{create, update, "unchanged", "left alone"}
	for i, action := range []pipeline.Action{pipeline.Create, pipeline.Update, pipeline.Unchanged, pipeline.Leave} {
		if n := plan.Count(action); n > 0 && parts == nil {
			parts = append(parts, escape.Count(n, "issue")+" "+words[i])
		} else if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, words[i]))
		}
	}
	return strings.Join(parts, ", ")
}
