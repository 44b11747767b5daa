package layers

import (
	"fmt"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

// LyingSignals tests the first stale hub, dead-code candidate and survivor cluster.
func LyingSignals(c *assess.Context) []assess.LyingSignal {
	var signals []assess.LyingSignal
	if hubs := c.StaleHubs; len(hubs) > 0 && hubs[0].Ratio > assess.StaleRatio && hubs[0].Confidence != "low" {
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
