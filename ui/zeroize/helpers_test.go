package zeroize

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model/zero"
	"auditdesk/ui/uitest"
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

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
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

func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	if err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = read(t, filepath.Join(dir, name))
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func findingsIn(t *testing.T, dir string) []zero.Finding {
	t.Helper()
	return decoded[struct{ Findings []zero.Finding }](t, read(t, filepath.Join(dir, zero.FindingsFile))).Findings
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
	}](t, read(t, filepath.Join(dir, zero.StateFile))).Phase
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
