package buildsystem

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"auditdesk/pipeline/zeroize/sandbox/sandboxtest"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
	"auditdesk/pipeline/zeroize/toolchain/installed"
)

func project(t *testing.T, files map[string]string) string {
	t.Helper()
	sandboxtest.Need(t)
	tree := fstest.MapFS{"src/a.c": {Data: []byte("#include \"config.h\"\nint main(void) { return SIZE + (int)strlen(\"\"); }\n")}}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	repo := t.TempDir()
	if err := os.CopyFS(repo, tree); err != nil {
		t.Fatal(err)
	}
	return repo
}

func listing(t *testing.T, repo string) []string {
	t.Helper()
	top, _ := filepath.Glob(repo + "/*")
	below, _ := filepath.Glob(repo + "/*/*")
	return append(top, below...)
}

func TestEachSystemGivesADatabaseThatCompiles(t *testing.T) {
	t.Parallel()
	const config = "#include <string.h>\n#define SIZE 1\n"
	for name, files := range map[string]map[string]string{
		"cmake": {"config.h.in": config, "CMakeLists.txt": "cmake_minimum_required(VERSION 3.10)\nproject(p C)\n" +
			"configure_file(config.h.in config.h)\nadd_executable(a src/a.c)\ntarget_include_directories(a PRIVATE ${CMAKE_BINARY_DIR})\n"},
		"meson": {
			"src/config.h": "#ifndef SIZE\n#error the precompiled header is missing\n#endif\n", "pch/all.h": config,
			"meson.build": "project('p', 'c')\nexecutable('a', 'src/a.c', c_pch: 'pch/all.h')\n",
		},
		"make": {"config.h.in": config, "src/a.o": "of an earlier build", "Makefile": "CFLAGS = -O3 -I.\n" +
			"a: src/a.o\n\t$(CC) -o $@ $^\nsrc/a.o: config.h\nconfig.h:\n\tcp config.h.in $@\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clangtest.Need(t, name)
			repo, dir := project(t, files), filepath.Join(t.TempDir(), "made")
			before := listing(t, repo)
			system, _ := Detect(repo, nil)
			if err := system.Make(t.Context(), repo, dir, installed.Outside{repo, dir}); err != nil || system.Name != name {
				t.Fatal(system.Name, err)
			}
			checkDatabase(t, repo, dir)
			if after := listing(t, repo); !slices.Equal(before, after) || !IsCurrent(repo, dir) {
				t.Errorf("the tree now has %v", after)
			}
			if err := os.WriteFile(repo+"/src/new.c", nil, 0o600); err != nil || IsCurrent(repo, dir) {
				t.Errorf("a new source file goes unnoticed: %v", err)
			}
		})
	}
}

func checkDatabase(t *testing.T, repo, dir string) {
	t.Helper()
	db, err := compiledb.Load(Database(dir), repo)
	if err != nil || db.Entries != 1 || len(db.Units) != 1 || db.Units[0].File != repo+"/src/a.c" {
		t.Fatalf("%v: %+v", err, db)
	}
	u, err := clang.Clean(db.Units[0].Directory, db.Units[0].File, db.Units[0].Arguments)
	if err == nil {
		_, err = clangtest.Find(t).Compile(t.Context(), u, "-fsyntax-only")
	}
	if err != nil || u.Level != "O3" {
		t.Errorf("at %s: %v", u.Level, err)
	}
}

func TestABuildCannotWriteToTheTree(t *testing.T) {
	t.Parallel()
	clangtest.Need(t, "make")
	repo, dir := project(t, map[string]string{"Makefile": "all:\n\techo changed > src/a.c\n"}), filepath.Join(t.TempDir(), "made")
	system, _ := Detect(repo, nil)
	err := system.Make(t.Context(), repo, dir, nil)
	text, _ := os.ReadFile(repo + "/src/a.c")
	refused := err != nil && strings.Contains(err.Error(), "make exited with 2")
	if !refused || strings.Contains(string(text), "changed") || IsCurrent(repo, dir) {
		t.Errorf("%v, and the file holds %q", err, text)
	}
}

func TestALinkThatTheBuildLeavesIsNotWrittenThrough(t *testing.T) {
	t.Parallel()
	clangtest.Need(t, "make")
	const text = "the user's own"
	notes, dir := filepath.Join(t.TempDir(), "notes"), filepath.Join(t.TempDir(), "made")
	if err := os.WriteFile(notes, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	repo := project(t, map[string]string{
		"b.c":      "int b;\n",
		"Makefile": "all:\n\t$(CC) -c b.c\n\tln -s " + notes + " " + filepath.Join(dir, stampName) + "\n",
	})
	system, _ := Detect(repo, nil)
	if err := system.Make(t.Context(), repo, dir, installed.Outside{repo, dir}); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(notes); string(got) != text {
		t.Errorf("the file now holds %q", got)
	}
}
