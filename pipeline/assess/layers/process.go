package layers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/survey"
)

// review is layer 7.
func review(f Facts, d *draft) {
	row := assess.Row{
		Action:     "have a review service comment on every pull request",
		Phrase:     "have a review service comment on every pull request, set up in {file}",
		Source:     assess.Source{Path: ".coderabbit.yaml"},
		FirstStep:  "Commit a review service's configuration, such as `.coderabbit.yaml`, with this repository's design rules",
		DoneWhen:   "The latest pull request shows the service's review",
		ScopeFence: "The service's configuration; it does not replace human review",
		Effort:     assess.Small,
	}
	services := f.Survey.Reviewers
	if len(services) == 0 {
		d.say("No review service is configured in tracked files")
		d.lacks(assess.Missing, "no service reviews the design of a change", row)
		return
	}
	for _, service := range services {
		d.say("%s sets up review by %s", d.cite(service), service.What)
	}
	row.Source = services[0].Source
	row.FirstStep = "Open " + wording.Code(row.Source.Path) + ", and look in the latest pull requests for a review by " + services[0].What
	d.lacks(assess.Partial, "it is not confirmed that "+services[0].What+" reviews every change", row)
}

// learning is layer 8.
func learning(f Facts, d *draft) {
	tasks, lessons := f.Survey.Tasks, f.Survey.Lessons
	list := func(hits []survey.Hit) string {
		if len(hits) == 0 {
			return "none found"
		}
		d.cite(hits[0])
		return wording.Codes(wording.Each(hits, func(h survey.Hit) string { return h.What }), 3)
	}
	d.say("Task tooling: %s", list(tasks))
	d.say("Retrospectives, learnings or postmortems: %s", list(lessons))
	status := assess.Partial
	if len(tasks)+len(lessons) == 0 {
		status = assess.Missing
	}
	switch {
	case len(tasks) == 0:
		d.lacks(status, "no backlog or task tooling is tracked", assess.Row{
			Action:     "keep the backlog in the repository",
			Phrase:     "keep the backlog in {file}",
			Source:     assess.Source{Path: "BACKLOG.md"},
			FirstStep:  "Create `BACKLOG.md` with the open work, or with links to where it is tracked",
			DoneWhen:   "The file is committed, and each entry says when it is done",
			ScopeFence: "That file only; start none of the work in it",
			Effort:     assess.Small,
		})
	case len(lessons) == 0:
		d.lacks(status, "no retrospective, learnings or postmortem file is tracked", assess.Row{
			Action:     "record lessons, and the rule that each one changed",
			Phrase:     "record lessons in {file}, with the rule that each one changed",
			Source:     assess.Source{Path: "docs/learnings.md"},
			FirstStep:  "Create `docs/learnings.md` with the last change that went wrong",
			DoneWhen:   "The file is committed, and an entry links to the rule or check that it changed",
			ScopeFence: "That file and the rule it names; no source edits",
			Effort:     assess.Small,
		})
	default:
		d.present("tasks are kept in %s and lessons in %s", wording.Code(tasks[0].What), wording.Code(lessons[0].What))
	}
}

// measuredHabits adds to layer 8 the support that is never enough alone.
func measuredHabits(f Facts, d *draft) {
	var support []string
	if ops := f.AgentOps.Summary; ops != nil && !f.AgentOps.Failed() {
		var have []string
		for name, present := range map[string]bool{"permissions": ops.Permissions, "hooks": ops.Hooks, "routines": ops.Routines} {
			if present {
				have = append(have, name)
			}
		}
		slices.Sort(have)
		support = append(support, cmp.Or(wording.Join(have), "no permissions, hooks or routines")+" for agents are committed")
	}
	if m := f.Markers; m.Available && m.TodoBare+m.TodoLinked > 0 {
		support = append(support, fmt.Sprintf("%s of %s %s to an issue", wording.Whole(m.TodoLinked),
			wording.Count(m.TodoBare+m.TodoLinked, "TODO"), wording.Agree(m.TodoLinked, "links", "link")))
	}
	if len(support) > 0 {
		d.say("As support only: %s", strings.Join(support, "; "))
	}
	if f.AgentOps.Failed() {
		d.say("The settings for agents were not assessed: %s", f.AgentOps.Why())
	}
}
