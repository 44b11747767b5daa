package collect

import (
	"context"
	"slices"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/collect/docs"
	"auditdesk/pipeline/assess/collect/files"
	"auditdesk/pipeline/assess/collect/history"
)

func (m *measurement) chooseWindow() {
	if m.log == nil {
		return
	}
	names := files.Paths(m.Files.Sources)
	if len(names) == 0 {
		names = m.docsInScope()
	}
	m.window = m.log.Choose(m.now(), names)
	m.context.ChurnDegenerate = m.window.Degenerate
	if !m.window.Degenerate {
		m.Window = m.window
	}
}

// withheld says why the history cannot tell how old something is, or is empty if it can.
func (m *measurement) withheld() string {
	switch {
	case m.log == nil:
		return m.noLog
	case m.log.OverLimit:
		return "only the newest " + wording.Count(history.MaxCommits, "commit") + " are read"
	case m.log.Shallow():
		return "the clone is shallow; `git fetch --unshallow` brings the rest"
	case m.window.Degenerate:
		return "the history is squashed, with one commit for nearly every file"
	}
	return ""
}

func (m *measurement) measureCoupling() {
	behaviour := &m.context.Behaviour
	if m.Window == nil {
		behaviour.Available, behaviour.Reason = new(false), m.withheld()
		return
	}
	production := files.Paths(m.Files.Production())
	m.Pairs = m.Window.Pairs(production)
	m.Folders = m.Window.Folders(slices.Concat(production, m.Files.Outside))
	behaviour.Containment = map[string]float64{}
	for dir, folder := range m.Folders {
		if assess.Inside(dir, m.Scope) {
			behaviour.Containment[dir] = assess.Rounded(folder.Containment())
		} else {
			delete(m.Folders, dir)
		}
	}
}

// A file only grows if it has this many commits and net lines since its creation, and deletions under this share of the lines changed.
const (
	growthCommits   = 5
	growthLines     = 200
	growthDeletions = 0.15
)

func (m *measurement) measureGrowth(ctx context.Context) {
	accretion := &m.context.Accretion
	accretion.Reason = m.withheld()
	if accretion.Reason != "" {
		return
	}
	m.report(model.Progress{Label: "Measuring how the hotspots grew"})
	band := wording.Each(m.Ranking.Band(), func(row assess.FileStats) string { return row.Path })
	growth, err := m.log.Growth(ctx, band, func(name string, sofar history.Growth) bool {
		// No file grew by more than its length, so these deletions can no longer fall under the limit.
		return deletions(history.Growth{Added: sofar.Deleted + m.Files.Source(name).Length, Deleted: sofar.Deleted}) >= growthDeletions
	})
	if err != nil {
		accretion.Reason = "the changed lines cannot be counted (" + err.Error() + ")"
		return
	}
	accretion.Available, accretion.Reliable = true, true
	for _, name := range band {
		if g := growth[name]; onlyGrew(g, m.Files.Source(name).Length) {
			accretion.Files = append(accretion.Files, assess.Growth{
				Path: name, Additions: float64(g.Added - g.Deleted), Commits: float64(g.Commits), Deletions: assess.Rounded(deletions(g)),
			})
		}
	}
}

func deletions(g history.Growth) float64 {
	return float64(g.Deleted) / float64(max(1, g.Added+g.Deleted))
}

func onlyGrew(g history.Growth, length int) bool {
	net := g.Added - g.Deleted
	// The sum overshoots where branches repeat each other's edits, or where a merge or an ignored commit deleted lines.
	addsUp := g.Initial+net <= length+length/10
	return addsUp && g.Commits >= growthCommits && net >= growthLines && deletions(g) < growthDeletions
}

func (m *measurement) docHistory() *docs.History {
	if m.window == nil {
		return nil
	}
	h := &docs.History{
		Now: m.window.Now, WindowStart: m.window.Start, Degenerate: m.window.Degenerate, Shallow: m.log.Shallow(),
		Edits: map[string][]docs.Edit{}, Removed: m.log.Removed(m.tree),
	}
	for name, edits := range m.log.Edits {
		for _, edit := range edits {
			h.Edits[name] = append(h.Edits[name], docs.Edit{Commit: edit.SHA, At: edit.At})
		}
	}
	return h
}
