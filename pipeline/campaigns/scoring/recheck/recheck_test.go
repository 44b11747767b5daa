package recheck_test

import (
	"math/big"
	"strings"
	"testing"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/scoring"
	"auditdesk/pipeline/campaigns/scoring/recheck"
)

// sound has U01, a High of a and b; U02, a Low of a; and U03, an Informational of both.
func sound() *campaigns.Result {
	a, b := &campaigns.Campaign{Name: "a"}, &campaigns.Campaign{Name: "b"}
	add := func(c *campaigns.Campaign, severity model.Severity) *campaigns.Finding {
		f := &campaigns.Finding{Campaign: c.Name, ID: string(severity), Severity: severity, Score: 4, Scored: true}
		c.Findings = append(c.Findings, f)
		return f
	}
	groups := [][]*campaigns.Finding{
		{add(a, model.High), add(b, model.Medium)},
		{add(a, model.Low)},
		{add(a, model.Informational), add(b, model.Informational)},
	}
	return scoring.Score([]*campaigns.Campaign{a, b}, scoring.Unruled(groups), configs.Default().Campaigns.Rules())
}

func TestEveryCheckCatchesItsFault(t *testing.T) {
	type result = campaigns.Result
	half := big.NewRat(1, 2)
	ignore := func(kind, answer string) func(*result) {
		return func(r *result) {
			r.Rulings = []campaigns.Ruling{{Kind: kind, Campaign: "b", ID: "Medium", Answer: answer}}
		}
	}
	caught := map[string]bool{}
	for i, test := range []struct {
		check string
		spoil func(*result)
	}{
		{"exactly one issue", func(r *result) { r.Issues[0].Findings = r.Issues[0].Findings[:1] }},
		{"exactly one issue", func(r *result) { r.Issues[0].Findings = append(r.Issues[0].Findings, r.Issues[1].Primary) }},
		{"exactly one issue", func(r *result) { r.Campaigns[0].Findings = r.Campaigns[0].Findings[1:] }},
		{"is empty", func(r *result) { r.Issues[1].Findings = nil }},
		{"Grid rows", func(r *result) { r.Issues[1].UID = r.Issues[0].UID }},
		{"ruled severity", func(r *result) { r.Issues[0].Severity = model.Medium }},
		{"ruled severity", func(r *result) { r.Issues[0].Severity = model.Critical }},
		{"ruled severity", ignore(campaigns.KindSeverity, "medium")},
		{"ruled status", ignore(campaigns.KindStatus, "fixed")},
		{"ruled status", func(r *result) { r.Issues[0].Status = campaigns.Fixed }},
		{"Findings are out", ignore(campaigns.KindValidity, "known")},
		{"Findings are out", func(r *result) {
			r.Excluded = []campaigns.Exclusion{{Finding: r.Issues[1].Primary, Validity: "invalid"}}
		}},
		{"multiply out", ignore(campaigns.KindQuality, "1")},
		{"unpaid", func(r *result) { r.Campaigns[1].Unpaid = true }},
		{"n matches", func(r *result) { r.Campaigns[1].Auditor = "a" }},
		{"percentages", func(r *result) { r.Severities[1].Percent += 0.02 }},
		{"Pot shares", func(r *result) { r.Auditors[0].Share++ }},
		{"Pot shares", func(r *result) { r.Auditors[0].Percent += 0.02 }},
		{"follows from", func(r *result) { r.Auditors[0].Share += 3; r.Auditors[1].Share -= 3 }},
		{"symmetric", func(r *result) { r.Overlap[0][1]++ }},
		{"diagonal", func(r *result) { r.Overlap[1][1]++ }},
		{"multiply out", func(r *result) { r.Issues[0].Credits[0].Points = half }},
		{"multiply out", func(r *result) { r.Issues[0].Credits[0].Quality = half }},
		{"sum of its rows", func(r *result) { r.Auditors[1].Points = half }},
		{"n matches", func(r *result) { r.Issues[0].Credits[1] = r.Issues[0].Credits[0] }},
		{"Informational", func(r *result) { r.Issues[2].Uniqueness = half }},
	} {
		r := sound()
		test.spoil(r)
		checks := recheck.Checks(r)
		if err := recheck.Err(checks); err == nil || !strings.Contains(err.Error(), test.check) {
			t.Errorf("fault %d is not caught by %q: %v", i, test.check, err)
		}
		for _, check := range checks {
			caught[check.Name] = caught[check.Name] || !check.Passed
		}
	}
	for _, check := range recheck.Checks(sound()) {
		if !check.Passed || !caught[check.Name] {
			t.Errorf("%q fails a sound result, or never fails: %s", check.Name, check.Value)
		}
	}
}
