package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/session"
	"auditdesk/pipeline/shared/store"
	"auditdesk/render/escape"
)

// Run joins a workflow to its output folder. Both front ends make every change through it.
type Run struct {
	*Workflow
	// Session is nil until Start has opened the folder.
	Session *session.Session
	env     *Env
}

// NewRun prepares a workflow; nothing happens before Start.
func NewRun(env *Env, workflow *Workflow) *Run { return &Run{Workflow: workflow, env: env} }

// Close releases the output folder.
func (r *Run) Close() {
	if r.Session != nil {
		r.Session.Close()
		r.Session = nil
	}
}

// Start opens the folder and runs the preflight. Every failure is reported as a check.
func (r *Run) Start(ctx context.Context, report func(model.Check)) error {
	failed := false
	name, err := r.start(ctx, func(check model.Check) {
		if check.State == model.CheckFailed {
			failed = true
		}
		report(check)
	})
	if err != nil && !failed && ctx.Err() == nil {
		report(Failure(name, model.CheckFailed, err))
	}
	return err
}

// Failure words an error as a line of the preflight.
func Failure(name string, state model.CheckState, err error) model.Check {
	check := model.Check{Name: name, State: state, Detail: err.Error()}
	if problem, ok := errors.AsType[*model.Problem](err); ok && problem.Remedy != "" {
		check.Detail, check.Remedy = strings.TrimSuffix(check.Detail, ". "+problem.Remedy), problem.Remedy
	}
	return check
}

func (r *Run) start(ctx context.Context, report func(model.Check)) (check string, err error) {
	for _, warning := range r.env.Warnings {
		report(model.Check{Name: "Configuration", State: model.CheckWarned, Detail: warning})
	}
	dir, err := r.Locate()
	if err != nil {
		return "Inputs", err
	}
	if r.Session != nil && r.Session.Dir == dir {
		err = r.Session.Reload()
	} else {
		r.Close()
		r.Session, err = session.Open(dir, session.Options{Private: r.Private, DryRun: r.env.DryRun, Now: r.env.Now})
	}
	if err != nil {
		return "Output folder", err
	}
	detail := Shown(dir)
	if n := len(r.Session.Answers().All()); n > 0 {
		detail += ", with " + escape.Count(n, "recorded decision")
	}
	report(model.Check{Name: "Output folder", State: model.CheckPassed, Detail: detail})
	for _, warning := range r.Session.Warnings {
		report(model.Check{Name: "Decision log", State: model.CheckWarned, Detail: warning})
	}
	if r.Preflight != nil {
		if err := r.Preflight(ctx, r.Session.Answers(), report); err != nil {
			return "Inputs", err
		}
	}
	return "Inputs", r.apply()
}

func (r *Run) apply() error {
	if r.Apply == nil {
		return nil
	}
	return r.Apply(r.Session.Answers())
}

// Do runs slow work and brings the result up to date with it.
func (r *Run) Do(ctx context.Context, work Work, report func(model.Progress)) error {
	if err := work(ctx, report); err != nil {
		return err
	}
	return r.apply()
}

// TakeDefaults records, under --yes, the default answer of each open question of the step that has one.
func (r *Run) TakeDefaults(step Step) error {
	if !r.env.Yes || step.Queue == nil {
		return nil
	}
	for _, q := range session.Blocking(step.Queue) {
		if q.Default == "" {
			continue
		}
		if err := r.Answer(step, q, q.Default, "accepted with --yes", false); err != nil {
			return err
		}
	}
	return nil
}

// Answer records an answer, a skip included. With extend it joins the last batch, for one undo.
func (r *Run) Answer(step Step, q model.Question, typed, note string, extend bool) error {
	answer, err := session.Choice(q, typed)
	if err != nil {
		return err
	}
	answers := r.Session.Answers()
	note = cmp.Or(note, answers.PendingNote(q.Key()))
	// An answer that is only repeated keeps its note.
	if standing, ok := answers.Lookup(q.Kind, q.Subjects...); ok && standing.Answer == answer {
		note = cmp.Or(note, standing.Note)
	}
	decisions := []model.Decision{q.Decide(answer, note)}
	if answer != model.Skip && step.Decide != nil {
		if decisions, err = step.Decide(q, answer, note); err != nil {
			return err
		}
	}
	if extend {
		return r.applied(r.Session.Extend(decisions...))
	}
	return r.Record(decisions...)
}

// Annotate stores a note with the question's answer or, while it is open, for the answer to come.
func (r *Run) Annotate(q model.Question, note string) error {
	standing, ok := r.Session.Answers().Lookup(q.Kind, q.Subjects...)
	if !ok || q.Open() {
		return r.Record(q.Decide(model.Noted, note))
	}
	standing.Note = note
	return r.Record(standing)
}

// Record logs decisions as one batch and applies them.
func (r *Run) Record(decisions ...model.Decision) error {
	if len(decisions) == 0 {
		return nil
	}
	return r.applied(r.Session.Record(decisions...))
}

// applied takes back a decision that the workflow cannot apply, which would otherwise fail every later run.
func (r *Run) applied(recordErr error) error {
	if recordErr != nil {
		return recordErr
	}
	err := r.apply()
	if err != nil {
		_, undoErr := r.Session.Undo()
		return errors.Join(err, undoErr, r.apply())
	}
	return nil
}

// Undo takes back the last batch. It returns it and the step that owns it, or -1.
func (r *Run) Undo() (undone []model.Decision, step int, err error) {
	// A workflow that sends shares the log with the one that wrote its result, whose answers are not its to change.
	if last := r.Session.LastKind(); r.Send != nil && !slices.ContainsFunc(r.Steps, func(s Step) bool { return slices.Contains(s.Kinds, last) }) {
		return nil, -1, errors.New("there is nothing to undo here")
	}
	if undone, err = r.Session.Undo(); err != nil {
		return nil, -1, err
	}
	step = slices.IndexFunc(r.Steps, func(s Step) bool { return slices.Contains(s.Kinds, undone[0].Kind) })
	return undone, step, r.apply()
}

// Blocking returns the open questions that keep the result from being written.
func (r *Run) Blocking() []model.Question {
	if r.env.AllowOpen {
		return nil
	}
	var open []model.Question
	for _, step := range r.Steps {
		open = append(open, session.Blocking(step.Queue)...)
	}
	return open
}

// Plan renders the result and compares it with the disk.
func (r *Run) Plan() ([]model.Change, error) {
	if r.Files == nil {
		return nil, nil
	}
	files, err := r.Files()
	if err != nil {
		return nil, err
	}
	return store.Plan(r.Session.Dir, files, r.Partial)
}

// Save plans and writes in one go, for the files that follow from sending or from a last decision.
func (r *Run) Save() ([]model.Change, error) {
	changes, err := r.Plan()
	if err != nil {
		return nil, err
	}
	return changes, r.Session.Write(changes, r.env.Overwrite)
}

// Deliver sends, then writes the files that record it, however the sending ended.
func (r *Run) Deliver(ctx context.Context, report func(model.Progress)) ([]model.Change, error) {
	sendErr := r.Send.Run(ctx, report)
	if err := r.apply(); err != nil {
		return nil, errors.Join(sendErr, err)
	}
	changes, err := r.Save()
	return changes, errors.Join(sendErr, err)
}

// Finish returns the last beat, headed by a line on what was written.
func (r *Run) Finish(changes []model.Change) (Done, error) {
	var done Done
	var err error
	if r.Done != nil {
		done, err = r.Done()
	}
	if len(changes) > 0 {
		done.Lines = append([]string{r.summary(changes)}, done.Lines...)
	}
	return done, err
}

func (r *Run) summary(changes []model.Change) string {
	where := Shown(r.Session.Dir)
	switch {
	case r.env.DryRun:
		return fmt.Sprintf("Dry run, nothing written to %s (%s).", where, Totals(changes))
	case !slices.ContainsFunc(changes, func(c model.Change) bool { return c.State != model.FileUnchanged }):
		return fmt.Sprintf("%s is up to date (%s).", where, escape.Count(len(changes), "file"))
	}
	return fmt.Sprintf("Wrote %s (%s).", where, Totals(changes))
}

// Totals counts files by what happens to them: "3 new, 1 stale".
func Totals(changes []model.Change) string {
	var labels []string
	counts := map[string]int{}
	for _, change := range changes {
		label := change.Label()
		if counts[label]++; counts[label] == 1 {
			labels = append(labels, label)
		}
	}
	for i, label := range labels {
		labels[i] = fmt.Sprintf("%d %s", counts[label], label)
	}
	return strings.Join(labels, ", ")
}

// Shown shortens a path that lies under the current folder.
func Shown(path string) string {
	here, _ := filepath.Abs(".")
	if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
