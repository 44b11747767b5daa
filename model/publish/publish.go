// Package publish holds what the texts of published issues are made from.
package publish

import "auditdesk/model/campaigns"

// Source is a result, with the limits of the place that it goes to.
type Source struct {
	Result   *campaigns.Result
	Grouping campaigns.Grouping
	// Listed are the only issues that the texts may name.
	Listed []*campaigns.Issue
	// Host is that of the repository's pages.
	Host string
	// MaxTitle and MaxPart count characters.
	MaxTitle, MaxPart int
	// Decode turns a user's file into text.
	Decode func([]byte) string
}

// Composer writes the texts, as a title and parts of at most MaxPart characters: the body, then comments.
type Composer interface {
	Issue(issue *campaigns.Issue) (title string, parts []string, err error)
	// Parent's links are keyed by UID.
	Parent(links map[string]campaigns.GitHubIssue) (title string, parts []string)
	// Group is an intermediate parent, counted from 1.
	Group(n int) (title string, parts []string)
}
