package publish

import (
	"net/http"
	"strings"
	"testing"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/publish/github/githubtest"
)

func newEnterprise(t *testing.T) *desk {
	d := newDesk(t)
	d.Enterprise = true
	t.Setenv("GITHUB_API_URL", d.URL+"/api/v3")
	return d
}

const (
	parentLine = "#1 in 0 Parent [] 0"
	highLabels = " [audit-finding severity: high] 0"
)

func TestEnterpriseServerLinksThroughGraphQL(t *testing.T) {
	d := newEnterprise(t)
	request := ask(result("High a/1", "High a/2"))
	if _, err := d.plan(t.Context(), request); err != nil || d.Writes() != 0 {
		t.Fatalf("planning made %d writes: %v", d.Writes(), err)
	}
	// The first link's reply is lost, and the second meets a rate limit, which GraphQL reports with status 200.
	faults := []*githubtest.Fault{{Applied: true}, {Status: http.StatusOK, Message: "API rate limit exceeded"}}
	d.Inject = func(r githubtest.Request) (fault *githubtest.Fault) {
		if r.Write() && r.Path == "/api/graphql" && len(faults) > 0 {
			fault, faults = faults[0], faults[1:]
		}
		return fault
	}
	d.publish(request)
	d.expect(parentLine, "#2 in 1 U01: a/1"+highLabels, "#3 in 1 U02: a/2"+highLabels)
	if again := d.publish(request); again.Writes() != 0 || len(faults) != 0 {
		t.Errorf("a second run makes %d writes; %d faults were not met", again.Writes(), len(faults))
	}
	for _, r := range d.Requests {
		if r.Write() && strings.HasSuffix(r.Path, "sub_issues") {
			t.Errorf("request %d went to a route that the server lacks", r.N)
		}
	}
}

func TestWithoutSubIssuesTheParentListsThem(t *testing.T) {
	for name, start := range map[string]func(*testing.T) *desk{"known before": newEnterprise, "behind a proxy": newDesk} {
		t.Run(name, func(t *testing.T) {
			d := start(t)
			d.NoSubIssues = true
			request := ask(result("High a/1", "High a/2"))
			if plan, err := d.plan(t.Context(), request); err != nil || d.Enterprise && (plan.Links != 0 || len(plan.Notes) != 1) {
				t.Fatalf("the plan is %+v: %v", plan, err)
			}
			expectNotes(t, d.publish(request), "This server has no sub-issues")
			d.expect(parentLine, "#2 in 0 U01: a/1"+highLabels, "#3 in 0 U02: a/2"+highLabels)
			if body := d.Issues[0].Body; !strings.HasPrefix(body, "grid U01=2 U02=3") {
				t.Errorf("the parent says %q", body)
			}
			if again := d.publish(request); again.Writes() != 0 {
				t.Errorf("a second run makes %d writes", again.Writes())
			}
		})
	}
}

func TestAStatusBecomesALabel(t *testing.T) {
	d := newDesk(t)
	issues := result("High a/1")
	d.publish(ask(issues))
	d.Labels = append(d.Labels, "team")
	d.Issues[1].Labels = append(d.Issues[1].Labels, "team")
	for _, c := range []struct {
		status campaigns.Status
		labels string
	}{
		{campaigns.Fixed, "[team audit-finding severity: high status: fixed]"},
		{campaigns.Accepted, "[team audit-finding severity: high status: accepted]"},
		{campaigns.Open, "[team audit-finding severity: high]"},
	} {
		issues[0].Status = c.status
		d.publish(ask(issues))
		d.expect(parentLine, "#2 in 1 U01: a/1 "+c.labels+" 0")
		if again := d.publish(ask(issues)); again.Writes() != 0 {
			t.Errorf("as %s, a second run makes %d writes", c.status, again.Writes())
		}
	}
}
