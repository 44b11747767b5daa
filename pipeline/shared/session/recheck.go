package session

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"auditdesk/model"
	"auditdesk/model/wording"
)

// ErrChanged says that nothing was written, because the result is no longer the one that was previewed.
var ErrChanged = errors.New("an input or the decision log has changed since the preview, so nothing was written; look at it again")

// Recheck reads the log and the inputs again. A person may have kept the run open for hours.
func (r *Run) Recheck(ctx context.Context) error {
	if err := r.Session.Reload(); err != nil {
		return err
	}
	if rechecker, ok := r.workflow.(Rechecker); ok {
		if err := r.apply(ctx); err != nil {
			return err
		}
		return rechecker.Recheck(ctx)
	}
	output, err := r.workflow.Locate(ctx)
	if err != nil {
		return err
	}
	if output.Dir != r.Output.Dir {
		return &model.Problem{Cause: "the inputs now belong to another output folder, so nothing was written", Remedy: "Start again"}
	}
	if err := r.workflow.Preflight(ctx, r.Session.Answers(), func(model.Check) {}); err != nil {
		return err
	}
	return r.apply(ctx)
}

// Replan is Plan on the log and the inputs as they are now. It refuses where they raise a required question.
func (r *Run) Replan(ctx context.Context) ([]model.Change, error) {
	if r.Output.NoPreview {
		return nil, nil
	}
	if err := r.Recheck(ctx); err != nil {
		return nil, err
	}
	changes, err := r.Plan(ctx)
	if err != nil {
		return nil, err
	}
	// After Plan, which may have had to index what was read anew.
	if open := r.Blocking(); len(open) > 0 {
		return nil, &OpenError{Questions: open}
	}
	return changes, nil
}

// OpenError says that nothing was written, because a change to the inputs or the log has raised questions.
type OpenError struct{ Questions []model.Question }

func (e *OpenError) Error() string {
	return "an input or the decision log has changed, and " +
		wording.Count(len(e.Questions), "required question is", "required questions are") + " open, so nothing was written"
}

// WritePreviewed writes the files that a person has approved, edited ones too, if the inputs still give those very bytes.
func (r *Run) WritePreviewed(ctx context.Context, previewed []model.Change) error {
	now, err := r.Replan(ctx)
	if err != nil {
		return err
	}
	same := func(a, b model.Change) bool { return a.Path == b.Path && bytes.Equal(a.Data, b.Data) }
	if !slices.EqualFunc(previewed, now, same) {
		return ErrChanged
	}
	// What is on disk has to be as it was previewed, too.
	for i := range now {
		now[i].Old, now[i].State = previewed[i].Old, previewed[i].State
	}
	return r.Session.Write(now, true)
}
