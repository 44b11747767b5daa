package rustpoc

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
	"auditdesk/pipeline/zeroize/toolchain/rustsrc"
)

//go:embed runtime
var runtimeFolder embed.FS

// Runtime returns the files that every PoC needs beside it.
func Runtime() []model.File {
	entries, _ := fs.ReadDir(runtimeFolder, "runtime") // They are embedded.
	var files []model.File
	for _, entry := range entries {
		data, _ := runtimeFolder.ReadFile("runtime/" + entry.Name())
		files = append(files, model.File{Path: entry.Name(), Data: data})
	}
	return files
}

// BuildError is what rustc said of a PoC that it refused.
type BuildError string

func (e BuildError) Error() string { return string(e) }

func (p *Prover) runtimeDir() string { return filepath.Join(p.Sandbox.Dir, "rust-runtime") }

func (p *Prover) buildRuntime(ctx context.Context) error {
	if p.hasRuntime {
		return nil
	}
	box := p.Sandbox
	box.Dir, box.Memory = p.runtimeDir(), cargo.Memory
	err := os.MkdirAll(box.Dir, 0o700)
	for _, file := range Runtime() {
		err = errors.Join(err, os.WriteFile(filepath.Join(box.Dir, file.Path), file.Data, 0o600))
	}
	if err != nil {
		return err
	}
	box.Args = []string{
		p.Rustc, "--edition=2021", "--crate-type=rlib", "--crate-name=auditdesk_poc",
		"-Copt-level=2", "--cap-lints=allow", "poc_runtime.rs",
	}
	p.Confine(&box)
	result, err := sandbox.Run(ctx, box)
	if err == nil && !result.Exited(0) {
		err = errors.New("rustc " + p.Release + " does not build the runtime: " + cargo.FirstError(result.Output))
	}
	p.hasRuntime = err == nil
	return err
}

// build compiles the crate with the PoC in it, and returns the program. That has no plan of its own.
func (w *work) build(ctx context.Context, name string, edits rustsrc.Edits) (string, error) {
	box := w.Sandbox
	box.Dir, box.Memory = filepath.Join(w.dir, name), cargo.Memory
	box.Readable = append(slices.Clone(box.Readable), w.runtimeDir())
	source, program := filepath.Join(box.Dir, w.target.Name+".rs"), filepath.Join(box.Dir, "poc")
	err := errors.Join(os.RemoveAll(box.Dir), os.MkdirAll(box.Dir, 0o700), os.WriteFile(source, []byte(w.source("")), 0o600))
	if err != nil {
		return "", err
	}
	for _, s := range w.sites {
		edits.Add(s.file, s.offset, " crate::auditdesk_site!("+s.name+");")
	}
	root := w.crate.Source(w.record.Sources[0])
	if root == nil {
		return "", harness.Unsupportedf("the root of the crate %s lies outside the audited tree", w.crate.Name)
	}
	edits.Add(w.record.Sources[0], len(root.Text), `#[path = r##"`+source+`"##] mod auditdesk_sites;`)
	result, err := w.Replay(ctx, w.record, cargo.Replay{Box: box, Sources: w.Edited(w.record, edits), Flags: []string{
		"--crate-type=bin", "--emit=link=" + program, "-Zcrate-attr=no_main",
		cargo.LevelFlag(w.target.Level), "-Cdebuginfo=0", "-Ccodegen-units=1",
		"--extern", "auditdesk_poc=" + filepath.Join(w.runtimeDir(), "libauditdesk_poc.rlib"),
	}})
	switch {
	case err != nil:
		return "", err
	case result.TimedOut:
		return "", context.DeadlineExceeded
	case !result.Exited(0):
		return "", BuildError(strings.ReplaceAll(result.Output, box.Dir+"/", "") + "rustc " + result.Ending())
	}
	return program, nil
}

// command builds the PoC again with cargo, so that it can be held against a tree whose fix has brought in a new dependency.
func (w *work) command() []string {
	inTree := func(file string) string { return paths.Relative(w.Top, w.Original(w.record, file)) }
	words := []string{"sh", "poc_build.sh", w.target.Name, w.Top, inTree(w.record.Sources[0])}
	for _, s := range w.sites {
		words = append(words, inTree(s.file), s.module, s.name)
	}
	words = append(words, "--", "--manifest-path", paths.Relative(w.Top, w.member.Manifest))
	words = append(words, "--no-default-features", "--features="+strings.Join(w.record.Features(), ","))
	if w.record.Program {
		words = append(words, "--bin", w.record.Bin)
	} else {
		words = append(words, "--lib", "--crate-type=bin")
	}
	rustcFlags := []string{"--", cargo.LevelFlag(w.target.Level), "-Ccodegen-units=1", "--cap-lints=allow"}
	return slices.Concat(words, cargo.ProfileFlags(), rustcFlags)
}

// plan is what a PoC's runtime takes as its argument.
type plan struct {
	try                   int
	secretSeed, otherSeed int
	// windows are in hexadecimal, and others counts the copies of each that are not the object's.
	windows []string
	others  []int
}

func (p plan) String() string {
	words := []string{strconv.Itoa(p.try), strconv.Itoa(p.secretSeed), strconv.Itoa(p.otherSeed)}
	for i, window := range p.windows {
		others := 0
		if i < len(p.others) {
			others = p.others[i]
		}
		words = append(words, window+":"+strconv.Itoa(others))
	}
	return strings.Join(words, " ")
}

func (p plan) seeded(secret, other int) plan {
	p.secretSeed, p.otherSeed = secret, other
	return p
}
