package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"auditdesk/model"
)

func put(t testing.TB, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func get(t testing.TB, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return string(data)
}

// files takes pairs of path and content.
func files(pairs ...string) (all []model.File) {
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, model.File{Path: pairs[i], Data: []byte(pairs[i+1])})
	}
	return all
}

func plan(t *testing.T, dir, want string, result []model.File) []model.Change {
	t.Helper()
	changes, err := Plan(dir, result, false)
	var got []string
	for _, change := range changes {
		got = append(got, change.Path+" "+change.Label())
	}
	if err != nil || strings.Join(got, "; ") != want {
		t.Fatalf("plan is %q, %v; want %q", got, err, want)
	}
	return changes
}

func commit(t *testing.T, dir string, changes []model.Change) {
	t.Helper()
	if err := Commit(dir, changes); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyOurOwnFilesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "theirs", "x")
	commit(t, dir, plan(t, dir, "a new; d/b new; e/c new; w new", files("a", "1", "d/b", "2", "e/c", "3", "w", "4\n")))
	put(t, dir, "e/c", "edited")
	put(t, dir, "w", "4\r\n")
	commit(t, dir, plan(t, dir, "a changed; w changed; d/b stale; e/c stale, kept", files("a", "5", "w", "4\n")))
	if _, err := os.Stat(filepath.Join(dir, "d")); err == nil || get(t, dir, "e/c") != "edited" || get(t, dir, "theirs") != "x" ||
		get(t, dir, "a") != "5" {
		t.Error("the wrong files were kept")
	}
	plan(t, dir, "theirs edited; a stale; e/c stale, kept; w stale", files("theirs", "y"))
}

func TestAnInterruptedRemovalIsFinished(t *testing.T) {
	dir := t.TempDir()
	commit(t, dir, plan(t, dir, "a new; d/b new", files("a", "1", "d/b", "2")))
	if err := os.Remove(filepath.Join(dir, "d/b")); err != nil {
		t.Fatal(err)
	}
	commit(t, dir, plan(t, dir, "a unchanged", files("a", "1")))
	if _, err := os.Stat(filepath.Join(dir, "d")); err == nil || strings.Contains(get(t, dir, manifestName), "d/b") {
		t.Error("the empty folder or the file's record is left")
	}
}

func TestStoredManifestOpens(t *testing.T) {
	plan(t, stored, "report.md changed", files("report.md", "new"))
}

func TestAFailedWriteLeavesNothingThatLooksEdited(t *testing.T) {
	dir := t.TempDir()
	commit(t, dir, plan(t, dir, "a new; z new", files("a", "1", "z", "1")))
	result := files("a", "2", "m", "2", "z", "2")
	changes := plan(t, dir, "a changed; m new; z changed", result)
	// A folder in the way stops the renames halfway.
	put(t, dir, "m/blocker", "")
	if err := Commit(dir, changes); err == nil || get(t, dir, "a") != "2" || get(t, dir, "z") != "1" {
		t.Fatalf("the write did not stop halfway: %v", err)
	}
	if err := os.RemoveAll(filepath.Join(dir, "m")); err != nil {
		t.Fatal(err)
	}
	plan(t, dir, "a changed; z changed", files("a", "3", "z", "3"))
}

func TestNoPathLeadsOutOfTheFolder(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "out")
	put(t, parent, "victim", "# Report\n")
	put(t, dir, manifestName, strings.ReplaceAll(get(t, stored, manifestName), "report.md", "../victim"))
	commit(t, dir, plan(t, dir, "", nil))
	if _, err := Plan(dir, files("../victim", "x"), false); err == nil {
		t.Error("a path outside was planned")
	}
	if err := os.Symlink(parent, filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	if err := Replace(dir, files("link/victim", "x")...); err == nil || get(t, parent, "victim") != "# Report\n" {
		t.Errorf("a link was followed: %v", err)
	}
}

func TestANewerManifestIsRefused(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, manifestName, `{"version": 2, "files": []}`)
	if _, err := Plan(dir, nil, false); err == nil || !strings.Contains(err.Error(), "newer auditdesk") {
		t.Errorf("got %v", err)
	}
}

func TestLockKeepsOthersOutAndSweepsUp(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, stagingPrefix+"killed/0", "half")
	release, err := Lock(dir, 0o755)
	if entries, _ := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Fatalf("%v, left %v", err, entries)
	}
	if _, err := Lock(dir, 0o755); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Fatalf("a second lock gave %v", err)
	}
	release()
	if release, err = Lock(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	release()
}
