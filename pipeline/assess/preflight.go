package assess

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/checkout"
	"auditdesk/pipeline/assess/survey"
)

// The names of the checks that are reported more than once.
const (
	checkMeasurements = "Measurements"
	checkRepository   = "Repository"
	checkCommit       = "Commit"
)

func (r *Inputs) checkMeasurements(report func(model.Check)) {
	facts := []string{"software"}
	if r.Archetype.KnowledgeBase() {
		facts[0] = "a knowledge base"
	}
	if r.Scope != "" {
		facts[0] += " in " + r.Scope
	}
	if r.HasCode() {
		facts = append(facts, wording.Count(r.Summary.FilesScored, "file")+" scored")
	}
	if r.Own() {
		facts = append(facts, wording.Count(r.DocGraph.Curated(), "doc"))
	}
	facts = append(facts, wording.Count(len(r.Prescribed), "prescribed action"))
	if !r.Own() {
		measured := "measured by another collector"
		if r.RunDate != "" {
			measured += " on " + r.RunDate
		}
		facts = append(facts, measured)
	}
	report(model.Passed(checkMeasurements, strings.Join(facts, ", ")))
	for _, anomaly := range r.Doubts() {
		report(model.Warned("Collector", cmp.Or(anomaly.Description, anomaly.Code), ""))
	}
	if r.Own() {
		report(r.checkHistory())
	} else {
		r.checkOptionalFiles(report)
	}
}

// checkHistory says what our collector had to go on.
func (r *Inputs) checkHistory() model.Check {
	if !r.Commit.Available {
		return model.Warned(checkCommit, "there is no history to read: "+r.Commit.Why(), "Files are ranked by size and complexity alone")
	}
	return r.checkState()
}

func (r *Inputs) checkOptionalFiles(report func(model.Check)) {
	wanted := []string{assess.DocGraphFile}
	if r.HasCode() {
		wanted = append(wanted, assess.HeatmapFile, assess.StatsFile)
	}
	if lacking := slices.DeleteFunc(wanted, r.Folder.Has); len(lacking) > 0 {
		detail := wording.Join(lacking) + wording.Agree(len(lacking), " is", " are") + " missing"
		report(model.Warned("Optional files", detail, "The report leaves out what would come from there"))
	}
}

// openRepository lists the tracked files, unless our collector has, and surveys them.
func (r *Inputs) openRepository(ctx context.Context, report func(model.Check)) {
	listed := r.Repo != nil
	if !listed {
		var err error
		if r.Repo, err = checkout.Open(ctx, r.Folder.Repo); err != nil {
			r.NoSurvey = err.Error()
			report(model.Warned(checkRepository, r.NoSurvey+", so layers 2 to 8 get no suggestion",
				"Run in the repository that was measured, pass --measure, or judge those layers yourself"))
			return
		}
	}
	r.Survey = survey.Take(r.Repo, r.Scope)
	detail := wording.Count(len(r.Repo.Files), "file")
	if main := r.Survey.Main(); main.Name != "" {
		detail += ", mainly " + main.Name
	}
	report(model.Passed(checkRepository, detail))
	if unread := r.Survey.Unread; len(unread) > 0 {
		report(model.Warned("Tracked files", wording.Some(unread, 3), "The suggestions take no account of what could not be read"))
	}
	if !listed {
		report(r.checkImportedCommit())
	}
}

func short(sha string) string { return sha[:min(len(sha), 12)] }

func (r *Inputs) checkImportedCommit() model.Check {
	measured := cmp.Or(r.Commit.SHA, r.Commit.Short)
	switch {
	case !r.Commit.Available || measured == "":
		return model.Warned(checkCommit, "the measurements name no commit: "+r.Commit.Why(), "")
	case !strings.HasPrefix(r.Repo.Head, measured):
		detail := fmt.Sprintf("measured at %s, but HEAD is %s", short(measured), cmp.Or(short(r.Repo.Head), "not a commit"))
		return model.Warned(checkCommit, detail, "Pass --measure to replace them with current ones")
	}
	return r.checkState()
}

// checkState is the check on measurements that were made at HEAD.
func (r *Inputs) checkState() model.Check {
	c := r.Commit
	detail := "measured at HEAD (" + short(cmp.Or(c.SHA, c.Short)) + ")"
	switch {
	case c.Dirty:
		return model.Warned(checkCommit, detail+" with uncommitted changes", "")
	case c.Behind > 0:
		return model.Warned(checkCommit, detail+", which was "+wording.Count(c.Behind, "commit")+" behind "+c.Upstream, "")
	}
	return model.Passed(checkCommit, detail)
}
