package zeroize

import (
	"errors"
	"slices"

	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	pipeline "auditdesk/pipeline/zeroize"
	render "auditdesk/render/zeroize"
	"auditdesk/ui/app/flow"
)

func (w *workflow) done() flow.Done {
	switch {
	case w.Mode.DryRun && !w.Analysed():
		return flow.Done{Lines: []string{"Dry run: the checks passed, and nothing was analysed or written."}}
	case w.Task == pipeline.PreflightStage && w.Mode.Interactive:
		next := "The preflight has passed. Go on with: auditdesk zeroize --workdir " + flow.Shown(string(w.Dir))
		return flow.Done{Lines: []string{next, w.whereLine()}}
	case w.Task == pipeline.PreflightStage:
		return flow.Done{Lines: []string{w.whereLine()}}
	}
	failure := w.Gate()
	if _, failing := errors.AsType[*pipeline.FindingsError](failure); failing {
		failure = &flow.Exit{Status: flow.StatusFindings, Message: failure.Error()}
	}
	return flow.Done{Lines: w.results(), Actions: []flow.Action{w.browseAction(false)}, Err: failure}
}

func (w *workflow) results() []string {
	lines := []string{render.Headline(w.Audit)}
	if w.Audit.Final && len(w.Audit.Assembled) > 0 {
		lines = append(lines, "PoCs: "+render.PoCStatus(w.Audit)+".")
	}
	if w.Audit.Changes != nil {
		lines = append(lines, render.Changes(w.Audit.Changes))
	}
	if gaps := len(w.Audit.Gaps()); gaps > 0 {
		lines = append(lines, "The analysis is incomplete: "+zeroize.NotesFile+" lists "+wording.Count(gaps, "gap")+".")
	}
	if skipped := slices.Concat(w.Audit.Skipped, w.Audit.PoCs.Skipped); len(skipped) > 0 {
		unread := wording.Count(len(skipped), "entry or file", "entries or files")
		lines = append(lines, "Could not be read: "+unread+", listed in "+zeroize.NotesFile+".")
	}
	if len(w.Audit.Lapsed) > 0 {
		lines = append(lines, "Counted again, because the verdict no longer holds: "+wording.Some(w.Audit.Lapsed, 5)+".")
	}
	lines = append(lines, w.Notices...)
	switch {
	case w.Mode.DryRun:
	case w.Reports():
		lines = append(lines, "Report: "+flow.Shown(w.Dir.Join(zeroize.FinalReportFile)))
	case w.Dir.Has(zeroize.FinalReportFile):
		lines = append(lines, zeroize.FinalReportFile+" is from an earlier run; `auditdesk zeroize assemble` brings it up to date.")
	}
	return append(lines, w.whereLine())
}

func (w *workflow) whereLine() string { return "Workdir: " + string(w.Dir) }
