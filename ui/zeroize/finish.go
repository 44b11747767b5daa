package zeroize

import (
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/assemble"
	"auditdesk/pipeline/zeroize/workdir"
	"auditdesk/render/escape"
	render "auditdesk/render/zeroize"
	"auditdesk/ui/app/flow"
)

func (r *run) files() ([]model.File, error) {
	if r.audit == nil || r.due {
		return nil, nil
	}
	var files []model.File
	var err error
	if r.job != pocsStage {
		files, err = render.Files(r.audit)
	}
	if err != nil || r.interim || r.otherResults() != "" {
		return files, err
	}
	entries, err := assemble.FinalResults(r.audit)
	if err != nil || entries == nil {
		return files, err
	}
	results, err := render.FinalResults(r.audit, entries)
	return append(files, results), err
}

func (r *run) done() (flow.Done, error) {
	r.finished = true
	switch {
	case r.env.DryRun && (r.due || r.job == preflightStage):
		return flow.Done{Lines: []string{"Dry run: the checks passed, and nothing was analysed or written."}}, nil
	case r.job == preflightStage && r.env.Interactive:
		return flow.Done{Lines: []string{"The preflight has passed. Go on with: auditdesk zeroize --workdir " + flow.Shown(string(r.dir)), r.whereLine()}}, nil
	case r.job == preflightStage:
		return flow.Done{Lines: []string{r.whereLine()}}, nil
	}
	done := flow.Done{Lines: r.results(), Actions: []flow.Action{r.browseAction()}, Err: r.verdict()}
	if r.env.DryRun {
		return done, nil
	}
	if err := r.dir.Remove(zeroize.ErrorReportFile); err != nil {
		return done, err
	}
	return done, r.record(true)
}

func (r *run) verdict() error {
	if r.failOn == "" {
		return nil
	}
	if failing := assemble.AtOrAbove(r.audit, r.failOn); len(failing) > 0 {
		return &flow.Exit{
			Status:  flow.StatusFindings,
			Message: fmt.Sprintf("%s at or above %s, the limit of --fail-on", escape.Count(len(failing), "finding is", "findings are"), r.failOn),
		}
	}
	if r.audit.Blind() {
		return &model.Problem{Cause: "no part of the analysis succeeded, so --fail-on cannot pass", Remedy: "See the gaps in " + zeroize.NotesFile}
	}
	return nil
}

func (r *run) reports() bool { return r.audit.Final && r.job != pocsStage }

func (r *run) results() []string {
	lines := []string{render.Headline(r.audit)}
	if r.audit.Final && len(r.audit.Assembled) > 0 {
		lines = append(lines, "PoCs: "+render.PoCStatus(r.audit)+".")
	}
	if gaps := len(r.audit.Gaps()); gaps > 0 {
		lines = append(lines, "The analysis is incomplete: "+zeroize.NotesFile+" lists "+escape.Count(gaps, "gap")+".")
	}
	if skipped := slices.Concat(r.audit.Skipped, r.audit.PoCs.Skipped); len(skipped) > 0 {
		lines = append(lines, "Could not be read: "+escape.Count(len(skipped), "entry or file", "entries or files")+", listed in "+zeroize.NotesFile+".")
	}
	lines = append(lines, r.notices...)
	switch {
	case r.env.DryRun:
	case r.reports():
		lines = append(lines, "Report: "+flow.Shown(r.dir.Join(zeroize.FinalReportFile)))
	case r.dir.Has(zeroize.FinalReportFile):
		lines = append(lines, zeroize.FinalReportFile+" is from an earlier run; `auditdesk zeroize assemble` brings it up to date.")
	}
	return append(lines, r.whereLine())
}

// record brings orchestrator-state.json up to date; written says that this job's own files are on disk.
func (r *run) record(written bool) error {
	open := slices.ContainsFunc(r.reviews, func(review assemble.Review) bool { return review.Question.Open() })
	return r.dir.Record(workdir.Outcome{
		Findings: len(r.audit.Assembled), Settled: written && r.audit.Final && !open, Reported: written && r.reports(),
	})
}

// unfinished reports whether the run has left a directory behind without having said where.
func (r *run) unfinished() bool {
	return !r.finished && r.dir != "" && (r.dir.Stage() != workdir.Empty || r.dir.Has(zeroize.FailureFile))
}

func (r *run) whereLine() string { return "Workdir: " + string(r.dir) }
