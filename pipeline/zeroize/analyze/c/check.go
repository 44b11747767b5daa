package c

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
)

// maxTrials is how many units may fail before the project counts as unbuildable.
const maxTrials = 8

// checker makes the checks of a C or C++ project.
type checker struct{ *analyze.Preflight }

func (p checker) check(ctx context.Context) error {
	var db compiledb.DB
	var compiler *clang.Compiler
	var trial clang.Unit
	for _, c := range []struct {
		name string
		do   func() (string, error)
	}{
		{"Compile database", func() (detail string, err error) {
			db, err = compiledb.Load(p.Config.Zeroize.CompileDB, p.Repo)
			if problem, ok := errors.AsType[*model.Problem](err); ok {
				problem.Remedy = compiledb.Remedy
			}
			return paths.Short(p.Repo, p.Config.Zeroize.CompileDB), err
		}},
		{"Translation units", func() (string, error) { return p.choose(db) }},
		{"clang", func() (detail string, err error) {
			if compiler, err = clang.Find(ctx, p.Config.Analysis.Clang, p.Untrusted()...); err != nil {
				return "", err
			}
			return fmt.Sprintf("version %d", compiler.Major), nil
		}},
		{"Trial compile", func() (string, error) { return p.trial(ctx, compiler, &trial) }},
		{"LLVM IR", func() (string, error) {
			if err := p.compile(ctx, compiler, trial, "-g", "-S", "-emit-llvm"); err != nil {
				return "", &model.Problem{File: compiler.Path, Cause: "cannot emit IR: " + err.Error(), Remedy: "Install a complete clang"}
			}
			return "clang emits it", nil
		}},
		{"Assembly", func() (string, error) { return p.assembly(ctx, compiler, trial) }},
	} {
		if err := p.Check(c.name, c.do); err != nil {
			return err
		}
	}
	return nil
}

func (p checker) choose(db compiledb.DB) (string, error) {
	p.Units = db.Select(p.Config.Zeroize.Languages, p.Config.Zeroize.MaxTUs)
	problem := &model.Problem{File: p.Config.Zeroize.CompileDB, Remedy: compiledb.Remedy}
	switch {
	case db.Entries == 0:
		problem.Cause, problem.Remedy = "has no entries", compiledb.Remedy+" after a clean, so that every file is compiled"
		return "", problem
	case len(db.Units) == 0:
		problem.Cause = "has no entry with a real C or C++ file and folder (" + db.Skipped[0] + ")"
		return "", problem
	case len(p.Units) == 0:
		problem.Cause, problem.Remedy = fmt.Sprintf("has no unit in the languages %v", p.Config.Zeroize.Languages), "Widen --languages"
		return "", problem
	}
	p.Result.TUTotal, p.Result.TUCount, p.Result.TUSkipped = db.Entries, len(p.Units), db.Skipped
	for _, unit := range p.Units {
		p.Result.TUList = append(p.Result.TUList, zeroize.UnitRef{File: unit.File, Hash: unit.Hash})
	}
	detail := fmt.Sprintf("%d of %d", len(p.Units), db.Entries)
	if len(db.Skipped) > 0 {
		return "", analyze.Warning{
			Detail: fmt.Sprintf("%s; %d left out, such as %s", detail, len(db.Skipped), db.Skipped[0]),
			Remedy: zeroize.PreflightFile + " lists them",
		}
	}
	return detail, nil
}

// trial finds a unit that compiles. One that does not is no reason to leave the others unaudited.
func (p checker) trial(ctx context.Context, compiler *clang.Compiler, found *clang.Unit) (string, error) {
	var first *model.Problem
	for _, unit := range p.Units[:min(len(p.Units), maxTrials)] {
		cleaned, err := clang.Clean(unit.Directory, unit.File, unit.Arguments)
		if err == nil {
			err = p.compile(ctx, compiler, cleaned, "-fsyntax-only")
		}
		name := paths.Short(p.Repo, unit.File)
		switch {
		case err == nil && first == nil:
			*found = cleaned
			return name, nil
		case err == nil:
			*found = cleaned
			return "", analyze.Warning{
				Detail: name + " compiles, but " + first.File + " " + first.Cause,
				Remedy: "The report will list it under coverage",
			}
		case first == nil:
			first = &model.Problem{
				File: name, Cause: "does not compile with its own flags: " + err.Error(), Err: err,
				Remedy: "Build the project first, so that generated headers exist, and make the compile database again",
			}
		}
	}
	return "", first
}

func (p checker) assembly(ctx context.Context, compiler *clang.Compiler, trial clang.Unit) (string, error) {
	if !p.Config.Zeroize.EnableASM {
		return "turned off", nil
	}
	if err := p.compile(ctx, compiler, trial, "-S"); err != nil {
		p.Config.Zeroize.EnableASM = false
		return "", analyze.Warning{
			Detail: "clang cannot emit it, so enable_asm is off: " + err.Error(),
			Remedy: "STACK_RETENTION and REGISTER_SPILL need a clang with this target",
		}
	}
	return "clang emits it", nil
}

func (p checker) compile(ctx context.Context, compiler *clang.Compiler, unit clang.Unit, flags ...string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(p.Config.Analysis.UnitTimeout)*time.Second)
	defer cancel()
	_, err := compiler.Compile(ctx, unit, append(flags, "-o", os.DevNull)...)
	return err
}
