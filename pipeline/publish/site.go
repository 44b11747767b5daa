package publish

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"auditdesk/model"
	"auditdesk/pipeline/publish/github"
)

// Site is a repository that can be published to.
type Site struct {
	client *github.Client
	repo   github.Repository
	log    *Log
}

// Open reads a repository, and refuses one that takes no issues. It writes nothing.
func Open(ctx context.Context, name string, log *Log, clock github.Clock, report func(model.Progress)) (*Site, error) {
	target, err := github.Resolve(name)
	if err != nil {
		return nil, err
	}
	client, err := github.Connect(target, clock)
	if err != nil {
		return nil, err
	}
	client.Recall(log.writeTimes())
	s := &Site{client: client, log: log}
	s.announce("Reading "+target.String(), report)
	if s.repo, err = s.read(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Site) read(ctx context.Context) (github.Repository, error) {
	repo, err := s.client.Repository(ctx)
	switch {
	case err != nil:
	case repo.Archived:
		err = s.problem("is archived", "Unarchive it, or choose another repository")
	case !repo.HasIssues:
		err = s.problem("has issues turned off", "Turn them on under Settings, General, Features, or choose another repository")
	}
	return repo, err
}

func (s *Site) problem(cause, remedy string) error {
	return &model.Problem{File: s.Name(), Cause: cause, Remedy: remedy}
}

// Name is HOST/OWNER/NAME, as the repository is called now.
func (s *Site) Name() string { return s.client.Target.String() }

// ShortName is OWNER/NAME.
func (s *Site) ShortName() string { return s.client.Target.Owner + "/" + s.client.Target.Name }

// Host is the host of the repository's pages.
func (s *Site) Host() string { return s.client.Target.Host }

// Public reports whether anyone can read the repository.
func (s *Site) Public() bool { return s.repo.Public() }

// Visibility says who can read the repository.
func (s *Site) Visibility() string {
	switch {
	case s.Public():
		return "PUBLIC: anyone can read it"
	case s.repo.Visibility == "internal":
		return "internal: everyone in the enterprise can read it"
	}
	return "private"
}

// Access checks that the user may label and link, which only sub-issues need.
func (s *Site) Access() model.Check {
	check := model.Check{Name: "Access", State: model.CheckPassed, Detail: "you may label and link issues"}
	switch may := s.repo.Permissions; {
	case may.Push, may.Maintain, may.Admin:
	case may.Pull, may.Triage:
		check.State, check.Detail = model.CheckFailed, "you may not label and link issues there"
		check.Remedy = "Ask for write access, or publish the parent only (--parent-only)"
	default:
		check.State, check.Detail = model.CheckWarned, "GitHub does not say what this token may do"
		check.Remedy = "Publishing stops at the first issue if it may not label and link"
	}
	return check
}

func (s *Site) here() record {
	return record{Version: version, At: s.client.Clock.Now().UTC(), Repository: s.Name(), RepositoryID: s.repo.ID}
}

func (s *Site) history() history { return s.log.of(s.here()) }

func (s *Site) record(e event, r record) error {
	here := s.here()
	r.Version, r.At, r.Event, r.Repository, r.RepositoryID = here.Version, here.At, e, here.Repository, here.RepositoryID
	return s.log.add(r)
}

func (s *Site) recordPost(e event, p *post) error {
	return s.record(e, record{Number: p.number(), ID: p.issue.ID, URL: p.issue.URL, mark: p.mark})
}

// survey returns the issues that auditdesk has made, by number: those in the log, and those that only their marks show.
func (s *Site) survey(ctx context.Context) ([]*post, error) {
	h := s.history()
	known := h.issues()
	var listed []github.Issue
	seen := map[int]bool{}
	err := s.client.Issues(ctx, func(issue github.Issue) bool {
		// Pages shift when someone opens an issue meanwhile.
		if _, logged := known[issue.Number]; !seen[issue.Number] && (logged || markLine.MatchString(issue.Body)) {
			listed, seen[issue.Number] = append(listed, issue), true
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	var posts []*post
	for _, number := range slices.Sorted(maps.Keys(known)) {
		if seen[number] {
			continue
		}
		switch issue, err := s.client.Issue(ctx, number); {
		case err == nil && issue.ID == known[number].ID:
			listed = append(listed, issue)
		case err == nil || github.Gone(err):
			lost := known[number].post()
			lost.gone = true
			posts = append(posts, lost)
		default:
			return nil, err
		}
	}
	slices.SortFunc(listed, func(a, b github.Issue) int { return a.Number - b.Number })
	// Anyone who can open an issue can copy a mark into it, but not label it, nor be the first to post our text.
	// The association alone will not do: it leaves out a private member of the organisation.
	hasOurLabel := func(issue github.Issue) bool { return github.HasLabel(issue.Labels, findingLabel.Name) }
	sums := map[string]bool{}
	for _, issue := range listed {
		p, err := s.recognise(issue, known[issue.Number])
		if err != nil {
			return nil, err
		}
		_, logged := known[issue.Number]
		byPublisher := func(other github.Issue) bool { return other.SameAuthor(issue.Post) && hasOurLabel(other) }
		if logged || !issue.ByOutsider() || hasOurLabel(issue) || slices.ContainsFunc(listed, byPublisher) || h.sent(p.Sum) && !sums[p.Sum] {
			posts, sums[p.Sum] = append(posts, p), true
		}
	}
	slices.SortFunc(posts, byNumber)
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
