package zeroize

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/assemble"
	"auditdesk/pipeline/zeroize/preflight"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
	"auditdesk/pipeline/zeroize/workdir"
	"auditdesk/render/escape"
	render "auditdesk/render/zeroize"
)

func (r *run) locate() (string, error) {
	dir, repo := r.workdir, r.repo
	if dir == "" && workdir.Dir(cmp.Or(repo, ".")).Stage() != workdir.Empty {
		dir, repo = cmp.Or(repo, "."), ""
	}
	full, err := filepath.Abs(cmp.Or(dir, string(workdir.Default(r.runID))))
	if r.dir = workdir.Dir(full); err == nil && repo != "" {
		r.named, err = filepath.Abs(repo)
	}
	if err != nil {
		return "", input.Explain(".", err)
	}
	if _, err := os.Stat(full); err != nil && (r.job == pocsStage || r.job == assembleStage) {
		return "", input.Explain(dir, err)
	}
	if _, err := os.Stat(r.named); err != nil && r.named != "" && r.dir.Stage() != workdir.Empty {
		return "", input.Explain(repo, err)
	}
	return full, nil
}

// check is the preflight beat: the checks for a new run, or a look at how far an existing one has come.
func (r *run) check(ctx context.Context, _ model.Answers, report func(model.Check)) error {
	r.gated, r.audit, r.reviews = nil, nil, nil
	stage := r.dir.Stage()
	if err := r.dir.CheckState(); err != nil {
		return err
	}
	r.preflight, r.config = nil, configs.Default()
	// A preflight on a named repository starts a new run.
	if r.job != preflightStage || r.named == "" {
		if err := r.recall(report); err != nil {
			return err
		}
	}
	changed, err := r.configure()
	if err != nil {
		return err
	}
	r.due = r.job == analyzeStage && r.due || r.job == everyStage && stage < workdir.Analysed
	current := r.resolve()
	if stage >= workdir.Analysed {
		if err := r.reopen(stage, report); err != nil {
			return err
		}
	}
	switch {
	case r.job == preflightStage || r.due && (stage == workdir.Empty || changed || !current):
		return r.runPreflight(ctx, report)
	case r.due:
		report(model.Check{Name: "Earlier run", State: model.CheckPassed, Detail: stageWords[stage]})
	case stage < workdir.Analysed:
		return r.load()
	}
	return nil
}

// recall reads what the directory was started with.
func (r *run) recall(report func(model.Check)) (err error) {
	if r.preflight, err = r.dir.Preflight(); err != nil {
		return err
	}
	var unknown []string
	if r.config, unknown, err = r.dir.Settings(); err != nil {
		return err
	}
	if len(unknown) > 0 {
		report(model.Check{Name: "Settings", State: model.CheckPassed, Detail: zeroize.ConfigFile + " has " + escape.Count(len(unknown), "key") + " that auditdesk does not use"})
	}
	if r.preflight != nil && r.named != "" {
		preflight.Relocate(&r.config.Zeroize, r.dir.Resolve(r.preflight.Repo), r.named)
	}
	return nil
}

// configure lays --config and the flags over the settings, and reports whether that changed them.
func (r *run) configure() (changed bool, err error) {
	before, err := r.config.YAML()
	if err != nil {
		return false, err
	}
	if r.env.ConfigPath != "" {
		data, err := input.Read(r.env.ConfigPath)
		if err != nil {
			return false, err
		}
		// Its warnings have been shown already.
		if _, err := r.config.Merge(r.env.ConfigPath, input.Text(data)); err != nil {
			return false, err
		}
	}
	if r.settings != nil {
		r.settings(&r.config.Zeroize)
	}
	after, err := r.config.YAML()
	return !bytes.Equal(before, after), cmp.Or(err, r.config.Validate())
}

// resolve finds the repository and its units, and reports whether preflight.json still describes them.
func (r *run) resolve() (current bool) {
	r.root = r.named
	if r.preflight == nil {
		return false
	}
	r.runID = cmp.Or(r.preflight.RunID, r.runID)
	recorded := r.dir.Resolve(r.preflight.Repo)
	r.root = cmp.Or(r.named, recorded)
	r.chosen, r.all, current = r.dir.Units(*r.preflight, r.root)
	return current && r.root == recorded
}

func (r *run) runPreflight(ctx context.Context, report func(model.Check)) error {
	root, err := filepath.Abs(cmp.Or(r.root, "."))
	if err != nil {
		return input.Explain(".", err)
	}
	request := preflight.Request{Repo: root, Dir: r.dir, RunID: r.runID, Config: r.config, Now: r.env.Now(), DryRun: r.env.DryRun}
	result, config, err := preflight.Run(ctx, request, report)
	if err != nil {
		return err
	}
	r.preflight, r.config = &result, config
	r.resolve()
	if result.CargoManifest != "" {
		report(model.Check{
			Name: "Rust analysis", State: model.CheckWarned, Detail: "auditdesk has none: " + rustComesFromPlugin,
			Remedy: "Let the plugin go on in this work directory, then finish here with --workdir",
		})
	}
	return nil
}

// reopen loads a directory that has findings, and reports what is in it.
func (r *run) reopen(stage workdir.Stage, report func(model.Check)) error {
	if r.job == preflightStage {
		return &model.Problem{File: string(r.dir), Cause: "holds a run already, and " + stageWords[stage], Remedy: "Name a new --workdir"}
	}
	if err := r.load(); err != nil {
		return err
	}
	c := r.gated.Collection
	if r.due {
		return workdir.CanRedo(c)
	}
	report(model.Check{Name: "Earlier run", State: model.CheckPassed, Detail: stageWords[stage]})
	report(model.Check{Name: "Collected", State: model.CheckPassed, Detail: escape.Count(len(c.Findings), "raw finding") + " from " + escape.Count(len(c.Files), "file")})
	warn := func(name, remedy string, lines ...string) {
		if len(lines) == 0 {
			return
		}
		check := model.Check{Name: name, State: model.CheckWarned, Detail: lines[0], Remedy: remedy}
		if len(lines) > 1 {
			check.Detail += fmt.Sprintf(" (and %d more)", len(lines)-1)
		}
		report(check)
	}
	if c.Preflight == nil {
		warn("Run details", "", zeroize.PreflightFile+" is missing, so the report has no run id, repository or units")
	}
	if !c.HasObjects {
		warn("Inventory", "", zeroize.ObjectsFile+" is missing or cannot be read")
	}
	const listed = zeroize.NotesFile + " will list each"
	warn("Coverage", listed, c.Gaps()...)
	warn("Skipped", "Mend the file and run again; until then "+listed, c.Skipped...)
	warn("Findings", listed, slices.Concat(c.Adjusted, r.gated.Warnings)...)
	return nil
}

// load collects and gates the findings. Where that fails it leaves an error report.
func (r *run) load() error {
	collection, err := r.dir.Collect(r.named)
	if err == nil {
		r.gated, err = assemble.Interim(collection, r.config.Zeroize, r.mcpAvailable)
	}
	if problem, ok := errors.AsType[*model.Problem](err); ok && !r.env.DryRun {
		told := *problem
		told.File = compiledb.Relative(string(r.dir), told.File)
		if file, renderErr := render.ErrorReport(told); renderErr == nil {
			_ = r.dir.Write(file) // The problem itself is what the user has to see.
		}
	}
	return err
}
