// Package scoring turns groups of findings into unique issues, and shares the pot among their finders.
package scoring

import (
	"cmp"
	"fmt"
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
func issues(groups [][]*campaigns.Finding, p *prices) []*campaigns.Issue {
	all := make([]*campaigns.Issue, 0, len(groups))
	for _, group := range groups {
		if len(group) > 0 {
			all = append(all, newIssue(group, p))
		}
	}
	slices.SortFunc(all, func(a, b *campaigns.Issue) int {
		if order := cmp.Or(cmp.Compare(a.Severity.Rank(), b.Severity.Rank()), cmp.Compare(len(b.Credits), len(a.Credits))); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)), byKey(a.Primary, b.Primary))
	})
	for i, issue := range all {
		issue.UID = fmt.Sprintf("U%02d", i+1)
	}
	return all
}

func newIssue(group []*campaigns.Finding, p *prices) *campaigns.Issue {
	sorted := slices.SortedFunc(slices.Values(group), byKey)
	lead := primary(sorted)
	issue := &campaigns.Issue{Title: lead.Title, Primary: lead, Severity: severity(sorted), Findings: []*campaigns.Finding{lead}}
	issue.Status = campaigns.Open
	for _, f := range sorted {
		if f != lead {
			issue.Findings = append(issue.Findings, f)
		}
	}
	credited := finders(sorted)
	issue.Base, issue.Uniqueness = p.base(issue.Severity), p.uniqueness(issue.Severity, len(credited))
	for _, f := range credited {
		issue.Credits = append(issue.Credits, p.credit(issue, f))
	}
	return issue
}

func severity(group []*campaigns.Finding) model.Severity {
	return slices.MinFunc(group, func(a, b *campaigns.Finding) int { return cmp.Compare(a.Severity.Rank(), b.Severity.Rank()) }).Severity
}

// primary is the longest text among those with a PoC. It counts characters, so line ends and encoding do not decide.
func primary(sorted []*campaigns.Finding) *campaigns.Finding {
	lacksPoC := func(f *campaigns.Finding) int {
		if f.PoC == nil {
			return 1
		}
		return 0
	}
	length := func(f *campaigns.Finding) int { return utf8.RuneCountInString(strings.TrimSpace(f.Text)) }
	return slices.MinFunc(sorted, func(a, b *campaigns.Finding) int {
		return cmp.Or(cmp.Compare(lacksPoC(a), lacksPoC(b)), cmp.Compare(length(b), length(a)), cmp.Compare(a.Severity.Rank(), b.Severity.Rank()))
	})
}

// finders returns each campaign's best-scored finding, from a group that is sorted by key.
func finders(sorted []*campaigns.Finding) []*campaigns.Finding {
	best := make([]*campaigns.Finding, 0, len(sorted))
	for _, f := range sorted {
		switch last := len(best) - 1; {
		case last < 0 || best[last].Campaign != f.Campaign:
			best = append(best, f)
		case score(f) > score(best[last]):
			best[last] = f
		}
	}
	return best
}

const fullScore = 5

func score(f *campaigns.Finding) float64 {
	if !f.Scored {
		return fullScore
	}
	return f.Score
}
