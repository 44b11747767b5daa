package zeroize

import (
	"context"
	"fmt"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/workdir"
	render "auditdesk/render/zeroize"
	"auditdesk/ui/app/flow"
)

func (r *run) findingsStep() flow.Step {
	step := flow.Step{Name: "Findings", Overview: r.overview, Actions: []flow.Action{r.browseAction()}, Passing: r.job == pocsStage}
	if r.job != assembleStage {
		step.Work = r.findings
	}
	return step
}

// findings runs the analysis if it is due, and leaves the interim findings on disk for the PoCs to refer to.
func (r *run) findings(ctx context.Context, report func(model.Progress)) error {
	if r.due && len(r.chosen) == 0 {
		return &model.Problem{
			Cause:  "there is no C or C++ here to analyse, and " + rustComesFromPlugin,
			Remedy: fmt.Sprintf("The preflight has passed: let the plugin go on in %s, then run `auditdesk zeroize --workdir %[1]s`", r.dir),
		}
	}
	if r.env.DryRun || !r.due && r.dir.Has(zeroize.FindingsFile) && r.dir.Has(zeroize.IDMappingFile) {
		return nil
	}
	if r.due {
		if err := r.analyse(ctx, report); err != nil {
			return err
		}
	}
	files, err := render.Files(r.gated)
	if err == nil {
		err = r.dir.Write(files...)
	}
	if err != nil {
		return err
	}
	return r.dir.Complete(len(r.gated.Assembled), workdir.PhaseInterim)
}

func (r *run) analyse(ctx context.Context, report func(model.Progress)) error {
	var before zeroize.Collection
	if r.gated != nil {
		before = r.gated.Collection
	}
	redo, err := r.dir.BeginRedo(before, r.chosen)
	if err != nil {
		return err
	}
	if _, err := analyze.Run(ctx, analyze.Request{Repo: r.root, Workdir: string(r.dir), Units: r.chosen, Config: r.config}, report); err != nil {
		return err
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
		r.notices = append(r.notices, "The findings have changed, so the earlier PoC results are set aside in "+workdir.PreviousDir+"/.")
	}
	return r.dir.Complete(len(r.gated.Assembled), workdir.PhaseSource, workdir.PhaseCompiler)
}
