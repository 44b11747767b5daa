//go:build unix

package campaigns_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"auditdesk/pipeline/shared/session"
	"auditdesk/pipeline/shared/session/sessiontest"
)

func TestReportsAreNoMoreReadableThanTheFindings(t *testing.T) {
	for _, c := range []struct {
		path           string
		mode, withheld fs.FileMode
		// earlier has the reports written once before the change.
		earlier bool
	}{
		{path: "b/findings/H-01/ISSUE.md", mode: 0o600, withheld: 0o077},
		{path: "b/findings/H-01/ISSUE.md", mode: 0o640, withheld: 0o007, earlier: true},
		{path: "b", mode: 0o700, withheld: 0o077},
	} {
		dir, mode := twoCampaigns(t), session.Mode{Yes: true}
		write := func() {
			run := sessiontest.Start(t, newRun(dir, mode), mode)
			run.WalkThrough()
			run.Write()
		}
		if c.earlier {
			write()
		}
		if err := os.Chmod(filepath.Join(dir, "audit_review", c.path), c.mode); err != nil {
			t.Fatal(err)
		}
		write()
		for _, name := range []string{"shares.txt", "decisions.jsonl"} {
			info, err := os.Stat(filepath.Join(dir, "audit_review", "cross-audit", name))
			if err != nil {
				t.Fatal(err)
			}
			if info.Mode()&c.withheld != 0 {
				t.Errorf("with %s at %o, %s is %v", c.path, c.mode, name, info.Mode())
			}
		}
	}
}
