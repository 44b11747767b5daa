package scoring

import (
	"math"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

// Estimate returns each paid finder's share in cents, within one cent of Score's. It uses floating point,
// which is quick enough to show the effect of every answer before it is given.
func Estimate(audits []*campaigns.Campaign, groups []campaigns.Judged, rules campaigns.Rules) map[string]int64 {
	by, points := payeesOf(audits), map[string]float64{}
	var total float64
	var credits []campaigns.Credit
	for _, group := range groups {
		if len(group.Findings) == 0 {
			continue
		}
		var n int
		credits, n = by.credits(group, credits)
		severity := by.paidAs(group)
		worth := rules.Base[severity] / campaigns.FullScore
		if n > 1 && severity != model.Informational {
			worth *= math.Pow(rules.Decay, float64(n-1)) / float64(n)
		}
		for _, credit := range credits {
			if credit.Paid {
				points[credit.Auditor] += worth * score(credit)
				total += worth * score(credit)
			}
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
