package github

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"auditdesk/pipeline/publish/github/githubtest"
)

// These cases only compute an address and look for a token. None makes a client.
func TestWhereRequestsWouldGoAndWithWhichToken(t *testing.T) {
	const both = "GH_TOKEN=public GH_ENTERPRISE_TOKEN=corp "
	for _, c := range []struct{ name, env, want string }{
		{"a/b", both, "github.com/a/b https://api.github.com/ public"},
		{" https://GitHub.com/a/b.git ", "GITHUB_TOKEN=job", "github.com/a/b https://api.github.com/ job"},
		{"git@github.com:a/b.git", both, "github.com/a/b https://api.github.com/ public"},
		{"https://me:secret@github.com/a/b/", both, "github.com/a/b https://api.github.com/ public"},
		{"acme.ghe.com/a/b", both, "acme.ghe.com/a/b https://api.acme.ghe.com/ public"},
		{"git.example/a/b", both, "git.example/a/b https://git.example/api/v3/ corp"},
		{"a/b", both + "GH_HOST=git.example", "git.example/a/b https://git.example/api/v3/ corp"},
		{"git.example/a/b", "GH_TOKEN=public GITHUB_ACTIONS=true", "no token was found for git.example"},
		{"a/b", both + "GITHUB_API_URL=https://api.github.com", "github.com/a/b https://api.github.com/ public"},
		{"a/b", "GITHUB_TOKEN=job GITHUB_ACTIONS=true GITHUB_API_URL=https://git.example/api/v3",
			"git.example/a/b https://git.example/api/v3/ job"},
		{"a/b", "GH_TOKEN=public GITHUB_API_URL=https://git.example/api/v3", "no token was found for git.example"},
		{"github.com/a/b", both + "GITHUB_API_URL=https://git.example/api/v3", "but GITHUB_API_URL points to git.example"},
		{"github.com/a/b", both + "GITHUB_API_URL=http://127.0.0.1:8080", "github.com/a/b http://127.0.0.1:8080/ public"},
		{"git.example/a/b", both + "GITHUB_API_URL=http://127.0.0.1:8080/api/v3", "git.example/a/b http://127.0.0.1:8080/api/v3/ corp"},
		{"git.example/a/b", "GH_TOKEN=public GITHUB_API_URL=http://127.0.0.1:8080", "no token was found for git.example"},
		{"a/b", both + "GITHUB_API_URL=http://git.example", "not a plain https address"},
		{"a/b", both + "GITHUB_API_URL=https://me:secret@git.example", "not a plain https address"},
		{"a/b", "", "no token was found for github.com. Set GH_TOKEN, or run `gh auth login`"},
		{"a/b", "GITHUB_API_URL=http://127.0.0.1:8080", "Set GH_TOKEN,"},
		{"git.example/a/b", "", "Set GH_ENTERPRISE_TOKEN, or run `gh auth login --hostname git.example`"},
		{"a", both, "not the name of a repository"},
		{"a/..", both, "not the name of a repository"},
		{"a/b?x", both, "not the name of a repository"},
		{"secret@git.example/a/b", both, "not the name of a repository"},
	} {
		t.Run(c.name, func(t *testing.T) {
			githubtest.Isolate(t)
			for pair := range strings.FieldsSeq(c.env) {
				name, value, _ := strings.Cut(pair, "=")
				t.Setenv(name, value)
			}
			target, err := Resolve(c.name)
			var found token
			if err == nil {
				found, err = target.token()
			}
			got := fmt.Sprint(target, " ", target.API, " ", found.secret)
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, c.want) || strings.Contains(got, "secret") {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func connect(t *testing.T) (*githubtest.Server, *Client) {
	t.Helper()
	fake := githubtest.Start(t)
	target, err := Resolve(githubtest.Repo)
	if err != nil {
		t.Fatal(err)
	}
	client, err := Connect(target, fake)
	if err != nil {
		t.Fatal(err)
	}
	return fake, client
}

func create(ctx context.Context, c *Client) (Issue, error) {
	const title = "x"
	return c.CreateIssue(ctx, Fields{Title: title}, func(issue Issue) bool { return issue.Title == title })
}

func TestACreateOutlastsAFaultAndHappensOnce(t *testing.T) {
	reset := strconv.FormatInt(time.Date(2030, 1, 2, 3, 20, 0, 0, time.UTC).Unix(), 10)
	for name, c := range map[string]struct {
		fault githubtest.Fault
		waits time.Duration
	}{
		"retry-after": {githubtest.Fault{Status: 403, Header: map[string]string{"Retry-After": "90"}}, 90 * time.Second},
		"primary limit": {githubtest.Fault{Status: 403, Header: map[string]string{"X-Ratelimit-Remaining": "0",
			"X-Ratelimit-Reset": reset}}, 20*time.Minute + time.Second},
		"secondary limit": {githubtest.Fault{Status: 403, Message: "You have exceeded a secondary rate limit",
			Header: map[string]string{"X-Ratelimit-Remaining": "9", "X-Ratelimit-Reset": reset}}, time.Minute},
		"429":              {githubtest.Fault{Status: 429}, time.Minute},
		"429, yet created": {githubtest.Fault{Status: 429, Applied: true}, time.Minute},
		"500":              {githubtest.Fault{Status: 500}, 10 * time.Second},
		"502, yet created": {githubtest.Fault{Status: 502, Applied: true}, 10 * time.Second},
		"lost request":     {githubtest.Fault{}, 10 * time.Second},
		"lost reply":       {githubtest.Fault{Applied: true}, 10 * time.Second},
		"created late":     {githubtest.Fault{Status: 504, Applied: true, Delay: 9 * time.Second}, 10 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			fake, client := connect(t)
			start := fake.Now()
			fake.Once(githubtest.Request.Creates, c.fault)
			issue, err := create(t.Context(), client)
			if err != nil || issue.Number != 1 || len(fake.Issues) != 1 || fake.Breaches != nil {
				t.Fatalf("got #%d of %d issues, error %v, breaches %v", issue.Number, len(fake.Issues), err, fake.Breaches)
			}
			if next := fake.Requests[1]; next.Write() || next.At.Sub(start) != c.waits {
				t.Errorf("a %s followed after %v, want a look after %v", next.Method, next.At.Sub(start), c.waits)
			}
		})
	}
}

func TestALastingFaultEndsWithARemedyAndNoToken(t *testing.T) {
	for status, c := range map[int]struct {
		writes int
		waits  time.Duration
		remedy string
	}{
		401: {1, 0, "The token in GH_TOKEN is wrong or has expired. Replace it, or unset it and run `gh auth login"},
		403: {1, 0, "write access"},
		404: {1, 0, "private repository"},
		410: {1, 0, "turn them on"},
		422: {1, 0, "leave that issue out"},
		429: {6, (1 + 2 + 4 + 8 + 16) * time.Minute, "rate limit"},
		503: {4, (10 + 20 + 40) * time.Second, "Wait a while"},
	} {
		t.Run(strconv.Itoa(status), func(t *testing.T) {
			fake, client := connect(t)
			start := fake.Now()
			fake.Inject = func(r githubtest.Request) *githubtest.Fault {
				if r.Write() {
					return &githubtest.Fault{Status: status, Message: "echo " + githubtest.Token}
				}
				return nil
			}
			_, err := create(t.Context(), client)
			if err == nil || !strings.Contains(err.Error(), c.remedy) ||
				strings.Contains(fmt.Sprintf("%v %#v", err, err), githubtest.Token) {
				t.Errorf("got %v", err)
			}
			if fake.Writes() != c.writes || fake.Now().Sub(start) != c.waits || Refused(err) != (status < 500) {
				t.Errorf("gave up after %d writes and %v; refused: %v", fake.Writes(), fake.Now().Sub(start), Refused(err))
			}
		})
	}
}

func TestWritesKeepToTheLimitsAsEstimated(t *testing.T) {
	fake, client := connect(t)
	start, estimate := fake.Now(), client.Estimate(510)
	var why []string
	client.Waiting = func(reason string, _ time.Duration) { why = append(why, reason) }
	for range 510 {
		if _, err := create(t.Context(), client); err != nil {
			t.Fatal(err)
		}
	}
	// The 501st write waits until the first is an hour old, and nine more follow a second apart.
	if took := fake.Now().Sub(start); fake.Breaches != nil || took != time.Hour+9*time.Second || (estimate-took).Abs() > time.Minute {
		t.Errorf("took %v, estimated %v, breaches %v", took, estimate, fake.Breaches)
	}
	if !slices.Equal(why, []string{"GitHub allows 500 writes an hour"}) {
		t.Errorf("explained %q", why)
	}
}

func TestListsArePagedAndLeaveOutPullRequests(t *testing.T) {
	fake, client := connect(t)
	for i := range 250 {
		fake.Add(githubtest.Issue{Title: "x", Closed: i%2 == 0, PullRequest: i < 10})
	}
	count := 0
	if err := client.Issues(t.Context(), func(Issue) bool { count++; return true }); err != nil || count != 240 || len(fake.Requests) != 3 {
		t.Errorf("saw %d issues in %d requests, error %v", count, len(fake.Requests), err)
	}
}

func TestARedirectKeepsTheMethod(t *testing.T) {
	fake, client := connect(t)
	fake.Name = "acme/renamed"
	if _, err := client.Repository(t.Context()); err != nil || client.Target.Name != "renamed" {
		t.Fatalf("the name is %s, error %v", client.Target, err)
	}
	fake.Once(
		githubtest.Request.Creates,
		githubtest.Fault{Status: 301, Header: map[string]string{"Location": "/repos/acme/renamed/issues"}},
	)
	if issue, err := create(t.Context(), client); err != nil || issue.Number != 1 || fake.Breaches != nil {
		t.Errorf("got #%d, error %v", issue.Number, err)
	}
}

func TestNoReplySendsTheTokenElsewhere(t *testing.T) {
	var reached atomic.Bool
	// The same host on another port, which go-gh alone would give the token to.
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer other.Close()
	for name, answer := range map[string]http.HandlerFunc{
		"redirect": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other.URL, http.StatusFound) },
		"next page": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Link", "<"+other.URL+`>; rel="next"`)
			fmt.Fprint(w, "[]")
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, client := connect(t)
			server := httptest.NewServer(answer)
			defer server.Close()
			client.Target.API.Host = server.Listener.Addr().String()
			if _, err := client.Labels(t.Context()); err == nil || !strings.Contains(err.Error(), "another address") || reached.Load() {
				t.Errorf("reached: %v, error %v", reached.Load(), err)
			}
		})
	}
}
