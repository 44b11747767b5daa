package zeroize

import (
	"context"
	"slices"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/toolchain/buildsystem"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
	"auditdesk/pipeline/zeroize/toolchain/installed"
	"auditdesk/pipeline/zeroize/workdir"
)

// provideDatabase makes a compile database where the project has none, or ours is out of date. That runs the project's
// build scripts, so without consent it fails with an offer.
func (r *Run) provideDatabase(ctx context.Context, report func(model.Check)) error {
	z, folder := &r.config.Zeroize, r.Dir.Join(zeroize.BuildDir)
	ours := z.CompileDB == buildsystem.Database(folder)
	wantsC := slices.Contains(z.Languages, zeroize.C) || slices.Contains(z.Languages, zeroize.CPP)
	// A crate, or another tool's findings, can do without.
	needed := z.CompileDB == "" && wantsC && (r.MakeCompileDB || z.CargoManifest == "" && r.Dir.Stage() < workdir.Analysed)
	if !ours && !needed || !r.hasRepo() || r.laterStage() {
		return nil
	}
	if buildsystem.IsCurrent(r.root, folder) {
		z.CompileDB = buildsystem.Database(folder)
		return nil
	}
	outside := installed.Outside{r.root, string(r.Dir)}
	system, found := buildsystem.Detect(r.root, outside)
	switch {
	case !found:
		return nil
	case !r.MakeCompileDB || r.Mode.DryRun:
		return r.offerToMake(system, ours)
	}
	const name = "Build system"
	report(model.Running(name, system.Command))
	if err := system.Make(ctx, r.root, folder, outside); err != nil {
		report(model.CheckOf(name, model.CheckFailed, err))
		return err
	}
	report(model.Passed(name, "ran "+system.Command+", confined, in the work directory"))
	z.CompileDB = buildsystem.Database(folder)
	return nil
}

func (r *Run) offerToMake(system buildsystem.System, again bool) error {
	problem := &model.Problem{File: r.root, Cause: "has no " + compiledb.Name}
	if again {
		problem.Cause = "has other build files or sources than when auditdesk made its " + compiledb.Name
	}
	how := "Pass --make-compile-db"
	switch {
	case r.Mode.DryRun:
		how = "Leave out --dry-run, and pass --make-compile-db"
	case r.Mode.Interactive:
		how, r.CanMakeDatabase = "Press m", true
	}
	problem.Remedy = how + " to have `" + system.Command + "` make one. That runs the project's build scripts, confined and " +
		"outside the tree. Or name your own with --compile-db"
	return problem
}
