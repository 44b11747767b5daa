package campaigns_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"auditdesk/pipeline/campaigns/campaigntest"
	"auditdesk/ui/app/uitest"
)

func start(t *testing.T, width, height int) *uitest.App {
	t.Helper()
	return uitest.Start(t, width, height, []string{"campaigns"}, entry())
}

// answerAll gives the demo's required questions their right answers, in whatever order they come, and names those asked.
func answerAll(t *testing.T, app *uitest.App, most int) (asked []string) {
	t.Helper()
	keys := map[[2]string]string{
		{"H-02", "FB-03"}: "m", {"FB-02", "S-01"}: "m", {"H-01", "FB-01"}: "m", {"M-02", "FB-06"}: "m",
		{"contest/M-01", "firm-a/M-02"}: "g m", {"M-01", "FB-05"}: "r", {"M-02", "S-02"}: "d",
	}
	for range most {
		before := len(asked)
		for pair, key := range keys {
			if screen := app.Screen(); strings.Contains(screen, pair[0]+" ·") && strings.Contains(screen, pair[1]+" ·") {
				// That family has a stray, so the pair is merged on its own card.
				if !strings.Contains(screen, "g pair") {
					key = strings.TrimPrefix(key, "g ")
				}
				app.Press(strings.Fields(key)...)
				asked = append(asked, pair[1])
				break
			}
		}
		if len(asked) == before {
			t.Fatalf("no required pair is on screen:\n%s", app.Screen())
		}
	}
	return asked
}

// toPreview leaves the suggestions unanswered.
func toPreview(t *testing.T, app *uitest.App) {
	t.Helper()
	for range 4 {
		if strings.Contains(app.Screen(), "● Preview") {
			return
		}
		app.Press("enter")
	}
	t.Fatalf("enter does not lead to the preview:\n%s", app.Screen())
}

func TestFromPreflightToReports(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {120, 40}} {
		name := fmt.Sprintf("%dx%d", size[0], size[1])
		t.Run(name, func(t *testing.T) {
			samples(t)
			app := start(t, size[0], size[1])
			app.Golden("campaigns-preflight-" + name)
			app.Press("enter")
			app.Golden("campaigns-list-" + name)
			app.Press("c")
			answerAll(t, app, 7)
			toPreview(t, app)
			app.Golden("campaigns-preview-" + name)
			if files := reports(t, out); len(files) > 0 {
				t.Errorf("%d reports are on disk before the user says write", len(files))
			}
			app.Press("w")
			app.See("12 unique issues from 20 findings in 4 campaigns.", "$29,620.49    16.12 points  firm-a")
			if result := app.Quit(); result.Status != 0 {
				t.Error(result)
			}
			files := reports(t, out)
			uitest.Contains(t, files["COVERAGE_GRID.md"], "| Crit | H-01 | **C-01** | FB-01 | -- |")
			uitest.Contains(t, files["DEDUP_GROUPS.md"], "- Findings: firm-b/FB-02 + scanner/S-01")
			uitest.Contains(t, files["issues/U01/POC.sol"], "contract ShareInflationTest")
		})
	}
}

func TestResumeAndALateCampaign(t *testing.T) {
	samples(t)
	late := filepath.Join(t.TempDir(), "scanner")
	move(t, "audit_review/scanner", late)
	app := start(t, 120, 40)
	app.Press("enter", "c")
	first := answerAll(t, app, 1)
	app.Quit()

	app = start(t, 120, 40)
	app.Press("enter")
	if second := answerAll(t, app, 4); slices.Contains(second, first[0]) {
		t.Fatalf("%s is asked about twice", first[0])
	}
	toPreview(t, app)
	app.Press("w")
	app.See("10 unique issues from 16 findings in 3 campaigns.")
	app.Quit()

	move(t, late, "audit_review/scanner")
	app = start(t, 120, 40)
	app.Press("enter")
	app.See("the list has changed since it was confirmed: added scanner")
	app.Press("c")
	for _, id := range answerAll(t, app, 2) {
		if !strings.HasPrefix(id, "S-") {
			t.Errorf("%s is asked about again", id)
		}
	}
	toPreview(t, app)
	app.Press("w")
	app.See("12 unique issues from 20 findings in 4 campaigns.")
	app.Quit()
}

func TestEditingTheList(t *testing.T) {
	samples(t)
	move(t, "audit_review/scanner", "../received")
	campaigntest.Git(t, ".", "init", "-qb", "main")
	campaigntest.Commit(t, ".")
	campaigntest.Branch(t, ".", "second-round", "audit_review/firm-c", "Fees round down")
	campaigntest.Write(t, "audit_review", map[string]string{
		"firm-a/findings/L-01/RESULT": "L-01|Confirmed|Low|Minor|3|High|High|Summary",
		"contest/STATE.md":            "**Commit:** 77be013\n**Total Findings:** 9\n**Review:** none (imported as reported)\n",
	})
	app := start(t, 80, 24)
	app.See(`"Minor"`, "different commits", "firm-c on second-round")
	app.Press("enter")
	app.Golden("campaigns-faults-80x24")
	app.Press("c")
	app.See("Not now", "● Campaigns")

	app.Press("t", "down", "space", "down", "down", "space")
	app.Golden("campaigns-choose-80x24")
	app.Press("enter")
	app.See("You left out firm-a and took in firm-c")
	app.Press("u")
	app.See("1 fault", "1 more on other branches")
	app.Press("t", "down", "space", "down", "down", "space", "enter", "a")
	app.Type("nowhere")
	app.Press("enter")
	app.See("nowhere: does not exist")
	app.Press("ctrl+u")
	app.Type("../received")
	app.Press("enter")
	app.See("Added 1 campaign", "4 campaigns, 15 confirmed findings")
	app.Press("c")
	app.Quit()

	batch(t, 0, "", "--allow-open")
	files := reports(t, out)
	uitest.Contains(
		t,
		files["STATE.md"],
		"| firm-c | 1 | 4f2a9c1 |\n| received | 4 | 4f2a9c1 |",
		"- firm-a, at `../firm-a`",
		"| 0 | Campaign enumeration | COMPLETE |",
		"the findings of contest were taken as reported and not reviewed",
		"5 of the 9 findings that STATE.md gives are here",
	)
	uitest.Contains(t, files["PARSED_FINDINGS.md"], "|second-round:audit_review/firm-c/findings/H-01/ISSUE.md|")
}

func TestAFaultAfterTheListWasConfirmed(t *testing.T) {
	samples(t)
	judged(t)
	batch(t, 0, "", "--yes")
	campaigntest.Write(t, "audit_review", map[string]string{"scanner/findings/S-01/RESULT": ""})
	app := start(t, 80, 24)
	app.Press("enter")
	app.See("● Campaigns", "scanner/findings/S-01/RESULT: is empty", "a campaign can no longer be read")
	app.Quit()
}

func TestLongNamesFitEightyColumns(t *testing.T) {
	t.Chdir(t.TempDir())
	campaigntest.Campaign(t, "test/audit_review/nightly-scanner-1eb2f41d", "One")
	campaigntest.Campaign(t, "test/audit_review/監査法人-1eb2f41d", "Two")
	app := start(t, 80, 24)
	app.Press("enter")
	app.See("In "+filepath.FromSlash("test/audit_review/"), "nightly-scanner-1eb2f41d  4f2a9c1          1  nightly-scanner-1eb2f41d")
	app.Quit()
}

func TestOneCampaignThenAnother(t *testing.T) {
	t.Chdir(t.TempDir())
	campaigntest.Campaign(t, "audit_review/firm-a", "One")
	app := start(t, 80, 24)
	app.See("only one campaign counts", "auditdesk import")
	app.Press("enter")
	app.See("● Preflight")
	campaigntest.Campaign(t, "audit_review/firm-b", "Two")
	app.Press("R")
	app.See("2 campaigns, 2 confirmed findings", "Ready.")
	app.Quit()
}

func TestHomeReopensWithTheSamePot(t *testing.T) {
	samples(t)
	judged(t)
	batch(t, 0, "", "--yes", "--pot", "777")
	app := uitest.Start(t, 100, 30, nil, entry())
	app.See("4 campaigns in audit_review; reopens the written reports")
	app.Press("enter")
	app.See("a pot of $777.00")
	app.Miss("other settings")
	app.Quit()

	if err := os.RemoveAll("audit_review"); err != nil {
		t.Fatal(err)
	}
	app = uitest.Start(t, 100, 30, nil, entry())
	app.See("No audit_review folder here")
	app.Quit()
}
