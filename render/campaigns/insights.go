package campaigns

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/render/escape"
)

const mostNames = 6

// Insights is a list of what stands out in the coverage.
func Insights(r *campaigns.Result) string {
	if len(r.Issues) == 0 {
		return "- No campaign has a confirmed finding."
	}
	var lines []string
	for _, insight := range []func(*campaigns.Result) string{soloIssues, severeSolo, widest, mostFound, closestPair, nothingNew, disputedSeverity} {
		if line := insight(r); line != "" {
			lines = append(lines, "- "+line)
		}
	}
	return strings.Join(lines, "\n")
}

func uids(r *campaigns.Result, keep func(*campaigns.Issue) bool) []string {
	var found []string
	for _, issue := range r.Issues {
		if keep(issue) {
			found = append(found, issue.UID)
		}
	}
	return found
}

func soloIssues(r *campaigns.Result) string {
	solo := len(uids(r, func(issue *campaigns.Issue) bool { return !issue.Shared() }))
	return fmt.Sprintf("Found by one campaign only: %d of %s (%s).", solo, escape.Count(len(r.Issues), "issue"), part(solo, len(r.Issues)))
}

func severeSolo(r *campaigns.Result) string {
	severe := func(issue *campaigns.Issue) bool { return issue.Severity.Rank() <= model.High.Rank() }
	all, solo := uids(r, severe), uids(r, func(issue *campaigns.Issue) bool { return severe(issue) && !issue.Shared() })
	switch {
	case len(all) == 0:
		return ""
	case len(solo) == 0:
		return "Every Critical or High issue was found by at least two campaigns."
	}
	return fmt.Sprintf("Critical or High, and found by one campaign only: %d of %d (%s).", len(solo), len(all), some(solo, mostNames))
}

func widest(r *campaigns.Result) string {
	most := slices.MaxFunc(r.Auditors, func(a, b campaigns.Auditor) int { return a.Issues - b.Issues }).Issues
	var leaders []string
	for _, a := range r.Auditors {
		if a.Issues == most {
			leaders = append(leaders, a.Name)
		}
	}
	return fmt.Sprintf("Widest coverage: %s, with %d of %s (%s)%s.",
		some(leaders, mostNames), most, escape.Count(len(r.Issues), "issue"), part(most, len(r.Issues)), each(leaders))
}

func each(names []string) string {
	if len(names) > 1 {
		return " each"
	}
	return ""
}

func mostFound(r *campaigns.Result) string {
	most := len(slices.MaxFunc(r.Issues, func(a, b *campaigns.Issue) int { return len(a.Credits) - len(b.Credits) }).Credits)
	if most < 2 {
		return ""
	}
	found := uids(r, func(issue *campaigns.Issue) bool { return len(issue.Credits) == most })
	return fmt.Sprintf("Found most often: %s, by %d of %d campaigns%s.", some(found, mostNames), most, len(r.Campaigns), each(found))
}

func closestPair(r *campaigns.Result) string {
	var a, b, most, ties int
	for i, row := range r.Overlap {
		for j := i + 1; j < len(row); j++ {
			if row[j] > most {
				a, b, most, ties = i, j, row[j], 0
			} else if row[j] == most {
				ties++
			}
		}
	}
	if most == 0 {
		return ""
	}
	line := fmt.Sprintf("Largest overlap: %s and %s share %s", escape.Inline(r.Campaigns[a].Name), escape.Inline(r.Campaigns[b].Name), escape.Count(most, "issue"))
	if ties > 0 {
		line += ", level with " + escape.Count(ties, "other pair")
	}
	return line + "."
}

func nothingNew(r *campaigns.Result) string {
	var names []string
	for _, a := range r.Auditors {
		if a.Solo == 0 {
			names = append(names, a.Name)
		}
	}
	if len(names) == 0 {
		return "Every campaign found at least one issue that no other did."
	}
	return fmt.Sprintf("Without an issue of their own: %d of %d campaigns (%s).", len(names), len(r.Campaigns), some(names, mostNames))
}

func disputedSeverity(r *campaigns.Result) string {
	mixed := uids(r, func(issue *campaigns.Issue) bool {
		return slices.ContainsFunc(issue.Findings, func(f *campaigns.Finding) bool { return f.Severity != issue.Severity })
	})
	if len(mixed) == 0 {
		return ""
	}
	return fmt.Sprintf("Rated differently by their finders, and counted at the highest severity: %s (%s).", escape.Count(len(mixed), "issue"), some(mixed, mostNames))
}

// Caveats is a block quote of what a reader has to know before trusting the figures, or empty.
// open is the number of required pair questions without an answer.
func Caveats(r *campaigns.Result, open int) string {
	var lines, unreviewed, unfinished []string
	if !r.Confirmed {
		lines = append(lines, "**Provisional:** nobody has confirmed that the list of campaigns is complete.")
	}
	if open > 0 {
		lines = append(lines, "**Provisional:** "+escape.Count(open, "possible duplicate is", "possible duplicates are")+
			" not yet reviewed, and counted as distinct. DEDUP_GROUPS.md has the list.")
	}
	for _, c := range r.Campaigns {
		if c.Unreviewed {
			unreviewed = append(unreviewed, c.Name)
		}
		if c.Unfinished != "" {
			unfinished = append(unfinished, c.Name)
		}
	}
	if unreviewed != nil {
		lines = append(lines, "**Not reviewed:** the findings of "+some(unreviewed, maxColumns)+" were taken as reported and not reviewed.")
	}
	if unfinished != nil {
		lines = append(lines, "**Unfinished:** the review of "+some(unfinished, maxColumns)+" is not finished, so findings may be missing.")
	}
	if commits := campaigns.Commits(r.Campaigns); len(commits) > 1 {
		lines = append(lines, "**Different commits:** the campaigns audited "+some(commits, mostNames)+", so not all could find every issue.")
	}
	if lines == nil {
		return ""
	}
	return "> " + strings.Join(lines, "\n>\n> ")
}
