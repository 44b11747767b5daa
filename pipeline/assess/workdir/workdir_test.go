package workdir

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"auditdesk/model/assess"
)

func TestClean(t *testing.T) {
	f := Folder{Repo: t.TempDir()}
	for typed, want := range map[string]string{
		"see " + filepath.Join(f.Repo, "a.go"): "see a.go",
		`in /home/a/b.go or C:\Users\a\c.go`:   "in …/b.go or …/c.go",
		"GET /api/v1 at https://a.test/tmp/b":  "GET /api/v1 at https://a.test/tmp/b",
		"a\r\n\x1b\u202eb":                     "a b",
		"a " + assess.FindingsHeading:          "a",
	} {
		if got := f.Clean(typed); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestALinkCannotLeadOutOfTheRepository(t *testing.T) {
	repo := t.TempDir()
	outside, _ := filepath.Abs("../../../testdata/assess/imported/payouts/.assess")
	if err := os.Symlink(outside, filepath.Join(repo, ".assess")); err != nil {
		t.Skip(err)
	}
	if _, err := Locate(t.Context(), Target{Repo: repo}); err == nil || !strings.Contains(err.Error(), "leads outside") {
		t.Errorf("got %v", err)
	}
}

func FuzzReaders(f *testing.F) {
	f.Add(
		[]byte(
			`{"artifact_schema_version": "1", "derived_findings": [], "attention": [], "prescribed_actions": [],
		"keyhole_summary": {"summary_text": "a"},
		"findings_markdown": "` + assess.FindingsHeading + `", "instruction_files": {"/a/b": {"grade": "A"}}}`,
		),
	)
	f.Add([]byte("layers: [{layer: 6, status: present}]\naddressed: [{path: a, reason: b}]"))
	f.Add([]byte(`{"schema": 2, "actions": [{"action": "a", "status": "done"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		folder := Folder{Repo: "repo"}
		if c, err := decodeContext("context", data); err == nil {
			folder.cleaner().context(c)
		}
		card, _, err := folder.decodeSupplied("card", data, &assess.Context{})
		if err == nil && assess.Stored(card.Layers, assess.CoverageLayer).Status == assess.Present {
			t.Error("a capped layer is Present")
		}
		if file, err := decodeActions("actions", data); err == nil && file.Actions == nil {
			t.Error("want an error or a list of actions")
		}
		if clean := folder.Clean(string(data)); strings.Contains(clean, assess.FindingsHeading) || strings.ContainsAny(clean, "\n\x1b") {
			t.Errorf("not clean: %q", clean)
		}
	})
}
