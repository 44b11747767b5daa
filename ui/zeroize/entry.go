// Package zeroize is the workflow that audits code for secrets left in memory.
package zeroize

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/pipeline/zeroize/preflight"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
	"auditdesk/pipeline/zeroize/workdir"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// Entry is the workflow's command, its row on the home screen and its demo.
func Entry() flow.Entry {
	return flow.Entry{Name: "zeroize", Command: command, Offer: offer, Demo: demo}
}

var stageWords = map[workdir.Stage]string{
	workdir.Checked:  "its preflight has passed",
	workdir.Analysed: "its analysis is done",
	workdir.PoCsRun:  "its PoCs have run",
	workdir.Reported: "its report is written",
}

func offer(env *flow.Env, dir string) flow.Offer {
	o := flow.Offer{Title: "Audit how secrets are wiped from memory"}
	start := func(opts options) { o.Start = func() *flow.Workflow { return newRun(env, opts).workflow() } }
	if stage := workdir.Dir(dir).Stage(); stage != workdir.Empty {
		o.Status = "This is a work directory, and " + stageWords[stage] + "; goes on from there"
		start(options{workdir: dir})
		return o
	}
	if last, ok := workdir.Unfinished(dir); ok {
		o.Status = fmt.Sprintf("Resumes the run in %s: %s", last, stageWords[last.Stage()])
		start(options{workdir: string(last)})
		return o
	}
	compileDB, manifest := preflight.Inputs(dir, env.Config.Zeroize)
	if compileDB == "" && manifest == "" {
		o.Status = "No " + compiledb.Name + " or Cargo.toml here. " + strings.ReplaceAll(compiledb.Remedy, "`", "")
		return o
	}
	var found []string
	for _, path := range []string{compileDB, manifest} {
		if path != "" {
			found = append(found, compiledb.Relative(dir, path))
		}
	}
	o.Status = "Found " + escape.Join(found)
	if manifest != "" {
		o.Status += "; " + rustComesFromPlugin
	}
	start(options{repo: dir})
	return o
}

// demo analyses the sample project where PoCs can be built and run, and otherwise reviews a stored run on it.
func demo(env *flow.Env, dir string) *flow.Workflow {
	ctx := context.Background()
	_, err := clang.Find(ctx, env.Config.Analysis.Clang)
	lacking := "clang"
	if err == nil {
		err, lacking = sandbox.Available(ctx), "the sandbox for PoCs"
	}
	if err == nil {
		return newRun(env, options{
			repo: filepath.Join(dir, "project"), workdir: filepath.Join(dir, "live"),
			// The sample is ours, so without a person to ask its PoCs may run.
			runPoCs:  !env.Interactive,
			settings: func(z *settings) { z.MCPMode, z.CompileDB, z.CargoManifest = configs.MCPOff, "", "" },
		}).workflow()
	}
	w := newRun(env, options{workdir: filepath.Join(dir, "stored")}).workflow()
	checks := w.Preflight
	w.Preflight = func(ctx context.Context, answers model.Answers, report func(model.Check)) error {
		report(model.Check{Name: "Demo", State: model.CheckPassed, Detail: "without " + lacking + ", this goes on from a stored analysis of the sample project"})
		return checks(ctx, answers, report)
	}
	return w
}
