package assess_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"auditdesk/ui/app/uitest"
	assessui "auditdesk/ui/assess"
)

func (r repo) outputs() string {
	return r.read("assess-report.md") + r.read("actions.json") + r.read("scorecard.json")
}

func scorecard(statuses string) string {
	card := "layers:\r\n"
	for n, status := range strings.Fields(statuses) {
		card += fmt.Sprintf("  - {layer: %d, status: %s}\r\n", n, status)
	}
	return card
}

func TestOpenLayersBlockTheReport(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		repo
		flag string
	}{{sample(t), "--batch"}, {unversioned(t), "--yes"}} {
		if result := c.run("", c.flag); result.Status != 3 {
			t.Errorf("%s: status %d", c.flag, result.Status)
		}
		if _, err := os.Stat(c.path("assess-report.md")); err == nil {
			t.Errorf("%s wrote a report", c.flag)
		}
	}
}

func TestASecondRunGivesTheSameBytes(t *testing.T) {
	t.Parallel()
	card := filepath.Join(t.TempDir(), "card.yaml")
	if err := os.WriteFile(card, []byte(scorecard(strings.Repeat("missing ", 9))), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, flags := range [][]string{nil, {"--scorecard", card}} {
		r, elsewhere := sample(t), sample(t)
		r.report(flags...)
		elsewhere.report(flags...)
		first := r.outputs()
		r.git("add", ".")
		if r.report(flags...); r.outputs() != first || elsewhere.outputs() != first {
			t.Errorf("%v: the outputs differ", flags)
		}
		if r.report("--scorecard", r.path("scorecard.json")); r.outputs() != first {
			t.Errorf("%v: scorecard.json does not give the report back", flags)
		}
	}
}

func TestJSONL(t *testing.T) {
	t.Parallel()
	r := sample(t)
	present := strings.Repeat(`{"answer": "present"}`+"\n", 7)
	result := r.run(present+`{"answer": "partial"}
{"answer": "missing", "note": "never switched on"}
{"answer": "partial"}
`, "--jsonl")
	holds(t, result.Stdout, `"kind":"layer"`, `"layer":3`, `"suggested":"partial"`, `"capped":true`, `"kind":"done"`)
	holds(t, result.Stdout+result.Stderr, "cannot be Present until mutation testing has run")
	holds(
		t,
		r.read("assess-report.md"),
		"**Score: 7.0 / 8 - AI-Native**",
		"Set to Present by the assessor, in place of the suggested Missing.",
	)
}

func TestScores(t *testing.T) {
	t.Parallel()
	for statuses, want := range map[string]string{
		"Present present present present present present partial present partial": "8.0 / 8 - AI-Native",
		"present present present present present present PRESENT present present": "= 8.5, capped at 8.0",
		"present present present present present present partial missing missing": "6.5 / 8 - Solid",
		"present present present present present missing missing missing missing": "5.0 / 8 - Solid",
		"present present present missing missing missing missing missing missing": "3.0 / 8 - Basic",
		"present present partial missing missing missing missing missing missing": "2.5 / 8 - Not Ready",
	} {
		r := unversioned(t)
		result := r.run("", "--batch", "--scorecard", r.write("card.yaml", scorecard(statuses)))
		holds(t, r.read("assess-report.md"), want, "truth-pressure unproven (mutation not run)")
		if strings.Contains(result.Stderr, "lowered from Present") != strings.Contains(statuses, "PRESENT") {
			t.Errorf("%s: %s", statuses, result.Stderr)
		}
	}
}

func TestBadInputIsRefusedAndNothingIsWritten(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"run-context.json", "{\n,", "not valid JSON at line 2"},
		{"", `{"artifact_schema_version": "2.0.0", "attention": {}}`, "only 1.x"},
		{"", `{"attention": null, "keyhole_summary": null}`, "lacks attention and keyhole_summary"},
		{"", `{"keyhole_summary": {"summary_text": null}}`, "lacks keyhole_summary.summary_text"},
		{"", `{"attention": [` + strings.Repeat("{},", 500) + "{}]}", "more than the limit of 500 attention rows"},
		{"card.yaml", "layers: &a [*a]", "more than the limit of 100000 values"},
		{"", `{"findings_markdown": "nothing"}`, "does not hold the heading"},
		{"", `{"prescribed_actions": [{"rank": 1}]}`, "entry 1 of prescribed_actions"},
		{"", `{"doc_graph": {"doc_count": "many"}}`, "doc_graph.doc_count"},
		{"complexity-stats.json", "[", "complexity-stats.json"},
		{"actions.json", `{"schema": 3, "actions": {}}`, "Upgrade auditdesk"},
		{"actions.json", "<<<<<<< HEAD", "Mend it, or delete it"},
		{"actions.json", `{"schema": 2}`, "has no list of actions"},
		{"actions.json", `{"schema": 2, "actions": [{"action": "a", "status": "in_progress"}]}`, `the status "in_progress"`},
		{"actions.json", `{"schema": 2, "actions": [{"action": "a"}, {"action": "a", "status": "done"}]}`, `the action "a" twice`},
		{"card.yaml", "layers: [{layer: 010, status: present}]", "010"},
		{"card.yaml", "layers: [{layer: 2.7, status: present}]", "2.7"},
		{"card.yaml", `{"layers": [{"layer": 2.7, "status": "present"}]}`, "2.7"},
		{"card.yaml", "layers: [{layer: 2, status: present}]\n---\nlayers: [{layer: 3, status: present}]", "second"},
		{"scorecard.json", `{"version": 2}`, "Upgrade auditdesk"},
		{"card.yaml", "layers: [{layer: 9, status: present}]", "layer 9, which does not exist"},
		{"card.yaml", "layers: [{layer: 1, status: fine}]", `the status "fine"`},
		{"card.yaml", "layers: [{layer: 1, status: N/A}]", "which applies"},
		{"card.yaml", "layers: [{layer: 1, status: present}, {layer: 1, status: missing}]", "repeats layer 1"},
		{"card.yaml", "run_id: other\nlayers: [{layer: 1, status: present}]", `is for run "other"`},
		{"card.yaml", "layers: [{layer: 1, status: present}]\naddressed: [{path: a.py}]", "entry 1 of addressed"},
		{"decisions.jsonl", `{"version":1,"kind":"action_text","subjects":[{"id":"path/` + batch +
			`"}],"answer":"edited","fields":{"action":"relax"}}` + "\n", "must name " + batch},
	} {
		r, flags := sample(t), []string{"--batch", "--yes"}
		if c[0] == "" {
			r.patch(c[1])
		} else if path := r.write(c[0], c[1]); c[0] == "card.yaml" {
			flags = append(flags, "--scorecard", path)
		}
		result := r.run("", flags...)
		holds(t, result.Stderr, c[2])
		if _, err := os.Stat(r.path("assess-report.md")); err == nil || result.Status != 1 {
			t.Errorf("%s: status %d, report: %v", c[2], result.Status, err)
		}
	}
}

func TestPreflightComparesTheCommit(t *testing.T) {
	t.Parallel()
	r := sample(t)
	r.git("commit", "-qm", "Start")
	head := r.git("rev-parse", "HEAD")
	holds(t, r.run("", "--batch").Stderr, "measured at 7d41c09be2a3, but HEAD is "+head[:12])
	r.patch(`{"measured_commit": {"head_sha": "` + head + `"}}`)
	holds(t, r.run("", "--batch").Stderr, "measured at HEAD", "!but HEAD")
}

func TestAScopedRunWritesBesideItsInputs(t *testing.T) {
	t.Parallel()
	r := sample(t)
	r.patch(`{"scope": "payouts/bank"}`)
	if err := os.Mkdir(r.path("bank"), 0o755); err != nil {
		t.Fatal(err)
	}
	r.write("bank/run-context.json", r.read("run-context.json"))
	r.run("", "--batch", "--yes", "--scope", "bank")
	holds(t, r.read("bank/assess-report.md"), "# Codebase Assessment: payouts (`payouts/bank`)", "Python, with 1 file.")
}

// prescribe is a run in which every path has the same action.
func prescribe(run string, paths ...string) string {
	var rows []string
	for i, path := range paths {
		rows = append(
			rows,
			fmt.Sprintf(`{"rank": %d, "path": "payouts/%s", "action": "review", "findings": ["self_referential_tests"]}`, i+1, path),
		)
	}
	return `{"run_id": "` + run + `", "prescribed_actions": [` + strings.Join(rows, ",") + `]}`
}

func (r repo) lifecycles() string {
	var all []string
	for _, a := range r.actions() {
		state := a.Status
		if a.ClaimedBy != nil {
			state += "/" + *a.ClaimedBy
		}
		if a.CompletedSHA != nil {
			state += "/" + *a.CompletedSHA
		}
		all = append(all, state)
	}
	return strings.Join(all, " ")
}

func TestLifecycleFollowsThePathWhenActionsShareAText(t *testing.T) {
	t.Parallel()
	r := sample(t)
	r.patch(prescribe("one", "bank/transfer.py", "api/webhooks.py", "ledger/entries.py"))
	r.report()
	actions := r.read("actions.json")
	for _, state := range [][3]string{{"done", `"firm-a"`, `"abc123"`}, {"claimed", `"firm-b"`, "null"}, {"claimed", `"firm-c"`, "null"}} {
		const lifecycle = "\"status\": %q,\n      \"claimed_by\": %s,\n      \"completed_sha\": %s"
		actions = strings.Replace(
			actions,
			fmt.Sprintf(lifecycle, "pending", "null", "null"),
			fmt.Sprintf(lifecycle, state[0], state[1], state[2]),
			1,
		)
	}
	r.write("actions.json", actions)

	r.patch(prescribe("two", "api/webhooks.py", "settlement/fees.py", "bank/transfer.py"))
	r.patch(`{"observability": {"rung": 3}}`)
	asked := r.run(`{"answer": "skip"}`, "--jsonl", "--yes", "--dry-run").Stdout
	holds(t, asked, `"kind":"reopen"`, `"completed_sha":"abc123"`)
	holds(
		t,
		r.report(),
		"Since the last run the score rose from 4.5 to 5.0.",
		"records row 1 as claimed, row 3 as done and the status of 1 earlier action",
	)
	holds(t, r.lifecycles(), "claimed/firm-b pending done/firm-a/abc123")
	first := r.outputs()
	if r.report(); r.outputs() != first {
		t.Error("writing the second run again changes it")
	}

	r.patch(`{"run_id": "three"}`)
	r.run(`{"answer": "reopened"}`, "--jsonl", "--yes")
	holds(t, r.lifecycles(), "claimed/firm-b pending reopened/firm-a/abc123")
	first = r.outputs()
	if r.report(); r.outputs() != first {
		t.Error("writing the third run again changes it")
	}
}

func TestAnotherToolsActionCarriesOver(t *testing.T) {
	t.Parallel()
	r := sample(t)
	r.write("actions.json", `{"schema": 2, "actions": [
		{"rank": 1, "action": "fix or delete the doc: payouts/bank/README.md", "status": "Claimed", "claimed_by": "firm-a"}]}`)
	holds(t, r.report("--overwrite"), "| 3 | fix or delete the doc: `payouts/bank/README.md` |")
	holds(t, r.read("actions.json"), `"action": "fix or delete the doc: payouts/bank/README.md",`)
	holds(t, r.lifecycles(), "pending pending claimed/firm-a")
}

func TestAClaimOutlivesRunsWithoutItsAction(t *testing.T) {
	t.Parallel()
	r := sample(t)
	r.patch(prescribe("one", "bank/transfer.py"))
	r.report()
	r.edit("actions.json", `"pending"`, `"claimed"`)
	r.edit("actions.json", `"claimed_by": null`, `"claimed_by": "firm-a"`)
	for _, run := range []string{"two", "three"} {
		r.patch(prescribe(run, "api/webhooks.py"))
		r.report()
		holds(t, r.lifecycles(), "pending pending pending")
		holds(t, r.read("actions.json"), `"set_aside"`, "firm-a")
	}
	r.patch(prescribe("four", "api/webhooks.py", "bank/transfer.py"))
	r.report()
	holds(t, r.lifecycles(), "pending claimed/firm-a pending")
	holds(t, r.read("actions.json"), `!"set_aside"`)
}

func TestWhatOthersWroteIsNotReplacedUnasked(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"actions.json", `"rank": 1,`, `"rank": 1, "notes": "mine",`},
		{"actions.json", `"done_when": "`, `"done_when": "mine `},
		{"actions.json", `"schema": 2`, `"schema": 1`},
		{"scorecard.json", `"gap": "`, `"gap": "mine `},
		{"assess-report.md", "# Codebase", "# mine"},
	} {
		r := sample(t)
		r.report()
		r.edit(c[0], c[1], c[2])
		r.patch(`{"run_id": "next"}`)
		holds(t, r.run("", "--batch", "--yes").Stderr, c[0], "--overwrite")
		holds(t, r.read(c[0]), c[2])
	}
}

func TestAMisspeltKeyInAScorecardIsNamed(t *testing.T) {
	t.Parallel()
	r := sample(t)
	card := r.write("card.yaml", "layers:\n- {layer: 1, status: present, evidense: x}")
	holds(t, r.run("", "--batch", "--yes", "--scorecard", card).Stderr, "line 2: field evidense is not part of a scorecard")
}

func TestTheStoredFormatsOpen(t *testing.T) {
	t.Parallel()
	r := sample(t)
	if err := os.CopyFS(r.path(""), os.DirFS(uitest.Testdata("assess", "stored"))); err != nil {
		t.Fatal(err)
	}
	holds(t, r.report(), "records row 1 as claimed", "the score rose from 1.5 to 4.5")
}

func TestAFolderOfTheFirstReleaseKeepsItsAnswers(t *testing.T) {
	t.Parallel()
	r := sample(t)
	if err := os.CopyFS(r.path(""), os.DirFS(uitest.Testdata("assess", "answered"))); err != nil {
		t.Fatal(err)
	}
	r.edit("actions.json", `"pending"`, `"claimed"`)
	if result := r.run("", "--batch"); result.Status != 0 {
		t.Fatal(result.Stderr)
	}
	holds(t, r.read("assess-report.md"), "**Score: 4.5 / 8", "Signed off by the team.", "records row 1 as claimed")
}

func TestTheHomeScreenOffersARunWhereThereIsData(t *testing.T) {
	t.Parallel()
	offer := assessui.Entry().Offer
	if with, without := offer(nil, unversioned(t).dir), offer(nil, t.TempDir()); with.Start == nil || without.Start != nil {
		t.Errorf("with data: %q; without: %q", with.Status, without.Status)
	}
}
