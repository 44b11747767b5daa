package compiledb

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model/zeroize"
)

const database = `[
 {"directory": "..", "file": "a.c", "command": "cc -DNAME=\"\\\"a b\\\"\" '-DF(x)=$(x)' -DG=(1<<2) -c a.c"},
 {"directory": ".", "file": "../a.c", "arguments": ["cc", "-DOTHER", "-c", "../a.c"]},
 {"directory": ".", "file": "../a.c", "arguments": ["cc", "-DOTHER", "-c", "../a.c"]},
 {"directory": "..", "file": "b.CPP", "command": "c++ -c b.CPP"},
 {"directory": "..", "file": "a.c", "command": "cc -x c++ -c a.c"},
 {"directory": "..", "file": "start.S", "command": "cc -c start.S"},
 {"directory": "..", "file": "gone.c", "command": "cc -c gone.c"},
 {"directory": "..", "file": "a.c", "command": "cc \"-c a.c"},
 {"directory": "..", "file": "a.c"},
 7
]`

func project(t *testing.T, db string) (repo string) {
	t.Helper()
	repo = t.TempDir()
	if err := os.CopyFS(repo, fstest.MapFS{"a.c": {}, "b.CPP": {}, "start.S": {}, "build/" + Name: {Data: []byte(db)}}); err != nil {
		t.Fatal(err)
	}
	return repo
}

func load(t *testing.T, db string) (DB, string) {
	t.Helper()
	repo := project(t, db)
	loaded, err := Load(Find(repo), repo)
	if err != nil {
		t.Fatal(err)
	}
	return loaded, repo
}

func TestLoad(t *testing.T) {
	db, repo := load(t, database)
	if db.Entries != 10 || len(db.Units) != 4 {
		t.Fatalf("got %+v", db)
	}
	want := zeroize.Unit{
		File: filepath.Join(repo, "a.c"), Directory: repo, Language: zeroize.C, Hash: db.Units[0].Hash,
		Arguments: []string{"cc", `-DNAME="a b"`, "-DF(x)=$(x)", "-DG=(1<<2)", "-c", "a.c"},
	}
	if diff := cmp.Diff(want, db.Units[0]); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{
		"entry 3: a.c repeats an earlier entry", "entry 6: start.S is neither C nor C++", "entry 7: gone.c does not exist",
		"entry 8: the command for a.c has an open quote", "entry 9: a.c has neither command nor arguments",
		"entry 10: is not an object with a file and a command: 7",
	}, db.Skipped); diff != "" {
		t.Error(diff)
	}
	if got := db.Select([]zeroize.Language{zeroize.CPP}, 1); len(got) != 1 || filepath.Base(got[0].File) != "b.CPP" {
		t.Errorf("the limit does not come after the language: %+v", got)
	}
}

func TestHashesAreUniqueAndTheSameInAnyFolder(t *testing.T) {
	here, _ := load(t, database)
	there, _ := load(t, "\ufeff"+strings.ReplaceAll(database, "\n", "\r\n"))
	seen := map[string]bool{}
	for i, unit := range here.Units {
		if seen[unit.Hash] || unit.Hash != there.Units[i].Hash || !regexp.MustCompile(`^[0-9a-f]{8}$`).MatchString(unit.Hash) {
			t.Errorf("unit %d has the hashes %s and %s", i, unit.Hash, there.Units[i].Hash)
		}
		seen[unit.Hash] = true
	}
}

func TestABrokenDatabaseIsNamed(t *testing.T) {
	for db, want := range map[string]string{"[\n{": "not valid JSON at line 2", `{"file": "a.c"}`: "unexpected object"} {
		repo := project(t, db)
		if _, err := Load(Find(repo), repo); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), Name) {
			t.Errorf("%s: got %v", db, err)
		}
	}
	if got := Find(t.TempDir()); got != "" {
		t.Errorf("found %s in an empty folder", got)
	}
}

func FuzzResolve(f *testing.F) {
	f.Add(`{"directory": ".", "file": "compiledb.go", "command": "c++ -x c 'a b' \\\""}`)
	f.Fuzz(func(t *testing.T, entry string) {
		if unit, err := resolve([]byte(entry), "."); err == nil && (len(unit.Arguments) == 0 || unit.Language == "") {
			t.Errorf("got %+v", unit)
		}
	})
}
