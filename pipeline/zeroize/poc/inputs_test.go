package poc

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
)

func TestArgumentsThatDecide(t *testing.T) {
	t.Parallel()
	cases := []struct {
		function, variable string
		result             zeroize.Result
		verified           bool
		words              string
	}{
		{"behind_a_header", "key", zeroize.Exploitable, true, "changed to pass its comparisons"},
		{"from_the_message", "seed", zeroize.Exploitable, false, "does not depend on key, so it is a secret only if message is one"},
		{"from_a_public_key", "seed", zeroize.Inconclusive, false, "all but the public inputs (pk)"},
		{"into_a_public_key", "seed", zeroize.Inconclusive, false, "writes its value to a public argument (pk)"},
		{"in_a_context", "key", zeroize.Exploitable, true, "with a context from wallet_new"},
		{"from_a_file", "key", zeroize.Exploitable, true, ""},
		{"as_a_callback", "key", zeroize.Exploitable, true, "with a context from wallet_new"},
		{"beside_a_lost_wipe", "key", zeroize.NotExploitable, false, "another copy of it is left"},
		{"node_free", "node", zeroize.Exploitable, true, ""},
		{"wipes_only_its_secret", "account", zeroize.NotExploitable, true, ""},
		{"after_a_large_struct", "key", zeroize.Exploitable, true, ""},
		{"through_null", "key", zeroize.Inconclusive, false, "crashed: Segmentation fault, at wallet.c:19"},
		{"crashes_itself", "key", zeroize.Inconclusive, false, "crashed: Segmentation fault, at inputs.c:58"},
	}
	cases = few(cases, 2)
	for _, compiler := range few(compilers(t), 1) {
		t.Run(compiler, func(t *testing.T) {
			t.Parallel()
			var findings []zeroize.Finding
			for _, c := range cases {
				findings = append(findings, finding(zeroize.MissingSourceZeroize, "inputs.c", c.function, c.variable))
			}
			r := inProject(t, request(t, findings...))
			r.Units = []zeroize.Unit{unit(r.Repo, "inputs.c"), unit(r.Repo, "wallet.c")}
			entries := finish(t, builtBy(r, compiler+" -O2"))
			for i, c := range cases {
				expect(t, entries[i], c.result, c.verified, c.words)
			}
		})
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

const acrossUnits = `void derive(unsigned char *, const unsigned char *), clear(void *, unsigned long);
void f(const unsigned char *password) {
	unsigned char key[32];
	derive(key, password);
	clear(key, sizeof key);
}
`

const derive = "void derive(unsigned char *out, const unsigned char *in) { for (int i = 0; i < 32; i++) out[i] = in[i] + 1; }\n"

func TestOnlyLinkTimeOptimisationLosesAWipeInAnotherUnit(t *testing.T) {
	onlyInFullRun(t)
	t.Parallel()
	for _, compiler := range compilers(t)[:2] {
		for flags, want := range map[string]zeroize.Result{" -Os": zeroize.NotExploitable, " -Os -flto": zeroize.Exploitable} {
			r := request(t, finding(zeroize.OptimizedAwayZeroize, "a.c", "f", "key"))
			r.Repo = t.TempDir()
			write(t, r.Repo+"/a.c", acrossUnits)
			write(t, r.Repo+"/b.c", "void clear(void *p, unsigned long n) { __builtin_memset(p, 0, n); }\n")
			write(t, r.Repo+"/c.c", derive)
			r.Units = []zeroize.Unit{unit(r.Repo, "a.c"), unit(r.Repo, "b.c"), unit(r.Repo, "c.c", "-fno-lto")}
			expect(t, finish(t, builtBy(r, compiler+flags))[0], want, want == zeroize.Exploitable, flags+".")
		}
	}
}

func TestAPoCRunsAgainWhenALibraryThatItLinksChanges(t *testing.T) {
	clangtest.Need(t, "cc")
	r := request(t, finding(zeroize.MissingSourceZeroize, "a.c", "f", "key"))
	// A compiler may read the lib folder beside its bin folder.
	prefix := t.TempDir()
	library, compiler := prefix+"/lib/libkdf.so", prefix+"/bin/cc"
	for _, folder := range []string{prefix + "/lib", prefix + "/bin"} {
		if err := os.Mkdir(folder, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	script := "#!/bin/sh\nexec " + must(exec.LookPath("cc")) + " -B" + prefix + "/lib -Wl,-rpath," + prefix + "/lib \"$@\"\n"
	if err := os.WriteFile(compiler, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	install := func(body string) {
		build := exec.CommandContext(t.Context(), "cc", "-shared", "-fPIC", "-x", "c", "-", "-o", library)
		build.Stdin = strings.NewReader(derive + "void clear(char *p, unsigned long n) { " + body + " }")
		must(build.CombinedOutput())
	}
	r.Repo, r.Config.PoCs.Libraries = t.TempDir(), []string{"kdf"}
	write(t, r.Repo+"/a.c", acrossUnits)
	r.Units = []zeroize.Unit{unit(r.Repo, "a.c")}
	r = builtBy(r, compiler+" -O2")
	r.Basis = &analyze.Basis{Units: map[string]analyze.UnitBasis{"a.c": {}}, Taken: time.Now()}

	install("")
	expect(t, finish(t, r)[0], zeroize.Exploitable, true, "")
	install("while (n--) p[n] = 0;")
	plan := must(NewPlan(r, model.Answers{}))
	stored := plan.stored["ZA-0001"].MadeFrom.Libraries
	if len(plan.Jobs) != 1 || len(plan.Current().Entries) != 0 || !slices.Contains(stored, filepath.Clean(library)) {
		t.Fatalf("%d jobs are due, and the result rests on %v", len(plan.Jobs), stored)
	}
	expect(t, finish(t, r)[0], zeroize.NotExploitable, true, "")
}

func TestAPoCBuildsAgainstAFixThatCallsTheProjectsWiper(t *testing.T) {
	onlyInFullRun(t)
	t.Parallel()
	f := finding(zeroize.MissingSourceZeroize, "a.c", "f", "key")
	f.FixCode = "clear(key, sizeof key);"
	r := request(t, f)
	r.Repo = t.TempDir()
	write(t, r.Repo+"/a.c", strings.Replace(acrossUnits, f.FixCode, "", 1))
	// Only the analysis can tell where a macro has put this name.
	write(t, r.Repo+"/b.c", "#define NAME(a, b) a##b\nvoid NAME(cle, ar)(volatile char *p, unsigned long n) { while (n--) p[n] = 0; }\n")
	write(t, r.Repo+"/c.c", derive)
	r.Units = []zeroize.Unit{unit(r.Repo, "a.c"), unit(r.Repo, "b.c"), unit(r.Repo, "c.c")}
	r.Basis = &analyze.Basis{Units: map[string]analyze.UnitBasis{"b.c": {Defines: []string{"clear"}}}, Taken: time.Now()}
	expect(t, finish(t, r)[0], zeroize.Exploitable, true, "")

	write(t, r.Repo+"/a.c", acrossUnits)
	out, err := exec.CommandContext(t.Context(), "make", "-s", "-C", r.Folder(), "run-all").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "exit 1") {
		t.Errorf("after the fix: %v\n%s", err, out)
	}
}
