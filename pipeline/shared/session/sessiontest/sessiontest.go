// Package sessiontest takes a workflow through its steps in a test, with no front end.
package sessiontest

import (
	"slices"
	"testing"
	"time"

	"auditdesk/model"
	"auditdesk/pipeline/shared/session"
)

// Clock is a clock that stands still, for a session.Mode.
func Clock() time.Time { return time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC) }

// Run is a run that has passed its preflight. Each method fails the test on an error.
type Run struct {
	*session.Run
	// Checks are the lines of the preflight, and Log those that slow work has left.
	Checks []model.Check
	Log    []string

	tb testing.TB
}

// Start runs the preflight. The folder is released when the test ends, if not before.
func Start(tb testing.TB, workflow session.Workflow, mode session.Mode) *Run {
	tb.Helper()
	run, err := TryStart(tb, workflow, mode)
	run.must(err)
	return run
}

// TryStart is Start for a preflight that may fail.
func TryStart(tb testing.TB, workflow session.Workflow, mode session.Mode) (*Run, error) {
	tb.Helper()
	if mode.Now == nil {
		mode.Now = Clock
	}
	run := &Run{Run: session.NewRun(workflow, mode), tb: tb}
	tb.Cleanup(run.Close)
	return run, run.Start(tb.Context(), func(check model.Check) { run.Checks = append(run.Checks, check) })
}

// Progress keeps the lines that slow work leaves.
func (r *Run) Progress(p model.Progress) {
	if p.Log != "" {
		r.Log = append(r.Log, p.Log)
	}
}

// WalkThrough does the work of every step, and answers only what the mode does.
func (r *Run) WalkThrough() {
	r.tb.Helper()
	r.must(r.Walk(r.tb.Context(), r.Progress, nil))
}

// AnswerNext answers the first open question of the named step.
func (r *Run) AnswerNext(stepName, answer string) {
	r.tb.Helper()
	step := r.Steps[slices.IndexFunc(r.Steps, func(step session.Step) bool { return step.Name == stepName })]
	q, open := step.Queue.Next(func(string) bool { return false })
	if !open {
		r.tb.Fatalf("no question is open in %s", stepName)
	}
	r.must(r.Answer(r.tb.Context(), step, q, session.Reply{Answer: answer}))
}

// Write writes the files, ends the run and releases the folder.
func (r *Run) Write() []model.Change {
	r.tb.Helper()
	changes, err := r.Save(r.tb.Context())
	r.must(err)
	r.must(r.Finish())
	r.Close()
	return changes
}

func (r *Run) must(err error) {
	r.tb.Helper()
	if err != nil {
		r.tb.Fatal(err)
	}
}
