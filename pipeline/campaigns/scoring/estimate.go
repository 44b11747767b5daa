package scoring

import (
	"math"
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

// Estimate returns each finder's share in cents, within one cent of Score's. It uses floating point,
// which is quick enough to show the effect of every answer before it is given.
func Estimate(groups [][]*campaigns.Finding, rules campaigns.Rules) map[string]int64 {
	points, total := map[string]float64{}, 0.0
	for _, group := range groups {
		if len(group) == 0 {
			continue
		}
		worst := severity(group)
		worth := rules.Base[worst] / fullScore
		if len(group) > 1 {
			group = finders(slices.SortedFunc(slices.Values(group), byKey))
			if n := float64(len(group)); worst != model.Informational {
				worth *= math.Pow(rules.Decay, n-1) / n
			}
		}
		for _, f := range group {
			points[f.Campaign] += worth * score(f)
			total += worth * score(f)
		}
	}
	shares := make(map[string]int64, len(points))
	for name, earned := range points {
		if total > 0 {
			shares[name] = int64(math.Round(earned / total * float64(rules.Pot)))
		}
	}
	return shares
}
