package c_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/c"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
)

// builtBy gives every unit this compiler, with its flags.
func builtBy(r analyze.Request, command string) analyze.Request {
	r.Units = slices.Clone(r.Units)
	for i, u := range r.Units {
		r.Units[i].Arguments = append(strings.Fields(command), "-c", u.File)
	}
	return r
}

// removed lists the findings about vanished wipes, as "function" or, for one that this build keeps, "function low".
func removed(t *testing.T, r analyze.Request) (functions []string) {
	t.Helper()
	for _, f := range findings(t, r) {
		if f.Category == zeroize.OptimizedAwayZeroize {
			functions = append(functions, strings.TrimSpace(f.Function+" "+string(f.Severity)))
		}
	}
	slices.Sort(functions)
	return functions
}

func builds(t *testing.T, r analyze.Request) []zeroize.Build {
	t.Helper()
	return read[[]zeroize.Build](t, filepath.Join(r.Workdir, zeroize.BuildsFile))
}

const (
	plainHelper = "#include <string.h>\nvoid clear(void *p, size_t n) { memset(p, 0, n); }\n"
	wipers      = `#include <stdlib.h>
#include <string.h>
void get(void *), use(const void *), clear(void *, size_t);
__attribute__((optimize("O0"))) static void slowly(char *p, size_t n) { while (n--) *p++ = 0; }
void plain(void) {
	char key[32];
	get(key);
	memset(key, 0, sizeof key);
}
void slow(void) {
	char key[32];
	get(key);
	slowly(key, 32);
}
void across(void) {
	char key[32];
	get(key);
	clear(key, 32);
}
void barrier(void) {
	char key[32];
	get(key);
	memset(key, 0, sizeof key);
	__asm__ volatile("" : : "r"(key) : "memory");
}
struct box { char *key; size_t size; };
void on_one_line(struct box *b) { char *key = b->key; memset(key, 0, b->size); free(key); b->size = 0; }
`
)

// The expected values were read off each compiler's assembly.
func TestTheDatabasesOwnBuildDecides(t *testing.T) {
	t.Parallel()
	repo := t.TempDir()
	writeFile(t, repo, "a.c", wipers)
	writeFile(t, repo, "b.c", plainHelper)
	for command, want := range map[string][]string{
		"gcc -O2":                     {"on_one_line", "plain", "slow low"},
		"gcc -Os -flto":               {"across", "on_one_line", "plain", "slow low"},
		"gcc -O2 -fno-builtin-memset": {"slow low"},
		"clang -O2":                   {"on_one_line", "plain", "slow"},
		"clang -O2 -flto":             {"across", "on_one_line", "plain", "slow"},
		"arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -O2 -flto": {"across", "on_one_line", "plain", "slow low"},
		// gcc 5 gives no columns, so the store to size may be the wipe.
		"avr-gcc -mmcu=atmega328p -Os": {"on_one_line low", "plain", "slow low"},
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			words := strings.Fields(command)
			clangtest.Need(t, words[0])
			r := builtBy(request(t, repo, "*.c"), command)
			r.Config.Zeroize.EnableASM = !strings.Contains(words[0], "-")
			if diff := cmp.Diff(want, removed(t, r)); diff != "" {
				t.Error(diff)
			}
			all := builds(t, r)
			if len(all) != 1 || !strings.HasPrefix(all[0].Compiler, words[0]+" ") || all[0].Units != 2 || all[0].StandIn != "" {
				t.Errorf("the builds are %+v", all)
			}
		})
	}
}

func TestAUnitThatAReleaseLeavesUnoptimisedKeepsItsWipes(t *testing.T) {
	t.Parallel()
	clangtest.Need(t, "gcc")
	repo := t.TempDir()
	writeFile(t, repo, "a.c", wipers)
	writeFile(t, repo, "b.c", plainHelper)
	r := builtBy(request(t, repo, "*.c"), "gcc -O0")
	if got := removed(t, r); !slices.Contains(got, "plain") || !builds(t, r)[0].LevelAssumed {
		t.Errorf("a debug build gave %v and %+v", got, builds(t, r))
	}
	r.Units[1].Arguments = []string{"gcc", "-O2", "-c", "b.c"}
	if got := removed(t, r); len(got) > 0 {
		t.Errorf("beside an optimised unit, it gave %v", got)
	}
}

func TestARerunSeesAnEditToAHelperThatWasLinked(t *testing.T) {
	t.Parallel()
	clangtest.Need(t, "gcc")
	repo := t.TempDir()
	writeFile(t, repo, "a.c", wipers)
	writeFile(t, repo, "b.c", plainHelper)
	r := builtBy(request(t, repo, "*.c"), "gcc -O2 -flto")
	before := removed(t, r)
	// The summary of the helper stays as it was.
	writeFile(t, repo, "b.c", strings.Replace(plainHelper, "void clear", "__attribute__((noipa)) void clear", 1))
	if after := removed(t, r); !slices.Contains(before, "across") || slices.Contains(after, "across") {
		t.Errorf("before the edit %v, after it %v", before, after)
	}
}

func TestACompilerFromTheTreeIsNotRunAndLeavesAGap(t *testing.T) {
	t.Parallel()
	repo := t.TempDir()
	writeFile(t, repo, "a.c", wipers)
	writeFile(t, repo, "b.c", "int nothing_to_wipe;\n")
	script := filepath.Join(repo, "gcc")
	if err := os.WriteFile(script, fmt.Appendf(nil, "#!/bin/sh\ntouch '%s/ran'\nexec gcc \"$@\"\n", repo), 0o700); err != nil {
		t.Fatal(err)
	}
	for command, why := range map[string]string{
		script: "gcc comes with the audited code", "./gcc": "gcc comes with the audited code",
		"gcc-99": "gcc-99 is not installed", "touch": "touch is neither gcc nor clang",
	} {
		r := builtBy(request(t, repo, "*.c"), command+" -O2")
		got := removed(t, r)
		gaps := builds(t, r)[0].Gaps()
		if !slices.Contains(got, "plain") || len(gaps) != 1 || gaps[0].Path != "a.c" || !strings.Contains(gaps[0].Reason, why) {
			t.Errorf("%s gave %v, with the gaps %v", command, got, gaps)
		}
	}
	if _, err := os.Stat(repo + "/ran"); err == nil {
		t.Error("the tree's compiler was run")
	}
}

func TestAnotherCompilerEndsTheCache(t *testing.T) {
	t.Parallel()
	clangtest.Need(t, "gcc")
	repo, installed := t.TempDir(), filepath.Join(t.TempDir(), "cc")
	writeFile(t, repo, "a.c", wipers)
	r := builtBy(request(t, repo, "a.c"), installed+" -O2")
	var digests []string
	for compiler, want := range map[string]string{"gcc": "slow low", "clang": "slow"} {
		if err := os.WriteFile(installed, []byte("#!/bin/sh\nexec "+compiler+" \"$@\"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		digests = append(digests, must(c.Survey(t.Context(), r)).Compiler)
		if got := removed(t, r); !slices.Contains(got, want) {
			t.Errorf("with %s: %v", compiler, got)
		}
	}
	if digests[0] == digests[1] {
		t.Error("the survey does not see the change")
	}
}

func TestACrossGCCGivesItsHeadersAndSizes(t *testing.T) {
	t.Parallel()
	repo := t.TempDir()
	writeFile(t, repo, "a.c", `#include <stdint.h>
#include <string.h>
enum kind { ONE, TWO };
void get(void *);
void f(void) { long key[16]; get(key); }
void g(void) { enum kind secret[32]; get(secret); }
`)
	for command, want := range map[string]string{"arm-none-eabi-gcc -Os": "[64 32]", "avr-gcc -mmcu=atmega328p -Os": "[64 64]"} {
		t.Run(command, func(t *testing.T) {
			clangtest.Need(t, strings.Fields(command)[0])
			r := builtBy(request(t, repo, "a.c"), command)
			r.Config.Zeroize.EnableASM = false
			var sizes []int64
			for _, f := range findings(t, r) {
				sizes = append(sizes, f.Object.SizeBytes)
			}
			if fmt.Sprint(sizes) != want {
				t.Errorf("the sizes are %v, want %s", sizes, want)
			}
		})
	}
}
