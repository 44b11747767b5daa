package poc

import (
	"context"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/poc/plugin"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/installed"
)

// planPlugin takes up those PoCs of the plugin's manifest that have not run.
func (p *Plan) planPlugin(entries []zeroize.PoCEntry) {
	for _, e := range entries {
		i := slices.IndexFunc(p.Findings, func(f zeroize.Finding) bool { return f.ID == e.FindingID })
		due := e.Unrun || e.Retry || retryInFirstRelease(e)
		if i < 0 || !due || e.Manifest.Generator == generator || !p.Config.Zeroize.WantsPoC(p.Findings[i].Category) {
			continue
		}
		job := Job{Finding: p.Findings[i], Plugin: &e.Manifest, Source: e.Source}
		job.Obstacle = job.pluginPoC().Obstacle()
		if job.Obstacle == "" && !job.pluginPoC().IsRust() {
			// Without one, make says so and the PoC has not compiled.
			data, _ := p.readSource("Makefile")
			p.Makefile = input.Text(data)
		}
		p.Jobs = append(p.Jobs, job)
	}
}

// retryInFirstRelease reads a result that was stored before there was a field for that.
func retryInFirstRelease(e zeroize.PoCEntry) bool {
	return e.Result == zeroize.NoPoC && strings.HasPrefix(e.Output, "cannot be run here: ")
}

func (j Job) pluginPoC() plugin.PoC { return plugin.PoC{PoC: *j.Plugin, Source: j.Source} }

// Commands returns the shell commands that build and run a PoC of the plugin's.
func (j Job) Commands() []string {
	build, run := j.pluginPoC().Commands()
	return []string{build, run}
}

func (r *runner) runPlugin(ctx context.Context, job Job) outcome {
	root, folder := r.sourceRoot()
	place := plugin.Runner{
		Root: root, Folder: folder, Build: r.buildSandbox(), Timeout: r.timeout(), Memory: r.memory(),
		Outside: installed.Outside{r.Repo, r.Workdir},
	}
	place.Build.Readable = append(place.Build.Readable, r.headers(ctx, job.Finding)...)
	attempt, err := place.Run(ctx, job.pluginPoC())
	if err != nil {
		return job.postponed(err)
	}
	o := job.begin()
	if attempt.BuildError != "" {
		o.validation.Result, o.validation.Output = zeroize.CompileFailure, attempt.BuildError
		return o
	}
	want, _ := level(job.Finding)
	o.ran(attempt.Run.ExitCode, attempt.Run.Output, plugin.Verify(job.pluginPoC(), attempt, job.Finding, want))
	return o
}

// headers returns what a finding's unit includes, some of which may lie outside the audited tree.
// Where that cannot be told, the PoC's build says what it lacks.
func (r *runner) headers(ctx context.Context, f zeroize.Finding) []string {
	i := slices.IndexFunc(r.Units, func(u zeroize.Unit) bool { return u.File == paths.Absolute(r.Repo, f.Location.File) })
	if i < 0 || r.openProject(ctx) != nil {
		return nil
	}
	unit, err := clang.Clean(r.Units[i].Directory, r.Units[i].File, r.Units[i].Arguments)
	if err != nil {
		return nil
	}
	return r.toolchain.Clang.Sources(ctx, unit)
}
