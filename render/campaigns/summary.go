package campaigns

import (
	"cmp"
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	"auditdesk/render/escape"
)

// These keep SUMMARY.md to a page.
const (
	mostOpen     = 20
	mostClosed   = 10
	mostAuditors = 5
	mostFinders  = 2
)

// Headline says how many issues are still open, and how grave they are.
func (v *view) Headline() string {
	_, total := v.ByStatus()
	if len(v.Issues) == 0 {
		return "**No finding counts as an issue.**"
	}
	line := fmt.Sprintf("**%d of %s %s open", total.Open, wording.Count(len(v.Issues), "issue"), wording.Agree(total.Open, "is", "are"))
	if total.Open > 0 {
		line += ": " + bySeverity(v.withStatus(campaigns.Open))
	}
	line += ".**"
	if total.Fixed > 0 {
		line += " " + wording.Count(total.Fixed, "is", "are") + " fixed."
	}
	if total.Accepted > 0 {
		line += " " + wording.Count(total.Accepted, "is", "are") + " accepted as a risk."
	}
	return line
}

func bySeverity(issues []*campaigns.Issue) string {
	counts := map[model.Severity]int{}
	for _, issue := range issues {
		counts[issue.Severity]++
	}
	var parts []string
	for _, severity := range model.Severities() {
		if counts[severity] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[severity], severity))
		}
	}
	return wording.Join(parts)
}

// StatusTable counts the issues by severity and status.
func (v *view) StatusTable() string {
	rows, total := v.ByStatus()
	t := escape.NewTable("Severity", ">Open", ">Fixed", ">Accepted")
	for _, row := range rows {
		t.Row(string(row.Severity), number(row.Open), number(row.Fixed), number(row.Accepted))
	}
	t.Row(bold("Total"), bold(number(total.Open)), bold(number(total.Fixed)), bold(number(total.Accepted)))
	return t.String()
}

// withStatus returns the worst first. Pinned UIDs are not in that order.
func (v *view) withStatus(status campaigns.Status) []*campaigns.Issue {
	issues := slices.DeleteFunc(slices.Clone(v.Issues), func(issue *campaigns.Issue) bool { return issue.Status != status })
	slices.SortStableFunc(issues, func(a, b *campaigns.Issue) int { return cmp.Compare(a.Severity.Rank(), b.Severity.Rank()) })
	return issues
}

// IssueList is a table of the worst issues of a status, or empty.
func (v *view) IssueList(status campaigns.Status) string {
	issues, most := v.withStatus(status), mostClosed
	if status == campaigns.Open {
		most = mostOpen
	}
	t := escape.NewTable("Issue", "Severity", "Title", "Found by")
	for _, issue := range issues[:min(most, len(issues))] {
		finders := wording.Each(issue.Credits, func(c campaigns.Credit) string { return c.Auditor })
		link := "[" + issue.UID + "](" + IssuePath(issue) + ")"
		t.Row(link, string(issue.Severity), summaryTitle(issue), escape.Pipes(some(finders, mostFinders)))
	}
	switch {
	case len(issues) == 0:
		return ""
	case len(issues) > most:
		return t.String() + "\n\nNot listed: " + bySeverity(issues[most:]) + ". [The coverage grid](COVERAGE_GRID.md) has every issue."
	}
	return t.String()
}

func summaryTitle(issue *campaigns.Issue) string {
	title := escape.Cell(issue.Title)
	switch {
	case issue.Regressed:
		return "**Regression:** " + title
	case issue.FixCommit != "":
		return title + " (fixed in " + escape.Cell(issue.FixCommit) + ")"
	}
	return title
}

// SetAside is a table of the groups that are no issue here but may well be real, the worst first, or empty.
func (v *view) SetAside() string {
	var aside []campaigns.Exclusion
	for _, group := range v.Grouping.Groups {
		at := slices.IndexFunc(group.Findings, func(f *campaigns.Finding) bool { return v.excluded[f].Validity != campaigns.Invalid })
		if at >= 0 && v.issueOf[group.Findings[at].Key()] == nil {
			aside = append(aside, v.excluded[group.Findings[at]])
		}
	}
	if aside == nil {
		return ""
	}
	slices.SortStableFunc(aside, func(a, b campaigns.Exclusion) int {
		return cmp.Compare(a.Finding.Severity.Rank(), b.Finding.Severity.Rank())
	})
	t := escape.NewTable("Reported as", "Title", "Ruled")
	for _, out := range aside[:min(mostClosed, len(aside))] {
		t.Row(string(out.Finding.Severity), escape.Cell(out.Finding.Title), Validity(out.Validity))
	}
	if rest := len(aside) - mostClosed; rest > 0 {
		return fmt.Sprintf("%s\n\nThe scorecard has %d more.", t, rest)
	}
	return t.String()
}

// FinderTable lists the auditors with the most points.
func (v *view) FinderTable() string {
	t := escape.NewTable("Auditor", ">Issues", ">Critical or High", ">Found by nobody else")
	for _, a := range v.Auditors[:min(mostAuditors, len(v.Auditors))] {
		severe := a.BySeverity[model.Critical.Rank()] + a.BySeverity[model.High.Rank()]
		t.Row(auditorName(a), number(a.Issues), number(severe), number(a.Solo))
	}
	if rest := len(v.Auditors) - mostAuditors; rest > 0 {
		return t.String() + "\n\nThese have the most points, ahead of " + wording.Count(rest, "other") + "."
	}
	return t.String()
}

// Closed lists the UIDs of the issues that are not open, a line for each status.
func (v *view) Closed() []string {
	var lines []string
	for _, status := range []campaigns.Status{campaigns.Fixed, campaigns.Accepted} {
		if issues := v.withStatus(status); len(issues) > 0 {
			uids := wording.Each(issues, func(issue *campaigns.Issue) string { return issue.UID })
			lines = append(lines, wording.Sentence(string(status)+": "+wording.Join(uids)))
		}
	}
	return lines
}
