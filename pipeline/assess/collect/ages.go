package collect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/collect/files"
	"auditdesk/pipeline/assess/collect/markers"
	"auditdesk/pipeline/assess/collect/stats"
	"auditdesk/pipeline/shared/parallel"
)

const (
	// A marker is stale at staleDays of age, once its file has had staleEdits more edits.
	staleDays  = 180
	staleEdits = 5
	// maxBlamed bounds the files whose markers are aged, and maxAged the markers in each.
	maxBlamed = 300
	maxAged   = 500
)

func (m *measurement) measureMarkers(ctx context.Context) {
	summary := &m.context.Markers
	summary.Available = true
	summary.Families, summary.StaleByFile = map[string]assess.Family{}, map[string]assess.StaleMarkers{}
	for _, s := range m.Files.Sources {
		for _, marker := range s.Markers {
			countMarker(summary, marker)
		}
	}
	summary.Reason = m.withheld()
	if summary.Reason == "" {
		summary.Reason = m.ageMarkers(ctx)
	}
	summary.AgingReliable = summary.Reason == ""
	slices.SortStableFunc(m.Stale, func(a, b assess.Offender) int {
		return cmp.Compare(float64(markers.Weight[b.Family])*b.Survived, float64(markers.Weight[a.Family])*a.Survived)
	})
	for _, stale := range m.Stale {
		countStale(summary, stale)
	}
}

func countMarker(summary *assess.Markers, marker markers.Marker) {
	family := summary.Families[marker.Family]
	family.Total++
	summary.Families[marker.Family] = family
	switch {
	case marker.Family != assess.Todo:
	case marker.Linked:
		summary.TodoLinked++
	default:
		summary.TodoBare++
	}
}

func countStale(summary *assess.Markers, stale assess.Offender) {
	family, file := summary.Families[stale.Family], summary.StaleByFile[stale.Path]
	family.Stale++
	file.Count++
	file.MaxSurvived = max(file.MaxSurvived, stale.Survived)
	if !slices.Contains(file.Families, stale.Family) {
		file.Families = append(file.Families, stale.Family)
	}
	summary.Families[stale.Family], summary.StaleByFile[stale.Path] = family, file
}

func unlinked(s *files.Source) []markers.Marker {
	return slices.DeleteFunc(slices.Clone(s.Markers), func(marker markers.Marker) bool { return marker.Linked })
}

// ageMarkers finds the stale markers. It returns why it could not, if no file could be blamed.
func (m *measurement) ageMarkers(ctx context.Context) (failure string) {
	queue := m.blameQueue()
	stale, errs := make([][]assess.Offender, len(queue)), make([]error, len(queue))
	var done atomic.Int64
	// The caller looks at ctx once all scans are done.
	_ = parallel.Each(ctx, len(queue), func() func(int) {
		return func(i int) {
			stale[i], errs[i] = m.staleIn(ctx, queue[i])
			m.report(model.Progress{Label: "Dating the markers", Done: int(done.Add(1)), Total: len(queue)})
		}
	})
	m.Stale = slices.Concat(stale...)
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	switch {
	case len(errs) == 0:
	case len(errs) == len(queue):
		return "the markers cannot be dated (" + errs[0].Error() + ")"
	default:
		m.anomaly("BLAME_FAILED", fmt.Sprintf("the markers of %s are not dated (%v)", wording.Count(len(errs), "file"), errs[0]))
	}
	return ""
}

// blameQueue lists the files that can hold a stale marker, the riskiest first.
func (m *measurement) blameQueue() []*files.Source {
	queue := slices.DeleteFunc(slices.Clone(m.Files.Sources), func(s *files.Source) bool {
		// The lines of an edited file are not those that git knows.
		return len(unlinked(s)) == 0 || len(m.log.Edits[s.Path]) <= staleEdits || m.tree.Changed[s.Path]
	})
	risk := func(s *files.Source) float64 {
		if s.Test {
			return 0
		}
		return stats.Score(m.Ranking.Row(s.Path))
	}
	slices.SortStableFunc(queue, func(a, b *files.Source) int { return cmp.Compare(risk(b), risk(a)) })
	if len(queue) > maxBlamed {
		m.anomaly("BLAME_LIMIT", fmt.Sprintf("markers are dated in the %d riskiest of %s", maxBlamed, wording.Count(len(queue), "file")))
	}
	return stats.First(queue, maxBlamed)
}

func (m *measurement) staleIn(ctx context.Context, s *files.Source) (stale []assess.Offender, err error) {
	found := stats.First(unlinked(s), maxAged)
	lines := make([]int, len(found))
	for i, marker := range found {
		lines[i] = marker.Line
	}
	written, err := m.log.Written(ctx, s.Path, lines)
	for _, marker := range found {
		at, known := written[marker.Line]
		days := int(m.window.Now.Sub(at) / (24 * time.Hour))
		survived := m.log.EditsAfter(s.Path, at)
		if known && days >= staleDays && survived >= staleEdits {
			stale = append(stale, assess.Offender{
				Path: s.Path, Line: float64(marker.Line), Family: marker.Family, Keyword: marker.Keyword,
				Function: s.FunctionAt(marker.Line), Days: float64(days), Survived: float64(survived),
			})
		}
	}
	return stale, err
}
