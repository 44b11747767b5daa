// Package scoring turns groups of findings into unique issues, and shares the pot among their finders.
package scoring

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

func byKey(a, b *campaigns.Finding) int {
	return cmp.Or(cmp.Compare(a.Campaign, b.Campaign), cmp.Compare(a.ID, b.ID))
}

// issues makes an issue of each group and numbers them: by severity, then more finders first, then title.
func issues(groups []campaigns.Judged, by payees, p *prices) []*campaigns.Issue {
	all := make([]*campaigns.Issue, 0, len(groups))
	for _, group := range groups {
		if len(group.Findings) > 0 {
			all = append(all, newIssue(group, by, p))
		}
	}
	slices.SortFunc(all, func(a, b *campaigns.Issue) int {
		if order := cmp.Or(cmp.Compare(a.Severity.Rank(), b.Severity.Rank()), cmp.Compare(len(b.Credits), len(a.Credits))); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)), byKey(a.Primary, b.Primary))
	})
	for i, issue := range all {
		issue.UID = campaigns.UID(i + 1)
	}
	return all
}

func newIssue(group campaigns.Judged, by payees, p *prices) *campaigns.Issue {
	group.Findings = slices.SortedFunc(slices.Values(group.Findings), byKey)
	issue := &campaigns.Issue{
		Severity: Severity(group),
		PaidAs:   by.paidAs(group),
		Ruled:    group.Severity != "",
		Fix:      group.Fix,
		Primary:  group.Primary,
		Excluded: group.Excluded,
		Rulings:  group.Rulings,
	}
	issue.Status = cmp.Or(issue.Status, campaigns.Open)
	if issue.Primary == nil {
		issue.Primary = primary(group.Findings, issue.Severity)
	}
	issue.Title, issue.Findings = issue.Primary.Title, []*campaigns.Finding{issue.Primary}
	for _, f := range group.Findings {
		if f != issue.Primary {
			issue.Findings = append(issue.Findings, f)
		}
		issue.Campaigns = append(issue.Campaigns, f.Campaign)
	}
	issue.Campaigns = slices.Compact(issue.Campaigns)
	issue.Credits, issue.N = by.credits(group, nil)
	issue.Base, issue.Uniqueness = p.bases[issue.PaidAs], p.uniqueness(issue.PaidAs, issue.N)
	for i := range issue.Credits {
		p.price(issue, &issue.Credits[i])
	}
	return issue
}

// Severity is that of a group's issue: the ruled one, or else the highest among its findings.
func Severity(group campaigns.Judged) model.Severity {
	return cmp.Or(group.Severity, campaigns.Highest(group.Findings))
}

// primary is, among the findings rated nearest to the issue, the longest text, one with a PoC coming first.
// It counts characters, so line ends and encoding do not decide.
func primary(sorted []*campaigns.Finding, severity model.Severity) *campaigns.Finding {
	candidates := least(sorted, func(f *campaigns.Finding) int { return distance(f.Severity, severity) })
	candidates = least(candidates, func(f *campaigns.Finding) int { return last(f.PoC == nil) })
	candidates = least(candidates, func(f *campaigns.Finding) int { return -utf8.RuneCountInString(strings.TrimSpace(f.Text)) })
	return least(candidates, func(f *campaigns.Finding) int { return f.Severity.Rank() })[0]
}

// least keeps the findings with the lowest measure.
func least(findings []*campaigns.Finding, measure func(*campaigns.Finding) int) []*campaigns.Finding {
	if len(findings) == 1 {
		return findings
	}
	var kept []*campaigns.Finding
	lowest := math.MaxInt
	for _, f := range findings {
		switch m := measure(f); {
		case m < lowest:
			kept, lowest = append(kept[:0], f), m
		case m == lowest:
			kept = append(kept, f)
		}
	}
	return kept
}

// last is a key that sorts whatever meets a condition to the end.
func last(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// distance counts the steps from a finding's severity to its issue's.
func distance(finding, issue model.Severity) int {
	steps := max(finding.Rank()-issue.Rank(), issue.Rank()-finding.Rank())
	if finding == model.Informational && issue == model.Medium {
		steps++ // A gas note would tie with a Critical.
	}
	return steps
}

// payees are the campaigns, by name.
type payees map[string]*campaigns.Campaign

func payeesOf(audits []*campaigns.Campaign) payees {
	by := make(payees, len(audits))
	for _, c := range audits {
		by[c.Name] = c
	}
	return by
}

// paidAs leaves out what unpaid campaigns claim, which would move shares between the others.
func (by payees) paidAs(group campaigns.Judged) model.Severity {
	var highest model.Severity
	for _, f := range group.Findings {
		if !by[f.Campaign].Unpaid && (highest == "" || f.Severity.Rank() < highest.Rank()) {
			highest = f.Severity
		}
	}
	return cmp.Or(group.Severity, highest, Severity(group))
}

// credits returns each auditor's best finding, without its points, and how many of them are paid. It reuses the buffer.
func (by payees) credits(group campaigns.Judged, buffer []campaigns.Credit) (credits []campaigns.Credit, paid int) {
	credits = buffer[:0]
	for _, f := range group.Findings {
		c := by[f.Campaign]
		credit := campaigns.Credit{Auditor: c.AuditorName(), Finding: f, Paid: !c.Unpaid, Score: f.Score, Scored: f.Scored}
		if score, ruled := group.Scores[f]; ruled {
			credit.Score, credit.Scored = score, true
		}
		credits = append(credits, credit)
	}
	slices.SortStableFunc(credits, func(a, b campaigns.Credit) int {
		return cmp.Or(cmp.Compare(a.Auditor, b.Auditor), cmp.Compare(last(!a.Paid), last(!b.Paid)), cmp.Compare(score(b), score(a)))
	})
	credits = slices.CompactFunc(credits, func(a, b campaigns.Credit) bool { return a.Auditor == b.Auditor })
	for _, credit := range credits {
		if credit.Paid {
			paid++
		}
	}
	return credits, paid
}

func score(c campaigns.Credit) float64 {
	if !c.Scored {
		return campaigns.FullScore
	}
	return c.Score
}
