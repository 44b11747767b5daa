package importer

import (
	"fmt"
	"slices"

	"auditdesk/model/importer"
	pipeline "auditdesk/pipeline/importer"
	"auditdesk/render/escape"
	render "auditdesk/render/importer"
	"auditdesk/ui/app/flow"
)

// Next is what follows the import.
type Next struct {
	// Then, if set, returns the workflow that takes over with the campaigns that were written.
	Then  func(campaignDirs []string) *flow.Workflow
	merge Merge
}

// workflow is how an import looks.
type workflow struct {
	*pipeline.Run
	env  *flow.Env
	next Next
}

// New imports the reports in one run.
func New(env *flow.Env, jobs []pipeline.Job, next Next) *flow.Workflow {
	w := &workflow{Run: &pipeline.Run{Jobs: jobs, Render: render.Files}, env: env, next: next}
	f := &flow.Workflow{
		Pipeline:  w.Run,
		Views:     map[string]flow.View{pipeline.StepFindings: w.view()},
		Done:      w.done,
		Unwritten: w.unwritten,
	}
	if next.Then != nil && !env.DryRun {
		f.Then = func() *flow.Workflow { return next.Then(w.Dirs()) }
	}
	return f
}

func (w *workflow) unwritten() []string {
	var lines []string
	for _, r := range w.Reviews {
		if len(r.Entries) > 0 {
			heading := escape.Count(len(r.Entries), "finding") + " in " + escape.Line(r.Report.File) + ". Nothing is imported yet."
			lines = slices.Concat(lines, []string{heading, ""}, render.Table(&r.Campaign), remarks(notes(r)), []string{""})
		}
	}
	return lines
}

func (w *workflow) done() flow.Done {
	var done flow.Done
	for _, r := range w.Reviews {
		c := &r.Campaign
		done.Lines = slices.Concat(done.Lines, []string{headline(r), ""}, render.Table(c),
			remarks(notes(r)), remarks(render.Rejections(c)), remarks(render.Changes(c)), []string{""})
	}
	if w.env.DryRun && w.next.Then != nil {
		done.Lines = append(done.Lines, "A dry run ends here: campaigns can be merged only once they are written.")
	}
	if w.env.DryRun || w.next.merge == nil {
		return done
	}
	command := "auditdesk campaigns"
	into := flow.Shown(w.Into())
	if into != pipeline.DefaultFolder {
		command += " " + escape.Line(into)
	}
	done.Lines = append(done.Lines, "To merge two or more campaigns: "+command)
	if w.env.Interactive {
		done.Actions = []flow.Action{{
			Key: "m", Label: "merge campaigns", Help: "Merge the campaigns in " + into + ", and score the auditors",
			Do: func() (flow.Outcome, error) { return flow.Outcome{Start: w.next.merge(w.env, w.Into())}, nil },
		}}
	}
	return done
}

func headline(r *pipeline.Review) string {
	where := "the campaign " + r.Name
	if r.Split() {
		where = escape.Count(len(r.Campaigns), "campaign")
	}
	findings := escape.Count(r.Total().Imported, "finding")
	line := fmt.Sprintf("%s from %s, taken as reported and not reviewed, in %s.", findings, r.Report.File, where)
	if rejected := r.Rejected(); rejected > 0 {
		line += fmt.Sprintf(" The report itself rejects %d more.", rejected)
	}
	return escape.Line(line)
}

// notes are what the user has to know of a report.
func notes(r *pipeline.Review) []string {
	var lines []string
	if r.Report.Unfinished != "" {
		lines = append(lines, "Unfinished: "+r.Report.Unfinished+".")
	}
	if slices.ContainsFunc(r.Entries, func(e importer.Entry) bool { return e.Judged != importer.Judgement{} }) {
		lines = append(lines, "It shows what the judges decided. When you merge the campaigns, you can take that over.")
	}
	return append(lines, r.Report.Notes...)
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
