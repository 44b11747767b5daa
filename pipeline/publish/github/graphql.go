package github

import (
	"cmp"
	"context"
	"net/http"

	"github.com/cli/go-gh/v2/pkg/api"
)

// graphCall is a request to the GraphQL API.
type graphCall struct {
	doing, text string
	variables   map[string]string
	// look is set for a mutation, as in a call.
	look func() (found bool, err error)
}

// graphStatuses gives GraphQL's kinds of error, which all arrive with status 200, the status that REST has for them.
var graphStatuses = map[string]int{
	"RATE_LIMITED":        http.StatusTooManyRequests,
	"FORBIDDEN":           http.StatusForbidden,
	"INSUFFICIENT_SCOPES": http.StatusForbidden,
	"NOT_FOUND":           http.StatusNotFound,
}

// query sends a request with the pacing and the retries of any other, and returns its data.
func query[T any](ctx context.Context, c *Client, g graphCall) (T, error) {
	var reply struct {
		Data   T
		Errors []struct{ Type, Message string }
	}
	body := struct {
		Query     string            `json:"query"`
		Variables map[string]string `json:"variables,omitempty"`
	}{g.text, g.variables}
	failure := func(header http.Header) error {
		failures := reply.Errors
		reply.Errors = nil // The next try decodes into the same reply.
		if len(failures) == 0 {
			return nil
		}
		status := cmp.Or(graphStatuses[failures[0].Type], http.StatusUnprocessableEntity)
		return &api.HTTPError{StatusCode: status, Message: failures[0].Message, Headers: header}
	}
	_, err := c.do(ctx, call{
		doing:   g.doing,
		method:  http.MethodPost,
		url:     c.Target.graphQL(),
		body:    body,
		reply:   &reply,
		reads:   g.look == nil,
		failure: failure,
		look:    g.look,
	})
	return reply.Data, err
}
