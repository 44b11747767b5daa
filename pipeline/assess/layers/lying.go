package layers

import (
	"fmt"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

// LyingSignals tests the first stale hub, dead-code candidate and survivor cluster.
func LyingSignals(r *assess.Report) []assess.LyingSignal {
	var signals []assess.LyingSignal
	c := r.Context
	if len(c.StaleHubs) > 0 && r.Lies(c.StaleHubs[0].Path) {
		hub := c.StaleHubs[0]
		facts := wording.Count(hub.Churn, "commit") + " to the code it covers"
		if hub.Days != nil {
			facts = "unchanged for " + wording.Count(*hub.Days, "day") + ", " + facts
		}
		signals = append(signals, assess.LyingSignal{
			Layer: 0, Type: "Stale hub doc", Path: hub.Path,
			Instance: wording.Code(hub.Path) + ": " + facts,
			Why:      "Readers start here, but the code has moved on.",
		})
	}
	if dead := c.DeadCode.Candidates; len(dead) > 0 {
		signals = append(signals, assess.LyingSignal{
			Layer: 1, Type: "Dead-but-present", Path: dead[0].Path,
			Instance: fmt.Sprintf("%s: %s (%s)", wording.Code(dead[0].Path), wording.Code(dead[0].Symbol), dead[0].Kind),
			Why: "It looks used, yet nothing here refers to it. " +
				"It is only a candidate: callers outside the repository are invisible to the scan.",
		})
	}
	overall := c.TestPressure.Density.Overall
	if clusters := c.TestPressure.Clusters; len(clusters) > 0 && overall != nil && *overall > assess.SurvivorLimit {
		signals = append(signals, assess.LyingSignal{
			Layer: assess.CoverageLayer, Type: "Green-but-hollow", Path: clusters[0].File,
			Instance: fmt.Sprintf("%s: the run's mutation score is %s", wording.Code(clusters[0].File), wording.Percent(1-*overall)),
			Why:      "Its lines run under test, yet broken code still passes.",
		})
	}
	return signals
}
