package rust

import (
	"context"
	"errors"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
)

// checker makes the checks of a crate.
type checker struct {
	*analyze.Preflight
	manifest string
	cargo    *cargo.Cargo
	// canConfine is sandbox.Available, outside tests.
	canConfine func(context.Context) error
}

func check(ctx context.Context, p *analyze.Preflight) error {
	return (&checker{Preflight: p, canConfine: sandbox.Available}).all(ctx)
}

func (c *checker) all(ctx context.Context) error {
	c.manifest = c.Config.Zeroize.CargoManifest
	if err := c.Check("Cargo manifest", c.readManifest); err != nil {
		return err
	}
	if err := c.Check("cargo +nightly", func() (string, error) { return c.findCargo(ctx) }); err != nil {
		return err
	}
	return c.Check("cargo check", func() (string, error) { return c.builds(ctx) })
}

func (c *checker) readManifest() (string, error) {
	_, err := input.Read(c.manifest)
	return paths.Short(c.Repo, c.manifest), err
}

func (c *checker) findCargo(ctx context.Context) (version string, err error) {
	c.cargo, err = cargo.Find("nightly", c.Untrusted())
	if err == nil {
		version, err = c.cargo.Run(ctx, nil, "--version")
	}
	if err != nil {
		return "", &model.Problem{
			File: "cargo +nightly", Cause: "does not run: " + err.Error(),
			Remedy: "Install it with `rustup toolchain install nightly`, or leave Rust out with --languages c,cpp",
		}
	}
	return version, nil
}

const ifTrusted = "If you trust the crate, pass --unconfined-build"

// builds runs cargo check, and with it the crate's build scripts and macros: confined, unless the user has said otherwise.
func (c *checker) builds(ctx context.Context) (string, error) {
	if c.DryRun {
		return "not run in a dry run, since it runs the crate's build scripts and macros", nil
	}
	if c.Config.Zeroize.UnconfinedBuild {
		return "passes, unconfined", c.explain(c.checkUnconfined(ctx))
	}
	if err := c.canConfine(ctx); err != nil {
		detail := "not run, since its build scripts and macros cannot be confined: " + err.Error()
		return "", analyze.Warning{Detail: detail, Remedy: ifTrusted}
	}
	return "passes, confined", c.explain(c.checkConfined(ctx))
}

// explain turns cargo's complaint into a problem of the manifest.
func (c *checker) explain(err error) error {
	_, isProblem := errors.AsType[*model.Problem](err)
	_, isWarning := errors.AsType[analyze.Warning](err)
	if err == nil || isProblem || isWarning {
		return err
	}
	return &model.Problem{
		File: c.manifest, Cause: "fails `cargo +nightly check`: " + err.Error(),
		Remedy: "Make it build on a current nightly, with its dependencies in reach. If it needs your files or the network, " +
			"and you trust it, pass --unconfined-build",
	}
}
