package poc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze/names"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/pipeline/zeroize/poc/plugin"
	"auditdesk/pipeline/zeroize/poc/rustpoc"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/installed"
	"auditdesk/pipeline/zeroize/toolchain/shipped"
)

// scratchName lies beside the PoC folder, so that a relative path means the same from both.
const scratchName = ".poc-scratch"

func (p *Plan) scratch() string { return p.dir().Join(scratchName) }

// makeScratch also clears what a killed run has left.
func (p *Plan) makeScratch() error {
	if err := errors.Join(os.RemoveAll(p.scratch()), os.Mkdir(p.scratch(), 0o700)); err != nil {
		return input.Explain(p.scratch(), err)
	}
	return nil
}

func (p *Plan) timeout() time.Duration {
	return time.Duration(p.Config.PoCs.TimeoutSeconds) * time.Second
}

func (p *Plan) buildTimeout() time.Duration {
	return time.Duration(p.Config.PoCs.BuildTimeoutSeconds) * time.Second
}

func (p *Plan) memory() uint64 { return uint64(p.Config.PoCs.MemoryMiB) << 20 }

// buildSandbox is where a compiler, make or cargo works on a PoC.
func (p *Plan) buildSandbox() sandbox.Command {
	return sandbox.Command{Dir: p.scratch(), Readable: p.auditedTree(), Timeout: p.buildTimeout(), Memory: 4 * p.memory()}
}

// auditedTree returns the repository as what a PoC may read. Its path can come from someone else's work directory,
// so it has to hold the source file of a finding.
func (p *Plan) auditedTree() []string {
	for _, f := range p.Findings {
		file := paths.Real(paths.Absolute(p.Repo, f.Location.File))
		isSource := clang.IsSource(file) || filepath.Ext(file) == ".rs"
		if _, err := os.Stat(file); err == nil && isSource && paths.Inside(paths.Real(p.Repo), file) {
			return []string{p.Repo}
		}
	}
	return nil
}

type runner struct {
	*Plan
	// unconfined says why nothing can run. The project and its compilers are set up when first needed.
	unconfined error
	project    *harness.Project
	toolchain  *shipped.Toolchain
	crates     *rustpoc.Prover
}

// run does these jobs of the plan and saves each as it ends, so that a run that is cancelled can be taken up again.
// The caller has the user's consent. A PoC that fails in any way is a result, not an error.
func (p *Plan) run(ctx context.Context, jobs []Job, report func(model.Progress)) error {
	if err := p.makeScratch(); err != nil {
		return err
	}
	defer os.RemoveAll(p.scratch())
	r, start := &runner{Plan: p, unconfined: sandbox.Available(ctx)}, time.Now()
	defer r.closeCrates()
	for i, job := range jobs {
		progress := model.Progress{Label: "PoC for " + job.Finding.ID + ": " + job.Finding.Object.Name, Done: i, Total: len(jobs)}
		if i > 0 {
			progress.Left = time.Since(start) / time.Duration(i) * time.Duration(len(jobs)-i)
		}
		report(progress)
		o := r.do(ctx, job)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		o.validation.MadeFrom = p.stamp(job, o)
		if err := p.save(o); err != nil {
			return err
		}
		progress.Log = p.tidy(job.Finding.ID + ": " + o.summary())
		report(progress)
	}
	return nil
}

func (o outcome) summary() string {
	v := o.validation
	switch {
	case v.Result == zeroize.NoPoC:
		return "no PoC: " + v.Output
	case !v.CompileSuccess:
		return "the PoC did not compile"
	case o.review.Verified:
		return strings.ReplaceAll(string(v.Result), "_", " ") + ", verified"
	}
	reason, _, _ := strings.Cut(o.review.Notes, "\n")
	return strings.ReplaceAll(string(v.Result), "_", " ") + ", unverified: " + reason
}

func (r *runner) do(ctx context.Context, job Job) outcome {
	switch {
	case job.Obstacle != "":
		return job.without(job.Obstacle)
	case r.unconfined != nil:
		return job.postponed(r.unconfined)
	case job.Plugin != nil:
		return r.runPlugin(ctx, job)
	case job.IsRust():
		return r.runRust(ctx, job)
	}
	target, err := r.target(ctx, job)
	if err != nil {
		return job.postponed(err)
	}
	// The search for arguments and the learning may each overrun by one run, and three more follow them.
	limited, cancel := context.WithTimeout(ctx, r.buildTimeout()+7*r.timeout())
	defer cancel()
	proof, err := r.project.Prove(limited, target)
	if err := cmp.Or(limited.Err(), err); err != nil {
		return job.failed(err)
	}
	return r.proven(job, proof)
}

func (r *runner) openProject(ctx context.Context) error {
	if r.project != nil {
		return nil
	}
	c, outside := r.Config, installed.Outside{r.Repo, r.Workdir}
	ours, err := clang.Find(ctx, c.Analysis.Clang, outside...)
	if err != nil {
		return err
	}
	r.toolchain = shipped.Open(ctx, ours, r.Units, c.Zeroize.OptLevels, outside)
	var units []shipped.Build
	for _, u := range r.Units {
		// A unit whose flags cannot be read is reported by the job that is about it.
		if build, err := r.toolchain.Of(ctx, u); err == nil {
			units = append(units, build)
		}
	}
	r.project = harness.NewProject(ctx, ours, units, harness.Options{
		Timeout: r.timeout(), Memory: r.memory(), Tries: c.PoCs.Tries, Libraries: c.PoCs.Libraries, Readable: r.auditedTree(),
		WipeWords: slices.Concat(c.PoCs.NoStubWords, c.Analysis.WipeWords, c.Zeroize.ApprovedWipeFuncs),
		Secrecy:   secrecy(names.New(c)), Sandbox: r.buildSandbox(), Homes: r.homes(),
	})
	return nil
}

// homes returns the files of the units that define each symbol.
func (r *runner) homes() map[string][]string {
	if r.Basis == nil {
		return nil
	}
	homes := map[string][]string{}
	for _, u := range r.Units {
		for _, symbol := range r.Basis.Units[u.Hash].Defines {
			homes[symbol] = append(homes[symbol], u.File)
		}
	}
	return homes
}

// secrecy reads names as the analysis does.
func secrecy(judge *names.Judge) func(string) harness.Secrecy {
	return func(name string) harness.Secrecy {
		meaning := judge.Of(name)
		switch {
		case meaning.Sensitive():
			return harness.Secret
		case meaning.Public, meaning.Output, meaning.Input:
			return harness.Public
		}
		return harness.Unmarked
	}
}

// target completes the job's, and sees to it that there is a project to build it in.
func (r *runner) target(ctx context.Context, job Job) (harness.Target, error) {
	err := r.openProject(ctx)
	if err == nil {
		job.Target.Build, err = r.toolchain.Of(ctx, job.unit)
	}
	return job.Target, err
}

func (j Job) begin() outcome {
	f := j.Finding
	o := outcome{validation: validation{Validation: zeroize.Validation{FindingID: f.ID, Category: f.Category}}}
	if j.Plugin != nil {
		o.validation.File = j.Plugin.File
		return o
	}
	o.validation.Fingerprint = j.fingerprint()
	o.entry = &zeroize.PoC{
		FindingID: f.ID, Category: f.Category, TargetFunction: f.Function, TargetVariable: f.Object.Name,
		SourceFile: f.Location.File, Generator: generator,
	}
	return o
}

// without is the outcome of a job that has no PoC.
func (j Job) without(reason string) outcome {
	o := j.begin()
	o.validation.Result, o.validation.Output = zeroize.NoPoC, reason
	if o.entry != nil {
		o.entry.Supported, o.entry.Reason = new(false), reason
	}
	return o
}

// postponed is the outcome of a job that this machine cannot run. Another run tries again.
func (j Job) postponed(cause error) outcome {
	o := j.without("cannot be run here: " + cause.Error())
	o.validation.Retry, o.validation.Fingerprint = true, ""
	return o
}

// failed is the outcome of a job whose prover has returned an error.
func (j Job) failed(err error) outcome {
	if errors.Is(err, context.DeadlineExceeded) {
		return j.postponed(errors.New("its build was stopped at the limit of poc_build_timeout_seconds"))
	}
	if _, unsupported := errors.AsType[harness.Unsupported](err); unsupported {
		return j.without(err.Error())
	}
	return j.postponed(err)
}

// ran fills in how a PoC that compiled ended.
func (o *outcome) ran(exitCode *int, output string, review zeroize.Review) {
	v := &o.validation
	v.CompileSuccess = true
	v.ExitCode, v.Output = exitCode, output
	o.review = &review
	switch {
	case exitCode != nil && *exitCode == 0:
		v.Result = zeroize.Exploitable
	case exitCode != nil && *exitCode == 1:
		v.Result = zeroize.NotExploitable
	default:
		v.Result = zeroize.Inconclusive
	}
}

var techniques = map[harness.Place]string{harness.Stack: "stack_scan", harness.Heap: "heap_scan", harness.Spilled: "spill_scan"}

func (r *runner) proven(job Job, proof harness.Proof) outcome {
	o, t := job.begin(), job.Target
	if len(proof.Files) > 0 {
		o.files = slices.Concat(proof.Files, harness.Runtime())
		o.entry.File, o.validation.File = proof.Files[0].Path, proof.Files[0].Path
		o.entry.CompileOpt = "-" + t.Level
		o.entry.Technique = techniques[proof.Facts.Place]
		o.entry.TargetFunction = proof.Facts.Function
	}
	if proof.BuildError != "" {
		o.validation.Result, o.validation.Output = zeroize.CompileFailure, proof.BuildError
		return o
	}
	o.recipe, o.libraries = proof.Recipe, proof.Libraries
	o.entry.MakefileTarget = t.Name
	o.entry.Notes = fmt.Sprintf("Calls %s, built by %s, on a private stack, then looks for the value that %s held in a twin build.",
		proof.Facts.Function, proof.Facts.Build, t.Variable)
	o.files = append(o.files, model.File{Path: t.Name + ".mk", Data: rule(t.Name, proof.Recipe, r.Repo)})
	o.ran(proof.Run.ExitCode, proof.Run.Output, verify(job, proof))
	return o
}

// Finish writes what follows from all results together: the Makefile and the regression tests.
func (p *Plan) Finish() error {
	set, err := p.dir().PoCs(p.Folder(), "")
	if err != nil || !set.Ran {
		return err
	}
	var built []string
	for _, e := range set.Entries {
		if e.Manifest.Generator == generator && e.CompileSuccess && plugin.IsPlainTarget(e.Manifest.MakefileTarget) {
			built = append(built, e.Manifest.MakefileTarget)
		}
	}
	if len(built) > 0 {
		err = p.writeMakefile(built)
	}
	if err != nil || !p.Config.Zeroize.EnableRuntimeTests {
		return err
	}
	return p.writeTests(set.Entries)
}
