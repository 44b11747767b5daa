package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"auditdesk/model"
)

const stored = "../../../testdata/stored/v1"

func TestStoredLogOpens(t *testing.T) {
	clean := get(t, stored, LogName)
	for name, log := range map[string]string{
		"clean":         clean,
		"windows":       "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines":   "\n" + strings.ReplaceAll(clean, "\n", " \n\n"),
		"no last break": strings.TrimSpace(clean),
		"merged twice":  "<<<<<<< ours\n" + clean + "||||||| base\n=======\n" + clean + ">>>>>>> theirs\n",
	} {
		lines, warnings, err := ParseLog(name, []byte(log))
		answers := model.Fold(lines...)
		standing := answers.All()
		if err != nil || len(warnings) > 0 || len(standing) != 1 || standing[0].Answer != "merge" ||
			standing[0].Note != "one missing check" {
			t.Fatalf("%s: %+v, %v, %v", name, standing, warnings, err)
		}
		skipped := model.Key("pair", model.Subject{ID: "firm-b/M-03"}, model.Subject{ID: "firm-a/H-02"})
		if !answers.Skipped(skipped) || answers.PendingNote(skipped) != "ask the author" {
			t.Errorf("%s: the skip is lost", name)
		}
	}
}

func TestATornLineCostsOnlyItself(t *testing.T) {
	const first, second = `{"kind":"k","answer":"a"}` + "\n", `{"version":1,"kind":"l","note":"é\u2028 \"x\"","answer":"b"}`
	for cut := 1; cut < len(second); cut++ {
		dir := t.TempDir()
		put(t, dir, LogName, first+second[:cut])
		if err := AppendLog(dir, []model.Decision{{Kind: "m", Answer: "c"}}); err != nil {
			t.Fatal(err)
		}
		lines, warnings, err := ReadLog(dir)
		if err != nil || len(lines) != 2 || lines[0].Kind != "k" || lines[1].Kind != "m" || len(warnings) != 1 {
			t.Fatalf("cut at %d: %+v, %v, %v", cut, lines, warnings, err)
		}
	}
}

func TestALineByHandOutranksThoseAbove(t *testing.T) {
	lines, _, err := ParseLog("log", []byte(`{"id":"x","kind":"k","answer":"a"}`+"\n"+`{"kind":"k","answer":"b"}`))
	if d, _ := model.Fold(lines...).Lookup("k"); err != nil || d.Answer != "b" {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestABrokenLogIsRefusedAndLeftAlone(t *testing.T) {
	for log, want := range map[string]string{
		"\n" + `{"version":2,"kind":{}}`: "line 2 was written by a newer auditdesk",
		"merge them":                     "line 1 is not a decision",
		`{"answer":"a"}`:                 `line 1 has no "kind"`,
		`{"kind":"a"}{"kind":"b"}`:       "line 1 goes on after",
		"\xff\xfe{\x00":                  "Save it as UTF-8",
	} {
		dir := t.TempDir()
		put(t, dir, LogName, log)
		if _, _, err := ReadLog(dir); err == nil || !strings.Contains(err.Error(), want) || get(t, dir, LogName) != log {
			t.Errorf("%q: got %v, want %s", log, err, want)
		}
	}
}

func TestALinkedLogIsNotFollowed(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	put(t, outside, "other", "")
	if err := os.Symlink(filepath.Join(outside, "other"), filepath.Join(dir, LogName)); err != nil {
		t.Skip(err)
	}
	if err := AppendLog(dir, []model.Decision{{Kind: "k"}}); err == nil || get(t, outside, "other") != "" {
		t.Errorf("the link was followed: %v", err)
	}
}

func FuzzLog(f *testing.F) {
	f.Add([]byte(get(f, stored, LogName)))
	f.Fuzz(func(t *testing.T, data []byte) {
		lines, _, _ := ParseLog("log", data)
		seen := map[string]bool{}
		for _, d := range model.Fold(lines...).All() {
			if seen[d.Key()] || d.ID == "" {
				t.Fatalf("two answers stand for %q, or one has no id", d.Key())
			}
			seen[d.Key()] = true
		}
	})
}
