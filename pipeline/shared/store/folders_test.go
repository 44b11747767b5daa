package store

import (
	"os"
	"path/filepath"
	"testing"

	"auditdesk/model"
)

func TestEachOfSeveralFoldersHasItsOwnLog(t *testing.T) {
	both := Folders{Dir: t.TempDir(), Parts: []string{"a", "b"}, Mode: 0o755}
	release, err := both.Lock()
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	lines := []model.Decision{
		{ID: "1", Kind: "k", Subjects: []model.Subject{{ID: "a/H-1"}}, Answer: "yes"},
		{ID: "2", Kind: "k", Subjects: []model.Subject{{ID: "b/H-1"}}, Answer: "no"},
		{ID: "3", Kind: model.Undo, Undoes: []string{"2"}},
	}
	if err := both.AppendLog(lines, lines); err != nil {
		t.Fatal(err)
	}
	a, _, _ := ReadLog(filepath.Join(both.Dir, "a"))
	b, _, _ := ReadLog(filepath.Join(both.Dir, "b"))
	if len(a) != 1 || a[0].Subjects[0].ID != "H-1" || len(b) != 2 || b[1].Kind != model.Undo {
		t.Errorf("a has %+v, and b %+v", a, b)
	}
	all, _, _ := both.ReadLog()
	answers := model.Fold(all...)
	if d, _ := answers.Within("a").Lookup("k", model.Subject{ID: "H-1"}); d.Answer != "yes" || len(answers.All()) != 1 {
		t.Errorf("the answers are %+v", answers.All())
	}
}

func TestAFolderThatIsNoLongerWrittenLosesItsFiles(t *testing.T) {
	folders := Folders{Dir: t.TempDir(), Parts: []string{"a"}, Others: []string{"b"}, Mode: 0o755}
	kept, dropped := model.File{Path: "a/x/1", Data: []byte("1")}, model.File{Path: "b/2", Data: []byte("2")}
	for _, files := range [][]model.File{{kept, dropped}, {kept}} {
		changes, err := folders.Plan(files, false)
		if err == nil {
			err = folders.Commit(changes)
		}
		if err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(filepath.Join(folders.Dir, "b", "2")); (err == nil) != (len(files) == 2) {
			t.Errorf("after writing %d files, b/2: %v", len(files), err)
		}
	}
	alone, err := Plan(filepath.Join(folders.Dir, "a"), []model.File{{Path: "x/1", Data: []byte("new")}}, false)
	if err != nil || alone[0].Edited || alone[0].State != model.FileChanged {
		t.Errorf("by itself the folder is planned as %+v, %v", alone, err)
	}
}
