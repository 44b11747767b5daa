package zeroize

import (
	"context"
	"fmt"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/workdir"
)

// findings runs the analysis if it is due, and leaves the interim findings on disk for the PoCs to refer to.
func (r *Run) findings(ctx context.Context, report func(model.Progress)) error {
	if r.due && len(r.chosen) == 0 {
		return &model.Problem{
			Cause:  "there is no C or C++ here to analyse, and " + RustComesFromPlugin,
			Remedy: fmt.Sprintf("The preflight has passed: let the plugin go on in %s, then run `auditdesk zeroize --workdir %[1]s`", r.Dir),
		}
	}
	if r.Mode.DryRun || !r.due && r.Dir.Has(zeroize.FindingsFile) && r.Dir.Has(zeroize.IDMappingFile) {
		return nil
	}
	if r.due {
		if err := r.analyse(ctx, report); err != nil {
			return err
		}
	}
	files, err := r.Render.Reports(r.gated)
	if err == nil {
		err = r.Dir.Write(files...)
	}
	if err != nil {
		return err
	}
	return r.Dir.Complete(len(r.gated.Assembled), workdir.PhaseInterim)
}

func (r *Run) analyse(ctx context.Context, report func(model.Progress)) error {
	var before zeroize.Collection
	if r.gated != nil {
		before = r.gated.Collection
	}
	redo, err := r.Dir.BeginRedo(before, r.chosen)
	if err != nil {
		return err
	}
	request := analyze.Request{Repo: r.root, Workdir: string(r.Dir), Units: r.chosen, Config: r.config}
	for _, a := range analyzers {
		if a.Run == nil || !a.Applies(&r.config.Zeroize) {
			continue
		}
		if err := a.Run(ctx, request, report); err != nil {
			return err
		}
	}
	if err := r.load(); err != nil {
		return err
	}
	r.due = false
	outdated, err := redo.End(r.gated.Collection)
	if err != nil {
		return err
	}
	if outdated {
		r.Notices = append(r.Notices, "The findings have changed, so the earlier PoC results are set aside in "+workdir.PreviousDir+"/.")
	}
	return r.Dir.Complete(len(r.gated.Assembled), workdir.PhaseSource, workdir.PhaseCompiler)
}
