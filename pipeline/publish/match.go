package publish

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/publish/github"
)

// post is an issue of ours on GitHub, or one that is yet to be made.
type post struct {
	mark
	// issue has the number 0 until it is created.
	issue github.Issue
	// edited is set where someone has changed the title or body, and gone where the issue was deleted or transferred.
	edited, gone bool
}

func (p *post) number() int { return p.issue.Number }

func (r record) post() *post {
	return &post{mark: r.mark, gone: r.Event == gone, issue: github.Issue{Post: github.Post{ID: r.ID}, Number: r.Number, URL: r.URL}}
}

// index finds where a finding that was published is now.
type index struct {
	issues       []*campaigns.Issue
	byID, byHash map[string][]place
}

type place struct {
	issue *campaigns.Issue
	hash  string
}

func indexOf(issues []*campaigns.Issue) index {
	x := index{issues: issues, byID: map[string][]place{}, byHash: map[string][]place{}}
	for _, issue := range issues {
		for _, f := range issue.Findings {
			x.byID[f.Key()] = append(x.byID[f.Key()], place{issue, f.Hash})
			x.byHash[f.Hash] = append(x.byHash[f.Hash], place{issue, f.Hash})
		}
	}
	return x
}

// locate goes by content before id: a campaign may be renamed, and a revised report may renumber its findings.
func (x index) locate(finding model.Subject) (at place, ok bool) {
	byID, byHash := x.byID[finding.ID], x.byHash[finding.Hash]
	switch {
	case len(byID) > 0 && (byID[0].hash == finding.Hash || len(byHash) != 1):
		return byID[0], true
	case len(byHash) > 0:
		return byHash[0], true
	}
	return place{}, false
}

// describes tells this aggregation's posts from those of another audit whose findings have the same ids:
// of the findings that both have, at least half still have their text or their issue's title.
func (x index) describes(posts []*post) bool {
	shared, same := map[string]bool{}, map[string]bool{}
	for _, p := range posts {
		for _, finding := range p.Findings {
			at, ok := x.locate(finding)
			if !ok {
				continue
			}
			shared[finding.ID] = true
			if at.hash == finding.Hash || p.Kind == issueKind && titled(p, at.issue) {
				same[finding.ID] = true
			}
		}
	}
	return len(same) > 0 && 2*len(same) >= len(shared)
}

// titled compares letters and digits only, since a published title has breaks in its mentions.
func titled(p *post, issue *campaigns.Issue) bool {
	words := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
	}
	_, title, _ := strings.Cut(p.issue.Title, ": ")
	return words(title) != "" && strings.EqualFold(words(title), words(issue.Title))
}

// homes returns the issues that hold a post's findings now, in the findings' order, and how many each holds.
func (x index) homes(p *post) (homes []*campaigns.Issue, holds map[*campaigns.Issue]int) {
	holds = map[*campaigns.Issue]int{}
	for _, finding := range p.Findings {
		if at, ok := x.locate(finding); ok {
			if holds[at.issue] == 0 {
				homes = append(homes, at.issue)
			}
			holds[at.issue]++
		}
	}
	return homes, holds
}

// match gives each issue the post that shares most findings with it, and each post to one issue at most.
func (x index) match(posts []*post) map[*campaigns.Issue]*post {
	type pair struct {
		issue *campaigns.Issue
		post  *post
		rank  []int
	}
	var pairs []pair
	for _, p := range posts {
		homes, holds := x.homes(p)
		for i, issue := range homes {
			exact := holds[issue] == len(p.Findings) && holds[issue] == len(issue.Findings)
			pairs = append(pairs, pair{issue, p, []int{lastIf(p.gone), lastIf(!exact), -holds[issue], p.number(), i}})
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return slices.Compare(a.rank, b.rank) })
	matched, taken := map[*campaigns.Issue]*post{}, map[*post]bool{}
	for _, pair := range pairs {
		if matched[pair.issue] == nil && !taken[pair.post] {
			matched[pair.issue], taken[pair.post] = pair.post, true
		}
	}
	return matched
}

// lastIf is a part of a rank, in which the lower comes first.
func lastIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func ofKind(posts []*post, k kind) []*post {
	return slices.DeleteFunc(slices.Clone(posts), func(p *post) bool { return p.Kind != k })
}

func byNumber(a, b *post) int { return cmp.Compare(a.number(), b.number()) }

func subjects(issues ...*campaigns.Issue) []model.Subject {
	var all []model.Subject
	for _, issue := range issues {
		for _, finding := range issue.Findings {
			all = append(all, finding.Subject())
		}
	}
	return all
}

func fingerprint(issues []*campaigns.Issue) string {
	var parts []string
	for _, issue := range issues {
		parts = append(parts, fmt.Sprint(issue.UID, issue.Severity, subjects(issue))+string(ratingOf(issue).Status))
	}
	return model.Hash(parts...)
}

func links(matched map[*campaigns.Issue]*post) map[string]campaigns.GitHubIssue {
	byUID := map[string]campaigns.GitHubIssue{}
	for issue, p := range matched {
		if p.number() > 0 && !p.gone {
			byUID[issue.UID] = campaigns.GitHubIssue{Number: p.number(), URL: p.issue.URL}
		}
	}
	return byUID
}

// Publication says what the reports show of the log, for the issues as they are now. It asks GitHub nothing.
func (l *Log) Publication(issues []*campaigns.Issue, answers model.Answers) campaigns.Publication {
	h := l.latest()
	known := h.issues()
	if len(known) == 0 {
		if skipped(answers) {
			return campaigns.Publication{Status: campaigns.Skipped, Note: "Not published, by choice"}
		}
		return campaigns.Publication{}
	}
	var posts []*post
	for _, number := range slices.Sorted(maps.Keys(known)) {
		posts = append(posts, known[number].post())
	}
	p := campaigns.Publication{Status: campaigns.Complete, Issues: links(indexOf(issues).match(ofKind(posts, issueKind)))}
	p.Note = fmt.Sprintf("%d of %d issues published to %s", len(p.Issues), len(issues), h.last().Repository)
	if parent := h.parent(); parent.Number > 0 && parent.Event != gone {
		p.Parent = campaigns.GitHubIssue{Number: parent.Number, URL: parent.URL}
		if len(p.Issues) == 0 {
			p.Note = "Only the parent issue is published to " + h.last().Repository
		}
	}
	switch last := h.last(); {
	case last.Event != finished:
		p.Status, p.Note = campaigns.Pending, p.Note+"; interrupted, publish again to finish"
	case last.Result != fingerprint(issues):
		p.Note += "; the result has changed since, publish again to update"
	}
	return p
}
