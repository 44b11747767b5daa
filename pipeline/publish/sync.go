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
	// severity is empty for a parent, which has no labels.
	severity model.Severity
}

// sync returns the steps that make a post say what the draft does. For a new post, the first creates it.
func (p *Plan) sync(ctx context.Context, o *post, d draft) (Item, []step, error) {
	item := Item{Name: d.name, Number: o.number(), Title: d.title, Labels: labelsFor(d.severity)}
	body := mark{Kind: o.Kind, Set: o.Set, Findings: d.findings, Severity: d.severity, Parts: len(d.parts), Sum: checksum(d.title, d.parts[0])}
	if p.parent.Kind == hostKind {
		body.Under = p.parent.number()
	}
	first := 2
	if o.Kind == hostKind {
		first, item.Title = 1, o.issue.Title
	} else {
		item.Body = body.stamp(d.parts[0])
	}
	if o.gone {
		item.Action = Leave
		p.note("#%d (%s) has been deleted or transferred, and is not made again without --recreate", o.number(), d.name)
		return item, nil, nil
	}
	var have map[int]comment
	if o.number() > 0 && (first == 1 || o.Parts > 1 || len(d.parts) > 1) {
		var err error
		if have, err = p.continuations(ctx, o); err != nil {
			return item, nil, err
		}
	}

	// Surplus comments go before the body that counts them changes, and new ones come after, so a crash hides none.
	var steps []step
	clobbers := false
	for _, part := range slices.Sorted(maps.Keys(have)) {
		if part > len(d.parts) {
			steps, clobbers = append(steps, p.deleteComment(o, have[part])), clobbers || have[part].edited
		}
	}
	if o.number() == 0 {
		steps = append(steps, p.create(o, item, body))
	} else if fields, changes := p.changes(o, item, body); changes {
		steps, clobbers = append(steps, p.update(o, item, body)), clobbers || o.edited && fields.Body != ""
	}
	for part := first; part <= len(d.parts); part++ {
		m := mark{Kind: o.Kind, Set: o.Set, Part: part, Sum: checksum("", d.parts[part-1])}
		text := m.stamp(d.parts[part-1])
		item.Comments = append(item.Comments, text)
		if old := have[part]; old.Sum != m.Sum || old.edited && p.request.Overwrite {
			steps, clobbers = append(steps, p.writeComment(o, d.name, old.id, m, text)), clobbers || old.edited
		}
	}

	switch {
	case clobbers && !p.request.Overwrite:
		item.Action, steps = Leave, nil
		p.noteEdited(o, d.name)
	case o.number() == 0:
		item.Action = Create
	case len(steps) > 0:
		item.Action = Update
	default:
		item.Action = Unchanged
	}
	return item, steps, nil
}

// changes returns the fields of an existing issue that have to be written.
func (p *Plan) changes(o *post, item Item, body mark) (fields github.Fields, changes bool) {
	if o.Kind == hostKind {
		return fields, false
	}
	if o.Sum != body.Sum || o.Parts != body.Parts || o.edited && p.request.Overwrite {
		fields.Title, fields.Body = item.Title, item.Body
	}
	fields.Labels = relabel(o, body.Severity)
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
		if o.issue = issue; fields.Body != "" {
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
		return p.site.problem(fmt.Sprintf("GitHub dropped the labels of #%d", o.number()), "Give the token write access, then publish again")
	}
	return nil
}

func (p *Plan) writeComment(o *post, name string, id int64, m mark, text string) step {
	return step{fmt.Sprintf("Writing part %d of %s", m.Part, name), func(ctx context.Context) error {
		return p.once(m, func() (err error) {
			if id == 0 {
				err = p.site.client.CreateComment(ctx, o.number(), text, func(other github.Post) bool { return m.carriedBy(other.Body) })
			} else {
				err = p.site.client.EditComment(ctx, id, text)
			}
			if err != nil {
				return err
			}
			return p.site.record(commented, record{Number: o.number(), mark: m})
		})
	}}
}

func (p *Plan) deleteComment(o *post, old comment) step {
	return step{fmt.Sprintf("Removing part %d of #%d, which has become shorter", old.Part, o.number()), func(ctx context.Context) error {
		if err := p.site.client.DeleteComment(ctx, old.id); err != nil {
			return err
		}
		return p.site.record(commented, record{Number: o.number(), mark: mark{Part: old.Part}})
	}}
}

// comment is a continuation of ours.
type comment struct {
	mark
	id     int64
	edited bool
}

// continuations returns the comments that carry on a post's text, by part.
func (p *Plan) continuations(ctx context.Context, o *post) (map[int]comment, error) {
	all, err := p.site.client.Comments(ctx, o.number())
	h := p.site.history()
	parts := map[int]comment{}
	for _, c := range all {
		m, text, _ := readMark(c.Body)
		if _, have := parts[m.Part]; have || m.Part == 0 || m.Set != o.Set {
			continue
		}
		byPublisher := func(ours *post) bool { return ours.Kind != hostKind && ours.issue.SameAuthor(c) }
		if !c.ByOutsider() || h.sent(m.Sum) || slices.ContainsFunc(p.posts, byPublisher) {
			parts[m.Part] = comment{mark: m, id: c.ID, edited: checksum("", text) != m.Sum}
		}
	}
	return parts, err
}
