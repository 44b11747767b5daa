package rust

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/store"
	"auditdesk/pipeline/zeroize/analyze"
)

const (
	manifestName = "Cargo.toml"
	lockName     = "Cargo.lock"
)

// checker makes the checks of a crate.
type checker struct{ *analyze.Preflight }

func (p checker) check(ctx context.Context) error {
	manifest := p.Config.Zeroize.CargoManifest
	if err := p.Check("Cargo manifest", func() (string, error) {
		_, err := input.Read(manifest)
		return paths.Short(p.Repo, manifest), err
	}); err != nil {
		return err
	}
	if err := p.Check("cargo +nightly", func() (string, error) {
		version, err := p.cargo(ctx, nil, "--version")
		if err != nil {
			return "", &model.Problem{
				File: "cargo +nightly", Cause: "does not run: " + err.Error(),
				Remedy: "Install it with `rustup toolchain install nightly`, or leave Rust out with --languages c,cpp",
			}
		}
		return version, nil
	}); err != nil {
		return err
	}
	return p.Check("cargo check", func() (string, error) {
		err := p.cargoCheck(ctx)
		if _, told := errors.AsType[*model.Problem](err); err != nil && !told {
			err = &model.Problem{File: manifest, Cause: "fails `cargo +nightly check`: " + err.Error(), Remedy: "Make it build on a current nightly, with its dependencies in reach"}
		}
		return "passes", err
	})
}

// cargoCheck keeps the target folder and the lock file, which cargo would make or update, out of the audited tree.
func (p checker) cargoCheck(ctx context.Context) error {
	scratch := p.Dir.Join("cargo")
	if p.DryRun {
		var err error
		if scratch, err = os.MkdirTemp("", "auditdesk-cargo-"); err != nil {
			return input.Explain(os.TempDir(), err)
		}
		defer os.RemoveAll(scratch)
	}
	if err := p.copyLock(ctx, scratch); err != nil {
		return err
	}
	// Cargo has had two ways to move the lock file. One that knows neither refuses the -Z flag, and writes nothing.
	lock := filepath.Join(scratch, lockName)
	quoted, _ := json.Marshal(lock) // A JSON string is a TOML string.
	moved := []string{"-Zlockfile-path", "--config", "resolver.lockfile-path=" + string(quoted)}
	if help, _ := p.cargo(ctx, nil, "check", "--help"); strings.Contains(help, "--lockfile-path") {
		moved = []string{"-Zunstable-options", "--lockfile-path", lock}
	}
	target := filepath.Join(scratch, "target")
	args := append([]string{"check", "--manifest-path", p.Config.Zeroize.CargoManifest, "--target-dir", target, "--message-format", "short"}, moved...)
	_, err := p.cargo(ctx, []string{"CARGO_BUILD_BUILD_DIR=" + target}, args...)
	return err
}

// copyLock lets the check use the versions that the workspace pins.
func (p checker) copyLock(ctx context.Context, scratch string) error {
	root, err := p.cargo(ctx, nil, "locate-project", "--workspace", "--message-format", "plain", "--manifest-path", p.Config.Zeroize.CargoManifest)
	if err != nil {
		return err
	}
	data, err := input.Read(filepath.Join(filepath.Dir(root), lockName))
	if errors.Is(err, fs.ErrNotExist) {
		return store.Replace(scratch)
	}
	if err != nil {
		return err
	}
	return store.Replace(scratch, model.File{Path: lockName, Data: data})
}

// cargo runs the nightly cargo in the crate's folder. Its error is cargo's first.
func (p checker) cargo(ctx context.Context, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "cargo", append([]string{"+nightly"}, args...)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = filepath.Dir(p.Config.Zeroize.CargoManifest), &stderr, time.Second
	cmd.Env = append(append(cmd.Environ(), "RUSTUP_AUTO_INSTALL=0", "CARGO_TERM_COLOR=never"), env...)
	out, err := cmd.Output()
	if err == nil {
		return strings.TrimSpace(string(out)), nil
	}
	var first string
	for line := range strings.Lines(stderr.String()) {
		if first == "" && (strings.HasPrefix(line, "error") || strings.Contains(line, ": error")) {
			first = strings.TrimSpace(line)
		}
	}
	return "", errors.New(cmp.Or(first, err.Error()))
}
