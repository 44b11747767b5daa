package zeroize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	err := r.locate()
	return session.Output{Dir: string(r.Dir), Private: true, Partial: true, NoPreview: r.Task == PreflightStage}, err
}

func (r *Run) locate() (err error) {
	dir, repo := r.Workdir, r.Repo
	if dir == "" {
		repo = cmp.Or(repo, ".")
		if workdir.Dir(repo).Stage() != workdir.Empty {
			dir, repo = repo, ""
		}
	}
	if repo != "" {
		if r.named, err = filepath.Abs(repo); err != nil {
			return input.Explain(".", err)
		}
	}
	if r.Dir, err = workdir.Choose(dir, r.named); err != nil {
		return err
	}
	if _, err := os.Stat(string(r.Dir)); err != nil && r.laterStage() {
		return input.Explain(dir, err)
	}
	if _, err := os.Stat(r.named); err != nil && r.named != "" && (dir == "" || r.Dir.Stage() != workdir.Empty) {
		return input.Explain(repo, err)
	}
	return nil
}

// laterStage reports whether the task needs a directory that has been analysed.
func (r *Run) laterStage() bool { return r.Task == PoCsStage || r.Task == AssembleStage }

// Preflight compares the directory with the repository as it is now, and makes the checks if an analysis is due.
func (r *Run) Preflight(ctx context.Context, _ model.Answers, report func(model.Check)) error {
	r.state = state{}
	r.Audit, r.CanMakeDatabase = nil, false
	if err := cmp.Or(r.Dir.CheckState(), r.readBaseline(), r.checkVacant()); err != nil {
		return err
	}
	changed, err := r.settle(report)
	if err != nil {
		return err
	}
	if err := r.provideDatabase(ctx, report); err != nil {
		return err
	}
	if r.now, err = r.survey(ctx); err != nil {
		return err
	}
	if err := r.warnOfUnlisted(ctx, report); err != nil {
		return err
	}
	stage := r.Dir.Stage()
	if stage >= workdir.Analysed {
		return r.reopen(ctx, changed, report)
	}
	if r.laterStage() {
		return r.load()
	}
	r.due = r.Task != PreflightStage
	return r.runPreflight(ctx, report)
}

// checkVacant refuses to start a work directory over someone's files.
func (r *Run) checkVacant() error {
	taken := r.Dir.Occupied()
	if len(taken) == 0 || r.laterStage() || r.Mode.Overwrite && r.Mode.DryRun {
		return nil
	}
	if r.Mode.Overwrite {
		return r.Dir.SetAside(taken...)
	}
	return &model.Problem{
		File:   string(r.Dir),
		Cause:  "is no work directory, and holds files that a run would replace: " + strings.Join(taken, ", "),
		Remedy: "Name another --workdir, or pass --overwrite",
	}
}

// reopen loads a directory that has findings, and decides whether they stand.
func (r *Run) reopen(ctx context.Context, settingsChanged bool, report func(model.Check)) error {
	if err := r.load(); err != nil {
		return err
	}
	var err error
	c := &r.gated.Collection
	switch {
	case r.Task == PreflightStage:
		return r.repeatPreflight(ctx, c, report)
	case r.Task == AnalyzeStage && !r.analysed:
		r.due = true
	case c.Ours():
		r.weighOurs(c, settingsChanged, report)
	default:
		err = r.weighForeign(c)
	}
	if err != nil {
		return err
	}
	if r.due {
		return r.runPreflight(ctx, report)
	}
	c.Outdated = r.stale
	r.describe(report)
	return nil
}

// repeatPreflight makes the checks again, unless they would be taken for those of another tool's findings.
func (r *Run) repeatPreflight(ctx context.Context, c *zeroize.Collection, report func(model.Check)) error {
	if !c.Ours() || c.HasForeignFindings() {
		cause := "holds a run already, and " + stageWords[r.Dir.Stage()]
		return &model.Problem{File: string(r.Dir), Cause: cause, Remedy: "Name a new --workdir"}
	}
	return r.runPreflight(ctx, report)
}

func (r *Run) runPreflight(ctx context.Context, report func(model.Check)) (err error) {
	if r.root, err = filepath.Abs(cmp.Or(r.root, ".")); err != nil {
		return input.Explain(".", err)
	}
	request := preflight.Request{
		Analyzers: analyzers,
		Repo:      r.root,
		Dir:       r.Dir,
		RunID:     r.runID,
		Config:    r.config,
		Now:       r.Mode.Now(),
		DryRun:    r.Mode.DryRun,
		Mark:      r.markSettings,
	}
	if r.now.basis != nil {
		request.Changed = r.now.basis.Changed
	}
	result, config, err := preflight.Run(ctx, request, report)
	if err != nil {
		return err
	}
	r.preflight, r.config = &result, config
	return nil
}

// markSettings returns the mark for a new merged-config.yaml. An earlier one stays true while the text stays the same.
func (r *Run) markSettings(text []byte) string {
	switch {
	case r.fromDefaults:
		return r.settingsMark(text)
	case r.preflight != nil:
		return r.preflight.CommandSettings
	}
	return ""
}

// describe reports what is in a directory whose findings stand.
func (r *Run) describe(report func(model.Check)) {
	c := r.gated.Collection
	report(model.Passed("Earlier run", stageWords[r.Dir.Stage()]))
	report(model.Passed("Collected", wording.Count(len(c.Findings), "raw finding")+" from "+wording.Count(len(c.Files), "file")))
	warn := func(name, remedy string, lines ...string) {
		if len(lines) == 0 {
			return
		}
		check := model.Warned(name, lines[0], remedy)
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
}

func (r *Run) collect() (zeroize.Collection, error) {
	c, err := r.Dir.Collect(r.named)
	c.Outdated, c.Exclude = r.stale, r.config.Zeroize.Exclude
	c.Baseline = r.baseline
	return c, err
}

// load collects and gates the findings. Where that fails it leaves an error report.
func (r *Run) load() error {
	collection, err := r.collect()
	if err == nil {
		r.gated, err = assemble.Interim(collection, r.config.Zeroize, r.MCPAvailable)
	}
	if problem, ok := errors.AsType[*model.Problem](err); ok && !r.Mode.DryRun && len(r.Dir.Occupied()) == 0 {
		told := *problem
		told.File = paths.Short(string(r.Dir), told.File)
		if file, renderErr := r.Render.ErrorReport(told); renderErr == nil {
			_ = r.Dir.Write(file) // The problem itself is what the user has to see.
		}
	}
	return err
}
