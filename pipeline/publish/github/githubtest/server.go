// Package githubtest is a fake GitHub on the loopback interface. It keeps to the documented limits
// and id types, pages its lists, injects faults, and runs on a clock that only sleeping moves.
// It shares no type with the client, so that the two check each other.
package githubtest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The one repository, and the made-up token that opens it.
const (
	Repo  = "acme/vault"
	Token = "made-up-token-7f3a"
)

// Fault is what happens to a request in place of the usual.
type Fault struct {
	// Status is answered, with Header and Message. With 0 the connection is dropped; 200 is GraphQL's rate limit.
	Status  int
	Header  map[string]string
	Message string
	// Applied lets the request take effect all the same, after Delay.
	Applied bool
	Delay   time.Duration
}

// Request is a request that arrived. N counts from 1.
type Request struct {
	N            int
	Method, Path string
	At           time.Time
	// Query is set for a GraphQL request that is no mutation.
	Query bool
}

// Write reports whether the request may change something.
func (r Request) Write() bool { return r.Method != http.MethodGet && !r.Query }

// Creates reports whether the request creates an issue.
func (r Request) Creates() bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.Path, "/issues")
}

// Server is the fake. Use its fields only while no client is at work, or from Inject.
type Server struct {
	URL string
	// Name is the repository's. If it is changed, the old one redirects.
	Name                                     string
	Public, IssuesOff, Archived, NoSubIssues bool
	// Enterprise is Enterprise Server, which links sub-issues through GraphQL only. Its API is at URL/api/v3.
	Enterprise bool
	// ReadOnly takes away push and triage access. App hides the permissions, as for the token of Actions.
	ReadOnly, App bool
	// Concealed makes the token's user look like a stranger, as a private member of an organisation may.
	Concealed bool
	// PageSize caps per_page.
	PageSize int
	Labels   []string
	// Issues holds issue n at n-1.
	Issues   []*Issue
	Requests []Request
	// Breaches lists each time that the client broke one of GitHub's rules on pace.
	Breaches []string
	// Reword, if set, may change each repository and issue before it goes into a reply.
	Reword func(map[string]any)
	// Inject, if set, is asked about each request.
	Inject func(Request) *Fault

	mu           sync.Mutex
	routes       *http.ServeMux
	now          time.Time
	blockedUntil time.Time
	writes       []time.Time
	late         []lateEffect
	comments     int64
}

type lateEffect struct {
	at    time.Time
	apply func()
}

// T is the part of testing.TB that the fake needs.
type T interface {
	Cleanup(func())
	Setenv(key, value string)
	TempDir() string
}

// Start starts a fake and points the environment at it, away from any real host or login.
func Start(t T) *Server {
	s := &Server{Name: Repo, PageSize: 100, now: time.Date(2030, 1, 2, 3, 0, 0, 0, time.UTC)}
	s.routes = s.router()
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	s.URL = listener.URL
	Isolate(t)
	t.Setenv("GITHUB_API_URL", s.URL)
	t.Setenv("GH_TOKEN", Token)
	return s
}

// Isolate hides the user's own tokens, hosts and gh from a test.
func Isolate(t T) {
	for _, name := range []string{
		"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GH_HOST", "GH_REPO", "GITHUB_ACTIONS",
		"GITHUB_API_URL",
	} {
		t.Setenv(name, "")
	}
	empty := t.TempDir()
	t.Setenv("GH_CONFIG_DIR", empty)
	t.Setenv("GH_PATH", empty+"/no-gh")
}

// Now is the fake's time.
func (s *Server) Now() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.now
}

// Sleep moves the fake's time on, at once.
func (s *Server) Sleep(ctx context.Context, d time.Duration) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() == nil {
		s.now = s.now.Add(max(d, 0))
	}
	for len(s.late) > 0 && !s.late[0].at.After(s.now) {
		s.late[0].apply()
		s.late = s.late[1:]
	}
	return ctx.Err()
}

// Writes counts the requests so far that may have changed something.
func (s *Server) Writes() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.writes)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	request := Request{N: len(s.Requests) + 1, Method: r.Method, Path: r.URL.Path, At: s.now}
	if strings.HasSuffix(r.URL.Path, "/graphql") {
		body, _ := io.ReadAll(r.Body) // What is cut short is no JSON, and is refused as such.
		r.Body = io.NopCloser(bytes.NewReader(body))
		request.Query = !bytes.Contains(body, []byte("mutation"))
	}
	if s.Enterprise {
		w.Header().Set("X-Github-Enterprise-Version", "3.19.0")
	}
	s.Requests = append(s.Requests, request)
	w.Header().Set("Date", s.now.Format(http.TimeFormat))
	if breach := s.pace(request); breach != "" {
		s.Breaches = append(s.Breaches, fmt.Sprintf("request %d %s", request.N, breach))
		fail(w, http.StatusForbidden, "You have exceeded a secondary rate limit")
		return
	}
	if s.Inject != nil {
		if fault := s.Inject(request); fault != nil {
			s.inject(w, r, fault)
			return
		}
	}
	switch {
	case r.UserAgent() == "":
		fail(w, http.StatusForbidden, "A User-Agent is required")
	case r.Header.Get("Authorization") != "token "+Token:
		fail(w, http.StatusUnauthorized, "Bad credentials")
	default:
		s.routes.ServeHTTP(w, r)
	}
}

func (s *Server) pace(r Request) string {
	if s.now.Before(s.blockedUntil) {
		return "came while a rate limit held"
	}
	if !r.Write() {
		return ""
	}
	s.writes = append(s.writes, s.now)
	for _, limit := range []struct {
		writes int
		per    time.Duration
	}{{1, time.Second}, {80, time.Minute}, {500, time.Hour}} {
		if i := len(s.writes) - 1 - limit.writes; i >= 0 && s.now.Sub(s.writes[i]) < limit.per {
			return fmt.Sprintf("broke the limit of %d writes in %v", limit.writes, limit.per)
		}
	}
	return ""
}

func (s *Server) inject(w http.ResponseWriter, r *http.Request, fault *Fault) {
	if fault.Applied {
		var body json.RawMessage
		_ = json.NewDecoder(r.Body).Decode(&body) // A GET has none.
		again := httptest.NewRequest(r.Method, r.URL.String(), strings.NewReader(string(body)))
		apply := func() { s.routes.ServeHTTP(httptest.NewRecorder(), again) }
		if fault.Delay > 0 {
			s.late = append(s.late, lateEffect{s.now.Add(fault.Delay), apply})
		} else {
			apply()
		}
	}
	if fault.Status == 0 {
		panic(http.ErrAbortHandler)
	}
	for name, value := range fault.Header {
		w.Header().Set(name, value)
	}
	if fault.Header["Location"] != "" && r.Method != http.MethodGet {
		// A write and its redirect are one write.
		s.writes = s.writes[:len(s.writes)-1]
	}
	if seconds, err := strconv.Atoi(w.Header().Get("Retry-After")); err == nil {
		s.blockedUntil = s.now.Add(time.Duration(seconds) * time.Second)
	} else if reset, err := strconv.ParseInt(w.Header().Get("X-Ratelimit-Reset"), 10, 64); err == nil &&
		w.Header().Get("X-Ratelimit-Remaining") == "0" {
		s.blockedUntil = time.Unix(reset, 0)
	} else if fault.Status == http.StatusTooManyRequests || strings.Contains(fault.Message, "rate limit") {
		s.blockedUntil = s.now.Add(time.Minute)
	}
	if fault.Status == http.StatusOK {
		graphError(w, "RATE_LIMITED", fault.Message)
		return
	}
	fail(w, fault.Status, fault.Message)
}

// Once injects a fault into the first request that fits.
func (s *Server) Once(fits func(Request) bool, fault Fault) {
	s.Inject = func(r Request) *Fault {
		if !fits(r) {
			return nil
		}
		s.Inject = nil
		return &fault
	}
}

type object = map[string]any

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // The client may have gone.
}

func fail(w http.ResponseWriter, status int, message string) {
	reply(w, status, object{"message": message})
}

func invalid(w http.ResponseWriter, field, code, message string) {
	reply(w, http.StatusUnprocessableEntity, object{
		"message": "Validation Failed",
		"errors":  []object{{"resource": "Issue", "field": field, "code": code, "message": message}},
	})
}

func (s *Server) page(w http.ResponseWriter, r *http.Request, items []object) {
	query := r.URL.Query()
	size, err := strconv.Atoi(query.Get("per_page"))
	if err != nil {
		size = 30
	}
	size = min(size, s.PageSize)
	number, _ := strconv.Atoi(query.Get("page"))
	number = max(number, 1)
	if number*size < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		w.Header().Set("Link", fmt.Sprintf(`<%s%s>; rel="first", <%[1]s%[2]s?%s>; rel="next"`, s.URL, r.URL.Path, query.Encode()))
	}
	reply(w, http.StatusOK, append([]object{}, items[min((number-1)*size, len(items)):min(number*size, len(items))]...))
}
