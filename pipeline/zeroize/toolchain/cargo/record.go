package cargo

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/sandbox"
)

// Record is one run of rustc. The records are to Rust what a compile database is to C: later steps replay them without cargo.
// The crate's build scripts could have written one, so it is only ever replayed as the build itself ran.
type Record struct {
	Crate string
	// Package is the folder of its manifest, and Dir that in which rustc ran.
	Package, Dir string
	// Primary is set for a package that was asked for, and Program for one of its binaries.
	Primary, Program bool
	Args, Env        []string
	// Bin is a program's name as the manifest has it.
	Bin string
	// Opaque is set for a dependency that is too large to have MIR.
	Opaque bool
	// Output is the path of what rustc wrote, without an ending.
	Output string
	// Sources are the files that it read, from Dir. The first is the crate's root.
	Sources []string
}

// options returns the values of a flag that begin with a prefix, without that.
func (r *Record) options(flag, prefix string) []string {
	var values []string
	for i := 1; i < len(r.Args); i++ {
		if value, ok := strings.CutPrefix(r.Args[i], prefix); ok && r.Args[i-1] == flag {
			values = append(values, value)
		}
	}
	return values
}

func (r *Record) option(flag, prefix string) string { return strings.Join(r.options(flag, prefix), "") }

// ID names the record among those of a build.
func (r *Record) ID() string { return filepath.Base(r.Output) }

// Features returns those that the crate was compiled with.
func (r *Record) Features() []string {
	features := r.options("--cfg", "feature=")
	for i, quoted := range features {
		features[i] = strings.Trim(quoted, `"`)
	}
	return features
}

// Externs returns the IDs of the crates that this one uses. A macro's crate has no record.
func (r *Record) Externs() []string {
	var ids []string
	for _, extern := range r.options("--extern", "") {
		// zeroize=/target/deps/libzeroize-94395a.rmeta
		_, path, _ := strings.Cut(extern, "=")
		ids = append(ids, strings.TrimPrefix(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "lib"))
	}
	return ids
}

// LevelFlag is rustc's for an optimisation level such as O2.
func LevelFlag(level string) string { return "-Copt-level=" + strings.TrimPrefix(level, "O") }

// Replay is a run of rustc on a crate with some of its source changed.
type Replay struct {
	// Box has the folder to work in, which has to be empty, and the limits.
	Box sandbox.Command
	// Sources replace files of the audited tree, by their absolute paths. They have to lie under the Builder's Top.
	Sources map[string][]byte
	// Flags have to give the crate's type, the level and what to emit.
	Flags []string
	// Unconfined is for a build that ran so.
	Unconfined bool
}

// Replay compiles a crate again, against the dependencies that its build has left. The output goes to the folder of the Box.
func (b *Builder) Replay(ctx context.Context, r *Record, replay Replay) (sandbox.Result, error) {
	box, overlay := replay.Box, filepath.Join(replay.Box.Dir, treeName)
	replaced := map[string][]byte{}
	for file, data := range replay.Sources {
		replaced[paths.Relative(b.Top, file)] = data
	}
	if err := Mirror(b.Top, overlay, replaced); err != nil {
		return sandbox.Result{}, err
	}
	box.StartIn = paths.Absolute(overlay, paths.Relative(b.Top, b.Workspace.Root))
	box.Args = slices.Concat([]string{b.Rustc}, r.settings(), replay.Flags, []string{"--out-dir", box.Dir})
	box.Env = slices.Concat(r.Env, []string{unstableFlags})
	box.Readable = slices.Concat(box.Readable, b.readable(), []string{b.Dir})
	if replay.Unconfined {
		return b.runUnconfined(ctx, box)
	}
	b.Confine(&box)
	return sandbox.Run(ctx, box)
}

// settings are the arguments less those that say what to make and where to put it.
func (r *Record) settings() []string {
	var args []string
	for i := 0; i < len(r.Args); i++ {
		flag, _, _ := strings.Cut(r.Args[i], "=")
		value, _, _ := strings.Cut(strings.Join(r.Args[i+1:min(i+2, len(r.Args))], ""), "=")
		switch {
		case flag == "--crate-type", flag == "--out-dir", flag == "-C" && slices.Contains([]string{"extra-filename", "lto"}, value):
			i++
		case flag != "--emit" && flag != "--error-format" && flag != "--json":
			// A library is compiled against the metadata of its dependencies, and a program needs their code.
			if library, ok := strings.CutSuffix(r.Args[i], ".rmeta"); ok {
				args = append(args, library+".rlib")
			} else {
				args = append(args, r.Args[i])
			}
		}
	}
	return append(args, "--error-format=short", "-Cdebug-assertions=off", "-Coverflow-checks=off")
}
