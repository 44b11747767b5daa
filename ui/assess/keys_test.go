package assess_test

import (
	"fmt"
	"strings"
	"testing"

	"auditdesk/ui/app/uitest"
	assessui "auditdesk/ui/assess"
)

func (r repo) start(width, height int, flags ...string) *uitest.App {
	r.t.Chdir(r.dir)
	return uitest.Start(r.t, width, height, append([]string{"assess"}, flags...), assessui.Entry())
}

func TestFromPreflightToWrittenReport(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {120, 40}} {
		r := sample(t)
		app := r.start(size[0], size[1])
		golden := func(name string) { app.Golden(fmt.Sprintf("assess-%s-%dx%d", name, size[0], size[1])) }
		app.Press("enter", "a", "a", "p")
		app.See("Layer 3: Linters", "Score 4.5 / 8", "Suggested: Partial")
		golden("layer")
		app.Press("p")
		app.See("Score 5.0 / 8", "Layer 4")
		app.Press("u")
		app.See("Score 4.5 / 8", "Layer 3")
		app.Press("a", "m", "p", "p")
		app.See("cannot be Present")
		app.Press("a", "m", "a", "enter")
		golden("top")
		app.Press("2")
		app.See("TODO list")
		golden("row")
		app.Press("f", "enter")
		app.See("give a reason")
		app.Type("It is help text, not a TODO")
		app.Press("enter")
		app.See("Left out", "Check one boundary")
		app.Press("enter")
		app.See("Codebase Assessment: payouts")
		golden("preview")
		app.Press("w")
		app.Quit()
		holds(
			t,
			r.read("assess-report.md"),
			"- `payouts/api/webhooks.py` (dismissed as false): It is help text, not a TODO",
			"| 2 | fix or delete the doc",
		)
		holds(t, r.read("scorecard.json"), `"state": "false"`)
	}
}

func TestEditsReachTheReportAndReplay(t *testing.T) {
	r := sample(t)
	app := r.start(120, 40)
	app.Press("enter", "t", "tab")
	app.Type(" See the | wiki.")
	app.Press("ctrl+s")
	app.See("See the | wiki.")
	app.Press("a", "a", "p", "a", "m", "p", "a", "m", "a", "enter", "1", "t", "ctrl+u")
	app.Type("relax")
	app.Press("ctrl+s")
	app.See("must name " + batch)
	app.Type(" about " + batch)
	app.Press("ctrl+s", "1", "g", "enter", "3", "x")
	app.Type("Rewritten")
	app.Press("enter", "b", "enter")
	app.Miss("Left out")
	app.Press("t")
	app.Type(" A null check. ## Cross-Layer Findings (Keyhole Readiness)")
	app.Press("ctrl+s")
	app.Quit()
	holds(
		t,
		r.report(),
		`See the \| wiki.`,
		"| 1 | relax about "+batch,
		"Also, for layer 4, check one boundary",
		"!Layer 4 is Missing",
		"| 3 | fix or delete",
		"A null check.\n",
	)

	r.patch(`{"run_id": "next"}`)
	app = r.start(120, 40)
	app.Press("enter")
	app.See("Last run: Partial")
	app.Quit()
	holds(t, r.run("", "--batch", "--yes").Stdout, "Your edit of the summary is not used", "1. relax about")
}

func TestAGapStaysNamedWhenRowsShareAReason(t *testing.T) {
	r := sample(t)
	r.patch(prescribe("one", "bank/transfer.py", "api/webhooks.py", "ledger/entries.py"))
	r.report()
	app := r.start(80, 24)
	app.Press("enter", "enter", "2", "g", "enter")
	app.Quit()
	holds(
		t,
		r.report(),
		"Rows 2 and 3: the same holds for `payouts/api/webhooks.py` and `payouts/ledger/entries.py`; row 2 also closes the gap in layer 4",
	)
}

func TestEscOnTheFinishedScorecardShowsTheLastLayer(t *testing.T) {
	app := sample(t).start(80, 24, "--yes")
	app.Press("enter", "esc")
	app.See("Layer 8: AI Project Mgmt")
	app.Press("esc")
	app.See("Layer 7: Code Review Bots")
	app.Press("enter")
	app.See("Scorecard", "Score 4.5 / 8")
	app.Press("esc", "p")
	app.See("Scorecard", "Score 5.0 / 8")
	app.Press("enter", "esc")
	app.See("Scorecard")
	app.Quit()
}

func TestReopeningByKey(t *testing.T) {
	r := sample(t)
	r.report()
	r.write("actions.json", strings.Replace(r.read("actions.json"), `"pending"`, `"done"`, 1))
	r.patch(`{"run_id": "next"}`)
	app := r.start(80, 24, "--scorecard", r.write("card.yaml", scorecard(strings.Repeat("partial ", 9))))
	app.Press("enter", "enter")
	app.See("Done, and listed again")
	app.Press("d")
	app.See("(done)")
	app.Press("1", "r")
	app.See("(reopened)")
	app.Press("enter", "w")
	app.Quit()
	holds(t, r.lifecycles(), "reopened pending pending")
}
