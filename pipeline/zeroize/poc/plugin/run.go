package plugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
	"auditdesk/pipeline/zeroize/toolchain/installed"
)

const (
	// These bound the copy of the PoC folder.
	maxCopiedFiles = 10000
	maxCopiedBytes = 256 << 20

	maxProcesses = 1000
	// commandNotFound is the shell's exit status for that.
	commandNotFound = 127
)

// Runner says where the PoCs are, and what they may use.
type Runner struct {
	// Folder is the path of the PoC folder in Root, which no link may lead out of.
	Root, Folder string
	// Build is the sandbox for a build. Its folder is made afresh for each PoC.
	Build sandbox.Command
	// Timeout and Memory are the narrower limits of a run.
	Timeout time.Duration
	Memory  uint64
	Outside installed.Outside
}

// Attempt is what came of a PoC.
type Attempt struct {
	Build, Run sandbox.Result
	// BuildError is set if there was no program to run.
	BuildError string
	// header is poc_common.h, where there is one.
	header string
}

// Run builds and runs a PoC. An error means that this machine could not try it.
func (r Runner) Run(ctx context.Context, p PoC) (a Attempt, err error) {
	if err := r.copyFolder(); err != nil {
		return a, err
	}
	header, _ := input.ReadIn(r.Build.Dir, "poc_common.h") // Not every PoC has one.
	a.header = input.Text(header)
	box, err := r.sandbox(ctx, p)
	if err != nil {
		return a, err
	}
	build, run := p.Commands()
	box.Args = []string{"sh", "-c", build}
	a.Build, err = sandbox.Run(ctx, box)
	switch {
	case err != nil:
		return a, err
	case a.Build.Exited(commandNotFound):
		return a, errors.New(strings.TrimSpace(a.Build.Output))
	case !a.Build.Exited(0):
		a.BuildError = a.Build.Output + "\nThe build " + a.Build.Ending() + "."
		return a, nil
	}
	// Without a shell between, a signal shows as one.
	box.Args = []string{run}
	if p.IsRust() {
		box.Args = []string{"sh", "-c", run}
	}
	box.Timeout, box.Memory = r.Timeout, r.Memory
	box.Processes = maxProcesses
	a.Run, err = sandbox.Run(ctx, box)
	if err != nil {
		a.BuildError = a.Build.Output + "\nThe build left no program: " + err.Error()
	} else if p.IsRust() {
		a.Run = fromCargoTest(a.Run, p.Source)
	}
	return a, nil
}

// sandbox adds the toolchain to what the PoC may read.
func (r Runner) sandbox(ctx context.Context, p PoC) (sandbox.Command, error) {
	box := r.Build
	for _, name := range []string{"sh", "make", "cc", "c++", "clang", "gcc"} {
		if program, err := r.Outside.Find(name); err == nil {
			box.Readable = slices.Concat(box.Readable, installed.Files(program))
		}
	}
	if !p.IsRust() {
		box.Env = r.Outside.Variables("PATH")
		return box, nil
	}
	c, err := cargo.Find(r.Outside)
	if err != nil {
		return box, err
	}
	c.Confine(&box)
	box.Env = append(box.Env, "CARGO_TERM_QUIET=true")
	// If this fails, the build says what it lacks.
	_ = c.Supply(ctx, &box, filepath.Join(box.Dir, cargo.ManifestName), "--offline")
	return box, nil
}

// copyFolder gives a PoC its own copy of the folder, so that none can change another or the results.
func (r Runner) copyFolder() error {
	scratch := r.Build.Dir
	if err := os.RemoveAll(scratch); err != nil {
		return err
	}
	root, err := os.OpenRoot(r.Root)
	if err != nil {
		return input.Explain(r.Root, err)
	}
	defer root.Close()
	var files, size int
	return fs.WalkDir(root.FS(), r.Folder, func(name string, entry fs.DirEntry, err error) error {
		inside, _ := filepath.Rel(r.Folder, name)
		switch {
		case err != nil:
			return input.Explain(name, err)
		case entry.IsDir() && (inside == "target" || entry.Name() == filepath.Base(scratch)):
			return fs.SkipDir
		case entry.IsDir():
			return os.Mkdir(filepath.Join(scratch, inside), 0o700)
		}
		data, err := input.ReadFS(root.FS(), name, name)
		if err != nil {
			return err
		}
		files++
		size += len(data)
		if files > maxCopiedFiles || size > maxCopiedBytes {
			return fmt.Errorf("the PoC folder holds more than %d files or %d MiB", maxCopiedFiles, maxCopiedBytes>>20)
		}
		if entry.Name() == "Makefile" {
			data = bytes.ReplaceAll(data, []byte(filepath.Join(r.Root, r.Folder)), []byte(scratch))
		}
		// Some are scripts.
		return os.WriteFile(filepath.Join(scratch, inside), data, 0o700)
	})
}
