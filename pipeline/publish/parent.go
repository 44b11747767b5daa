package publish

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/publish/github"
)

// parentCandidates returns the posts of ours that may be the parent, the best first, and the parent's number if that is known.
func (p *Plan) parentCandidates() (candidates []*post, number int) {
	number = cmp.Or(p.request.Parent, p.site.history().parent().Number)
	candidates = slices.DeleteFunc(slices.Clone(p.posts), func(o *post) bool { return o.number() != number })
	// A newer parent of ours wins over a deleted one: its reply may have been lost.
	if p.request.Parent == 0 && (len(candidates) == 0 || candidates[0].gone) {
		newer := slices.DeleteFunc(ofKind(p.posts, parentKind), func(o *post) bool { return o.gone || o.number() < number })
		candidates = append(newer, candidates...)
	}
	if number == 0 && len(candidates) == 0 {
		// Without the log, only the marks of its sub-issues tell of an existing parent.
		for _, o := range p.posts {
			number = cmp.Or(o.Under, number)
		}
	}
	return candidates, number
}

func (p *Plan) chooseParent(ctx context.Context) error {
	candidates, number := p.parentCandidates()
	switch {
	case len(candidates) == 0 && number > 0:
		issue, err := p.site.client.Issue(ctx, number)
		somethingElse := err == nil && (issue.PullRequest != nil || issue.Number != number)
		if github.Gone(err) || somethingElse {
			return p.site.problem(fmt.Sprintf("has no issue #%d to use as the parent", number), "Check the number")
		}
		p.parent = &post{mark: mark{Kind: hostKind, Set: p.set}, issue: issue}
		return err
	case len(candidates) == 0, candidates[0].gone && p.request.Recreate:
		p.parent = &post{mark: mark{Kind: parentKind, Set: p.set}}
	case candidates[0].gone:
		return p.site.problem(fmt.Sprintf("the parent #%d has been deleted or transferred", number),
			"Name another with --parent, or pass --recreate")
	case candidates[0].Kind == issueKind, candidates[0].Kind == groupKind:
		return p.site.problem(fmt.Sprintf("#%d is one of the sub-issues, so it cannot be the parent", number), "Check the number")
	default:
		p.parent = candidates[0]
	}
	return nil
}

func (p *Plan) parentDraft() draft {
	findings := subjects(p.listed...)
	d := draft{name: ParentName, findings: findings[:min(len(findings), parentFindings)]}
	d.title, d.parts = p.composer.Parent(links(p.matched))
	return d
}

// parentFindings is how many findings a parent's mark names, to be recognised by where it has no sub-issues.
const parentFindings = 8

func (p *Plan) planParent(ctx context.Context) error {
	d := p.parentDraft()
	item, steps, err := p.sync(ctx, p.parent, d)
	if err != nil {
		return err
	}
	if p.parent.number() == 0 {
		// The labels go first: a token that may not make them is found out before any text is sent.
		p.steps = slices.Insert(p.steps, len(p.Labels), steps[0])
		steps = steps[1:]
	}
	p.lastWrites = len(steps)
	gainsLinks := !p.request.ParentOnly &&
		slices.ContainsFunc(p.request.Chosen, func(i *campaigns.Issue) bool { return p.matched[i].number() == 0 })
	switch {
	case !gainsLinks, item.Action == Leave:
	case p.parent.edited && p.parent.Kind == parentKind && !p.request.Overwrite:
		item.Action, p.lastWrites = Leave, 0
		p.noteEdited(p.parent, ParentName)
	default:
		p.lastWrites = len(d.parts)
		if item.Action == Unchanged {
			item.Action = Update
		}
	}
	p.Items[0] = item
	return nil
}
