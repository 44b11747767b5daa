package campaigns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/render/escape"
)

// SeverityTable counts the unique issues by severity. Like the other pieces, it is markdown
// without a heading, a final newline or a link to a local file.
func SeverityTable(r *campaigns.Result) string {
	t := escape.NewTable("Severity", ">Count", ">% of Total")
	total := 0.0
	for _, row := range r.Severities {
		t.Row(string(row.Severity), number(row.Count), percent(row.Percent))
		total += row.Percent
	}
	t.Row(bold("Total"), bold(number(len(r.Issues))), bold(percent(total)))
	return t.String()
}

// Grid shows who found each issue: a column for each campaign or, past a dozen, a row for each finder.
// first gives an issue's first cell as markdown, such as a link; nil gives its UID.
func Grid(r *campaigns.Result, first func(*campaigns.Issue) string) string {
	if first == nil {
		first = func(issue *campaigns.Issue) string { return issue.UID }
	}
	if long(r) {
		t := escape.NewTable("#", "Title", "Sev", "Campaign", "Finding")
		for _, issue := range r.Issues {
			uid, title, severity := first(issue), escape.Cell(issue.Title), short(issue.Severity)
			for _, credit := range issue.Credits {
				t.Row(uid, title, severity, escape.Cell(credit.Finding.Campaign), gridCell(issue, credit.Finding.Campaign))
				uid, title, severity = issue.UID, "", ""
			}
		}
		return t.String()
	}
	t := escape.NewTable(append([]string{"#", "Title", "Sev"}, names(r, "")...)...)
	for _, issue := range r.Issues {
		row := []string{first(issue), escape.Cell(issue.Title), short(issue.Severity)}
		for _, c := range r.Campaigns {
			row = append(row, gridCell(issue, c.Name))
		}
		t.Row(row...)
	}
	return t.String()
}

func names(r *campaigns.Result, prefix string) []string {
	columns := make([]string, len(r.Campaigns))
	for i, c := range r.Campaigns {
		columns[i] = prefix + escape.Cell(c.Name)
	}
	return columns
}

func gridCell(issue *campaigns.Issue, name string) string {
	var ids []string
	for _, f := range issue.Findings {
		switch {
		case f.Campaign != name:
		case f == issue.Primary:
			ids = append(ids, bold(escape.Cell(f.ID)))
		default:
			ids = append(ids, escape.Cell(f.ID))
		}
	}
	return cmp.Or(strings.Join(ids, ", "), absent)
}

// Leaderboard ranks the campaigns.
func Leaderboard(r *campaigns.Result) string {
	t := escape.NewTable(">Rank", "Auditor", ">Findings", ">Solo", ">Points", ">Pot Share")
	var issues, solo int
	var paid campaigns.Cents
	var whole float64
	share := func(cents campaigns.Cents, percent float64) string { return fmt.Sprintf("%s (%.2f%%)", cents, percent) }
	for _, a := range r.Auditors {
		t.Row(number(a.Rank), escape.Cell(a.Name), number(a.Issues), number(a.Solo), Points(a.Points), share(a.Share, a.Percent))
		issues, solo, paid, whole = issues+a.Issues, solo+a.Solo, paid+a.Share, whole+a.Percent
	}
	t.Row("", bold("Total"), bold(number(issues)), bold(number(solo)), bold(Points(r.Points)), bold(share(paid, whole)))
	return t.String()
}

// Overlap counts the issues that campaigns share: as a matrix or, past a dozen, with each one's closest three.
func Overlap(r *campaigns.Result) string {
	if long(r) {
		t := escape.NewTable("Campaign", ">Issues", "Shares most with")
		for i, c := range r.Campaigns {
			t.Row(escape.Cell(c.Name), number(r.Overlap[i][i]), closest(r, i))
		}
		return t.String()
	}
	t := escape.NewTable(append([]string{""}, names(r, ">")...)...)
	for i, c := range r.Campaigns {
		row := []string{escape.Cell(c.Name)}
		for _, shared := range r.Overlap[i] {
			row = append(row, number(shared))
		}
		row[i+1] = bold(row[i+1])
		t.Row(row...)
	}
	return t.String()
}

func closest(r *campaigns.Result, of int) string {
	var others []int
	for i, shared := range r.Overlap[of] {
		if i != of && shared > 0 {
			others = append(others, i)
		}
	}
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(r.Overlap[of][b], r.Overlap[of][a]) })
	var cells []string
	for _, i := range others[:min(3, len(others))] {
		cells = append(cells, fmt.Sprintf("%s (%d)", escape.Cell(r.Campaigns[i].Name), r.Overlap[of][i]))
	}
	return cmp.Or(strings.Join(cells, ", "), absent)
}

func auditors(r *campaigns.Result) map[string]campaigns.Auditor {
	byName := make(map[string]campaigns.Auditor, len(r.Auditors))
	for _, a := range r.Auditors {
		byName[a.Name] = a
	}
	return byName
}

func campaignTable(r *campaigns.Result) string {
	t, byName := escape.NewTable("Campaign", "Commit", ">Total", ">Solo", ">Shared"), auditors(r)
	for _, c := range r.Campaigns {
		a := byName[c.Name]
		t.Row(escape.Cell(c.Name), commit(c), number(a.Issues), number(a.Solo), number(a.Issues-a.Solo))
	}
	return t.String()
}

// pointsTable gives every issue's factors, and each finder's quality and points.
func pointsTable(r *campaigns.Result) string {
	columns := []string{"UID", "Title", "Sev", ">Points", ">n", ">Uniq Factor"}
	start := func(issue *campaigns.Issue) []string {
		return []string{issue.UID, escape.Cell(issue.Title), short(issue.Severity), factor(issue.Base), number(len(issue.Credits)), factor(issue.Uniqueness)}
	}
	totals := []string{bold("Total"), "", "", "", "", ""}
	if long(r) {
		t := escape.NewTable(append(columns, "Auditor", ">Qual", ">Pts")...)
		for _, issue := range r.Issues {
			row := start(issue)
			for _, credit := range issue.Credits {
				t.Row(append(row, escape.Cell(credit.Finding.Campaign), quality(credit), Points(credit.Points))...)
				row = []string{issue.UID, "", "", "", "", ""}
			}
		}
		t.Row(append(totals, "", "", bold(Points(r.Points)))...)
		return t.String()
	}
	byName := auditors(r)
	for _, c := range r.Campaigns {
		columns = append(columns, ">"+escape.Cell(c.Name)+" Qual", ">"+escape.Cell(c.Name)+" Pts")
		totals = append(totals, "", bold(Points(byName[c.Name].Points)))
	}
	t := escape.NewTable(columns...)
	for _, issue := range r.Issues {
		row := start(issue)
		for _, c := range r.Campaigns {
			if at := slices.IndexFunc(issue.Credits, func(credit campaigns.Credit) bool { return credit.Finding.Campaign == c.Name }); at >= 0 {
				row = append(row, quality(issue.Credits[at]), Points(issue.Credits[at].Points))
			} else {
				row = append(row, absent, absent)
			}
		}
		t.Row(row...)
	}
	t.Row(totals...)
	return t.String()
}

func splitTable(issue *campaigns.Issue) string {
	t := escape.NewTable("Auditor", "Finding", ">Score", "Base × uniqueness × quality", ">Points")
	for _, credit := range issue.Credits {
		working := fmt.Sprintf("%s × %s × %s", factor(issue.Base), factor(issue.Uniqueness), quality(credit))
		t.Row(escape.Cell(credit.Finding.Campaign), escape.Cell(credit.Finding.ID), score(credit.Finding), working, Points(credit.Points))
	}
	return t.String()
}

func score(f *campaigns.Finding) string {
	if !f.Scored {
		return "none"
	}
	return plain(f.Score) + "/5"
}
