package publish

import (
	"cmp"
	"context"
	"os"
	"slices"

	"auditdesk/model"
	"auditdesk/model/wording"
	campaignspipeline "auditdesk/pipeline/campaigns"
	"auditdesk/pipeline/publish/github"
)

// Preflight checks that the reports are as written, and that the repository takes issues.
func (r *Run) Preflight(ctx context.Context, answers model.Answers, check func(model.Check)) error {
	check(model.Running("Reports", "comparing them with the campaigns"))
	if err := r.load(ctx, answers, check); err != nil {
		check(model.CheckOf("Reports", model.CheckFailed, err))
		return err
	}
	given := r.Given
	if r.UIDs != nil {
		subset, err := ParseUIDs(r.Result.Issues, r.UIDs)
		if err != nil {
			return err
		}
		given = append(slices.Clone(given), subset)
	}
	// A git remote is only a suggestion, so it needs someone to look at it.
	fallback := os.Getenv("GH_REPO")
	if r.Mode.Interactive {
		fallback = github.Suggest()
	}
	r.chooser = NewChooser(answers, given, fallback)
	if err := r.Apply(ctx, answers); err != nil {
		return err
	}
	return r.checkRepository(ctx, check)
}

func (r *Run) load(ctx context.Context, answers model.Answers, check func(model.Check)) error {
	rebuilt, err := campaignspipeline.Rebuild(ctx, r.Out, answers)
	if err != nil {
		return err
	}
	r.Result, r.grouping = rebuilt.Result, rebuilt.Grouping
	r.pins = rebuilt.Pins
	if r.Log, err = ReadLog(r.Out); err != nil {
		return err
	}
	files, err := r.Reports(r.Result, r.grouping)
	if err != nil {
		return err
	}
	if err := checkCurrent(r.Out, files); err != nil {
		return err
	}
	edited, err := checkWritten(r.Out, files)
	if err != nil {
		return err
	}
	state := model.Passed("Reports", wording.Count(len(r.Result.Issues), "unique issue")+", as written")
	if len(r.grouping.Open) > 0 || !r.Result.Confirmed {
		state.State = model.CheckWarned
		state.Detail += "; they are provisional, as questions are open"
	}
	check(state)
	if len(edited) > 0 && !r.Mode.Overwrite {
		detail := "edited by hand, so the issue numbers cannot be filled in: " + wording.Join(edited)
		check(model.Warned("Reports", detail, "Run `auditdesk campaigns` afterwards, which shows the edits and asks"))
	}
	for _, warning := range r.Log.Warnings {
		check(model.Warned("Publication log", warning, ""))
	}
	return nil
}

// checkRepository lets a person go on after a failure, since the next screen can put it right.
func (r *Run) checkRepository(ctx context.Context, check func(model.Check)) error {
	failed := model.CheckFailed
	if r.Mode.Interactive {
		failed = model.CheckWarned
		if r.Choice.Repository == "" {
			check(model.Warned("Repository", "none yet; you name it in the next step", ""))
			return nil
		}
	}
	running := func(p model.Progress) {
		check(model.Running("Repository", cmp.Or(p.Log, p.Label)))
	}
	if err := r.Open(ctx, r.Choice.Repository, running); err != nil {
		check(model.CheckOf("Repository", failed, err))
		if r.Mode.Interactive {
			return ctx.Err()
		}
		return err
	}
	state := model.CheckPassed
	if r.Site.Public() {
		state = model.CheckWarned
	}
	check(model.Check{Name: "Repository", State: state, Detail: r.Site.Name() + " takes issues and is " + r.Site.Visibility()})
	if r.Choice.ParentOnly {
		return nil
	}
	access := r.Site.Access()
	if access.State == model.CheckFailed {
		access.State = failed
	}
	check(access)
	if access.State == model.CheckFailed {
		return r.Site.problem(access.Detail, access.Remedy)
	}
	return nil
}
