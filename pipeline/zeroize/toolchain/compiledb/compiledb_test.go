package compiledb

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"auditdesk/configs"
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
	if db.Entries != 9 || len(db.Units) != 4 {
		t.Fatalf("got %+v", db)
	}
	want := zeroize.Unit{
		File: filepath.Join(repo, "a.c"), Directory: repo, Language: zeroize.C, Hash: db.Units[0].Hash,
		Arguments: []string{"cc", `-DNAME="a b"`, "-DF(x)=$(x)", "-DG=(1<<2)", "-c", "a.c"},
	}
	if diff := cmp.Diff(want, db.Units[0]); diff != "" {
		t.Error(diff)
	}
}

func TestEveryEntryIsChosenExcludedOrAGap(t *testing.T) {
	db, _ := load(t, database)
	got := db.Select(configs.Zeroize{Languages: []zeroize.Language{zeroize.CPP}, MaxTUs: 1, Exclude: zeroize.Globs{"*.S"}})
	if len(got.Chosen) != 1 || filepath.Base(got.Chosen[0].File) != "b.CPP" || !slices.Equal(got.TUExcluded, []string{"start.S"}) {
		t.Errorf("got %+v", got)
	}
	if diff := cmp.Diff([]string{
		"a.c: entry 8 has a command with an open quote", "a.c: entry 9 has neither command nor arguments",
		"entry 10 is not an object with a file and a command: 7", "gone.c: it does not exist",
		"a.c: c is not among the languages asked for", "a.c: c is not among the languages asked for", "a.c: max_tus is 1",
	}, got.TUSkipped); diff != "" {
		t.Error(diff)
	}
}

func TestADatabaseOfAnotherCopyIsMappedOrRefused(t *testing.T) {
	entry := func(directory, file, flags string) string {
		return `{"directory": "TOP/` + directory + `", "file": "` + file + `", "command": "cc ` + flags + `"}`
	}
	for name, c := range map[string]struct{ repo, entries, want string }{
		"the original is there": {
			"new", entry("old", "src/a.c", "-Iinclude -I TOP/old/src"), "new/src/a.c in new: -Inew/include -I new/src",
		},
		"it is gone":            {"new", entry("gone", "TOP/gone/src/a.c", "-isystem/usr/x"), "new/src/a.c in new: -isystem/usr/x"},
		"no build folder":       {"new", entry("old/build", "../src/a.c", "-I../include"), "new/src/a.c in new: -Inew/include"},
		"built out of the tree": {"new", entry("out", "../old/src/a.c", "-I../old/include -I."), "new/src/a.c in out: -Inew/include -Iout"},
		"a part is audited":     {"new/src", entry("old", "src/a.c", "-Iinclude"), "new/src/a.c in new: -Inew/include"},
		"a forced header":       {"new", entry("old", "src/a.c", "-include a.h"), "new/src/a.c in new: -include a.h"},
		"a response file":       {"new", entry("old", "src/a.c", "@flags"), "src/a.c: its response file was made for another copy"},
		"another project":       {"new", entry("old", "other.c", ""), "describes another tree"},
		"a namesake elsewhere":  {"new", entry("old", "src/a.c", "-g") + "," + entry("new", "src/a.c", "-g"), "old/src/a.c in old: -g"},
	} {
		top := t.TempDir()
		err := os.CopyFS(top, fstest.MapFS{
			"old/src/a.c": {}, "old/other.c": {}, "old/build/a.o": {}, "out/a.o": {}, "new/src/a.c": {}, "new/include/a.h": {},
			Name: {Data: []byte("[" + strings.ReplaceAll(c.entries, "TOP", top) + "]")},
		})
		if err != nil {
			t.Fatal(err)
		}
		db, err := Load(filepath.Join(top, Name), filepath.Join(top, c.repo))
		got := fmt.Sprint(err, db.Unusable)
		if len(db.Units) > 0 {
			got = db.Units[0].File + " in " + db.Units[0].Directory + ": " + strings.Join(db.Units[0].Arguments[1:], " ")
		}
		if got = strings.ReplaceAll(got, top+"/", ""); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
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

func FuzzParse(f *testing.F) {
	f.Add(`{"directory": ".", "file": "compiledb.go", "command": "c++ -x c 'a b' \\\""}`)
	f.Fuzz(func(t *testing.T, entry string) {
		if unit, err := parse([]byte(entry), "."); err == nil && len(unit.Arguments) == 0 {
			t.Errorf("got %+v", unit)
		}
	})
}

func TestSourcesWithoutAnEntryAreNamed(t *testing.T) {
	db, repo := load(t, database)
	more := fstest.MapFS{
		"src/new.c": {}, "src/new.h": {}, "win/io.cpp": {}, "vendor/z.c": {}, ".cache/x.c": {},
		"out/CMakeCache.txt": {}, "out/probe.c": {}, "work/preflight.json": {}, "work/poc/poc_za_0001.c": {},
	}
	if err := os.CopyFS(repo, more); err != nil {
		t.Fatal(err)
	}
	got, err := db.Unlisted(t.Context(), zeroize.Globs{"vendor"})
	if want := []string{"src/new.c", "win/io.cpp"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}
