package collect

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/collect/docs"
	"auditdesk/pipeline/assess/collect/files"
	"auditdesk/pipeline/assess/collect/findings"
	"auditdesk/pipeline/assess/collect/history"
	"auditdesk/pipeline/assess/collect/signals"
	"auditdesk/pipeline/assess/collect/stats"
)

// Measure measures a repository. A scan that fails is marked so in the context, and the others go on.
// The error is that of ctx, or a *model.Problem with the folder, the settings or a report that the user named.
func Measure(ctx context.Context, request Request, report func(model.Progress)) (*Result, error) {
	report(model.Progress{Label: "Listing the files"})
	in, err := gather(ctx, request)
	if err != nil {
		return nil, err
	}
	defer in.tree.Close()
	r := &repository{inputs: in, report: report}
	if err := r.read(ctx); err != nil {
		return nil, err
	}
	m, err := r.measure(ctx, r.files.Without(in.settings.Excludes))
	if err != nil {
		return nil, err
	}
	if err := r.countExcluded(ctx, m); err != nil {
		return nil, err
	}
	return m.result()
}

// repository is what is read once, whatever the settings exclude.
type repository struct {
	*inputs
	testReports
	report func(model.Progress)
	files  *files.Set
	// log is nil where there is no history, and noLog then says why.
	log   *history.Log
	noLog string
	dead  []assess.Candidate
}

func (r *repository) read(ctx context.Context) (err error) {
	if r.testReports, err = r.parseReports(); err != nil {
		return err
	}
	if r.files, err = files.Scan(ctx, r.tree, r.Scope, r.report); err != nil {
		return err
	}
	r.report(model.Progress{Label: "Looking for dead code"})
	if r.dead, err = r.files.DeadCode(ctx, r.tree); err != nil {
		return err
	}
	r.noLog = r.tree.Commit.Reason
	if r.tree.Commit.Available {
		if r.log, err = history.Read(ctx, r.tree, history.MaxCommits, r.report); err != nil {
			r.noLog = "the history cannot be read (" + err.Error() + ")"
		}
	}
	return ctx.Err()
}

// countExcluded measures once more with nothing excluded, to see which findings the settings hide.
func (r *repository) countExcluded(ctx context.Context, m *measurement) error {
	if len(m.Files.Sources) == len(r.files.Sources) && len(m.Files.Docs) == len(r.files.Docs) {
		return nil
	}
	whole, err := r.measure(ctx, r.files)
	if err != nil {
		return err
	}
	var hidden []string
	for _, finding := range whole.context.Findings {
		if finding.Name != assess.RefactorBoundary {
			hidden = append(hidden, slices.DeleteFunc(finding.Paths, func(name string) bool { return !r.settings.Excludes(name) })...)
		}
	}
	slices.Sort(hidden)
	excluded := &m.context.Excluded
	excluded.Paths = slices.Compact(hidden)
	excluded.Count = float64(len(excluded.Paths))
	return nil
}

// measurement is one pass over a set of files.
type measurement struct {
	*repository
	findings.Facts
	context *assess.Context
	// window is nil without history. Unlike that of the facts, it may be degenerate.
	window *history.Window
	docs   docs.Result
}

func (r *repository) measure(ctx context.Context, set *files.Set) (*measurement, error) {
	m := &measurement{repository: r, Facts: findings.Facts{Tree: r.tree, Files: set}, context: r.newContext()}
	m.chooseWindow()
	m.Ranking = stats.Rank(set, r.Scope, m.window)
	m.context.Summary, m.context.Stats = m.Ranking.Summary(), m.Ranking.Details(m.window)
	m.measureCoupling()
	m.measureGrowth(ctx)
	m.measureMarkers(ctx)
	m.measureTests()
	m.listDeadCode()
	if err := m.measureDocs(ctx); err != nil {
		return nil, err
	}
	m.readSignals(ctx)
	m.noteAnomalies()
	findings.Derive(m.Facts, m.context)
	return m, ctx.Err()
}

// now is the moment from which ages count back. It is zero where nothing gives a date.
func (r *repository) now() time.Time { return cmp.Or(r.Now, r.tree.Date) }

func (r *repository) newContext() *assess.Context {
	c := &assess.Context{
		Schema: assess.ArtifactSchema, Collector: assess.OwnCollector, PluginVersion: cmp.Or(r.Version, "unknown"),
		RunID: r.runID, Scope: r.Scope, ScopeSlug: strings.ReplaceAll(r.Scope, "/", "-"), Commit: r.tree.Commit,
	}
	if !r.now().IsZero() {
		c.RunDate = r.now().Format(time.DateOnly)
	}
	c.Commit.Shallow = r.log != nil && r.log.Shallow()
	return c
}

func (m *measurement) docsInScope() []string {
	return slices.DeleteFunc(slices.Clone(m.Files.Docs), func(name string) bool { return !assess.Inside(name, m.Scope) })
}

func (m *measurement) listDeadCode() {
	m.Dead = slices.DeleteFunc(slices.Clone(m.dead), func(c assess.Candidate) bool { return m.Files.Source(c.Path) == nil })
	slices.SortStableFunc(m.Dead, func(a, b assess.Candidate) int {
		return cmp.Compare(stats.Score(m.Ranking.Row(b.Path)), stats.Score(m.Ranking.Row(a.Path)))
	})
	dead := &m.context.DeadCode
	if m.context.Stats.FnCCN.Functions == 0 {
		dead.Reason = "no function was found to look at"
		return
	}
	dead.Available, dead.Count = true, float64(len(m.Dead))
	dead.Tools = []assess.Tool{{Name: assess.OwnCollector, Status: assess.ToolRan}}
}

func (m *measurement) measureDocs(ctx context.Context) (err error) {
	m.report(model.Progress{Label: "Reading the docs"})
	m.docs, err = docs.Measure(ctx, docs.Input{
		Dir: m.Dir, Scope: m.Scope, Tracked: m.tree.Paths, Docs: m.Files.Docs, Code: files.Paths(m.Files.Production()),
		Generated: m.settings.Sources(m.Files.Docs), History: m.docHistory(),
	}, m.context)
	m.Subjects = m.docs.Subjects
	return err
}

func (m *measurement) readSignals(ctx context.Context) {
	c, pages := m.context, m.docsInScope()
	relevant := slices.DeleteFunc(slices.Clone(m.tree.Paths), func(name string) bool {
		return m.settings.Excludes(name) || !assess.Inside(name, m.Scope) && path.Dir(name) != "."
	})
	c.Observability = signals.Observability(ctx, m.tree, relevant, pages)
	c.AgentOps = signals.AgentOps(m.tree)
	c.Archetype, m.Contradicting = signals.Archetype(m.tree, signals.Mix{
		Code: len(m.Files.Sources), Docs: len(pages), Top: path.Clean(m.Scope), Instructions: m.docs.Instructions,
	})
}
