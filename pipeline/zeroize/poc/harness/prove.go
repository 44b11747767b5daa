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
	work := p.prover(t)
	defer os.RemoveAll(work.dir)
	err := work.prove(ctx)
	if failure, failed := errors.AsType[*clang.Failure](err); failed {
		work.proof.BuildError = strings.ReplaceAll(failure.Stderr, work.dir+"/", "") + failure.Err.Error()
		return work.proof, nil
	}
	return work.proof, err
}

// Compiles builds the twin and runs nothing. The error is a *clang.Failure where the code is at fault.
func (p *Project) Compiles(ctx context.Context, t Target) error {
	work := p.prover(t)
	defer os.RemoveAll(work.dir)
	return work.buildTwin(ctx)
}

func (p *Project) prover(t Target) *prover {
	return &prover{Project: p, target: t, dir: filepath.Join(p.scratch, t.Name), linkage: linkage{target: t}}
}

func (p *prover) prove(ctx context.Context) error {
	if err := p.buildTwin(ctx); err != nil {
		return err
	}
	if err := p.addStubs(ctx); err != nil {
		return err
	}
	if err := p.search(ctx); err != nil {
		return err
	}
	if err := p.countOtherCopies(ctx); err != nil {
		return err
	}
	if err := p.writeSource(p.args.typed); err != nil {
		return err
	}
	if _, err := p.compiler.Compile(ctx, p.wrapped(), unitArgs(p.target.Level, p.path("poc.o"))...); err != nil {
		return err
	}
	if err := p.link(ctx, &p.linkage, p.path("poc"), p.path("poc.o"), p.runtimeObject(runtimeSource)); err != nil {
		return err
	}
	p.writeRecipe()
	var err error
	if p.proof.Run, err = p.run(ctx, "", "poc"); err != nil {
		return err
	}
	p.proof.Facts.read(p.proof.Run)
	return nil
}

func (p *prover) path(name string) string { return filepath.Join(p.dir, name) }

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
func (p *prover) wrapped() clang.Unit {
	u := p.target.Unit
	u.Flags = slices.Concat(u.Flags, []string{"-Xclang", "-include", "-Xclang", u.File})
	if u.Language == clang.CXX {
		// With aliases, clang crashes on a constructor or destructor that is named by its symbol.
		u.Flags = append(u.Flags, "-Xclang", "-mno-constructor-aliases")
	}
	u.File = p.path(p.target.file())
	return u
}

// writeSource writes the PoC as far as it is known. It has the same shape each time, so the slots stay the same.
func (p *prover) writeSource(typed bool) error {
	p.args = &arguments{object: p.args.object, ready: p.args.ready, chosen: p.args.chosen, stubbed: p.args.stubbed, typed: typed}
	if err := p.args.write(); err != nil {
		return err
	}
	text, err := source(p.target, p.args, p.record)
	p.proof.Files = []model.File{{Path: p.target.file(), Data: []byte(text)}}
	header := Runtime()[0]
	return errors.Join(err,
		os.WriteFile(p.path(p.target.file()), []byte(text), 0o600),
		os.WriteFile(p.path(header.Path), header.Data, 0o600))
}

func (p *prover) buildTwin(ctx context.Context) error {
	if err := errors.Join(os.Mkdir(p.dir, 0o700), p.buildRuntime(ctx)); err != nil {
		return err
	}
	ir, err := p.compiler.IR(ctx, p.target.Unit, "O0", "-fstandalone-debug")
	if err != nil {
		return err
	}
	o, err := locate(ir, p.target)
	if err != nil {
		return err
	}
	text, err := p.compiler.Compile(ctx, p.target.Unit, "-E", "-P", "-o", "-")
	if err != nil {
		return err
	}
	p.proof.Facts = Facts{Function: sourceName(o.function), Symbol: o.function.Name, Local: o.local.Name, Level: p.target.Level}
	p.target.Function = o.function.Name
	p.args = &arguments{object: o, ready: func(t llvm.DebugType) []string { return readyMade(text, t) }}
	if err := p.writeSource(true); err != nil {
		return err
	}
	typed := p.proof.Files
	err = p.buildProbe(ctx, "twin", "O0", (*object).twin)
	if _, failed := errors.AsType[*clang.Failure](err); !failed {
		return err
	}
	// Some type could not be spelt, so all pointers become void *.
	p.args.ready = func(llvm.DebugType) []string { return nil }
	if p.writeSource(false) == nil && p.buildProbe(ctx, "twin", "O0", (*object).twin) == nil {
		return nil
	}
	// The fault may be in the user's setup, so they get the first complaint.
	p.proof.Files = typed
	return errors.Join(ctx.Err(), err)
}

// buildProbe builds the PoC with code inserted in its IR before that is optimised.
func (p *prover) buildProbe(ctx context.Context, name, level string, instrument func(*object) string) error {
	ir, err := p.compiler.IR(ctx, p.wrapped(), level, "-fstandalone-debug", "-Xclang", "-disable-llvm-passes")
	if err != nil {
		return err
	}
	o, err := locate(ir, p.target)
	if err != nil {
		return err
	}
	args := append(unitArgs(level, p.path(name+".o")), "-w", "-fPIE", "-x", "ir", "-")
	if _, err := p.compiler.Run(ctx, p.dir, instrument(o), args...); err != nil {
		return err
	}
	return p.link(ctx, &p.linkage, p.path(name), p.path(name+".o"), p.runtimeObject(probeSource))
}

// run confines one of the three programs in an empty folder.
func (p *prover) run(ctx context.Context, stdin, program string, args ...string) (sandbox.Result, error) {
	dir, err := os.MkdirTemp(p.dir, "run-")
	if err != nil {
		return sandbox.Result{}, err
	}
	result, err := sandbox.Run(ctx, sandbox.Command{
		Dir: dir, Args: append([]string{p.path(program)}, args...), Stdin: stdin,
		Readable: slices.Concat(p.options.Readable, p.compiler.Installation(), []string{p.dir}),
		Timeout:  p.options.Timeout, Memory: p.options.Memory, Processes: 2*p.options.Tries + 1000,
	})
	for _, refusal := range result.Refused {
		if !slices.Contains(p.proof.Facts.Refused, refusal) {
			p.proof.Facts.Refused = append(p.proof.Facts.Refused, refusal)
		}
	}
	return result, err
}

// size is the object's by its type or else by the finding, or 0.
func (p *prover) size() int64 {
	// A finding about a container or a pointer may give the size of that and not of the storage.
	o := p.args.object
	if o.size > 0 || p.target.Size == o.local.Type.Size() || p.target.Size < 2*windowSize {
		return o.size
	}
	return p.target.Size
}

// request is the start of the probe's input. A try gets a tenth of the time.
func (p *prover) request() string {
	return fmt.Sprintln(p.options.Timeout.Milliseconds()/10, p.size()) + list(p.args.object.steps)
}

// list spells numbers as the probe reads them: their count, and then each.
func list(numbers []int64) string {
	return fmt.Sprintln(len(numbers), strings.Trim(fmt.Sprint(numbers), "[]"))
}
