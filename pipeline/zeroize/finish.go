package zeroize

import (
	"context"
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/git"
	"auditdesk/pipeline/zeroize/assemble"
	"auditdesk/pipeline/zeroize/workdir"
)

// Files returns the reports and the PoC results, as far as the task has them.
func (r *Run) Files(context.Context) (files []model.File, err error) {
	if !r.Analysed() {
		return nil, nil
	}
	if r.Task != PoCsStage {
		r.Audit.RepoInGit = git.PathInCheckout(r.Audit.Repo)
		files, err = r.Render.Reports(r.Audit)
		files = r.Dir.Absorb(files)
	}
	if err != nil || r.Interim || r.otherResults() != "" {
		return files, err
	}
	entries, err := assemble.FinalResults(r.Audit)
	if err != nil || entries == nil {
		return files, err
	}
	results, err := r.Render.FinalResults(r.Audit, entries)
	return append(files, results), err
}

// Analysed is false for a run that has only made its checks, as a dry run on a new directory has.
func (r *Run) Analysed() bool { return r.Audit != nil && !r.due }

// Reports says whether the run's files include the final report.
func (r *Run) Reports() bool { return r.Audit.Final && r.Task != PoCsStage }

// Finish notes in the work directory how far the run has come.
func (r *Run) Finish() error {
	r.finished = true
	if r.Mode.DryRun || !r.Analysed() {
		return nil
	}
	if err := r.Dir.Remove(zeroize.ErrorReportFile); err != nil {
		return err
	}
	if r.Reports() {
		if err := r.Dir.SaveLedger(assemble.Reported(r.gated)); err != nil {
			return err
		}
	}
	return r.record(true)
}

// record brings orchestrator-state.json up to date; written says that this task's own files are on disk.
func (r *Run) record(written bool) error {
	open := slices.ContainsFunc(r.reviews, func(review Review) bool { return review.Question.Open() && review.Question.Required })
	return r.Dir.Record(workdir.Outcome{
		Findings: len(r.Audit.Assembled),
		Settled:  written && r.Audit.Final && !open,
		Reported: written && r.Reports(),
	})
}

// Unfinished reports whether the run has stopped early, and left a directory behind.
func (r *Run) Unfinished() bool {
	return !r.finished && r.Dir != "" && (r.Dir.Stage() != workdir.Empty || r.Dir.Has(zeroize.FailureFile))
}

// FindingsError is how the gate fails an audit with findings at or above FailOn.
type FindingsError struct {
	Count int
	Limit zeroize.Severity
	// New is set where only the findings that a baseline lacks were counted.
	New bool
}

func (e *FindingsError) Error() string {
	count := wording.Count(e.Count, "finding is", "findings are")
	if e.New {
		count = wording.Count(e.Count, "new or worsened finding is", "new or worsened findings are")
	}
	return fmt.Sprintf("%s at or above %s, the limit of --fail-on", count, e.Limit)
}

// Gate is nil where the audit passes the gate that FailOn sets, or there is none.
func (r *Run) Gate() error {
	if r.FailOn == "" {
		return nil
	}
	if failing := assemble.AtOrAbove(r.Audit, r.FailOn); len(failing) > 0 {
		return &FindingsError{Count: len(failing), Limit: r.FailOn, New: r.baseline != nil}
	}
	if r.Audit.Blind() {
		return &model.Problem{
			Cause:  "no part of the analysis succeeded, so --fail-on cannot pass",
			Remedy: "See the gaps in " + zeroize.NotesFile,
		}
	}
	if gaps := slices.Concat(r.Audit.Gaps(), r.Audit.Skipped); len(gaps) > 0 && !r.AllowGaps {
		return &model.Problem{
			Cause:  fmt.Sprintf("--fail-on cannot pass with %s in the analysis, such as %s", wording.Count(len(gaps), "gap"), gaps[0]),
			Remedy: "Close each gap in " + zeroize.NotesFile + ", name its path with --exclude, or pass --allow-gaps",
		}
	}
	return nil
}
