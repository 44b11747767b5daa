package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"auditdesk/pipeline/publish/github"
)

// member is an issue that belongs under the parent, with the steps that write its text.
type member struct {
	name  string
	post  *post
	steps []step
}

// tree is the parent's sub-issues as GitHub has them.
type tree struct {
	groups []*member
	// under gives an issue's parent, by the issue's id; size counts each parent's sub-issues.
	under map[int64]*post
	size  map[*post]int
}

func (p *Plan) readTree(ctx context.Context) (*tree, error) {
	t := &tree{under: map[int64]*post{}, size: map[*post]int{}}
	parents := []*post{p.parent}
	for _, group := range ofKind(p.posts, groupKind) {
		if !group.gone {
			t.groups = append(t.groups, &member{name: fmt.Sprintf("#%d", group.number()), post: group})
			parents = append(parents, group)
		}
	}
	for _, parent := range parents {
		if parent.number() == 0 {
			continue
		}
		children, err := p.site.client.SubIssues(ctx, parent.issue)
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			t.under[child] = parent
		}
		t.size[parent] = len(children)
	}
	return t, nil
}

// planMembers plans the tree where the server has sub-issues, which is settled before anything is sent.
func (p *Plan) planMembers(ctx context.Context, members []*member) error {
	possible, err := p.site.client.FindLinking(ctx)
	if err != nil {
		return err
	}
	if possible {
		return p.planTree(ctx, members)
	}
	p.noteNoSubIssues()
	for _, m := range members {
		p.steps = append(p.steps, m.steps...)
	}
	return nil
}

func (p *Plan) noteNoSubIssues() {
	p.note("This server has no sub-issues, so the issues stand alone, and the parent's grid links to each")
}

// planTree puts each member's steps in order, followed by its link. Once the parent cannot hold them all,
// every issue of ours goes under an intermediate parent, those already linked too.
func (p *Plan) planTree(ctx context.Context, members []*member) error {
	t, err := p.readTree(ctx)
	if err != nil {
		return err
	}
	// What we once linked and is now elsewhere was moved by a person.
	before := p.site.history().linkedUnder(p.parent.number())
	loose := func(m *member) bool {
		if m.post.number() == 0 {
			return true
		}
		leftAsMoved := before[m.post.number()] && !p.request.Overwrite
		return t.under[m.post.issue.ID] == nil && !leftAsMoved
	}
	count := 0
	for _, m := range members {
		if loose(m) {
			count++
		}
	}
	home := func() *post { return p.parent }
	if len(t.groups) > 0 || t.size[p.parent]+count > github.MaxSubIssues {
		if home, err = p.planGroups(ctx, t, count, loose); err != nil {
			return err
		}
	}
	for _, m := range members {
		p.steps = append(p.steps, m.steps...)
		if loose(m) {
			p.link(m, home())
		}
	}
	return nil
}

// planGroups makes room for so many more issues, and returns what hands out their places.
func (p *Plan) planGroups(ctx context.Context, t *tree, more int, loose func(*member) bool) (home func() *post, err error) {
	direct := slices.DeleteFunc(ofKind(p.posts, issueKind), func(o *post) bool { return t.under[o.issue.ID] != p.parent })
	room := 0
	for _, group := range t.groups {
		room += max(0, github.MaxSubIssues-t.size[group.post])
	}
	for ; room < more+len(direct); room += github.MaxSubIssues {
		d := draft{name: fmt.Sprintf("group-%d", len(t.groups)+1)}
		d.title, d.parts = p.composer.Group(len(t.groups) + 1)
		group := &member{name: d.name, post: &post{mark: mark{Kind: groupKind, Set: p.set}}}
		item, steps, err := p.sync(ctx, group.post, d)
		if err != nil {
			return nil, err
		}
		t.groups = append(t.groups, group)
		p.Items = append(p.Items, item)
		p.steps = append(p.steps, steps...)
	}
	home = func() *post {
		free := t.groups[slices.IndexFunc(t.groups, func(g *member) bool { return t.size[g.post] < github.MaxSubIssues })].post
		t.size[free]++
		return free
	}
	// Moving comes first, since a full parent has no room for the groups.
	for _, o := range direct {
		p.link(&member{name: fmt.Sprintf("#%d", o.number()), post: o}, home())
	}
	size := t.size[p.parent] - len(direct)
	for _, group := range t.groups {
		if loose(group) {
			p.link(group, p.parent)
			size++
		}
	}
	if size > github.MaxSubIssues {
		return nil, p.site.problem(fmt.Sprintf("the parent would need %d sub-issues, and GitHub allows %d", size, github.MaxSubIssues),
			"Choose another parent, or fewer issues")
	}
	return home, nil
}

func (p *Plan) link(child *member, parent *post) {
	p.Links++
	p.steps = append(p.steps, step{"Linking " + child.name, func(ctx context.Context) error {
		err := p.site.client.AddSubIssue(ctx, parent.issue, child.post.issue)
		if errors.Is(err, github.ErrNoSubIssues) {
			p.noteNoSubIssues()
			return nil
		}
		if err != nil {
			return err
		}
		return p.site.record(linked, record{Number: child.post.number(), Parent: p.parent.number()})
	}})
}
