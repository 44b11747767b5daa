package publish

import (
	"context"
	"fmt"
	"slices"

	"auditdesk/pipeline/publish/github"
)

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
