package importer

import (
	"fmt"
	"slices"

	"auditdesk/model/importer"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/importer"
	"auditdesk/render/escape"
	render "auditdesk/render/importer"
	"auditdesk/ui/app/flow"
)

func (w *workflow) unwritten() []string {
	var lines []string
	for _, r := range w.Reviews {
		if len(r.Entries) > 0 {
			heading := wording.Count(len(r.Entries), "finding") + " in " + escape.Line(r.Report.File) + ". Nothing is imported yet."
			lines = slices.Concat(lines, []string{heading, ""}, render.Table(&r.Campaign), remarks(notes(r)), []string{""})
		}
	}
	return lines
}

func (w *workflow) done() flow.Done {
	done := flow.Done{Lines: w.inFull()}
	if w.env.Interactive {
		done.Lines = w.inBrief()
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
			Key: mergeKey, Label: "merge campaigns", Help: "Merge the campaigns in " + into + ", and score the auditors",
			Do: func() (flow.Outcome, error) { return flow.Outcome{Start: w.next.merge(w.env, w.Into())}, nil },
		}}
	}
	return done
}

// inFull is for a run without screens, where nobody has seen the counts and the notes.
func (w *workflow) inFull() (lines []string) {
	for _, r := range w.Reviews {
		c := &r.Campaign
		lines = slices.Concat(lines, []string{headline(r), ""}, render.Table(c),
			remarks(notes(r)), remarks(render.Rejections(c)), remarks(render.Changes(c)), []string{""})
	}
	return lines
}

// inBrief has a line for each campaign, or only their sum where they would fill the screen, and then what the user changed.
func (w *workflow) inBrief() []string {
	const mostRows = 10
	table := render.Overview(w.Campaigns())
	if len(table) > mostRows {
		table = table[:2]
	}
	var changes []string
	findings := 0
	for _, r := range w.Reviews {
		findings += r.Total().Imported
		for _, change := range render.Changes(&r.Campaign) {
			if len(w.Reviews) > 1 {
				change = r.Name + ": " + change
			}
			changes = append(changes, change)
		}
	}
	first := headline(w.Reviews[0])
	if len(w.Reviews) > 1 {
		first = fmt.Sprintf("%s from %d reports, taken as reported and not reviewed.", wording.Count(findings, "finding"), len(w.Reviews))
	}
	return slices.Concat([]string{first, ""}, table, remarks(changes), []string{""})
}

func headline(r *pipeline.Review) string {
	where := "the campaign " + r.Name
	if r.Split() {
		where = wording.Count(len(r.Campaigns), "campaign")
	}
	findings := wording.Count(r.Total().Imported, "finding")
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
