package zeroize

import (
	"fmt"
	"testing"

	"auditdesk/model/zeroize"
	"auditdesk/ui/app/uitest"
)

func start(t *testing.T, width, height int) *uitest.App {
	t.Helper()
	return uitest.Start(t, width, height, []string{"zeroize", "--workdir", "work"}, Entry())
}

func TestFromPreflightToReport(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {120, 40}} {
		name := fmt.Sprintf("%dx%d", size[0], size[1])
		t.Run(name, func(t *testing.T) {
			sample(t)
			app := start(t, size[0], size[1])
			golden := func(screen string) { app.Golden("zeroize-" + screen + "-" + name) }
			app.See("src/keyring.c: its compiler analysis is missing", "Ready.")
			app.Press("enter")
			golden("findings")
			app.Press("b")
			golden("browser")
			app.Press("enter", "I")
			app.See("IR at O0", "llvm.memset", "IR at O2")
			golden("ir")
			app.Press("esc", "esc", "esc", "enter")
			app.See("Built at O0, where the wipe is", "no marker bytes", "memset(key, 0, sizeof key)", "stays high, confirmed")
			golden("review")
			app.Press("r")
			app.See("needs_review → likely")
			app.Press("a")
			golden("results")
			app.Press("enter")
			app.See("report/final-report.md", "Zeroize Audit Report")
			if exists("work/"+zeroize.FinalReportFile) || exists("work/"+zeroize.SARIFFile) {
				t.Error("a report is on disk before the user said write")
			}
			app.Press("w")
			app.See("2 exploitable, 1 rejected")
			uitest.Contains(t, app.Quit().Stdout, "Workdir: ")
			same(t, answered, verdicts(t))
		})
	}
}

func TestBrowserShowsEachKindOfEvidence(t *testing.T) {
	sample(t)
	app := start(t, 120, 40)
	defer app.Quit()
	app.Press("enter", "b", "enter", "A")
	app.See("Assembly at O2", "addq $32, %rsp")
	app.Press("esc", "F")
	app.See("explicit_bzero(key, sizeof key);")
	app.Press("esc", "esc", "down", "enter", "P")
	app.See("// vault.c:22: seal fails", "// vault.c:23: returns")
	app.Press("esc", "esc", "/")
	app.Type("token")
	app.See("The source cannot be shown: bindings/src/lib.rs")
	app.Miss("ZA-0004")
}

func TestQuitResumeAndChangeAnAnswer(t *testing.T) {
	sample(t)
	app := start(t, 80, 24)
	app.Press("enter", "enter", "p")
	app.See("poc_za_0004.c", "vault_lock(box")
	app.Press("esc", "a")
	uitest.Contains(t, app.Quit().Stderr, "Workdir: ")

	app = start(t, 80, 24)
	app.Press("enter")
	app.See("ZA-0001 SECRET_COPY", "2 of 2")
	app.Press("a", "enter", "w")
	app.Quit()
	same(t, "ZA-0004 high confirmed not_exploitable", verdicts(t)[3])

	// Both answers are in poc_final_results.json by now, and an undo still takes them back.
	app = start(t, 80, 24)
	app.Press("enter", "u", "u")
	app.See("ZA-0004 OPTIMIZED_AWAY_ZEROIZE")
	app.Press("r", "a", "enter", "w")
	app.Quit()
	same(t, answered, verdicts(t))
}
