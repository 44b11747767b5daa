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
	"strings"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/session"
	"auditdesk/pipeline/zeroize/assemble"
	"auditdesk/pipeline/zeroize/preflight"
	"auditdesk/pipeline/zeroize/workdir"
)

var stageWords = map[workdir.Stage]string{
	workdir.Checked:  "its preflight has passed",
	workdir.Analysed: "its analysis is done",
	workdir.PoCsRun:  "its PoCs have run",
	workdir.Reported: "its report is written",
}

// Locate settles the work directory.
func (r *Run) Locate(context.Context) (session.Output, error) {
	dir, err := r.locate()
	return session.Output{Dir: dir, Private: true, Partial: true, NoPreview: r.Task == PreflightStage}, err
}

func (r *Run) locate() (string, error) {
	dir, repo := r.Workdir, r.Repo
	if dir == "" && workdir.Dir(cmp.Or(repo, ".")).Stage() != workdir.Empty {
		dir, repo = cmp.Or(repo, "."), ""
	}
	full, err := filepath.Abs(cmp.Or(dir, string(workdir.Default(r.runID))))
	if r.Dir = workdir.Dir(full); err == nil && repo != "" {
		r.named, err = filepath.Abs(repo)
	}
	if err != nil {
		return "", input.Explain(".", err)
	}
	if _, err := os.Stat(full); err != nil && (r.Task == PoCsStage || r.Task == AssembleStage) {
		return "", input.Explain(dir, err)
	}
	if _, err := os.Stat(r.named); err != nil && r.named != "" && r.Dir.Stage() != workdir.Empty {
		return "", input.Explain(repo, err)
	}
	return full, nil
}

// Preflight makes the checks for a new run, or looks at how far an existing one has come.
func (r *Run) Preflight(ctx context.Context, _ model.Answers, report func(model.Check)) error {
	r.gated, r.Audit, r.reviews = nil, nil, nil
	stage := r.Dir.Stage()
	if err := r.Dir.CheckState(); err != nil {
		return err
	}
	r.preflight, r.config = nil, configs.Default()
	// A preflight on a named repository starts a new run.
	if r.Task != PreflightStage || r.named == "" {
		if err := r.recall(report); err != nil {
			return err
		}
	}
	changed, err := r.configure()
	if err != nil {
		return err
	}
	r.warnOfIgnored(report)
	r.due = r.Task == AnalyzeStage && r.due || r.Task == EveryStage && stage < workdir.Analysed
	current := r.resolve()
	if stage >= workdir.Analysed {
		if err := r.reopen(stage, report); err != nil {
			return err
		}
	}
	switch {
	case r.Task == PreflightStage || r.due && (stage == workdir.Empty || changed || !current):
		return r.runPreflight(ctx, report)
	case r.due:
		report(model.Check{Name: "Earlier run", State: model.CheckPassed, Detail: stageWords[stage]})
	case stage < workdir.Analysed:
		return r.load()
	}
	return nil
}

// recall reads what the directory was started with.
func (r *Run) recall(report func(model.Check)) (err error) {
	if r.preflight, err = r.Dir.Preflight(); err != nil {
		return err
	}
	var unknown []string
	if r.config, unknown, err = r.Dir.Settings(); err != nil {
		return err
	}
	if len(unknown) > 0 {
		report(model.Check{Name: "Settings", State: model.CheckPassed, Detail: zeroize.ConfigFile + " has " + wording.Count(len(unknown), "key") + " that auditdesk does not use"})
	}
	if r.preflight == nil {
		return nil
	}
	// The plugin names its compile database in preflight.json only.
	if r.config.Zeroize.CompileDB == "" && r.preflight.CompileDB != "" {
		r.config.Zeroize.CompileDB = r.Dir.Resolve(r.preflight.CompileDB)
	}
	if r.named != "" {
		preflight.Relocate(analyzers, &r.config.Zeroize, r.Dir.Resolve(r.preflight.Repo), r.named)
	}
	return nil
}

// warnOfIgnored names the programs and folders in the directory's settings that this user did not choose.
func (r *Run) warnOfIgnored(report func(model.Check)) {
	if keys := r.Dir.Ignored(r.config); len(keys) > 0 {
		detail := zeroize.ConfigFile + " may be someone else's, so this is ignored in it: " + strings.Join(keys, ", ")
		report(model.Warned("Stored settings", detail, "If you want it, give it again with --config or its flag"))
	}
}

// configure lays --config and the flags over the settings, and reports whether that changed them.
func (r *Run) configure() (changed bool, err error) {
	before, err := r.config.YAML()
	if err != nil {
		return false, err
	}
	if r.ConfigPath != "" {
		data, err := input.Read(r.ConfigPath)
		if err != nil {
			return false, err
		}
		// Its warnings have been shown already.
		if _, err := r.config.Merge(r.ConfigPath, input.Text(data)); err != nil {
			return false, err
		}
	}
	if r.Flags != nil {
		r.Flags(&r.config.Zeroize)
	}
	after, err := r.config.YAML()
	return !bytes.Equal(before, after), cmp.Or(err, r.config.Validate())
}

// resolve finds the repository and its units, and reports whether preflight.json still describes them.
func (r *Run) resolve() (current bool) {
	r.root = r.named
	if r.preflight == nil {
		return false
	}
	r.runID = cmp.Or(r.preflight.RunID, r.runID)
	recorded := r.Dir.Resolve(r.preflight.Repo)
	r.root = cmp.Or(r.named, recorded)
	r.chosen, r.all, current = r.Dir.Units(*r.preflight, r.root)
	return current && r.root == recorded
}

func (r *Run) runPreflight(ctx context.Context, report func(model.Check)) error {
	root, err := filepath.Abs(cmp.Or(r.root, "."))
	if err != nil {
		return input.Explain(".", err)
	}
	request := preflight.Request{
		Analyzers: analyzers,
		Repo:      root,
		Dir:       r.Dir,
		RunID:     r.runID,
		Config:    r.config,
		Now:       r.Mode.Now(),
		DryRun:    r.Mode.DryRun,
	}
	result, config, err := preflight.Run(ctx, request, report)
	if err != nil {
		return err
	}
	r.preflight, r.config = &result, config
	r.resolve()
	for _, a := range analyzers {
		if a.Applies(&r.config.Zeroize) && a.Run == nil {
			report(model.Warned(a.Name+" analysis", "auditdesk has none: "+RustComesFromPlugin,
				"Let the plugin go on in this work directory, then finish here with --workdir"))
		}
	}
	return nil
}

// reopen loads a directory that has findings, and reports what is in it.
func (r *Run) reopen(stage workdir.Stage, report func(model.Check)) error {
	if r.Task == PreflightStage {
		return &model.Problem{File: string(r.Dir), Cause: "holds a run already, and " + stageWords[stage], Remedy: "Name a new --workdir"}
	}
	if err := r.load(); err != nil {
		return err
	}
	c := r.gated.Collection
	if r.due {
		return workdir.CanRedo(c)
	}
	report(model.Check{Name: "Earlier run", State: model.CheckPassed, Detail: stageWords[stage]})
	report(model.Check{Name: "Collected", State: model.CheckPassed, Detail: wording.Count(len(c.Findings), "raw finding") + " from " + wording.Count(len(c.Files), "file")})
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
func (r *Run) load() error {
	collection, err := r.Dir.Collect(r.named)
	if err == nil {
		r.gated, err = assemble.Interim(collection, r.config.Zeroize, r.MCPAvailable)
	}
	if problem, ok := errors.AsType[*model.Problem](err); ok && !r.Mode.DryRun {
		told := *problem
		told.File = paths.Short(string(r.Dir), told.File)
		if file, renderErr := r.Render.ErrorReport(told); renderErr == nil {
			_ = r.Dir.Write(file) // The problem itself is what the user has to see.
		}
	}
	return err
}
