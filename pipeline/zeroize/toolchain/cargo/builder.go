package cargo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/pelletier/go-toml/v2"

	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/installed"
)

// The limits of a build. The memory is the address space of each process.
const (
	buildTimeout = time.Hour
	Memory       = 32 << 30
)

// The folders in a Builder's Dir.
const (
	treeName    = "tree"
	targetName  = "target"
	recordsName = "records"
)

// Builder builds some packages of a workspace for their MIR. It builds a mirror of the audited tree, since stable cargo
// has no way to keep its lock file elsewhere.
type Builder struct {
	*Toolchain
	Workspace *Workspace
	Packages  []*Package
	// Top is the folder to mirror, which holds the workspace. Dir is ours, for the mirror and all that is built.
	Top, Dir string
	// Unconfined gives build scripts and macros the user's rights.
	Unconfined bool
}

func (b *Builder) tree() string { return filepath.Join(b.Dir, treeName) }

// mirrored returns the place of a file in the mirror. One from elsewhere stays where it is.
func (b *Builder) mirrored(path string) string {
	if !paths.Inside(b.Top, path) {
		return filepath.Clean(path)
	}
	return paths.Absolute(b.tree(), paths.Relative(b.Top, path))
}

// Original is the reverse of mirrored, for a file as a run of rustc names it.
func (b *Builder) Original(r *Record, file string) string {
	file = paths.Absolute(r.Dir, file)
	// The folder that rustc reports as its own has no links in it.
	for _, tree := range []string{b.tree(), paths.Real(b.tree())} {
		if paths.Inside(tree, file) {
			return paths.Absolute(b.Top, paths.Relative(tree, file))
		}
	}
	return file
}

func (b *Builder) mirroredManifest() string {
	return b.mirrored(filepath.Join(b.Workspace.Root, ManifestName))
}

// mirror starts from nothing, because build scripts have been in the last one and cargo is about to run there unconfined.
func (b *Builder) mirror(only *Enabled) error {
	replaced := map[string][]byte{}
	copied := []string{filepath.Join(b.Workspace.Root, LockName)}
	dirs := []string{b.Workspace.Root}
	for _, p := range b.Workspace.Members {
		dirs = append(dirs, p.Dir())
		// A new copy of its root makes cargo build a target again, whatever the times of its files say.
		for _, target := range p.Targets {
			copied = append(copied, target.Root)
		}
	}
	for _, dir := range dirs {
		manifest, err := b.manifest(dir, only)
		if err != nil {
			return err
		}
		replaced[paths.Relative(b.Top, filepath.Join(dir, ManifestName))] = manifest
	}
	for _, file := range copied {
		// Cargo says what is wrong with a file that cannot be read, if it needs it.
		if data, err := input.ReadIn(b.Top, paths.Relative(b.Top, file)); err == nil {
			replaced[paths.Relative(b.Top, file)] = data
		}
	}
	if err := errors.Join(os.RemoveAll(b.tree()), os.RemoveAll(home(b.Dir))); err != nil {
		return err
	}
	return Mirror(b.Top, b.tree(), replaced)
}

// MissingError says that the dependencies cannot be had offline.
type MissingError struct{ error }

// supply makes the mirror and has cargo find its dependencies. If that fails, it tries without the optional ones that are off.
func (b *Builder) supply(features Features, find func() error) (err error) {
	enabled := b.Workspace.Enable(b.Packages, features)
	for _, only := range []*Enabled{nil, &enabled} {
		if err := b.mirror(only); err != nil {
			return err
		}
		if err = find(); err == nil {
			return nil
		}
	}
	return MissingError{err}
}

// CheckDependencies fails with a MissingError if a build would. It runs none of the crate's code.
func (b *Builder) CheckDependencies(ctx context.Context, features Features) error {
	return b.supply(features, func() error {
		_, err := b.Run(ctx, "fetch", "--offline", "--manifest-path", b.mirroredManifest())
		return err
	})
}

// Settings returns the crate's own cargo settings, which may hold flags and vendored sources. The nearest comes last, and wins.
func (b *Builder) Settings() []string {
	manifest := filepath.Join(b.Workspace.Root, ManifestName)
	files := slices.Concat(FilesAbove(manifest, ".cargo/config.toml"), FilesAbove(manifest, ".cargo/config"))
	slices.Reverse(files)
	return slices.DeleteFunc(files, func(file string) bool { return !paths.Inside(b.Top, file) })
}

// HasOwnSources reports whether those settings replace a source or patch a crate. Only the build itself reads them.
func (b *Builder) HasOwnSources() bool {
	return slices.ContainsFunc(b.Settings(), func(file string) bool {
		var settings struct{ Source, Patch, Paths any }
		data, err := input.ReadIn(b.Top, paths.Relative(b.Top, file))
		return err == nil && toml.Unmarshal(data, &settings) == nil &&
			(settings.Source != nil || settings.Patch != nil || settings.Paths != nil)
	})
}

func (b *Builder) readable() []string {
	readable := slices.Concat([]string{b.Top}, installed.Files(b.Rustc))
	for _, p := range b.Workspace.Members {
		for _, d := range p.Dependencies {
			if d.Path != "" && d.Kind != "dev" {
				readable = append(readable, d.Path)
			}
		}
	}
	return readable
}

func (b *Builder) command(features Features) []string {
	args := []string{
		b.Path, "build", "--offline", "--keep-going", "--message-format=json-diagnostic-short", "--workspace",
		"--manifest-path", b.mirroredManifest(), "--target", b.Host,
	}
	for _, p := range b.Workspace.Members {
		if !slices.Contains(b.Packages, p) {
			args = append(args, "--exclude", p.Name)
		}
	}
	for _, file := range b.Settings() {
		args = append(args, "--config", b.mirrored(file))
	}
	return slices.Concat(args, ProfileFlags(), features.flags())
}

// ProfileFlags have cargo build quickly, and without the checks that a release lacks.
func ProfileFlags() (flags []string) {
	for _, setting := range []string{"opt-level=0", "debug=false", "debug-assertions=false", "overflow-checks=false", "incremental=false"} {
		flags = append(flags, "--config", "profile.dev."+setting)
	}
	return flags
}

// Build leaves MIR and a record for each crate that compiles. What goes wrong in the crate or in cargo is part of the result.
func (b *Builder) Build(ctx context.Context, features Features) (*Build, error) {
	self, err := os.Executable()
	if err == nil {
		err = b.clear()
	}
	if err != nil {
		return nil, input.Explain(b.Dir, err)
	}
	var messages bytes.Buffer
	box := sandbox.Command{
		Dir: b.Dir, StartIn: installed.NeutralDir(), Args: b.command(features), Stdout: &messages,
		Readable: append(b.readable(), self), Timeout: buildTimeout, Memory: Memory,
	}
	run := b.runUnconfined
	// A crate that has vendored its dependencies builds although they cannot be found.
	var missing error
	if b.Unconfined {
		missing = b.CheckDependencies(ctx, features)
	} else {
		run = sandbox.Run
		b.Confine(&box)
		missing = b.supply(features, func() error { return b.Supply(ctx, &box, b.mirroredManifest(), "--offline") })
	}
	if _, ok := errors.AsType[MissingError](missing); missing != nil && !ok {
		return &Build{Failure: missing}, ctx.Err()
	}
	target := filepath.Join(b.Dir, targetName)
	box.Env = append(box.Env, "RUSTC="+b.Rustc, "RUSTC_WRAPPER="+self, "RUSTC_WORKSPACE_WRAPPER=",
		recordsVariable+"="+filepath.Join(b.Dir, recordsName), "CARGO_TARGET_DIR="+target, "CARGO_BUILD_BUILD_DIR="+target)
	result, err := run(ctx, box)
	if err != nil {
		return &Build{Failure: err}, ctx.Err()
	}
	if missing != nil && messages.Len() == 0 {
		return &Build{Failure: missing}, nil
	}
	build := b.Last()
	build.read(b, result, &messages)
	return build, b.keep(build)
}

// runUnconfined gives the command the user's environment, and ignores its limits but for that of time.
func (b *Builder) runUnconfined(ctx context.Context, box sandbox.Command) (sandbox.Result, error) {
	limited, cancel := context.WithTimeout(ctx, box.Timeout)
	defer cancel()
	var output bytes.Buffer
	cmd := exec.CommandContext(limited, box.Args[0], box.Args[1:]...)
	cmd.Dir, cmd.Env = box.StartIn, slices.Concat(b.outside.Environ(), quietEnv, box.Env)
	cmd.Stdout, cmd.Stderr = box.Stdout, &output
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	if cmd.ProcessState == nil || ctx.Err() != nil {
		return sandbox.Result{}, cmp.Or(ctx.Err(), err)
	}
	return sandbox.Result{ExitCode: new(cmd.ProcessState.ExitCode()), TimedOut: limited.Err() != nil, Output: output.String()}, nil
}
