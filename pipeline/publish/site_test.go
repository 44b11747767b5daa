package publish

import (
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model"
	"auditdesk/pipeline/publish/github/githubtest"
)

func TestRepliesWithFewerOrPlainerFields(t *testing.T) {
	for name, reword := range map[string]func(map[string]any){
		"only what cannot be done without": func(o map[string]any) {
			for _, field := range []string{"has_issues", "archived", "permissions", "visibility", "full_name", "labels", "user",
				"author_association", "state"} {
				delete(o, field)
			}
		},
		"labels as names": func(o map[string]any) { o["labels"] = []string{"audit-finding", "severity: low"} },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.Reword = reword
			d.publish(ask(many(1)))
			d.expect("#1 in 0 Parent [] 0", "#2 in 1 U01: a/0 [audit-finding severity: low] 0")
			if again := d.publish(ask(many(1))); again.Writes() != 0 {
				t.Errorf("a second run made %d writes", again.Writes())
			}
		})
	}
}

func TestVisibilityAndAccessAsARepositoryTellsThem(t *testing.T) {
	type object = map[string]any
	d := newDesk(t)
	for _, c := range []struct {
		fields object
		public bool
		access model.CheckState
	}{
		{object{}, true, model.CheckWarned},
		{object{"private": true, "permissions": object{"admin": true, "pull": true}}, false, model.CheckPassed},
		{object{"visibility": "private", "permissions": object{"maintain": true}}, false, model.CheckPassed},
		{object{"visibility": "internal", "permissions": object{"triage": true}}, false, model.CheckFailed},
		{object{"private": true, "visibility": "public"}, true, model.CheckWarned},
		{object{"private": false, "visibility": "private"}, true, model.CheckWarned},
	} {
		d.Reword = func(o object) { clear(o); maps.Copy(o, c.fields) }
		site, err := Open(t.Context(), githubtest.Repo, d.log(), d.Server, d.report)
		if err != nil {
			t.Fatal(err)
		}
		if site.Public() != c.public || site.Access().State != c.access {
			t.Errorf("%v: public %v, access %+v", c.fields, site.Public(), site.Access())
		}
	}
}

func TestWithoutTheLogRewordedFindingsAreKnownByTheirTitles(t *testing.T) {
	d, before, after := newDesk(t), result("Low a/1", "Low a/2"), result("High c/1", "Low a/1=new", "Low a/2=newer")
	before[0].Title, after[1].Title, after[2].Title = "Ask @\u200bbob: why", "Ask @bob: why", "Retitled"
	d.publish(ask(before))
	d.loseLog()
	expectNotes(t, d.publish(ask(after)))
	d.expect("#1 in 0 Parent [] 0", "#2 in 1 U02: Ask @bob: why [audit-finding severity: low] 0",
		"#3 in 1 U03: Retitled [audit-finding severity: low] 0", "#4 in 1 U01: c/1 [audit-finding severity: high] 0")
}

func TestWithoutTheLogNothingIsMadeAgain(t *testing.T) {
	for name, c := range map[string]struct {
		parent    int
		concealed bool
	}{"an existing parent": {1, false}, "a private member": {0, true}, "both": {1, true}} {
		t.Run(name, func(t *testing.T) {
			d, issues := newDesk(t), result("Low a/1+2")
			d.Add(githubtest.Issue{Title: "Audit"})
			first := ask(issues)
			first.Parent, d.Concealed = c.parent, c.concealed
			d.publish(first)
			want, writes := d.state(issues), d.Writes()
			d.loseLog()
			d.publish(ask(issues))
			if diff := cmp.Diff(want, d.state(issues)); diff != "" || d.Writes() != writes {
				t.Errorf("%d more writes\n%s", d.Writes()-writes, diff)
			}
		})
	}
}
