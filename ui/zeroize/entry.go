// Package zeroize is the workflow that audits code for secrets left in memory.
package zeroize

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/zeroize"
	"auditdesk/ui/app/flow"
)

// Entry is the workflow's command, its row on the home screen and its demo.
func Entry() flow.Entry {
	return flow.Entry{Name: "zeroize", Command: command, Offer: offer, Demo: demo}
}

func offer(env *flow.Env, dir string) flow.Offer {
	o := flow.Offer{Title: "Audit how secrets are wiped from memory"}
	nearby := pipeline.Look(dir, env.Config.Zeroize)
	options := pipeline.Options{Workdir: nearby.Workdir}
	switch {
	case nearby.Workdir == dir:
		o.Status = "This is a work directory, and " + nearby.Progress + "; goes on from there"
	case nearby.Workdir != "":
		o.Status = fmt.Sprintf("Resumes the run in %s: %s", nearby.Workdir, nearby.Progress)
	case nearby.Found == nil && nearby.Buildable:
		options.Repo = dir
		o.Status = "No compile database yet; offers to make one"
	case nearby.Found == nil:
		remedy := strings.ReplaceAll(strings.Join(nearby.Remedies, ", or "), "`", "")
		o.Status = "No " + strings.Join(nearby.Missing, " or ") + " here. " + remedy
		return o
	default:
		options.Repo = dir
		o.Status = "Found " + wording.Join(nearby.Found)
	}
	o.Start = func() *flow.Workflow { return newWorkflow(env, options).flow() }
	return o
}

// demo analyses the sample project where PoCs can be built and run, and otherwise reviews a stored run on it.
func demo(ctx context.Context, env *flow.Env, dir string) *flow.Workflow {
	if lacking := pipeline.Lacking(ctx, env.Config); lacking != "" {
		w := newWorkflow(env, pipeline.Options{Workdir: filepath.Join(dir, "stored"), AsStored: true})
		f := w.flow()
		f.Pipeline = storedDemo{Run: w.Run, lacking: lacking}
		return f
	}
	return newWorkflow(env, pipeline.Options{
		Repo:    filepath.Join(dir, "project"),
		Workdir: filepath.Join(dir, "live"),
		// The sample is ours, so without a person to ask its PoCs may run.
		RunPoCs: !env.Interactive,
		Flags:   func(z *settings) { z.MCPMode, z.CompileDB, z.CargoManifest = configs.MCPOff, "", "" },
	}).flow()
}

// storedDemo says in its preflight why it analyses nothing.
type storedDemo struct {
	*pipeline.Run
	lacking string
}

func (d storedDemo) Preflight(ctx context.Context, answers model.Answers, report func(model.Check)) error {
	report(model.Passed("Demo", "without "+d.lacking+", this goes on from a stored analysis of the sample project"))
	return d.Run.Preflight(ctx, answers, report)
}
