package binarytest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"auditdesk/ui/app/uitest"
)

var binary string

func TestMain(m *testing.M) {
	if os.Getenv(panicVariable) != "" {
		os.Exit(runPanickingWorkflow())
	}
	os.Exit(buildAndRun(m))
}

func buildAndRun(m *testing.M) int {
	dir, err := os.MkdirTemp("", "auditdesk-binary-")
	if err != nil {
		fmt.Println(err)
		return 1
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "auditdesk")
	out, err := exec.Command("go", "build", "-o", binary, "auditdesk").CombinedOutput()
	if err = errors.Join(err, os.Chmod(dir, 0o755)); err != nil {
		fmt.Println(string(out), err)
		return 1
	}
	return m.Run()
}

const out = "audit_review/cross-audit"

// project returns a fresh copy of the sample campaigns.
func project(t *testing.T) string { return uitest.Copy(t, "demo", "campaigns") }

func command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "SOURCE_DATE_EPOCH=1700000000", "TERM=screen")
	return cmd
}

func wantEnd(t *testing.T, cmd *exec.Cmd, status int, texts ...string) {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%v ended with %v, want status %d:\n%s", cmd.Args, err, status, output)
	}
	for _, text := range texts {
		if !strings.Contains(string(output), text) {
			t.Errorf("%q is not in the output:\n%s", text, output)
		}
	}
}

// reports reads an output folder, all but its log.
func reports(t *testing.T, dir string) map[string]string {
	return uitest.Tree(t, filepath.Join(dir, out), "decisions.jsonl")
}

func TestDemoNeedsOnlyTheBinary(t *testing.T) {
	cmd := command(t.TempDir(), "demo")
	cmd.Env = []string{"PATH=", "TMPDIR=" + cmd.Dir}
	wantEnd(t, cmd, 0)
	for _, report := range []string{"campaigns/" + out + "/AUDITOR_SCORECARD.md", "zeroize/*/report/final-report.md",
		"assess/*/.assess/assess-report.md"} {
		if found, _ := filepath.Glob(filepath.Join(cmd.Dir, "*", report)); len(found) != 1 {
			t.Errorf("the demo wrote no %s", report)
		}
	}
}
