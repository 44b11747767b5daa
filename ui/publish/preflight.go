package publish

import (
	"cmp"
	"context"
	"os"
	"slices"

	"auditdesk/model"
	pipeline "auditdesk/pipeline/publish"
	"auditdesk/pipeline/publish/github"
	campaignsrender "auditdesk/render/campaigns"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

func (w *workflow) preflight(ctx context.Context, answers model.Answers, check func(model.Check)) error {
	check(model.Check{Name: "Reports", State: model.CheckRunning, Detail: "comparing them with the campaigns"})
	if err := w.load(ctx, answers, check); err != nil {
		check(flow.Failure("Reports", model.CheckFailed, err))
		return err
	}
	given := w.given
	if w.uids != nil {
		subset, err := pipeline.ParseUIDs(w.result.Issues, w.uids)
		if err != nil {
			return err
		}
		given = append(slices.Clone(given), subset)
	}
	// A git remote is only a suggestion, so it needs someone to look at it.
	fallback := os.Getenv("GH_REPO")
	if w.env.Interactive {
		fallback = github.Suggest()
	}
	w.chooser = pipeline.NewChooser(answers, given, fallback)
	if err := w.apply(answers); err != nil {
		return err
	}
	return w.checkRepository(ctx, check)
}

func (w *workflow) load(ctx context.Context, answers model.Answers, check func(model.Check)) (err error) {
	if w.result, w.grouping, err = w.rebuild(ctx, w.out, answers); err != nil {
		return err
	}
	if w.log, err = pipeline.ReadLog(w.out); err != nil {
		return err
	}
	files, err := campaignsrender.Files(w.result, w.grouping)
	if err != nil {
		return err
	}
	edited, err := pipeline.CheckWritten(w.out, files)
	if err != nil {
		return err
	}
	state := model.Check{Name: "Reports", State: model.CheckPassed, Detail: escape.Count(len(w.result.Issues), "unique issue") + ", as written"}
	if len(w.grouping.Open) > 0 || !w.result.Confirmed {
		state.State, state.Detail = model.CheckWarned, state.Detail+"; they are provisional, as questions are open"
	}
	check(state)
	if len(edited) > 0 && !w.env.Overwrite {
		check(model.Check{
			Name: "Reports", State: model.CheckWarned, Detail: "edited by hand, so the issue numbers cannot be filled in: " + escape.Join(edited),
			Remedy: "Run `auditdesk campaigns` afterwards, which shows the edits and asks",
		})
	}
	for _, warning := range w.log.Warnings {
		check(model.Check{Name: "Publication log", State: model.CheckWarned, Detail: warning})
	}
	return nil
}

// checkRepository lets a person go on after a failure, since the next screen can put it right.
func (w *workflow) checkRepository(ctx context.Context, check func(model.Check)) error {
	failed := model.CheckFailed
	if w.env.Interactive {
		failed = model.CheckWarned
		if w.choice.Repository == "" {
			check(model.Check{Name: "Repository", State: failed, Detail: "none yet; you name it in the next step"})
			return nil
		}
	}
	running := func(p model.Progress) {
		check(model.Check{Name: "Repository", State: model.CheckRunning, Detail: cmp.Or(p.Log, p.Label)})
	}
	if err := w.open(ctx, w.choice.Repository, running); err != nil {
		check(flow.Failure("Repository", failed, err))
		if w.env.Interactive {
			return ctx.Err()
		}
		return err
	}
	state := model.CheckPassed
	if w.site.Public() {
		state = model.CheckWarned
	}
	check(model.Check{Name: "Repository", State: state, Detail: w.site.Name() + " takes issues and is " + w.site.Visibility()})
	if access := w.site.Access(); !w.choice.ParentOnly {
		if access.State == model.CheckFailed {
			access.State = failed
		}
		check(access)
		if access.State == model.CheckFailed {
			return &model.Problem{File: w.site.Name(), Cause: access.Detail, Remedy: access.Remedy}
		}
	}
	return nil
}
