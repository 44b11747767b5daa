package flow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/session"
)

// Run is a run of a workflow's rules, with the way that it looks.
type Run struct {
	*session.Run
	*Workflow
	// Steps are those of the run, each with its view.
	Steps []Step
	env   *Env
}

// NewRun prepares a workflow; nothing happens before Start.
func NewRun(env *Env, workflow *Workflow) *Run {
	r := &Run{Run: session.NewRun(workflow.Pipeline, env.Mode), Workflow: workflow, env: env}
	for _, step := range r.Run.Steps {
		r.Steps = append(r.Steps, Step{Step: step, View: workflow.Views[step.Name]})
	}
	return r
}

// Start runs the preflight, after the warnings about the configuration file.
func (r *Run) Start(ctx context.Context, report func(model.Check)) error {
	for _, warning := range r.env.Warnings {
		report(model.Warned("Configuration", warning, ""))
	}
	return r.Run.Start(ctx, report)
}

// Finish returns the last beat, headed by a line on what was written.
func (r *Run) Finish(changes []model.Change) (Done, error) {
	err := r.Run.Finish()
	var done Done
	if r.Done != nil {
		done = r.Done()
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
		return fmt.Sprintf("%s is up to date (%s).", where, wording.Count(len(changes), "file"))
	}
	return fmt.Sprintf("Wrote %s (%s).", where, Totals(changes))
}

// Totals counts files by what happens to them: "3 new, 1 stale".
func Totals(changes []model.Change) string {
	var labels []string
	counts := map[string]int{}
	for _, change := range changes {
		label := change.Label()
		if counts[label] == 0 {
			labels = append(labels, label)
		}
		counts[label]++
	}
	for i, label := range labels {
		labels[i] = fmt.Sprintf("%d %s", counts[label], label)
	}
	return strings.Join(labels, ", ")
}

// Shown shortens a path that lies under the current folder.
func Shown(path string) string { return paths.Shown(path) }
