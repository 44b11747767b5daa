package github

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/asciisanitizer"
	"golang.org/x/text/transform"
)

// GitHub's limits.
const (
	MaxBody      = 65536
	MaxTitle     = 256
	MaxSubIssues = 100
)

// Repository is what decides whether, and how safely, we can publish.
type Repository struct {
	ID         int64  `json:"id"`
	FullName   string `json:"full_name"`
	Private    *bool  `json:"private"`
	Visibility string `json:"visibility"`
	HasIssues  bool   `json:"has_issues"`
	Archived   bool   `json:"archived"`
	// Permissions are all false for an app's token, such as that of Actions.
	Permissions struct {
		Pull     bool `json:"pull"`
		Triage   bool `json:"triage"`
		Push     bool `json:"push"`
		Maintain bool `json:"maintain"`
		Admin    bool `json:"admin"`
	} `json:"permissions"`
}

// Public is true also where the reply does not say, or contradicts itself.
func (r Repository) Public() bool {
	if r.Private == nil {
		return r.Visibility != "private" && r.Visibility != "internal"
	}
	return !*r.Private || r.Visibility == "public"
}

// Post is what an issue and a comment have in common.
type Post struct {
	ID          int64  `json:"id"`
	Body        string `json:"body"`
	Association string `json:"author_association"`
	User        struct {
		ID   int64  `json:"id"`
		Type string `json:"type"`
	} `json:"user"`
}

// ByOutsider reports whether GitHub says that the author has no part in the repository.
func (p Post) ByOutsider() bool {
	return p.User.Type != "Bot" && !slices.Contains([]string{"", "OWNER", "MEMBER", "COLLABORATOR"}, p.Association)
}

// SameAuthor is false where GitHub does not say.
func (p Post) SameAuthor(other Post) bool { return p.User.ID != 0 && p.User.ID == other.User.ID }

// Issue is an issue or a pull request. Labels is nil, not empty, where the reply leaves them out.
type Issue struct {
	Post
	NodeID      string    `json:"node_id"`
	Number      int       `json:"number"`
	URL         string    `json:"html_url"`
	Title       string    `json:"title"`
	State       string    `json:"state"`
	Labels      []Label   `json:"labels"`
	PullRequest *struct{} `json:"pull_request"`
}

// Label is a label of a repository or an issue.
type Label struct {
	Name        string `json:"name"`
	Color       string `json:"color,omitempty"`
	Description string `json:"description,omitempty"`
}

// UnmarshalJSON takes a bare name too, which the API's schema allows for an issue's labels.
func (l *Label) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &l.Name) == nil {
		return nil
	}
	type plain Label
	return json.Unmarshal(data, (*plain)(l))
}

// HasLabel looks for a name as GitHub does, in any letter case.
func HasLabel(labels []Label, name string) bool {
	return slices.ContainsFunc(labels, func(l Label) bool { return strings.EqualFold(l.Name, name) })
}

// Fields are what to write. Those left empty stay as they are.
type Fields struct {
	Title  string   `json:"title,omitempty"`
	Body   string   `json:"body,omitempty"`
	Labels []string `json:"labels,omitempty"`
}

// AsRead returns text as this client would read it back: go-gh rewrites what looks like a control character.
func AsRead(text string) string {
	encoded, _ := json.Marshal(text) // A string always encodes, and as valid UTF-8.
	encoded, _, _ = transform.Bytes(&asciisanitizer.Sanitizer{JSON: true}, encoded)
	_ = json.Unmarshal(encoded, &text)
	return text
}

func request[T any](ctx context.Context, c *Client, r call) (T, error) {
	var reply T
	r.reply = &reply
	_, err := c.do(ctx, r)
	return reply, err
}

// Repository reads the repository. If it has been renamed, later calls use the new name.
func (c *Client) Repository(ctx context.Context) (Repository, error) {
	// Issues count as on unless the reply says otherwise.
	repo := Repository{HasIssues: true}
	_, err := c.do(ctx, call{doing: "read the repository", method: http.MethodGet, url: c.url(""), reply: &repo})
	if owner, name, _ := strings.Cut(repo.FullName, "/"); err == nil && namePart.MatchString(owner) && namePart.MatchString(name) {
		c.Target.Owner, c.Target.Name = owner, name
	}
	return repo, err
}

// Labels lists the repository's labels.
func (c *Client) Labels(ctx context.Context) ([]Label, error) {
	return all[Label](ctx, c, "list the labels", "/labels")
}

// CreateLabel succeeds also where someone else has just made the label.
func (c *Client) CreateLabel(ctx context.Context, label Label) error {
	_, err := c.do(ctx, call{
		doing:  fmt.Sprintf("create the label %q", label.Name),
		method: http.MethodPost,
		url:    c.url("/labels"),
		body:   label,
	})
	if invalid(err) {
		if labels, _ := c.Labels(ctx); HasLabel(labels, label.Name) {
			return nil
		}
	}
	return err
}

// Issues visits the open and closed issues, newest first, until visit returns false.
// It does not search, because the search index lags behind.
func (c *Client) Issues(ctx context.Context, visit func(Issue) bool) error {
	query := url.Values{"state": {"all"}, "sort": {"created"}, "direction": {"desc"}}
	return each(ctx, c, "list the issues", "/issues", query, func(issue Issue) bool {
		return issue.PullRequest != nil || visit(issue)
	})
}

// Issue reads one issue. For one that was transferred, it is the issue in its new repository.
func (c *Client) Issue(ctx context.Context, number int) (Issue, error) {
	return request[Issue](ctx, c, call{doing: fmt.Sprintf("read #%d", number), method: http.MethodGet, url: c.url("/issues/%d", number)})
}

// CreateIssue creates an issue once. Before any retry it looks for one that same recognises.
func (c *Client) CreateIssue(ctx context.Context, fields Fields, same func(Issue) bool) (Issue, error) {
	var issue Issue
	_, err := c.do(ctx, call{
		doing: fmt.Sprintf("create %q", fields.Title), method: http.MethodPost, url: c.url("/issues"), body: fields, reply: &issue,
		look: func() (found bool, err error) {
			err = c.Issues(ctx, func(other Issue) bool {
				if same(other) {
					issue, found = other, true
				}
				return !found
			})
			return found, err
		},
	})
	return issue, err
}

// EditIssue changes an issue.
func (c *Client) EditIssue(ctx context.Context, number int, fields Fields) (Issue, error) {
	return request[Issue](ctx, c, call{
		doing: fmt.Sprintf("update #%d", number), method: http.MethodPatch, url: c.url("/issues/%d", number), body: fields,
	})
}

// Comments lists an issue's comments, oldest first.
func (c *Client) Comments(ctx context.Context, number int) ([]Post, error) {
	return all[Post](ctx, c, fmt.Sprintf("list the comments of #%d", number), fmt.Sprintf("/issues/%d/comments", number))
}

// CreateComment comments once. Before any retry it looks for a comment that same recognises.
func (c *Client) CreateComment(ctx context.Context, number int, body string, same func(Post) bool) error {
	_, err := c.do(ctx, call{
		doing: fmt.Sprintf("comment on #%d", number), method: http.MethodPost, url: c.url("/issues/%d/comments", number),
		body: Fields{Body: body},
		look: func() (bool, error) {
			comments, err := c.Comments(ctx, number)
			return slices.ContainsFunc(comments, same), err
		},
	})
	return err
}

// EditComment replaces a comment's text.
func (c *Client) EditComment(ctx context.Context, id int64, body string) error {
	_, err := c.do(ctx, call{
		doing:  "update a comment",
		method: http.MethodPatch,
		url:    c.url("/issues/comments/%d", id),
		body:   Fields{Body: body},
	})
	return err
}

// DeleteComment succeeds also where the comment is gone already.
func (c *Client) DeleteComment(ctx context.Context, id int64) error {
	_, err := c.do(ctx, call{doing: "delete a comment", method: http.MethodDelete, url: c.url("/issues/comments/%d", id)})
	if Gone(err) {
		return nil
	}
	return err
}
