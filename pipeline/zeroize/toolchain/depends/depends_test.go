package depends

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"auditdesk/pipeline/zeroize/toolchain/clang"
)

func write(t *testing.T, repo, name, text string) {
	t.Helper()
	path := filepath.Join(repo, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func project(t *testing.T) (repo string, unit clang.Unit) {
	t.Helper()
	repo = t.TempDir()
	write(t, repo, "src/a.c", "#include \"wipe.h\"\n#if __has_include(<local/config.h>)\n#endif\n#include \"generated.h\"\n")
	write(t, repo, "second/wipe.h", "#include \"../deep.h\"\n#include \"wipe.h\"\n")
	write(t, repo, "deep.h", "int a;\n")
	flags := []string{"-Ifirst", "-I" + repo + "/second", "-Xclang", "-include", "-Xclang", "forced.h"}
	return repo, clang.Unit{Dir: repo, File: filepath.Join(repo, "src/a.c"), Flags: flags}
}

func TestTheDigestFollowsWhatTheCompilerWouldRead(t *testing.T) {
	for name, matters := range map[string]bool{
		"src/a.c": true, "deep.h": true, "first/wipe.h": true, "src/wipe.h": true, "second/local/config.h": true,
		"first/generated.h": true, "forced.h": true, "by-macro.h": true, "src/b.c": false, "first/other.h": false,
	} {
		repo, unit := project(t)
		before := Take(repo).Of(unit, []string{"by-macro.h"})
		write(t, repo, name, "int b;\n")
		if after := Take(repo).Of(unit, []string{"by-macro.h"}); (after.Digest != before.Digest) != matters {
			t.Errorf("writing %s: the digest should change: %v", name, matters)
		}
	}
}

func TestTheDigestIsTheSameInAnyFolder(t *testing.T) {
	here, unit := project(t)
	there, copied := project(t)
	if Take(here).Of(unit, nil).Digest != Take(there).Of(copied, nil).Digest {
		t.Error("two copies of a tree differ")
	}
}

func TestAnEditDuringTheSnapshotIsNoticed(t *testing.T) {
	repo, unit := project(t)
	snapshot := Take(repo)
	inputs := snapshot.Of(unit, nil)
	if snapshot.Raced(inputs) {
		t.Error("nothing was edited")
	}
	if err := os.Chtimes(repo+"/deep.h", time.Time{}, time.Now()); err != nil || !snapshot.Raced(inputs) {
		t.Errorf("the edit was missed: %v", err)
	}
}

func TestMakeRulesAreRead(t *testing.T) {
	got := prerequisites("unit: a.c my\\ dir/a\\#.h \\\n  $$b.h\n")
	if !slices.Equal(got, []string{"a.c", "my dir/a#.h", "$b.h"}) {
		t.Errorf("got %q", got)
	}
}
