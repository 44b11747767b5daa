package assess_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"auditdesk/model/assess"
	"auditdesk/ui/app/uitest"
	assessui "auditdesk/ui/assess"
)

// repo is a copy of a sample that has another collector's measurements, with everything but .assess in git's index.
type repo struct {
	t   *testing.T
	dir string
}

func sample(t *testing.T) repo {
	t.Helper()
	r := unversioned(t)
	r.git("init", "-q", "--template=")
	r.git("add", "--", ".", ":!.assess")
	return r
}

func unversioned(t *testing.T) repo {
	return repo{t, filepath.Join(uitest.Copy(t, "assess", "imported"), "payouts")}
}

func (r repo) git(args ...string) string {
	r.t.Helper()
	out, err := exec.Command("git", append([]string{"-C", r.dir, "-c", "user.name=firm-a", "-c", "user.email=a@example.com"}, args...)...).
		CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r repo) path(name string) string { return filepath.Join(r.dir, ".assess", name) }

func (r repo) read(name string) string {
	r.t.Helper()
	data, err := os.ReadFile(r.path(name))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(data)
}

func (r repo) write(name, content string) string {
	r.t.Helper()
	if err := os.WriteFile(r.path(name), []byte(content), 0o644); err != nil {
		r.t.Fatal(err)
	}
	return r.path(name)
}

// edit replaces the first occurrence of a text.
func (r repo) edit(name, old, with string) {
	r.t.Helper()
	holds(r.t, r.read(name), old)
	r.write(name, strings.Replace(r.read(name), old, with, 1))
}

func (r repo) remove(name string) {
	r.t.Helper()
	if err := os.Remove(r.path(name)); err != nil {
		r.t.Fatal(err)
	}
}

// patch changes the context as a JSON merge patch does: objects merge, and null removes a key.
func (r repo) patch(change string) {
	r.t.Helper()
	r.write(assess.ContextFile, string(merge(r.t, []byte(r.read(assess.ContextFile)), []byte(change))))
}

func merge(t *testing.T, base, change json.RawMessage) json.RawMessage {
	var into, from map[string]json.RawMessage
	if !json.Valid(change) {
		t.Fatalf("not JSON: %s", change)
	}
	if json.Unmarshal(base, &into) != nil || json.Unmarshal(change, &from) != nil || into == nil {
		return change
	}
	for key, value := range from {
		if into[key] = merge(t, into[key], value); string(value) == "null" {
			delete(into, key)
		}
	}
	merged, _ := json.Marshal(into)
	return merged
}

func (r repo) run(stdin string, flags ...string) uitest.Result {
	r.t.Helper()
	return uitest.Batch(r.t, stdin, append([]string{"assess", r.dir}, flags...), assessui.Entry())
}

// report accepts the suggestions and returns what was written.
func (r repo) report(flags ...string) string {
	r.t.Helper()
	if result := r.run("", append(flags, "--batch", "--yes")...); result.Status != 0 {
		r.t.Fatalf("status %d\n%s", result.Status, result.Stderr)
	}
	r.readBack()
	return r.read(assess.ReportFile)
}

func (r repo) actions() []assess.Action {
	r.t.Helper()
	var file assess.Actions
	if err := json.Unmarshal([]byte(r.read(assess.ActionsFile)), &file); err != nil {
		r.t.Fatal(err)
	}
	return file.Actions
}

// holds checks for each text or, after a "!", for its absence.
func holds(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if absent, negated := strings.CutPrefix(text, "!"); strings.Contains(got, absent) == negated {
			t.Errorf("want %q", text)
			defer t.Log(got)
			return
		}
	}
}
