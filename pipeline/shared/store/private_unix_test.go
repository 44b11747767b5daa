//go:build unix

package store

import (
	"os"
	"path/filepath"
	"testing"

	"auditdesk/model"
)

func TestTheFoldersOfAPrivateFileArePrivate(t *testing.T) {
	dir := t.TempDir()
	if err := Replace(dir, model.File{Path: "findings/C-01/ISSUE.md", Withheld: model.OwnerOnly}); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"findings", "findings/C-01", "findings/C-01/ISSUE.md"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}
