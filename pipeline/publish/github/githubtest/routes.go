package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// idBase keeps an issue's id apart from its number, and past 32 bits.
const idBase = 5_000_000_000

// Issue is an issue in the fake.
type Issue struct {
	Number      int
	Title, Body string
	Labels      []string
	Comments    []*Comment
	// Parent is the parent's number, or 0.
	Parent                                 int
	Closed, Deleted, PullRequest, Outsider bool
}

// Comment is a comment in the fake.
type Comment struct {
	ID   int64
	Body string
}

// Add puts an issue in the repository, as if someone else had made it.
func (s *Server) Add(issue Issue) *Issue {
	issue.Number = len(s.Issues) + 1
	s.Issues = append(s.Issues, &issue)
	return &issue
}

// Children lists the sub-issues of an issue.
func (s *Server) Children(number int) []*Issue {
	return slices.DeleteFunc(slices.Clone(s.Issues), func(i *Issue) bool { return i.Parent != number || i.Deleted })
}

func (s *Server) router() *http.ServeMux {
	mux := http.NewServeMux()
	for pattern, handle := range map[string]http.HandlerFunc{
		"GET ":                         s.getRepository,
		"GET /labels":                  s.listLabels,
		"POST /labels":                 s.createLabel,
		"GET /issues":                  s.listIssues,
		"POST /issues":                 s.createIssue,
		"GET /issues/{n}":              s.onIssue(s.getIssue),
		"PATCH /issues/{n}":            s.onIssue(s.editIssue),
		"GET /issues/{n}/comments":     s.onIssue(s.listComments),
		"POST /issues/{n}/comments":    s.onIssue(s.createComment),
		"PATCH /issues/comments/{id}":  s.changeComment,
		"DELETE /issues/comments/{id}": s.changeComment,
		"GET /issues/{n}/sub_issues":   s.onIssue(s.listSubIssues),
		"POST /issues/{n}/sub_issues":  s.onIssue(s.addSubIssue),
	} {
		method, path, _ := strings.Cut(pattern, " ")
		route := func(w http.ResponseWriter, r *http.Request) {
			switch name := r.PathValue("owner") + "/" + r.PathValue("name"); {
			case name == Repo && s.Name != Repo:
				http.Redirect(w, r, s.URL+strings.Replace(r.URL.RequestURI(), Repo, s.Name, 1), http.StatusMovedPermanently)
			case !strings.EqualFold(name, s.Name), (s.NoSubIssues || s.Enterprise) && strings.HasSuffix(path, "sub_issues"):
				fail(w, http.StatusNotFound, "Not Found")
			case s.IssuesOff && strings.HasPrefix(path, "/issues"):
				fail(w, http.StatusGone, "Issues are disabled for this repo")
			case s.Archived && method != http.MethodGet:
				fail(w, http.StatusForbidden, "Repository was archived so is read-only")
			default:
				handle(w, r)
			}
		}
		mux.HandleFunc(method+" /repos/{owner}/{name}"+path, route)
		mux.HandleFunc(method+" /api/v3/repos/{owner}/{name}"+path, route)
	}
	mux.HandleFunc("POST /graphql", s.graphQL)
	mux.HandleFunc("POST /api/graphql", s.graphQL)
	return mux
}

func (s *Server) onIssue(handle func(http.ResponseWriter, *http.Request, *Issue)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch n, _ := strconv.Atoi(r.PathValue("n")); {
		case n < 1 || n > len(s.Issues):
			fail(w, http.StatusNotFound, "Not Found")
		case s.Issues[n-1].Deleted:
			fail(w, http.StatusGone, "This issue was deleted")
		default:
			handle(w, r, s.Issues[n-1])
		}
	}
}

func (s *Server) getRepository(w http.ResponseWriter, _ *http.Request) {
	visibility := "private"
	if s.Public {
		visibility = "public"
	}
	push := !s.ReadOnly && !s.App
	reply(w, http.StatusOK, s.reworded(object{
		"id": 77, "full_name": s.Name, "private": !s.Public, "visibility": visibility, "has_issues": !s.IssuesOff,
		"archived": s.Archived, "permissions": object{"pull": !s.App, "triage": push, "push": push},
	}))
}

func (s *Server) reworded(o object) object {
	if s.Reword != nil {
		s.Reword(o)
	}
	return o
}

func named(labels []string) []object {
	objects := []object{}
	for _, name := range labels {
		objects = append(objects, object{"name": name})
	}
	return objects
}

func (s *Server) label(name string) int {
	return slices.IndexFunc(s.Labels, func(other string) bool { return strings.EqualFold(other, name) })
}

func (s *Server) listLabels(w http.ResponseWriter, r *http.Request) { s.page(w, r, named(s.Labels)) }

func (s *Server) createLabel(w http.ResponseWriter, r *http.Request) {
	var label struct{ Name, Color string }
	switch err := json.NewDecoder(r.Body).Decode(&label); {
	case s.ReadOnly:
		fail(w, http.StatusNotFound, "Not Found")
	case err != nil || label.Name == "" || len(label.Color) != 6:
		invalid(w, "color", "invalid", "")
	case s.label(label.Name) >= 0:
		invalid(w, "name", "already_exists", "")
	default:
		s.Labels = append(s.Labels, label.Name)
		reply(w, http.StatusCreated, object{"name": label.Name})
	}
}

func (s *Server) association() string {
	if s.Concealed {
		return "CONTRIBUTOR"
	}
	return "MEMBER"
}

func (s *Server) encode(issue *Issue) object {
	o := object{
		"node_id": nodePrefix + strconv.Itoa(issue.Number),
		"id":      idBase + issue.Number, "number": issue.Number, "title": issue.Title, "body": issue.Body, "state": "open",
		"labels": named(issue.Labels), "author_association": s.association(), "user": object{"id": 1, "type": "User"},
		"html_url": fmt.Sprintf("https://github.example/%s/issues/%d", s.Name, issue.Number),
	}
	if issue.Closed {
		o["state"] = "closed"
	}
	if issue.Outsider {
		o["author_association"], o["user"] = "NONE", object{"id": 2, "type": "User"}
	}
	if issue.PullRequest {
		o["pull_request"] = object{}
	}
	return s.reworded(o)
}

func (s *Server) listIssues(w http.ResponseWriter, r *http.Request) {
	var items []object
	for _, issue := range slices.Backward(s.Issues) {
		if !issue.Deleted && (!issue.Closed || r.URL.Query().Get("state") == "all") {
			items = append(items, s.encode(issue))
		}
	}
	s.page(w, r, items)
}

func (s *Server) getIssue(w http.ResponseWriter, _ *http.Request, issue *Issue) {
	reply(w, http.StatusOK, s.encode(issue))
}

// fill applies a request's fields to an issue, or answers why not.
func (s *Server) fill(w http.ResponseWriter, r *http.Request, issue *Issue) bool {
	fields := struct {
		Title, Body string
		Labels      []string
	}{Title: issue.Title, Body: issue.Body, Labels: slices.Clone(issue.Labels)}
	switch err := json.NewDecoder(r.Body).Decode(&fields); {
	case err != nil || fields.Title == "":
		invalid(w, "title", "missing_field", "")
	case utf8.RuneCountInString(fields.Title) > 256:
		invalid(w, "title", "custom", "title is too long (maximum is 256 characters)")
	case utf8.RuneCountInString(fields.Body) > 65536:
		invalid(w, "body", "custom", "body is too long (maximum is 65536 characters)")
	case !s.ReadOnly && slices.ContainsFunc(fields.Labels, func(name string) bool { return s.label(name) < 0 }):
		// What GitHub does with an unknown label here is not documented, so nothing may depend on it.
		invalid(w, "labels", "invalid", "")
	default:
		issue.Title, issue.Body = fields.Title, fields.Body
		if !s.ReadOnly {
			issue.Labels = fields.Labels
		}
		return true
	}
	return false
}

func (s *Server) createIssue(w http.ResponseWriter, r *http.Request) {
	var issue Issue
	if s.fill(w, r, &issue) {
		reply(w, http.StatusCreated, s.encode(s.Add(issue)))
	}
}

func (s *Server) editIssue(w http.ResponseWriter, r *http.Request, issue *Issue) {
	if s.fill(w, r, issue) {
		reply(w, http.StatusOK, s.encode(issue))
	}
}

func (s *Server) encodeComment(c *Comment) object {
	return object{"id": c.ID, "body": c.Body, "author_association": s.association(), "user": object{"id": 1, "type": "User"}}
}

func (s *Server) listComments(w http.ResponseWriter, r *http.Request, issue *Issue) {
	var items []object
	for _, comment := range issue.Comments {
		items = append(items, s.encodeComment(comment))
	}
	s.page(w, r, items)
}

func (s *Server) createComment(w http.ResponseWriter, r *http.Request, issue *Issue) {
	text := Issue{Title: "comment"}
	if s.fill(w, r, &text) {
		s.comments++
		comment := &Comment{ID: 2*idBase + s.comments, Body: text.Body}
		issue.Comments = append(issue.Comments, comment)
		reply(w, http.StatusCreated, s.encodeComment(comment))
	}
}

func (s *Server) changeComment(w http.ResponseWriter, r *http.Request) {
	id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64)
	for _, issue := range s.Issues {
		i := slices.IndexFunc(issue.Comments, func(c *Comment) bool { return c.ID == id })
		if i < 0 {
			continue
		}
		if text := (Issue{Title: "comment"}); r.Method == http.MethodDelete {
			issue.Comments = slices.Delete(issue.Comments, i, i+1)
			w.WriteHeader(http.StatusNoContent)
		} else if s.fill(w, r, &text) {
			issue.Comments[i].Body = text.Body
			reply(w, http.StatusOK, s.encodeComment(issue.Comments[i]))
		}
		return
	}
	fail(w, http.StatusNotFound, "Not Found")
}
