package assess

import (
	"strings"
	"testing"

	"auditdesk/model"
	"auditdesk/pipeline/assess/workdir"
)

const (
	header = "# A\n\n**Score: 4.0 / 8 - Basic**\n\n## Top 3 Actions\n\n| 1 | act: `payouts/settlement/batch.py` | 8 | small | a | b | c | `payouts/settlement/batch.py` | - |\n\n## Snapshots\n\n<details>\n\n"
	listed = `{"actions": [{"rank": 1, "action": "act: payouts/settlement/batch.py", "effort": "small", "first_step": "a", "done_when": "b", "scope_fence": "c", "files": ["payouts/settlement/batch.py"]}]}`
)

func TestEachCheckRefusesItsFault(t *testing.T) {
	run, err := Open(t.Context(), workdir.Folder{Repo: "../../testdata/demo/assess/payouts", Sub: ".assess"}, Options{Exported: true}, func(model.Check) {})
	if err != nil {
		t.Fatal(err)
	}
	run.Prescribed = run.Prescribed[:1]
	result := run.Apply(model.Answers{})
	report := header + strings.Replace(*run.FindingsMarkdown, "\n", "\n\nA note.\n", 1) + "\n</details>\n"
	for _, c := range [][3]string{
		{"", "", ""},
		{"# A", "## Cross-Layer Findings (Keyhole Readiness)", "occurs 2 times"},
		{"Action: fix", "Action: mend", "not intact"},
		{"| b |", "| other |", "row 1 of the table and actions.json differ"},
		{"act: `payouts/settlement/batch.py`", "act", "neither in the table nor addressed"},
		{"</details>", "", "do not balance"},
		{"## Snapshots\n\n<details>", "<details>\n\n## Snapshots", "before the snapshots end"},
		{"Basic", "Solid", "band does not match"},
		{"20260914093000", "1", "not of this run"},
		{"A note", "NaN", "unfilled value NaN"},
		{"A note", "null", "unfilled value null"},
		{"A note", "In `/home/a/b`", "absolute path"},
	} {
		change := func(s string) []byte { return []byte(strings.Replace(s, c[0], c[1], 1)) }
		err := result.Check(Written{Report: change(report), Actions: []byte(listed), Scorecard: change(`{"run_id": "20260914093000-5a1c07de"}`)})
		if (err == nil) != (c[2] == "") || err != nil && !strings.Contains(err.Error(), c[2]) {
			t.Errorf("want %q, got %v", c[2], err)
		}
	}
}
