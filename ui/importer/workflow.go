package importer

import (
	"fmt"
	"path/filepath"
	"slices"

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

// workflow is how the import of one report looks.
type workflow struct {
	*pipeline.Run
	env *flow.Env
	// rest are the reports still to come.
	rest []pipeline.Job
	next Next
}

// Chain imports each report in turn.
func Chain(env *flow.Env, jobs []pipeline.Job, next Next) *flow.Workflow {
	w := newWorkflow(env, jobs, next)
	w.Later = w.rest
	return w.flow()
}

func newWorkflow(env *flow.Env, jobs []pipeline.Job, next Next) *workflow {
	return &workflow{Run: &pipeline.Run{Job: jobs[0], Render: render.Files}, env: env, rest: jobs[1:], next: next}
}

func (w *workflow) flow() *flow.Workflow {
	f := &flow.Workflow{
		Pipeline:  w.Run,
		Views:     map[string]flow.View{pipeline.StepFindings: w.view()},
		Done:      w.done,
		Unwritten: w.unwritten,
	}
	switch {
	case len(w.rest) > 0:
		f.Then = newWorkflow(w.env, w.rest, w.next).flow
	case !w.env.DryRun:
		f.Then = w.next.Then
	}
	return f
}

func (w *workflow) unwritten() []string {
	c := &w.Review.Campaign
	heading := fmt.Sprintf("%s in %s. Nothing is imported yet.", escape.Count(c.Total().Found, "finding"), escape.Line(c.Report.File))
	return slices.Concat([]string{heading, ""}, render.Table(c), remarks(c.Report.Notes), []string{""})
}

func (w *workflow) done() flow.Done {
	c := &w.Review.Campaign
	done := flow.Done{Lines: slices.Concat(
		[]string{fmt.Sprintf("%s from %s, taken as reported and not reviewed.", escape.Count(c.Total().Imported, "finding"), escape.Line(c.Report.File)), ""},
		render.Table(c), remarks(c.Report.Notes), remarks(render.Changes(c)), []string{""},
	)}
	switch into := filepath.Dir(w.Dir); {
	case len(w.rest) > 0:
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
		if path := flow.Shown(into); path != pipeline.DefaultFolder {
			command += " " + escape.Line(path)
		}
		done.Lines = append(done.Lines, "To merge two or more campaigns: "+command)
	}
	return done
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
