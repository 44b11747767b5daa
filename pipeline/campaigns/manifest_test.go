package campaigns

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model/campaigns"
)

func write(t *testing.T, content string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, campaigns.ManifestFile), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestVersion1OpensAndMoves(t *testing.T) {
	const out = "../../testdata/campaigns"
	m, err := ReadManifest(out)
	if err != nil {
		t.Fatal(err)
	}
	if m.Campaigns.Rules().Pot != 250050 || m.Campaigns.SeverityPoints.Critical != 40 || !m.Dedup.MergeSimilar {
		t.Errorf("%+v", m)
	}
	file, err := m.File(out)
	if err != nil {
		t.Fatal(err)
	}
	moved := write(t, string(file.Data))
	again, err := ReadManifest(moved)
	m.Paths = []string{filepath.Join(moved, "../demo/campaigns/audit_review")}
	if diff := cmp.Diff(m, again); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestRefusals(t *testing.T) {
	for content, want := range map[string]string{
		"version: 2\npaths: {a: b}":       "written by a newer auditdesk",
		"version: 1":                      "lacks its version or its paths",
		"version: 1\npaths: [a]\npot: -1": "must be positive",
		"version: 1\npaths: [a\n":         "cannot be read",
	} {
		if _, err := ReadManifest(write(t, content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", content, err)
		}
	}
	if _, err := ReadManifest(t.TempDir()); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}
