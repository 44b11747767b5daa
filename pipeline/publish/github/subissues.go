package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
)

// linking is the way in which a server links sub-issues.
type linking int

const (
	// assumedREST holds until FindLinking knows better.
	assumedREST linking = iota
	byREST
	// byGraphQL is for Enterprise Server, which has no REST routes for sub-issues.
	byGraphQL
	// notAtAll is for its older releases.
	notAtAll
)

// ErrNoSubIssues says that the server turned out to have none.
var ErrNoSubIssues = errors.New("this server has no sub-issues")

// FindLinking finds out whether and how the server links sub-issues. It only reads.
func (c *Client) FindLinking(ctx context.Context) (possible bool, err error) {
	if c.linking == assumedREST {
		c.linking, err = c.probeLinking(ctx)
	}
	return c.linking != notAtAll, err
}

func (c *Client) probeLinking(ctx context.Context) (linking, error) {
	if c.Target.hosted() {
		return byREST, nil
	}
	// The route can be tried only on an issue that exists.
	sample := 0
	err := c.Issues(ctx, func(issue Issue) bool {
		sample = issue.Number
		return false
	})
	if err != nil || sample == 0 && !c.enterprise {
		return assumedREST, err
	}
	if sample > 0 {
		_, err := c.restSubIssues(ctx, sample)
		if err == nil {
			return byREST, nil
		}
		if !notFound(err) {
			return assumedREST, err
		}
	}
	return c.probeGraphQL(ctx)
}

func (c *Client) probeGraphQL(ctx context.Context) (linking, error) {
	type schema struct {
		Input *struct{ Name string } `json:"__type"`
	}
	found, err := query[schema](ctx, c, graphCall{
		doing: "find out whether the server has sub-issues",
		text:  `query { __type(name: "AddSubIssueInput") { name } }`,
	})
	switch {
	case notFound(err), err == nil && found.Input == nil:
		return notAtAll, nil
	case err != nil:
		return assumedREST, err
	}
	return byGraphQL, nil
}

func (c *Client) restSubIssues(ctx context.Context, number int) ([]Issue, error) {
	return all[Issue](ctx, c, fmt.Sprintf("list the sub-issues of #%d", number), fmt.Sprintf("/issues/%d/sub_issues", number))
}

// SubIssues lists the ids of an issue's children.
func (c *Client) SubIssues(ctx context.Context, parent Issue) (ids []int64, err error) {
	if c.linking == byGraphQL {
		return c.graphSubIssues(ctx, parent)
	}
	children, err := c.restSubIssues(ctx, parent.Number)
	for _, child := range children {
		ids = append(ids, child.ID)
	}
	return ids, err
}

func (c *Client) graphSubIssues(ctx context.Context, parent Issue) (ids []int64, err error) {
	type children struct {
		Node struct {
			SubIssues struct {
				// The id that REST has, as a string.
				Nodes []struct{ FullDatabaseID json.Number }
			}
		}
	}
	// One page holds as many as an issue can have.
	found, err := query[children](ctx, c, graphCall{
		doing:     fmt.Sprintf("list the sub-issues of #%d", parent.Number),
		text:      `query($parent: ID!) { node(id: $parent) { ... on Issue { subIssues(first: 100) { nodes { fullDatabaseId } } } } }`,
		variables: map[string]string{"parent": parent.NodeID},
	})
	for _, child := range found.Node.SubIssues.Nodes {
		id, _ := child.FullDatabaseID.Int64() // One that the token may not see has none, and still takes a place.
		ids = append(ids, id)
	}
	return ids, err
}

// AddSubIssue puts child under parent, and takes it from any other parent.
func (c *Client) AddSubIssue(ctx context.Context, parent, child Issue) error {
	err := c.link(ctx, parent, child)
	if !notFound(err) || c.linking != assumedREST {
		return err
	}
	// A proxy can hide what server this is, and an empty repository had no issue to try the route on.
	if _, err := c.FindLinking(ctx); err != nil {
		return err
	}
	return c.link(ctx, parent, child)
}

func (c *Client) link(ctx context.Context, parent, child Issue) (err error) {
	doing := fmt.Sprintf("link #%d to #%d", child.Number, parent.Number)
	look := func() (bool, error) {
		children, err := c.SubIssues(ctx, parent)
		return slices.Contains(children, child.ID), err
	}
	switch c.linking {
	case notAtAll:
		return ErrNoSubIssues
	case byGraphQL:
		_, err = query[struct{}](ctx, c, graphCall{
			doing: doing,
			text: `mutation($parent: ID!, $child: ID!) {
				addSubIssue(input: {issueId: $parent, subIssueId: $child, replaceParent: true}) { issue { number } }
			}`,
			variables: map[string]string{"parent": parent.NodeID, "child": child.NodeID},
			look:      look,
		})
		return err
	}
	body := struct {
		ID      int64 `json:"sub_issue_id"`
		Replace bool  `json:"replace_parent"`
	}{child.ID, true}
	_, err = c.do(ctx, call{
		doing:  doing,
		method: http.MethodPost,
		url:    c.url("/issues/%d/sub_issues", parent.Number),
		body:   body,
		look:   look,
	})
	return err
}
