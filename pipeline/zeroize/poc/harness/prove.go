package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// Options bound the runs of a PoC.
type Options struct {
	Timeout time.Duration
	Memory  uint64
	Tries   int
	// Readable is the audited tree, which is all of the user's that a PoC may read.
	Readable []string
	// Libraries are linked where they are installed and the project lacks a symbol.
	Libraries []string
	// WipeWords keep a missing function from getting a stub, if its name holds one.
	WipeWords []string
}

// Project builds PoCs against one project, and keeps the objects that they share. It is not safe for concurrent use.
type Project struct {
	compiler *clang.Compiler
	units    []clang.Unit
	scratch  string
	options  Options
	compiled map[unitLevel]compiledUnit
}

// NewProject works in scratch, an absolute path to a folder that the caller removes.
func NewProject(compiler *clang.Compiler, units []clang.Unit, scratch string, options Options) *Project {
	return &Project{compiler, units, scratch, options, map[unitLevel]compiledUnit{}}
}

// Proof is a PoC and what came of it.
type Proof struct {
	// Files are its sources, the PoC itself first.
	Files []model.File
	// Recipe builds it again.
	Recipe []Step
	// BuildError is what the compiler said if the PoC did not build. The rest is then unset.
	BuildError string
	Run        sandbox.Result
	Facts      Facts
}

// prover is the work on one target.
type prover struct {
	*Project
	target  Target
	dir     string
	args    *arguments
	linkage linkage
	record  record
	proof   Proof
}

// Prove writes, builds and runs the PoC for a target. The error is an Unsupported where the technique does not apply.
func (p *Project) Prove(ctx context.Context, t Target) (Proof, error) {
	w := p.prover(t)
	defer os.RemoveAll(w.dir)
	err := w.prove(ctx)
	if failure, failed := errors.AsType[*clang.Failure](err); failed {
		w.proof.BuildError, err = strings.ReplaceAll(failure.Stderr, w.dir+"/", "")+failure.Err.Error(), nil
	}
	return w.proof, err
}

// Compiles builds the twin and runs nothing. The error is a *clang.Failure where the code is at fault.
func (p *Project) Compiles(ctx context.Context, t Target) error {
	w := p.prover(t)
	defer os.RemoveAll(w.dir)
	return w.buildTwin(ctx)
}

func (p *Project) prover(t Target) *prover {
	return &prover{Project: p, target: t, dir: filepath.Join(p.scratch, t.Name), linkage: linkage{target: t}}
}

func (w *prover) prove(ctx context.Context) error {
	if err := w.buildTwin(ctx); err != nil {
		return err
	}
	if err := w.addStubs(ctx); err != nil {
		return err
	}
	if err := w.search(ctx); err != nil {
		return err
	}
	if err := w.countOtherCopies(ctx); err != nil {
		return err
	}
	if err := w.writeSource(w.args.typed); err != nil {
		return err
	}
	if _, err := w.compiler.Compile(ctx, w.wrapped(), unitArgs(w.target.Level, w.path("poc.o"))...); err != nil {
		return err
	}
	if err := w.link(ctx, &w.linkage, w.path("poc"), w.path("poc.o"), w.runtimeObject(runtimeSource)); err != nil {
		return err
	}
	w.writeRecipe()
	var err error
	if w.proof.Run, err = w.run(ctx, "", "poc"); err != nil {
		return err
	}
	w.proof.Facts.read(w.proof.Run)
	return nil
}

func (w *prover) path(name string) string { return filepath.Join(w.dir, name) }

func (p *Project) runtimeObject(source string) string { return filepath.Join(p.scratch, source+".o") }

func runtimeArgs(source, object string) []string {
	return []string{"-O1", "-fno-builtin", "-fno-stack-protector", "-U_FORTIFY_SOURCE", "-w", "-c", source, "-o", object}
}

func (p *Project) buildRuntime(ctx context.Context) error {
	if _, err := os.Stat(p.runtimeObject(probeSource)); err == nil {
		return nil
	}
	for _, file := range append(Runtime(), runtimeFiles(probeSource)...) {
		if err := os.WriteFile(filepath.Join(p.scratch, file.Path), file.Data, 0o600); err != nil {
			return err
		}
	}
	for _, source := range []string{runtimeSource, probeSource} {
		if _, err := p.compiler.Run(ctx, p.scratch, "", runtimeArgs(source, p.runtimeObject(source))...); err != nil {
			return err
		}
	}
	return nil
}

// wrapped is the PoC's file as a unit, with the audited source ahead of it so that static functions can be reached.
func (w *prover) wrapped() clang.Unit {
	u := w.target.Unit
	u.Flags = slices.Concat(u.Flags, []string{"-Xclang", "-include", "-Xclang", u.File})
	if u.Language == clang.CXX {
		// With aliases, clang crashes on a constructor or destructor that is named by its symbol.
		u.Flags = append(u.Flags, "-Xclang", "-mno-constructor-aliases")
	}
	u.File = w.path(w.target.file())
	return u
}

// writeSource writes the PoC as far as it is known. It has the same shape each time, so the slots stay the same.
func (w *prover) writeSource(typed bool) error {
	w.args = &arguments{object: w.args.object, ready: w.args.ready, chosen: w.args.chosen, stubbed: w.args.stubbed, typed: typed}
	if err := w.args.write(); err != nil {
		return err
	}
	text, err := source(w.target, w.args, w.record)
	w.proof.Files = []model.File{{Path: w.target.file(), Data: []byte(text)}}
	header := Runtime()[0]
	return errors.Join(err, os.WriteFile(w.path(w.target.file()), []byte(text), 0o600), os.WriteFile(w.path(header.Path), header.Data, 0o600))
}

func (w *prover) buildTwin(ctx context.Context) error {
	if err := errors.Join(os.Mkdir(w.dir, 0o700), w.buildRuntime(ctx)); err != nil {
		return err
	}
	ir, err := w.compiler.IR(ctx, w.target.Unit, "O0", "-fstandalone-debug")
	if err != nil {
		return err
	}
	o, err := locate(ir, w.target)
	if err != nil {
		return err
	}
	text, err := w.compiler.Compile(ctx, w.target.Unit, "-E", "-P", "-o", "-")
	if err != nil {
		return err
	}
	w.proof.Facts = Facts{Function: sourceName(o.function), Symbol: o.function.Name, Local: o.local.Name, Level: w.target.Level}
	w.target.Function = o.function.Name
	w.args = &arguments{object: o, ready: func(t llvm.DebugType) []string { return readyMade(text, t) }}
	if err := w.writeSource(true); err != nil {
		return err
	}
	typed := w.proof.Files
	err = w.buildProbe(ctx, "twin", "O0", (*object).twin)
	if _, failed := errors.AsType[*clang.Failure](err); !failed {
		return err
	}
	w.args.ready = func(llvm.DebugType) []string { return nil }
	if w.writeSource(false) == nil && w.buildProbe(ctx, "twin", "O0", (*object).twin) == nil {
		return nil
	}
	// The fault may be in the user's setup, so they get the first complaint.
	w.proof.Files = typed
	return errors.Join(ctx.Err(), err)
}

// buildProbe builds the PoC with code inserted in its IR before that is optimised.
func (w *prover) buildProbe(ctx context.Context, name, level string, instrument func(*object) string) error {
	ir, err := w.compiler.IR(ctx, w.wrapped(), level, "-fstandalone-debug", "-Xclang", "-disable-llvm-passes")
	if err != nil {
		return err
	}
	o, err := locate(ir, w.target)
	if err != nil {
		return err
	}
	args := append(unitArgs(level, w.path(name+".o")), "-w", "-fPIE", "-x", "ir", "-")
	if _, err := w.compiler.Run(ctx, w.dir, instrument(o), args...); err != nil {
		return err
	}
	return w.link(ctx, &w.linkage, w.path(name), w.path(name+".o"), w.runtimeObject(probeSource))
}

// run confines one of the three programs in an empty folder.
func (w *prover) run(ctx context.Context, stdin, program string, args ...string) (sandbox.Result, error) {
	dir, err := os.MkdirTemp(w.dir, "run-")
	if err != nil {
		return sandbox.Result{}, err
	}
	result, err := sandbox.Run(ctx, sandbox.Command{
		Dir: dir, Args: append([]string{w.path(program)}, args...), Stdin: stdin,
		Readable: slices.Concat(w.options.Readable, w.compiler.Installation(), []string{w.dir}),
		Timeout:  w.options.Timeout, Memory: w.options.Memory, Processes: 2*w.options.Tries + 1000,
	})
	for _, refusal := range result.Refused {
		if !slices.Contains(w.proof.Facts.Refused, refusal) {
			w.proof.Facts.Refused = append(w.proof.Facts.Refused, refusal)
		}
	}
	return result, err
}

// size is the object's by its type or else by the finding, or 0.
func (w *prover) size() int64 {
	// A finding about a container or a pointer may give the size of that and not of the storage.
	if size := w.args.object.size; size > 0 || w.target.Size == w.args.object.local.Type.Size() || w.target.Size < 2*window {
		return size
	}
	return w.target.Size
}

// request is the start of the probe's input. A try gets a tenth of the time.
func (w *prover) request() string {
	return fmt.Sprintln(w.options.Timeout.Milliseconds()/10, w.size()) + list(w.args.object.steps)
}

func list(numbers []int64) string {
	return fmt.Sprintln(len(numbers), strings.Trim(fmt.Sprint(numbers), "[]"))
}
