package publish

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/publish/github/githubtest"
)

func TestAFirstRunSendsWhatItPlanned(t *testing.T) {
	d, issues := newDesk(t), result("High a/1 b/1", "Low a/2+3")
	d.Labels, d.PageSize = []string{"bug", "Severity: High"}, 1
	plan, err := d.plan(t.Context(), ask(issues))
	if entries, _ := os.ReadDir(d.dir); err != nil || d.Writes() != 0 || len(entries) != 0 {
		t.Fatalf("planning made %d writes and %d files, error %v", d.Writes(), len(entries), err)
	}
	d.publish(ask(issues))
	d.expect("#1 in 0 Parent [] 0", "#2 in 1 U01: a/1 [audit-finding severity: high] 0", "#3 in 1 U02: a/2 [audit-finding severity: low] 2")
	// Two labels, three issues, two comments, two links and the parent's update.
	if last := d.progress[len(d.progress)-1]; d.Writes() != 10 || plan.Writes() != 10 || last.Done != 9 || last.Total != 10 ||
		last.Left == 0 {
		t.Errorf("made %d writes, planned %d, reported %+v", d.Writes(), plan.Writes(), last)
	}
	if d.Issues[2].Body != plan.Items[2].Body || d.Issues[2].Comments[1].Body != plan.Items[2].Comments[1] ||
		!strings.HasPrefix(d.Issues[0].Body, "grid U01=2 U02=3\n") {
		t.Errorf("the bodies are not those planned: %q", d.state(issues))
	}
}

func TestASecondRunHasNothingToDo(t *testing.T) {
	d, issues := newDesk(t), result("High a/1 b/1", "Low a/2+3")
	d.Labels, d.PageSize = []string{"bug", "Severity: High"}, 1
	d.publish(ask(issues))
	logged, _ := os.ReadFile(filepath.Join(d.dir, LogName))
	again := d.publish(ask(issues))
	now, _ := os.ReadFile(filepath.Join(d.dir, LogName))
	if d.Writes() != 10 || again.Count(Unchanged) != 3 || string(now) != string(logged) || strings.Contains(string(now), githubtest.Token) {
		t.Errorf("a second run came to %d writes, and the log is\n%s", d.Writes(), now)
	}
}

func TestAPlanOfNoWritesSendsNothingWhateverHappensNext(t *testing.T) {
	d := newDesk(t)
	d.publish(ask(many(1)))
	plan, err := d.plan(t.Context(), ask(many(1)))
	if err != nil {
		t.Fatal(err)
	}
	requests := len(d.Requests)
	d.Issues[1].Labels = nil
	if _, err := plan.Run(t.Context(), Consent{}, d.report); err != nil || len(d.Requests) != requests {
		t.Errorf("%d more requests, error %v", len(d.Requests)-requests, err)
	}
}

func TestALateCampaignRenumbersMergesAndSplits(t *testing.T) {
	d := newDesk(t)
	d.publish(ask(result("High a/1 b/1", "Low a/2", "Low b/2", "Low a/3")))
	d.Labels, d.Issues[2].Labels = append(d.Labels, "wontfix"), append(d.Issues[2].Labels, "wontfix")
	later := result("Critical c/1", "High a/2 b/2 c/2", "High a/1", "Low b/1")
	p := d.log().Publication(later, model.Answers{})
	if len(p.Issues) != 2 || p.Issues["U02"].Number != 3 || p.Issues["U03"].Number != 2 || !strings.Contains(p.Note, "has changed since") {
		t.Errorf("before publishing again, the reports get %+v", p)
	}
	expectNotes(t, d.publish(ask(later)),
		"#2 has been split: it goes on as U03, and its other findings are now in U04",
		"#4 has been merged into U02 (#3)", "#5 is no longer in the result")
	d.expect("#1 in 0 Parent [] 0",
		"#2 in 1 U03: a/1 [audit-finding severity: high] 0",
		"#3 in 1 U02: a/2 [wontfix audit-finding severity: high] 0",
		"#4 in 1 U03: b/2 [audit-finding severity: low] 0",
		"#5 in 1 U04: a/3 [audit-finding severity: low] 0",
		"#6 in 1 U01: c/1 [audit-finding severity: critical] 0",
		"#7 in 1 U04: b/1 [audit-finding severity: low] 0")
	d.Issues[3].Closed, d.Issues[4].Closed = true, true
	expectNotes(t, d.publish(ask(later)))
	if plan := d.publish(ask(result("High a/2 c/2", "Low b/2"))); plan.Count(Create) != 0 || plan.Items[2].Number != 4 {
		t.Errorf("undoing the merge did not go back to #4: %+v", plan.Items)
	}
}

func TestAFindingIsKnownByItsTextOrElseItsID(t *testing.T) {
	d := newDesk(t)
	d.publish(ask(result("Low a/1", "Low a/2", "Low a/3", "Low b/1")))
	plan := d.publish(ask(result("Low a/1=a/2", "Low a/2=a/1", "Low a/3=reworded", "Low moved/1=b/1")))
	var numbers []int
	for _, item := range plan.Items {
		numbers = append(numbers, item.Number)
	}
	if !slices.Equal(numbers, []int{1, 3, 2, 4, 5}) {
		t.Errorf("the issues went to %v", numbers)
	}
}

func TestOtherPeoplesIssuesAreNotOurs(t *testing.T) {
	d := newDesk(t)
	d.publish(ask(result("Low a/1")))
	d.Add(githubtest.Issue{Title: "Copy", Body: d.Issues[1].Body, Outsider: true})
	expectNotes(t, d.publish(ask(result("Low a/1"))))
	d.loseLog()
	another := result("Low a/1=another-audit")
	another[0].Title = "Another bug"
	plan := d.publish(ask(another))
	if expectNotes(t, plan, "#1 has finding ids like ours but other texts"); plan.Count(Create) != 2 {
		t.Errorf("another audit with the same ids took over: %+v", plan.Items)
	}
}

func TestWhatPeopleDoOnGitHubStands(t *testing.T) {
	d := newDesk(t)
	d.publish(ask(result("Low a/1", "Low a/2", "Low a/3", "Low a/4+2", "Low a/5")))
	d.Issues[1].Body = "Rewritten, mark and all"
	d.Issues[2].Deleted = true
	d.Issues[3].Parent, d.Issues[3].Closed, d.Issues[3].Labels = 0, true, []string{"severity: high"}
	d.Issues[4].Comments[0].Body = "Note: " + d.Issues[4].Comments[0].Body
	d.Issues[5].Body = strings.ReplaceAll(d.Issues[5].Body, "\n", "\r\n")
	request := ask(result("Low a/1=new", "Low a/2", "Low a/3", "Low a/4", "Low a/5=newer"))
	expectNotes(
		t,
		d.publish(request),
		"#2 (U01) is out of date but has been edited",
		"#3 (U02) has been deleted",
		"#5 (U04) is out of date",
	)
	d.expect("#1 in 0 Parent [] 0", "#2 in 1 U01: a/1 [audit-finding severity: low] 0", "#4 in 0 U03: a/3 [severity: high] 0",
		"#5 in 1 U04: a/4 [audit-finding severity: low] 1", "#6 in 1 U05: a/5 [audit-finding severity: low] 0")
	if p := d.log().Publication(request.Issues, model.Answers{}); d.Issues[1].Body != "Rewritten, mark and all" ||
		!strings.Contains(d.Issues[5].Body, "newer") ||
		len(p.Issues) != 4 {
		t.Errorf("GitHub holds %q", d.state(request.Issues))
	}
	request.Overwrite, request.Recreate = true, true
	expectNotes(t, d.publish(request))
	if !strings.Contains(d.Issues[1].Body, "new") || d.Issues[3].Parent != 1 || len(d.Issues[4].Comments) != 0 ||
		d.Issues[6].Title != "U02: a/2" {
		t.Errorf("GitHub holds %q", d.state(request.Issues))
	}
	d.Issues[0].Deleted = true
	d.refuses(ask(request.Issues), "the parent #1 has been deleted")
	if d.publish(request); len(d.Issues) != 8 || len(d.Children(8)) != 5 {
		t.Errorf("GitHub holds %q", d.outline())
	}
}

func TestWhatPeopleDoDuringARunStandsToo(t *testing.T) {
	d := newDesk(t)
	d.publish(ask(result("Low a/1", "Low a/2")))
	d.Inject = func(r githubtest.Request) *githubtest.Fault {
		if r.Creates() {
			d.Issues[0].Body += "\nOur notes"
			d.Issues[1].Title = "Fixed in v2"
			d.Labels, d.Issues[2].Labels = append(d.Labels, "urgent"), append(d.Issues[2].Labels, "urgent")
		}
		return nil
	}
	plan := d.publish(ask(result("High c/1", "High a/1", "High a/2")))
	expectNotes(t, plan, "#2 (U02) is out of date but has been edited", "#1 (parent) is out of date but has been edited")
	d.expect("#1 in 0 Parent [] 0", "#2 in 1 Fixed in v2 [audit-finding severity: low] 0",
		"#3 in 1 U03: a/2 [urgent audit-finding severity: high] 0", "#4 in 1 U01: c/1 [audit-finding severity: high] 0")
	if !strings.HasSuffix(d.Issues[0].Body, "Our notes") || plan.Count(Leave) != 2 {
		t.Errorf("the parent says %q, and %d issues count as left alone", d.Issues[0].Body, plan.Count(Leave))
	}
}

func TestAnEditedParentIsNotGivenLinks(t *testing.T) {
	d, request := newDesk(t), ask(many(1))
	request.ParentOnly = true
	d.publish(request)
	d.Issues[0].Body += "\nOur notes"
	plan := d.publish(ask(many(1)))
	if expectNotes(t, plan, "#1 (parent) is out of date"); plan.Items[0].Action != Leave ||
		!strings.HasSuffix(d.Issues[0].Body, "Our notes") ||
		len(d.Children(1)) != 1 {
		t.Errorf("the plan was %+v", plan.Items)
	}
}

func TestASubsetAndAParentAlone(t *testing.T) {
	d, request := newDesk(t), ask(result("High a/1", "Low a/2", "Low a/3"))
	request.Chosen, request.ParentOnly, d.ReadOnly = request.Issues[1:2], true, true
	d.publish(request)
	d.expect("#1 in 0 Parent [] 0")
	request.ParentOnly, d.ReadOnly = false, false
	d.loseLog()
	d.publish(request)
	request.Chosen = request.Issues[2:]
	d.publish(request)
	if len(d.Issues) != 3 || !strings.HasPrefix(d.Issues[0].Body, "grid U02=2 U03=3\n") {
		t.Errorf("GitHub holds %q", d.state(request.Issues))
	}
}

func TestAnExistingParentKeepsItsText(t *testing.T) {
	d, request := newDesk(t), ask(result("Low a/1"))
	d.Add(githubtest.Issue{Title: "Audit", Body: "Ours"})
	d.Add(githubtest.Issue{Title: "Fix", PullRequest: true})
	for _, request.Parent = range []int{2, 9} {
		d.refuses(request, "to use as the parent")
	}
	request.Parent = 1
	d.publish(request)
	request.Parent = 3
	d.refuses(request, "one of the sub-issues")
	d.publish(ask(result("Low a/1", "Low a/2")))
	if parent := d.Issues[0]; parent.Body != "Ours" || len(parent.Comments) != 1 ||
		!strings.HasPrefix(parent.Comments[0].Body, "grid U01=3 U02=4\n") ||
		len(d.Children(1)) != 2 {
		t.Errorf("GitHub holds %q", d.state(nil))
	}
}

func TestPastAHundredTheyNest(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct {
		issues int
		want   []int
	}{{100, make([]int, 100)}, {101, []int{100, 1}}, {260, []int{100, 100, 60}}} {
		d.publish(ask(many(c.issues)))
		var sizes []int
		for _, child := range d.Children(1) {
			sizes = append(sizes, len(d.Children(child.Number)))
		}
		if !slices.Equal(sizes, c.want) {
			t.Fatalf("%d issues lie as %v", c.issues, sizes)
		}
	}
	if len(d.Issues) != 1+3+260 ||
		!slices.ContainsFunc(d.progress, func(p model.Progress) bool { return strings.Contains(p.Log, "500 writes an hour") }) {
		t.Errorf("there are %d issues, or the long wait was not explained", len(d.Issues))
	}
}

func TestItChecksBeforeItWrites(t *testing.T) {
	for want, spoil := range map[string]func(*desk){
		"has issues turned off":  func(d *desk) { d.IssuesOff = true },
		"is archived":            func(d *desk) { d.Archived = true },
		"may not label and link": func(d *desk) { d.ReadOnly = true },
		"401 (Bad credentials)":  func(d *desk) { d.t.Setenv("GH_TOKEN", "wrong") },
		"no token was found":     func(d *desk) { d.t.Setenv("GH_TOKEN", "") },
		"by a newer auditdesk":   func(d *desk) { d.Add(githubtest.Issue{Body: "<!-- auditdesk v=2 -->"}) },
		"changed its visibility": func(d *desk) {
			d.Inject = func(r githubtest.Request) *githubtest.Fault { d.Public = r.N > 1; return nil }
		},
	} {
		t.Run(want, func(t *testing.T) {
			d := newDesk(t)
			spoil(d)
			if d.refuses(ask(many(1)), want); d.Writes() != 0 {
				t.Errorf("made %d writes", d.Writes())
			}
		})
	}
}

func TestWhatCannotBeCheckedStopsAtTheFirstIssue(t *testing.T) {
	d, request := newDesk(t), ask(many(2))
	d.App, d.ReadOnly, d.Labels = true, true, []string{"audit-finding", "severity: low"}
	d.refuses(request, "dropped the labels of #2")
	d.ReadOnly = false
	d.publish(request)
	d.expect("#1 in 0 Parent [] 0", "#2 in 1 U01: a/0 [audit-finding severity: low] 0", "#3 in 1 U02: a/1 [audit-finding severity: low] 0")
}

func TestCancellingRecordsTheWriteUnderWay(t *testing.T) {
	d, issues := newDesk(t), many(3)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	d.Inject = func(r githubtest.Request) *githubtest.Fault {
		if r.Creates() && len(d.Issues) == 2 {
			cancel()
		}
		return nil
	}
	_, err := d.attempt(ctx, ask(issues))
	if p := d.log().Publication(issues, model.Fold(Skip())); !errors.Is(err, context.Canceled) || p.Status != campaigns.Pending ||
		len(p.Issues) != 2 ||
		len(d.Issues) != 3 {
		t.Errorf("error %v, publication %+v", err, p)
	}
}

func TestARenamedRepositoryIsTheSameOne(t *testing.T) {
	d := newDesk(t)
	d.publish(ask(many(1)))
	d.Name, d.Issues[1].Body = "acme/renamed", "No mark"
	d.publish(ask(many(1)))
	if p := d.log().Publication(many(1), model.Answers{}); len(d.Issues) != 2 ||
		p.Issues["U01"].URL != "https://github.example/acme/renamed/issues/2" {
		t.Errorf("%d issues, publication %+v", len(d.Issues), p)
	}
}
