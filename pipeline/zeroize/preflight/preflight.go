// Package preflight checks that a repository can be audited for zeroization, and starts its work directory.
package preflight

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
	"auditdesk/pipeline/zeroize/workdir"
)

// Request says what to check. Repo is absolute.
type Request struct {
	Repo   string
	Dir    workdir.Dir
	RunID  string
	Config configs.Config
	Now    time.Time
	// DryRun makes the same checks, and leaves no file.
	DryRun bool
}

type run struct {
	Request
	// settings is Config's part, which checks complete and may turn down.
	settings *configs.Zeroize
	result   zeroize.Preflight
	units    []zeroize.Unit
	report   func(model.Check)
	checks   []model.Check
}

// Run makes the checks in order and stops at the first failure. It returns preflight.json, and the settings as they now stand.
func Run(ctx context.Context, req Request, report func(model.Check)) (zeroize.Preflight, configs.Config, error) {
	r := &run{Request: req, report: report}
	r.settings = &r.Config.Zeroize
	r.result = zeroize.Preflight{
		FormatVersion: zeroize.FormatVersion, RunID: req.RunID, Timestamp: req.Now.UTC().Format(time.RFC3339), Repo: req.Repo,
		TUList: []zeroize.UnitRef{}, Candidates: []zeroize.Candidate{},
	}
	if !req.DryRun {
		if err := req.Dir.Create(); err != nil {
			return r.result, r.Config, err
		}
	}
	err := r.all(ctx)
	r.result.CompileDB, r.result.CargoManifest, r.result.Features = r.settings.CompileDB, r.settings.CargoManifest, r.settings.Features()
	switch {
	case req.DryRun || ctx.Err() != nil:
	case err != nil:
		// The failed check matters more than a failure to record it.
		_ = req.Dir.Fail(req.RunID, r.checks)
	default:
		err = req.Dir.Begin(r.result, r.Config)
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return r.result, r.Config, err
}

func (r *run) all(ctx context.Context) error {
	if err := r.check("Repository", r.locate); err != nil {
		return err
	}
	for _, step := range []struct {
		wanted bool
		do     func(context.Context) error
	}{
		{r.settings.CompileDB != "", r.native},
		{r.settings.CargoManifest != "", r.crate},
		{r.settings.PluginDir != "", r.plugin},
		{r.settings.MCPMode != configs.MCPOff, r.mcp},
		{r.settings.CompileDB != "", r.names},
	} {
		if step.wanted {
			if err := step.do(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// warning is the error of a check that lets the run go on.
type warning struct{ detail, remedy string }

func (w warning) Error() string { return w.detail }

// check runs one check, which returns its detail, a warning or a failure.
func (r *run) check(name string, do func() (string, error)) error {
	r.report(model.Check{Name: name, State: model.CheckRunning})
	detail, err := do()
	check := model.Check{Name: name, State: model.CheckPassed, Detail: detail}
	if w, ok := errors.AsType[warning](err); ok {
		check.State, check.Detail, check.Remedy, err = model.CheckWarned, w.detail, w.remedy, nil
	}
	if err != nil {
		check.State, check.Detail = model.CheckFailed, err.Error()
		if problem, ok := errors.AsType[*model.Problem](err); ok {
			check.Detail, check.Remedy = (&model.Problem{File: problem.File, Cause: problem.Cause}).Error(), problem.Remedy
		}
	}
	r.checks = append(r.checks, check)
	r.report(check)
	return err
}

// Inputs returns the compile database and the Cargo manifest of a repository, for the languages asked for.
// Where the settings name neither, both are looked for in the usual places.
func Inputs(repo string, z configs.Zeroize) (compileDB, manifest string) {
	compileDB, manifest = given(repo, z.CompileDB, compiledb.Name), given(repo, z.CargoManifest, manifestName)
	if compileDB == "" && manifest == "" {
		compileDB = compiledb.Find(repo)
		if exists(filepath.Join(repo, manifestName)) {
			manifest = filepath.Join(repo, manifestName)
		}
	}
	if !slices.Contains(z.Languages, zeroize.C) && !slices.Contains(z.Languages, zeroize.CPP) {
		compileDB = ""
	}
	if !slices.Contains(z.Languages, zeroize.Rust) {
		manifest = ""
	}
	return compileDB, manifest
}

// Relocate takes the inputs of an earlier preflight along to another repository, so that the old one is not audited
// in its name. An input from outside the old repository describes that one still, and is dropped.
func Relocate(z *configs.Zeroize, from, to string) {
	for _, path := range []*string{&z.CompileDB, &z.CargoManifest} {
		switch inside := compiledb.Relative(from, *path); {
		case from == to || !filepath.IsAbs(*path):
		case filepath.IsAbs(inside):
			*path = ""
		default:
			*path = filepath.Join(to, inside)
		}
	}
}

// given resolves a path from the current folder, or failing that from the repository. A folder stands for the file of that name in it.
func given(repo, path, name string) string {
	if path == "" {
		return ""
	}
	if !filepath.IsAbs(path) && !exists(path) && exists(filepath.Join(repo, path)) {
		path = filepath.Join(repo, path)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, name)
	}
	return absolute(path)
}

// absolute leaves a path as it is if the current folder is gone; reading it then says so.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		return full
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (r *run) locate() (string, error) {
	info, err := os.Stat(r.Repo)
	if err != nil {
		return "", input.Explain(r.Repo, err)
	}
	if !info.IsDir() {
		return "", &model.Problem{File: r.Repo, Cause: "is not a folder", Remedy: "Name the repository's folder; a compile database goes after --compile-db"}
	}
	z := r.settings
	z.CompileDB, z.CargoManifest = Inputs(r.Repo, *z)
	z.PluginDir = absolute(z.PluginDir)
	if z.CompileDB == "" && z.CargoManifest == "" {
		return "", &model.Problem{
			File: r.Repo, Cause: "has no " + compiledb.Name + " or " + manifestName + " for the languages asked for",
			Remedy: compiledb.Remedy + ", or name one with --compile-db or --cargo-manifest",
		}
	}
	return r.Repo, nil
}
