package campaigns

import (
	"cmp"
	"fmt"
	"slices"

	"auditdesk/model/campaigns"
	"auditdesk/render/escape"
)

// pointsTable gives every issue's factors, and each finder's quality and points.
func pointsTable(r *campaigns.Result) string {
	columns := []string{"UID", "Title", "Sev", ">Points", ">n", ">Uniq Factor"}
	totals := []string{bold("Total"), "", "", "", "", ""}
	if long(r) {
		t := escape.NewTable(append(columns, "Auditor", ">Qual", ">Pts")...)
		for _, issue := range r.Issues {
			row := factors(issue)
			for _, credit := range issue.Credits {
				t.Row(slices.Concat(row, []string{escape.Cell(credit.Auditor)}, earned(credit))...)
				row = []string{issue.UID, "", "", "", "", ""}
			}
		}
		t.Row(append(totals, "", "", bold(Points(r.Points)))...)
		return t.String()
	}
	auditors := slices.SortedFunc(slices.Values(r.Auditors), func(a, b campaigns.Auditor) int { return cmp.Compare(a.Name, b.Name) })
	for _, a := range auditors {
		columns = append(columns, ">"+escape.Cell(a.Name)+" Qual", ">"+escape.Cell(a.Name)+" Pts")
		totals = append(totals, "", bold(Points(a.Points)))
	}
	t := escape.NewTable(columns...)
	for _, issue := range r.Issues {
		row := factors(issue)
		for _, a := range auditors {
			row = append(row, earned(issue.CreditOf(a.Name))...)
		}
		t.Row(row...)
	}
	t.Row(totals...)
	return t.String()
}

func factors(issue *campaigns.Issue) []string {
	severity := Short(issue.Severity)
	if issue.PaidAs != issue.Severity {
		severity += ", paid as " + Short(issue.PaidAs)
	}
	return []string{issue.UID, escape.Cell(issue.Title), severity, factor(issue.Base), number(issue.N), factor(issue.Uniqueness)}
}

// earned is the cells of a credit's quality and points.
func earned(credit campaigns.Credit) []string {
	switch {
	case credit.Finding == nil:
		return []string{absent, absent}
	case !credit.Paid:
		return []string{absent, campaigns.Unpaid}
	}
	return []string{quality(credit), Points(credit.Points)}
}

func splitTable(issue *campaigns.Issue) string {
	t := escape.NewTable("Auditor", "Finding", ">Score", "Base × uniqueness × quality", ">Points")
	for _, credit := range issue.Credits {
		id, score := credit.Finding.ID, "none"
		if credit.Auditor != credit.Finding.Campaign {
			id = credit.Finding.Key()
		}
		if credit.Scored {
			score = plain(credit.Score) + "/5"
		}
		t.Row(escape.Cell(credit.Auditor), escape.Cell(id), score, working(issue, credit), Points(credit.Points))
	}
	return t.String()
}

func working(issue *campaigns.Issue, credit campaigns.Credit) string {
	if !credit.Paid {
		return campaigns.Unpaid
	}
	return fmt.Sprintf("%s × %s × %s", factor(issue.Base), factor(issue.Uniqueness), quality(credit))
}
