package campaigns

import (
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/scoring"
)

// Estimate returns each auditor's share in cents, were these the groups of duplicates.
func (r *Run) Estimate(groups [][]*campaigns.Finding) map[string]int64 {
	return scoring.Estimate(groups, r.Config.Campaigns.Rules())
}
