package campaigns_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"auditdesk/pipeline/campaigns/campaigntest"
	"auditdesk/pipeline/shared/store"
	"auditdesk/ui/app/uitest"
)

// rivals makes a folder in which a High and a Medium are one issue, and b has a Low of its own.
func rivals(t *testing.T, log string) {
	t.Chdir(campaigntest.Dir(t))
	campaigntest.Write(t, "audit_review", map[string]string{
		"a/STATE.md":               "**Commit:** 4f2a9c1\n",
		"a/findings/H-01/RESULT":   "H-01|Confirmed|High|High|5|High|High|\n",
		"a/findings/H-01/ISSUE.md": "# Stale prices are accepted\n\nThe feed's age is never checked.\n",
		"b/STATE.md":               "**Commit:** 4f2a9c1\n",
		"b/findings/M-01/RESULT":   "M-01|Confirmed|Medium|Medium|5|High|High|\n",
		"b/findings/M-01/ISSUE.md": "# No heartbeat\n\nAn outage goes unnoticed.\n",
		"b/findings/L-01/RESULT":   "L-01|Confirmed|Low|Low|5|High|High|\n",
		"b/findings/L-01/ISSUE.md": "# Ownership moves in one step\n\nFixed in 9e1c0aa.\n",
		"cross-audit/" + store.LogName: `{"kind":"pair","subjects":[{"id":"a/H-01"},{"id":"b/M-01"}],"answer":"merge",` +
			`"by":"lead"}` + "\n" + log,
	})
}

func atIssues(t *testing.T) *uitest.App {
	t.Helper()
	app := uitest.Start(t, 80, 24, []string{"campaigns", "--yes"}, entry())
	for range 4 {
		if !strings.Contains(app.Screen(), "● Issues") {
			app.Press("enter")
		}
	}
	return app
}

func rule(app *uitest.App, reason string, keys ...string) {
	app.Press(keys...)
	app.Type(reason)
	app.Press("enter")
}

func TestRulingFromTheTableToTheReports(t *testing.T) {
	rivals(t, "")
	batch(t, 0, "", "--yes")
	app := atIssues(t)
	app.Golden("issues-80x24")
	// The Medium pays 1.35 points to each in place of 4.5, and the Low 1.
	app.Press("S", "3")
	app.See("$8,513.51 of the pot changes hands", "$45,000.00 │ $36,486.49")
	rule(app, "needs an outage")
	app.See("Med ✓", "Ruled Medium, in place of High: needs an outage")
	app.Press("down", "F", "2")
	app.See("b/L-01 says: Fixed in 9e1c0aa.", "Setting a status pins the UIDs")
	app.Press("enter")
	app.See("1 fixed", "UIDs pinned")
	rule(app, "a slip", "space", "up", "space", "V", "2")
	app.See("0 issues", "3 findings out")
	app.Press("u", "enter")
	app.See("Re-rated: U01 from High to Medium.", "Status: U02 from open to fixed.", "Shares: a −$8,513.51 and b +$8,513.51.")
	app.Press("w")
	app.Quit()

	files := reports(t, out)
	uitest.Contains(t, files["SUMMARY.md"], "**1 of 2 issues is open: 1 Medium.** 1 is fixed.", "one step (fixed in 9e1c0aa) | b |")
	uitest.Contains(t, files["AUDITOR_SCORECARD.md"], "| U01 | No heartbeat | Medium, in place of High | needs an outage | ")
	uitest.Contains(
		t,
		files["auditors/a.md"],
		"| Medium, by a ruling | 2 | 3 × 0.45 × 1.00 | 1.35 |",
		"1.35 ÷ 3.70 × $100,000.00 = $36,486.48",
	)
	uitest.Contains(t, files["issues.json"], `"status": "fixed",`, `"paid": true`, `"excluded": []`)
}

func TestRulingOnOneFinding(t *testing.T) {
	rivals(t, "")
	app := atIssues(t)
	rule(app, "", "i", "down", "L")
	rule(app, "7", "Q")
	app.See(`"7" is not a number from 0 to 5`)
	rule(app, "2.5", "ctrl+u")
	rule(app, "no proof")
	app.See("2.5 ✓  primary")
	rule(app, "the feed has no age", "up", "V", "2")
	app.Press("esc", "enter", "w")
	app.Quit()
	files := reports(t, out)
	uitest.Contains(t, files["auditors/a.md"], "| a/H-01 | Stale prices are accepted | ruled invalid: the feed has no age |")
	uitest.Contains(
		t,
		files["AUDITOR_SCORECARD.md"],
		"| [a](auditors/a.md) | 1 | 1 | 100.0% |",
		"score 2.5/5, in place of 5/5 | no proof |",
	)
}

func TestAuditorsOnTheListAndALateCampaignFromThePreview(t *testing.T) {
	rivals(t, "")
	late := filepath.Join(campaigntest.Dir(t), "late")
	campaigntest.Campaign(t, late, "Signatures can be replayed")
	app := start(t, 80, 24)
	rule(app, "Firm", "enter", "A", "*", "enter", "ctrl+u")
	app.Press("esc", "c")
	toPreview(t, app)
	rule(app, late, "+")
	if files := reports(t, out); len(files) > 0 {
		t.Errorf("%d reports are on disk before the user says write", len(files))
	}
	app.Press("enter")
	app.See("added late")
	rule(app, "our own team", "A", "end", "$")
	app.Press("esc", "c")
	toPreview(t, app)
	app.Press("w")
	app.See("$100,000.00    11.00 points  Firm", "late (unpaid)")
	app.Quit()
}

func TestConflictingRulingsOverJSONL(t *testing.T) {
	rivals(t, `{"kind":"status","subjects":[{"id":"a/H-01"}],"answer":"fixed","fields":{"commit":"9e1c0aa"}}`+"\n"+
		`{"kind":"status","subjects":[{"id":"b/M-01"}],"answer":"accepted"}`+"\n")
	uitest.Contains(t, batch(t, 3, "", "--yes").Stdout, "its rulings conflict")
	first, _, _ := strings.Cut(batch(t, 0, `{"answer":"fixed"}`+"\n", "--jsonl").Stdout, "\n")
	var question struct {
		Kind              string
		Findings, Answers []string
	}
	if err := json.Unmarshal([]byte(first), &question); err != nil || question.Kind != "status" || len(question.Findings) != 2 {
		t.Error(first, err)
	}
	uitest.Contains(t, reports(t, out)["issues/U01/ISSUE.md"], "**Status:** fixed in 9e1c0aa\n")
}

func TestARegressionIsNamedInTheChangesAndTheReports(t *testing.T) {
	rivals(t, `{"kind":"status","subjects":[{"id":"a/H-01"}],"answer":"fixed","fields":{"commit":"9e1c0aa"}}`+"\n")
	batch(t, 0, "", "--yes")
	campaigntest.Write(t, "audit_review", map[string]string{
		"c/STATE.md":            "**Commit:** 9e1c0aa\n",
		"c/findings/1/RESULT":   "1|Confirmed|High|High|5|High|High|\n",
		"c/findings/1/ISSUE.md": "# Stale prices are accepted\n\nThe feed's age is never checked.\n",
	})
	result := batch(t, 0, `{"answer":"open"}`+"\n", "--yes", "--jsonl")
	uitest.Contains(t, result.Stderr, "Regressed: U01 High “Stale prices are accepted”.")
	files := reports(t, out)
	uitest.Contains(t, files["AUDITOR_SCORECARD.md"], "| open again (regression) |")
	uitest.Contains(t, files["auditors/b.md"], "merged with a/H-01 by lead:")
}

func TestRulingsMadeAtImportAreListed(t *testing.T) {
	t.Chdir(campaigntest.Dir(t))
	campaigntest.Write(t, ".", map[string]string{
		"a.md": "## [H-01] Price can be read halfway\n\nA callback sees it.\n\n## [L-01] No event on a new owner\n\nIndexers miss it.\n",
		"b.md": "## [M-01] Exit is blocked\n\nA transfer of zero is refused.\n",
		"audit_review/a/" + store.LogName: `{"kind":"severity","subjects":[{"id":"H-01"}],"answer":"medium",` +
			`"note":"view only","by":"lead"}` +
			"\n" + `{"kind":"severity","subjects":[{"id":"L-01"}],"answer":"omit"}` + "\n",
	})
	batch(t, 0, "", "a.md", "b.md", "--yes")
	files := reports(t, out)
	uitest.Contains(t, files["AUDITOR_SCORECARD.md"],
		"| Price can be read halfway | Medium, in place of High (at import) | view only | lead |",
		"| a/L-01 | No event on a new owner | left out (at import) |")
	uitest.Contains(t, files["auditors/a.md"], "2 findings were submitted")
	uitest.Contains(t, files["STATE.md"], "left out at import")
}
