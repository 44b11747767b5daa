package git_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"auditdesk/pipeline/campaigns/campaigntest"
	"auditdesk/pipeline/shared/git"
)

func repository(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := campaigntest.Dir(t)
	campaigntest.Git(t, dir, "init", "-q", "-b", "main")
	campaigntest.Write(t, dir, files)
	campaigntest.Commit(t, dir)
	return dir
}

func TestARepositoryChoosesNoProgram(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the programs here are shell commands")
	}
	dir := repository(t, map[string]string{".gitattributes": "*.txt filter=a=b\n", "note.txt": "one\n"})
	mark := filepath.Join(t.TempDir(), "ran")
	campaigntest.Git(t, dir, "config", "filter.a=b.clean", "touch "+mark+"; cat")
	campaigntest.Git(t, dir, "config", "filter.a=b.required", "true")
	campaigntest.Git(t, dir, "config", "core.fsmonitor", "touch "+mark+"; false")
	// Of the same size, so that git has to read the file to see the change.
	campaigntest.Write(t, dir, map[string]string{"note.txt": "two\n"})

	out, err := git.Run(t.Context(), dir, "status", "--porcelain", "--ignore-submodules=all")
	if string(out) != " M note.txt\n" || err != nil {
		t.Errorf("status gives %q, %v", out, err)
	}
	if _, err := os.Stat(mark); err == nil {
		t.Fatal("the repository's program ran")
	}
	campaigntest.Git(t, dir, "status")
	if _, err := os.Stat(mark); err != nil {
		t.Error("plain git does not run it either, so this test shows nothing")
	}
}

func TestTheCallersRepositoryIsNotRead(t *testing.T) {
	ours := repository(t, map[string]string{"ours.txt": ""})
	callers := repository(t, map[string]string{"callers.txt": ""})
	t.Setenv("GIT_DIR", filepath.Join(callers, ".git"))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(callers, ".git", "index"))
	if out, err := git.Run(t.Context(), ours, "ls-files"); string(out) != "ours.txt\n" {
		t.Errorf("ls-files gives %q, %v", out, err)
	}
	if _, err := git.Run(t.Context(), t.TempDir(), "ls-files"); !errors.Is(err, git.ErrNoRepository) {
		t.Errorf("outside a repository: %v", err)
	}
}

func TestStreamReportsTheReadersErrorOrGits(t *testing.T) {
	enough := errors.New("enough")
	err := git.Stream(t.Context(), t.TempDir(), nil, func(io.Reader) error { return enough }, "version")
	if !errors.Is(err, enough) {
		t.Errorf("the reader's error became %v", err)
	}
	err = git.Stream(t.Context(), t.TempDir(), nil, func(io.Reader) error { return nil }, "log")
	if !errors.Is(err, git.ErrNoRepository) {
		t.Errorf("git's error became %v", err)
	}
}
