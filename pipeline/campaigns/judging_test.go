package campaigns_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/pipeline/campaigns/campaigntest"
	"auditdesk/pipeline/shared/session"
	"auditdesk/pipeline/shared/session/sessiontest"
	"auditdesk/pipeline/shared/store"
)

// contest is a folder of campaigns, with the run that is open on it.
type contest struct {
	*pipeline.Run
	t       *testing.T
	options pipeline.Options
	session *sessiontest.Run
}

func document(result *campaigns.Result, _ campaigns.Grouping) ([]model.File, error) {
	data, err := model.JSON(result.Document())
	return []model.File{{Path: campaigns.IssuesFile, Data: data}}, err
}

// newContest takes findings such as "a/1 High". Their texts have nothing in common.
func newContest(t *testing.T, findings ...string) *contest {
	mode := session.Mode{Yes: true, AllowOpen: true}
	c := &contest{t: t, options: pipeline.Options{Dir: campaigntest.Dir(t), Config: configs.Default(), Mode: mode, Render: document}}
	c.submit(findings...)
	return c
}

func (c *contest) put(path, text string) {
	campaigntest.Write(c.t, filepath.Join(c.options.Dir, "audit_review"), map[string]string{path: text})
}

func (c *contest) submit(findings ...string) {
	for _, finding := range findings {
		key, severity, _ := strings.Cut(finding, " ")
		name, id, _ := strings.Cut(key, "/")
		c.put(name+"/STATE.md", "**Commit:** 4f2a9c1\n")
		c.put(name+"/findings/"+id+"/RESULT", fmt.Sprintf("%s|Confirmed|%s|%[2]s|5|High|High|\n", id, severity))
		c.put(name+"/findings/"+id+"/ISSUE.md", "# "+name+id+"\n")
	}
}

func (c *contest) out() string { return filepath.Join(c.options.Dir, "audit_review", "cross-audit") }

// typed adds lines such as "pair a/1 b/1 merge" to the log, as a script would, and opens the folder again.
func (c *contest) typed(lines ...string) {
	log, _ := os.ReadFile(filepath.Join(c.out(), store.LogName))
	for _, line := range lines {
		words := strings.Fields(line)
		ids := wording.Each(words[1:len(words)-1], func(id string) string { return fmt.Sprintf(`{"id":%q}`, id) })
		log = fmt.Appendf(log, `{"kind":%q,"subjects":[%s],"answer":%q}`+"\n", words[0], strings.Join(ids, ","), words[len(words)-1])
	}
	c.put("cross-audit/"+store.LogName, string(log))
	c.open()
}

func (c *contest) open() {
	c.t.Helper()
	if c.session != nil {
		c.session.Close()
	}
	c.Run = pipeline.New(c.options)
	c.session = sessiontest.Start(c.t, c.Run, c.options.Mode)
	c.session.WalkThrough()
}

func (c *contest) write() {
	c.t.Helper()
	c.session.Write()
	written := c.Written
	c.open()
	c.Written = written
}

func (c *contest) record(decisions ...model.Decision) {
	c.t.Helper()
	if err := c.session.Record(c.t.Context(), decisions...); err != nil {
		c.t.Fatal(err)
	}
}

func (c *contest) row(key string) pipeline.Row {
	rows := c.Issues.Table(pipeline.ByUID)
	return rows[slices.IndexFunc(rows, func(row pipeline.Row) bool {
		return slices.Contains(wording.Each(row.All(), (*campaigns.Finding).Key), key)
	})]
}

// has takes issues such as "U01 High open a/1 b/1", the primary first. It runs the independent checks too.
func (c *contest) has(issues ...string) {
	c.t.Helper()
	if _, err := c.session.Plan(c.t.Context()); err != nil {
		c.t.Fatal(err)
	}
	var got []string
	for _, issue := range c.Written.Result.Issues {
		keys := strings.Join(wording.Each(issue.Findings, (*campaigns.Finding).Key), " ")
		got = append(got, fmt.Sprint(issue.UID, " ", issue.Severity, " ", issue.Status, " ", keys))
	}
	if diff := cmp.Diff(issues, got); diff != "" {
		c.t.Error(diff)
	}
}

func (c *contest) pays(want string) {
	c.t.Helper()
	if _, err := c.session.Plan(c.t.Context()); err != nil {
		c.t.Fatal(err)
	}
	got := wording.Each(c.Written.Result.Auditors, func(a campaigns.Auditor) string { return a.Name + " " + a.Share.String() })
	if strings.Join(got, ", ") != want {
		c.t.Errorf("the shares are %q, want %q", got, want)
	}
}

// asks takes words of the one open ruling's kind and reason, or "" where none should be open.
func (c *contest) asks(words string) {
	c.t.Helper()
	open := c.session.Steps[len(c.session.Steps)-1].Queue.List()
	switch {
	case words == "" && len(open) == 0:
	case words == "" || len(open) != 1 || !open[0].Required || !strings.Contains(open[0].Kind+": "+open[0].Reason, words):
		c.t.Fatalf("want a question with %q, got %+v", words, open)
	}
}

func (c *contest) answer(answer string) {
	c.t.Helper()
	c.session.AnswerNext(pipeline.StepIssues, answer)
	c.asks("")
}

func TestASeverityRulingMovesThePotAsForetold(t *testing.T) {
	c := newContest(t, "a/1 High", "b/1 Medium", "b/2 Low")
	c.typed("pair a/1 b/1 merge")
	c.has("U01 High open a/1 b/1", "U02 Low open b/2")
	// 4.5 points each and 1 for the Low; as a Medium, 1.35 each.
	c.pays("b $55,000.00, a $45,000.00")
	ruling := campaigns.RuleSeverity(c.row("a/1").All(), model.Medium, "needs an admin")
	want := []pipeline.ShareMove{{Auditor: "a", From: 45_000_00, To: 36_486_49}, {Auditor: "b", From: 55_000_00, To: 63_513_51}}
	if diff := cmp.Diff(want, c.Issues.Moves([]model.Decision{ruling})); diff != "" {
		t.Error(diff)
	}
	c.record(ruling)
	c.has("U01 Medium open b/1 a/1", "U02 Low open b/2")
	c.pays("b $63,513.51, a $36,486.49")
	if _, _, err := c.session.Undo(t.Context()); err != nil {
		t.Fatal(err)
	}
	c.pays("b $55,000.00, a $45,000.00")
}

func TestRulingsFollowMergesAndSplits(t *testing.T) {
	c := newContest(t, "a/1 High", "b/1 High", "c/1 High", "d/1 Critical")
	c.typed("pair a/1 b/1 merge", "pair b/1 c/1 merge")
	c.record(campaigns.RuleSeverity(c.row("a/1").All(), model.Low, ""))
	c.typed("pair c/1 d/1 merge")
	c.has("U01 Low open a/1 b/1 c/1 d/1")
	// The primary turns out to be the stray.
	c.typed("pair a/1 b/1 distinct")
	c.has("U01 High open a/1", "U02 Low open b/1 c/1 d/1")
	c.typed("issue-severity c/1 Med")
	c.asks("")
	c.has("U01 High open a/1", "U02 Medium open b/1 c/1 d/1")
}

func TestConflictingRulingsAreAskedAgain(t *testing.T) {
	c := newContest(t, "a/1 High", "b/1 High")
	c.typed("issue-severity a/1 medium", "issue-severity b/1 low", "pair a/1 b/1 merge")
	c.asks(`issue-severity: its rulings conflict: "medium" on a/1 and "low" on b/1`)
	c.has("U01 High open a/1 b/1")
	c.answer("medium")
	c.has("U01 Medium open a/1 b/1")
	c.typed("pair a/1 b/1 distinct")
	c.has("U01 Medium open a/1", "U02 Low open b/1")
}

func TestARulingThatCannotBeUsedIsAskedAgain(t *testing.T) {
	c := newContest(t, "a/1 High", "b/1 High")
	c.typed("validity a/1 invalide", "validity a/9 invalid")
	c.asks(`"invalide" is not one`)
	if !strings.Contains(fmt.Sprint(c.session.Checks), "nothing that counts has that id: validity of a/9") {
		t.Error(c.session.Checks)
	}
	c.answer("invalid")
	c.has("U01 High open b/1")
	c.put("a/findings/1/ISSUE.md", "# Now with a proof\n")
	c.open()
	c.asks(`a/1 changed since the answer "invalid"`)
	c.has("U01 High open b/1", "U02 High open a/1")
}

func TestValidity(t *testing.T) {
	c := newContest(t, "a/1 Critical", "b/1 Low", "b/2 Low", "c/1 Low")
	c.typed("pair a/1 b/1 merge", "validity a/1 Out_Of_Scope")
	c.asks("")
	c.has("U01 Low open b/1", "U02 Low open b/2", "U03 Low open c/1")
	c.record(campaigns.RuleIssueValidity(c.row("b/2").All(), campaigns.Known, "in the README")...)
	c.typed("pair b/2 c/1 merge")
	c.asks(`validity: c/1 joined an issue that was ruled "known" on b/2`)
	c.answer("known")
	c.pays("b $100,000.00, a $0.00, c $0.00")
	got := wording.Each(c.Written.Result.Document().Excluded, func(out campaigns.ExcludedRecord) string {
		return out.Finding + " " + string(out.Validity)
	})
	if diff := cmp.Diff([]string{"a/1 out-of-scope", "b/2 known", "c/1 known"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestThePrimaryAndAQualityScore(t *testing.T) {
	c := newContest(t, "a/1 Medium", "b/1 Gas")
	c.put("b/findings/1/ISSUE.md", "# A gas note that goes on for much longer\n")
	c.typed("pair a/1 b/1 merge")
	c.has("U01 Medium open a/1 b/1")
	c.typed("primary b/1 primary", "quality b/1 1.25")
	c.has("U01 Medium open b/1 a/1")
	c.pays("a $80,000.00, b $20,000.00")
}

func TestOneAuditorIsPaidOnceAndAnUnpaidOneMovesNothing(t *testing.T) {
	c := newContest(t, "a/1 Medium", "a2/1 Medium", "b/1 Medium", "scan/1 Critical", "scan/2 High")
	c.put("scan/STATE.md", "**Report:** codeql.sarif\n\n**Review:** none (imported as reported)\n")
	c.typed("pair a/1 a2/1 merge", "pair a/1 scan/1 merge", "auditor a2 A")
	c.has("U01 Critical open scan/1 a/1 a2/1", "U02 High open scan/2", "U03 Medium open b/1")
	c.pays("a $50,000.00, b $50,000.00, scan $0.00")
	// 9 points each for the Critical, 10 for the High and 3 for the Medium.
	c.typed("pay scan paid")
	c.pays("scan $61,290.32, a $29,032.26, b $9,677.42")
}

func TestPinnedUIDsAreNeverReused(t *testing.T) {
	c := newContest(t, "a/1 High", "a/2 Low", "b/1 Medium")
	c.open()
	c.write()
	// The numbers that were written are those that may stand in tickets.
	c.submit("c/1 Critical")
	c.options.PinIDs = true
	c.open()
	c.write()
	c.options.PinIDs = false
	c.has("U01 High open a/1", "U02 Medium open b/1", "U03 Low open a/2", "U04 Critical open c/1")
	c.submit("b/2 Critical")
	c.typed("campaign c exclude", "pair a/1 b/1 merge")
	c.write()
	c.has("U01 High open a/1 b/1", "U03 Low open a/2", "U05 Critical open b/2")
	// An undo passes over the record of what was written.
	for range 2 {
		if undone, _, err := c.session.Undo(t.Context()); err != nil || undone[0].Kind == "uids" {
			t.Fatal(undone, err)
		}
	}
	c.has("U01 High open a/1", "U02 Medium open b/1", "U03 Low open a/2", "U04 Critical open c/1", "U05 Critical open b/2")
}

func TestAStatusPinsTheUIDs(t *testing.T) {
	c := newContest(t, "a/1 High", "b/1 Low")
	c.open()
	c.record(c.Issues.SetStatus([]pipeline.Row{c.row("b/1")}, campaigns.Accepted, "", "")...)
	c.submit("a/2 Critical")
	c.open()
	c.has("U01 High open a/1", "U02 Low accepted b/1", "U03 Critical open a/2")
}

func TestAFixedIssueThatIsFoundAgain(t *testing.T) {
	asked := map[string]bool{"audited": false, "before": false, "fix": true, "after": true, "0123abc": true, "": true}
	for commit, regression := range asked {
		t.Run(commit, func(t *testing.T) {
			c := newContest(t, "a/1 High", "b/1 Low")
			campaigntest.Git(t, c.options.Dir, "init", "-q")
			for _, tag := range []string{"audited", "before", "fix", "after"} {
				campaigntest.Git(t, c.options.Dir, "commit", "-qm", tag, "--allow-empty")
				campaigntest.Git(t, c.options.Dir, "tag", tag)
			}
			c.put("a/STATE.md", "**Commit:** audited\n")
			c.open()
			c.record(c.Issues.SetStatus([]pipeline.Row{c.row("a/1")}, campaigns.Fixed, "fix", "")...)
			c.submit("late/1 High")
			c.put("late/STATE.md", "**Commit:** "+commit+"\n")
			c.typed("pair a/1 late/1 merge")
			if !regression {
				c.asks("")
				c.has("U01 High fixed late/1 a/1", "U02 Low open b/1")
				return
			}
			c.asks("regression: it was marked fixed in fix, and found again by late at " + commit)
			c.has("U01 High open late/1 a/1", "U02 Low open b/1")
			c.answer("fixed")
			if _, _, err := c.session.Undo(t.Context()); err != nil {
				t.Fatal(err)
			}
			c.answer("open")
			if !c.row("a/1").Regressed {
				t.Error("it is not flagged as a regression")
			}
		})
	}
}

func TestTheTableOpensOnDisagreementsWithMostMoneyFirst(t *testing.T) {
	c := newContest(t, "a/1 Critical", "a/2 Medium", "b/2 Low", "a/3 High", "b/3 Low")
	c.put("a/findings/1/ISSUE.md", "# Drain\n\n**Team:** Fixed in 9e1c0aa.\n")
	c.typed("pair a/2 b/2 merge", "pair a/3 b/3 merge")
	got := wording.Each(c.Issues.Table(pipeline.ByDisagreement), func(row pipeline.Row) string {
		return fmt.Sprint(row.UID, " ", row.Stake, " ", row.Status, " ", row.Suggested.FixCommit)
	})
	// 9, 2.7 and 20 of 31.7 points.
	if diff := cmp.Diff([]string{"U02 $28,391.17 open ", "U03 $8,517.35 open ", "U01 $63,091.48 open 9e1c0aa"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestARewriteSaysWhatChanged(t *testing.T) {
	c := newContest(t, "a/1 High", "b/1 High", "b/2 Low")
	c.open()
	c.write()
	c.submit("c/1 Medium")
	c.typed("pair a/1 b/1 merge", "issue-severity b/1 medium", "validity b/2 invalid")
	c.write()
	// 10 and 11 points before; 1.35, 1.35 and 3 after.
	want := []string{
		"New: U02 Medium “c1”.",
		"Merged: U01 (from the former U01 and U02).",
		"Re-rated: U01 from High to Medium.",
		"Ruled out: b/2 (invalid).",
		"Gone: the former U03 Low “b2”.",
		"Shares: c +$52,631.58, b −$28,696.74 and a −$23,934.84.",
	}
	if diff := cmp.Diff(want, c.Written.Changes); diff != "" {
		t.Error(diff)
	}
	if c.write(); c.Written.Changes != nil {
		t.Error(c.Written.Changes)
	}
}

func TestTheSettingsOfAWrittenFolderHold(t *testing.T) {
	c := newContest(t, "a/1 High", "b/1 Low")
	c.options.Changed = pipeline.Changed{Pot: "600", ConfigText: "severity_points: {high: 2}"}
	c.options.Config.Campaigns.SeverityPoints.High = 2
	c.open()
	c.write()
	c.options.Config = configs.Default()
	for want, changed := range map[string]pipeline.Changed{
		"a $400.00, b $200.00":       {},
		"a $60.00, b $30.00":         {Pot: "90"},
		"b $400.00, a $200.00":       {ConfigText: "severity_points: {low: 4}"},
		"a $66,666.67, b $33,333.33": {ConfigText: "pot: 100000"},
	} {
		c.options.Changed = changed
		c.open()
		c.pays(want)
	}
	c.session.Close()
	c.options.Changed = pipeline.Changed{}
	c.put("cross-audit/"+campaigns.ManifestFile, "<<<<<<< HEAD\n")
	run, err := sessiontest.TryStart(t, pipeline.New(c.options), c.options.Mode)
	if run.Close(); err == nil {
		t.Error("a run goes on although the pot is not known")
	}
	if err := os.Remove(filepath.Join(c.out(), campaigns.ManifestFile)); err != nil {
		t.Fatal(err)
	}
	c.open()
	c.pays("a $545.45, b $54.55")
}

func TestThePathsOfAWrittenFolderHold(t *testing.T) {
	c := newContest(t, "a/1 High", "b/1 High")
	far := filepath.Join(campaigntest.Dir(t), "far")
	campaigntest.Campaign(t, far, "Kept elsewhere", "And another")
	c.options.Paths = []string{"audit_review", far}
	c.open()
	c.write()
	c.options.Paths = nil
	c.open()
	c.pays("far $50,000.00, a $25,000.00, b $25,000.00")
}
