// Package preflight checks that a repository can be audited for zeroization, and starts its work directory.
package preflight

import (
	"context"
	"crypto/sha1" //nolint:gosec // See its one use.
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"time"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/workdir"
)

// Request says what to check. Repo is absolute.
type Request struct {
	Analyzers []analyze.Analyzer
	Repo      string
	Dir       workdir.Dir
	RunID     string
	Config    configs.Config
	Now       time.Time
	// DryRun makes the same checks, and leaves no file.
	DryRun bool
	// Changed are the units that have to be compiled anyway.
	Changed []zeroize.Unit
	// Mark, if set, returns the CommandSettings for the text of merged-config.yaml.
	Mark func(settings []byte) string
}

type run struct {
	*analyze.Preflight
	analyzers []analyze.Analyzer
	// found are those that the repository has a project for.
	found []analyze.Analyzer
}

// Run makes the checks in order and stops at the first failure. It returns preflight.json, and the settings as they now stand.
func Run(ctx context.Context, req Request, report func(model.Check)) (zeroize.Preflight, configs.Config, error) {
	p := &analyze.Preflight{Repo: req.Repo, Dir: req.Dir, DryRun: req.DryRun, Config: req.Config, Changed: req.Changed, Report: report}
	p.Result = zeroize.Preflight{
		FormatVersion: zeroize.FormatVersion,
		RunID:         req.RunID,
		Timestamp:     req.Now.UTC().Format(time.RFC3339),
		Repo:          req.Repo,
		Coverage:      zeroize.Coverage{TUList: []zeroize.UnitRef{}},
		Candidates:    []zeroize.Candidate{},
	}
	if !req.DryRun {
		if err := req.Dir.Create(); err != nil {
			return p.Result, p.Config, err
		}
	}
	err := (&run{Preflight: p, analyzers: req.Analyzers}).all(ctx)
	describe(&p.Result, p.Config.Zeroize)
	if settings, yamlErr := p.Config.YAML(); yamlErr == nil && req.Mark != nil {
		p.Result.CommandSettings = req.Mark(settings)
	}
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case req.DryRun:
	case err != nil:
		// The failed check matters more than a failure to record it.
		_ = req.Dir.Fail(req.RunID, p.Checks)
	default:
		err = req.Dir.Begin(p.Result, p.Config)
	}
	return p.Result, p.Config, err
}

// describe records the settings as the checks have left them, in the words of the plugin's workflows.
func describe(p *zeroize.Preflight, z configs.Zeroize) {
	p.CompileDB, p.CargoManifest = z.CompileDB, z.CargoManifest
	p.Features = z.Features()
	p.LanguageMode = "c"
	if z.CargoManifest == "" {
		return
	}
	p.LanguageMode = "mixed"
	if z.CompileDB == "" {
		p.LanguageMode = "rust"
	}
	sum := sha1.Sum([]byte(z.CargoManifest)) //nolint:gosec // The plugin names a crate's files so.
	p.RustTUHash = new(hex.EncodeToString(sum[:4]))
	p.RustCrateRoot = new(filepath.Dir(z.CargoManifest))
}

func (r *run) all(ctx context.Context) error {
	if err := r.Check("Repository", r.locate); err != nil {
		return err
	}
	for _, a := range r.found {
		if err := a.Check(ctx, r.Preflight); err != nil {
			return err
		}
	}
	r.warnOfOtherProjects()
	if r.Config.Zeroize.PluginDir != "" {
		if err := r.Check("Plugin tools", r.plugin); err != nil {
			return err
		}
	}
	if wantsMCP(r.Config.Zeroize) {
		if err := r.mcp(ctx); err != nil {
			return err
		}
	}
	for _, a := range r.found {
		if a.Hints == nil {
			continue
		}
		if err := a.Hints(ctx, r.Preflight); err != nil {
			return err
		}
	}
	return nil
}

// warnOfOtherProjects is for a repository with several languages, whose settings name the project of only one.
func (r *run) warnOfOtherProjects() {
	z := &r.Config.Zeroize
	for _, a := range r.analyzers {
		wanted := slices.ContainsFunc(a.Languages, func(l zeroize.Language) bool { return slices.Contains(z.Languages, l) })
		if !wanted || a.Applies(z) {
			continue
		}
		if found := a.Build.Find(r.Repo); found != "" {
			// A warning is no error.
			_ = r.Check(a.Name, func() (string, error) {
				return "", analyze.Warning{
					Detail: paths.Short(r.Repo, found) + " is not audited, because the settings name another project",
					Remedy: "Name it too with " + a.Build.Flag + ", or leave it out with --languages",
				}
			})
		}
	}
}

func (r *run) locate() (string, error) {
	info, err := os.Stat(r.Repo)
	if err != nil {
		return "", input.Explain(r.Repo, err)
	}
	if !info.IsDir() {
		return "", &model.Problem{
			File:   r.Repo,
			Cause:  "is not a folder",
			Remedy: "Name the repository's folder; a compile database goes after --compile-db",
		}
	}
	r.Config.Zeroize.PluginDir = absolute(r.Config.Zeroize.PluginDir)
	r.found = FindProjects(r.analyzers, r.Repo, &r.Config.Zeroize)
	if r.found == nil {
		return "", noProject(r.analyzers, r.Repo)
	}
	return r.Repo, nil
}
