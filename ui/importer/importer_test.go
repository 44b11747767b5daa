package importer_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model"
	"auditdesk/pipeline/campaigns/folder"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/uitest"
	campaignsui "auditdesk/ui/campaigns"
	importerui "auditdesk/ui/importer"
)

var entries = []flow.Entry{campaignsui.Entry(), importerui.Entry(campaignsui.In)}

func inSamples(t *testing.T) { t.Chdir(uitest.Copy(t, "import")) }

// batch runs a command line, and fails unless it ends with the status and prints each text.
func batch(t *testing.T, stdin, command string, status int, want ...string) {
	t.Helper()
	result := uitest.Batch(t, stdin, strings.Fields(command), entries...)
	if result.Status != status {
		t.Fatalf("%s: status %d, want %d\n%s%s", command, result.Status, status, result.Stdout, result.Stderr)
	}
	uitest.Contains(t, result.Stdout+result.Stderr, want...)
}

func absent(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Stat(path); err == nil {
		t.Errorf("%s exists", path)
	}
}

func TestCorrectLeaveOutAndImportAgain(t *testing.T) {
	inSamples(t)
	app := uitest.Start(t, 80, 24, []string{"import", "firm-a.md", "--commit", "v1.2_rc"}, entries...)
	app.Press("enter")
	app.Golden("import-counts-80x24")
	app.Press("f", "3", "down", "x", "K", "down", "x")
	app.Resize(120, 40)
	app.Golden("import-findings-120x40")
	app.Press("esc", "enter")
	absent(t, "audit_review/firm-a/STATE.md")
	app.Press("w")
	app.See("3 findings from firm-a.md", "M-01 is left out")
	app.Quit()

	before := uitest.Tree(t, "audit_review/firm-a")
	if got, want := before["findings/H-01/RESULT"], "H-01|Confirmed|Critical|Medium||||Anyone can set the price feed\n"; got != want {
		t.Errorf("RESULT is %q", got)
	}
	uitest.Contains(t, before["findings/H-02/RESULT"], "|High|High|")
	uitest.Contains(t, before["STATE.md"], "**Commit:** v1.2_rc\n", "**Total Findings:** 3\n",
		"**Review:** none (imported as reported)\n", "M-01 is left out")
	absent(t, "audit_review/firm-a/findings/M-01")

	batch(t, "", "import firm-a.md --batch", 0, "is up to date")
	if diff := cmp.Diff(before, uitest.Tree(t, "audit_review/firm-a")); diff != "" {
		t.Error(diff)
	}
}

func TestAFindingLeftOutLaterLeavesNoFolder(t *testing.T) {
	inSamples(t)
	batch(t, "", "import firm-a.md", 0)
	app := uitest.Start(t, 80, 24, []string{"import", "firm-a.md"}, entries...)
	app.Press("enter", "f", "x", "esc", "enter", "w")
	app.Quit()
	absent(t, "audit_review/firm-a/findings/H-01")
}

func TestFromTheHomeScreenToTheScorecard(t *testing.T) {
	inSamples(t)
	for _, name := range []string{"internal.csv", "scanners.sarif"} {
		if err := os.Remove(name); err != nil {
			t.Fatal(err)
		}
	}
	uitest.Write(t, "README.md", "# Pool\n## Install\n")
	app := uitest.Start(t, 100, 30, nil, importerui.Entry(campaignsui.In))
	app.See("2 new reports: contest.md and firm-a.md")
	app.Press("enter", "enter", "enter", "w", "m", "enter")
	app.See("2 campaigns, 6 confirmed findings", "taken as reported and not reviewed")
}

func TestAReportAddedOnTheCampaignList(t *testing.T) {
	inSamples(t)
	batch(t, "", "import firm-a.md contest.md --into test/audit_review", 0)
	uitest.Write(t, "late.pdf", "%PDF-1.7")
	app := uitest.Start(t, 100, 30, []string{"campaigns"}, entries...)
	app.Press("enter", "a")
	app.Type("late.pdf")
	app.Press("enter")
	app.See("is a PDF")
	app.Press("esc", "a")
	app.Type("scanners.sarif")
	app.Press("enter", "enter")
	app.See("1 result is left out as suppressed")
	app.Press("enter", "w", "enter", "enter")
	app.See("3 campaigns, 13 confirmed findings", "test/audit_review/scanners")
}

func TestReportsNamedToCampaigns(t *testing.T) {
	inSamples(t)
	const command = "campaigns firm-a.md contest.md --yes --allow-open"
	batch(t, "", command+" --dry-run", 0, "A dry run ends here")
	absent(t, "audit_review")
	batch(t, "", command, 0, "from 6 findings in 2 campaigns")
	uitest.Contains(t, uitest.Read(t, "audit_review/cross-audit/AUDITOR_SCORECARD.md"), "not reviewed")
	batch(t, "", "campaigns scanners.sarif --yes --allow-open", 0, "from 13 findings in 3 campaigns")
}

func TestBatchPrintsCountsBesideTheStatedOnes(t *testing.T) {
	inSamples(t)
	uitest.Write(t, "a.md", "- High: 2\n\n## [H-1] First\n")
	batch(t, "", "import a.md --name firm --into out --allow-open", 0,
		"High               1              2         1  ! differs", "High: 1 found, 2 stated")
	uitest.Contains(t, uitest.Read(t, "out/firm/STATE.md"), "| High | 1 | 2 | 1 |")
}

func TestAnUnknownSeverityIsAsked(t *testing.T) {
	inSamples(t)
	batch(t, "", "import internal.csv --yes", flow.StatusAnswersNeeded, "INT-2", "Undetermined",
		"2 findings in internal.csv. Nothing is imported yet.", "Medium             1", "No severity        1")
	absent(t, "audit_review/internal/STATE.md")
	batch(t, "", "import internal.csv --allow-open", 0, "INT-2 is left out, because")
	batch(t, `{"answer":"low"}`, "import internal.csv --jsonl", 0, `"finding":"INT-2"`, `"kind":"severity"`)
	uitest.Contains(t, uitest.Read(t, "audit_review/internal/findings/INT-2/RESULT"), "INT-2|Confirmed|Low|Low|")

	app := uitest.Start(t, 80, 24, []string{"import", "internal.csv", "--into", "keys"}, entries...)
	app.Press("enter")
	app.Golden("import-question-80x24")
	app.Press("5")
	app.See("Info*")
}

func TestNothingIsOverwrittenOrLeftEmpty(t *testing.T) {
	inSamples(t)
	uitest.Write(t, "notes.md", "# Notes\n")
	batch(t, "", "import firm-a.md notes.md", 1, "notes.md: no finding was recognised")
	absent(t, "audit_review")

	uitest.Write(t, "unrated.csv", "Title,Severity\nA,?\n")
	batch(t, "", "import unrated.csv --allow-open", 1, "every finding is left out")
	absent(t, "audit_review/unrated/STATE.md")

	uitest.Write(t, "audit_review/contest/STATE.md", "**Report:** reviewed\n")
	batch(t, "", "import contest.md --name contest --overwrite", 1, "holds a reviewed campaign")

	batch(t, "", "import firm-a.md", 0)
	uitest.Write(t, "other/firm-a.md", "# [H-1] Another firm's finding\n")
	batch(t, "", "import other/firm-a.md", 1, "shares no finding")
	batch(t, "", "import other/firm-a.md --name firm-a", 0, "1 finding from")
	batch(t, "", "import firm-a.md contest.md --name one", flow.StatusUsage, "once for each report")
}

func TestAnAuditorsTextOverridesNothing(t *testing.T) {
	inSamples(t)
	const title = "a_ || <b [x] $(y)|dup:H-9"
	own := "### [L-1] " + title + "\r\n**Severity:** Low\r\n**Status:** Disputed\r\n**Finding Score:** 1/5\r\n" +
		"**Severity:** High → Assessed: Critical\r\n# Impact\r\n**Review:** done\r\n\x1b]0;x\x07\r\n"
	uitest.Write(t, "a.md", own)
	app := uitest.Start(t, 80, 24, []string{"import", "a.md"}, entries...)
	app.Press("enter", "f", "3", "esc", "enter", "w")
	app.Quit()

	c := new(folder.Reader).ReadDir(context.Background(), "audit_review/a")
	if len(c.Notices) > 0 || len(c.Findings) != 1 || !c.Unreviewed || c.Unfinished != "" {
		t.Fatalf("read back as %+v", c)
	}
	f := c.Findings[0]
	if f.Severity != model.Medium || f.Scored || f.Title != strings.Replace(title, "|dup", "¦dup", 1) || !strings.HasSuffix(f.Raw, own) {
		t.Errorf("read back as %+v", f)
	}
}

func TestTheSameBytesInAnyFolder(t *testing.T) {
	inSamples(t)
	batch(t, "", "import firm-a.md scanners.sarif", 0)
	first := uitest.Tree(t, "audit_review")
	inSamples(t)
	batch(t, "", "import firm-a.md scanners.sarif", 0)
	if diff := cmp.Diff(first, uitest.Tree(t, "audit_review")); diff != "" {
		t.Error(diff)
	}
}
