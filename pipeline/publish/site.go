package publish

import (
	"context"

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
	check := model.Passed("Access", "you may label and link issues")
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
	r.Event = e
	r.Version, r.At = here.Version, here.At
	r.Repository, r.RepositoryID = here.Repository, here.RepositoryID
	return s.log.add(r)
}

func (s *Site) recordPost(e event, p *post) error {
	return s.record(e, record{Number: p.number(), ID: p.issue.ID, URL: p.issue.URL, mark: p.mark})
}
