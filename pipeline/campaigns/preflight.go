package campaigns

import (
	"context"
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	"auditdesk/pipeline/campaigns/roster"
	"auditdesk/pipeline/campaigns/rulings"
)

// mostLines bounds the lines of one kind in the preflight. STATE.md and the campaign list have them all.
const mostLines = 8

// mostNames bounds a list within a line.
const mostNames = 4

func (r *Run) check(name string, state model.CheckState, problem *model.Problem) model.Check {
	return model.CheckOf(name, state, r.Reworded(problem))
}

// Preflight checks the settings, and reads the campaigns.
func (r *Run) Preflight(ctx context.Context, answers model.Answers, report func(model.Check)) error {
	r.reset()
	if err := r.checkSettings(report); err != nil {
		return err
	}
	report(model.Running("Campaigns", "reading "+wording.Count(len(r.found.Dirs), "campaign")))
	loaded, err := roster.Load(ctx, r.Paths, r.found, r.out, answers)
	if err != nil {
		report(model.CheckOf("Campaigns", model.CheckFailed, err))
		return err
	}
	r.Roster = loaded
	err = r.checkCampaigns(report)
	for _, check := range slices.Concat(r.noticeChecks(), r.reviewChecks(), r.rulingChecks(answers), r.branchChecks()) {
		report(check)
	}
	return err
}

// reset forgets what an earlier preflight has read.
func (r *Run) reset() {
	r.before, r.ancestry = readWritten(r.out), map[string]bool{}
	r.Issues.suggestions = map[*campaigns.Finding]Suggestion{}
}

// checkCampaigns lets a person go on to the list where that can put things right. Nothing is written until it has.
func (r *Run) checkCampaigns(report func(model.Check)) error {
	faults, problem := r.Roster.Faults(), r.Roster.Ready()
	state := model.CheckFailed
	listCanMend := len(r.Roster.Entries) >= 2 || len(r.found.Dirs) == 0
	if r.Mode.Interactive && listCanMend {
		state = model.CheckWarned
	}
	summary := model.Passed("Campaigns", r.Summary())
	if len(faults) > 0 {
		summary.State = model.CheckWarned
		summary.Detail += "; " + wording.Count(len(faults), "fault") + " to mend first"
	} else if problem != nil {
		summary = r.check("Campaigns", state, problem)
	}
	report(summary)
	for _, check := range r.listed("Input", state, faults) {
		report(check)
	}
	if problem == nil || state == model.CheckWarned {
		return nil
	}
	return r.Reworded(problem)
}

// Summary counts the campaigns that count, and their findings.
func (r *Run) Summary() string {
	uncounted := 0
	for _, c := range r.Roster.Included() {
		uncounted += len(c.NoticesOf(campaigns.NotCounted))
	}
	summary := wording.Count(len(r.Roster.Included()), "campaign") + ", " + wording.Count(len(r.Roster.Findings()), "confirmed finding")
	if uncounted > 0 {
		summary += fmt.Sprintf(", %d not counted", uncounted)
	}
	return summary
}

func (r *Run) listed(name string, state model.CheckState, problems []*model.Problem) []model.Check {
	var checks []model.Check
	for i, problem := range problems {
		if i == mostLines && state != model.CheckFailed {
			rest := fmt.Sprintf("and %d more, on the campaign list", len(problems)-i)
			return append(checks, model.Check{Name: name, State: state, Detail: rest})
		}
		checks = append(checks, r.check(name, state, problem))
	}
	return checks
}

func (r *Run) noticeChecks() []model.Check {
	var problems []*model.Problem
	for _, e := range r.Roster.Entries {
		for _, notice := range e.Notices {
			if e.Included && (notice.Kind == campaigns.Disagreement || notice.Kind == campaigns.Remark) {
				problems = append(problems, &model.Problem{File: e.File(notice), Cause: notice.Text, Remedy: notice.Remedy})
			}
		}
	}
	return slices.Concat(r.listed("Search", model.CheckWarned, r.Roster.Passed), r.listed("Input", model.CheckWarned, problems))
}

func (r *Run) reviewChecks() []model.Check {
	var problems []*model.Problem
	var unreviewed []string
	for _, c := range r.Roster.Included() {
		if c.Unfinished != "" {
			problems = append(problems, &model.Problem{Cause: c.Name + " is unfinished: " + c.Unfinished})
		}
		switch {
		case c.Scan && c.Unpaid:
			cause := c.Name + " is a scanner's output that nobody has reviewed, and is unpaid"
			problems = append(problems, &model.Problem{Cause: cause, Remedy: "The campaign list can change that"})
		case c.Unreviewed:
			unreviewed = append(unreviewed, c.Name)
		}
	}
	if unreviewed != nil {
		subject := wording.Some(unreviewed, mostNames) + wording.Agree(len(unreviewed), " was", " were")
		problems = slices.Insert(problems, 0, &model.Problem{Cause: subject + " taken as reported and not reviewed"})
	}
	checks := r.listed("Review", model.CheckWarned, problems)
	if commits := campaigns.Commits(r.Roster.Included()); len(commits) > 1 {
		detail := "the campaigns audited different commits: " + wording.Some(commits, mostNames)
		checks = append(checks, model.Warned("Commits", detail, "Check that they cover the same code, or leave one out"))
	}
	return checks
}

// rulingChecks points out the rulings that have no effect, as after a slip in an id.
func (r *Run) rulingChecks(answers model.Answers) []model.Check {
	strays := slices.Concat(rulings.Read(r.Roster.Renamed(answers), r.Roster.Findings(), roster.KindList).Strays, r.Roster.Strays())
	if len(strays) == 0 {
		return nil
	}
	names := wording.Each(strays, func(d model.Decision) string {
		ids := wording.Each(d.Subjects, func(s model.Subject) string { return s.ID })
		return d.Kind + " of " + wording.Some(ids, 1)
	})
	detail := "not followed, as nothing that counts has that id: " + wording.Some(names, mostNames)
	return []model.Check{model.Warned("Rulings", detail, "A finding is named as campaign/id, and has to be Confirmed in its own campaign")}
}

// Offered names the campaigns that only another branch has, and that do not count.
func (r *Run) Offered() []string {
	var names []string
	for _, e := range r.Roster.Entries {
		if e.Branch != "" && !e.Included {
			names = append(names, e.Name+" on "+e.Branch)
		}
	}
	return names
}

func (r *Run) branchChecks() []model.Check {
	const name = "Other branches"
	search := r.Roster.Search
	var checks []model.Check
	for _, gap := range search.Gaps {
		checks = append(checks, model.Warned(name, gap, "Check for yourself that no campaign lies there"))
	}
	switch offered := r.Offered(); {
	case offered != nil:
		remedy := "Take in what belongs on the campaign list"
		if r.Mode.Interactive && !r.Roster.Question().Open() {
			remedy += "; esc goes back to it"
		}
		checks = append(checks, model.Warned(name, "not counted: "+wording.Some(offered, mostNames), remedy))
	case len(search.Checkouts) > 0:
		checks = append(checks, model.Passed(name, fmt.Sprintf("no further campaign in %s and %s",
			wording.Count(search.Branches, "branch", "branches"), wording.Count(search.Worktrees, "other worktree"))))
	case checks == nil:
		checks = append(checks, model.Passed(name, "none, as this is no git repository"))
	}
	return checks
}
