package layers

import (
	"cmp"
	"fmt"
	"slices"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

// A doc falls behind at more than staleRatio code commits for each of its own, and at staleDays of age.
const (
	staleRatio = 2
	staleDays  = 180
)

// LyingMaps lists the docs that fell behind their code: firm ones first, then by ratio.
func LyingMaps(c *assess.Context) []assess.LyingMap {
	if !c.DocStaleness.Available {
		return nil
	}
	var maps []assess.LyingMap
	for _, doc := range c.DocStaleness.Docs {
		lies := !c.ChurnDegenerate && doc.Confidence != "low" && doc.Method != "repo-baseline" &&
			doc.Ratio > staleRatio && doc.Days != nil && *doc.Days >= staleDays
		if newer := doc.Provenance.SourceNewer; newer != nil {
			lies = *newer
		}
		if lies {
			maps = append(maps, assess.LyingMap{StaleDoc: doc, Firm: doc.SubjectFiles <= c.DocStaleness.Association.CodeFiles/2})
		}
	}
	slices.SortStableFunc(maps, func(a, b assess.LyingMap) int {
		return cmp.Or(trueFirst(a.Firm, b.Firm), cmp.Compare(b.Ratio, a.Ratio))
	})
	return maps
}

func firmLyingMaps(c *assess.Context) []string {
	var paths []string
	for _, m := range LyingMaps(c) {
		if m.Firm {
			paths = append(paths, m.Path)
		}
	}
	return paths
}

// LyingSignals tests the first stale hub, dead-code candidate and survivor cluster.
func LyingSignals(c *assess.Context) []assess.LyingSignal {
	var signals []assess.LyingSignal
	if hubs := c.StaleHubs; len(hubs) > 0 && hubs[0].Ratio > staleRatio && hubs[0].Confidence != "low" {
		age := ""
		if hubs[0].Days != nil {
			age = "unchanged for " + wording.Count(*hubs[0].Days, "day") + ", "
		}
		signals = append(signals, assess.LyingSignal{
			Layer: 0, Type: "Stale hub doc", Path: hubs[0].Path,
			Instance: fmt.Sprintf("%s: %s%s to the code it covers", wording.Code(hubs[0].Path), age, wording.Count(hubs[0].Churn, "commit")),
			Why:      "Readers start here, but the code has moved on.",
		})
	}
	if dead := c.DeadCode.Candidates; len(dead) > 0 {
		signals = append(signals, assess.LyingSignal{
			Layer: 1, Type: "Dead-but-present", Path: dead[0].Path,
			Instance: fmt.Sprintf("%s: %s (%s)", wording.Code(dead[0].Path), wording.Code(dead[0].Symbol), dead[0].Kind),
			Why:      "It looks used, yet nothing here refers to it. It is only a candidate: callers outside the repository are invisible to the scan.",
		})
	}
	if p := c.TestPressure; len(p.Clusters) > 0 && p.Density.Overall != nil && *p.Density.Overall > assess.SurvivorLimit {
		signals = append(signals, assess.LyingSignal{
			Layer: 6, Type: "Green-but-hollow", Path: p.Clusters[0].File,
			Instance: fmt.Sprintf("%s: the run's mutation score is %s", wording.Code(p.Clusters[0].File), wording.Percent(1-*p.Density.Overall)),
			Why:      "Its lines run under test, yet broken code still passes.",
		})
	}
	return signals
}
