package publish

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"auditdesk/model"
	"auditdesk/pipeline/publish/github"
)

// draft is what one issue should say.
type draft struct {
	name, title string
	parts       []string
	findings    []model.Subject
	// rating is empty for a parent, which has no labels.
	rating rating
}

// edits are the steps for one post.
type edits struct {
	steps []step
	// clobber is set where one of them would replace what someone has edited on GitHub.
	clobber bool
}

func (e *edits) add(s step, replacesEdit bool) {
	e.steps = append(e.steps, s)
	e.clobber = e.clobber || replacesEdit
}

// firstComment is the first part of a post's text that goes in a comment. The body of an existing parent is not ours.
func (o *post) firstComment() int {
	if o.Kind == hostKind {
		return 1
	}
	return 2
}

// layOut returns a post as it should appear, and the mark of its body.
func (p *Plan) layOut(o *post, d draft) (Item, mark) {
	item := Item{Name: d.name, Number: o.number(), Title: d.title, Labels: labelNames(d.rating.labels())}
	body := mark{Kind: o.Kind, Set: o.Set, Findings: d.findings, rating: d.rating, Parts: len(d.parts), Sum: checksum(d.title, d.parts[0])}
	if p.parent.Kind == hostKind {
		body.Under = p.parent.number()
	}
	if o.Kind == hostKind {
		item.Title = o.issue.Title
	} else {
		item.Body = body.stamp(d.parts[0])
	}
	return item, body
}

// sync returns the steps that make a post say what the draft does. For a new post, the first creates it.
func (p *Plan) sync(ctx context.Context, o *post, d draft) (Item, []step, error) {
	item, body := p.layOut(o, d)
	if o.gone {
		item.Action = Leave
		p.note("#%d (%s) has been deleted or transferred, and is not made again without --recreate", o.number(), d.name)
		return item, nil, nil
	}
	var have map[int]comment
	mayHaveComments := o.Kind == hostKind || o.Parts > 1 || len(d.parts) > 1
	if o.number() > 0 && mayHaveComments {
		var err error
		if have, err = p.continuations(ctx, o); err != nil {
			return item, nil, err
		}
	}

	// Surplus comments go before the body that counts them changes, and new ones come after, so a crash hides none.
	var e edits
	for _, part := range slices.Sorted(maps.Keys(have)) {
		if part > len(d.parts) {
			e.add(p.deleteComment(o, have[part]), have[part].edited)
		}
	}
	p.syncBody(&e, o, item, body)
	item.Comments = p.syncComments(&e, o, d, have)

	switch {
	case e.clobber && !p.request.Overwrite:
		item.Action, e.steps = Leave, nil
		p.noteEdited(o, d.name)
	case o.number() == 0:
		item.Action = Create
	case len(e.steps) > 0:
		item.Action = Update
	default:
		item.Action = Unchanged
	}
	return item, e.steps, nil
}

func (p *Plan) syncBody(e *edits, o *post, item Item, body mark) {
	if o.number() == 0 {
		e.add(p.create(o, item, body), false)
		return
	}
	if fields, changes := p.changes(o, item, body); changes {
		e.add(p.update(o, item, body), o.edited && fields.Body != "")
	}
}

// syncComments returns the comments as they should be.
func (p *Plan) syncComments(e *edits, o *post, d draft, have map[int]comment) (texts []string) {
	for part := o.firstComment(); part <= len(d.parts); part++ {
		m := mark{Kind: o.Kind, Set: o.Set, Part: part, Sum: checksum("", d.parts[part-1])}
		text := m.stamp(d.parts[part-1])
		texts = append(texts, text)
		if old := have[part]; old.Sum != m.Sum || old.edited && p.request.Overwrite {
			e.add(p.writeComment(o, d.name, old.id, m, text), old.edited)
		}
	}
	return texts
}

// changes returns the fields of an existing issue that have to be written.
func (p *Plan) changes(o *post, item Item, body mark) (fields github.Fields, changes bool) {
	if o.Kind == hostKind {
		return fields, false
	}
	if o.Sum != body.Sum || o.Parts != body.Parts || o.edited && p.request.Overwrite {
		fields.Title, fields.Body = item.Title, item.Body
	}
	fields.Labels = relabel(o, body.rating)
	return fields, fields.Body != "" || fields.Labels != nil
}

// once brackets a create with the records by which the next run knows whether it may still be under way.
func (p *Plan) once(m mark, create func() error) error {
	if err := p.site.record(sending, record{mark: mark{Kind: m.Kind, Set: m.Set, Part: m.Part, Sum: m.Sum}}); err != nil {
		return err
	}
	err := create()
	if github.Refused(err) {
		return errors.Join(err, p.site.record(refused, record{}))
	}
	return err
}

func (p *Plan) create(o *post, item Item, m mark) step {
	return step{"Creating " + item.Name, func(ctx context.Context) error {
		return p.once(m, func() error {
			fields := github.Fields{Title: item.Title, Body: item.Body, Labels: item.Labels}
			issue, err := p.site.client.CreateIssue(ctx, fields, func(other github.Issue) bool { return m.carriedBy(other.Body) })
			if err != nil {
				return err
			}
			o.issue, o.mark = issue, m
			return p.wrote(o, fields)
		})
	}}
}

// update reads the issue once more, since a run can take hours and people triage meanwhile.
func (p *Plan) update(o *post, item Item, m mark) step {
	return step{fmt.Sprintf("Updating %s (#%d)", item.Name, o.number()), func(ctx context.Context) error {
		issue, err := p.site.client.Issue(ctx, o.number())
		if err != nil {
			return err
		}
		if issue.ID != o.issue.ID {
			return p.site.problem(fmt.Sprintf("#%d has just been transferred", o.number()), "Publish again: what is done is kept")
		}
		_, text, _ := readMark(issue.Body)
		o.issue, o.edited = issue, checksum(issue.Title, text) != o.Sum
		fields, changes := p.changes(o, item, m)
		if !changes {
			return nil
		}
		if o.edited && fields.Body != "" && !p.request.Overwrite {
			p.Items[slices.IndexFunc(p.Items, func(other Item) bool { return other.Name == item.Name })].Action = Leave
			p.noteEdited(o, item.Name)
			return nil
		}
		if issue, err = p.site.client.EditIssue(ctx, o.number(), fields); err != nil {
			return err
		}
		o.issue, o.rating = issue, m.rating
		if fields.Body != "" {
			o.mark, o.edited = m, false
		}
		return p.wrote(o, fields)
	}}
}

// wrote records a write, and checks its labels, which GitHub drops without a word where the token may not set them.
func (p *Plan) wrote(o *post, fields github.Fields) error {
	if o.number() == 0 || o.issue.ID == 0 {
		return p.site.problem("the reply does not name the issue", "Check GITHUB_API_URL and any proxy, then publish again")
	}
	if err := p.site.recordPost(written, o); err != nil {
		return err
	}
	dropped := func(name string) bool { return !github.HasLabel(o.issue.Labels, name) }
	if o.issue.Labels != nil && slices.ContainsFunc(fields.Labels, dropped) {
		return p.site.problem(
			fmt.Sprintf("GitHub dropped the labels of #%d", o.number()),
			"Give the token write access, then publish again",
		)
	}
	return nil
}
