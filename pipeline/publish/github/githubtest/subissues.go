package githubtest

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
)

func (s *Server) listSubIssues(w http.ResponseWriter, r *http.Request, parent *Issue) {
	var items []object
	for _, child := range s.Children(parent.Number) {
		items = append(items, s.encode(child))
	}
	s.page(w, r, items)
}

func (s *Server) addSubIssue(w http.ResponseWriter, r *http.Request, parent *Issue) {
	var link struct {
		ID      int64 `json:"sub_issue_id"`
		Replace bool  `json:"replace_parent"`
	}
	if err := json.NewDecoder(r.Body).Decode(&link); err != nil {
		invalid(w, "sub_issue_id", "custom", "sub_issue_id is not of type integer")
		return
	}
	switch status, message := s.link(parent, s.numbered(int(link.ID-idBase)), link.Replace); status {
	case http.StatusCreated:
		reply(w, status, s.encode(parent))
	case http.StatusUnprocessableEntity:
		invalid(w, "sub_issue_id", "custom", message)
	default:
		fail(w, status, message)
	}
}

// numbered is nil for an issue that is not there.
func (s *Server) numbered(n int) *Issue {
	if n < 1 || n > len(s.Issues) || s.Issues[n-1].Deleted {
		return nil
	}
	return s.Issues[n-1]
}

func (s *Server) link(parent, child *Issue, replace bool) (status int, message string) {
	switch {
	case s.ReadOnly:
		return http.StatusForbidden, "Must have triage rights to the repository"
	case parent == nil || child == nil:
		return http.StatusNotFound, "Not Found"
	case child == parent, child.Parent == parent.Number:
		return http.StatusUnprocessableEntity, "Issue may not contain duplicate sub-issues"
	case child.Parent != 0 && !replace:
		return http.StatusUnprocessableEntity, "Sub issue may only have one parent"
	case len(s.Children(parent.Number)) >= 100, s.depth(parent) >= 8:
		return http.StatusUnprocessableEntity, "Parent cannot have more than 100 sub-issues or 8 levels"
	}
	child.Parent = parent.Number
	return http.StatusCreated, ""
}

func (s *Server) depth(issue *Issue) int {
	if issue.Parent == 0 {
		return 1
	}
	return 1 + s.depth(s.Issues[issue.Parent-1])
}

const nodePrefix = "I_node"

func (s *Server) node(id string) *Issue {
	n, _ := strconv.Atoi(strings.TrimPrefix(id, nodePrefix))
	if !strings.HasPrefix(id, nodePrefix) {
		return nil
	}
	return s.numbered(n)
}

var errorTypes = map[int]string{
	http.StatusForbidden:           "FORBIDDEN",
	http.StatusNotFound:            "NOT_FOUND",
	http.StatusUnprocessableEntity: "UNPROCESSABLE",
}

// graphQL knows the three requests of the client by a word of each. Like GitHub, it reports an error with status 200.
func (s *Server) graphQL(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Query     string
		Variables struct{ Parent, Child string }
	}
	_ = json.NewDecoder(r.Body).Decode(&request) // What is not JSON asks for no known field.
	asks := func(word string) bool { return strings.Contains(request.Query, word) }
	answer := func(data object) { reply(w, http.StatusOK, object{"data": data}) }
	parent := s.node(request.Variables.Parent)
	switch {
	case asks(`__type(name: "AddSubIssueInput")`) && s.NoSubIssues:
		answer(object{"__type": nil})
	case asks(`__type(name: "AddSubIssueInput")`):
		answer(object{"__type": object{"name": "AddSubIssueInput"}})
	case s.NoSubIssues || parent == nil:
		graphError(w, "", "Field or node does not exist")
	case asks("addSubIssue"):
		status, message := s.link(parent, s.node(request.Variables.Child), asks("replaceParent: true"))
		if status != http.StatusCreated {
			graphError(w, errorTypes[status], message)
			return
		}
		answer(object{"addSubIssue": object{"issue": object{"number": parent.Number}}})
	default:
		nodes := []object{}
		for _, child := range s.Children(parent.Number) {
			nodes = append(nodes, object{"fullDatabaseId": strconv.Itoa(idBase + child.Number)})
		}
		answer(object{"node": object{"subIssues": object{"nodes": nodes}}})
	}
}

func graphError(w http.ResponseWriter, kind, message string) {
	reply(w, http.StatusOK, object{"errors": []object{{"type": kind, "message": message}}})
}
