//go:build unix

package folder

import (
	"path/filepath"
	"syscall"
	"testing"

	"auditdesk/pipeline/campaigns/campaigntest"
)

func TestNamedPipesDoNotStallReading(t *testing.T) {
	for pipe, want := range map[string]string{
		"findings":      "fault in findings: not a directory",
		"findings/H-02": "H-01 High 5: One\nremark in findings/H-02: is not counted: a finding is a folder",
	} {
		dir := campaigntest.Dir(t)
		if campaigntest.Campaign(t, dir); pipe != "findings" {
			campaigntest.Campaign(t, dir, "One")
		}
		if err := syscall.Mkfifo(filepath.Join(dir, pipe), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := describe(new(Reader).ReadDir(t.Context(), dir)); got != want {
			t.Errorf("%s: %s", pipe, got)
		}
	}
}
