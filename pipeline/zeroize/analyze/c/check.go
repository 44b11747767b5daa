package c

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
	"auditdesk/pipeline/zeroize/toolchain/shipped"
)

// maxTrials is how many units may fail before the project counts as unbuildable.
const maxTrials = 8

// checker makes the checks of a C or C++ project.
type checker struct{ *analyze.Preflight }

func (p checker) check(ctx context.Context) error {
	var db compiledb.DB
	var compiler *clang.Compiler
	var toolchain *shipped.Toolchain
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
		{"Project's compiler", func() (string, error) {
			selection := db.Select(p.Config.Zeroize)
			toolchain = shipped.Open(ctx, compiler, selection.All(), p.Config.Zeroize.OptLevels, p.Untrusted())
			return p.builds(ctx, toolchain)
		}},
		{"Trial compile", func() (string, error) { return p.trial(ctx, toolchain, &trial) }},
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
	selection := db.Select(p.Config.Zeroize)
	p.Units = selection.Chosen
	if len(p.Units) == 0 {
		return "", p.noUnits(db, selection)
	}
	p.Result.Coverage = selection.Coverage
	detail := fmt.Sprintf("%d of %d", len(p.Units), db.Entries)
	if db.MovedFrom != "" {
		detail += ", with the paths of " + db.MovedFrom + " mapped onto this tree"
	}
	if len(selection.TUExcluded) > 0 {
		detail += fmt.Sprintf("; %d excluded", len(selection.TUExcluded))
	}
	if len(selection.LeftOut) > 0 {
		return "", analyze.Warning{
			Detail: fmt.Sprintf("%s; %d left out, such as %s", detail, len(selection.LeftOut), selection.LeftOut[0]),
			Remedy: "The report will list each as a gap, unless --exclude names it",
		}
	}
	return detail, nil
}

func (p checker) noUnits(db compiledb.DB, selection compiledb.Selection) error {
	problem := &model.Problem{File: p.Config.Zeroize.CompileDB, Remedy: compiledb.Remedy}
	switch {
	case db.Entries == 0:
		problem.Cause, problem.Remedy = "has no entries", compiledb.Remedy+" after a clean, so that every file is compiled"
	case len(db.Units) == 0:
		problem.Cause = "has no entry with a real C or C++ file and folder (" + db.Unusable[0].String() + ")"
	case len(selection.Excluded) == len(db.Units):
		problem.Cause, problem.Remedy = "has no unit that is not excluded", "Narrow --exclude"
	default:
		problem.Cause, problem.Remedy = fmt.Sprintf("has no unit in the languages %v", p.Config.Zeroize.Languages), "Widen --languages"
	}
	return problem
}

// builds names the builds by which wipes will be judged.
func (p checker) builds(ctx context.Context, toolchain *shipped.Toolchain) (string, error) {
	var names []string
	assumed := false
	for _, unit := range p.Units {
		b, err := toolchain.Of(ctx, unit)
		switch {
		case err != nil:
			// The analysis reports the unit.
		case b.StandIn != "":
			return "", analyze.Warning{
				Detail: fmt.Sprintf("%s, so %s stands in", b.StandIn, b.Compiler),
				Remedy: "Install it outside the audited tree, or each unit with a wipe that it may remove is a gap",
			}
		case !slices.Contains(names, b.String()):
			names, assumed = append(names, b.String()), b.Assumed
		}
	}
	if assumed {
		return wording.Some(names, 3) + "; the database optimises nothing, so that level is assumed", nil
	}
	return wording.Some(names, 3), nil
}

// candidates are the units to try, led by one that has changed, so that a rerun compiles no unit that has not.
func (p checker) candidates() []zeroize.Unit {
	first := p.Units[:min(len(p.Units), maxTrials)]
	if len(p.Changed) == 0 || p.Changed[0].Hash == first[0].Hash {
		return first
	}
	changed := slices.IndexFunc(p.Units, func(u zeroize.Unit) bool { return u.Hash == p.Changed[0].Hash })
	if changed < 0 {
		return first
	}
	return slices.Concat(p.Units[changed:changed+1], first)
}

// trial finds a unit that compiles. One that does not is no reason to leave the others unaudited.
func (p checker) trial(ctx context.Context, toolchain *shipped.Toolchain, found *clang.Unit) (string, error) {
	var first *model.Problem
	for _, unit := range p.candidates() {
		build, err := toolchain.Of(ctx, unit)
		if err == nil {
			err = p.compile(ctx, toolchain.Clang, build.Unit, "-fsyntax-only")
		}
		name := paths.Short(p.Repo, unit.File)
		switch {
		case err == nil && first == nil:
			*found = emptied(build.Unit)
			return name, nil
		case err == nil:
			*found = emptied(build.Unit)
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

// emptied is a unit without its code, which is enough to ask what clang can emit for its target.
func emptied(u clang.Unit) clang.Unit {
	u.File = os.DevNull
	return u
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
