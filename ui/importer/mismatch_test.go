package importer_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"auditdesk/pipeline/importer/pdf/pdftest"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/uitest"
)

// missed states two Highs, of which the second is set only in bold.
const missed = "- High: 2\n\n## High\n\n### [H-1] Sweep is open\n\nAnyone may call it.\n\n**Fee has no cap**\n\nIt may take all.\n"

func TestAMissedFindingIsMarked(t *testing.T) {
	t.Chdir(t.TempDir())
	uitest.Write(t, "a.md", missed)
	batch(t, "", "import a.md --yes", flow.StatusAnswersNeeded, "High: 1 found, 2 stated")
	absent(t, "audit_review/a/STATE.md")

	app := uitest.Start(t, 80, 24, []string{"import", "a.md"}, entries...)
	app.Press("enter")
	app.Golden("import-mismatch-80x24")
	app.Press("h", "down", "down", "M")
	app.See("2 findings, and nothing in the report disagrees")
	app.Press("esc")
	app.See("as the report states")
	app.Press("enter", "w")
	app.Quit()
	files := uitest.Tree(t, "audit_review/a")
	uitest.Contains(t, files["findings/H-01/ISSUE.md"], "# Fee has no cap", "It may take all.")
	uitest.Contains(t, files["STATE.md"], "was marked as a finding")
	if strings.Contains(files["findings/H-1/ISSUE.md"], "take all") {
		t.Error("the first finding still has the text of the second")
	}

	// The mark follows its heading when a revision moves it.
	uitest.Write(t, "a.md", "# Review\n\n"+missed)
	batch(t, "", "import a.md", 0, "2 findings from a.md")
}

func TestTwoPiecesOfAFindingAreJoined(t *testing.T) {
	t.Chdir(t.TempDir())
	uitest.Write(t, "a.md", "- High: 1\n\n## High\n\n### Sweep is open\n\nAnyone may call it.\n\n### A second way in\n\nBy the proxy.\n")
	app := uitest.Start(t, 80, 24, []string{"import", "a.md"}, entries...)
	app.Press("enter", "h", "down", "J")
	app.See("no finding comes before this one")
	app.Press("down", "J", "esc", "u")
	app.See("High: 2 found, 1 stated")
	app.Press("h", "down", "down", "J", "esc", "enter", "w")
	app.Quit()
	uitest.Contains(t, uitest.Read(t, "audit_review/a/findings/H-01/ISSUE.md"),
		"Anyone may call it.\n\n### A second way in\n\nBy the proxy.\n")
	absent(t, "audit_review/a/findings/H-02")
}

func TestAnAcceptedMismatchIsAskedAgainWhenItChanges(t *testing.T) {
	t.Chdir(t.TempDir())
	uitest.Write(t, "a.md", missed)
	batch(t, `{"answer": "accept"}`+"\n", "import a.md --jsonl", 0, `"kind":"totals"`, `"mismatches":["High: 1 found, 2 stated"]`)
	batch(t, "", "import a.md", 0, "is up to date")
	uitest.Write(t, "a.md", strings.Replace(missed, "High: 2", "High: 3", 1))
	batch(t, "", "import a.md", flow.StatusAnswersNeeded, "High: 1 found, 3 stated")
}

func TestAGapInTheIDsIsAskedUnlessTheTotalsAgree(t *testing.T) {
	t.Chdir(t.TempDir())
	const skipping = "## [H-1] First\n\n## [H-3] Third\n"
	uitest.Write(t, "a.md", skipping)
	batch(t, "", "import a.md", flow.StatusAnswersNeeded, "the ids skip H-2 before H-3")
	uitest.Write(t, "a.md", "High: 2\n\n"+skipping)
	batch(t, "", "import a.md", 0, "agrees with its totals")
	// Totals say nothing of a severity that they leave out.
	uitest.Write(t, "a.md", "High: 2\n\n"+skipping+"\n## [I-1] Typo\n\n## [I-3] Name\n")
	batch(t, "", "import a.md", flow.StatusAnswersNeeded, "the ids skip I-2 before I-3")
	uitest.Write(t, "b.md", "## Low\n\n### Typo\n")
	batch(t, "", "import b.md", 0, "has no totals, table of findings, outline or ids to check against")
}

func TestAPDFIsOpenedAtTheFindingsPage(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the viewer is a shell script")
	}
	t.Chdir(t.TempDir())
	const prose = "The owner of the vault is able to take all of the funds that the members have put in.\n"
	uitest.Write(t, "a b.pdf", string(pdftest.Build("{b14}H-01 First\n"+prose+"===\n{b14}L-01 Second\n"+prose)))
	uitest.Write(t, "viewer.sh", `echo "$1" > asked.tmp && mv asked.tmp asked`)
	t.Setenv("BROWSER", "sh viewer.sh")
	batch(t, "", "import . --dry-run", 0, "2 findings from a b.pdf")

	app := uitest.Start(t, 80, 24, []string{"import", "a b.pdf"}, entries...)
	app.Press("enter", "f", "down", "o")
	app.See("Opened a b.pdf at page 2")
	app.Press("esc", "enter", "w")
	app.Quit()
	uitest.Contains(t, uitest.Read(t, filepath.Join("audit_review", "a-b", "findings", "L-01", "ISSUE.md")), "**Page:** 2\n")
	for range 500 {
		if _, err := os.Stat("asked"); err != nil {
			time.Sleep(10 * time.Millisecond)
		}
	}
	uitest.Contains(t, uitest.Read(t, "asked"), "file:///", "/a%20b.pdf#page=2")
}
