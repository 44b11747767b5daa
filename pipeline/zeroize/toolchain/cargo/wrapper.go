package cargo

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// recordsVariable names the folder for records. A program that starts with it set is cargo's RUSTC_WRAPPER.
const recordsVariable = "AUDITDESK_RUSTC_RECORDS"

// unstableFlags lets a stable rustc take -Z flags. Only rustc gets it: a build script that saw it would turn on nightly features.
const unstableFlags = "RUSTC_BOOTSTRAP=1"

var mirFlags = []string{
	"-Zmir-opt-level=0", "-Ztrim-diagnostic-paths=no",
	// The code is judged as a release has it, whatever the profile says.
	"-Copt-level=0", "-Cdebuginfo=0", "-Cdebug-assertions=off", "-Coverflow-checks=off",
}

// maxDependency bounds the source of a dependency whose MIR is asked for. Larger ones are generated, as bindings and field
// arithmetic are, and can print a gigabyte of it.
const maxDependency = 3 << 20

// emitFlags ask for MIR, with lines only where findings can lie.
func emitFlags() []string {
	switch {
	case os.Getenv("CARGO_PRIMARY_PACKAGE") != "":
		return []string{"--emit=mir", "-Zmir-include-spans=on"}
	case sourceSize(filepath.Join(os.Getenv("CARGO_MANIFEST_DIR"), "src")) > maxDependency:
		return nil
	}
	return []string{"--emit=mir", "-Zmir-include-spans=off"}
}

func sourceSize(dir string) (size int64) {
	// What cannot be listed counts for nothing.
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".rs" {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return size
}

// Catching the wrapper here serves every binary that imports the package, tests included.
func init() {
	records := os.Getenv(recordsVariable)
	if records == "" || len(os.Args) < 2 || !strings.HasPrefix(filepath.Base(os.Args[1]), "rustc") {
		return
	}
	err := wrap(records, os.Args[1], os.Args[2:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "error: rustc:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// wrap runs rustc. Cargo names a target only for the code that will ship, and not for build scripts and macros.
func wrap(records, rustc string, args []string) error {
	cmd := exec.Command(rustc, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if os.Getenv("CARGO_CRATE_NAME") == "" || !slices.Contains(args, "--target") {
		return cmd.Run()
	}
	// Old code that denies warnings has to build too.
	if !slices.Contains(args, "--cap-lints") {
		args = append(args, "--cap-lints", "allow")
	}
	emit := emitFlags()
	cmd.Args = slices.Concat([]string{rustc}, args, mirFlags, emit)
	cmd.Env = append(os.Environ(), unstableFlags)
	if err := cmd.Run(); err != nil {
		return err
	}
	record, err := describe(args)
	if err != nil {
		return err
	}
	record.Opaque = emit == nil
	data, _ := json.Marshal(record) // Strings always encode.
	return os.WriteFile(filepath.Join(records, record.ID()+".json"), data, 0o600)
}

// describe makes the record of a run of rustc that has succeeded.
func describe(args []string) (r Record, err error) {
	r = Record{Crate: os.Getenv("CARGO_CRATE_NAME"), Package: os.Getenv("CARGO_MANIFEST_DIR"), Args: args}
	r.Bin = os.Getenv("CARGO_BIN_NAME")
	r.Primary, r.Program = os.Getenv("CARGO_PRIMARY_PACKAGE") != "", r.Bin != ""
	if r.Dir, err = os.Getwd(); err != nil {
		return r, err
	}
	r.Output = filepath.Join(r.option("--out-dir", ""), r.Crate+r.option("-C", "extra-filename="))
	rule, err := os.ReadFile(r.Output + ".d")
	variables := r.readDepInfo(string(rule))
	// An unconfined build has the user's tokens among its variables, so only those that the crate uses are kept.
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if slices.Contains(variables, name) || strings.HasPrefix(name, "CARGO_PKG_") {
			r.Env = append(r.Env, entry)
		}
	}
	return r, err
}

// readDepInfo takes the sources from lines such as `src/my\ file.rs:`, and returns the names in `# env-dep:NAME=value`.
func (r *Record) readDepInfo(rule string) (variables []string) {
	variables = []string{"CARGO_MANIFEST_DIR", "CARGO_CRATE_NAME", "OUT_DIR"}
	for line := range strings.Lines(rule) {
		line = strings.TrimRight(line, "\r\n")
		if entry, ok := strings.CutPrefix(line, "# env-dep:"); ok {
			name, _, _ := strings.Cut(entry, "=")
			variables = append(variables, name)
		} else if file, ok := strings.CutSuffix(line, ":"); ok {
			r.Sources = append(r.Sources, strings.ReplaceAll(file, `\ `, " "))
		}
	}
	return variables
}
