// Package campaigntest lays out campaigns and git repositories for tests.
package campaigntest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"auditdesk/model/campaigns"
)

// Dir returns a temporary folder without a symbolic link in its path.
func Dir(tb testing.TB) string {
	tb.Helper()
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	return dir
}

// Write creates files under dir, by their paths with forward slashes.
func Write(tb testing.TB, dir string, files map[string]string) {
	tb.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
}

// Campaign writes a campaign to dir, with a confirmed High finding H-01, H-02… for each title.
func Campaign(tb testing.TB, dir string, titles ...string) {
	tb.Helper()
	files := map[string]string{campaigns.StateFile: "**Commit:** 4f2a9c1\n"}
	for i, title := range titles {
		id := fmt.Sprintf("H-%02d", i+1)
		files["findings/"+id+"/RESULT"] = id + "|Confirmed|High|High|5|High|High|" + title + "\n"
		files["findings/"+id+"/ISSUE.md"] = "# " + title + "\n\n**Severity:** High\n"
	}
	Write(tb, dir, files)
}

// Link makes a symbolic link, or skips the test on a system that has none.
func Link(tb testing.TB, target, name string) {
	tb.Helper()
	if err := os.Symlink(target, name); err != nil {
		tb.Skip(err)
	}
}

// Git runs git in dir, apart from the user's configuration. Without git it skips the test, except in CI.
func Git(tb testing.TB, dir string, args ...string) {
	tb.Helper()
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		tb.Skip(err)
	}
	command := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir = dir
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	if out, err := command.CombinedOutput(); err != nil {
		tb.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// Commit records everything in dir.
func Commit(tb testing.TB, dir string) {
	tb.Helper()
	Git(tb, dir, "add", "-A")
	Git(tb, dir, "commit", "-qm", "Add campaigns")
}

// Branch commits a campaign on a new branch from main, and returns to main.
func Branch(tb testing.TB, repo, branch, path string, titles ...string) {
	tb.Helper()
	Git(tb, repo, "switch", "-qc", branch)
	Campaign(tb, filepath.Join(repo, path), titles...)
	Commit(tb, repo)
	Git(tb, repo, "switch", "-q", "main")
}
