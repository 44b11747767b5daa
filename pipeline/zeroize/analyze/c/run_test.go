package c_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/c"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
)

func writeFile(t testing.TB, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// contents returns the files of a folder by name. The IR and the cache name the repository's folder, and are left out.
func contents(dir string) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && !strings.HasSuffix(name, ".ll") && !strings.HasPrefix(name, zeroize.CacheDir) {
			files[name] = string(must(os.ReadFile(filepath.Join(dir, name))))
		}
		return nil
	})
	return files
}

func copyOfSamples(t *testing.T) string {
	repo := t.TempDir()
	if err := os.CopyFS(repo, os.DirFS(samples)); err != nil {
		t.Fatal(err)
	}
	return repo
}

// cancelAfter runs until some steps are done.
func cancelAfter(t *testing.T, r analyze.Request, steps int) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := c.Run(ctx, r, func(p model.Progress) {
		if p.Done >= steps {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || contents(r.Workdir)[zeroize.SourceFindingsFile] != "" {
		t.Fatalf("a cancelled run gave %v, or wrote its findings", err)
	}
}

func TestResumeGivesTheSameBytesInAnyFolder(t *testing.T) {
	whole := request(t, samples, "units/*.c")
	if fix := findings(t, whole)[0].FixCode; !strings.HasPrefix(fix, "tidy(") {
		t.Errorf("the fix %q does not call the project's own wiping function", fix)
	}
	for steps, cached := range map[int]int{2: 0, 4: 1} {
		r := request(t, copyOfSamples(t), "units/*.c")
		r.Config.Analysis.Jobs = 1
		cancelAfter(t, r, steps)
		if result := must(c.Run(t.Context(), r, nil)); result.Cached != cached || result.Analysed != 3 {
			t.Errorf("after %d steps: %+v", steps, result)
		}
		if diff := cmp.Diff(contents(whole.Workdir), contents(r.Workdir)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestResumeSeesEditsAndTornFiles(t *testing.T) {
	repo := copyOfSamples(t)
	r := request(t, repo, "units/*.c")
	r.Config.Analysis.Jobs = 1
	cancelAfter(t, r, 5)
	// The wipe two units away stops being one, and the IR of its caller is cut short.
	writeFile(t, repo, "units/layer.c", "void finish(void *p, unsigned long words) {}\n")
	writeFile(t, r.Workdir, filepath.Join(zeroize.CompilerDir, r.Units[0].Hash, "O0.ll"), "define")
	want := []string{
		"units/callers.c:11 MISSING_SOURCE_ZEROIZE key confirmed",
		"units/callers.c:4 MISSING_SOURCE_ZEROIZE key confirmed",
		"units/shared.h:9 MISSING_SOURCE_ZEROIZE seed confirmed",
	}
	if diff := cmp.Diff(want, verdicts(findings(t, r))); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyWhatAChangeTouchesIsDoneAgain(t *testing.T) {
	t.Parallel()
	repo := t.TempDir()
	const wiping = "#include <string.h>\nvoid finish(void *p) { explicit_bzero(p, 32); }\n"
	writeFile(t, repo, "a.c", "void fill(void *), finish(void *);\nvoid f(void) { char key[32]; fill(key); finish(key); }\n")
	writeFile(t, repo, "b.c", wiping)
	writeFile(t, repo, "c.c", "#define NAME \"c.h\"\n#include NAME\n")
	writeFile(t, repo, "c.h", "int n;\n")
	r := request(t, repo, "*.c")
	for _, step := range []struct {
		what, file, text string
		cached, findings int
	}{
		{"the first run", "c.h", "int n;\n", 0, 0},
		{"a file saved as it was", "c.h", "int n;\n", 3, 0},
		{"a header that a macro names", "c.h", "int m;\n", 2, 0},
		{"a callee's unit, but not the callee", "b.c", wiping + "int other;\n", 2, 0},
		{"the callee", "b.c", "void finish(void *p) {}\n", 1, 1},
	} {
		writeFile(t, repo, step.file, step.text)
		if got := must(c.Run(t.Context(), r, nil)); got.Cached != step.cached || got.Findings != step.findings {
			t.Errorf("after %s: %+v", step.what, got)
		}
	}
}

func TestAnExcludedUnitStillSaysWhatItsFunctionsDo(t *testing.T) {
	t.Parallel()
	repo := t.TempDir()
	writeFile(t, repo, "a.c", "void fill(void *), finish(void *);\nvoid f(void) { char key[32]; fill(key); finish(key); }\n")
	writeFile(t, repo, "b.c", "#include <string.h>\nvoid fill(void *);\nvoid finish(void *p) { explicit_bzero(p, 32); }\n"+
		"void g(void) { char key[32]; fill(key); }\n")
	r := request(t, repo, "*.c")
	r.Units, r.Excluded = r.Units[:1], r.Units[1:]
	if got := findings(t, r); len(got) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestFailingUnitsAreReportedAndTheRestGoOn(t *testing.T) {
	repo := t.TempDir()
	writeFile(t, repo, "a.c", "#include \"absent.h\"\n")
	writeFile(t, repo, "b.c", "void fill(void *);\nvoid f(void) { char key[32]; fill(key); }\n")
	writeFile(t, repo, "c.c", "#ifdef __OPTIMIZE__\n#error only at O0\n#endif\n#include \"b.c\"\n")
	r := request(t, repo, "*.c")
	var log []string
	var last model.Progress
	result := must(c.Run(t.Context(), r, func(p model.Progress) {
		if last = p; p.Log != "" {
			log = append(log, p.Log)
		}
	}))
	const cause = "a.c:1:10: fatal error: 'absent.h' file not found"
	if diff := cmp.Diff(c.Result{Analysed: 2, Failed: []string{"a.c: " + cause}, Findings: 1}, result); diff != "" {
		t.Error(diff)
	}
	if len(log) != 1 || log[0] != "a.c was not analysed: "+cause || last.Done != last.Total {
		t.Errorf("the progress was %q, and last %+v", log, last)
	}
	for unit, want := range map[int]string{0: cause, 2: "the build at -O2 failed: c.c:2:2: error: only at O0"} {
		failure := read[zeroize.Failure](t, filepath.Join(r.Workdir, zeroize.CompilerDir, r.Units[unit].Hash, zeroize.IRFindingsName))
		if failure.Status != "error" || failure.Message != want {
			t.Errorf("got %+v, want %q", failure, want)
		}
	}
	if entries := must(os.ReadDir(repo)); len(entries) != 3 {
		t.Errorf("the audited tree now holds %v", entries)
	}
}

func TestDatabasesWrittenForGCC(t *testing.T) {
	for tool, command := range map[string]string{
		"cmake": "cmake -B build -DCMAKE_C_COMPILER=gcc -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
		"bear":  "bear -- gcc -O2 -MD -fconserve-stack -Wlogical-op -Werror -DSIZE=(16*2) -c a.c",
	} {
		t.Run(tool, func(t *testing.T) {
			repo := t.TempDir()
			r := request(t, repo)
			for _, needed := range []string{tool, "gcc"} {
				if _, err := exec.LookPath(needed); err != nil && os.Getenv("CI") == "" {
					t.Skip(err)
				}
			}
			writeFile(
				t,
				repo,
				"a.c",
				"#include <string.h>\nvoid fill(void *);\nvoid f(void) { char b[SIZE]; fill(b); memset(b, 0, SIZE); }\n",
			)
			writeFile(t, repo, "CMakeLists.txt", `cmake_minimum_required(VERSION 3.16)
project(a C)
add_library(a a.c)
target_compile_options(a PRIVATE -fconserve-stack -mpreferred-stack-boundary=4 -flto -Werror)
target_compile_definitions(a PRIVATE "SIZE=(16 * 2)" _FORTIFY_SOURCE=2)
target_precompile_headers(a PRIVATE <string.h>)
`)
			words := strings.Fields(command)
			cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
			cmd.Dir = repo
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			r.Units = must(compiledb.Load(compiledb.Find(repo), repo)).Units
			if diff := cmp.Diff([]string{"a.c:3 OPTIMIZED_AWAY_ZEROIZE b confirmed"}, verdicts(findings(t, r))); diff != "" {
				t.Error(diff)
			}
		})
	}
}
