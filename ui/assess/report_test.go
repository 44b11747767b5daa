package assess_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"auditdesk/configs"
	"auditdesk/ui/app/uitest"
)

const batch = "payouts/settlement/batch.py"

func TestConditionalContent(t *testing.T) {
	t.Parallel()
	table, err := os.ReadFile(uitest.Testdata("assess", "reports.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	type example struct {
		Patch        string
		Holds, Lacks []string
	}
	for name, c := range configs.MustTable[map[string]example](string(table)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := sample(t)
			r.patch(c.Patch)
			report := r.report("--allow-open")
			holds(t, report, c.Holds...)
			for _, text := range c.Lacks {
				holds(t, report, "!"+text)
			}
		})
	}
}

func TestAnOverruledLayerGetsARealAction(t *testing.T) {
	t.Parallel()
	r := sample(t)
	r.patch(`{"prescribed_actions": []}`)
	card := r.write("card.yaml", "layers: [{layer: 5, status: missing, gap: Red builds get merged.}]")
	holds(t, r.report("--scorecard", card), "!close the gap",
		"| 1 | make a failing build, lint or test job block the merge: `.github/workflows/ci.yml` |",
		"A trial pull request with a failing test cannot be merged. The assessor's gap no longer holds: Red builds get merged.")
}

func TestADismissedDocIsNotCalledALyingMap(t *testing.T) {
	t.Parallel()
	r := sample(t)
	card := r.write("card.yaml", `{layers: [{layer: 5, status: present}], addressed: [{path: payouts/bank/README.md, reason: Read it.}]}`)
	holds(t, r.report("--scorecard", card), "!`payouts/bank/README.md` qualifies", "rather than trusting them")
}

func TestTheReportNamesNoFileWithAnotherToolsScore(t *testing.T) {
	t.Parallel()
	r := sample(t)
	r.write("log.md", "Score: 0.0 / 8")
	holds(t, r.report(), "!log.md", "- `run-context.json`: the measurements")
}

func TestQuotedCommandsDoNotFailTheChecks(t *testing.T) {
	t.Parallel()
	r := sample(t)
	r.write(
		"../.github/workflows/ci.yml",
		"on: pull_request\njobs: {a: {steps: [{run: 'mvn -s /home/a/settings.xml ${{ env.FLAGS }} verify'}]}}",
	)
	holds(t, r.report(), "`mvn -s …/settings.xml ${{ env.FLAGS }} verify`")
}

func TestOnlyTheRequiredKeys(t *testing.T) {
	t.Parallel()
	r := unversioned(t)
	for _, name := range []string{"complexity-stats.json", "complexity-heatmap.svg", "doc-graph.svg"} {
		r.remove(name)
	}
	r.write("run-context.json", `{"artifact_schema_version": "1.7.0", "derived_findings": [], "attention": [], "prescribed_actions": [],
		"keyhole_summary": {"summary_text": "None."}, "findings_markdown": "## Cross-Layer Findings (Keyhole Readiness)"}`)
	holds(
		t,
		r.report("--allow-open"),
		"**Score: 0.0 / 8 - Not Ready**",
		"This score is provisional",
		"## Snapshots\n\nThis run has no images.",
		"!svg](",
		"The heatmap is left out",
		"The doc map is left out",
		"the folder is not a git checkout",
		"!- `doc-graph.svg`",
	)
	holds(t, r.read("actions.json"), `"run_id": null`, `"actions": []`)
	holds(t, r.read("scorecard.json"), `"suggested": null`, `"status": null`)
}

func TestTheWorstFindingSetsTheRow(t *testing.T) {
	t.Parallel()
	for _, c := range [][]string{
		{`"unactioned_intent", "hidden_coupling"`, "4 medium characterize_first",
			"git log --stat -- " + batch + " payouts/bank/transfer.py"},
		{`"lying_map"`, "0 small verify_then_retire", "later commits"},
		{`"unexplained_complexity"`, "0 medium characterize_first", "Open `settle` in `" + batch + "` (ccn 38)"},
		{`"untrusted_hotspot"`, "6 medium characterize_first", "surviving mutants"},
		{`"self_referential_tests"`, "6 small verify_then_retire", "tests/test_batch.py"},
		{`"accretion_ratchet", "unactioned_intent"`, "8 small verify_then_retire", batch + ":5"},
		{`"accretion_ratchet"`, "3 medium refactor_safe", "`max_fn_ccn` below 38 or `loc` below 1,140"},
		{`"orphaned_understanding"`, "8 small characterize_first", "git shortlog"},
		{`"candidate_dead_weight"`, "1 medium verify_then_retire", "`pytest` passes"},
		{`"override_contradicts_signals"`, "0 small characterize_first", "archetype marker"},
	} {
		r := sample(t)
		r.patch(`{"prescribed_actions": [{"rank": 1, "path": "` + batch + `", "action": "act", "findings": [` + c[0] + `]}]}`)
		r.report()
		rows := r.actions()
		holds(t, fmt.Sprint(*rows[0].Layer, " ", rows[0].Effort, " ", rows[0].Mode, rows[0].FirstStep, rows[0].DoneWhen), c[1:]...)
		// Layers 4 and 7 are Missing, and so come before the Partial ones.
		if len(rows) != 3 || *rows[1].Layer != 4 || *rows[2].Layer != 7 || rows[1].Finding != "" {
			t.Errorf("free rows: %+v", rows)
		}
	}
}

func TestTestsAndReferencesFillFreeRowsFirst(t *testing.T) {
	t.Parallel()
	r := sample(t)
	r.git("rm", "-qrf", "tests", "payouts/api", "payouts/bank")
	r.patch(`{"broken_instruction_refs": [{"from": "AGENTS.md", "target": "RULES.md"}]}`)
	report := r.report()
	holds(
		t,
		report,
		"| 2 | add tests that record today's behaviour |",
		"| 3 | mend the broken references",
		"- `payouts/api/webhooks.py` (gone): It no longer exists",
	)
	_, opportunities, _ := strings.Cut(report, "### Additional Opportunities\n\n")
	holds(t, opportunities[:30], "- Layer 4 is Missing")
}
