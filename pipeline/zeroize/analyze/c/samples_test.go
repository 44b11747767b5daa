package c_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/c"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var samples = must(filepath.Abs("../../../../testdata/analysis"))

// request takes the files of a repository that match the patterns, each in a database for our clang that names no level.
func request(t testing.TB, repo string, patterns ...string) analyze.Request {
	t.Helper()
	r := analyze.Request{Repo: repo, Workdir: t.TempDir(), Config: configs.Default()}
	r.Config.Analysis.Clang = clangtest.Find(t).Path
	for _, pattern := range patterns {
		for _, name := range must(fs.Glob(os.DirFS(repo), pattern)) {
			r.Units = append(r.Units, zeroize.Unit{
				File: filepath.Join(repo, name), Directory: repo, Hash: model.Hash(name)[:8],
				Arguments: []string{r.Config.Analysis.Clang, "-c", name},
			})
		}
	}
	return r
}

func read[T any](t testing.TB, file string) (value T) {
	t.Helper()
	if err := json.Unmarshal(must(os.ReadFile(file)), &value); err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return value
}

// findings runs the analyser and returns what is not superseded.
func findings(t testing.TB, r analyze.Request) []zeroize.Raw {
	t.Helper()
	result, err := c.Run(t.Context(), r, nil)
	if err != nil || len(result.Failed) > 0 {
		t.Fatal(err, result.Failed)
	}
	all := read[[]zeroize.Raw](t, filepath.Join(r.Workdir, zeroize.SourceFindingsFile))
	var superseded []zeroize.Supersession
	for _, file := range must(filepath.Glob(filepath.Join(r.Workdir, zeroize.CompilerDir, "*", "*.json"))) {
		if filepath.Base(file) == zeroize.SupersededName {
			superseded = append(superseded, read[[]zeroize.Supersession](t, file)...)
		} else {
			all = append(all, read[[]zeroize.Raw](t, file)...)
		}
	}
	all = slices.DeleteFunc(all, func(f zeroize.Raw) bool {
		return slices.ContainsFunc(superseded, func(s zeroize.Supersession) bool { return s.SupersededID == f.ID })
	})
	if len(all) != result.Findings {
		t.Errorf("the files hold %d findings, and the result says %d", len(all), result.Findings)
	}
	return all
}

func verdicts(all []zeroize.Raw) []string {
	var lines []string
	for _, f := range all {
		lines = append(lines, fmt.Sprintf("%s:%d %s %s %s", f.File, f.Line, f.Category, f.Symbol, f.Confidence))
	}
	slices.Sort(lines)
	return lines
}

var wanted = regexp.MustCompile(`(?://|;) want ([^;]*)`)

// Each line of a sample that should be reported says so in a comment. No other line may be.
func TestSamples(t *testing.T) {
	t.Parallel()
	var want []string
	for _, name := range must(fs.Glob(os.DirFS(samples), "*/*")) {
		for i, line := range strings.Split(string(must(os.ReadFile(filepath.Join(samples, name)))), "\n") {
			for _, m := range wanted.FindAllStringSubmatch(line, -1) {
				want = append(want, fmt.Sprintf("%s:%d %s", name, i+1, m[1]))
			}
		}
	}
	slices.Sort(want)
	for _, compiler := range clangtest.All(t) {
		t.Run(fmt.Sprint("clang ", compiler.Major), func(t *testing.T) {
			r := builtBy(request(t, samples, "*/*.c", "*/*.cpp"), compiler.Path)
			r.Config.Analysis.Clang = compiler.Path
			all := findings(t, r)
			if diff := cmp.Diff(want, verdicts(all)); diff != "" {
				t.Error(diff)
			}
			for _, f := range all {
				checkEvidence(t, f)
			}
			checkFixes(t, all)
		})
	}
}

func checkEvidence(t *testing.T, f zeroize.Raw) {
	global := f.Function == "into_globals" || strings.HasPrefix(f.Symbol, "app.")
	placed := f.Function != "" && (f.Local == "") == global && f.TUHash != "" && len(f.RelatedObjects) == 1
	if !placed || len(f.Chain) == 0 || f.Fix == "" || f.FixCode == "" || !hasEvidenceOfItsCategory(f) {
		t.Errorf("%s:%d lacks evidence: %+v", f.File, f.Line, f)
	}
	low := slices.Contains([]string{"lucky", "unlocked", "aligned", "held_across_a_call", "ratchet"}, f.Function)
	low = low || f.Function == "with_new" && f.Category == zeroize.InsecureHeapAlloc
	if low != (f.Severity == zeroize.Low) {
		t.Errorf("%s has the severity %q", f.Function, f.Severity)
	}
}

func hasEvidenceOfItsCategory(f zeroize.Raw) bool {
	has := func(source zeroize.Source) bool { return slices.Contains(f.EvidenceSource, source) }
	switch f.Category {
	case zeroize.OptimizedAwayZeroize:
		gone := f.CompilerEvidence.GoneAt != ""
		return has(zeroize.FromIR) && gone == (f.Function != "lucky") && f.IRBefore.Mark > 0 && f.IRAfter.Mark > 0
	case zeroize.LoopUnrolledIncomplete:
		return has(zeroize.FromIR) && strings.Contains(f.IRAfter.Text, "store volatile")
	case zeroize.StackRetention, zeroize.RegisterSpill:
		return has(zeroize.FromASM) && strings.Contains(f.Assembly.Text, "(%rsp)")
	case zeroize.MissingOnErrorPath, zeroize.NotDominatingExits:
		return has(zeroize.FromCFG) && f.Path[0].Note == "filled" && f.Path[len(f.Path)-1].Line == f.Line
	default:
		return true
	}
}

func checkFixes(t *testing.T, all []zeroize.Raw) {
	for function, want := range map[string]string{
		"zeroed_before_use":      "explicit_bzero(userPassword, sizeof userPassword);",
		"by_member":              "explicit_bzero(&c, sizeof c);",
		"account_free":           "explicit_bzero(a->passphrase, strlen(a->passphrase));\nfree(a->passphrase);",
		"ring_release":           "explicit_bzero(r->secret, r->size);\nfree(r->secret);",
		"early_return":           "explicit_bzero(key, sizeof key);\nreturn -1;",
		"dies_unwiped":           "explicit_bzero(password, sizeof password);\ndie();",
		"by_callback":            "explicit_bzero(secret, 32);\nheap->free_fn(secret);",
		"bignum":                 "BN_clear_free(priv);",
		"rotate":                 "explicit_bzero(app.next, sizeof *app.next);",
		"remember":               "explicit_bzero(app.last, sizeof app.last);",
		"without_the_macro":      "WIPE(key, sizeof key);",
		"unlocked":               "if (mlock(key, n) != 0)",
		"fill_on_a_vector":       "explicit_bzero(&key[0], key.size());",
		"destructor_with_memset": "explicit_bzero(state, sizeof state);",
	} {
		i := slices.IndexFunc(all, func(f zeroize.Raw) bool { return f.Function == function })
		if i < 0 {
			t.Errorf("%s has no finding", function)
		} else if !strings.Contains(all[i].FixCode, want) {
			t.Errorf("the fix for %s is %q, want %q", function, all[i].FixCode, want)
		}
	}
}

func TestSettings(t *testing.T) {
	t.Parallel()
	source := `#include <string.h>
void fill(void *), forget(void *, int);
void load_key(void) { char neutral[32]; fill(neutral); }
void named(void) { short cvv; fill(&cvv); }
void marked(void) {
	/* SENSITIVE */ long answer;
	fill(&answer);
}
void own(void) { char key[32]; fill(key); forget(key, 32); }
void dead(void) { char b[32]; fill(b); memset(b, 0, 32); }
void path(int n) { char b[32]; fill(b); if (n) explicit_bzero(b, 32); }
`
	repo := t.TempDir()
	writeFile(t, repo, "a.c", source)
	const (
		marked = "a.c:6 MISSING_SOURCE_ZEROIZE answer "
		own    = "a.c:9 MISSING_SOURCE_ZEROIZE key "
		dead   = "a.c:10 OPTIMIZED_AWAY_ZEROIZE b confirmed"
		path   = "a.c:11 NOT_DOMINATING_EXITS b confirmed"
	)
	for settings, want := range map[string][]string{
		"opt_levels: [O0]\nenable_cfg: false": {"a.c:11 NOT_ON_ALL_PATHS b likely", marked + "likely", own + "likely"},
		"enable_asm: false\napproved_wipe_funcs: [forget, explicit_bzero]\nsensitive_name_regex: ['^cv+$']": {
			dead, path, "a.c:4 MISSING_SOURCE_ZEROIZE cvv likely", marked + "likely",
		},
		"wide_search: true\nopt_levels: [O0, Os]": {
			dead, path, "a.c:3 MISSING_SOURCE_ZEROIZE neutral needs_review", marked + "confirmed", own + "confirmed",
		},
	} {
		r := request(t, repo, "a.c")
		must(r.Config.Merge("settings", settings))
		if diff := cmp.Diff(want, verdicts(findings(t, r))); diff != "" {
			t.Errorf("%s:\n%s", settings, diff)
		}
	}
}

// At O1 no pass over the IR removes dead stores, but the back end does, for a wipe short enough to be expanded.
func TestFirstLevelAtWhichAWipeIsGone(t *testing.T) {
	t.Parallel()
	repo := t.TempDir()
	writeFile(t, repo, "a.c", `#include <string.h>
void fill(void *);
void small(void) { char b[32]; fill(b); memset(b, 0, 32); }
void large(void) { char b[4096]; fill(b); memset(b, 0, 4096); }
`)
	for _, compiler := range clangtest.All(t) {
		r := builtBy(request(t, repo, "a.c"), compiler.Path)
		r.Config.Analysis.Clang = compiler.Path
		var got []string
		for _, f := range findings(t, r) {
			got = append(got, fmt.Sprintf("%s at %s: %s", f.Function, f.CompilerEvidence.GoneAt, f.CompilerEvidence.O1))
		}
		want := []string{"small at O1: the wipe is in the IR, and gone from the assembly", "large at O2: the wipe is there"}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("clang %d:\n%s", compiler.Major, diff)
		}
	}
}

// The assembly at O1 already shows the wipe gone, so that at O2 need not be made.
func TestAVanishedWipeTakesOneAssembly(t *testing.T) {
	t.Parallel()
	repo := t.TempDir()
	writeFile(t, repo, "a.c", "#include <string.h>\nvoid fill(void *);\nvoid f(void) { char b[32]; fill(b); memset(b, 0, 32); }\n")
	all := findings(t, request(t, repo, "a.c"))
	if len(all) != 1 || all[0].Assembly == nil || all[0].Assembly.Level != "O1" || all[0].IRAfter.Level != "O2" {
		t.Errorf("got %+v", all)
	}
}
