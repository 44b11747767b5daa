package preflight

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
)

// maxTrials is how many units may fail before the project counts as unbuildable.
const maxTrials = 8

// native checks a C or C++ project.
func (r *run) native(ctx context.Context) error {
	var db compiledb.DB
	var compiler *clang.Compiler
	var trial clang.Unit
	for _, c := range []struct {
		name string
		do   func() (string, error)
	}{
		{"Compile database", func() (detail string, err error) {
			db, err = compiledb.Load(r.settings.CompileDB, r.Repo)
			if problem, ok := errors.AsType[*model.Problem](err); ok {
				problem.Remedy = compiledb.Remedy
			}
			return compiledb.Relative(r.Repo, r.settings.CompileDB), err
		}},
		{"Translation units", func() (string, error) { return r.choose(db) }},
		{"clang", func() (detail string, err error) {
			if compiler, err = clang.Find(ctx, r.Config.Analysis.Clang); err != nil {
				return "", err
			}
			return fmt.Sprintf("version %d", compiler.Major), nil
		}},
		{"Trial compile", func() (string, error) { return r.trial(ctx, compiler, &trial) }},
		{"LLVM IR", func() (string, error) {
			if err := r.compile(ctx, compiler, trial, "-g", "-S", "-emit-llvm"); err != nil {
				return "", &model.Problem{File: compiler.Path, Cause: "cannot emit IR: " + err.Error(), Remedy: "Install a complete clang"}
			}
			return "clang emits it", nil
		}},
		{"Assembly", func() (string, error) { return r.assembly(ctx, compiler, trial) }},
	} {
		if err := r.check(c.name, c.do); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) choose(db compiledb.DB) (string, error) {
	r.units = db.Select(r.settings.Languages, r.settings.MaxTUs)
	problem := &model.Problem{File: r.settings.CompileDB, Remedy: compiledb.Remedy}
	switch {
	case db.Entries == 0:
		problem.Cause, problem.Remedy = "has no entries", compiledb.Remedy+" after a clean, so that every file is compiled"
		return "", problem
	case len(db.Units) == 0:
		problem.Cause = "has no entry with a real C or C++ file and folder (" + db.Skipped[0] + ")"
		return "", problem
	case len(r.units) == 0:
		problem.Cause, problem.Remedy = fmt.Sprintf("has no unit in the languages %v", r.settings.Languages), "Widen --languages"
		return "", problem
	}
	r.result.TUTotal, r.result.TUCount, r.result.TUSkipped = db.Entries, len(r.units), db.Skipped
	for _, unit := range r.units {
		r.result.TUList = append(r.result.TUList, zeroize.UnitRef{File: unit.File, Hash: unit.Hash})
	}
	detail := fmt.Sprintf("%d of %d", len(r.units), db.Entries)
	if len(db.Skipped) > 0 {
		return "", warning{fmt.Sprintf("%s; %d left out, such as %s", detail, len(db.Skipped), db.Skipped[0]), zeroize.PreflightFile + " lists them"}
	}
	return detail, nil
}

// trial finds a unit that compiles. One that does not is no reason to leave the others unaudited.
func (r *run) trial(ctx context.Context, compiler *clang.Compiler, found *clang.Unit) (string, error) {
	var first *model.Problem
	for _, unit := range r.units[:min(len(r.units), maxTrials)] {
		cleaned, err := clang.Clean(unit.Directory, unit.File, unit.Arguments)
		if err == nil {
			err = r.compile(ctx, compiler, cleaned, "-fsyntax-only")
		}
		name := compiledb.Relative(r.Repo, unit.File)
		switch {
		case err == nil && first == nil:
			*found = cleaned
			return name, nil
		case err == nil:
			*found = cleaned
			return "", warning{name + " compiles, but " + first.File + " " + first.Cause, "The report will list it under coverage"}
		case first == nil:
			first = &model.Problem{
				File: name, Cause: "does not compile with its own flags: " + err.Error(), Err: err,
				Remedy: "Build the project first, so that generated headers exist, and make the compile database again",
			}
		}
	}
	return "", first
}

func (r *run) assembly(ctx context.Context, compiler *clang.Compiler, trial clang.Unit) (string, error) {
	if !r.settings.EnableASM {
		return "turned off", nil
	}
	if err := r.compile(ctx, compiler, trial, "-S"); err != nil {
		r.settings.EnableASM = false
		return "", warning{"clang cannot emit it, so enable_asm is off: " + err.Error(), "STACK_RETENTION and REGISTER_SPILL need a clang with this target"}
	}
	return "clang emits it", nil
}

func (r *run) compile(ctx context.Context, compiler *clang.Compiler, unit clang.Unit, flags ...string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(r.Config.Analysis.UnitTimeout)*time.Second)
	defer cancel()
	_, err := compiler.Compile(ctx, unit, append(flags, "-o", os.DevNull)...)
	return err
}
