package c

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/c/rules"
	"auditdesk/pipeline/zeroize/analyze/flow"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
	"auditdesk/pipeline/zeroize/toolchain/shipped"
)

type unit struct {
	zeroize.Unit
	number int
	// name is the file as messages give it.
	name     string
	excluded bool
	build    shipped.Build

	compiled compiled
	first    firstPass
	secrets  flow.Secrets
	second   secondPass
	// worked is set once this run has compiled or judged the unit, and has not merely read the cache.
	worked  bool
	failure string
}

func (u *unit) path(name string) string { return path.Join(zeroize.CompilerDir, u.Hash, name) }

// diagnosed reports whether clang has turned the code down, as it would again. A crash or a kill may not recur.
func diagnosed(err error) bool {
	failure, ok := errors.AsType[*clang.Failure](err)
	if !ok {
		return false
	}
	exit, ok := errors.AsType[*exec.ExitError](failure)
	// The driver also exits 1 when its front end has died, and then says "clang frontend command failed".
	crashed := !ok || exit.ExitCode() != 1 || strings.Contains(failure.Stderr, "clang frontend command")
	return !crashed && strings.Contains(failure.Stderr, "error:")
}

// summarise is the first pass.
func (r *run) summarise(ctx context.Context, u *unit) (err error) {
	u.compiled = analyze.Recall[compiled](r.Workdir, u.cachePath(compiledName))
	digest := inputsOf(r.snapshot, u.Unit, u.compiled.Headers).Digest
	if u.build, err = r.toolchain.Of(ctx, u.Unit); err != nil {
		u.compiled = compiled{Digest: inputsOf(r.snapshot, u.Unit, nil).Digest}
		return err
	}
	u.first = analyze.Recall[firstPass](r.Workdir, u.cachePath(firstPassName))
	if u.compiled.Digest == digest && u.first.Key == r.firstKey(u) {
		u.compiled.Retry = false
		return nil
	}
	u.first = firstPass{}
	m, text, err := r.compile(ctx, u)
	if err != nil {
		return err
	}
	library := r.rules.Library
	u.first = firstPass{
		Key:       r.firstKey(u),
		IRHash:    model.Hash(text),
		Summaries: memory.Summarise(m, library),
		Flow:      r.rules.Flow(r.view(u, m)),
		LocksAll:  m.Function("mlockall") != nil && slices.Contains(library.Locks, "mlockall"),
	}
	u.compiled.Defines = symbolsOf(m)
	u.compiled.Symbols = model.Hash(u.compiled.Defines...)
	return keepJSON(r, u.cachePath(firstPassName), &u.first)
}

// firstKey has the repository's path, because what the passes keep has it too.
func (r *run) firstKey(u *unit) string { return model.Hash(r.tools, r.Repo, u.compiled.Digest) }

// symbolsOf lists the names that a unit could offer a linker.
func symbolsOf(m *llvm.Module) []string {
	var names []string
	for _, f := range m.Functions {
		if f.Defined() && f.Linkage != "internal" {
			names = append(names, f.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Globals)) {
		linkage, _, _ := strings.Cut(m.Globals[name], " ")
		if !slices.Contains([]string{"private", "internal", "external"}, linkage) {
			names = append(names, name)
		}
	}
	return names
}

// compile makes the unit's IR at O0, keeps it for the second pass, and notes what it was made from.
func (r *run) compile(ctx context.Context, u *unit) (m *llvm.Module, text string, err error) {
	u.worked = true
	text, headers, err := r.snapshot.IR(ctx, r.toolchain.Clang, u.build.Unit)
	u.compiled = compiled{Headers: headers, Symbols: u.compiled.Symbols, Defines: u.compiled.Defines, Retry: err != nil && !diagnosed(err)}
	if inputs := inputsOf(r.snapshot, u.Unit, headers); !r.snapshot.Raced(inputs) {
		u.compiled.Digest = inputs.Digest
	}
	if err != nil {
		u.compiled.Symbols = ""
		return nil, "", err
	}
	if !u.excluded {
		if err := r.keep(u.path(zeroize.IRName), []byte(text)); err != nil {
			return nil, "", err
		}
	}
	m, err = llvm.Parse(text)
	return m, text, err
}

// keptIR returns the IR of the first pass, or "" if that is no longer on disk as it was.
func (r *run) keptIR(u *unit) string {
	data, err := r.work.ReadFile(u.path(zeroize.IRName))
	if err != nil || model.Hash(string(data)) != u.first.IRHash {
		return ""
	}
	return string(data)
}

func (r *run) module(ctx context.Context, u *unit) (*llvm.Module, error) {
	if text := r.keptIR(u); text != "" {
		return llvm.Parse(text)
	}
	m, _, err := r.compile(ctx, u)
	return m, err
}

// secondKey covers all that a report rests on. Only a finding's fix names the project's wiping function.
func (r *run) secondKey(u *unit, project rules.Project) string {
	wiper := ""
	if len(u.second.Report.Findings) > 0 {
		wiper = project.Wiper
	}
	return model.Hash(u.first.Key, u.first.IRHash, wiper, fmt.Sprint(project.LocksAll, r.linkedInputs(u)),
		project.Index.Digest(u.number, u.second.Callees), u.secrets.Digest())
}

// check is the second pass.
func (r *run) check(ctx context.Context, u *unit, project rules.Project) error {
	u.second = analyze.Recall[secondPass](r.Workdir, u.cachePath(secondPassName))
	if u.second.Key == r.secondKey(u, project) && (len(u.second.Report.Findings) == 0 || r.keptIR(u) != "") {
		return nil
	}
	u.second, u.worked = secondPass{}, true
	m, err := r.module(ctx, u)
	if err != nil {
		return err
	}
	watched := project
	index, callees := project.Index.Watched()
	watched.Index = index
	view := r.view(u, m)
	view.Shipped = r.shipped(u, index, symbolsOf(m))
	report, err := r.rules.Check(ctx, watched, view)
	if err != nil {
		return err
	}
	u.second.Callees, u.second.Report = callees(), report
	// The optimised builds and the quoted lines were read after the first pass.
	if r.snapshot.Raced(inputsOf(r.snapshot, u.Unit, u.compiled.Headers)) {
		u.compiled.Digest = ""
	}
	if !u.compiled.Retry && u.compiled.Digest != "" {
		u.second.Key = r.secondKey(u, project)
	}
	return keepJSON(r, u.cachePath(secondPassName), &u.second)
}

// view is the unit as the rules see it.
func (r *run) view(u *unit, m *llvm.Module) rules.Unit {
	return rules.Unit{
		Number:   u.number,
		Module:   m,
		Secrets:  u.secrets,
		Text:     r.tree.reader(),
		Audited:  func(file string) bool { return r.tree.audited(u, file) },
		Optimise: func(ctx context.Context, level string) (*llvm.Module, error) { return r.optimise(ctx, u, level) },
		Assemble: func(ctx context.Context, level, ir string) (string, error) { return r.assemble(ctx, u, level, ir) },
	}
}

func (r *run) optimise(ctx context.Context, u *unit, level string) (*llvm.Module, error) {
	text, err := r.optimiser(u).IR(ctx, u.build.Unit, level, "-gline-tables-only")
	if err != nil {
		u.compiled.Retry = u.compiled.Retry || !diagnosed(err)
		return nil, err
	}
	return llvm.Parse(text)
}

var backEndFlag = regexp.MustCompile(`^(-[fmW]|--target=)`)

// assemble runs only the back end, on IR that is already optimised.
func (r *run) assemble(ctx context.Context, u *unit, level, ir string) (string, error) {
	flags := slices.DeleteFunc(r.optimiser(u).Flags(u.build.Unit), func(flag string) bool { return !backEndFlag.MatchString(flag) })
	flags = append(flags, "-"+level, "-Xclang", "-disable-llvm-passes", "-masm=att", "-fverbose-asm", "-S", "-o", "-", "-x", "ir", "-")
	text, err := r.optimiser(u).Run(ctx, u.build.Dir, ir, flags...)
	u.compiled.Retry = u.compiled.Retry || err != nil && !diagnosed(err)
	return text, err
}
