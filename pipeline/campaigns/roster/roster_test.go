package roster

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model"
	"auditdesk/pipeline/campaigns/campaigntest"
)

// list is a roster with its decision log.
type list struct {
	*Roster
	t   *testing.T
	log []model.Decision
}

func load(t *testing.T, dir string, log ...model.Decision) *list {
	t.Helper()
	found, err := Find(t.Context(), []string{dir})
	if err != nil {
		t.Fatal(err)
	}
	r, err := Load(t.Context(), []string{dir}, found, filepath.Join(dir, "audit_review", "cross-audit"), model.Fold(log...))
	if err != nil {
		t.Fatal(err)
	}
	return &list{r, t, log}
}

func (l *list) record(d model.Decision) {
	l.t.Helper()
	l.log = append(l.log, d)
	if err := l.Apply(l.t.Context(), model.Fold(l.log...)); err != nil {
		l.t.Fatal(err)
	}
}

func (l *list) toggle(name string) {
	l.t.Helper()
	l.record(l.Toggle(l.Entries[slices.IndexFunc(l.Entries, func(e *Entry) bool { return e.Name == name })]))
}

// is takes a line for each entry: + or − for whether it counts, its name, its findings and its location.
func (l *list) is(want ...string) {
	l.t.Helper()
	var got []string
	for _, e := range l.Entries {
		got = append(
			got,
			fmt.Sprintf("%s %s %d %s", map[bool]string{true: "+", false: "-"}[e.Included], e.Name, len(e.Findings), e.Location),
		)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		l.t.Fatal(diff)
	}
}

func project(t *testing.T) string {
	dir := filepath.Join(campaigntest.Dir(t), "project")
	campaigntest.Campaign(t, filepath.Join(dir, "audit_review/a"), "One")
	campaigntest.Campaign(t, filepath.Join(dir, "audit_review/b"), "Two")
	return dir
}

func repository(t *testing.T) string {
	dir := project(t)
	campaigntest.Git(t, dir, "init", "-qb", "main")
	campaigntest.Commit(t, dir)
	return dir
}

const a, b = "+ a 1 ../a", "+ b 1 ../b"

func TestDiscovery(t *testing.T) {
	dir := project(t)
	campaigntest.Campaign(t, filepath.Join(dir, "vault/test/audit_review/a"))
	campaigntest.Campaign(t, filepath.Join(dir, "node_modules/x/audit_review/theirs"), "x")
	campaigntest.Campaign(t, filepath.Join(dir, "../outside"), "x")
	campaigntest.Write(t, dir, map[string]string{
		"audit_review/cross-audit/STATE.md": "", "audit_review/earlier/STATE.md": "", "audit_review/earlier/DEDUP_GROUPS.md": "",
		"docs/STATE.md": "", "audit_review/stateless/findings/H-01/RESULT": "",
	})
	campaigntest.Link(t, "../../outside", filepath.Join(dir, "audit_review/linked"))
	l := load(t, dir)
	l.is("+ a@here 1 ../a", "+ a@vault-test 0 ../../vault/test/audit_review/a", b)
	if got := fmt.Sprint(l.Passed); len(l.Passed) != 2 || !strings.Contains(got, "linked: is a link") ||
		!strings.Contains(got, "stateless: has findings but no STATE.md") {
		t.Error(got)
	}

	one := filepath.Join(dir, "audit_review", "b")
	if found, err := Find(t.Context(), []string{one, filepath.Join(one, "STATE.md")}); err != nil ||
		!slices.Equal(found.Dirs, []string{one}) {
		t.Error(found, err)
	}
}

func TestACampaignOutOfPlaceIsPointedOut(t *testing.T) {
	dir := project(t)
	nested := filepath.Join(dir, "audit_review/2025/c")
	campaigntest.Campaign(t, nested, "Three")
	l := load(t, dir)
	l.is(a, b)
	if len(l.Passed) != 1 || l.Passed[0].File != nested || !strings.HasPrefix(l.Passed[0].Cause, "looks like a campaign") {
		t.Fatal(l.Passed)
	}
	decision, _, err := l.AddPath(t.Context(), nested)
	if err != nil {
		t.Fatal(err)
	}
	l.record(decision)
	if l.is(a, b, "+ c 1 ../2025/c"); len(l.Passed) > 0 {
		t.Error(l.Passed)
	}
}

func TestConfirmationCoversTheExactSet(t *testing.T) {
	dir := project(t)
	l := load(t, dir)
	l.record(l.Question().Decide(Complete, ""))
	if l.Question().Open() {
		t.Fatal("still open")
	}
	campaigntest.Campaign(t, filepath.Join(dir, "audit_review/late"), "Three")
	l = load(t, dir, l.log...)
	if q := l.Question(); !q.Open() || !strings.HasSuffix(q.Reason, "added late") {
		t.Fatalf("%+v", q)
	}
	if l.toggle("late"); l.Question().Open() {
		t.Error("the set that was confirmed is asked about again")
	}
	if l.toggle("b"); l.Ready() == nil {
		t.Error("one campaign is enough")
	}
}

func TestEditsReplayWhereTheTreeIsMoved(t *testing.T) {
	dir := project(t)
	campaigntest.Campaign(t, filepath.Join(dir, "../received/b"), "New", "Newer")
	l := load(t, dir)
	l.toggle("b")
	decision, count, err := l.AddPath(t.Context(), filepath.Join(dir, "../received"))
	if err != nil || count != 1 {
		t.Fatal(count, err)
	}
	l.record(decision)
	want := []string{a, "- b 1 ../b", "+ b 2 ../../../received/b"}
	l.is(want...)

	moved := filepath.Join(campaigntest.Dir(t), "moved")
	if err := os.Rename(filepath.Dir(dir), moved); err != nil {
		t.Fatal(err)
	}
	load(t, filepath.Join(moved, "project"), l.log...).is(want...)

	if err := os.RemoveAll(filepath.Join(moved, "received")); err != nil {
		t.Fatal(err)
	}
	l = load(t, filepath.Join(moved, "project"), l.log...)
	if problem := l.Ready(); problem == nil || problem.Cause != "was added to the list, but does not exist" {
		t.Fatal(problem)
	}
	l.toggle("../../../received")
	l.is(a, "- b 1 ../b")
}

func TestAnswersOutliveANamesake(t *testing.T) {
	dir := project(t)
	before := load(t, dir).Findings()
	answer := model.Decision{ID: "1", Kind: "pair", Subjects: []model.Subject{before[0].Subject(), before[1].Subject()}, Answer: "merge"}
	campaigntest.Campaign(t, filepath.Join(dir, "v2/audit_review/a"), "Another")
	l := load(t, dir)
	here, other, partner := l.Findings()[0], l.Findings()[1], l.Findings()[2]
	answers := l.Renamed(model.Fold(answer))
	if d, _ := answers.Lookup("pair", here.Subject(), partner.Subject()); here.Key() != "a@here/H-01" || d.Answer != "merge" {
		t.Errorf("%s has the answer %q", here.Key(), d.Answer)
	}
	if _, ok := answers.Latest("pair", other.Subject(), partner.Subject()); ok {
		t.Error("the namesake inherits the answer")
	}
	changed := model.Decision{ID: "2", Kind: "pair", Subjects: []model.Subject{here.Subject(), partner.Subject()}, Answer: "distinct"}
	if d, _ := l.Renamed(model.Fold(answer, changed)).Lookup("pair", changed.Subjects...); d.Answer != "distinct" {
		t.Errorf("the later answer gives way to %q", d.Answer)
	}
}

func TestOtherBranches(t *testing.T) {
	dir := repository(t)
	campaigntest.Branch(t, dir, "audit/c", "test/audit_review/c", "Three", "Four")
	campaigntest.Git(t, dir, "branch", "copy", "audit/c")
	l := load(t, dir)
	const c = " c 2 audit/c:test/audit_review/c"
	l.is(a, b, "-"+c)
	l.toggle("c")
	l.is(a, b, "+"+c)
	if f := l.Findings()[3]; f.Key() != "c/H-02" || f.Title != "Four" || f.Path != "" {
		t.Errorf("%+v", f)
	}
	if _, err := os.Stat(filepath.Join(dir, "test")); err == nil {
		t.Error("the branch was checked out")
	}

	campaigntest.Git(t, filepath.Dir(dir), "clone", "-q", "project", "clone")
	load(t, filepath.Join(filepath.Dir(dir), "clone"), l.log...).is(a, b, "+"+c)

	campaigntest.Git(t, dir, "branch", "-qD", "audit/c")
	if problem := load(t, dir, l.log...).Ready(); problem == nil || !strings.HasPrefix(problem.Remedy, "Fetch the branch audit/c") {
		t.Error(problem)
	}
	campaigntest.Git(t, dir, "merge", "-q", "copy")
	load(t, dir, l.log...).is(a, b, "+ c 2 ../../test/audit_review/c")
}

func TestWorktreeInsideTheCheckout(t *testing.T) {
	dir := repository(t)
	campaigntest.Branch(t, dir, "next", "audit_review/c", "Committed")
	campaigntest.Git(t, dir, "worktree", "add", "-q", ".trees/next", "next")
	campaigntest.Campaign(t, filepath.Join(dir, ".trees/next/audit_review/c"), "Committed", "Not yet")
	l := load(t, dir)
	l.is(a, b, "- c 2 next:audit_review/c")
	l.toggle("c")
	campaigntest.Git(t, dir, "worktree", "remove", "--force", ".trees/next")
	load(t, dir, l.log...).is(a, b, "+ c 1 next:audit_review/c")
}

func TestDefaultOutputStaysWithItsAnswers(t *testing.T) {
	dir := campaigntest.Dir(t)
	dirs := []string{filepath.Join(dir, "test/audit_review/a"), filepath.Join(dir, "audit_review/b"), filepath.Join(dir, "in/c")}
	if got := DefaultOutput(dirs); got != filepath.Join(dir, "audit_review/cross-audit") {
		t.Error(got)
	}
	campaigntest.Write(t, dir, map[string]string{"test/audit_review/cross-audit/decisions.jsonl": ""})
	if got := DefaultOutput(dirs); got != filepath.Join(dir, "test/audit_review/cross-audit") {
		t.Error(got)
	}
}
