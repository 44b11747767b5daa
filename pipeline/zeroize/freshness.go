package zeroize

import (
	"bytes"
	"context"
	"maps"
	"os"
	"reflect"
	"slices"
	"time"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
	"auditdesk/pipeline/zeroize/workdir"
)

// survey is the repository as it is now.
type survey struct {
	compiledb.Selection
	// basis is nil where there is no code to look at.
	basis *analyze.Basis
}

func (r *Run) hasRepo() bool {
	info, err := os.Stat(r.root)
	return err == nil && info.IsDir() && !r.AsStored
}

func (r *Run) request(s compiledb.Selection) analyze.Request {
	return analyze.Request{Repo: r.root, Workdir: string(r.Dir), Units: s.Chosen, Excluded: s.Excluded, Others: s.Others, Config: r.config}
}

// running returns the analysers that the project has code for.
func (r *Run) running() []analyze.Analyzer {
	return slices.DeleteFunc(slices.Clone(analyzers), func(a analyze.Analyzer) bool { return !a.Applies(&r.config.Zeroize) })
}

// selection is empty for a project without C and C++.
func (r *Run) selection() (compiledb.Selection, error) {
	if r.config.Zeroize.CompileDB == "" {
		return compiledb.Selection{}, nil
	}
	db, err := compiledb.Load(r.config.Zeroize.CompileDB, r.root)
	if err != nil {
		return compiledb.Selection{}, err
	}
	return db.Select(r.config.Zeroize), nil
}

// warnOfUnlisted names the sources that no analysis will look at, in every run, since a new file changes no unit.
func (r *Run) warnOfUnlisted(ctx context.Context, report func(model.Check)) error {
	if len(r.now.Chosen) == 0 {
		return nil
	}
	names, err := r.now.DB.Unlisted(ctx, r.config.Zeroize.Exclude)
	if len(names) > 0 {
		report(model.Warned("Other sources", "not in the compile database, and so no units: "+wording.Some(names, 3),
			"Make the database again if they belong to the build, or name them with --exclude"))
	}
	return err
}

// survey compiles nothing and writes nothing.
func (r *Run) survey(ctx context.Context) (s survey, err error) {
	if !r.hasRepo() || len(r.running()) == 0 {
		return s, nil
	}
	// The preflight says what is wrong with a database, if it comes to an analysis.
	if units, loadErr := r.selection(); loadErr == nil {
		s.Selection = units
		s.basis, err = r.basis(ctx, units)
	}
	return s, err
}

// basis joins what each analyser would work from.
func (r *Run) basis(ctx context.Context, units compiledb.Selection) (*analyze.Basis, error) {
	all := &analyze.Basis{Units: map[string]analyze.UnitBasis{}, Taken: time.Now()}
	lacksCompiler := false
	for _, a := range r.running() {
		basis, err := a.Survey(ctx, r.request(units))
		if err != nil {
			return nil, err
		}
		all.Code += basis.Code
		all.Rules += basis.Rules
		all.Compiler += basis.Compiler
		lacksCompiler = lacksCompiler || basis.Compiler == ""
		all.Retry = all.Retry || basis.Retry
		all.Changed = append(all.Changed, basis.Changed...)
		maps.Copy(all.Units, basis.Units)
	}
	if lacksCompiler {
		all.Compiler = ""
	}
	return all, ctx.Err()
}

// outdated says why our analysis may not be what a new one would give, or returns "".
func (r *Run) outdated(c *zeroize.Collection) string {
	last, now := c.Analysis, r.now.basis
	switch {
	case last != nil && last.Unfinished:
		return "the last analysis was interrupted"
	case !r.hasRepo():
		return ""
	case now == nil:
		return "the compile database or the manifest of the last analysis cannot be used"
	case last == nil:
		return "the last analysis did not record what it was made from"
	case last.Code != now.Code || len(now.Changed) > 0:
		return "the code or its flags have changed since the last analysis"
	case last.Rules != now.Rules:
		return "the settings or auditdesk itself have changed since the last analysis"
	case now.Compiler != "" && last.Compiler != now.Compiler:
		return "the compiler has changed since the last analysis"
	}
	return r.incomplete(c)
}

// incomplete is outdated for an analysis whose digests still hold.
func (r *Run) incomplete(c *zeroize.Collection) string {
	switch {
	case c.Preflight == nil || len(c.Files) < c.Analysis.Files || r.Dir.Has(zeroize.FailureFile):
		return "files of the last analysis are missing"
	case !slices.Equal(c.Preflight.LeftOut, r.now.LeftOut) || !slices.Equal(c.Preflight.TUExcluded, r.now.TUExcluded):
		return "the compile database has changed since the last analysis"
	case r.now.basis.Retry && r.Task == EveryStage:
		return "the last analysis of a unit was cut short, or its build failed"
	}
	return ""
}

// weighOurs decides whether our analysis is made again, or stands with a gap that says why it should be.
func (r *Run) weighOurs(c *zeroize.Collection, settingsChanged bool, report func(model.Check)) {
	if !r.hasRepo() && !r.AsStored {
		report(model.Warned("Repository", "it is not here to compare the findings with", "Name it as the REPO argument"))
	}
	possible := r.now.basis != nil && r.now.basis.Compiler != "" && !c.HasForeignFindings()
	why := r.outdated(c)
	// The whole audit fails where a new one would. The later stages, and a directory from before the record, still open.
	insists := r.Task == EveryStage && c.Analysis != nil && !c.HasForeignFindings()
	switch {
	case why == "":
		r.due = possible && settingsChanged && r.Task == EveryStage
	case possible || insists:
		r.due = true
		report(model.Passed("Earlier run", why+", so what has changed is done again"))
	case c.HasForeignFindings():
		r.stale = []zeroize.Gap{{Reason: why + ", and a new one would lose the plugin's findings; use a new work directory"}}
	default:
		r.stale = []zeroize.Gap{{Reason: why + "; run `auditdesk zeroize analyze` where the project builds"}}
	}
}

// weighForeign takes another tool's findings as they are, with a gap for the code that they are not about.
func (r *Run) weighForeign(c *zeroize.Collection) error {
	if !r.hasRepo() {
		return nil
	}
	if r.root != r.recordedRepo() && len(c.Units) > 0 && len(workdir.See(*c).Files) == 0 {
		return &model.Problem{
			File:   string(r.Dir),
			Cause:  "holds another tool's findings for other code: none of its units is in " + paths.Shown(r.root),
			Remedy: "Name a new --workdir",
		}
	}
	r.stale = r.foreignGaps(c)
	return nil
}

// foreignGaps lists the code that another tool's findings are not about: changed files, and units that it did not list.
func (r *Run) foreignGaps(c *zeroize.Collection) (gaps []zeroize.Gap) {
	for _, file := range r.Dir.ChangedSinceSeen(workdir.See(*c)) {
		gaps = append(gaps, zeroize.Gap{Path: file, Reason: "it has changed since another tool analysed it"})
	}
	if c.Preflight == nil || len(c.Preflight.TUList) == 0 {
		return gaps
	}
	listed := map[string]bool{}
	for _, unit := range c.Units {
		listed[unit.File] = true
	}
	for _, gap := range c.Preflight.LeftOut {
		listed[gap.Path] = true
	}
	for _, unit := range r.now.All() {
		name := paths.Short(r.root, unit.File)
		if !listed[name] {
			listed[name] = true
			gaps = append(gaps, zeroize.Gap{Path: name, Reason: "the other tool did not list it among its units"})
		}
	}
	return gaps
}

// Recheck fails if the settings, the code or the raw findings are no longer those that the audit was made from.
func (r *Run) Recheck(ctx context.Context) error {
	if !r.Analysed() {
		return nil
	}
	changed, err := r.changedInput(ctx)
	if err != nil || changed == "" {
		return err
	}
	return &model.Problem{
		Cause:  changed + " changed while this run was open, so nothing was written",
		Remedy: "Run it again: your answers are kept, and only what has changed is done again",
	}
}

func (r *Run) changedInput(ctx context.Context) (string, error) {
	if r.ConfigPath != "" {
		if text, err := input.Read(r.ConfigPath); err != nil || !bytes.Equal(text, r.configText) {
			return r.ConfigPath, err
		}
	}
	now, err := r.survey(ctx)
	if err != nil {
		return "", err
	}
	if code := r.changedCode(now); code != "" {
		return code, nil
	}
	c, err := r.collect()
	if err != nil {
		return "", err
	}
	before := &r.gated.Collection
	if c.Output() != before.Output() || !slices.Equal(c.Gaps(), before.Gaps()) {
		return "the analysers' findings", nil
	}
	if !c.Ours() && r.hasRepo() && !slices.Equal(r.foreignGaps(&c), r.stale) {
		return "the code", nil
	}
	return "", nil
}

// changedCode names what differs between a survey and the one that the audit rests on.
func (r *Run) changedCode(now survey) string {
	before := r.now
	if (now.basis == nil) != (before.basis == nil) || !reflect.DeepEqual(now.Coverage, before.Coverage) {
		return "the compile database"
	}
	if now.basis == nil {
		return ""
	}
	// An edit during the analysis shows only in this list.
	if len(now.basis.Changed) > 0 && r.gated.Ours() && len(r.stale) == 0 {
		return wording.Some(wording.Each(now.basis.Changed, func(u zeroize.Unit) string { return paths.Short(r.root, u.File) }), 3)
	}
	if now.basis.Digests != before.basis.Digests {
		return "the code or the compiler"
	}
	return ""
}
