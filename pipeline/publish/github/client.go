package github

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"

	"auditdesk/model"
)

const (
	maxRedirects = 5
	maxPages     = 2000
	maxReply     = 64 << 20
	timeout      = 30 * time.Second
	// grace lets a write that is under way finish after a cancel, so that it can be recorded.
	grace = 3 * time.Second
)

// Client talks to one repository. It is not safe for concurrent use.
type Client struct {
	Target Target
	Clock  Clock
	// Waiting, if set, is told of each long pause before it begins.
	Waiting func(why string, d time.Duration)

	rest    *api.RESTClient
	token   token
	pacer   pacer
	latency time.Duration
	// enterprise is set once the address or a reply has shown the server to be Enterprise Server.
	enterprise bool
	linking    linking
}

// Connect finds the token for a target. It sends nothing.
func Connect(target Target, clock Clock) (*Client, error) {
	token, err := target.token()
	if err != nil {
		return nil, err
	}
	options := api.ClientOptions{
		Host:      target.API.Hostname(),
		AuthToken: token.secret,
		Timeout:   timeout,
		Headers:   map[string]string{"User-Agent": "auditdesk", "Accept": "application/vnd.github+json"},
		// GH_DEBUG would print the findings over the screen.
		LogIgnoreEnv: true,
		// Redirects are followed in send: net/http would turn a POST into a GET, and go to any host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	if target.FromEnv {
		// Otherwise a socket in gh's configuration would take the place of the address.
		options.Transport = http.DefaultTransport
	}
	rest, err := api.NewRESTClient(options)
	if err != nil {
		return nil, &model.Problem{Cause: err.Error(), Remedy: "Mend gh's configuration"}
	}
	enterprise := target.API.Path == enterprisePath
	return &Client{
		Target:     target,
		Clock:      clock,
		rest:       rest,
		token:      token,
		latency:    time.Second / 2,
		pacer:      pacer{hourly: !enterprise},
		enterprise: enterprise,
	}, nil
}

// call is one request, with what is needed to repeat it.
type call struct {
	// doing completes "could not …".
	doing, method, url string
	body, reply        any
	// reads is set for a POST that changes nothing.
	reads bool
	// failure, if set, finds a failure in a reply that came with a good status.
	failure func(http.Header) error
	// look is set for a write that must not happen twice. It finds out whether a failed one took effect after all.
	look func() (found bool, err error)
}

func (c *Client) url(format string, args ...any) string {
	return c.Target.API.String() + "repos/" + c.Target.Owner + "/" + c.Target.Name + fmt.Sprintf(format, args...)
}

// do sends a request until it succeeds or is hopeless. It returns the address of the next page, if any.
func (c *Client) do(ctx context.Context, r call) (string, error) {
	var retries backoff
	for {
		next, err := c.paced(ctx, r)
		if err == nil {
			return next, nil
		}
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		pause, why := retries.after(err, r.look != nil, c.Clock.Now())
		if pause == 0 {
			return "", c.explain(r.doing, err)
		}
		if err := c.wait(ctx, pause, why); err != nil {
			return "", err
		}
		if r.look != nil {
			if found, err := r.look(); found || err != nil {
				return "", err
			}
		}
	}
}

func (c *Client) paced(ctx context.Context, r call) (string, error) {
	if r.method == http.MethodGet || r.reads {
		return c.send(ctx, r)
	}
	now := c.Clock.Now()
	if err := c.wait(ctx, c.pacer.next(now).Sub(now), "GitHub allows 500 writes an hour"); err != nil {
		return "", err
	}
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	start := c.Clock.Now()
	next, err := c.send(patient, r)
	end := c.Clock.Now()
	c.pacer.ended = append(c.pacer.ended, end)
	if err == nil {
		c.latency = (3*c.latency + end.Sub(start)) / 4
	}
	return next, err
}

// nextLink matches a part of the Link header such as:
//
//	<https://api.github.com/repositories/7/issues?page=2>; rel="next"
var nextLink = regexp.MustCompile(`<([^>]+)>\s*;\s*rel="next"`)

// send is the only place where a request leaves, so it alone decides where the token goes.
func (c *Client) send(ctx context.Context, r call) (string, error) {
	var body []byte
	if r.body != nil {
		body, _ = json.Marshal(r.body) // Our own structs of strings and numbers.
	}
	at, address := c.Target.API, r.url
	for range maxRedirects {
		to, err := at.Parse(address)
		if err != nil || !c.Target.owns(to) {
			return "", errElsewhere
		}
		at = to
		response, err := c.rest.RequestWithContext(ctx, r.method, at.String(), bytes.NewReader(body))
		if moved, ok := errors.AsType[*api.HTTPError](err); ok && redirects(moved) {
			address = moved.Headers.Get("Location")
			continue
		}
		if err != nil {
			return "", err
		}
		return c.receive(r, response)
	}
	return "", errRedirects
}

// receive decodes a reply, and returns the address of the next page, if any.
func (c *Client) receive(r call, response *http.Response) (string, error) {
	defer response.Body.Close()
	c.enterprise = c.enterprise || response.Header.Get("X-Github-Enterprise-Version") != ""
	if r.reply != nil {
		if err := json.NewDecoder(io.LimitReader(response.Body, maxReply)).Decode(r.reply); err != nil {
			return "", fmt.Errorf("the reply cannot be read: %w", err)
		}
	}
	if r.failure != nil {
		return "", r.failure(response.Header)
	}
	if link := nextLink.FindStringSubmatch(strings.Join(response.Header.Values("Link"), ",")); link != nil {
		return link[1], nil
	}
	return "", nil
}

func redirects(e *api.HTTPError) bool {
	switch e.StatusCode {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return e.Headers.Get("Location") != ""
	}
	return false
}

// each visits the items of a paged list until visit returns false.
func each[T any](ctx context.Context, c *Client, doing, path string, query url.Values, visit func(T) bool) error {
	query.Set("per_page", "100")
	next := c.url("%s?%s", path, query.Encode())
	for range maxPages {
		var page []T
		var err error
		if next, err = c.do(ctx, call{doing: doing, method: http.MethodGet, url: next, reply: &page}); err != nil {
			return err
		}
		for _, item := range page {
			if !visit(item) {
				return nil
			}
		}
		if next == "" {
			return nil
		}
	}
	return &model.Problem{
		Cause:  fmt.Sprintf("could not %s: the list is longer than the limit of %d pages", doing, maxPages),
		Remedy: "Publish to a repository with fewer issues",
	}
}

func all[T any](ctx context.Context, c *Client, doing, path string) ([]T, error) {
	var items []T
	err := each(ctx, c, doing, path, url.Values{}, func(item T) bool {
		items = append(items, item)
		return true
	})
	return items, err
}
