//go:build unix

package installed

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestNoSearchLeadsIntoTheAuditedTree(t *testing.T) {
	top, program := t.TempDir(), &fstest.MapFile{Mode: 0o755}
	err := os.CopyFS(top, fstest.MapFS{"tree/cc": program, "tree/bin/cc": program, "own/cc": program, "links/other": program})
	if err := errors.Join(err, os.Symlink(top+"/tree/bin", top+"/door"), os.Symlink(top+"/tree/cc", top+"/links/cc")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(top + "/tree")
	t.Setenv("PATH", strings.ReplaceAll(":.:bin:@/tree/bin:@/door:@/links:@/own", "@", top))
	t.Setenv("LD_LIBRARY_PATH", ":lib")
	outside := Outside{"", top + "/tree"}
	if path, err := outside.Find("cc"); path != top+"/own/cc" {
		t.Errorf("found %s, %v", path, err)
	}
	if path, err := outside.Find("./cc"); path != top+"/tree/cc" {
		t.Errorf("the program that the user named is %s, %v", path, err)
	}
	if got := outside.Variables("PATH", "LD_LIBRARY_PATH"); !slices.Equal(got, []string{"PATH=" + top + "/links:" + top + "/own"}) {
		t.Errorf("the search paths are %q", got)
	}
}

func TestFilesOfAnInstallationLeaveOutData(t *testing.T) {
	prefix := t.TempDir()
	if err := os.CopyFS(prefix, fstest.MapFS{"bin/cc": {}, "lib/libc.so": {}, "share/keyring": {}, "notes.txt": {}}); err != nil {
		t.Fatal(err)
	}
	files := Files(filepath.Join(prefix, "bin/cc"))
	slices.Sort(files)
	if want := []string{prefix + "/bin", prefix + "/bin/cc", prefix + "/lib"}; !slices.Equal(slices.Compact(files), want) {
		t.Errorf("got %q", files)
	}
}
