package campaigns

import (
	"encoding/json"
	"slices"
	"strconv"

	"auditdesk/model"
	"auditdesk/model/wording"
)

// Document is the content of IssuesFile.
type Document struct {
	Version  int              `json:"version"`
	Issues   []IssueRecord    `json:"issues"`
	Auditors []AuditorRecord  `json:"auditors"`
	Excluded []ExcludedRecord `json:"excluded"`
}

// IssueRecord is an issue in a Document.
type IssueRecord struct {
	UID      string         `json:"uid"`
	Title    string         `json:"title"`
	Severity model.Severity `json:"severity"`
	// Status is empty in a file of the first release.
	Status     Status   `json:"status"`
	FixCommit  string   `json:"fix_commit,omitempty"`
	Regression bool     `json:"regression,omitempty"`
	Primary    string   `json:"primary"`
	Findings   []string `json:"findings"`
}

// AuditorRecord is a row of the leaderboard in a Document.
type AuditorRecord struct {
	Name       string      `json:"name"`
	Rank       int         `json:"rank"`
	Points     json.Number `json:"points"`
	ShareCents Cents       `json:"share_cents"`
	Paid       bool        `json:"paid"`
	Campaigns  []string    `json:"campaigns"`
}

// ExcludedRecord is a finding that was ruled out.
type ExcludedRecord struct {
	Finding  string   `json:"finding"`
	Title    string   `json:"title"`
	Validity Validity `json:"validity"`
	Reason   string   `json:"reason"`
	By       string   `json:"by"`
}

// Shared sums the shares. It is the pot, unless nobody has points.
func (d Document) Shared() Cents {
	var sum Cents
	for _, auditor := range d.Auditors {
		sum += auditor.ShareCents
	}
	return sum
}

// Document returns the result as IssuesFile has it.
func (r *Result) Document() Document {
	d := Document{Version: 1, Issues: []IssueRecord{}, Auditors: []AuditorRecord{}, Excluded: []ExcludedRecord{}}
	for _, issue := range r.Issues {
		d.Issues = append(d.Issues, IssueRecord{
			UID: issue.UID, Title: issue.Title, Severity: issue.Severity,
			Status: issue.Status, FixCommit: issue.FixCommit, Regression: issue.Regressed,
			Primary: issue.Primary.Key(), Findings: slices.Sorted(slices.Values(wording.Each(issue.Findings, (*Finding).Key))),
		})
	}
	for _, a := range r.Auditors {
		points, _ := a.Points.Float64()
		d.Auditors = append(d.Auditors, AuditorRecord{
			Name: a.Name, Rank: a.Rank, Points: json.Number(strconv.FormatFloat(points, 'f', -1, 64)), ShareCents: a.Share,
			Paid: a.Paid, Campaigns: wording.Each(a.Campaigns, func(c *Campaign) string { return c.Name }),
		})
	}
	for _, out := range r.Excluded {
		d.Excluded = append(d.Excluded, ExcludedRecord{out.Finding.Key(), out.Finding.Title, out.Validity, out.Reason, out.By})
	}
	return d
}
