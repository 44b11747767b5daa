package rust

import (
	"context"
	"errors"
	"os"
	"strings"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/rust/project"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
)

const (
	ifTrusted   = "If you trust the crate, pass --unconfined-build"
	ifMissing   = "Run `cargo fetch` in the crate's folder, since the build is offline"
	ifNoCargo   = "Install stable Rust, as from https://rustup.rs, or leave Rust out with --languages c,cpp"
	cannotFetch = "has dependencies that are not on this machine: "
)

// checker makes the checks of a workspace. None of them runs its code.
type checker struct {
	*analyze.Preflight
	manifest  string
	toolchain *cargo.Toolchain
	project   *project.Project
	// canConfine is sandbox.Available, outside tests.
	canConfine func(context.Context) error
}

func check(ctx context.Context, p *analyze.Preflight) error {
	return (&checker{Preflight: p, canConfine: sandbox.Available}).all(ctx)
}

// all only warns where there is C to analyse too. The crates then become gaps.
func (c *checker) all(ctx context.Context) error {
	c.manifest = c.Config.Zeroize.CargoManifest
	if err := c.Check("Cargo manifest", c.readManifest); err != nil {
		return err
	}
	for _, each := range []struct {
		name string
		do   func(context.Context) (string, error)
	}{{"Rust toolchain", c.findToolchain}, {"Crates", c.listCrates}, {"Dependencies", c.findDependencies}, {"Confinement", c.confinement}} {
		failed := false
		err := c.Check(each.name, func() (string, error) {
			detail, err := each.do(ctx)
			problem, isProblem := errors.AsType[*model.Problem](err)
			failed = isProblem
			if failed && c.Config.Zeroize.CompileDB != "" {
				err = analyze.Warning{Detail: paths.Short(c.Repo, problem.File) + " " + problem.Cause, Remedy: problem.Remedy}
			}
			return detail, err
		})
		if err != nil || failed {
			return err
		}
	}
	return nil
}

func (c *checker) readManifest() (string, error) {
	_, err := input.Read(c.manifest)
	return paths.Short(c.Repo, c.manifest), err
}

func (c *checker) findToolchain(ctx context.Context) (detail string, err error) {
	if c.toolchain, err = cargo.FindToolchain(ctx, c.Untrusted()); err != nil {
		return "", &model.Problem{File: "cargo", Cause: "does not run: " + err.Error(), Remedy: ifNoCargo}
	}
	return "rustc " + c.toolchain.Release, nil
}

func (c *checker) listCrates(ctx context.Context) (detail string, err error) {
	if c.project, err = project.Open(ctx, c.toolchain, c.Repo, string(c.Dir), c.Config); err != nil {
		return "", &model.Problem{File: c.manifest, Cause: "is refused by cargo: " + err.Error(), Remedy: "Mend the manifest"}
	}
	packages := c.project.Packages
	if len(packages) == 0 {
		return "", &model.Problem{File: c.manifest, Cause: "has only excluded packages and macros", Remedy: "Narrow --exclude"}
	}
	if unknown := c.project.Features.Unknown(packages); len(unknown) > 0 {
		return "", &model.Problem{File: c.manifest, Cause: "has no feature " + strings.Join(unknown, " or "), Remedy: "Check --features"}
	}
	return wording.Some(wording.Each(packages, func(p *cargo.Package) string { return p.Name }), 4), nil
}

func (c *checker) findDependencies(ctx context.Context) (string, error) {
	scratch, err := os.MkdirTemp("", "auditdesk-cargo-")
	if err != nil {
		return "", input.Explain(os.TempDir(), err)
	}
	defer os.RemoveAll(scratch)
	c.project.Dir = scratch
	err = c.project.CheckDependencies(ctx, c.project.Features)
	switch _, missing := errors.AsType[cargo.MissingError](err); {
	case err == nil:
		return "all are on this machine", nil
	case missing && c.project.HasOwnSources():
		return "the crate's own settings say where they are", nil
	case missing:
		return "", &model.Problem{File: c.manifest, Cause: cannotFetch + strings.TrimSuffix(err.Error(), "."), Remedy: ifMissing}
	}
	return "", &model.Problem{File: c.manifest, Cause: "cannot be prepared for the build: " + err.Error(), Err: err}
}

func (c *checker) confinement(ctx context.Context) (string, error) {
	if c.Config.Zeroize.UnconfinedBuild {
		return "none: build scripts and macros run with all your rights", nil
	}
	if err := c.canConfine(ctx); err != nil {
		return "", &model.Problem{File: c.manifest, Cause: "cannot be built confined here: " + err.Error(), Remedy: ifTrusted}
	}
	return "build scripts and macros run confined", nil
}
