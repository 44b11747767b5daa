package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
)

// choice returns the question's own spelling of an answer as it was typed.
func choice(q model.Question, typed string) (string, error) {
	choices := append(slices.Clone(q.Choices), model.Skip)
	for _, choice := range choices {
		if strings.EqualFold(choice, strings.TrimSpace(typed)) {
			return choice, nil
		}
	}
	return "", fmt.Errorf("%q is not an answer here; use %s or %s", typed, strings.Join(choices, ", "), model.Undo)
}

// required returns the step's required questions that are open, skipped ones included.
func required(step Step) []model.Question {
	if step.Tally().Required == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(step.Queue.List()), func(q model.Question) bool { return !q.Open() || !q.Required })
}

// Blocking returns the open questions that keep the result from being written.
func (r *Run) Blocking() []model.Question {
	if r.mode.AllowOpen {
		return nil
	}
	var open []model.Question
	for _, step := range r.Steps {
		open = append(open, required(step)...)
	}
	return open
}

// takeDefaults records, under --yes, the default answer of each open question of the step that has one.
func (r *Run) takeDefaults(ctx context.Context, step Step) error {
	if !r.mode.Yes {
		return nil
	}
	for _, q := range required(step) {
		if q.Default == "" {
			continue
		}
		if err := r.Answer(ctx, step, q, Reply{Answer: q.Default, Note: "accepted with --yes"}); err != nil {
			return err
		}
	}
	return nil
}

// Reply is what the user said to a question.
type Reply struct {
	// Answer is as it was typed, and may be a skip.
	Answer, Note string
	// Members, unless nil, are the ids of all that the answer is for, where a question offers more than its subjects.
	Members []string
	// WithLast joins the answer to the last batch, so that one undo takes back both.
	WithLast bool
}

// Answer records a reply and applies it.
func (r *Run) Answer(ctx context.Context, step Step, q model.Question, reply Reply) error {
	answer, err := choice(q, reply.Answer)
	if err != nil {
		return err
	}
	answers := r.Session.Answers()
	note := cmp.Or(reply.Note, answers.PendingNote(q.Key()))
	// An answer that is only repeated keeps its note.
	if standing, ok := answers.Lookup(q.Kind, q.Subjects...); ok && standing.Answer == answer {
		note = cmp.Or(note, standing.Note)
	}
	decisions, err := step.decide(q, answer, note, reply.Members)
	if err != nil {
		return err
	}
	if !reply.WithLast {
		return r.Record(ctx, decisions...)
	}
	if err := r.Session.Extend(decisions...); err != nil {
		return err
	}
	return r.applyOrUndo(ctx)
}

func (s Step) decide(q model.Question, answer, note string, members []string) ([]model.Decision, error) {
	switch {
	case answer != model.Skip && members != nil && s.DecideMembers != nil:
		return s.DecideMembers(q, answer, note, members)
	case answer != model.Skip && s.Decide != nil:
		return s.Decide(q, answer, note)
	}
	return []model.Decision{q.Decide(answer, note)}, nil
}

// Annotate stores a note with the question's answer or, while it is open, for the answer to come.
func (r *Run) Annotate(ctx context.Context, q model.Question, note string) error {
	standing, ok := r.Session.Answers().Lookup(q.Kind, q.Subjects...)
	if !ok || q.Open() {
		return r.Record(ctx, q.Decide(model.Noted, note))
	}
	standing.Note = note
	return r.Record(ctx, standing)
}

// Record logs decisions as one batch and applies them.
func (r *Run) Record(ctx context.Context, decisions ...model.Decision) error {
	if len(decisions) == 0 {
		return nil
	}
	if err := r.Session.Record(decisions...); err != nil {
		return err
	}
	return r.applyOrUndo(ctx)
}

// applyOrUndo takes back a decision that the workflow cannot apply, which would otherwise fail every later run.
// A decision is not at fault where the user has quit in the middle of it.
func (r *Run) applyOrUndo(ctx context.Context) error {
	err := r.apply(ctx)
	if err == nil || ctx.Err() != nil {
		return err
	}
	_, undoErr := r.Session.Undo()
	return errors.Join(err, undoErr, r.apply(ctx))
}

// Undo takes back the last batch. It returns it and the step that owns it, or -1.
func (r *Run) Undo(ctx context.Context) (undone []model.Decision, step int, err error) {
	// A workflow that sends shares the log with the one that wrote its result, whose answers are not its to change.
	_, sends := r.workflow.(Sender)
	if sends && r.owner(r.Session.LastKind()) < 0 {
		return nil, -1, errors.New("there is nothing to undo here")
	}
	if undone, err = r.Session.Undo(); err != nil {
		return nil, -1, err
	}
	return undone, r.owner(undone[0].Kind), r.apply(ctx)
}

// owner returns the step in which decisions of a kind are made, or -1.
func (r *Run) owner(kind string) int {
	return slices.IndexFunc(r.Steps, func(step Step) bool { return slices.Contains(step.Kinds, kind) })
}
