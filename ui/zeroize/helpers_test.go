package zeroize

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model/zeroize"
	"auditdesk/ui/app/uitest"
)

// sample moves into a copy of a run that the plugin has left with two PoCs unverified, in the folder work.
func sample(t *testing.T) {
	t.Helper()
	t.Chdir(uitest.Copy(t, "zeroize", "plugin-run"))
}

// batch runs a command line, whose words are parted by spaces, and checks its exit status.
func batch(t *testing.T, status int, line string, answers ...string) uitest.Result {
	t.Helper()
	result := uitest.Batch(t, strings.Join(answers, "\n"), strings.Fields(line), Entry())
	if result.Status != status {
		t.Fatalf("%s: exit %d, want %d\n%s%s", line, result.Status, status, result.Stdout, result.Stderr)
	}
	return result
}

func remove(t *testing.T, path string) {
	t.Helper()
	if err := os.RemoveAll(path); err != nil {
		t.Fatal(err)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func decoded[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return value
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func findingsIn(t *testing.T, dir string) []zeroize.Finding {
	t.Helper()
	return decoded[struct{ Findings []zeroize.Finding }](t, uitest.Read(t, filepath.Join(dir, zeroize.FindingsFile))).Findings
}

// verdicts gives each finding of the folder work in a line.
func verdicts(t *testing.T) (lines []string) {
	t.Helper()
	for _, f := range findingsIn(t, "work") {
		lines = append(lines, fmt.Sprint(f.ID, " ", f.Severity, " ", f.Confidence, " ", f.PoC.Result))
	}
	return lines
}

func phase(t *testing.T, dir string) int {
	t.Helper()
	return decoded[struct {
		Phase int `json:"current_phase"`
	}](t, uitest.Read(t, filepath.Join(dir, zeroize.StateFile))).Phase
}

// answered is the sample once the PoC of ZA-0004 is rejected and that of ZA-0001 accepted.
var answered = []string{
	"ZA-0001 high likely exploitable", "ZA-0002 medium needs_review compile_failure", "ZA-0003 low likely no_poc",
	"ZA-0004 high confirmed rejected", "ZA-0005 high confirmed exploitable",
}

const (
	accept = `{"answer": "accept"}`
	reject = `{"answer": "reject"}`
)
