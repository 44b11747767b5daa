package campaigns

import (
	"bytes"

	"auditdesk/model/campaigns"
)

// IssuePages returns a function that renders one issue's ISSUE.md, as Files does.
func IssuePages(r *campaigns.Result, grouping campaigns.Grouping) func(*campaigns.Issue) ([]byte, error) {
	v := newView(r, grouping)
	return func(issue *campaigns.Issue) ([]byte, error) {
		var page bytes.Buffer
		err := templates.ExecuteTemplate(&page, "ISSUE.md.tmpl", v.issue(issue))
		return page.Bytes(), err
	}
}
