package campaigns

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/campaigns"
)

// mergeEffect says in words what a merge would do.
func mergeEffect(effect pipeline.Effect) string {
	said := "one " + string(effect.Severity) + " issue"
	if effect.Findings > 2 {
		said += " of " + wording.Count(effect.Findings, "finding")
	}
	if len(effect.Raised) == 1 {
		said += ", raising " + effect.Raised[0].Key() + " from " + string(effect.Was)
	} else if len(effect.Raised) > 1 {
		said += fmt.Sprintf(", raising %d from %s", len(effect.Raised), effect.Was)
	}
	return said + "; " + potEffect(effect.Moves)
}

// potEffect names who loses most and who gains most.
func potEffect(moves []pipeline.ShareMove) string {
	var parts []string
	if at := slices.IndexFunc(moves, func(m pipeline.ShareMove) bool { return m.Change() < 0 }); at >= 0 {
		parts = append(parts, moves[at].Auditor+" loses "+roughly(-moves[at].Change()))
	}
	if at := slices.IndexFunc(moves, func(m pipeline.ShareMove) bool { return m.Change() > 0 }); at >= 0 {
		parts = append(parts, moves[at].Auditor+" gains "+roughly(moves[at].Change()))
	}
	if parts == nil {
		return "no share of the pot changes"
	}
	if len(moves) > len(parts) {
		parts = append(parts, "…")
	}
	return strings.Join(parts, ", ")
}

// roughly rounds ten dollars or more to the dollar.
func roughly(amount campaigns.Cents) string {
	if amount < 10_00 {
		return amount.String()
	}
	return strings.TrimSuffix(((amount + 50) / 100 * 100).String(), ".00")
}

// conflictsShown keeps a confirmation to one screen.
const conflictsShown = 4

// conflicts words what a merge goes against, or returns "" if nothing.
func conflicts(overruled []model.Question, sameCampaign [][2]*campaigns.Finding) string {
	var sentences []string
	for _, q := range overruled {
		both := q.Subjects[0].ID + " and " + q.Subjects[1].ID
		sentences = append(sentences, fmt.Sprintf("This replaces your answer %q for %s.", q.Answer, both))
	}
	for _, own := range sameCampaign {
		sentences = append(sentences, own[0].Key()+" and "+own[1].Key()+" are of one campaign, which would be credited once for both.")
	}
	if more := len(sentences) - conflictsShown; more > 0 {
		sentences = append(sentences[:conflictsShown], fmt.Sprintf("And %d more such.", more))
	}
	return strings.Join(sentences, " ")
}
