package publish

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/publish"
	"auditdesk/pipeline/publish/github/githubtest"
)

// result makes an issue of each "Severity finding…". A finding's text is its key; key+N runs to N parts,
// and key=text gives it another.
func result(specs ...string) []*campaigns.Issue {
	var issues []*campaigns.Issue
	for i, spec := range specs {
		words := strings.Fields(spec)
		issue := &campaigns.Issue{UID: fmt.Sprintf("U%02d", i+1), Severity: model.Severity(words[0])}
		for _, word := range words[1:] {
			key, text, edited := strings.Cut(word, "=")
			if !edited {
				text = word
			}
			key, _, _ = strings.Cut(key, "+")
			name, id, _ := strings.Cut(key, "/")
			issue.Findings = append(issue.Findings, &campaigns.Finding{Campaign: name, ID: id, Text: text, Hash: model.Hash(text)})
		}
		issue.Title = issue.Findings[0].Key()
		issues = append(issues, issue)
	}
	return issues
}

func many(n int) []*campaigns.Issue {
	var specs []string
	for i := range n {
		specs = append(specs, fmt.Sprintf("Low a/%d", i))
	}
	return result(specs...)
}

type composer []*campaigns.Issue

func (composer) Issue(issue *campaigns.Issue) (string, []string, error) {
	// go-gh rewrites this escape in every reply, which must not look like someone's edit.
	parts := []string{string(issue.Severity) + ` \u001b`}
	for _, f := range issue.Findings {
		parts[0] += " " + f.Text
	}
	if _, count, long := strings.Cut(issue.Findings[0].Text, "+"); long {
		for n := byte('2'); n <= count[0]; n++ {
			parts = append(parts, fmt.Sprintf("part %c of %s", n, issue.Findings[0].Text))
		}
	}
	return issue.UID + ": " + issue.Title, parts, nil
}

func (c composer) Parent(links map[string]campaigns.GitHubIssue) (string, []string) {
	grid := "grid"
	for _, issue := range c {
		grid += fmt.Sprintf(" %s=%d", issue.UID, links[issue.UID].Number)
	}
	return "Parent", []string{grid}
}

func (composer) Group(n int) (string, []string) { return fmt.Sprint("Group ", n), []string{"group"} }

func ask(issues []*campaigns.Issue) Request {
	return Request{Issues: issues, Chosen: issues, Compose: func(listed []*campaigns.Issue) publish.Composer { return composer(listed) }}
}

// desk is an output folder and a GitHub. Each attempt starts afresh from them, as a new process would.
type desk struct {
	*githubtest.Server
	t        *testing.T
	dir      string
	progress []model.Progress
}

func newDesk(t *testing.T) *desk { return &desk{Server: githubtest.Start(t), t: t, dir: t.TempDir()} }

func (d *desk) report(p model.Progress) { d.progress = append(d.progress, p) }

func (d *desk) log() *Log {
	d.t.Helper()
	log, err := ReadLog(d.dir)
	if err != nil {
		d.t.Fatal(err)
	}
	return log
}

// loseLog goes on in a new folder, once the last write's second is over.
func (d *desk) loseLog() {
	d.dir = d.t.TempDir()
	_ = d.Sleep(d.t.Context(), time.Minute)
}

func (d *desk) plan(ctx context.Context, request Request) (*Plan, error) {
	site, err := Open(ctx, githubtest.Repo, d.log(), d.Server, d.report)
	if err != nil {
		return nil, err
	}
	return site.Plan(ctx, request, d.report)
}

func (d *desk) attempt(ctx context.Context, request Request) (*Plan, error) {
	plan, err := d.plan(ctx, request)
	if err != nil {
		return nil, err
	}
	return plan.Run(ctx, Consent{Send: true, Disclose: true}, d.report)
}

func (d *desk) publish(request Request) *Plan {
	d.t.Helper()
	plan, err := d.attempt(d.t.Context(), request)
	if err != nil || d.Breaches != nil {
		d.t.Fatalf("error %v, breaches %v", err, d.Breaches)
	}
	return plan
}

func (d *desk) refuses(request Request, want string) {
	d.t.Helper()
	if _, err := d.attempt(d.t.Context(), request); err == nil || !strings.Contains(err.Error(), want) {
		d.t.Fatalf("got %v, want an error with %q", err, want)
	}
}

// outline is a line for each issue: number, parent, title, labels and count of comments.
func (d *desk) outline() []string {
	var lines []string
	for _, issue := range d.Issues {
		if !issue.Deleted {
			lines = append(
				lines,
				fmt.Sprintf("#%d in %d %s %v %d", issue.Number, issue.Parent, issue.Title, issue.Labels, len(issue.Comments)),
			)
		}
	}
	return lines
}

func (d *desk) expect(want ...string) {
	d.t.Helper()
	if got := d.outline(); !slices.Equal(got, want) {
		d.t.Fatalf("GitHub holds\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// state is everything that a reader of GitHub or of the reports could see.
func (d *desk) state(issues []*campaigns.Issue) []string {
	state := append(d.outline(), fmt.Sprint(d.Labels), fmt.Sprint(d.log().Publication(issues, model.Answers{})))
	for _, issue := range d.Issues {
		state = append(state, issue.Body)
		for _, comment := range issue.Comments {
			state = append(state, comment.Body)
		}
	}
	return state
}

func expectNotes(t *testing.T, plan *Plan, want ...string) {
	t.Helper()
	if !slices.EqualFunc(plan.Notes, want, strings.HasPrefix) {
		t.Errorf("the notes are %q, want %q", plan.Notes, want)
	}
}
