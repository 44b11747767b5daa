package importer

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/campaigns/discovery"
	pipeline "auditdesk/pipeline/importer"
	"auditdesk/render/escape"
	render "auditdesk/render/importer"
	"auditdesk/ui/app/flow"
)

// Next is what follows the last import.
type Next struct {
	// Then, if set, returns the workflow that takes over.
	Then  func() *flow.Workflow
	merge Merge
}

// workflow is the import of one report.
type workflow struct {
	env *flow.Env
	// jobs are this report and those still to come.
	jobs   []pipeline.Job
	first  bool
	next   Next
	review *pipeline.Review
}

// Chain imports each report in turn.
func Chain(env *flow.Env, jobs []pipeline.Job, next Next) *flow.Workflow {
	return (&workflow{env: env, jobs: jobs, first: true, next: next}).flow()
}

func (w *workflow) flow() *flow.Workflow {
	f := &flow.Workflow{
		Locate:    w.locate,
		Preflight: w.preflight,
		Apply:     func(answers model.Answers) error { w.review.Apply(answers); return nil },
		Steps:     []flow.Step{w.step()},
		Files:     w.files,
		Done:      w.done,
		Unwritten: w.unwritten,
	}
	switch {
	case len(w.jobs) > 1:
		f.Then = (&workflow{env: w.env, jobs: w.jobs[1:], next: w.next}).flow
	case !w.env.DryRun:
		f.Then = w.next.Then
	}
	return f
}

// locate reads the report, so that no folder is made for a bad one. The first of a chain also tries
// those that follow: a script should not be left with half of its reports imported.
func (w *workflow) locate() (string, error) {
	var err error
	if w.review, err = w.jobs[0].Begin(); err != nil {
		return "", shown(err)
	}
	if w.first {
		for _, job := range w.jobs[1:] {
			if _, err := job.Begin(); err != nil {
				return "", shown(err)
			}
		}
	}
	return w.jobs[0].Dir, nil
}

func shown(err error) error {
	if problem, ok := errors.AsType[*model.Problem](err); ok {
		problem.File = flow.Shown(problem.File)
	}
	return err
}

func (w *workflow) preflight(_ context.Context, _ model.Answers, report func(model.Check)) error {
	c := &w.review.Campaign
	report(model.Check{Name: c.Report.Format + " report", State: model.CheckPassed, Detail: c.Report.File + ", " + render.Found(c)})
	if differences := render.Differences(c); differences != nil {
		report(model.Check{
			Name: "Stated totals", State: model.CheckWarned, Detail: strings.Join(differences, "; "),
			Remedy: "Compare the findings with the report",
		})
	}
	return nil
}

func (w *workflow) files() ([]model.File, error) {
	if err := w.review.Ready(); err != nil {
		return nil, err
	}
	return render.Files(&w.review.Campaign), nil
}

func (w *workflow) unwritten() []string {
	c := &w.review.Campaign
	heading := fmt.Sprintf("%s in %s. Nothing is imported yet.", escape.Count(c.Total().Found, "finding"), escape.Line(c.Report.File))
	return slices.Concat([]string{heading, ""}, render.Table(c), remarks(c.Report.Notes), []string{""})
}

func (w *workflow) done() (flow.Done, error) {
	c := &w.review.Campaign
	done := flow.Done{Lines: slices.Concat(
		[]string{fmt.Sprintf("%s from %s, taken as reported and not reviewed.", escape.Count(c.Total().Imported, "finding"), escape.Line(c.Report.File)), ""},
		render.Table(c), remarks(c.Report.Notes), remarks(render.Changes(c)), []string{""},
	)}
	switch into := filepath.Dir(w.jobs[0].Dir); {
	case len(w.jobs) > 1:
	case w.env.DryRun && w.next.Then != nil:
		done.Lines = append(done.Lines, "A dry run ends here: campaigns can be merged only once they are written.")
	case w.env.DryRun, w.next.merge == nil:
	case w.env.Interactive:
		done.Actions = []flow.Action{{
			Key: "m", Label: "merge campaigns", Help: "Merge the campaigns in " + flow.Shown(into) + ", and score the auditors",
			Do: func() (flow.Outcome, error) { return flow.Outcome{Start: w.next.merge(w.env, into)}, nil },
		}}
		fallthrough
	default:
		command := "auditdesk campaigns"
		if path := flow.Shown(into); path != discovery.ReviewFolder {
			command += " " + escape.Line(path)
		}
		done.Lines = append(done.Lines, "To merge two or more campaigns: "+command)
	}
	return done, nil
}

// remarks sets lines apart as a paragraph. STATE.md has all of them.
func remarks(lines []string) []string {
	const most = 12
	if len(lines) == 0 {
		return nil
	}
	out := []string{""}
	for _, line := range lines[:min(most, len(lines))] {
		out = append(out, escape.Line(line))
	}
	if len(lines) > most {
		out = append(out, fmt.Sprintf("And %d more, which STATE.md lists once it is written.", len(lines)-most))
	}
	return out
}
