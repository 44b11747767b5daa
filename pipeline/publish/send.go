package publish

import (
	"context"
	"fmt"
	"slices"
	"time"

	"auditdesk/model"
	"auditdesk/pipeline/publish/github"
	"auditdesk/pipeline/shared/session"
)

// Run carries out the plan's request, and returns the plan that it followed: a preview may have been open
// for hours, so it looks at the repository again first. Whatever stops it, what is done is kept.
// A plan of no writes only brings the log up to date, so it needs no consent.
func (p *Plan) Run(ctx context.Context, consent Consent, report func(model.Progress)) (*Plan, error) {
	if p.Writes() == 0 {
		if err := p.catchUp(); err != nil {
			return p, err
		}
		return p, p.finish()
	}
	if err := p.allowed(consent); err != nil {
		return nil, err
	}
	s := p.site
	s.announce("Reading "+s.Name(), report)
	repo, err := s.read(ctx)
	if err != nil {
		return nil, err
	}
	if repo.ID != s.repo.ID || repo.Public() != s.repo.Public() || repo.Visibility != s.repo.Visibility {
		return nil, s.problem(
			"has changed its visibility or been replaced since the preview, so nothing was sent",
			"Start publishing again",
		)
	}
	last := s.history().last()
	arrived := slices.ContainsFunc(p.posts, func(o *post) bool { return o.Sum == last.Sum })
	if last.Event == sending && !arrived {
		report(model.Progress{Label: "Waiting for the last run's unanswered request to settle"})
		if err := s.client.Clock.Sleep(ctx, github.Settle); err != nil {
			return nil, err
		}
	}
	fresh, err := s.Plan(ctx, p.request, report)
	if err != nil {
		return nil, err
	}
	return fresh, fresh.run(ctx, report)
}

func (p *Plan) allowed(consent Consent) error {
	switch {
	case p.site.Public() && !consent.Disclose:
		return &session.ConsentError{Message: p.site.Name() +
			" is public, and these may be unfixed vulnerabilities, so nothing was sent. To disclose them, " +
			"pass --confirm and --allow-public"}
	case !consent.Send:
		return &session.ConsentError{Message: "nothing was sent. To carry out this plan, pass --confirm"}
	}
	return nil
}

func (p *Plan) run(ctx context.Context, report func(model.Progress)) error {
	if err := p.catchUp(); err != nil {
		return err
	}
	if err := p.take(ctx, p.steps, 0, report); err != nil {
		return err
	}
	_, steps, err := p.sync(ctx, p.parent, p.parentDraft())
	if err != nil {
		return err
	}
	p.lastWrites = len(steps)
	if err := p.take(ctx, steps, len(p.steps), report); err != nil {
		return err
	}
	return p.finish()
}

func (p *Plan) finish() error {
	result := fingerprint(p.request.Issues)
	if last := p.site.log.latest().last(); last.Event == finished && last.Result == result && last.Repository == p.site.Name() {
		return nil
	}
	return p.site.record(finished, record{Result: result})
}

// catchUp records what GitHub holds and the log does not: the work of a lost reply, or of another copy of the folder.
func (p *Plan) catchUp() error {
	known := p.site.history().issues()
	for _, o := range p.posts {
		state := found
		if o.gone {
			state = gone
		}
		logged := known[o.number()]
		upToDate := logged.Sum == o.Sum && logged.URL == o.issue.URL && (logged.Event == gone) == o.gone
		if !upToDate {
			if err := p.site.recordPost(state, o); err != nil {
				return err
			}
		}
	}
	if number := p.parent.number(); number > 0 && number != p.site.history().parent().Number {
		return p.site.recordPost(found, p.parent)
	}
	return nil
}

func (p *Plan) take(ctx context.Context, steps []step, done int, report func(model.Progress)) error {
	client := p.site.client
	for i, step := range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		left := p.Writes() - done - i
		progress := model.Progress{Label: step.label, Done: done + i, Total: p.Writes(), Left: client.Estimate(left)}
		report(progress)
		client.Waiting = func(why string, d time.Duration) {
			progress.Log = waiting(why, d)
			progress.Left = max(client.Estimate(left), d+time.Duration(left)*time.Second)
			report(progress)
		}
		if err := step.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

// announce reports reading whose length is not known, and any wait in the course of it.
func (s *Site) announce(label string, report func(model.Progress)) {
	report(model.Progress{Label: label})
	s.client.Waiting = func(why string, d time.Duration) { report(model.Progress{Label: label, Log: waiting(why, d)}) }
}

func waiting(why string, d time.Duration) string {
	return fmt.Sprintf("%s: waiting %s", why, d.Round(time.Second))
}
