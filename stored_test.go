package main

import (
	"path/filepath"
	"strings"
	"testing"

	"auditdesk/ui/uitest"
)

// The samples were written once and are never regenerated. Without --allow-open, a run fails if one of their answers has lapsed.
func TestWhatVersion1StoredStillCounts(t *testing.T) {
	for _, c := range []struct {
		workflow, inputs, command, file, want string
	}{
		{"campaigns", "demo/campaigns", "campaigns --overwrite", "audit_review/cross-audit/issues.json", `"U15"`},
		{"import", "import", "import internal.csv", "audit_review/internal/findings/INT-2/RESULT", "|Low|Low|"},
		{"zeroize", "zeroize/plugin-run", "zeroize assemble --workdir work", "work/report/findings.json", `"rejected"`},
	} {
		t.Run(c.workflow, func(t *testing.T) {
			stored := uitest.Tree(t, uitest.Testdata("stored", "workflows-v1", c.workflow))
			t.Chdir(uitest.Copy(t, strings.Split(c.inputs, "/")...))
			for name, text := range stored {
				uitest.Write(t, name, text)
			}
			if result := uitest.Batch(t, "", strings.Fields(c.command), workflows()...); result.Status != 0 {
				t.Fatalf("status %d:\n%s%s", result.Status, result.Stdout, result.Stderr)
			}
			uitest.Contains(t, uitest.Read(t, c.file), c.want)
			for name, text := range stored {
				// The settings and the list of files may gain entries.
				if !strings.HasPrefix(filepath.Base(name), ".") && uitest.Read(t, name) != text {
					t.Errorf("%s has changed", name)
				}
			}
		})
	}
}
