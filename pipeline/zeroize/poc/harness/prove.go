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
	"auditdesk/pipeline/zeroize/toolchain/machine"
	"auditdesk/pipeline/zeroize/toolchain/shipped"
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
	// Homes has, for each symbol that the analysis saw, the files of the units that define it.
	Homes map[string][]string
	// WipeWords keep a missing function from getting a stub, if its name holds one.
	WipeWords []string
	// Secrecy says what the name of a parameter or member tells of its value.
	Secrecy func(name string) Secrecy
	// Sandbox is where the compilers run.
	Sandbox sandbox.Command
}

// Project builds PoCs against one project, and keeps the objects that they share. It is not safe for concurrent use.
type Project struct {
	// clang is ours, which builds the twins. It is confined, like all of the compilers.
	clang    *clang.Compiler
	confined map[*clang.Compiler]*clang.Compiler
	units    []shipped.Build
	scratch  string
	options  Options
	compiled map[unitBuild]compiledUnit
	// seen has the files whose symbols are among the Homes.
	seen map[string]bool
	// runtimes are the objects of the runtime, by their compiler's path and their source.
	runtimes map[[2]string]string
}

// NewProject works in the folder of the options' sandbox, which the caller removes.
func NewProject(ctx context.Context, ours *clang.Compiler, units []shipped.Build, options Options) *Project {
	p := &Project{
		units: units, scratch: options.Sandbox.Dir, options: options,
		confined: map[*clang.Compiler]*clang.Compiler{}, compiled: map[unitBuild]compiledUnit{}, runtimes: map[[2]string]string{},
	}
	p.clang, p.seen = p.confine(ctx, ours), map[string]bool{}
	for _, files := range options.Homes {
		for _, file := range files {
			p.seen[file] = true
		}
	}
	return p
}

// confine is needed because even a build can copy a file into the results, through .incbin or an error message.
func (p *Project) confine(ctx context.Context, compiler *clang.Compiler) *clang.Compiler {
	if p.confined[compiler] == nil {
		p.confined[compiler] = compiler.Confined(ctx, p.options.Sandbox)
	}
	return p.confined[compiler]
}

// program is one of the builds of a PoC, and the name of its file.
type program string

const (
	plainTwin   program = "twin"
	tracedTwin  program = "traced"
	forcedBuild program = "forced"
	realBuild   program = "poc"
)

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
	// Libraries are the files outside the project that the linker read, or would have if they were there.
	Libraries []string
}

// prover is the work on one target.
type prover struct {
	*Project
	target Target
	// compiler is the target's own.
	compiler *clang.Compiler
	dir      string
	args     *arguments
	linkage  linkage
	record   record
	proof    Proof
	// chosenIn is the twin in which the chosen try was found.
	chosenIn program
	// failures counts the tries by the reason why they did not return.
	failures map[string]int
	lines    map[program]*machine.Lines
}

// Prove writes, builds and runs the PoC for a target. The error is an Unsupported where the technique does not apply.
func (p *Project) Prove(ctx context.Context, t Target) (Proof, error) {
	work := p.prover(ctx, t)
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
	work := p.prover(ctx, t)
	defer os.RemoveAll(work.dir)
	return work.buildTwin(ctx)
}

func (p *Project) prover(ctx context.Context, t Target) *prover {
	t.Build.Level = t.Level
	return &prover{
		Project: p, target: t, compiler: p.confine(ctx, t.Build.Compiler), dir: filepath.Join(p.scratch, t.Name),
		failures: map[string]int{}, lines: map[program]*machine.Lines{},
	}
}

func (p *prover) prove(ctx context.Context) (err error) {
	steps := []func(context.Context) error{p.buildTwin, p.addStubs, p.search, p.learn, p.narrow, p.countOtherCopies, p.buildReal}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	p.writeRecipe()
	if p.proof.Run, err = p.run(ctx, "", realBuild); err != nil {
		return err
	}
	p.proof.Facts.read(p.proof.Run)
	return nil
}

func (p *prover) buildReal(ctx context.Context) error {
	if err := p.writeSource(p.args.typed); err != nil {
		return err
	}
	args := objectArgs(p.target.Build.Optimisation(), p.path(string(realBuild)+".o"))
	if _, err := p.compiler.Compile(ctx, p.wrappedFor(p.compiler), args...); err != nil {
		return err
	}
	return p.link(ctx, realBuild, asShipped, runtimeSource)
}

func (p *prover) path(name string) string { return filepath.Join(p.dir, name) }

func runtimeArgs(source, object string) []string {
	return []string{"-O1", "-fno-builtin", "-fno-stack-protector", "-U_FORTIFY_SOURCE", "-w", "-c", "-x", "c", source, "-o", object}
}

// runtime returns the object of one of the two main programs, as the target's compiler makes it.
func (p *prover) runtime(ctx context.Context, source string) (string, error) {
	key := [2]string{p.compiler.Path, source}
	if p.runtimes[key] != "" {
		return p.runtimes[key], nil
	}
	for _, file := range append(Runtime(), runtimeFiles("poc_trace.h", probeSource)...) {
		if err := os.WriteFile(filepath.Join(p.scratch, file.Path), file.Data, 0o600); err != nil {
			return "", err
		}
	}
	object := filepath.Join(p.scratch, fmt.Sprintf("runtime-%d.o", len(p.runtimes)))
	if _, err := p.compiler.Run(ctx, p.scratch, "", runtimeArgs(source, object)...); err != nil {
		return "", err
	}
	p.runtimes[key] = object
	return object, nil
}

// wrapped is the PoC's file as a unit for our clang.
func (p *prover) wrapped() clang.Unit { return p.wrappedFor(p.clang) }

// wrappedFor puts the audited source ahead of the PoC's file, so that static functions can be reached.
func (p *prover) wrappedFor(compiler *clang.Compiler) clang.Unit {
	u := p.target.Build.Unit
	u.Flags = slices.Concat(u.Flags, []string{"-Xclang", "-include", "-Xclang", u.File})
	if u.Language == clang.CXX && !compiler.GCC {
		// With aliases, clang crashes on a constructor or destructor that is named by its symbol.
		u.Flags = append(u.Flags, "-Xclang", "-mno-constructor-aliases")
	}
	u.File = p.path(p.target.file())
	return u
}

// writeSource writes the PoC as far as it is known. It has the same shape each time, so the slots stay the same.
func (p *prover) writeSource(typed bool) error {
	p.args = &arguments{knowledge: p.args.knowledge, typed: typed}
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
	if err := os.Mkdir(p.dir, 0o700); err != nil {
		return err
	}
	ir, err := p.clang.IR(ctx, p.target.Build.Unit, "O0", "-fstandalone-debug")
	if err != nil {
		return err
	}
	o, err := locate(ir, p.target)
	if err != nil {
		return err
	}
	text, err := p.clang.Compile(ctx, p.target.Build.Unit, "-E", "-P", "-o", "-")
	if err != nil {
		return err
	}
	p.proof.Facts = Facts{
		Function: sourceName(o.function), Symbol: o.function.Name, Local: o.local.Name,
		Build: p.target.Build.String(), StandIn: p.target.Build.StandIn,
	}
	p.target.Function = o.function.Name
	p.provideForFix(ctx)
	p.args = &arguments{knowledge: knowledge{
		object: o, secrecy: p.options.Secrecy, chains: p.findConstructors(ctx, o, text),
		ready: func(t llvm.DebugType) readyValue { return readyMade(text, t) },
		fresh: func(t llvm.DebugType) string { return plainConstructor(text, t) },
	}}
	if err := p.writeSource(true); err != nil {
		return err
	}
	typed := p.proof.Files
	err = p.buildPlainTwin(ctx)
	if _, failed := errors.AsType[*clang.Failure](err); !failed {
		return err
	}
	// Some type could not be spelt, so all pointers become void *.
	p.args.chains = nil
	p.args.ready = func(llvm.DebugType) readyValue { return readyValue{} }
	p.args.fresh = func(llvm.DebugType) string { return "" }
	if p.writeSource(false) == nil && p.buildPlainTwin(ctx) == nil {
		return nil
	}
	// The fault may be in the user's setup, so they get the first complaint.
	p.proof.Files = typed
	return errors.Join(ctx.Err(), err)
}

func (p *prover) buildPlainTwin(ctx context.Context) error {
	if err := p.instrument(ctx, p.clang, plainTwin, []string{"-O0"}, (*object).twin); err != nil {
		return err
	}
	return p.linkProbe(ctx, plainTwin, separate)
}

func (p *prover) buildTraced(ctx context.Context) error {
	if err := p.instrument(ctx, p.clang, tracedTwin, []string{"-O0"}, (*object).traced); err != nil {
		return err
	}
	return p.linkProbe(ctx, tracedTwin, withTraces)
}

// instrument compiles the PoC with code inserted in its IR before that is optimised. The flags begin with the level.
func (p *prover) instrument(ctx context.Context, compiler *clang.Compiler, name program, flags []string, edit func(*object) string) error {
	ir, err := compiler.IR(ctx, p.wrapped(), flags[0][1:], "-fstandalone-debug", "-Xclang", "-disable-llvm-passes")
	if err != nil {
		return err
	}
	o, err := locate(ir, p.target)
	if err != nil {
		return err
	}
	return p.compileIR(ctx, compiler, edit(o), flags, p.path(string(name)+".o"))
}

func (p *Project) compileIR(ctx context.Context, compiler *clang.Compiler, ir string, flags []string, object string) error {
	_, err := compiler.Run(ctx, p.scratch, ir, append(objectArgs(flags, object), "-w", "-fPIE", "-x", "ir", "-")...)
	return err
}

func (p *prover) linkProbe(ctx context.Context, name program, v variant) error {
	delete(p.lines, name)
	return p.link(ctx, name, v, probeSource)
}

// run confines one of the programs in an empty folder.
func (p *prover) run(ctx context.Context, stdin string, name program, args ...string) (sandbox.Result, error) {
	dir, err := os.MkdirTemp(p.dir, "run-")
	if err != nil {
		return sandbox.Result{}, err
	}
	result, err := sandbox.Run(ctx, sandbox.Command{
		Dir: dir, Args: append([]string{p.path(string(name))}, args...), Stdin: stdin,
		Readable: slices.Concat(p.options.Readable, p.compiler.Installation(), []string{p.dir}),
		Timeout:  p.options.Timeout, Memory: p.options.Memory, Processes: 4*p.options.Tries + 1000,
	})
	for _, refusal := range result.Refused {
		p.proof.Facts.Refused = appendNew(p.proof.Facts.Refused, refusal)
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
