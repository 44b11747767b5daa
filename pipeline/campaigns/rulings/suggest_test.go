package rulings_test

import (
	"strings"
	"testing"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/rulings"
)

func TestWhatAReportSaysOfAFix(t *testing.T) {
	for text, want := range map[string]string{
		"Fixed in 4f2a9c1.": "fixed 4f2a9c1",
		"**Harbor:** Resolved by a check in [commit](https://example.com/harbor/commit/77be0134).": "fixed 77be0134",
		"Thanks. This issue has been fixed in [PR #8](https://example.com/8#diff-4f2a9c1)":         "fixed",
		"**Status:** Confirmed (as reported)\n\n**Status:** Fixed":                                 "fixed",
		"This was remediated by a check, which a bundle bypasses.\n\n### Mitigation":               "",
		"### Mitigation\n\nAdd a check.\n\nThis was remediated by a check.":                        "fixed",
		"Fixed in PR 8.\n\n### Recommendation":                                                     "fixed",
		"Resolution: Acknowledged":                                                                 "accepted",
		"The amount is fixed in this method.":                                                      "",
		"It was not fixed in 4f2a9c1.":                                                             "",
		"Partially fixed in 4f2a9c1.":                                                              "",
		"This should be fixed by adding a check.":                                                  "",
		"It scales a fixed interest rate.":                                                         "",
		"```\n// Fixed in 4f2a9c1\n```":                                                            "",
		"**Status:** Unresolved":                                                                   "",
		"The same bug was reported and fixed in v2.":                                               "",
	} {
		said, _ := rulings.Suggest(&campaigns.Finding{Text: "# Title\n\n" + text})
		if got := strings.TrimSpace(string(said.Status) + " " + said.FixCommit); got != want {
			t.Errorf("%q suggests %q, want %q", text, got, want)
		}
	}
}
