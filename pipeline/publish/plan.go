package publish

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/publish"
)

// Request is what to publish.
type Request struct {
	// Issues are all of the result's. Chosen are those to send.
	Issues, Chosen []*campaigns.Issue
	// Parent is the number of an existing issue to use, or 0.
	Parent     int
	ParentOnly bool
	// Overwrite replaces what people have changed on GitHub. Recreate makes again what they have deleted.
	Overwrite, Recreate bool
	// Compose returns a Composer whose texts name only the issues listed.
	Compose func(listed []*campaigns.Issue) publish.Composer
}

// Action is what happens to an issue.
type Action string

// The actions.
const (
	Create    Action = "create"
	Update    Action = "update"
	Unchanged Action = "unchanged"
	// Leave is for an issue that someone has edited or deleted on GitHub.
	Leave Action = "leave"
)

// ParentName is the Name of the parent's item.
const ParentName = "parent"

// Item is one issue of a plan, as it will appear.
type Item struct {
	// Name is a UID, ParentName or "group-N".
	Name   string
	Action Action
	// Number is 0 for an issue that is yet to be made.
	Number int
	Title  string
	Labels []string
	// Body is empty for an existing parent, which only gets Comments.
	Body     string
	Comments []string
}

// Plan is the writes that would bring the repository into line.
type Plan struct {
	// Items start with the parent.
	Items []Item
	// Labels are those to create.
	Labels []string
	// Links counts the sub-issues to add or move.
	Links int
	// Notes tell of published issues that need a person: merged, split, edited or deleted.
	Notes []string

	site    *Site
	request Request
	index   index
	set     string
	posts   []*post
	parent  *post
	matched map[*campaigns.Issue]*post
	// listed are the chosen issues and those already published. No other title gets out.
	listed   []*campaigns.Issue
	composer publish.Composer
	// steps make a write each. The parent's last update follows them, once the numbers are known.
	steps      []step
	lastWrites int
}

type step struct {
	label string
	run   func(context.Context) error
}

// Writes counts the requests that will change something.
func (p *Plan) Writes() int { return len(p.steps) + p.lastWrites }

// Duration estimates how long the writes will take.
func (p *Plan) Duration() time.Duration { return p.site.client.Estimate(p.Writes()) }

// Count says how many items have an action.
func (p *Plan) Count(action Action) int {
	return len(slices.DeleteFunc(slices.Clone(p.Items), func(item Item) bool { return item.Action != action }))
}

func (p *Plan) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
}

func (p *Plan) noteEdited(o *post, name string) {
	p.note("#%d (%s) is out of date but has been edited on GitHub, so it is left as it is; --overwrite replaces the edit", o.number(), name)
}

// Plan compares a request with what the repository holds. It writes nothing, there or on disk.
func (s *Site) Plan(ctx context.Context, request Request, report func(model.Progress)) (*Plan, error) {
	if access := s.Access(); access.State == model.CheckFailed && !request.ParentOnly {
		return nil, s.problem(access.Detail, access.Remedy)
	}
	if len(request.Chosen) == 0 && len(request.Issues) > 0 && !request.ParentOnly {
		return nil, &model.Problem{Cause: "no issue is chosen", Remedy: "Choose some, or publish the parent only"}
	}
	s.announce("Looking at what "+s.Name()+" already holds", report)
	p := &Plan{site: s, request: request, index: indexOf(request.Issues)}
	posts, err := s.survey(ctx)
	if err != nil {
		return nil, err
	}
	p.keepOurs(posts)
	p.set = p.chooseSet()
	p.matched = p.index.match(slices.DeleteFunc(ofKind(p.posts, issueKind), func(o *post) bool { return o.gone && request.Recreate }))
	if err := p.chooseParent(ctx); err != nil {
		return nil, err
	}
	published := links(p.matched)
	p.listed = slices.DeleteFunc(slices.Clone(request.Issues), func(issue *campaigns.Issue) bool {
		return published[issue.UID].Number == 0 && !slices.Contains(request.Chosen, issue)
	})
	p.composer = request.Compose(p.listed)
	p.noteRegrouping()
	p.Items = make([]Item, 1)
	if !request.ParentOnly {
		if err := p.planIssues(ctx); err != nil {
			return nil, err
		}
	}
	return p, p.planParent(ctx)
}

// keepOurs keeps the posts of the sets that the log names or whose findings are ours.
func (p *Plan) keepOurs(posts []*post) {
	sets := map[string][]*post{}
	for _, o := range posts {
		sets[o.Set] = append(sets[o.Set], o)
	}
	ours := map[string]bool{}
	for set, members := range sets {
		ours[set] = p.index.describes(members)
	}
	for _, r := range p.site.history() {
		ours[r.Set] = true
	}
	warned := len(p.site.history()) > 0
	for _, o := range posts {
		if o.Set != "" && ours[o.Set] {
			p.posts = append(p.posts, o)
		} else if homes, _ := p.index.homes(o); len(homes) > 0 && !warned {
			warned = true
			p.note("#%d has finding ids like ours but other texts and titles, so it is taken for another audit's. "+
				"If it is this one's, restore %s first", o.number(), LogName)
		}
	}
}

func (p *Plan) chooseSet() string {
	for _, r := range p.site.history() {
		if r.Set != "" {
			return r.Set
		}
	}
	if len(p.posts) > 0 {
		return p.posts[0].Set
	}
	return fingerprint(p.request.Issues)
}

// noteRegrouping reports the published issues whose findings are no longer one issue of their own.
func (p *Plan) noteRegrouping() {
	owner := map[*post]*campaigns.Issue{}
	for issue, o := range p.matched {
		owner[o] = issue
	}
	for _, o := range ofKind(p.posts, issueKind) {
		homes, _ := p.index.homes(o)
		var others []string
		for _, home := range homes {
			if other := p.matched[home]; other == nil {
				others = append(others, home.UID)
			} else if other != o {
				others = append(others, fmt.Sprintf("%s (#%d)", home.UID, other.number()))
			}
		}
		switch issue := owner[o]; {
		case o.gone, issue == nil && o.issue.State == "closed":
		case len(homes) == 0:
			p.note("#%d is no longer in the result: none of its findings counts now. Close it if it is not needed", o.number())
		case issue == nil:
			p.note("#%d has been merged into %s. It is left as it is: close it as a duplicate", o.number(), strings.Join(others, " and "))
		case len(others) > 0:
			p.note(
				"#%d has been split: it goes on as %s, and its other findings are now in %s",
				o.number(),
				issue.UID,
				strings.Join(others, " and "),
			)
		case !slices.Contains(p.request.Chosen, issue) && !o.edited && !strings.HasPrefix(o.issue.Title, issue.UID+":"):
			p.note("#%d is now %s. It is not among those chosen, so it keeps its old title", o.number(), issue.UID)
		}
	}
}

func (p *Plan) planIssues(ctx context.Context) error {
	var members []*member
	for _, issue := range p.request.Chosen {
		title, parts, err := p.composer.Issue(issue)
		if err != nil {
			return err
		}
		if p.matched[issue] == nil {
			p.matched[issue] = &post{mark: mark{Kind: issueKind, Set: p.set}}
		}
		o := p.matched[issue]
		d := draft{name: issue.UID, title: title, parts: parts, findings: subjects(issue), rating: ratingOf(issue)}
		item, steps, err := p.sync(ctx, o, d)
		if err != nil {
			return err
		}
		p.Items = append(p.Items, item)
		if !o.gone {
			members = append(members, &member{name: issue.UID, post: o, steps: steps})
		}
	}
	if err := p.planLabels(ctx); err != nil {
		return err
	}
	return p.planMembers(ctx, members)
}
