package c

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/analyze/c/rules"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// The files in a unit's folder that let a cancelled run go on. A finished run removes the first two.
const (
	firstPassName  = "first-pass.tmp"
	secondPassName = "second-pass.tmp"
	irName         = "O0.ll"
)

// format changes whenever those files, or the rules that fill them, do.
const format = "2"

type unit struct {
	zeroize.Unit
	number int
	// name is the file as messages give it.
	name    string
	flags   clang.Unit
	first   firstPass
	second  secondPass
	resumed bool
	failure string
}

func (u *unit) path(name string) string { return path.Join(zeroize.CompilerDir, u.Hash, name) }

type firstPass struct {
	Key    string
	IRHash string
	// Sources has the size and time of each of the project's files that the unit has code from.
	Sources   map[string]string
	Summaries memory.Summaries
	LocksAll  bool
}

type secondPass struct {
	Key    string
	Report rules.Report
}

// workdirError is a failure that every other unit would meet too.
type workdirError struct{ error }

func (e *workdirError) Unwrap() error { return e.error }

// keep writes a file that a later run checks before it trusts it, so it need not be written atomically.
func (r *run) keep(name string, data []byte) error {
	err := r.work.MkdirAll(path.Dir(name), 0o755)
	if err == nil {
		err = r.work.WriteFile(name, data, 0o644)
	}
	if err != nil {
		return &workdirError{input.Explain(filepath.Join(r.Workdir, name), err)}
	}
	return nil
}

// keepJSON writes a value, and puts in its place the copy that reading it back would give. The value's strings
// are slices of the unit's IR, and would hold all of that in memory until the end of the run.
func keepJSON[T firstPass | secondPass](r *run, name string, value *T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	*value = *new(T)
	if err := json.Unmarshal(data, value); err != nil {
		return err
	}
	return r.keep(name, data)
}

// recall reads what keepJSON wrote; a file that is missing or torn gives the zero value.
func recall[T firstPass | secondPass](r *run, name string) T {
	var value, none T
	if data, err := r.work.ReadFile(name); err != nil || json.Unmarshal(data, &value) != nil {
		return none
	}
	return value
}

func stamp(file string) string {
	info, err := os.Stat(file)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// summarise is the first pass.
func (r *run) summarise(ctx context.Context, u *unit) (err error) {
	if u.flags, err = clang.Clean(u.Directory, u.File, u.Arguments); err != nil {
		return err
	}
	library := r.rules.Library
	key := model.Hash(slices.Concat([]string{format, r.compiler.Path, strconv.Itoa(r.compiler.Major), u.File, u.Directory},
		u.flags.Flags, library.Wipers, library.Frees, library.Locks)...)
	if earlier := recall[firstPass](r, u.path(firstPassName)); earlier.Key == key && r.intact(u, earlier) {
		u.first, u.resumed = earlier, true
		return nil
	}
	sources := map[string]string{u.File: stamp(u.File)}
	text, err := r.compiler.IR(ctx, u.flags, "O0")
	if err != nil {
		return err
	}
	m, err := llvm.Parse(text)
	if err != nil {
		return err
	}
	for _, f := range m.Functions {
		if source, ok := f.Subprogram(); ok && sources[source.File] == "" && r.tree.audited(u, source.File) {
			sources[source.File] = stamp(source.File)
		}
	}
	u.first = firstPass{
		Key: key, IRHash: model.Hash(text), Sources: sources, Summaries: memory.Summarise(m, library),
		LocksAll: m.Function("mlockall") != nil && slices.Contains(library.Locks, "mlockall"),
	}
	if err := r.keep(u.path(irName), []byte(text)); err != nil {
		return err
	}
	return keepJSON(r, u.path(firstPassName), &u.first)
}

// intact reports whether an earlier first pass still stands: its IR is whole and its sources are unchanged.
func (r *run) intact(u *unit, earlier firstPass) bool {
	ir, err := r.work.ReadFile(u.path(irName))
	return err == nil && model.Hash(string(ir)) == earlier.IRHash &&
		!slices.ContainsFunc(slices.Collect(maps.Keys(earlier.Sources)), func(file string) bool { return stamp(file) != earlier.Sources[file] })
}

// check is the second pass.
func (r *run) check(ctx context.Context, u *unit, project rules.Project, key string) error {
	if u.second = recall[secondPass](r, u.path(secondPassName)); u.second.Key == key {
		return nil
	}
	ir, err := r.work.ReadFile(u.path(irName))
	if err != nil {
		return err
	}
	m, err := llvm.Parse(string(ir))
	if err != nil {
		return err
	}
	report, err := r.rules.Check(ctx, project, rules.Unit{
		Number: u.number, Module: m, Text: r.tree.reader(),
		Audited:  func(file string) bool { return r.tree.audited(u, file) },
		Optimise: func(ctx context.Context, level string) (*llvm.Module, error) { return r.optimise(ctx, u, level) },
		Assemble: func(ctx context.Context, level, ir string) (string, error) { return r.assemble(ctx, u, level, ir) },
	})
	if err != nil {
		return err
	}
	u.second = secondPass{Key: key, Report: report}
	return keepJSON(r, u.path(secondPassName), &u.second)
}

func (r *run) optimise(ctx context.Context, u *unit, level string) (*llvm.Module, error) {
	text, err := r.compiler.IR(ctx, u.flags, level, "-gline-tables-only")
	if err != nil {
		return nil, err
	}
	return llvm.Parse(text)
}

// assemble runs only the back end, on IR that is already optimised.
func (r *run) assemble(ctx context.Context, u *unit, level, ir string) (string, error) {
	flags := slices.DeleteFunc(r.compiler.Flags(u.flags), func(flag string) bool {
		return !slices.ContainsFunc([]string{"-f", "-m", "-W", "--target="}, func(prefix string) bool { return strings.HasPrefix(flag, prefix) })
	})
	flags = append(flags, "-"+level, "-Xclang", "-disable-llvm-passes", "-masm=att", "-fverbose-asm", "-S", "-o", "-", "-x", "ir", "-")
	return r.compiler.Run(ctx, u.flags.Dir, ir, flags...)
}
