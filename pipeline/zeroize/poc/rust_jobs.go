package poc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/rust"
	"auditdesk/pipeline/zeroize/analyze/rust/project"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/pipeline/zeroize/poc/rustpoc"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
	"auditdesk/pipeline/zeroize/toolchain/installed"
)

// IsRust reports whether the job's finding is about Rust.
func (j Job) IsRust() bool {
	return j.Finding.Language == zeroize.Rust || filepath.Ext(j.Finding.Location.File) == ".rs"
}

// releaseLevel is that of cargo's release profile.
const releaseLevel = "O3"

// rustJob completes the job of a Rust finding.
func (p *Plan) rustJob(job Job) Job {
	job.Obstacle = rustpoc.Obstacle(job.Finding)
	if rustpoc.IsField(job.Finding) {
		owner, _, _ := strings.Cut(strings.ReplaceAll(job.Finding.Object.Name, "::", "."), ".")
		job.Target.Function = "the drop of " + owner
	}
	if !harness.FromOptimiser(job.Finding.Category) {
		job.Target.Level = releaseLevel
	}
	return job
}

func (j Job) rustTarget() rustpoc.Target {
	return rustpoc.Target{Finding: j.Finding, Name: j.Target.Name, Title: j.Target.Title, Level: j.Target.Level, Setup: j.Target.Setup}
}

// openCrates takes up the build of the analysis, or builds again if that is gone.
func (r *runner) openCrates(ctx context.Context) error {
	if r.crates != nil {
		return nil
	}
	if r.Basis == nil || r.Config.Zeroize.CargoManifest == "" {
		return errors.New("the crate is not here")
	}
	toolchain, err := cargo.FindToolchain(ctx, installed.Outside{r.Repo, r.Workdir})
	if err != nil {
		return err
	}
	built, err := project.Open(ctx, toolchain, r.Repo, r.Workdir, r.Config)
	if err != nil {
		return err
	}
	if err := built.Resume(ctx, r.Basis.Units[rust.BasisUnit].Digest); err != nil {
		return err
	}
	r.crates = &rustpoc.Prover{
		Project: built, Sandbox: r.buildSandbox(), Timeout: r.timeout(), Memory: r.memory(), Tries: r.Config.PoCs.Tries,
	}
	return nil
}

func (r *runner) closeCrates() {
	if r.crates != nil {
		r.crates.Close()
	}
}

func (r *runner) runRust(ctx context.Context, job Job) outcome {
	if err := r.openCrates(ctx); err != nil {
		return job.postponed(err)
	}
	proof, err := r.crates.Prove(ctx, job.rustTarget())
	if err != nil {
		return job.failed(err)
	}
	o, t := job.begin(), job.Target
	o.files = append([]model.File{{Path: t.Name + ".rs", Data: []byte(proof.Source)}}, rustpoc.Runtime()...)
	o.entry.File, o.validation.File = t.Name+".rs", t.Name+".rs"
	o.entry.Language = zeroize.Rust
	o.entry.CompileOpt = "-" + t.Level
	o.entry.TargetFunction = proof.Function
	o.entry.Technique = techniques[harness.Stack]
	if job.Finding.Heap || rustpoc.IsField(job.Finding) {
		o.entry.Technique = techniques[harness.Heap]
	}
	if proof.BuildError != "" {
		o.validation.Result, o.validation.Output = zeroize.CompileFailure, proof.BuildError
		return o
	}
	o.entry.MakefileTarget = t.Name
	o.entry.Notes = fmt.Sprintf("Calls %s, built by %s, then searches memory for the value that %s held.",
		proof.Function, proof.Build, job.Finding.Object.Name)
	o.files = append(o.files, model.File{Path: t.Name + ".mk", Data: rustRule(t.Name, proof, r.Repo)})
	o.ran(proof.Run.ExitCode, proof.Run.Output, verifyRust(job, proof))
	return o
}

// rustRule is the part of the Makefile for one PoC.
func rustRule(name string, proof rustpoc.Proof, repo string) []byte {
	var words []string
	for _, arg := range proof.Command {
		words = append(words, word(arg, repo))
	}
	return fmt.Appendf(nil, ".PHONY: %[1]s\n%[1]s:\n\troot=$${ROOT:-%s}; %s\n", name, quote(repo), strings.Join(words, " "))
}

// tryRust is trySetup for a Rust finding.
func (r *runner) tryRust(ctx context.Context, job Job) (string, error) {
	defer r.closeCrates()
	err := r.openCrates(ctx)
	if err == nil {
		err = r.crates.Compiles(ctx, job.rustTarget())
	}
	if refusal, refused := errors.AsType[rustpoc.BuildError](err); refused {
		complaint := cmp.Or(cargo.FirstError(string(refusal)), string(refusal))
		return complaint[max(strings.Index(complaint, "error"), 0):], nil
	}
	return "", err
}
