// Package zeroize is the workflow that audits code for secrets left in memory.
package zeroize

import (
	"fmt"
	"path/filepath"
	"strings"

	"auditdesk/pipeline/compiledb"
	"auditdesk/pipeline/preflight"
	"auditdesk/pipeline/workdir"
	"auditdesk/render/text"
	"auditdesk/ui/flow"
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
	o.Status = "Found " + text.Join(found)
	if manifest != "" {
		o.Status += "; " + rustComesFromPlugin
	}
	start(options{repo: dir})
	return o
}

func demo(env *flow.Env, dir string) *flow.Workflow {
	return newRun(env, options{repo: filepath.Join(dir, "project"), workdir: filepath.Join(dir, "live")}).workflow()
}
