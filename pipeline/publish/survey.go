package publish

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"auditdesk/pipeline/publish/github"
)

// survey returns the issues that auditdesk has made, by number: those in the log, and those that only their marks show.
func (s *Site) survey(ctx context.Context) ([]*post, error) {
	known := s.history().issues()
	found, err := s.listMarked(ctx, known)
	if err != nil {
		return nil, err
	}
	var lost []*post
	for _, number := range slices.Sorted(maps.Keys(known)) {
		if _, listed := found[number]; listed {
			continue
		}
		issue, err := s.client.Issue(ctx, number)
		switch {
		case err == nil && issue.ID == known[number].ID:
			found[number] = issue
		case err == nil || github.Gone(err):
			post := known[number].post()
			post.gone = true
			lost = append(lost, post)
		default:
			return nil, err
		}
	}
	posts, err := s.keepGenuine(slices.SortedFunc(maps.Values(found), func(a, b github.Issue) int { return a.Number - b.Number }))
	return slices.SortedFunc(slices.Values(append(lost, posts...)), byNumber), err
}

// listMarked returns the issues that have a mark or are in the log, by number.
func (s *Site) listMarked(ctx context.Context, known map[int]record) (map[int]github.Issue, error) {
	// Pages shift when someone opens an issue meanwhile, so one may come twice.
	found := map[int]github.Issue{}
	err := s.client.Issues(ctx, func(issue github.Issue) bool {
		if _, logged := known[issue.Number]; logged || markLine.MatchString(issue.Body) {
			found[issue.Number] = issue
		}
		return true
	})
	return found, err
}

// keepGenuine passes over copied marks. Anyone who can open an issue can copy a mark into it, but not label it, nor be
// the first to post our text. The association alone will not do: it leaves out a private member of the organisation.
func (s *Site) keepGenuine(issues []github.Issue) (posts []*post, err error) {
	h := s.history()
	known := h.issues()
	hasOurLabel := func(issue github.Issue) bool { return github.HasLabel(issue.Labels, findingLabel.Name) }
	sums := map[string]bool{}
	for _, issue := range issues {
		p, err := s.recognise(issue, known[issue.Number])
		if err != nil {
			return nil, err
		}
		_, logged := known[issue.Number]
		byPublisher := func(other github.Issue) bool { return other.SameAuthor(issue.Post) && hasOurLabel(other) }
		trusted := logged || !issue.ByOutsider() || hasOurLabel(issue) || slices.ContainsFunc(issues, byPublisher)
		firstWithOurText := h.sent(p.Sum) && !sums[p.Sum]
		if trusted || firstWithOurText {
			posts = append(posts, p)
			sums[p.Sum] = true
		}
	}
	return posts, nil
}

// recognise reads an issue's mark, and falls back on the log where someone has edited the mark away.
func (s *Site) recognise(issue github.Issue, logged record) (*post, error) {
	m, text, format := readMark(issue.Body)
	if format > version && !issue.ByOutsider() {
		return nil, s.problem(fmt.Sprintf("#%d was published by a newer auditdesk", issue.Number), "Upgrade auditdesk")
	}
	if format == 0 || m.Sum == logged.Sum || logged.Kind == hostKind {
		m = logged.mark
	}
	return &post{mark: m, issue: issue, edited: checksum(issue.Title, text) != m.Sum}, nil
}
