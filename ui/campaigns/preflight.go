package campaigns

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/pipeline/campaigns/roster"
	"auditdesk/render/escape"
)

// mostLines bounds the lines of one kind in the preflight. STATE.md and the campaign list have them all.
const mostLines = 8

// reworded shortens the path in a problem.
func (w *workflow) reworded(err error) error {
	problem, ok := errors.AsType[*model.Problem](err)
	if !ok {
		return err
	}
	shown := *problem
	shown.File = w.shown(problem.File)
	return &shown
}

func (w *workflow) check(name string, state model.CheckState, problem *model.Problem) model.Check {
	detail := &model.Problem{File: w.shown(problem.File), Cause: problem.Cause}
	return model.Check{Name: name, State: state, Detail: detail.Error(), Remedy: problem.Remedy}
}

func (w *workflow) preflight(ctx context.Context, answers model.Answers, report func(model.Check)) error {
	if err := w.checkSettings(report); err != nil {
		return err
	}
	report(model.Check{Name: "Campaigns", State: model.CheckRunning, Detail: "reading " + escape.Count(len(w.found.Dirs), "campaign")})
	loaded, err := roster.Load(ctx, w.Paths, w.found, w.out, answers)
	if err != nil {
		report(model.Check{Name: "Campaigns", State: model.CheckFailed, Detail: err.Error()})
		return err
	}
	w.roster = loaded
	err = w.checkCampaigns(report)
	for _, check := range slices.Concat(w.noticeChecks(), w.reviewChecks(), w.branchChecks()) {
		report(check)
	}
	return err
}

func (w *workflow) checkSettings(report func(model.Check)) error {
	if problem, ok := errors.AsType[*model.Problem](w.Config.Validate()); ok {
		if strings.HasPrefix(problem.Cause, "pot") {
			problem.Remedy = "Pass an amount such as --pot 100000"
		}
		report(w.check("Settings", model.CheckFailed, problem))
		return problem
	}
	pot, similar := w.Config.Campaigns.Rules().Pot, w.Config.Dedup.MergeSimilar
	check := model.Check{Name: "Settings", State: model.CheckPassed, Detail: "a pot of " + pot.String()}
	if similar {
		check.Detail += "; alike texts merge"
	}
	if last, err := pipeline.Read(w.out); err == nil {
		var flags []string
		if was := last.Campaigns.Rules().Pot; was != pot {
			flags = append(flags, "--pot "+last.Campaigns.Pot)
		}
		if last.Dedup.MergeSimilar != similar {
			flags = append(flags, strings.TrimSuffix(fmt.Sprintf("--merge-similar=%t", !similar), "=true"))
		}
		if flags != nil {
			check.State = model.CheckWarned
			check.Detail += "; the written reports used other settings"
			check.Remedy = "To keep those, pass " + strings.Join(flags, " ")
		}
	}
	report(check)
	return nil
}

// checkCampaigns lets a person go on to the list where that can put things right. Nothing is written until it has.
func (w *workflow) checkCampaigns(report func(model.Check)) error {
	faults, problem := w.roster.Faults(), w.roster.Ready()
	state := model.CheckFailed
	if w.env.Interactive && (len(w.roster.Entries) >= 2 || len(w.found.Dirs) == 0) {
		state = model.CheckWarned
	}
	summary := model.Check{Name: "Campaigns", State: model.CheckPassed, Detail: w.summary()}
	if len(faults) > 0 {
		summary.State = model.CheckWarned
		summary.Detail += "; " + escape.Count(len(faults), "fault") + " to mend first"
	} else if problem != nil {
		summary = w.check("Campaigns", state, problem)
	}
	report(summary)
	for _, check := range w.listed("Input", state, faults) {
		report(check)
	}
	if problem == nil || state == model.CheckWarned {
		return nil
	}
	return w.reworded(problem)
}

func (w *workflow) summary() string {
	uncounted := 0
	for _, c := range w.roster.Included() {
		uncounted += len(c.NoticesOf(campaigns.NotCounted))
	}
	summary := escape.Count(len(w.roster.Included()), "campaign") + ", " + escape.Count(len(w.roster.Findings()), "confirmed finding")
	if uncounted > 0 {
		summary += fmt.Sprintf(", %d not counted", uncounted)
	}
	return summary
}

func (w *workflow) listed(name string, state model.CheckState, problems []*model.Problem) []model.Check {
	var checks []model.Check
	for i, problem := range problems {
		if i == mostLines && state != model.CheckFailed {
			return append(checks, model.Check{Name: name, State: state, Detail: fmt.Sprintf("and %d more, on the campaign list", len(problems)-i)})
		}
		checks = append(checks, w.check(name, state, problem))
	}
	return checks
}

func (w *workflow) noticeChecks() []model.Check {
	var problems []*model.Problem
	for _, e := range w.roster.Entries {
		for _, notice := range e.Notices {
			if e.Included && (notice.Kind == campaigns.Disagreement || notice.Kind == campaigns.Remark) {
				problems = append(problems, &model.Problem{File: e.File(notice), Cause: notice.Text, Remedy: notice.Remedy})
			}
		}
	}
	return slices.Concat(w.listed("Search", model.CheckWarned, w.roster.Passed), w.listed("Input", model.CheckWarned, problems))
}

func (w *workflow) reviewChecks() []model.Check {
	var problems []*model.Problem
	for _, c := range w.roster.Included() {
		if c.Unfinished != "" {
			problems = append(problems, &model.Problem{Cause: c.Name + " is unfinished: " + c.Unfinished})
		}
		if c.Unreviewed {
			problems = append(problems, &model.Problem{Cause: c.Name + " was taken as reported and not reviewed"})
		}
	}
	checks := w.listed("Review", model.CheckWarned, problems)
	if commits := campaigns.Commits(w.roster.Included()); len(commits) > 1 {
		checks = append(checks, model.Check{
			Name: "Commits", State: model.CheckWarned,
			Detail: "the campaigns audited different commits: " + few(commits),
			Remedy: "Check that they cover the same code, or leave one out",
		})
	}
	return checks
}

func few(names []string) string {
	const most = 4
	if len(names) > most {
		names = append(slices.Clone(names[:most]), fmt.Sprintf("%d more", len(names)-most))
	}
	return escape.Join(names)
}

// offered names the campaigns that only another branch has, and that do not count.
func (w *workflow) offered() []string {
	var names []string
	for _, e := range w.roster.Entries {
		if e.Branch != "" && !e.Included {
			names = append(names, e.Name+" on "+e.Branch)
		}
	}
	return names
}

func (w *workflow) branchChecks() []model.Check {
	const name = "Other branches"
	search := w.roster.Search
	var checks []model.Check
	for _, gap := range search.Gaps {
		checks = append(checks, model.Check{Name: name, State: model.CheckWarned, Detail: gap, Remedy: "Check for yourself that no campaign lies there"})
	}
	switch offered := w.offered(); {
	case offered != nil:
		remedy := "Take in what belongs on the campaign list"
		if w.env.Interactive && !w.roster.Question().Open() {
			remedy += "; esc goes back to it"
		}
		checks = append(checks, model.Check{Name: name, State: model.CheckWarned, Detail: "not counted: " + few(offered), Remedy: remedy})
	case len(search.Checkouts) > 0:
		checks = append(checks, model.Check{Name: name, State: model.CheckPassed, Detail: fmt.Sprintf("no further campaign in %s and %s",
			escape.Count(search.Branches, "branch", "branches"), escape.Count(search.Worktrees, "other worktree"))})
	case checks == nil:
		checks = append(checks, model.Check{Name: name, State: model.CheckPassed, Detail: "none, as this is no git repository"})
	}
	return checks
}
