package campaigns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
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
			start := []string{first(issue), escape.Cell(issue.Title), Short(issue.Severity)}
			for _, name := range issue.Campaigns {
				t.Row(append(start, escape.Cell(name), gridCell(issue, name))...)
				start = []string{issue.UID, "", ""}
			}
		}
		return t.String()
	}
	t := escape.NewTable(append([]string{"#", "Title", "Sev"}, names(r, "")...)...)
	for _, issue := range r.Issues {
		row := []string{first(issue), escape.Cell(issue.Title), Short(issue.Severity)}
		for _, c := range r.Campaigns {
			row = append(row, gridCell(issue, c.Name))
		}
		t.Row(row...)
	}
	return t.String()
}

func names(r *campaigns.Result, prefix string) []string {
	return wording.Each(r.Campaigns, func(c *campaigns.Campaign) string { return prefix + escape.Cell(c.Name) })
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

// Leaderboard ranks the auditors.
func Leaderboard(r *campaigns.Result) string {
	t := escape.NewTable(">Rank", "Auditor", ">Findings", ">Solo", ">Critical", ">High", ">Med", ">Low", ">Info", ">Points", ">Pot Share")
	figures := func(a campaigns.Auditor) []string {
		counts := wording.Each(append([]int{a.Issues, a.Solo}, a.BySeverity[:]...), number)
		return append(counts, Points(a.Points), fmt.Sprintf("%s (%.2f%%)", a.Share, a.Percent))
	}
	total := campaigns.Auditor{Points: r.Points}
	for _, a := range r.Auditors {
		t.Row(append([]string{number(a.Rank), auditorName(a)}, figures(a)...)...)
		total.Issues += a.Issues
		total.Solo += a.Solo
		total.Share += a.Share
		total.Percent += a.Percent
		for rank, count := range a.BySeverity {
			total.BySeverity[rank] += count
		}
	}
	t.Row(append([]string{"", bold("Total")}, wording.Each(figures(total), bold)...)...)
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

func campaignTable(r *campaigns.Result) string {
	t := escape.NewTable("Campaign", "Commit", ">Total", ">Solo", ">Shared")
	for i, c := range r.Campaigns {
		name, found := c.Name, r.Coverage[i]
		if c.AuditorName() != c.Name {
			name += " (by " + c.AuditorName() + ")"
		}
		t.Row(escape.Cell(name), commit(c), number(found.Issues), number(found.Solo), number(found.Issues-found.Solo))
	}
	return t.String()
}
