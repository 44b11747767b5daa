package session

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/pipeline/shared/paths"
)

// Run joins a workflow to its output folder. Both front ends make every change through it.
type Run struct {
	// Session is nil until Start has opened the folder.
	Session *Session
	Output  Output
	Steps   []Step

	workflow Workflow
	mode     Mode
}

// NewRun prepares a workflow; nothing happens before Start.
func NewRun(workflow Workflow, mode Mode) *Run {
	return &Run{workflow: workflow, mode: mode, Steps: workflow.Steps()}
}

// Close releases the output folder.
func (r *Run) Close() {
	if r.Session != nil {
		r.Session.Close()
		r.Session = nil
	}
}

// The names of the checks that every preflight has.
const (
	checkInputs = "Inputs"
	checkOutput = "Output folder"
)

// Start opens the folder and runs the preflight. Every failure is reported as a check.
func (r *Run) Start(ctx context.Context, report func(model.Check)) error {
	reported := false
	watch := func(check model.Check) {
		if check.State == model.CheckFailed {
			reported = true
		}
		report(check)
	}
	fail := func(name string, err error) error {
		if err != nil && !reported && ctx.Err() == nil {
			report(model.CheckOf(name, model.CheckFailed, err))
		}
		return err
	}

	if err := r.locate(ctx, report); err != nil {
		return fail(checkInputs, err)
	}
	if err := r.open(report); err != nil {
		return fail(checkOutput, err)
	}
	if err := r.workflow.Preflight(ctx, r.Session.Answers(), watch); err != nil {
		return fail(checkInputs, err)
	}
	return fail(checkInputs, r.apply(ctx))
}

func (r *Run) locate(ctx context.Context, report func(model.Check)) (err error) {
	shown := false
	if slow, ok := r.workflow.(SlowLocator); ok {
		defer slow.Watch(nil)
		slow.Watch(func(p model.Progress) {
			shown = true
			if p.Total > 0 {
				p.Label += fmt.Sprintf(": %d of %d", p.Done, p.Total)
			}
			report(model.Running(checkInputs, p.Label))
		})
	}
	r.Output, err = r.workflow.Locate(ctx)
	if shown && err == nil {
		report(model.Passed(checkInputs, "read"))
	}
	return err
}

func (r *Run) open(report func(model.Check)) (err error) {
	if r.Session != nil && r.Session.Dir == r.Output.Dir && slices.Equal(r.Session.folders.Parts, r.Output.Parts) {
		r.Session.folders.Others = r.Output.Others
		err = r.Session.Reload()
	} else {
		r.Close()
		r.Session, err = Open(r.Output.Dir, Options{
			Private: r.Output.Private, DryRun: r.mode.DryRun, Now: r.mode.Now, Parts: r.Output.Parts, Others: r.Output.Others,
		})
	}
	if err != nil {
		return err
	}
	r.Session.withheld = r.withheld
	detail := paths.Shown(r.Output.Dir)
	if recorded := r.Session.Answers().All(); len(recorded) > 0 {
		detail += ", with " + wording.Count(len(recorded), "recorded decision")
	}
	report(model.Passed(checkOutput, detail))
	for _, warning := range r.Session.Warnings {
		report(model.Warned("Decision log", warning, ""))
	}
	return nil
}

func (r *Run) apply(ctx context.Context) error { return r.workflow.Apply(ctx, r.Session.Answers()) }

// Do runs slow work and brings the result up to date with it.
func (r *Run) Do(ctx context.Context, work model.Work, report func(model.Progress)) error {
	if err := work(ctx, report); err != nil {
		return err
	}
	return r.apply(ctx)
}

// Enter does a step's work, and takes its default answers if the mode says so.
func (r *Run) Enter(ctx context.Context, step Step, report func(model.Progress)) error {
	if step.Work != nil {
		if err := r.Do(ctx, step.Work, report); err != nil {
			return err
		}
	}
	return r.takeDefaults(ctx, step)
}

// Walk enters each step in turn. If ask is not nil, it gets the index of each step that was entered, to put
// its questions, and returns the index to go on with: an earlier one after an undo.
func (r *Run) Walk(ctx context.Context, report func(model.Progress), ask func(step int) (next int, err error)) error {
	if ask == nil {
		ask = func(step int) (int, error) { return step + 1, nil }
	}
	for step := 0; step < len(r.Steps); {
		err := r.Enter(ctx, r.Steps[step], report)
		if err != nil {
			return err
		}
		if step, err = ask(step); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Plan renders the result and compares it with the disk.
func (r *Run) Plan(ctx context.Context) ([]model.Change, error) {
	if r.Output.NoPreview {
		return nil, nil
	}
	files, err := r.workflow.Files(ctx)
	if err != nil {
		return nil, err
	}
	withheld := r.withheld()
	for i := range files {
		files[i].Withheld |= withheld
	}
	return r.Session.folders.Plan(files, r.Output.Partial)
}

// Save plans and writes in one go, where there is no preview in between.
func (r *Run) Save(ctx context.Context) ([]model.Change, error) {
	changes, err := r.Plan(ctx)
	if err != nil {
		return nil, err
	}
	return changes, r.Session.Write(changes, r.mode.Overwrite)
}

// Deliver has a Sender send, then writes the files that record it, however the sending ended.
func (r *Run) Deliver(ctx context.Context, report func(model.Progress)) ([]model.Change, error) {
	if r.mode.Interactive {
		if err := r.Recheck(ctx); err != nil {
			return nil, err
		}
	}
	sendErr := r.workflow.(Sender).Send(ctx, report)
	if _, refused := errors.AsType[*ConsentError](sendErr); refused {
		return nil, sendErr
	}
	ctx = context.WithoutCancel(ctx)
	if err := r.apply(ctx); err != nil {
		return nil, errors.Join(sendErr, err)
	}
	changes, err := r.Save(ctx)
	return changes, errors.Join(sendErr, err)
}

// Finish is called once the files are written, or listed in a dry run.
func (r *Run) Finish() error {
	if recorder, ok := r.workflow.(Recorder); ok {
		if records := recorder.Records(); len(records) > 0 {
			if err := r.Session.Record(records...); err != nil {
				return err
			}
		}
	}
	if finisher, ok := r.workflow.(Finisher); ok {
		return finisher.Finish()
	}
	return nil
}
